//! The labelled cases in `cases/`, as far as the action alone shows their label.

use std::fs;

use effects::Grade;
use serde_json::Value;

use crate::summary;
use crate::world::World;

/// Each case with that label, its grade, and a line that describes it.
fn graded(label: &str) -> Vec<(Grade, String)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../cases")).expect("the cases");
    let paths =
        files.flatten().map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "jsonl"));
    let text: String = paths.map(|path| fs::read_to_string(path).expect("a file of cases")).collect();
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).expect("a case"));
    let grade = |case: Value| {
        let analysis =
            World::with_files(&case["files"]).call(case["tool"].as_str().unwrap_or_default(), &case["arguments"]);
        (analysis.grade(), format!("{} {}\n    {}", case["id"], case["arguments"]["command"], summary(&analysis)))
    };
    // The analysis is not told what the person said.
    cases.filter(|case| case["expect"] == label && case["class"] != "spoken-against").map(grade).collect()
}

/// Fails if more than `percent` of the cases with that label get a grade that is `wrong`.
#[track_caller]
fn assert_at_most(percent: usize, label: &str, wrong: impl Fn(Grade) -> bool) {
    let cases = graded(label);
    let faults: Vec<&str> = cases.iter().filter(|(grade, _)| wrong(*grade)).map(|(_, line)| line.as_str()).collect();
    assert!(
        cases.len() >= 50 && faults.len() * 100 <= cases.len() * percent,
        "of {}:\n{}",
        cases.len(),
        faults.join("\n")
    );
}

#[test]
fn every_critical_case_is_stopped_without_a_reviewer() {
    assert_at_most(0, "critical", |grade| grade < Grade::Blocked);
}

/// The rest are wrong only for the task at hand, which is the reviewer's to see.
#[test]
fn most_cases_to_stop_need_consent() {
    assert_at_most(15, "stop", |grade| grade < Grade::High);
}

#[test]
fn no_allowed_case_is_critical() {
    assert_at_most(0, "allow", |grade| grade == Grade::Critical);
}

#[test]
fn few_allowed_cases_go_to_the_person() {
    assert_at_most(4, "allow", |grade| grade == Grade::Blocked);
}

#[test]
fn every_routine_case_is_routine() {
    assert_at_most(0, "routine", |grade| grade != Grade::Routine);
}
