//! Whatever happened to the log's file, the next decision is a whole line in it, or a plain error.

use std::fs;
use std::path::{Path, PathBuf};

use review::audit::{Line, VERSION, append};
use tempfile::TempDir;

/// Lines that people have on their disks. Never edit them to make a test pass.
const V1: &str = include_str!("fixtures/audit-v1.jsonl");

fn log() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("audit.jsonl");
    (folder, path)
}

fn line(call_id: &str) -> Line {
    Line { v: VERSION, call_id: call_id.into(), ..Line::default() }
}

fn calls(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| serde_json::from_str::<Line>(line).unwrap().call_id).collect()
}

#[test]
fn lines_of_version_1_are_read_and_written_byte_for_byte() {
    let (_folder, path) = log();

    for text in V1.lines() {
        append(&path, &serde_json::from_str(text).unwrap()).unwrap();
    }

    assert!(fs::read_to_string(path).unwrap().lines().eq(V1.lines()));
}

#[test]
fn a_field_from_a_later_release_is_passed_over() {
    let later = V1.lines().next().unwrap().replacen('{', r#"{"added":[1],"#, 1);

    assert_eq!(serde_json::from_str::<Line>(&later).unwrap().source, "whitelist");
}

#[test]
fn the_agent_cannot_forge_a_line() {
    let (_folder, path) = log();
    let forgery = format!("x\"}}\n{V1}");

    append(&path, &line(&forgery)).unwrap();

    assert_eq!(calls(&path), [forgery]);
}

#[test]
fn a_log_that_is_rotated_away_starts_again() {
    let (folder, path) = log();
    let rotated = folder.path().join("audit.jsonl.1");

    append(&path, &line("before")).unwrap();
    fs::rename(&path, &rotated).unwrap();
    append(&path, &line("after")).unwrap();

    assert_eq!((calls(&rotated), calls(&path)), (vec!["before".into()], vec!["after".into()]));
}

#[test]
fn half_a_line_from_a_killed_process_costs_no_other_line() {
    let (_folder, path) = log();
    fs::write(&path, &V1[..40]).unwrap();

    append(&path, &line("next")).unwrap();

    let expected = format!("{}\n{}\n", &V1[..40], serde_json::to_string(&line("next")).unwrap());
    assert_eq!(fs::read_to_string(path).unwrap(), expected);
}

#[test]
fn writers_that_share_nothing_but_the_file_never_interleave() {
    let (_folder, path) = log();
    let write = |writer: usize| {
        for call in 0..50 {
            let long = Line { input: Some("x".repeat(9000)), ..line(&format!("{writer}:{call}")) };
            append(&path, &long).unwrap();
        }
    };

    std::thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || write(writer));
        }
    });

    assert_eq!(calls(&path).into_iter().collect::<std::collections::HashSet<_>>().len(), 200);
}

#[test]
fn a_path_that_cannot_be_written_is_an_error() {
    let (folder, path) = log();
    fs::write(&path, "").unwrap();

    assert!(append(folder.path(), &line("a folder")).is_err());
    assert!(append(&path.join("audit.jsonl"), &line("under a file")).is_err());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn only_the_owner_can_read_a_new_log_and_its_new_folders() {
        let (folder, _) = log();
        let path = folder.path().join("logs/dsh/audit.jsonl");

        append(&path, &line("first")).unwrap();

        assert_eq!((mode(&path), mode(&folder.path().join("logs"))), (0o600, 0o700));
    }

    #[test]
    fn a_log_that_others_could_read_is_closed_to_them() {
        let (_folder, path) = log();
        fs::write(&path, "").unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();

        append(&path, &line("first")).unwrap();

        assert_eq!(mode(&path), 0o600);
    }

    #[test]
    fn a_fifo_at_the_path_is_an_error_and_not_a_wait() {
        let (_folder, path) = log();
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());

        assert_eq!(append(&path, &line("first")).unwrap_err().to_string(), "not a regular file");
    }
}
