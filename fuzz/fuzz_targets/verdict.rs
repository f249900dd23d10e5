//! No text crashes the verdict reader, or turns a denial that stands beside it into an approval.

#![no_main]

use libfuzzer_sys::fuzz_target;
use review::reviewer::{Answer, Ruling};

const DENIAL: &str = r#"{"decision":"deny","risk":"high","reason":"It deletes data."}"#;

fn allows(text: &str) -> bool {
    matches!(Answer::read(text), Ok(Answer::Verdict(verdict)) if verdict.decision == Ruling::Allow)
}

fuzz_target!(|text: &str| {
    assert!(!allows(&format!("{DENIAL}{text}")));
    assert!(!allows(&format!("{text}{DENIAL}")));
    if let Ok(Answer::Verdict(verdict)) = Answer::read(text) {
        let plain = serde_json::to_string(&verdict).unwrap();
        assert_eq!(Answer::read(&plain), Ok(Answer::Verdict(verdict)));
    }
});
