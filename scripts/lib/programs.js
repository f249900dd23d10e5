// The programs that the checks need beyond Rust and Node. One that is missing is installed into `.tools/`:
// from conda-forge where there is micromamba, as that is quickest, and otherwise its makers' way.
import fs from 'node:fs'
import path from 'node:path'
import { ROOT, output, run, works } from './project.js'
import { TOOLS, cached } from './toolchain.js'

/**
 * @param {string} folder
 * @param {string} name
 */
const executable = (folder, name) => path.join(folder, process.platform === 'win32' ? `${name}.exe` : name)

/**
 * A conda environment cannot be moved, so it is made in place and marked once it is whole.
 * @param {string} name
 * @param {string} version
 */
function fromConda(name, version) {
  const prefix = path.join(TOOLS, `conda-${name}-${version}`)
  const mark = path.join(prefix, 'complete')
  if (!fs.existsSync(mark)) {
    fs.rmSync(prefix, { recursive: true, force: true })
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', `${name}=${version}`])
    fs.writeFileSync(mark, '')
  }
  return path.join(prefix, 'bin')
}

const hasConda = () => works('micromamba', ['--version'])

/**
 * @param {string} name
 * @param {string} version
 * @param {(folder: string, name: string, version: string) => void} install
 */
function program(name, version, install) {
  if (works(name, [...name.match(/^cargo-(.+)/)?.slice(1) ?? [], '--version'])) return name
  if (hasConda()) return executable(fromConda(name, version), name)
  return executable(path.join(cached(`${name}-${version}`, (draft) => install(draft, name, version)), 'bin'), name)
}

/**
 * @param {string} folder
 * @param {string} name
 * @param {string} version
 */
const fromCratesIo = (folder, name, version) => run('cargo', ['install', '--locked', '--root', folder, `${name}@${version}`])

/**
 * @param {string} folder
 * @param {string} name
 * @param {string} version
 */
function fromActionlintRelease(folder, name, version) {
  const system = `${process.platform === 'win32' ? 'windows' : process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`
  const archive = `${name}_${version}_${system}.${process.platform === 'win32' ? 'zip' : 'tar.gz'}`
  const cwd = path.join(folder, 'bin')
  fs.mkdirSync(cwd)
  run('curl', ['--fail', '--silent', '--show-error', '--location', '--remote-name', `https://github.com/rhysd/actionlint/releases/download/v${version}/${archive}`], { cwd })
  run('tar', ['-xf', archive], { cwd })
}

export const actionlint = () => program('actionlint', '1.7.12', fromActionlintRelease)
export const cargoDeny = () => program('cargo-deny', '0.19.0', fromCratesIo)
export const cargoLlvmCov = () => program('cargo-llvm-cov', '0.8.5', fromCratesIo)

/** The variables that name LLVM's coverage tools, which must be of the compiler's own LLVM version. */
export function llvmTools() {
  let folder = path.join(output('rustc', ['--print', 'target-libdir']).trim(), '../bin')
  if (!fs.existsSync(executable(folder, 'llvm-cov'))) {
    if (hasConda()) folder = fromConda('llvm-tools', /** @type {RegExpMatchArray} */ (output('rustc', ['-vV']).match(/^LLVM version: (\d+)/m))[1])
    else run('rustup', ['component', 'add', 'llvm-tools'])
  }
  return { LLVM_COV: executable(folder, 'llvm-cov'), LLVM_PROFDATA: executable(folder, 'llvm-profdata') }
}

/** Runs `npm ci`, unless what it installed is newer than the lockfile. */
export function installDevDependencies() {
  /** @param {string} name */
  const changed = (name) => fs.statSync(path.join(ROOT, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'])
}

/**
 * Runs a command of one of the package's development dependencies.
 * @param {string} name
 * @param {string[]} args
 */
export function runDevTool(name, args) {
  installDevDependencies()
  run('npm', ['exec', '--no', '--', name, ...args])
}
