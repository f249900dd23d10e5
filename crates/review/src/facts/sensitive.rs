//! The files whose text is never sent.

use std::path::Path;
use std::sync::LazyLock;

use effects::Machine;
use globset::{GlobBuilder, GlobSet};

/// Matched against each part of a path, so a folder's name covers all that it holds.
const NAMES: &[&str] = &[
    ".env*",
    "*.env",
    ".{ssh,aws,azure,kube,docker,gnupg,git,dsh}",
    ".{npmrc,yarnrc,yarnrc.yml,pypirc,netrc,pgpass,my.cnf,htpasswd,git-credentials,vault-token,dev.vars}",
    "_netrc",
    "{,.}{credential,secret}{,s}{,.*}",
    "{kubeconfig,auth.json,service-account*.json}",
    "id_{rsa,dsa,ecdsa,ed25519}*",
    "*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,gpg,tfvars,tfstate,tfstate.*}",
    ".*_history",
];

static SENSITIVE: LazyLock<GlobSet> = LazyLock::new(|| {
    let glob = |name| GlobBuilder::new(name).case_insensitive(true).empty_alternates(true).build();
    let globs: Result<Vec<_>, _> = NAMES.iter().copied().map(glob).collect();
    globs.and_then(GlobSet::new).expect("the patterns are fixed")
});

/// Whether any part of the path has a name that secrets go by.
pub(super) fn by_name(path: &Path) -> bool {
    path.iter().any(|part| SENSITIVE.is_match(part))
}

/// Whether this real path is one of dsh's own files or the reviewer's key file, which a workspace may take in.
pub(super) fn by_place(real: &Path, machine: &Machine) -> bool {
    let places = machine.secrets.iter().chain(&machine.protected).chain([&machine.dsh_home]);
    places.filter_map(|place| place.canonicalize().ok()).any(|place| real.starts_with(place))
}
