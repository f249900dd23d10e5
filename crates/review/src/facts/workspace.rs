//! Resolves paths without ever touching the file system outside the workspace.
//!
//! Asking the system for the real path would tell, by how it fails, whether something out there exists. So links are
//! followed here one step at a time, and the first step out ends the walk.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use effects::Machine;

use super::Withheld;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub(super) struct Workspace<'a> {
    /// As the session knows it, perhaps through a link.
    named: &'a Path,
    pub(super) real: PathBuf,
    pub(super) machine: &'a Machine,
}

impl<'a> Workspace<'a> {
    pub(super) fn open(named: &'a Path, machine: &'a Machine) -> Result<Self, Withheld> {
        Ok(Self { named, real: named.canonicalize()?, machine })
    }

    /// The real path, relative to the workspace. It need not exist.
    pub(super) fn resolve(&self, path: &str) -> Result<PathBuf, Withheld> {
        let path = Path::new(path);
        let path = path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| self.machine.home.join(rest));
        let mut resolved = PathBuf::new();
        let mut steps = Vec::new();
        let mut links = 0;
        self.plan(&path, &mut resolved, &mut steps)?;
        while let Some(step) = steps.pop() {
            if step == ".." {
                resolved.pop().then_some(()).ok_or(Withheld::Outside)?;
            } else if let Ok(target) = fs::read_link(self.real.join(&resolved).join(&step)) {
                links += 1;
                if links > MAX_LINKS {
                    return Err(Withheld::Loop);
                }
                self.plan(&target, &mut resolved, &mut steps)?;
            } else {
                resolved.push(step);
            }
        }
        Ok(resolved)
    }

    /// Puts a path's parts on the stack of steps. An absolute path starts again from the workspace.
    fn plan(&self, path: &Path, resolved: &mut PathBuf, steps: &mut Vec<OsString>) -> Result<(), Withheld> {
        let within = path.strip_prefix(&self.real).or_else(|_| path.strip_prefix(self.named));
        if within.is_ok() {
            resolved.clear();
        }
        for component in within.unwrap_or(path).components().rev() {
            match component {
                Component::Prefix(_) | Component::RootDir => return Err(Withheld::Outside),
                Component::CurDir => {}
                Component::ParentDir | Component::Normal(_) => steps.push(component.as_os_str().to_owned()),
            }
        }
        Ok(())
    }
}
