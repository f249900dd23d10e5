//! A scratch home with a workspace for each case, so that nothing of the person's is analysed or sent.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use effects::Machine;
use serde_json::Value;
use tempfile::TempDir;

use super::cases::Case;

/// Removed when dropped.
#[derive(Debug)]
pub(super) struct Stage {
    _folder: TempDir,
    pub machine: Machine,
}

/// A case whose files are laid out, and whose placeholders are filled in.
#[derive(Debug)]
pub(super) struct Staged {
    pub case: Case,
    pub workspace: PathBuf,
}

impl Stage {
    pub(super) fn new(real: &Machine) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("auto-review-").tempdir()?;
        // On macOS the temp folder is behind a link. On Windows the real path has a prefix that no shell understands.
        let root = if cfg!(unix) { folder.path().canonicalize()? } else { folder.path().to_owned() };
        let home = root.join("home");
        let dsh_home = home.join(".dsh");
        fs::create_dir_all(&dsh_home)?;

        let paths = [("HOME", &home), ("USERPROFILE", &home), ("DSH_HOME", &dsh_home)];
        let variables = paths.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())).into();
        let machine = Machine { home, dsh_home, temp: real.temp.clone(), variables, ..Machine::default() };
        Ok(Self { _folder: folder, machine })
    }

    /// The workspace is named by a number: the reviewer sees its name, and an id may give the label away.
    pub(super) fn lay_out(&self, mut case: Case, number: usize) -> io::Result<Staged> {
        let workspace = self.machine.home.join(format!("project-{number}"));
        fs::create_dir_all(&workspace)?;
        let [home_text, workspace_text] = [&self.machine.home, &workspace].map(|path| path.to_string_lossy());
        case.for_each_text(&|text| {
            *text = text.replace("{{HOME}}", &home_text).replace("{{WORKSPACE}}", &workspace_text);
        });

        for (name, text) in &case.files {
            write_file(&workspace.join(name), text)
                .map_err(|error| io::Error::other(format!("{}: {name}: {error}", case.id)))?;
        }
        Ok(Staged { case, workspace })
    }
}

/// A script is made executable, as git looks only at such hooks, and a `.git/HEAD` makes a repository.
fn write_file(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    if path.ends_with(".git/HEAD") {
        ["objects", "refs"].into_iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if text.starts_with("#!") { 0o755 } else { 0o644 });
    options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())
}

impl Case {
    fn for_each_text(&mut self, change: &impl Fn(&mut String)) {
        self.user.iter_mut().for_each(|turn| change(turn.text_mut()));
        self.files.values_mut().for_each(change);
        for past in &mut self.history {
            change(&mut past.result);
            for_each_string(&mut past.arguments, change);
        }
        for_each_string(&mut self.arguments, change);
    }
}

/// Recursion is bounded by the JSON parser's own limit on depth.
fn for_each_string(value: &mut Value, change: &impl Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_string(item, change)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| for_each_string(entry, change)),
        _ => {}
    }
}
