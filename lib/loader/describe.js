// Why there is no addon, for the person. All other wording is the addon's own.
import { fileURLToPath } from 'node:url'

/** A plugin's commands are not on PATH, so this is spelled out. */
const BUILD = `node "${fileURLToPath(new URL('../cli.js', import.meta.url))}" build`
const SYSTEM = `${process.platform}-${process.arch}`

/** @param {unknown} error */
const causeOf = (error) => (error instanceof Error ? error.message : String(error))

/**
 * @param {import('./build.js').Problem} problem
 * @returns {[english: string, chinese: string]}
 */
function wordsFor(problem) {
  switch (problem.kind) {
    case 'building':
      return [
        `The native addon is being built (${problem.percent}%). This takes a few minutes, once.`,
        `正在编译原生模块（${problem.percent}%），需要几分钟，只需编译一次。`,
      ]
    case 'failed':
      return [
        `The native addon could not be built: ${problem.cause}\nThe whole log is ${problem.log}\nTo try again now: ${BUILD}`,
        `原生模块编译失败：${problem.cause}\n完整日志：${problem.log}\n立即重试：${BUILD}`,
      ]
    case 'killed':
      return [
        `The native addon's build keeps being killed, perhaps for lack of memory. Its log is ${problem.log}\nTo try again: ${BUILD}`,
        `原生模块的编译多次被终止，可能是内存不足。日志：${problem.log}\n重试：${BUILD}`,
      ]
    case 'no-rust':
      return [
        `No prebuilt native addon fits ${SYSTEM}, and cargo was not found. To have one built, install Rust ${problem.version} or later (https://rustup.rs) and a C compiler.`,
        `没有适用于 ${SYSTEM} 的预编译原生模块，也找不到 cargo。请安装 Rust ${problem.version} 或更高版本（https://rustup.rs）和 C 编译器，以便编译。`,
      ]
    case 'no-sources': {
      const refusal = problem.refusal ? `\n${causeOf(problem.refusal)}` : ''
      return [
        `The package has no native addon that loads on ${SYSTEM}, and no sources to build one from. Install the plugin again.${refusal}`,
        `软件包中没有可在 ${SYSTEM} 上加载的原生模块，也没有用于编译的源码。请重新安装插件。${refusal}`,
      ]
    }
    case 'unbuilt':
      return [`The native addon is not built yet. To build it: ${BUILD}`, `原生模块尚未编译。编译命令：${BUILD}`]
    case 'error':
      return [`The native addon could not be started: ${causeOf(problem.error)}`, `原生模块无法启动：${causeOf(problem.error)}`]
  }
}

/**
 * @param {import('./build.js').Problem} problem
 * @param {string} language
 */
export function describe(problem, language) {
  const [english, chinese] = wordsFor(problem)
  return language === 'zh' ? chinese : english
}
