//! Finds a string in typeset text, in which a line may end, with or without a hyphen, anywhere within it.

use std::ops::Range;

/// A text without its white space and hyphens.
pub struct Unwrapped<'a> {
    text: &'a str,
    letters: String,
    /// For each byte of `letters`, where its character starts in `text`.
    starts: Vec<u32>,
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '\u{ad}' | '\u{2010}')
}

impl<'a> Unwrapped<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::folded(text, |c| [c])
    }

    pub fn in_lower_case(text: &'a str) -> Self {
        Self::folded(text, char::to_lowercase)
    }

    fn folded<I: IntoIterator<Item = char>>(text: &'a str, fold: impl Fn(char) -> I) -> Self {
        let (mut letters, mut starts) = (String::new(), Vec::new());
        for (start, c) in text.char_indices().filter(|(_, c)| !is_filler(*c)) {
            letters.extend(fold(c));
            starts.resize(letters.len(), start as u32);
        }
        Self { text, letters, starts }
    }

    /// Where `wanted` stands in the text. Its white space and hyphens count only at its ends.
    pub fn places(&self, wanted: &str) -> impl Iterator<Item = Range<usize>> + use<> {
        let (wanted, letters) = (wanted.trim(), wanted.replace(is_filler, ""));
        if letters.is_empty() {
            return Vec::from_iter(self.text.match_indices(wanted).map(|(at, _)| at..at + wanted.len())).into_iter();
        }
        let lead = &wanted[..wanted.len() - wanted.trim_start_matches(is_filler).len()];
        let trail = &wanted[wanted.trim_end_matches(is_filler).len()..];
        let places = self.letters.match_indices(&letters).map(|(at, _)| {
            let (start, last) = (self.starts[at] as usize, self.starts[at + letters.len() - 1] as usize);
            let end = last + self.text[last..].chars().next().map_or(0, char::len_utf8);
            let start = self.text[..start].strip_suffix(lead).map_or(start, str::len);
            start..end + if self.text[end..].starts_with(trail) { trail.len() } else { 0 }
        });
        Vec::from_iter(places).into_iter()
    }
}
