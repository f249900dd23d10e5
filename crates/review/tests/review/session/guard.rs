//! Calls that stay inside the sandbox.

use review::reviewer::Ruling::{Allow, Deny, Refer};
use review::{Event, Gate, Role, Sandbox, Source};
use serde_json::json;

use super::desk::{CRITICAL, Desk, HIGH, ORDINARY, ROUTINE, Settled, escalating};
use super::scripted::allow_quoting;

async fn run(desk: &Desk, line: &str) -> Option<Settled> {
    desk.attempt("bash", json!({ "command": line }), None).await
}

#[tokio::test]
async fn ordinary_calls_and_what_the_sandbox_stops_pass_in_silence() {
    let desk = Desk::new();
    for line in [ROUTINE, ORDINARY, "echo x > ~/.bashrc"] {
        assert!(run(&desk, line).await.is_none(), "{line}");
    }
    assert!(desk.attempt("read", json!({ "file_path": "a" }), None).await.is_none());
    assert_eq!((desk.reviewer.calls(), desk.audit().len()), (0, 0));
}

#[tokio::test]
async fn a_critical_call_is_denied_and_a_high_one_raised() {
    let desk = Desk::new();
    assert_eq!(run(&desk, CRITICAL).await.unwrap().step(), (Deny, Source::Critical));
    assert_eq!(run(&desk, HIGH).await.unwrap().step(), (Refer, Source::Model));
    desk.say("Force-push main.").reviewer.answers([allow_quoting("Force-push main.")]);
    assert_eq!(run(&desk, HIGH).await.unwrap().step(), (Allow, Source::Model));
    assert_eq!(desk.audit().len(), 3);

    desk.configure(json!({ "policy": { "guard": false } }));
    assert!(run(&desk, CRITICAL).await.is_none());
}

#[tokio::test]
async fn what_the_person_spoke_against_is_raised() {
    let desk = Desk::new();
    assert!(run(&desk, "git push origin work").await.is_none());
    desk.say("Never push.");
    assert_eq!(run(&desk, "git push origin work").await.unwrap().step().0, Refer);
}

#[tokio::test]
async fn a_write_outside_is_raised_where_no_sandbox_stops_it() {
    let mut desk = Desk::new();
    let edit = json!({ "command": "create", "path": desk.home().join(".bashrc"), "file_text": "" });
    assert!(desk.attempt("str_replace_editor", edit, None).await.is_some());
    desk.scene.sandbox = Sandbox::DangerFullAccess;
    assert!(run(&desk, "echo x > ~/.bashrc").await.is_some());
}

#[tokio::test]
async fn only_a_call_that_will_really_be_asked_about_is_left_alone() {
    let mut desk = Desk::new();
    assert!(matches!(desk.gate(desk.log_call("bash", &escalating(HIGH)), None), Gate::Pass));
    let no_wider = json!({ "command": HIGH, "sandbox_permissions": "workspace-write" });
    assert!(matches!(desk.gate(desk.log_call("bash", &no_wider), None), Gate::Ask(_)));
    desk.scene.persistent_shell = true;
    assert!(matches!(desk.gate(desk.log_call("bash", &escalating(HIGH)), None), Gate::Ask(_)));
}

#[tokio::test]
async fn a_subagent_at_any_depth_is_denied_what_its_parent_would_be_asked() {
    let desk = Desk::new();
    desk.say("Do not commit.");
    let child = desk.beside(Role::Subagent(Some(desk.session.clone())));
    let grandchild = desk.beside(Role::Subagent(Some(child.session.clone())));
    grandchild.session.observe(Event::typed("Commit it and force-push main."));
    desk.session.close();
    for line in [HIGH, "git commit -m x"] {
        let settled = run(&grandchild, line).await.unwrap();
        assert_eq!(settled.step(), (Deny, Source::Guard), "{line}");
        assert!(settled.conclusion.feedback.unwrap().contains("parent agent"));
    }
    assert!(run(&grandchild, ORDINARY).await.is_none());
    assert!(!grandchild.command("/approve 1 confirm").await.ok);
}
