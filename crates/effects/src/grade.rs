use serde::{Deserialize, Serialize};

/// How much care an action needs. Grades are ordered, and the strictest part grades the whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// Every part is known to be harmless.
    Routine,
    /// The reviewer decides.
    Ordinary,
    /// Needs the person's consent.
    High,
    /// Only the person decides.
    Blocked,
    /// Never approved.
    Critical,
}
