//! `explain`: what `/auto-review explain` says in a new session, with the current folder as its workspace.

use std::time::SystemTime;

use review::{Engine, Role, Scene, Session};

use crate::{Console, Failure};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The whole command, in single quotes, so that your own shell leaves it alone
    command: String,
    /// Read it as PowerShell instead of bash
    #[arg(long)]
    pwsh: bool,
}

pub(crate) fn run(options: &Options, console: &mut Console) -> Result<(), Failure> {
    let language = console.language;
    let engine = Engine::new(console.machine.clone(), None);
    engine.configure(console.settings()?);
    let session = Session::open(&engine, String::new(), SystemTime::now(), Role::Main);
    let scene = Scene { language: Some(language), ..Scene::reviewed(&console.directory) };
    let shell = if options.pwsh { "pwsh" } else { "bash" };

    let explanation = session.explain(shell, &options.command, scene, language);
    let explanation = explanation.expect("the engine was just configured");
    console.report(&explanation, &explanation.describe(language))
}
