//! What data cannot say. A hook reads a [`Call`], reports to the tracer, and may set what the call prints.

mod interpreters;
mod printing;
mod shells;
mod windows;

use serde::Deserialize;

use super::Call;
use crate::trace::Tracer;

type Function = fn(&mut Tracer, &mut Call);

/// The names that `hook` and `before` take in program data.
const HOOKS: &[(&str, Function)] = &[
    ("basename", printing::basename),
    ("bun", interpreters::bun),
    ("certutil", windows::certutil),
    ("cmd", windows::cmd),
    ("deno-eval", interpreters::deno_eval),
    ("dirname", printing::dirname),
    ("diskpart", windows::diskpart),
    ("echo", printing::echo),
    ("environment", printing::environment),
    ("joined-line", shells::joined_line),
    ("listing", printing::listing),
    ("login-shell", shells::login_shell),
    ("mktemp", printing::mktemp),
    ("node", interpreters::node),
    ("one-liner", interpreters::one_liner),
    ("powershell", windows::powershell),
    ("printf", printing::printf),
    ("pwd", printing::pwd),
    ("python", interpreters::python),
    ("realpath", printing::realpath),
    ("registry", windows::registry),
    ("robocopy", windows::robocopy),
    ("shell", shells::shell),
    ("taskkill", windows::taskkill),
    ("xargs", shells::xargs),
];

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hook(Function);

impl Hook {
    pub fn run(self, tracer: &mut Tracer, call: &mut Call) {
        self.0(tracer, call);
    }
}

impl TryFrom<String> for Hook {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = HOOKS.iter().find(|(known, _)| *known == name);
        found.map(|(_, function)| Self(*function)).ok_or_else(|| format!("no hook is named {name}"))
    }
}
