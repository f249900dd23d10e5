//! A person at a terminal, with a home and a project of their own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use cli::Process;
use effects::{Language, Machine};
use serde_json::Value;
use tempfile::TempDir;

pub struct Terminal {
    _folder: TempDir,
    pub home: PathBuf,
    pub language: Language,
}

#[derive(Debug)]
pub struct Run {
    pub code: u8,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The words of the line that starts with `name`, after it.
    pub fn row(&self, name: &str) -> Vec<&str> {
        let rest = self.out.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix("  "));
        rest.unwrap_or_else(|| panic!("no {name} in {}", self.out)).split_whitespace().collect()
    }
}

impl Terminal {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().join("home");
        fs::create_dir_all(home.join("project")).unwrap();
        Self { _folder: folder, home, language: Language::En }
    }

    pub fn in_chinese() -> Self {
        Self { language: Language::Zh, ..Self::new() }
    }

    /// Writes a file under the home folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.home.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// JSON is YAML too.
    pub fn set(&self, section: &Value) {
        self.write(".dsh/settings.yaml", format!("other: {{a: 1}}\ndsh-auto-review: {section}\n"));
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let mut out = Vec::new();
        let run = self.run_into(&mut out, arguments);
        Run { out: String::from_utf8(out).unwrap(), ..run }
    }

    pub fn run_into(&self, out: &mut (dyn Write + Send + Sync), arguments: &[&str]) -> Run {
        let variables = [("HOME".to_owned(), self.home.to_str().unwrap().to_owned())].into();
        let machine =
            Machine { home: self.home.clone(), dsh_home: self.home.join(".dsh"), variables, ..Machine::default() };
        let mut err = Vec::new();
        let process =
            Process { machine, language: self.language, directory: self.home.join("project"), out, err: &mut err };
        let running = cli::run_in(process, arguments.iter().map(ToString::to_string).collect());
        let code = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(running);
        Run { code, out: String::new(), err: String::from_utf8(err).unwrap() }
    }
}
