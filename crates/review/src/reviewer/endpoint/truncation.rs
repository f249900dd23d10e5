//! Notices a server that read only part of the prompt, and so may have missed what the person forbade.
//!
//! Hosted services refuse a prompt that is too long. Ollama and some other local servers cut it to fit and say nothing:
//! the only sign is the number of tokens that they report.

use super::Completion;
use crate::reviewer::{Prompt, ReviewError};

/// No context window is smaller. From an unknown server, a lower count says only that it does not count properly.
const SMALLEST_WINDOW: u64 = 1024;
/// How far from its window's size a prompt ends up once it has been cut to fit.
const WINDOW_MARGIN: u64 = 4;

pub(super) fn check(prompt: &Prompt, completion: &Completion, ollama: bool, local: bool) -> Result<(), ReviewError> {
    let tokens_read = completion.usage.input;
    let was_cut = if ollama {
        tokens_read > 0 && (fills_a_window(tokens_read) || tokens_read < fewest_tokens(prompt))
    } else {
        local && tokens_read >= SMALLEST_WINDOW && tokens_read < fewest_tokens(prompt)
    };
    if was_cut { Err(ReviewError::PromptCut { tokens_read }) } else { Ok(()) }
}

fn fills_a_window(tokens: u64) -> bool {
    (11..=20).any(|power| tokens.abs_diff(1 << power) <= WINDOW_MARGIN)
}

/// A count that no tokenizer goes below: a token for each word, and for every four characters of other scripts.
fn fewest_tokens(prompt: &Prompt) -> u64 {
    let texts = prompt.messages.iter().map(|message| &message.text).chain([&prompt.system]);
    let words = texts.flat_map(|text| text.split(|character: char| !character.is_alphanumeric()));
    let tokens = |word: &str| word.chars().filter(|character| character.len_utf8() > 2).count().div_ceil(4).max(1);
    words.filter(|word| !word.is_empty()).map(|word| tokens(word) as u64).sum()
}
