//! The effects that are known to be harmless.

use crate::wildcard::any_matches;
use crate::{Act, Effect, Extent, Location, Zone, file_tools};

const OBEYED: &str = ".* package.json *.toml *.config.* *.cfg *.ini *.conf *.lock *-lock.* requirements*.txt go.mod *makefile justfile *.sh setup.py conftest.py build.rs *.gradle* pom.xml agents.md claude.md";

const PRIVATE: &str =
    "~/.config/* ~/.kube/* ~/.aws/* ~/library/* ~/appdata/* *secret* *passw* *token* *credential* *.pem *_history";

pub(super) fn is_routine(effect: &Effect) -> bool {
    if effect.host.is_some() {
        return false;
    }
    let Some(at) = effect.location() else { return effect.act.is_routine() };
    match (effect.act, at.zone) {
        _ if at.may_be_elsewhere => false,
        (_, Zone::Unknown | Zone::Disk) => false,
        // A tree that is there may hold links, which a copy writes through.
        (Act::Write, _) if at.exists && at.extent != Extent::Itself => false,
        (Act::List, _) | (Act::Create, Zone::Workspace | Zone::Temp) | (Act::Write | Act::Edit, Zone::Temp) => true,
        (Act::Read, _) => !may_hide_secrets(at),
        (Act::Write | Act::Edit, Zone::Workspace) => {
            !is_obeyed(at) && (!at.exists || file_tools::is_file_tool(&effect.program))
        }
        _ => false,
    }
}

/// Whether tools will run or obey a workspace file without being asked to.
fn is_obeyed(location: &Location) -> bool {
    let mut parts = location.shown.rsplit('/');
    let name = parts.next().unwrap_or_default().to_lowercase();
    any_matches(OBEYED, &name) || parts.take(2).any(|folder| folder.starts_with('.') && folder.len() > 1)
}

/// Whether it may hold a secret that no table knows: a whole folder of someone's files or of the system's state, a
/// tool's own settings, or a file whose name hints at one.
fn may_hide_secrets(location: &Location) -> bool {
    let is_whole = location.extent != Extent::Itself;
    match location.zone {
        Zone::Outside => is_whole || any_matches(PRIVATE, &location.shown.to_lowercase()),
        Zone::Startup | Zone::Accounts => is_whole,
        Zone::System => is_whole && !location.path.starts_with("/usr"),
        // dsh keeps other sessions' conversations, and the devices that are noted never end.
        Zone::Dsh | Zone::Sink => true,
        _ => false,
    }
}
