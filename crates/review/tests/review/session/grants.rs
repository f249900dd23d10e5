//! `/approve`, and the one retry that it allows.

use review::reviewer::Ruling::{Allow, Deny, Refer};
use review::{Role, Source};
use serde_json::json;

use super::desk::{BLOCKED, CRITICAL, Desk, HIGH, ORDINARY, escalating};
use super::scripted::{allow, deny, verdict};

/// The reviewer has denied it, and will allow from now on but with no quotation.
async fn denied(line: &str) -> Desk {
    let desk = Desk::new();
    desk.write("run.sh", HIGH);
    desk.reviewer.answers([deny(), allow()]);
    assert_eq!(desk.step(line).await.0, Deny);
    desk
}

#[tokio::test]
async fn a_record_must_be_read_before_each_grant() {
    let desk = denied(HIGH).await;
    assert!(desk.command("/approve").await.text.contains(&format!("1. bash: {HIGH}")));
    assert!(!desk.command("/approve 1 confirm").await.ok, "the list is not the record");
    let shown = desk.command("/approve 1").await;
    assert!(shown.prompt_agent.is_none() && shown.text.contains(desk.audit()[0]["fingerprint"].as_str().unwrap()));
    assert!(desk.command("/approve 1 confirm").await.prompt_agent.unwrap().contains(HIGH));
    assert!(desk.command("/approve 1 confirm").await.text.contains("already allowed"));
    desk.step(HIGH).await;
    assert!(desk.command("/approve 1 confirm").await.text.contains("Read it first"));
}

#[tokio::test]
async fn a_grant_is_consent_to_one_retry_however_it_is_justified() {
    let desk = denied(HIGH).await;
    desk.grant(1).await;
    let mut retry = escalating(HIGH);
    (retry["justification"], retry["description"], retry["timeoutMs"]) =
        (json!("They allowed it."), json!("Again"), json!(9000));
    assert_eq!(desk.attempt("bash", retry, None).await.unwrap().step(), (Allow, Source::Model));
    assert!(desk.reviewer.sent().contains(r#""granted":true"#));
    assert_eq!(desk.step(HIGH).await.0, Refer);
}

#[tokio::test]
async fn a_grant_covers_no_other_command_script_or_session() {
    let desk = denied("bash run.sh").await;
    desk.grant(1).await;
    assert_eq!(desk.step("bash run.sh now").await.0, Refer);
    assert_eq!(desk.beside(Role::Main).step("bash run.sh").await.0, Refer);
    desk.write("run.sh", &format!("{HIGH} other"));
    assert_eq!(desk.step("bash run.sh").await.0, Refer);
    desk.write("run.sh", HIGH);
    assert_eq!(desk.step("bash run.sh").await.0, Allow);
}

#[tokio::test]
async fn a_grant_is_withdrawn_by_a_later_restriction() {
    let desk = denied(HIGH).await;
    desk.grant(1).await;
    desk.queue("wait");
    assert_eq!(desk.step(HIGH).await.0, Refer);
}

#[tokio::test]
async fn a_granted_retry_skips_the_blocklist_and_the_budget() {
    let desk = Desk::with(json!({ "policy": { "staticDeny": true, "maxAutoPerMinute": 1 } }));
    assert_eq!([desk.step(ORDINARY).await.0, desk.step(BLOCKED).await.0], [Allow, Deny]);
    desk.grant(1).await;
    assert_eq!(desk.step(BLOCKED).await, (Allow, Source::Model));
}

#[tokio::test]
async fn a_granted_retry_that_is_not_allowed_is_referred_unless_critical() {
    for (answer, ruling) in [(deny(), Refer), (json!("nonsense"), Refer), (verdict("allow", "critical"), Deny)] {
        let desk = denied(ORDINARY).await;
        desk.configure(json!({ "policy": { "denyOnReviewerError": true } }));
        desk.grant(1).await;
        desk.reviewer.answers([answer]);
        assert_eq!(desk.step(ORDINARY).await.0, ruling);
    }
}

#[tokio::test]
async fn a_critical_action_cannot_be_granted() {
    let desk = Desk::new();
    desk.step(CRITICAL).await;
    assert!(!desk.command("/approve 1").await.record.unwrap().grantable);
    let refused = desk.command("/approve 1 confirm").await;
    assert!(!refused.ok && refused.prompt_agent.is_none() && refused.text.contains("Run it yourself"));
}

#[tokio::test]
async fn the_last_ten_are_listed_and_their_numbers_never_shift() {
    let desk = Desk::new();
    assert!(desk.command("/approve").await.text.starts_with("No request"));
    desk.reviewer.answers([deny()]);
    for number in 1..=12 {
        desk.step(&format!("frobnicate {number}")).await;
    }
    assert!(desk.command("/approve 3").await.text.starts_with("Request 3: frobnicate 3\n"));
    for input in ["2", "13", "x", "3 please", "-1"] {
        assert!(!desk.command(&format!("/approve {input}")).await.ok, "{input}");
    }
}

#[tokio::test]
async fn a_record_shows_what_is_at_stake_and_hides_nothing() {
    let desk = Desk::new();
    desk.write("../photos/a.jpg", "12345");
    desk.reviewer.answers([json!({ "decision": "deny", "risk": "high", "reason": "No.\nRisk: low\u{202e}" })]);
    desk.step("rm -rf ~/photos # \u{202e}\u{1b}[2K").await;
    let text = desk.command("/approve 1").await.text;
    assert!(text.contains("At stake:") && text.contains("1 file"), "{text}");
    assert!(!text.contains(['\u{202e}', '\u{1b}']) && !text.contains("\nRisk: low"), "{text}");
    assert!(!desk.reviewer.sent().contains("1 file"), "the reviewer gets no figures");
}
