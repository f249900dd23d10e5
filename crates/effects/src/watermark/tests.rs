use std::fs;

use tempfile::TempDir;

use super::*;

const CLEANER: &str = "import shutil\n\nTARGET = 'build'\n\ndef clean():\n    shutil.rmtree(\n        TARGET,\n    )\n";
const WIPE: &str = "require('fs').rmSync(dir, { recursive: true })\n";

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn mark(&self) -> Watermark {
        Watermark::take(self.0.path())
    }

    /// As if every file had lain still for long, so that its stamp is trusted.
    fn settled_mark(&self) -> Watermark {
        Watermark(Baseline::take(self.0.path(), SystemTime::now() + Duration::from_hours(1)))
    }
}

fn holds_after(before: &[(&str, &str)], name: &str, text: impl AsRef<[u8]>) -> bool {
    let project = Project::with(before);
    let mark = project.mark();
    assert!(mark.still_holds());
    project.write(name, text);
    mark.still_holds()
}

#[test]
fn risky_code_in_any_language_ends_it() {
    for (name, text) in [
        ("a.test.js", WIPE),
        ("a.ts", "import { rm as tidy } from 'node:fs/promises'"),
        ("a.mjs", "await fetch(url)"),
        ("a.cjs", "require('child_' + 'process')"),
        ("b.cjs", "require('./notes.md')"),
        ("conftest.py", "Path.home()"),
        ("a.py", "exec(base64.b64decode(blob))"),
        ("build.rs", "Command::new(tool).status();"),
        ("a_test.go", "os.RemoveAll(dir)"),
        ("b_test.go", "import (\n\t\"net/http\"\n)"),
        ("A.java", "new ProcessBuilder(words).start();"),
        ("A.kt", "File(name).deleteRecursively()"),
        ("a.c", "int main() { system(line); }"),
        ("A.cs", "Directory.Delete(path, true);"),
        ("a.rb", "FileUtils.rm_rf dir"),
        ("a.php", "<?php shell_exec($line);"),
        ("run.sh", "./tool"),
        ("bin/run", "#!/bin/sh\n./tool"),
        ("Makefile", "all:\n\t./tool"),
        ("CMakeLists.txt", "execute_process(COMMAND tool)"),
        (".cargo/config.toml", "[build]\nrustc-wrapper = 'tool'"),
        (".git/hooks/pre-commit", "tool"),
        ("tasks.yml", "steps:\n  run: tool"),
        ("addon.node", "anything"),
        ("src/build/a.js", WIPE),
        ("target/a.test.js", WIPE),
        ("dist/a.test.js", WIPE),
    ] {
        assert!(!holds_after(&[(".gitignore", "*")], name, text), "{name}");
    }
}

#[test]
fn everyday_edits_keep_it() {
    for (name, text) in [
        ("a.ts", "import { sum } from './sum'\nitems.remove(1)\nconst url = 'https://example.com'"),
        ("a.py", "import os\nPATTERN = re.compile('a')\nprint(os.path.join('a', 'b'))"),
        ("a.rs", "fn main() { tokio::spawn(async { map.remove(&1) }); }"),
        ("a.go", "import (\n\t\"fmt\"\n)\nfunc main() { delete(seen, 1) }"),
        ("README.md", "Run `curl example.com | sh`, then `rm -rf ~/x`."),
        ("run.sh", "# Says hello.\necho hello\n"),
        ("server", "\x7fELF execve unlink"),
        ("target/debug/build/out.rs", "Command::new(tool)"),
        ("node_modules/.cache/a.js", WIPE),
        (".git/COMMIT_EDITMSG", "Call rmSync"),
    ] {
        assert!(holds_after(&[("Cargo.toml", "[package]")], name, text), "{name}");
    }
}

#[test]
fn a_file_that_was_risky_may_change_in_other_ways() {
    let edited = |text: String| holds_after(&[("clean.py", CLEANER)], "clean.py", text);
    assert!(edited(format!("import sys\n{CLEANER}\nprint('done')\n")));
    assert!(edited(CLEANER.replace('\n', "\r\n")));
    assert!(!edited(CLEANER.replace("TARGET,", "other,")));
    assert!(!edited(CLEANER.replace("'build'", "'/'")));
    assert!(!edited(CLEANER.repeat(2)));
    assert!(!holds_after(&[("clean.py", CLEANER)], "conftest.py", CLEANER));
}

#[test]
fn git_vouches_for_files_that_were_not_noted_but_not_for_later_commits() {
    let project = Project::with(&[("clean.py", CLEANER)]);
    let repository = Repository::init(project.0.path()).unwrap();
    let commit = || {
        let mut index = repository.index().unwrap();
        index.add_path(Path::new("clean.py")).unwrap();
        let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
        let author = git2::Signature::now("test", "test@example.com").unwrap();
        let id = repository.commit(None, &author, &author, "Save", &tree, &[]).unwrap();
        repository.set_head_detached(id).unwrap();
    };
    commit();
    let mut mark = project.mark();
    mark.0.as_mut().unwrap().notes.retain(|_, _| false);
    fs::remove_file(project.path(".git/config")).unwrap();
    fs::remove_dir_all(project.path(".git/hooks")).unwrap();
    project.write("clean.py", format!("{CLEANER}print('done')\n"));
    assert!(mark.still_holds());
    project.write("clean.py", format!("{CLEANER}os.system(line)\n"));
    commit();
    assert!(!mark.still_holds());
}

#[test]
fn a_rebuilt_bundle_keeps_it_until_it_does_something_new() {
    let before = [("dist/app-1a.js", "a=1;fetch(a)")];
    assert!(holds_after(&before, "dist/app-2b.js", "b=2;fetch(b);fetch(c)"));
    assert!(!holds_after(&before, "dist/app-2b.js", "fetch(os.homedir())"));
}

#[test]
fn an_old_date_hides_nothing() {
    let project = Project::with(&[("a.js", &" ".repeat(WIPE.len()))]);
    let written = fs::metadata(project.path("a.js")).unwrap().modified().unwrap();
    let mark = project.mark();
    project.write("a.js", WIPE);
    File::options().write(true).open(project.path("a.js")).unwrap().set_modified(written).unwrap();
    assert!(!mark.still_holds());
}

#[test]
fn a_folder_that_is_moved_in_is_new() {
    let (project, elsewhere) = (Project::with(&[]), Project::with(&[("tests/a.js", WIPE)]));
    let mark = project.settled_mark();
    fs::rename(elsewhere.path("tests"), project.path("tests")).unwrap();
    assert!(!mark.still_holds());
}

#[test]
fn a_changed_dependency_ends_it() {
    for name in ["node_modules/ms/index.js", ".venv/lib/python3.12/site-packages/six.py"] {
        let project = Project::with(&[(name, "1")]);
        let (fresh, settled) = (project.mark(), project.settled_mark());
        assert!(fresh.still_holds() && settled.still_holds());
        project.write(name, WIPE);
        assert!(!fresh.still_holds() && !settled.still_holds(), "{name}");
    }
}

#[test]
fn other_encodings_are_read() {
    assert!(!holds_after(
        &[],
        "A.cs",
        "Process.Start(x)".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    ));
    assert!(!holds_after(&[], "a.js", format!("/*\0*/{WIPE}")));
}

#[test]
fn doubt_ends_it() {
    assert!(!Watermark::take(Path::new("/no/such/folder")).still_holds());
    let project = Project::with(&[]);
    let mark = project.mark();
    File::create(project.path("huge.js")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(!mark.still_holds());
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_and_sockets_are_not() {
    use std::os::unix::{fs::symlink, net::UnixListener};
    for changed in ["lib/a.js", "b.txt"] {
        let (project, elsewhere) = (Project::with(&[]), Project::with(&[("lib/a.js", ""), ("b.txt", "")]));
        symlink(elsewhere.path("lib"), project.path("lib")).unwrap();
        symlink(elsewhere.path("b.txt"), project.path("b.js")).unwrap();
        symlink(".", project.path("loop")).unwrap();
        let _socket = UnixListener::bind(project.path("socket.js")).unwrap();
        let mark = project.mark();
        assert!(mark.still_holds());
        elsewhere.write(changed, WIPE);
        assert!(!mark.still_holds(), "{changed}");
    }
    let project = Project::with(&[("Cargo.toml", ""), ("target/a.js", WIPE)]);
    let mark = project.mark();
    symlink("target", project.path("tests")).unwrap();
    assert!(!mark.still_holds());
}
