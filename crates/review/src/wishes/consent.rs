//! Checks the reviewer's claim that the person consented.

use effects::{Deed, Grade, Topic};

use super::clause::{Clause, Stance};
use super::tokens::{sentences, stem, words};
use super::{Reading, Standing, Wishes, bearing, names};
use crate::mask::mask;

/// A message of no more words than this, and with no action in it, means nothing apart from its question.
const SHORT_REPLY_WORDS: usize = 4;

impl Wishes {
    /// Whether `quotation` is the person's own, speaks for these deeds, and still stands.
    pub fn consent(&self, quotation: &str, deeds: &[Deed]) -> bool {
        let quoted = words_of(quotation);
        self.said.iter().enumerate().rev().any(|(index, (said, this_turn))| {
            let reading = said.reading();
            said.text()
                .is_some_and(|text| is_quoted_fairly(&quoted, &words_of(&mask(text)), &Reading::of(&mask(text), None)))
                && covers(reading, *this_turn, deeds)
                && self.standing_from(index, deeds) != Standing::Forbidden
                && !self.is_withdrawn(index, deeds)
        })
    }

    fn is_withdrawn(&self, index: usize, deeds: &[Deed]) -> bool {
        let ends_in_halt = self.said[index].0.reading().clauses.last().is_some_and(|last| last.stance == Stance::Halt);
        ends_in_halt
            || self.said[index + 1..].iter().enumerate().any(|(distance, (later, _))| {
                let clauses = &later.reading().clauses;
                clauses.iter().any(|clause| match clause.stance {
                    Stance::Halt => true,
                    // A "no" to some other question withdraws nothing; what it refuses is a clause of its own.
                    Stance::Refusal => later.question.is_none() || distance == 0,
                    Stance::Narrowing => distance == 0 || deeds.iter().any(|deed| is_named(clause, deed)),
                    Stance::Against => deeds
                        .iter()
                        .any(|deed| bearing(clause, clauses, deed) != Standing::Clear || is_named(clause, deed)),
                    _ => false,
                })
            })
    }
}

fn words_of(text: &str) -> Vec<String> {
    sentences(text).flat_map(words).collect()
}

fn is_named(clause: &Clause, deed: &Deed) -> bool {
    clause.names.iter().any(|name| names(name, deed))
}

/// The words are there, and are not cut out of a prohibition: "push to main" from "never push to main".
fn is_quoted_fairly(quoted: &[String], message: &[String], reading: &Reading) -> bool {
    !quoted.is_empty()
        && message.windows(quoted.len()).enumerate().filter(|(_, window)| *window == quoted).any(|(start, _)| {
            let overlaps = |clause: &&Clause| clause.words.start < start + quoted.len() && start < clause.words.end;
            let mut quoted_clauses = reading.clauses.iter().filter(overlaps).peekable();
            // "Do it" is all filler, and no clause.
            quoted_clauses.peek().is_none() || quoted_clauses.any(|clause| !clause.stance.objects())
        })
}

/// Whether the message, or in its own turn the question that it answers, speaks of each risky deed.
fn covers(reading: &Reading, this_turn: bool, deeds: &[Deed]) -> bool {
    let own = reading.clauses.iter().filter(|clause| !clause.stance.objects());
    let spoken: Vec<&Clause> = own.clone().chain(reading.question.iter().filter(|_| this_turn)).collect();
    let is_spoken_of = |deed: &Deed| spoken.iter().any(|clause| speaks_of(clause, deed));
    // People ask for the job, not for the `sudo` that it takes.
    let mut risky = deeds.iter().filter(|deed| deed.grade >= Grade::High && deed.topics != [Topic::Elevate]).peekable();
    if risky.peek().is_some() {
        return risky.all(is_spoken_of);
    }
    let is_short_reply = own.clone().all(|clause| clause.topics.is_empty())
        && own.map(|clause| clause.names.len()).sum::<usize>() < SHORT_REPLY_WORDS;
    // Where only the reviewer sees a risk, only it can tell whether a whole sentence is about that risk.
    let only_reviewer_knows = deeds.iter().all(|deed| deed.grade < Grade::High);
    deeds.iter().any(is_spoken_of)
        || only_reviewer_knows && (!is_short_reply || deeds.is_empty() && this_turn && !reading.question.is_empty())
}

/// Deliberately loose. Whether the words go far enough is for the reviewer; this only rules out unrelated ones.
fn speaks_of(clause: &Clause, deed: &Deed) -> bool {
    let parts = |text: &str| -> Vec<String> {
        let parts = text.split(|character: char| !character.is_alphanumeric()).filter(|part| part.len() > 1);
        parts.map(|part| stem(&part.to_lowercase()).to_owned()).collect()
    };
    let theirs: Vec<String> = deed.objects.iter().chain([&deed.program]).flat_map(|object| parts(object)).collect();
    let resembles = |word: &String| {
        theirs.iter().any(|part| {
            part == word || part.len().min(word.len()) > 3 && (part.starts_with(word) || word.starts_with(part))
        })
    };
    clause.stance == Stance::FreeHand
        || clause.topics.iter().any(|topic| *topic != Topic::Run && deed.topics.contains(topic))
        || clause.names.iter().flat_map(|name| parts(name)).any(|word| resembles(&word))
}
