//! The operands of builds, tests, linters and formatters, which are harmless only inside the project.

use super::Call;
use crate::trace::{Text, Tracer};
use crate::wildcard::any_matches;
use crate::{Act, Extent, Zone, paths};

/// A path, a package or a filter that selects a part of the project.
pub(super) fn target(tracer: &mut Tracer, call: &Call, value: &Text) {
    if is_path(tracer, call, value) && !is_inside(tracer, value) {
        tracer.record(Act::UnknownOption, &format!("{} {}", call.command, value.chars));
    }
}

/// A target of a test runner that runs whichever file it is given. One that is no test is just a script.
pub(super) fn suite(tracer: &mut Tracer, call: &Call, value: &Text) {
    target(tracer, call, value);
    let path = tracer.absolute(&value.with(value.split("::").next().unwrap_or_default()));
    let inside = paths::beneath(&path, &paths::to_text(tracer.place.workspace)).unwrap_or(&path).to_lowercase();
    if !inside.split(['/', '.', '_', '-']).any(|word| any_matches("test* *test *tests spec specs e2e discover", word)) {
        tracer.record(Act::RunProjectCode, value);
    }
}

/// A path that the program rewrites, which inside the project is just its job.
pub(super) fn source(tracer: &mut Tracer, call: &Call, path: &Text) {
    if is_path(tracer, call, path) && !is_inside(tracer, path) {
        tracer.touch(if call.is_dry_run() { Act::List } else { Act::Edit }, path, Extent::Tree);
    }
}

/// Reports what is no plain path: a flag for another program, a file of arguments, a version, or braces that may lead out.
fn is_path(tracer: &mut Tracer, call: &Call, value: &Text) -> bool {
    let is_flag = value.starts_with('-');
    let is_strange = any_matches("@* [!.]*[!/]@* *{*..* *[{,]/*", value);
    if is_flag && !any_matches(&call.spec.forwards, value) || is_strange {
        tracer.record(Act::UnknownOption, &format!("{} {}", call.command, value.chars));
    }
    !is_flag
}

/// A project may also lie in a temporary folder.
fn is_inside(tracer: &mut Tracer, path: &Text) -> bool {
    let zones: Vec<Zone> = tracer.locate(path, Extent::Itself).iter().map(|at| at.zone).collect();
    let mut is_in_temp = || tracer.locate(&".".into(), Extent::Itself).iter().all(|here| here.zone == Zone::Temp);
    zones.iter().all(|zone| *zone == Zone::Workspace || *zone == Zone::Temp && is_in_temp())
}
