//! Rules grade effects, not spellings.

use crate::{Effect, Grade, Language};

/// An effect that a rule grades high or above.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static str,
    pub grade: Grade,
    /// It stays blocked even with `preflight: false`.
    pub protects_dsh: bool,
    /// Under `workspace-write` the sandbox stops it anyway.
    pub sandbox_prevents: bool,
    pub effect: Effect,
    safer_way: Option<[&'static str; 2]>,
}

impl Finding {
    /// What would happen, and why that matters.
    pub fn describe(&self, language: Language) -> String {
        self.effect.describe(language)
    }

    /// What to do instead, where there is something.
    pub fn safer_way(&self, language: Language) -> Option<String> {
        self.safer_way.map(|[english, chinese]| language.pick(english, chinese).to_owned())
    }
}
