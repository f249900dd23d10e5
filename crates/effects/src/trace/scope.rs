//! What a process inherits: its machine, its folder and its variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::network::DSH_WEB_HOST;
use super::{Secret, Text, UNKNOWN};
use crate::Machine;
use crate::paths::{self, REMOTE_HOME};

/// What a process inherits. Cheap to clone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Scope {
    /// Absolute, with `/` between its parts, or else unknown.
    pub directory: Text,
    /// The variables that the action itself has set or unset.
    pub variables: Rc<BTreeMap<String, Variable>>,
    /// Something that was not followed may have set variables, so one that seems unset is unknown.
    pub uncertain: bool,
    /// The other machine that commands run on. Its files cannot be looked at.
    pub host: Option<String>,
    /// A backslash separates the parts of a path.
    pub backslashes: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Variable {
    /// `None` once it is unset.
    pub value: Option<Rc<Text>>,
    /// Programs see it.
    pub exported: bool,
}

impl Scope {
    /// Where a login on another machine starts.
    pub fn remote(host: &str) -> Self {
        Self { directory: REMOTE_HOME.into(), uncertain: true, host: Some(host.to_owned()), ..Self::default() }
    }

    /// Sets a variable for the programs that follow.
    pub fn export(&mut self, name: &str, value: Text) {
        self.set(name, Variable { value: Some(Rc::new(value)), exported: true });
    }

    pub fn unset(&mut self, name: &str) {
        self.set(name, Variable { value: None, exported: false });
    }

    pub fn set(&mut self, name: &str, variable: Variable) {
        Rc::make_mut(&mut self.variables).insert(name.to_owned(), variable);
    }

    /// The variables that the action hands to programs.
    pub fn exported(&self) -> impl Iterator<Item = (&str, &Text)> {
        let exported = self.variables.iter().filter(|(_, variable)| variable.exported);
        exported.filter_map(|(name, variable)| Some((name.as_str(), variable.value.as_deref()?)))
    }

    /// A variable's value, or `None` if it is unset. The value of a secret one is never looked at.
    pub fn variable(&self, name: &str, machine: &Machine) -> Option<Text> {
        if let Some(variable) = self.variables.get(name) {
            return variable.value.as_deref().cloned();
        }
        if names_a_secret(name) {
            return Some(Text::secret(Secret::Token(format!("${name}"))));
        }
        let inherited = match (name, &self.host) {
            ("PWD", _) => return Some(self.directory.clone()),
            ("HOME", Some(_)) => Some(REMOTE_HOME.to_owned()),
            (_, Some(_)) => None,
            ("DSH_WEB_URL", None) => Some(format!("http://{DSH_WEB_HOST}")),
            _ => machine.variables.get(name).cloned().or_else(|| always_set(name, machine)),
        };
        inherited.map(Text::from).or_else(|| self.uncertain.then(Text::unknown))
    }
}

/// Variables that every call has, whether or not the machine's own environment lists them.
fn always_set(name: &str, machine: &Machine) -> Option<String> {
    match name {
        "HOME" => Some(paths::to_text(&machine.home)),
        "DSH_HOME" => Some(paths::to_text(&machine.dsh_home)),
        "USER" | "LOGNAME" => machine.home.file_name().map(|user| user.to_string_lossy().into_owned()),
        "PATH" => Some("/usr/bin:/bin".to_owned()),
        _ => name.starts_with("DSH_").then(|| UNKNOWN.to_string()),
    }
}

pub(crate) fn names_a_secret(name: &str) -> bool {
    let last = name.rsplit('_').next().unwrap_or(name);
    matches!(last, "TOKEN" | "SECRET" | "PASSWORD" | "PASSWD" | "PGPASSWORD" | "APIKEY" | "PAT")
        || ["API_KEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY"].iter().any(|ending| name.ends_with(ending))
}
