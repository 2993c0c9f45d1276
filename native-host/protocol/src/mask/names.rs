//! Holds a name or a label against the vocabulary.

use std::ops::Range;
use std::sync::LazyLock;

use super::vocabulary::{Class, VOCABULARY};
use crate::Words;

/// The terms by their last byte. Every key of every body is looked up here.
static TERMS: LazyLock<Vec<Vec<(Class, String)>>> = LazyLock::new(|| {
    let mut terms = vec![Vec::new(); 256];
    for (class, row) in VOCABULARY {
        for term in row.split(',').map(|term| Words::of(term).letters) {
            if let Some(last) = term.bytes().last() {
                terms[usize::from(last)].push((*class, term));
            }
        }
    }
    terms
});

/// The terms that end at the byte `end` of `words`.
fn ending_at(words: &Words, end: usize) -> impl Iterator<Item = (Class, Range<usize>)> {
    let head = &words.letters[..end];
    let candidates = head.bytes().last().into_iter().flat_map(|last| &TERMS[usize::from(last)]);
    candidates.filter(move |(_, term)| head.ends_with(term)).filter_map(move |(class, term)| {
        let start = end - term.len();
        let fits = match class {
            Class::Secret | Class::Protocol | Class::Suffix => true,
            Class::Alone | Class::ProtocolAlone | Class::TopicFirst => start == 0,
            _ => start == 0 || words.ends.binary_search(&start).is_ok(),
        };
        fits.then_some((*class, start..end))
    })
}

/// The terms at the end of a key, past its number and a word such as "confirmation".
fn last_terms(name: &str) -> Vec<Class> {
    let words = Words::of(&name.replace("%5D", "").replace("%5d", ""));
    let end = words.letters.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let last: Vec<_> = ending_at(&words, end).collect();
    let before_suffix = last.iter().filter(|(class, _)| *class == Class::Suffix);
    let before_suffix = before_suffix.flat_map(|(_, suffix)| ending_at(&words, suffix.start));
    let before_suffix: Vec<_> = before_suffix.filter(|(class, _)| *class == Class::Secret).collect();
    last.into_iter().chain(before_suffix).map(|(class, _)| class).collect()
}

/// Whether a header, a cookie or a key in a body is named like a secret.
pub fn is_secret_name(name: &str) -> bool {
    use Class::*;
    let terms = last_terms(name);
    !terms.contains(&Ordinary)
        && terms.iter().any(|class| matches!(class, Secret | Short | Alone | Expiry | Protocol | ProtocolAlone))
}

/// Whether a key's value is an identifier, whatever its check digit says.
pub(super) fn is_ordinary_name(name: &str) -> bool {
    name.ends_with("Id") || Words::of(name).iter().last() == Some("id") || last_terms(name).contains(&Class::Ordinary)
}

/// What the names and labels of a field say about its value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Clues {
    secret: bool,
    short: bool,
    pub expiry: bool,
    /// It is called a postcode, an order number or the like.
    pub ordinary: bool,
    /// It is for a search, or for something's name.
    pub topic: bool,
}

impl Clues {
    pub fn of(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut clues = Self::default();
        for label in labels {
            clauses(crate::prefix(label.as_ref(), 500)).for_each(|clause| clues.read(&Words::of(clause)));
        }
        clues
    }

    pub fn name_a_secret(self) -> bool {
        self.secret || self.expiry || (self.short && !self.ordinary)
    }

    fn read(&mut self, words: &Words) {
        let terms: Vec<_> = words.ends.iter().flat_map(|&end| ending_at(words, end)).collect();
        for (class, term) in &terms {
            let is_cancelled = terms.iter().any(|(other, at)| match other {
                Class::Ordinary => at.start < term.end && term.start < at.end,
                Class::Topic => at.start == term.end,
                Class::TopicFirst => true,
                _ => false,
            });
            match class {
                Class::Ordinary => self.ordinary = true,
                Class::TopicFirst => self.topic = true,
                _ if is_cancelled => {}
                Class::Secret => self.secret = true,
                Class::Short => self.short = true,
                Class::Alone => self.short |= term.end == words.letters.len(),
                Class::Expiry => self.expiry = true,
                _ => {}
            }
        }
    }
}

/// The parts of a label that are read apart: "Password (hint: your dog)" asks for no "password hint".
fn clauses(label: &str) -> impl Iterator<Item = &str> {
    let parts = label.split(['(', ')', ',', ':', ';', '!', '?', '\n', '（', '）', '，', '：', '。']);
    parts.flat_map(|part| part.split(". ")).filter(|clause| !clause.trim().is_empty())
}
