//! Other people's text, made safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use effects::Language;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Whether a character can hide text, reorder it or drive a terminal.
pub(crate) fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{ad}'
                | '\u{34f}'
                | '\u{61c}'
                | '\u{115f}'..='\u{1160}'
                | '\u{180e}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{3164}'
                | '\u{feff}'
                | '\u{ffa0}'
                | '\u{fff9}'..='\u{fffb}'
                | '\u{e0000}'..='\u{e0fff}'
        )
}

/// The text on one line, with control and direction-changing characters spelled out.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_hidden(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

/// Serialized JSON with its hidden characters escaped. It still parses to the same value.
pub fn visible_json(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    for character in json.chars() {
        // A raw line break in serialized JSON is layout, never content.
        if character == '\n' || !is_hidden(character) {
            shown.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            let _ = write!(shown, "\\u{unit:04x}");
        }
    }
    shown
}

/// The first `limit` characters, with a mark if there were more.
pub(crate) fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// A phrase with its capital and its full stop.
pub(crate) fn as_sentence(phrase: &str, language: Language) -> String {
    let mut sentence = phrase.to_owned();
    // A setting's name keeps its spelling.
    let begins_with_word = phrase
        .split(' ')
        .next()
        .is_some_and(|word| word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-'));
    if let Some(first) = sentence.get_mut(..1).filter(|_| begins_with_word && language == Language::En) {
        first.make_ascii_uppercase();
    }
    if !sentence.ends_with(['.', '。']) {
        sentence.push(language.pick('.', '。'));
    }
    sentence
}

/// The name under which a variant is serialized, such as `allowRule`.
pub(crate) fn label(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

pub(crate) fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub(crate) fn is_chinese(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(visible("ls\nrm \u{202e}x\u{1b}[2K 中文"), r"ls\nrm \u{202e}x\u{1b}[2K 中文");
    }

    #[test]
    fn escaped_json_keeps_its_value() {
        let value = serde_json::json!({ "a": "x\u{202e}\n\u{e0041}" });
        let shown = visible_json(&serde_json::to_string_pretty(&value).unwrap());
        assert!(shown.is_ascii());
        assert_eq!(serde_json::from_str::<serde_json::Value>(&shown).unwrap(), value);
    }

    #[test]
    fn a_sentence_gets_its_capital_and_a_settings_name_does_not() {
        assert_eq!(as_sentence("force-pushes to main", Language::En), "Force-pushes to main.");
        assert_eq!(as_sentence("reviewer.model is empty.", Language::En), "reviewer.model is empty.");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shortened("删除文件", 2), "删除…");
        assert_eq!(shortened("删除", 2), "删除");
    }
}
