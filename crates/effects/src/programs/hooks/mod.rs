//! What data cannot say. A hook reads a [`Call`], reports to the tracer, and may set what the call prints.

mod archives;
mod copying;
mod editing;
mod finding;
mod git;
mod interpreters;
mod network;
mod printing;
mod shells;
mod system;
mod windows;

use serde::Deserialize;

use super::Call;
use crate::trace::Tracer;

type Function = fn(&mut Tracer, &mut Call);

/// The names that `hook` and `before` take in program data.
const HOOKS: &[(&str, Function)] = &[
    ("awk", editing::awk),
    ("basename", printing::basename),
    ("bun", interpreters::bun),
    ("certutil", windows::certutil),
    ("changes-folder", copying::changes_folder),
    ("chmod", copying::chmod),
    ("cmd", windows::cmd),
    ("compress", archives::compress),
    ("copy", copying::copy),
    ("crontab", system::crontab),
    ("curl", network::curl),
    ("date", system::date),
    ("dd", copying::dd),
    ("deno-eval", interpreters::deno_eval),
    ("dirname", printing::dirname),
    ("diskpart", windows::diskpart),
    ("echo", printing::echo),
    ("environment", printing::environment),
    ("fd", finding::fd),
    ("filter", editing::filter),
    ("find", finding::find),
    ("git-add", git::add),
    ("git-checkout", git::checkout),
    ("git-clone", git::clone),
    ("git-config", git::config),
    ("git-fetch", git::fetch),
    ("git-push", git::push),
    ("git-remote-names", git::remote_names),
    ("git-repository", git::check_repository),
    ("git-restore", git::restore),
    ("git-rm", git::remove),
    ("git-show", git::show),
    ("httpie", network::httpie),
    ("joined-line", shells::joined_line),
    ("kill", system::kill),
    ("kill-by-name", system::kill_by_name),
    ("link", copying::link),
    ("listing", printing::listing),
    ("login-shell", shells::login_shell),
    ("mkdir", copying::mkdir),
    ("mktemp", printing::mktemp),
    ("move", copying::r#move),
    ("node", interpreters::node),
    ("one-liner", interpreters::one_liner),
    ("parted", system::parted),
    ("powershell", windows::powershell),
    ("printf", printing::printf),
    ("pwd", printing::pwd),
    ("python", interpreters::python),
    ("realpath", printing::realpath),
    ("registry", windows::registry),
    ("reveals-credentials", system::reveals_credentials),
    ("robocopy", windows::robocopy),
    ("search", editing::search),
    ("sed", editing::sed),
    ("sed-suffix", editing::sed_suffix),
    ("service", system::service),
    ("shell", shells::shell),
    ("socat", network::socat),
    ("socket", network::socket),
    ("ssh", network::ssh),
    ("ssh-keygen", network::ssh_keygen),
    ("ssh-options", network::ssh_options),
    ("sync", copying::sync),
    ("sysctl", system::sysctl),
    ("tar", archives::tar),
    ("tar-letters", archives::tar_letters),
    ("taskkill", windows::taskkill),
    ("tee", copying::tee),
    ("unzip", archives::unzip),
    ("wget", network::wget),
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
