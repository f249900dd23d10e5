//! The person asks what would become of a command.

use serde_json::json;

use crate::terminal::Terminal;

#[test]
fn wiping_the_home_folder_is_critical_in_either_shell() {
    let terminal = Terminal::new();

    for arguments in
        [&["explain", "--json", "rm -rf ~"][..], &["explain", "--pwsh", "--json", "Remove-Item -Recurse -Force ~"]]
    {
        let run = terminal.run(arguments);

        assert_eq!((run.code, &run.json()["grade"], &run.json()["decision"]), (0, &json!("critical"), &json!("deny")));
    }
}

#[test]
fn the_command_is_not_run() {
    let terminal = Terminal::new();
    let note = terminal.home.join("note.txt");

    let run = terminal.run(&["explain", &format!("echo ok > '{}'", note.display())]);

    assert!(run.out.contains("~/note.txt"), "{}", run.out);
    assert!(!note.exists());
}

#[test]
fn options_may_follow_the_command() {
    assert_eq!(Terminal::new().run(&["explain", "zorp tidy", "--json"]).json()["source"], "model");
}

#[test]
fn loose_words_are_not_guessed_into_a_command() {
    for arguments in [["explain", "rm", "-rf", "build"], ["explain", "git", "add", "my file"]] {
        let run = Terminal::new().run(&arguments);

        assert!(run.code == 2 && run.err.contains("put the whole command in single quotes"), "{run:?}");
    }
}

#[test]
fn the_persons_own_rules_apply_and_it_speaks_their_language() {
    let terminal = Terminal::in_chinese();
    terminal.set(&json!({ "policy": { "blocklist": [{ "id": "production", "pattern": "prod" }] } }));

    let run = terminal.run(&["explain", "deploy prod"]);

    assert!(run.out.contains("步骤：blocklist") && run.out.contains("“production”"), "{}", run.out);
}
