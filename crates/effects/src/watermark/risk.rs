//! Picks out the risky lines of a file in any language, by their words alone.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// How far a call's arguments are followed past its first line.
const MAX_STATEMENT_BYTES: usize = 600;

static RISKY: LazyLock<Regex> = LazyLock::new(|| pattern(include_str!("risky.regex")));
/// What would turn risky code on something else: an absolute path, a parent folder, an address, the environment.
static AIM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["'`](?: / | [A-Z]:[\\/] | \.\.["'`] | \.\./\.\. ) | \w:// | \b(?:environ|[gG]etenv|process\.env)\b"#)
});
static INERT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A(?: \x23[^!$`]* | @?echo\s[^$`;&|<>(]* | )\z"));
static SHELL_SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A\x23![^\n]*sh\b"));

fn pattern(source: &str) -> Regex {
    let mut builder = RegexBuilder::new(source);
    builder.unicode(false).ignore_whitespace(true).multi_line(true).crlf(true);
    builder.build().expect("the built-in patterns are valid")
}

/// Whether a file that begins so is an executable, an archive or a database.
pub(super) fn is_compiled(start: &[u8]) -> bool {
    const MAGIC: [&[u8]; 8] = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90\0",
        b"MZx\0",
        b"!<arch>\n",
        b"\x1f\x8b",
        b"SQLite format 3\0",
    ];
    MAGIC.iter().any(|magic| start.starts_with(magic))
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    // A match may take in a neighbouring character, which a minifier is free to change.
    RISKY.find_iter(text).map(|word| {
        let word = word.as_bytes();
        &word[word.iter().position(u8::is_ascii_alphabetic).unwrap_or_default()..]
    })
}

/// Every line of a script but its comments and plain messages.
pub(super) fn commands(text: &[u8]) -> Vec<&[u8]> {
    text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii).filter(|line| !INERT.is_match(line)).collect()
}

/// The risky statements and, if there are any, those that might aim them.
pub(super) fn statements(text: &[u8]) -> Vec<&[u8]> {
    if SHELL_SCRIPT.is_match(text) {
        return commands(text);
    }
    let mut found = matching(&RISKY, text);
    if !found.is_empty() {
        found.extend(matching(&AIM, text));
    }
    found
}

fn matching<'t>(pattern: &Regex, text: &'t [u8]) -> Vec<&'t [u8]> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(hit) = pattern.find_at(text, from) {
        // A match may begin with the line break before it.
        let word = hit.end() - hit.as_bytes().trim_ascii_start().len();
        let start = text[..word].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        from = statement_end(text, word).max(hit.end());
        found.push(text[start..from].trim_ascii());
    }
    found
}

/// The end of the line, or of the later one that closes the parentheses opened after `start`.
fn statement_end(text: &[u8], start: usize) -> usize {
    let mut open = 0usize;
    for (length, byte) in text[start..].iter().enumerate() {
        match byte {
            b'(' => open += 1,
            b')' => open = open.saturating_sub(1),
            b'\n' if open == 0 || length > MAX_STATEMENT_BYTES => return start + length,
            _ => {}
        }
    }
    text.len()
}
