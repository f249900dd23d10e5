//! The addresses that a lockfile takes packages from. Lockfiles run to megabytes, so each is searched only once.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

use serde::Deserialize;

use super::sources;
use crate::trace::{Stamp, Text, Tracer, host_of};

/// How many lockfiles are remembered, and how many addresses of each.
const MAX_REMEMBERED: usize = 64;

/// The addresses outside the default registries, one for each host. `None` if the file makes no sense.
type Addresses = Option<Arc<[String]>>;

static REMEMBERED: LazyLock<Mutex<HashMap<PathBuf, (Stamp, Addresses)>>> = LazyLock::new(Mutex::default);

/// Obeys those of the space-separated lockfiles that the folder has, and gives their foreign addresses.
pub(super) fn addresses(tracer: &mut Tracer, folder: &Text, names: &str) -> Vec<String> {
    let mut all = Vec::new();
    for name in names.split(' ') {
        let Some(stamp) = tracer.obey_unread(&folder.child(name)) else { continue };
        match remembered(&stamp).unwrap_or_else(|| search(name, stamp)) {
            Some(addresses) => all.extend_from_slice(&addresses),
            None => tracer.unknown(name),
        }
    }
    all
}

fn remembered(stamp: &Stamp) -> Option<Addresses> {
    let remembered = REMEMBERED.lock().ok()?;
    remembered.get(&stamp.path).filter(|(then, _)| then == stamp).map(|(_, addresses)| addresses.clone())
}

fn search(name: &str, stamp: Stamp) -> Addresses {
    let text = stamp.read()?;
    let text = text.trim_start_matches('\u{FEFF}');
    let found = if name.contains(".json") { in_npm_lock(text) } else { in_lines(text) };
    let addresses = found.map(|found| {
        let mut hosts = BTreeSet::new();
        let is_new =
            |address: &String| hosts.insert((host_of(address), address.contains(".git"), address.contains("http:")));
        found.into_iter().filter(is_new).collect::<Vec<_>>()
    });
    let addresses: Addresses = addresses.filter(|all| all.len() <= MAX_REMEMBERED).map(Arc::from);
    if let Ok(mut remembered) = REMEMBERED.lock() {
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(stamp.path.clone(), (stamp, addresses.clone()));
    }
    addresses
}

/// The whole of npm's lockfile, and each package in it. Its other addresses, such as funding links, fetch nothing.
#[derive(Deserialize, Default)]
#[serde(default)]
struct NpmLock {
    packages: HashMap<String, Resolved>,
    /// The nested packages of the first lockfile format.
    dependencies: HashMap<String, NpmLock>,
    #[serde(flatten)]
    own: Resolved,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Resolved {
    version: String,
    resolved: serde_json::Value,
    /// It is a workspace member or a local folder, which a manifest names too.
    link: bool,
}

fn in_npm_lock(text: &str) -> Option<Vec<String>> {
    let root: NpmLock = serde_json::from_str(text).ok()?;
    let (mut pending, mut found) = (vec![&root], Vec::new());
    while let Some(lock) = pending.pop() {
        pending.extend(lock.dependencies.values());
        for package in lock.packages.values().chain([&lock.own]).filter(|package| !package.link) {
            let version =
                Some(package.version.as_str()).filter(|it| it.contains([':', '/']) && !it.starts_with("npm:"));
            let addresses = package.resolved.as_str().into_iter().chain(version);
            found.extend(addresses.filter(|address| !sources::is_default(address)).map(str::to_owned));
        }
    }
    found.sort();
    Some(found)
}

/// Every address in any other lockfile. An escape could hide one.
fn in_lines(text: &str) -> Option<Vec<String>> {
    let is_prose =
        |line: &&str| line.starts_with('#') || line.starts_with("deprecated:") || line.starts_with("description = ");
    let mut found = Vec::new();
    for line in text.split(['\n', '\r']).map(str::trim_start).filter(|line| !is_prose(line)) {
        if line.replace("\\\"", "").contains(['\\', '\0']) {
            return None;
        }
        let is_foreign = |word: &&str| word.contains("://") || word.starts_with("git@") || word.contains("github:");
        for word in line.split([' ', '"', '\'', ',', '{', '}', '[', ']', '(', ')']).filter(is_foreign) {
            // `name@https://…`
            let name =
                word.split_once(':').and_then(|(front, _)| front.rfind('@')).filter(|_| !word.starts_with("git@"));
            let address = name.map_or(word, |at| &word[at + 1..]);
            found.extend((!sources::is_default(address)).then(|| address.to_owned()));
        }
    }
    Some(found)
}
