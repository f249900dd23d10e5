//! Lists the files that a build or test might run. Ignore files have no say: the agent can write those too.

use std::fs::{self, DirEntry, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use crate::trace::last_change;

const MAX_ENTRIES: usize = 250_000;
/// Of those, the project's own, as each costs memory for as long as the watermark lives.
const MAX_OWN_FILES: usize = 50_000;
const MAX_TIME: Duration = Duration::from_secs(2);

const INSTALLED: &str = "node_modules site-packages bower_components .yarn Pods";
/// Output that is text, which a test runner might pick up.
const OUTPUT: &str = "dist build out .output coverage htmlcov obj _build _site storybook-static test-results \
    playwright-report";
/// What tools keep for themselves, and rewrite on each run.
const CACHES: &str = "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .gradle .next .nuxt .svelte-kit \
    .turbo .parcel-cache .angular .vite .vite-temp .vitest .nyc_output .zig-cache .dart_tool .gocache .hg .svn .jj";
/// Output folders of compilers, each known by the manifest beside it.
const COMPILED: [(&str, &str); 6] = [
    ("target", "Cargo.toml"),
    ("target", "pom.xml"),
    ("target", "build.sbt"),
    ("build", "build.gradle"),
    ("build", "build.gradle.kts"),
    (".build", "Package.swift"),
];
const DATA_ENDINGS: &str = "md rst adoc txt log csv tsv jsonl snap map lcov tsbuildinfo css scss png jpg jpeg gif webp \
    ico svg pdf woff woff2 ttf otf mp3 mp4 wav webm parquet db sqlite sqlite3 db-wal db-shm o d pyi";
const LIBRARY_ENDINGS: &str = "so dylib dll node pyd pyc jar class wasm";
const COMMAND_ENDINGS: &str = "sh bash zsh fish ksh bats ps1 psm1 bat cmd mk just pth";
/// Files in which any line may name a command, or code to fetch.
const COMMAND_FILES: &str = "makefile gnumakefile justfile .justfile taskfile.yml taskfile.yaml procfile dockerfile \
    package.json deno.json composer.json cargo.toml go.mod go.work pyproject.toml setup.cfg tox.ini pytest.ini gemfile \
    mise.toml .mise.toml hk.pkl lefthook.yml .pre-commit-config.yaml .npmrc .yarnrc .yarnrc.yml bunfig.toml .envrc \
    rust-toolchain.toml gradlew mvnw";
const COMMAND_FOLDERS: &str = ".git .cargo .husky .githooks .mvn";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Code,
    /// A shell script or the like, whose every line starts a process.
    Commands,
    /// A link, a library or a pipe: there is no telling what a new one brings.
    Opaque,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub path: PathBuf,
    pub role: Role,
    /// Differs once the file has been written, replaced or moved.
    pub stamp: u64,
    pub changed: SystemTime,
    pub size: u64,
    pub installed: bool,
    pub output_folder: Option<Rc<Path>>,
}

#[derive(Debug, Clone, Default)]
struct Folder {
    path: PathBuf,
    installed: bool,
    output: Option<Rc<Path>>,
    commands: bool,
}

/// Visits each entry, or gives up with `None` at a limit.
pub(super) fn walk(workspace: &Path, hasher: &RandomState, mut visit: impl FnMut(Entry)) -> Option<()> {
    let deadline = Instant::now() + MAX_TIME;
    let mut walk = Walk { hasher, roots: vec![workspace.to_owned()], pending: Vec::new() };
    walk.pending.push(Folder { path: workspace.to_owned(), ..Folder::default() });
    let (mut seen, mut own) = (0, 0);
    while let Some(folder) = walk.pending.pop() {
        let Ok(children) = fs::read_dir(&folder.path) else {
            visit(walk.entry(&folder, folder.path.clone(), Role::Opaque, &fs::metadata(&folder.path).ok()?));
            continue;
        };
        for child in children {
            if let Some(entry) = walk.look_at(&folder, &child.ok()?) {
                own += usize::from(!entry.installed);
                visit(entry);
            }
            seen += 1;
            if seen > MAX_ENTRIES || own > MAX_OWN_FILES || Instant::now() > deadline {
                return None;
            }
        }
    }
    Some(())
}

struct Walk<'a> {
    hasher: &'a RandomState,
    /// The workspace, and the folders outside it that its links lead to.
    roots: Vec<PathBuf>,
    pending: Vec<Folder>,
}

impl Walk<'_> {
    fn look_at(&mut self, folder: &Folder, child: &DirEntry) -> Option<Entry> {
        let name = child.file_name();
        let name = name.to_string_lossy();
        if folder.path.ends_with(".git") && !among("config hooks", &name) {
            return None;
        }
        let kind = child.file_type().ok()?;
        if kind.is_dir() {
            self.pending.extend(folder.enter(&name, child.path()));
            return None;
        }
        if kind.is_symlink() {
            return self.follow(folder, &name, child);
        }
        let role = if kind.is_file() { folder.role_of(&name)? } else { Role::Opaque };
        Some(self.entry(folder, child.path(), role, &child.metadata().ok()?))
    }

    /// A link to a file stands for that file. A link to a folder outside adds that folder to the walk.
    fn follow(&mut self, folder: &Folder, name: &str, link: &DirEntry) -> Option<Entry> {
        let path = link.path();
        if let Some(target) = fs::metadata(&path).ok().filter(Metadata::is_file) {
            return Some(self.entry(folder, path, folder.role_of(name)?, &target));
        }
        let target = path.canonicalize().ok();
        let outside = |target: &PathBuf| target.is_dir() && !self.roots.iter().any(|root| target.starts_with(root));
        if let Some(target) = target.clone().filter(outside) {
            self.roots.push(target.clone());
            self.pending.extend(folder.enter(name, target));
        }
        let stamp = self.hasher.hash_one((&path, target));
        Some(Entry { stamp, ..self.entry(folder, path, Role::Opaque, &link.metadata().ok()?) })
    }

    fn entry(&self, folder: &Folder, path: PathBuf, role: Role, metadata: &Metadata) -> Entry {
        let changed = last_change(metadata).unwrap_or_else(SystemTime::now);
        let size = metadata.len();
        let stamp = self.hasher.hash_one((path.as_os_str(), changed, inode(metadata), size, metadata.modified().ok()));
        Entry { path, role, stamp, changed, size, installed: folder.installed, output_folder: folder.output.clone() }
    }
}

impl Folder {
    /// The folder `name` inside this one, unless only a tool writes there.
    fn enter(&self, name: &str, path: PathBuf) -> Option<Self> {
        let compiled = |(output, manifest): &(&str, &str)| name == *output && self.path.join(manifest).is_file();
        let package_cache = self.path.ends_with("node_modules") && among(".cache .tmp", name);
        if among(CACHES, name) || package_cache || COMPILED.iter().any(compiled) {
            return None;
        }
        let installed = self.installed || among(INSTALLED, name);
        let starts_output = || !installed && among(OUTPUT, name) && !self.holds_sources();
        Some(Self {
            output: self.output.clone().or_else(|| starts_output().then(|| Rc::from(path.as_path()))),
            commands: self.commands || among(COMMAND_FOLDERS, name),
            installed,
            path,
        })
    }

    /// `src/build` is a module, not output.
    fn holds_sources(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        among("src lib test tests scripts tools internal pkg cmd", &name)
    }

    /// `None` for prose, pictures and other data.
    fn role_of(&self, name: &str) -> Option<Role> {
        let name = name.to_ascii_lowercase();
        let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
        if name == "cmakelists.txt" {
            Some(Role::Code)
        } else if self.commands
            || among(COMMAND_FILES, &name)
            || among(COMMAND_ENDINGS, ending)
            || (name.starts_with("requirements") && ending == "txt")
        {
            Some(Role::Commands)
        } else if among(LIBRARY_ENDINGS, ending) {
            // .NET builds into `bin`, which elsewhere holds scripts.
            let built = self.output.is_some() || self.path.iter().rev().take(4).any(|part| part == "bin");
            (!built).then_some(Role::Opaque)
        } else {
            (!among(DATA_ENDINGS, ending) && !name.ends_with(".d.ts")).then_some(Role::Code)
        }
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}
