//! One finished call of the agent's, reduced to what the reviewer may see of it.

use serde_json::Value;

use crate::call::Call;
use crate::text::{sha256, shortened};

/// A longer argument is described by its length: half of one could mislead, or show half of a key.
const COMMAND_CHARS: usize = 1500;
const ARGUMENT_CHARS: usize = 300;

/// How much of a result `rawToolResults` sends.
pub(crate) const RAW_RESULT_CHARS: usize = 400;

/// More is kept, so that a key across that boundary is still recognised and masked.
const KEPT_RESULT_CHARS: usize = 3 * RAW_RESULT_CHARS;

/// The length, digest and punctuation around each step.
const FRAME_CHARS: usize = 130;

const SANDBOX_DENIAL: &str = "[sandbox: file access denied under ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Succeeded,
    Failed,
    SandboxDenied,
}

impl Ending {
    pub fn of(result: &str, failed: bool) -> Self {
        match (result.contains(SANDBOX_DENIAL), failed) {
            (true, _) => Self::SandboxDenied,
            (false, true) => Self::Failed,
            (false, false) => Self::Succeeded,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Step {
    pub tool: String,
    /// `None` if the reviewer has seen them already, as a request.
    pub arguments: Option<Value>,
    pub ending: Ending,
    pub result_chars: usize,
    pub result_sha256: String,
    pub result_start: String,
    argument_chars: usize,
}

impl Step {
    pub fn new(call: &Call, was_reviewed: bool, result: &str, ending: Ending) -> Self {
        let arguments = (!was_reviewed).then(|| brief(call.substance()));
        Self {
            tool: call.tool.clone(),
            argument_chars: arguments.as_ref().map_or(0, |arguments| arguments.to_string().chars().count()),
            arguments,
            ending,
            result_chars: result.chars().count(),
            result_sha256: sha256(result),
            result_start: shortened(result, KEPT_RESULT_CHARS).into_owned(),
        }
    }

    pub fn chars(&self, raw_results: bool) -> usize {
        FRAME_CHARS + self.argument_chars + if raw_results { self.result_chars.min(RAW_RESULT_CHARS) } else { 0 }
    }
}

fn brief(mut arguments: Value) -> Value {
    match &mut arguments {
        Value::Object(all) => {
            for (key, value) in all {
                abridge(value, if key == "command" { COMMAND_CHARS } else { ARGUMENT_CHARS });
            }
        }
        other => abridge(other, ARGUMENT_CHARS),
    }
    arguments
}

fn abridge(value: &mut Value, limit: usize) {
    let chars = value.as_str().map_or_else(|| value.to_string().chars().count(), |text| text.chars().count());
    if chars > limit {
        *value = serde_json::json!({ "omittedChars": chars });
    }
}
