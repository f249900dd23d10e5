//! Project tasks, whose approval may be reused.

use std::path::PathBuf;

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
