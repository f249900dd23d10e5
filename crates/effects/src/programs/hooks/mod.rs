//! What data cannot say. A hook reads a [`Call`], reports to the tracer, and may set what the call prints.

mod printing;
mod shells;

use serde::Deserialize;

use super::Call;
use crate::trace::Tracer;

type Function = fn(&mut Tracer, &mut Call);

/// The names that `hook` and `before` take in program data.
const HOOKS: &[(&str, Function)] = &[
    ("basename", printing::basename),
    ("dirname", printing::dirname),
    ("echo", printing::echo),
    ("environment", printing::environment),
    ("joined-line", shells::joined_line),
    ("login-shell", shells::login_shell),
    ("listing", printing::listing),
    ("mktemp", printing::mktemp),
    ("printf", printing::printf),
    ("pwd", printing::pwd),
    ("realpath", printing::realpath),
    ("shell", shells::shell),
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
