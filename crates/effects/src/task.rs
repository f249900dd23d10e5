//! Project tasks, whose approval may be reused.

use std::path::PathBuf;

use crate::wildcard::any_matches;
use crate::{Act, Effect, Grade, Zone, rules};

/// What makes two runs the same task, whatever their targets and filters.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TaskKey {
    /// The program and its subcommands: `cargo test`.
    pub(crate) command: String,
    pub(crate) directory: PathBuf,
    /// The digest of the files that define it.
    pub(crate) definition: [u8; 32],
}

/// The builds, tests and lints that an action consists of.
#[derive(Debug, Clone)]
pub struct Tasks(pub(crate) Vec<TaskKey>);

impl Tasks {
    pub fn keys(&self) -> &[TaskKey] {
        &self.0
    }
}

/// Whether an effect beside a task leaves alone the code that the task will run.
///
/// An approval is reused only while the workspace's code is as harmless as it was. That is checked before the action
/// starts, so the action itself must bring in none. A changed file that it obeys is a part of its tasks' keys.
pub(crate) fn is_plumbing(effect: &Effect) -> bool {
    let brings_code = match (effect.act, effect.location()) {
        (Act::ObeyChanged, _) => return true,
        (Act::Write | Act::Edit, Some(at)) => at.zone != Zone::Temp && !any_matches("*.log *.out *.prof", &at.shown),
        (Act::Create, Some(at)) => {
            at.zone != Zone::Temp && !any_matches("mkdir venv uv npm pnpm pip* cargo go", &effect.program)
        }
        (act, _) => act == Act::Fetch,
    };
    !brings_code && rules::grade(effect) == Grade::Routine
}
