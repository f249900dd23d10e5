//! `go.mod`, `go.work`, and the go command's settings.

use super::settings::Settings;
use super::{File, lockfile, unquoted, within};
use crate::Act;
use crate::trace::Tracer;

pub(crate) const SETTINGS: Settings = Settings {
    harmless: "goos goarch cgoenabled go111module",
    registries: "goproxy",
    protections: "gosumdb",
    exemptions: "goinsecure gonosumdb gonosumcheck",
    programs: "cc cxx gocacheprog goauth",
};

/// Follows the module of the present folder, and those that its workspace uses.
///
/// A module path is only a name, which the default proxy serves and the checksum database vouches for. So what
/// matters in these files is that they can be read, and whether they have changed.
pub(crate) fn obey_modules(tracer: &mut Tracer) {
    let mut modules: Vec<File> = File::nearest(tracer, "go.mod").into_iter().collect();
    if let Some(work) = File::nearest(tracer, "go.work") {
        let folders =
            work.lines().flat_map(str::split_whitespace).map(unquoted).filter(|word| word.starts_with(['.', '/']));
        for folder in folders.filter(|word| !word.starts_with("//")) {
            modules.extend(File::open(tracer, &within(&work.folder, folder), "go.mod"));
        }
    }
    if modules.is_empty() {
        tracer.unknown("go.mod");
    }
    for module in modules {
        super::keep_output(tracer, &module.folder.child("go.sum"));
        lockfile::addresses(tracer, &module.folder, "go.sum");
        // A toolchain that is not a released version is looked for on the PATH.
        let toolchains = module.lines().filter_map(|line| line.strip_prefix("toolchain"));
        toolchains.filter(|name| name.contains(['-', '\\'])).for_each(|name| tracer.record(Act::Run, name.trim()));
    }
}
