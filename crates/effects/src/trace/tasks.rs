//! What makes two runs of a build, a test or a lint the same task.
//!
//! They have the same name, folder and variables, consult files with the same contents, and have the same effects.
//! Their targets and filters may differ. Whatever leaves that in doubt gives another key, or none.

use sha2::{Digest, Sha256};

use super::{Text, Tracer, UNKNOWN};
use crate::{Act, Effect, Extent, Grade, Language, Location, TaskKey, Zone, rules};

#[derive(Default)]
pub(super) struct Ledger {
    open: Option<Open>,
    /// Something runs that no key would cover.
    is_void: bool,
}

/// The outermost task that is being traced.
struct Open {
    definition: Sha256,
    arguments: Vec<Text>,
    /// A known runner was given the arguments, so they are its targets and filters.
    reach_a_runner: bool,
    has_unknown_option: bool,
    is_routine: bool,
}

/// Who takes a task's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Taker {
    /// A program whose flags and operands have been checked.
    Runner,
    /// A script, which may do anything with them.
    Script,
}

impl Tracer<'_> {
    /// Traces a task. One that another task starts is a part of that one.
    pub fn task(&mut self, name: &str, taker: Taker, arguments: &[Text], input: &Text, job: impl FnOnce(&mut Self)) {
        let here = self.locate(&".".into(), Extent::Itself).into_iter().find(|here| here.zone == Zone::Workspace);
        if let Some(open) = &mut self.tasks.open {
            open.reach_a_runner |= taker == Taker::Runner && arguments.ends_with(&open.arguments);
            // What tells the inner task from others may have come from the arguments.
            open.definition.update(format!("{name}\0"));
            self.tasks.is_void |= here.is_none();
            return job(self);
        }
        let variables: String = self.scope.exported().flat_map(|(name, value)| [name, "=", value, "\0"]).collect();
        let (definition, first_file) = (Sha256::new_with_prefix(&variables), self.inputs.count());
        let arguments = arguments.to_vec();
        self.tasks.open =
            Some(Open { definition, arguments, reach_a_runner: false, has_unknown_option: false, is_routine: true });
        self.in_task = true;
        job(self);
        self.in_task = false;
        let Some(Open { mut definition, arguments, reach_a_runner, has_unknown_option, is_routine: false }) =
            self.tasks.open.take()
        else {
            return;
        };
        let are_targets = taker == Taker::Runner || reach_a_runner && !has_unknown_option;
        let command =
            if are_targets { name.to_owned() } else { format!("{name}\0{}", Text::join(&arguments, "\0").chars) };
        self.inputs.digest_since(first_file, &mut definition);
        match here.filter(|_| !command.contains(UNKNOWN) && !variables.contains(UNKNOWN) && input.is_empty()) {
            Some(here) => self.trace.tasks.push(TaskKey {
                command,
                directory: here.path,
                definition: definition.finalize().into(),
            }),
            None => self.forgo_reuse(),
        }
    }

    /// Notes that no earlier approval can cover this action.
    pub fn forgo_reuse(&mut self) {
        self.tasks.is_void = true;
    }

    pub(super) fn note_in_task(&mut self, effect: &Effect) {
        if let Some(open) = self.tasks.open.as_mut().filter(|_| rules::grade(effect) != Grade::Routine) {
            open.is_routine = false;
            open.has_unknown_option |= effect.act == Act::UnknownOption;
            open.definition.update(effect.describe(Language::En) + "\0");
        }
    }

    /// A changed file that the plumbing obeys, such as a runner that was installed in this session, joins every key.
    pub(super) fn close_tasks(&mut self) {
        if self.tasks.is_void {
            return self.trace.tasks.clear();
        }
        let beside = || self.trace.effects.iter().filter(|effect| !effect.in_task);
        let mut plumbing = Sha256::new();
        let changed: Vec<&Location> =
            beside().filter(|effect| effect.act == Act::ObeyChanged).filter_map(Effect::location).collect();
        for file in &changed {
            self.inputs.digest_file(&file.path, &mut plumbing);
        }
        // To run a script from a changed manifest is one thing, and to install what it declares is another.
        for effect in beside().filter(|effect| !changed.is_empty() && effect.act == Act::InstallDeclared) {
            plumbing.update(effect.describe(Language::En));
        }
        for task in &mut self.trace.tasks {
            task.definition = plumbing.clone().chain_update(task.definition).finalize().into();
        }
    }
}
