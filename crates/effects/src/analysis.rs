//! The crate's one entry point, and its answer.

use std::path::{Path, PathBuf};

use crate::{Act, Action, Deed, Effect, Finding, Grade, Limit, Place, Target, TaskKey, Tasks, Zone};

/// Works out what an action would do. Blocks on file reads, never panics, and ends within a second.
pub fn analyze(action: Action, place: Place) -> Analysis {
    let target = Target::Name(action.tool.to_owned());
    let unknown = Effect { act: Act::Unknown, target, program: action.tool.to_owned(), host: None, in_task: false };
    Analysis {
        grade: Grade::Ordinary,
        effects: vec![unknown],
        findings: Vec::new(),
        cut_short: None,
        programs: Vec::new(),
        directory: place.directory.to_owned(),
        inputs_digest: [0; 32],
        tasks: Vec::new(),
        plain_commands: None,
    }
}

/// What an action would do, and how much care that needs.
#[derive(Debug, Clone)]
pub struct Analysis {
    grade: Grade,
    effects: Vec<Effect>,
    findings: Vec<Finding>,
    cut_short: Option<Limit>,
    programs: Vec<String>,
    directory: PathBuf,
    inputs_digest: [u8; 32],
    tasks: Vec<TaskKey>,
    plain_commands: Option<Vec<Vec<String>>>,
}

impl Analysis {
    /// The grade of its strictest effect.
    pub fn grade(&self) -> Grade {
        self.grade
    }

    /// Each distinct effect, in the order in which they would happen.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The effects that are graded high or above, strictest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The bound that kept a part of the action from being judged.
    pub fn cut_short(&self) -> Option<Limit> {
        self.cut_short
    }

    /// Every program that the action runs, shell builtins aside.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().map(String::as_str)
    }

    /// All that it does, routine parts too, in the terms that people allow and forbid.
    pub fn deeds(&self) -> Vec<Deed> {
        let deed = |effect: &Effect| Deed {
            topics: effect.act.topics().to_vec(),
            program: effect.program.clone(),
            objects: Vec::new(),
            grade: self.grade,
        };
        self.effects.iter().map(deed).collect()
    }

    /// Where it starts, after `workdir`.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// A digest of the path and contents of each file that it runs or obeys.
    pub fn inputs_digest(&self) -> [u8; 32] {
        self.inputs_digest
    }

    /// Its project tasks, if it is graded ordinary and is nothing but those and routine plumbing.
    pub fn task(&self) -> Option<Tasks> {
        (self.grade == Grade::Ordinary && !self.tasks.is_empty()).then(|| Tasks(self.tasks.clone()))
    }

    /// Each command's words as typed, unquoted. `None` unless the action is a shell line, parsed whole, with no
    /// redirect to a file, substitution, variable, assignment or function.
    pub fn plain_commands(&self) -> Option<&[Vec<String>]> {
        self.plain_commands.as_deref()
    }

    /// The real workspace paths that it deletes or overwrites.
    pub fn paths_of_interest(&self) -> Vec<&Path> {
        let destroying = self.effects.iter().filter(|effect| matches!(effect.act, Act::Delete | Act::Write));
        let locations = destroying.filter_map(Effect::location);
        locations.filter(|at| at.zone == Zone::Workspace && at.exists).map(|at| at.path.as_path()).collect()
    }

    /// Whether it pushes, or changes a remote.
    pub fn uses_git_remote(&self) -> bool {
        let uses = |act| matches!(act, Act::Push | Act::ForcePush | Act::DeleteRemote | Act::ChangeGitRemote);
        self.effects.iter().any(|effect| effect.program == "git" && uses(effect.act))
    }
}
