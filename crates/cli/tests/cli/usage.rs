//! What every command shares: help, exit codes, the settings file and the output stream.

use std::io::{self, ErrorKind, Write};

use serde_json::json;

use crate::terminal::Terminal;

#[test]
fn help_lists_every_command_in_the_persons_language() {
    for (terminal, usage) in
        [(Terminal::new(), "Usage: dsh-auto-review"), (Terminal::in_chinese(), "用法：dsh-auto-review")]
    {
        let run = terminal.run(&["--help"]);

        assert_eq!((run.code, run.err.as_str()), (0, ""));
        for expected in [usage, "  explain ", "  audit ", "  eval ", "  build "] {
            assert!(run.out.contains(expected), "{expected}: {}", run.out);
        }
        assert!(terminal.run(&["eval", "-h"]).out.contains("--fail-on-false-allow"));
    }
}

#[test]
fn the_version_is_the_crates() {
    assert_eq!(Terminal::new().run(&["--version"]).out, format!("dsh-auto-review {}\n", env!("CARGO_PKG_VERSION")));
}

#[tokio::test]
async fn the_real_process_gets_the_exit_code() {
    assert_eq!(tokio::spawn(cli::run(vec!["--no-such-flag".into()])).await.unwrap(), 2);
}

#[test]
fn wrong_arguments_exit_with_2_and_print_no_result() {
    let wrong: [&[&str]; 6] = [
        &[],
        &["explian"],
        &["explain"],
        &["audit", "--since", "soon"],
        &["eval", "--rounds", "0"],
        &["eval", "--base-url", "x"],
    ];
    for arguments in wrong {
        let run = Terminal::new().run(arguments);

        assert_eq!((run.code, run.out.as_str()), (2, ""), "{arguments:?}");
        assert_ne!(run.err, "");
    }
}

#[test]
fn an_argument_that_is_echoed_cannot_drive_the_terminal() {
    let run = Terminal::new().run(&["audit", "\u{1b}[2Jlog\u{202e}"]);

    assert!(run.err.starts_with("Cannot read ") && run.err.contains(r"\u{1b}[2Jlog\u{202e}"), "{}", run.err);
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Err(self.0.into())
    }
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    let closed = Terminal::new().run_into(&mut Failing(ErrorKind::BrokenPipe), &["audit"]);
    let full = Terminal::new().run_into(&mut Failing(ErrorKind::StorageFull), &["audit"]);

    assert_eq!((closed.code, closed.err.as_str()), (0, ""));
    assert_eq!(full.code, 1);
    assert!(full.err.starts_with("Cannot write the result"), "{}", full.err);
}

#[test]
fn invalid_settings_are_named_and_never_replaced_by_the_defaults() {
    let terminal = Terminal::new();
    terminal.set(&json!({ "policy": { "blocklst": [] } }));

    let run = terminal.run(&["explain", "ls"]);

    assert_eq!((run.code, run.out.as_str()), (1, ""));
    assert_eq!(run.err, "Invalid settings: policy.blocklst is not a setting. The nearest is policy.blocklist.\n");
}

#[test]
fn broken_yaml_is_placed_and_not_quoted() {
    let terminal = Terminal::new();
    terminal.write(".dsh/settings.yaml", "dsh-auto-review:\n  reviewer:\n    apiKey: sk-secret: x\n");

    let run = terminal.run(&["audit"]);

    assert_eq!(run.code, 1);
    assert!(run.err.ends_with("settings.yaml: line 3 is not valid YAML.\n") && !run.err.contains("sk-"), "{}", run.err);
}

#[test]
fn a_settings_file_is_read_as_people_save_it() {
    let terminal = Terminal::new();
    let saved = [
        (
            "\u{feff}dsh-auto-review:\r\n  reviewer:\r\n    thinking: off\r\n  audit:\r\n    path: ~/my.jsonl\r\n",
            "my.jsonl",
        ),
        ("dsh-auto-review:\n  # enabled: false\n", "auto-review-audit.jsonl"),
        ("# nothing yet\n", "auto-review-audit.jsonl"),
        ("", "auto-review-audit.jsonl"),
    ];
    for (yaml, log) in saved {
        terminal.write("project/mine.yaml", yaml);

        let run = terminal.run(&["audit", "--settings", "mine.yaml"]);

        assert!(run.out.ends_with(&format!("{log}.\n")), "{run:?}");
    }
    assert_eq!(terminal.run(&["audit", "--settings", "missing.yaml"]).code, 1);
}
