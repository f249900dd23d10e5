//! The workspace's code at one moment, so that the approval of a build or test can end when that code turns risky.
//!
//! A watermark keeps a stamp of each file, and the risky lines of those changed last. To check it, the files whose
//! stamps differ are read, and each risky line must have been there before: by the notes, or by git's copy. It keeps
//! hashes only, about eight bytes for each of the project's own files. Whatever cannot be told ends the approval.

mod risk;
mod survey;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use git2::{Oid, Repository};

use survey::{Entry, Role};

/// Some file systems keep time in steps this long, so a younger file can change again and keep its stamp.
const CLOCK_STEP: Duration = Duration::from_secs(2);
const MAX_FILE_BYTES: u64 = 8 << 20;
/// How much of the project's own code is read to take notes. Git vouches for the files that have lain still longest.
const MAX_NOTED_SOURCE_BYTES: u64 = 2 << 20;
const MAX_READ_BYTES: u64 = 32 << 20;
const MAX_NOTES: usize = 8192;

/// The workspace's code at one moment.
#[derive(Debug)]
pub struct Watermark(Option<Baseline>);

impl Watermark {
    /// Looks the workspace over. Blocks, for a bounded time.
    pub fn take(workspace: &Path) -> Self {
        Self(Baseline::take(workspace, SystemTime::now() - CLOCK_STEP))
    }

    /// False once a file has gained code that deletes, starts processes, uses the network or reaches for the home
    /// folder; once an installed dependency has changed; and in doubt. Blocks, for a bounded time.
    pub fn still_holds(&self) -> bool {
        self.0.as_ref().is_some_and(Baseline::holds)
    }
}

#[derive(Debug)]
struct Baseline {
    workspace: PathBuf,
    /// Keyed at random, so that nobody can craft a line that passes for another.
    hasher: RandomState,
    /// Stamps are trusted only for files that last changed before this.
    horizon: SystemTime,
    /// Sorted.
    stamps: Vec<u64>,
    /// The stamps of all installed dependencies, summed: they are many, and seldom change.
    dependencies: u64,
    /// How often each risky line occurred in its file.
    notes: HashMap<u64, usize>,
    commit: Option<Commit>,
}

impl Baseline {
    fn take(workspace: &Path, horizon: SystemTime) -> Option<Self> {
        let workspace = workspace.canonicalize().ok()?;
        let mut baseline = Self {
            commit: Commit::head(&workspace),
            workspace,
            hasher: RandomState::new(),
            horizon,
            stamps: Vec::new(),
            dependencies: 0,
            notes: HashMap::new(),
        };
        let (dependencies, entries) = baseline.survey()?;
        let settled = entries.iter().filter(|entry| entry.role == Role::Opaque || entry.changed < horizon);
        baseline.stamps = settled.map(|entry| entry.stamp).collect();
        baseline.stamps.sort_unstable();
        baseline.stamps.shrink_to_fit();
        baseline.dependencies = dependencies;
        baseline.take_notes(entries);
        Some(baseline)
    }

    /// The sum of the settled dependencies' stamps, and every other entry.
    fn survey(&self) -> Option<(u64, Vec<Entry>)> {
        let (mut dependencies, mut entries) = (0u64, Vec::new());
        survey::walk(&self.workspace, &self.hasher, |entry| {
            if entry.installed && entry.changed < self.horizon {
                dependencies = dependencies.wrapping_add(entry.stamp);
            } else {
                entries.push(entry);
            }
        })?;
        Some((dependencies, entries))
    }

    fn take_notes(&mut self, mut entries: Vec<Entry>) {
        entries.sort_unstable_by_key(|entry| Reverse(entry.changed));
        let mut source_budget = if self.commit.is_some() { MAX_NOTED_SOURCE_BYTES } else { MAX_READ_BYTES };
        let mut output_budget = MAX_READ_BYTES;
        for entry in entries.iter().filter(|entry| entry.role != Role::Opaque) {
            let budget = if entry.output_folder.is_some() { &mut output_budget } else { &mut source_budget };
            let Some(text) = read(entry, budget) else { continue };
            let risks = self.risks(entry, &text);
            if self.notes.len() + risks.len() <= MAX_NOTES {
                self.notes.extend(risks);
            }
        }
    }

    fn holds(&self) -> bool {
        let Some((dependencies, entries)) = self.survey() else { return false };
        let mut changed = entries.iter().filter(|entry| self.stamps.binary_search(&entry.stamp).is_err());
        let mut budget = MAX_READ_BYTES;
        dependencies == self.dependencies && changed.all(|entry| self.gained_nothing(entry, &mut budget))
    }

    fn gained_nothing(&self, entry: &Entry, budget: &mut u64) -> bool {
        if entry.role == Role::Opaque {
            return false;
        }
        let Some(text) = read(entry, budget) else { return false };
        let risks = self.risks(entry, &text);
        let within = |before: &HashMap<u64, usize>| risks.iter().all(|(risk, count)| before.get(risk) >= Some(count));
        let committed = || self.commit.as_ref()?.copy_of(&entry.path);
        within(&self.notes) || committed().is_some_and(|copy| within(&self.risks(entry, &copy)))
    }

    /// A build renames and rewrites its output at will, so there only the risky words count, once for the whole folder.
    fn risks(&self, entry: &Entry, text: &[u8]) -> HashMap<u64, usize> {
        if let Some(folder) = &entry.output_folder {
            return risk::words(text).map(|word| (self.hasher.hash_one((folder, word)), 1)).collect();
        }
        let lines = if entry.role == Role::Commands { risk::commands(text) } else { risk::statements(text) };
        let mut counts = HashMap::new();
        for line in lines {
            let squeezed: Vec<u8> = line.iter().copied().filter(|byte| *byte != b'\r').collect();
            *counts.entry(self.hasher.hash_one((&entry.path, squeezed))).or_default() += 1;
        }
        counts
    }
}

/// A file's text, paid for out of `budget`. A compiled program or a database has none.
fn read(entry: &Entry, budget: &mut u64) -> Option<Vec<u8>> {
    /// Opening a file costs about as much as reading this many bytes.
    const OPENING: u64 = 2048;
    *budget = budget.checked_sub(OPENING)?;
    let mut file = File::open(&entry.path).ok()?;
    let mut text = Vec::new();
    file.by_ref().take(OPENING).read_to_end(&mut text).ok()?;
    if risk::is_compiled(&text) {
        return Some(Vec::new());
    }
    *budget = budget.checked_sub(entry.size).filter(|_| entry.size <= MAX_FILE_BYTES)?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut text).ok()?;
    // Without its zero bytes, UTF-16 reads as ASCII.
    text.retain(|byte| *byte != 0);
    Some(text)
}

/// The commit that was checked out when the watermark was taken.
#[derive(Debug)]
struct Commit {
    root: PathBuf,
    tree: Oid,
}

impl Commit {
    fn head(workspace: &Path) -> Option<Self> {
        let repository = Repository::discover(workspace).ok()?;
        let tree = repository.head().ok()?.peel_to_tree().ok()?.id();
        Some(Self { root: repository.workdir()?.canonicalize().ok()?, tree })
    }

    fn copy_of(&self, path: &Path) -> Option<Vec<u8>> {
        let repository = Repository::open(&self.root).ok()?;
        let file = repository.find_tree(self.tree).ok()?.get_path(path.strip_prefix(&self.root).ok()?).ok()?;
        let (size, _) = repository.odb().ok()?.read_header(file.id()).ok()?;
        (size as u64 <= MAX_FILE_BYTES).then(|| Some(repository.find_blob(file.id()).ok()?.content().to_vec()))?
    }
}

#[cfg(test)]
mod tests;
