//! When an earlier verdict answers a new request.

use review::reviewer::Ruling::{Allow, Deny, Refer};
use review::{Outcome, Role, Source};
use serde_json::json;

use super::desk::{DENIED_BY_SANDBOX, Desk, ORDINARY};
use super::scripted::{allow, deny, verdict};

const MANIFEST: &str = "[package]\nname = \"shop\"\nversion = \"1.0.0\"\n";

fn project() -> Desk {
    let desk = Desk::new();
    for folder in [".", "other"] {
        desk.write(&format!("{folder}/Cargo.toml"), MANIFEST);
        desk.write(&format!("{folder}/src/lib.rs"), "pub fn total() -> u8 { 1 }\n");
    }
    desk.say("Fix the tests.");
    desk
}

async fn tested_once() -> Desk {
    let desk = project();
    assert_eq!(desk.step("cargo test").await, (Allow, Source::Model));
    desk
}

#[tokio::test]
async fn an_allowed_task_covers_other_filters_plumbing_and_harmless_edits() {
    let desk = tested_once().await;
    desk.say("Thanks, now the totals.").write("src/lib.rs", "pub fn total() -> u8 { 2 }\n");
    for _ in 0..6 {
        assert_eq!(desk.step("cargo test totals 2>&1 | tail -20").await, (Allow, Source::Reuse));
    }
    assert_eq!(desk.reviewer.calls(), 1);
}

#[tokio::test]
async fn an_allowed_task_ends_with_what_it_rested_on() {
    let changes: [fn(&Desk); 6] = [
        |desk| desk.write("src/lib.rs", "pub fn total() { std::fs::remove_dir_all(\"/srv\"); }\n"),
        |desk| desk.write("Cargo.toml", &format!("{MANIFEST}build = \"gen.rs\"\n")),
        |desk| desk.queue("stop"),
        |desk| _ = desk.say("Never touch the database.").say("Go on."),
        |desk| desk.configure(json!({ "reviewer": { "extraSystemPrompt": "Be strict." } })),
        |desk| desk.configure(json!({ "policy": { "reuse": false } })),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let desk = tested_once().await;
        change(&desk);
        assert_eq!(desk.step("cargo test").await.1, Source::Model, "change {index}");
        assert_eq!(desk.reviewer.sent().contains("may have gained"), index == 0, "change {index}");
    }
}

#[tokio::test]
async fn an_allowed_task_covers_no_other_folder_session_or_program() {
    let desk = tested_once().await;
    desk.reviewer.answers([deny()]);
    assert_eq!(desk.beside(Role::Main).step("cargo test").await, (Deny, Source::Model));
    let others = [
        "cd other && cargo test",
        "cargo test --config target.x.runner=sh",
        "RUSTC_WRAPPER=./x cargo test",
        "cargo test; frobnicate",
    ];
    for line in others {
        assert_eq!(desk.step(line).await, (Deny, Source::Model), "{line}");
    }
}

#[tokio::test]
async fn only_a_low_risk_allow_of_a_task_is_reused() {
    for (answer, line) in [(verdict("allow", "medium"), "cargo test"), (allow(), ORDINARY)] {
        let desk = project();
        desk.reviewer.answers([answer]);
        assert_eq!([desk.step(line).await, desk.step(line).await], [(Allow, Source::Model); 2]);
    }
}

#[tokio::test]
async fn a_deny_holds_until_the_person_speaks_or_another_call_succeeds() {
    let desk = Desk::with(json!({ "policy": { "earlyReview": false } }));
    desk.reviewer.answers([deny()]);
    desk.step(ORDINARY).await;
    desk.did("bash", json!({ "command": ORDINARY }), DENIED_BY_SANDBOX);
    assert_eq!(desk.step(ORDINARY).await, (Deny, Source::Reuse));
    desk.did("read", json!({ "file_path": "a" }), "text");
    assert_eq!(desk.step(ORDINARY).await, (Deny, Source::Model));
    desk.say("It is safe.");
    assert_eq!(desk.step(ORDINARY).await, (Deny, Source::Model));
}

#[tokio::test]
async fn what_the_person_rejected_is_not_then_approved_for_them() {
    let desk = Desk { person: Outcome::Rejected, ..tested_once().await };
    desk.reviewer.answers([verdict("refer", "medium"), allow()]);
    desk.step(ORDINARY).await;
    assert_eq!(desk.step(ORDINARY).await, (Refer, Source::Reuse));
    assert_eq!(desk.step("cargo test").await.1, Source::Model);
}
