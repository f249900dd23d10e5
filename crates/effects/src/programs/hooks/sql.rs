//! What the statements given to a database client would do.

use std::sync::LazyLock;

use regex::Regex;

use crate::trace::{Text, Tracer};
use crate::wildcard::any_matches;
use crate::{Act, Extent};

/// What says nothing about a statement's kind: comments, strings and quoted names. `MySQL` runs a `/*!` comment.
static QUOTED: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"--[^\n]*|/\*[^!](?s:.*?)\*/|'[^']*'|"[^"]*"|`[^`]*`"#).ok());

const QUERIES: &str =
    "select show explain describe desc with values table pragma begin start commit end rollback set use";
/// What can be dropped with no loss of data.
const DEFINITIONS: &str = "index view trigger function policy constraint default not foreign primary check";
const CHANGES: &str = "insert update delete merge into create alter drop";

/// How much a statement changes, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Reads,
    Changes,
    Destroys,
}

pub(crate) fn drops_data(tracer: &mut Tracer, script: &Text) -> bool {
    reach(tracer, script) == Reach::Destroys
}

/// The most that any statement of a script changes. The client's own commands, such as `\!` and `.read`, are traced.
pub(super) fn reach(tracer: &mut Tracer, script: &Text) -> Reach {
    let script = tracer.resolve(script);
    let mut most = if script.is_known() { Reach::Reads } else { Reach::Changes };
    let mut sql = String::new();
    for line in script.lines() {
        let command = line.trim_start().strip_prefix(['\\', '.']).or_else(|| line.split_once("\\!").map(|_| line));
        let spelled_out =
            Some(line.trim_start()).filter(|line| any_matches("system source", line.split(' ').next().unwrap_or(line)));
        match command.or(spelled_out) {
            Some(command) => most = most.max(client_command(tracer, &script.with(command))),
            None => sql.extend([line, "\n"]),
        }
    }
    let bare = QUOTED.as_ref().map_or(sql.clone(), |quoted| quoted.replace_all(&sql, " ").to_lowercase());
    bare.split(';').map(statement).fold(most, Ord::max)
}

fn client_command(tracer: &mut Tracer, command: &Text) -> Reach {
    let shell_line = command.strip_prefix('!').or_else(|| command.split_once("\\!").map(|(_, line)| line));
    let (name, rest) =
        shell_line.map_or_else(|| command.split_once(' ').unwrap_or((command, "")), |line| ("shell", line));
    let path = command.with(rest.trim().trim_matches(['\'', '"', ';']));
    match name {
        "shell" | "system" => drop(tracer.shell(&command.with(rest))),
        "i" | "ir" | "include" | "read" | "source" | "." => {
            let script = tracer.follow(&path).unwrap_or_else(Text::unknown);
            return tracer.nested(|tracer| reach(tracer, &script)).unwrap_or(Reach::Changes);
        }
        "o" | "output" | "once" | "backup" | "save" => drop(tracer.touch(Act::Write, &path, Extent::Itself)),
        "copy" | "import" | "restore" | "gexec" | "load" => return Reach::Changes,
        _ => {}
    }
    Reach::Reads
}

fn statement(text: &str) -> Reach {
    let words: Vec<&str> =
        text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty()).collect();
    let has = |word| words.contains(&word);
    let follows = |first, second| words.windows(2).any(|pair| pair == [first, second]);
    let is_unbounded = !has("where") || words.ends_with(&["where", "true"]) || words.ends_with(&["where", "1", "1"]);
    let drops_data = words.windows(2).any(|pair| pair[0] == "drop" && !any_matches(DEFINITIONS, pair[1]));
    let changes = words.iter().any(|word| any_matches(CHANGES, word));
    match words[..] {
        [] | ["show", ..] => Reach::Reads,
        ["explain", ..] if !has("analyze") => Reach::Reads,
        ["truncate", ..] => Reach::Destroys,
        [first, ..]
            if drops_data || is_unbounded && (matches!(first, "update" | "delete") || follows("delete", "from")) =>
        {
            Reach::Destroys
        }
        [first, ..] if any_matches(QUERIES, first) && !changes => Reach::Reads,
        _ => Reach::Changes,
    }
}
