//! A virtual environment's `activate` script, which is only a change of `PATH` while it is as its maker wrote it.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use crate::trace::{Text, Tracer, Variable};

/// Substitutions that those scripts have, which run nothing of note.
const HARMLESS: [&str; 5] = ["$(cygpath ", "$(basename ", "$(command -v cygpath ", "$(uname)", "\\$ source"];

/// The lines of the scripts that venv, virtualenv and uv write.
static STOCK_LINE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let word = r#"(?:"[^"]*"|'[^']*'|[A-Za-z0-9_/.*+=!-])+"#;
    let name = r"(?:PATH|PS1|[A-Z_]*(?:PYTHONHOME|VIRTUAL_[A-Z_1]+|SCRIPT_PATH|_LIBRARY|PKG_CONFIG_PATH))";
    let test = format!(r"(?:! )?\(?\[ (?:{word} )+\]\)?");
    let quiet = r"(?: ?2?> ?(?:/dev/null|&[12]))*";
    let forms = [
        format!(r"(?:el)?if {test}(?: (?:&&|\|\|) (?:{test}|_&> /dev/null\)))* ?; then"),
        format!(r"(?:export )?{name}(?:=(?:{word}|_(?:-u )?{word}\)))?"),
        format!(
            r"(?:unset (?:-f )?[A-Za-z0-9_]+|hash -r|alias pydoc{quiet} && unalias pydoc|echo {word}){quiet}(?: \|\| true)?"
        ),
        r#"(?:deactivate|pydoc) ?\(\) \{|deactivate nondestructive|python -m pydoc "\$@"|exit [0-9]+|case "_" in"#
            .to_owned(),
        r"[A-Z*|]+\)|;;|esac|else|fi|\}|".to_owned(),
    ];
    Regex::new(&format!("^(?:{})$", forms.join("|"))).ok()
});

/// The variables that sourcing a path sets, if it is a stock script, or one that the action has yet to make.
pub(crate) fn activate(tracer: &mut Tracer, path: &Text) -> Option<[(&'static str, Variable); 2]> {
    let path = path.ends_with("/bin/activate").then(|| tracer.absolute(path))?;
    let folder = path.with(path.trim_end_matches("/bin/activate"));
    if tracer.follow(&path).is_some_and(|script| !script.contains(&*folder) || !is_stock(&script)) {
        return None;
    }
    let search_path = Text::join([&folder.child("bin"), &tracer.variable("PATH").unwrap_or_default()], ":");
    // They are kept from the check of exported variables, which would not know them to be harmless.
    let unchecked = |value| Variable { value: Some(Rc::new(value)), exported: false };
    Some([("PATH", unchecked(search_path)), ("VIRTUAL_ENV", unchecked(folder))])
}

fn is_stock(script: &str) -> bool {
    script.lines().map(str::trim).filter(|line| !line.starts_with('#')).all(|line| {
        let line = HARMLESS.iter().fold(line.to_owned(), |line, harmless| line.replace(harmless, "_"));
        !line.contains("$(")
            && !line.contains(['`', '\\'])
            && STOCK_LINE.as_ref().is_some_and(|stock| stock.is_match(&line))
    })
}
