//! The person asks what was decided for them.

use jiff::{SignedDuration, Timestamp};
use review::audit::{Line, VERSION};
use serde_json::json;

use crate::terminal::Terminal;

const LOG: &str = ".dsh/auto-review-audit.jsonl";
const V1: &str = include_str!("../../../review/tests/review/fixtures/audit-v1.jsonl");

fn text(line: &Line) -> String {
    format!("{}\n", json!(line))
}

#[test]
fn the_log_is_summed_up_by_decision_source_and_rule() {
    let terminal = Terminal::new();
    terminal.write(LOG, V1);

    let summary = terminal.run(&["audit", "--json"]).json();

    let counts = |allow, refer, deny| json!({ "allow": allow, "refer": refer, "deny": deny, "total": 1 });
    let expected = json!({
        "allow": 1, "refer": 2, "deny": 1, "total": 4,
        "first": "2027-01-02T09:00:00.125Z", "last": "2027-01-03T10:00:30Z",
        "bySource": { "budget": counts(0, 0, 1), "error": counts(0, 1, 0), "model": counts(0, 1, 0), "whitelist": counts(1, 0, 0) },
        "byRule": { "force-push": counts(0, 1, 0) },
        "referralOutcomes": { "rejected": 1, "unavailable": 1 },
        "usage": { "input": 1800, "output": 40, "cached": 1500 },
        "unreadableLines": 0,
    });
    assert_eq!(summary, expected);
}

#[test]
fn the_tables_line_up_in_both_languages() {
    let (english, chinese) = (Terminal::new(), Terminal::in_chinese());
    let [english, chinese] = [english, chinese].map(|terminal| {
        terminal.write(LOG, V1);
        terminal.run(&["audit"]).out
    });

    assert!(
        english
            .contains("Rule        Allowed  Referred  Denied  Total\nforce-push        0         1       0      1\n"),
        "{english}"
    );
    assert!(english.contains("All               1         2       1      4\n"), "{english}");
    assert!(chinese.contains("规则        批准  转交  拒绝  合计\nforce-push     0     1     0     1\n"), "{chinese}");
}

#[test]
fn since_takes_an_age_a_date_or_a_time() {
    let terminal = Terminal::new();
    let hours_ago = |hours| Timestamp::now() - SignedDuration::from_hours(hours);
    let times = ["2001-01-01T12:00:00Z".parse().unwrap(), hours_ago(100), hours_ago(30), hours_ago(1)];
    terminal.write(LOG, times.map(|time| text(&Line { v: VERSION, time, ..Line::default() })).concat());

    let ages = [("90m", 1), ("2d", 2), ("1 week ago", 3)];
    let moments =
        [("2001-01-03", 3), ("2000-12-30 09:00", 4), ("2001-01-01T12:00:00Z", 4), ("2001-01-01T13:00:01+01:00", 3)];
    for (when, total) in ages.into_iter().chain(moments) {
        assert_eq!(terminal.run(&["audit", "--json", "--since", when]).json()["total"], total, "{when}");
    }
}

#[test]
fn unreadable_lines_are_counted_and_cost_no_others() {
    let terminal = Terminal::new();
    let later_format = text(&Line { v: VERSION + 1, ..Line::default() });
    let saved_on_windows = format!("\u{feff}{}", V1.replace('\n', "\r\n"));
    let parts =
        [saved_on_windows.as_bytes(), b"\n \n\xff\xfe\n", later_format.as_bytes(), V1.as_bytes(), &V1.as_bytes()[..50]];
    terminal.write("project/old.jsonl", parts.concat());

    let run = terminal.run(&["audit", "old.jsonl"]);

    assert_eq!((run.code, run.row("All")), (0, vec!["2", "4", "2", "8"]));
    assert!(run.out.ends_with("Unreadable lines, not counted above: 3\n"), "{}", run.out);
}

#[test]
fn a_name_in_the_log_stays_text() {
    let terminal = Terminal::new();
    terminal.write(LOG, text(&Line { v: VERSION, rule: Some("a\n\u{1b}[2Jb\u{202e}".into()), ..Line::default() }));

    assert_eq!(terminal.run(&["audit"]).row(r"a\n\u{1b}[2Jb\u{202e}"), ["0", "0", "0", "1"]);
    assert!(terminal.run(&["audit", "--json"]).out.is_ascii());
}

#[test]
fn having_no_log_yet_is_fine_but_a_named_one_must_exist() {
    let terminal = Terminal::new();

    let (usual, named) = (terminal.run(&["audit"]), terminal.run(&["audit", "missing.jsonl"]));

    assert_eq!((usual.code, named.code), (0, 1));
    assert!(usual.out.starts_with("No decisions in "), "{}", usual.out);
}
