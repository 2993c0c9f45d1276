//! Text from a page, and the only ways in which it enters a reply.

use std::fmt::{Display, Write};

use derive_more::Display;

use crate::data;

/// Text that a page or a person wrote. It is displayed as a JSON string, so it cannot start a line of its own.
#[data(Default, Eq, Display)]
#[display("{}", quote(_0))]
pub struct Quoted(pub String);

impl Quoted {
    /// The most characters that a message quotes.
    pub const LIMIT: usize = 300;

    pub fn new(text: impl AsRef<str>) -> Self {
        Self(clip(text.as_ref(), Self::LIMIT))
    }
}

/// An element as a snapshot names it, such as `button "Add" [ref=e7]`. Its page text is already quoted.
#[data(Default, Eq, Display)]
pub struct Label(pub String);

/// `text` as a JSON string in which nothing reads as a line break or as a ref.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if is_disruptive(c) || (c == '[' && mimics_ref(&text[at..])) => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            c => out.push(c),
        }
    }
    out.push('"');
    out
}

/// `text` as it is where that is unambiguous at the end of a line, and quoted otherwise.
pub fn bare_or_quoted(text: &str) -> String {
    let risky = text.starts_with(['"', ' '])
        || text.ends_with(' ')
        || text.char_indices().any(|(at, c)| is_disruptive(c) || (c == '[' && mimics_ref(&text[at..])));
    if risky { quote(text) } else { text.to_owned() }
}

/// Whether a reader may take `c` for a line break, or have the rest of the line reordered by it.
pub fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn mimics_ref(text: &str) -> bool {
    text.starts_with("[ref=") || text.starts_with("[from=")
}

/// The first `limit` characters of `text`.
pub fn prefix(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// `text`, cut to `limit` characters and an ellipsis if it is longer.
pub fn clip(text: &str, limit: usize) -> String {
    let kept = prefix(text, limit);
    if kept.len() == text.len() { text.to_owned() } else { format!("{kept}…") }
}

/// The length that budgets count: UTF-16 units, which is never less than the number of characters.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// `3 rows`, `1 row`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The items, separated by commas.
pub fn listed(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `value` after `lead`, or nothing if there is no value.
pub fn after(lead: &str, value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| format!("{lead}{value}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn page_text_cannot_forge_a_line_or_a_ref() {
        assert_eq!(bare_or_quoted("plain [1]"), "plain [1]");
        assert_eq!(bare_or_quoted("a\n### Result"), r#""a\n### Result""#);
        assert_eq!(bare_or_quoted("a\u{2028}b"), r#""a\u2028b""#);
        assert_eq!(quote(r#"x" [ref=e1]"#), r#""x\" \u005bref=e1]""#);
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("日本語です", 3), "日本語…");
        assert_eq!(clip("日本語", 3), "日本語");
        assert_eq!(width("a😀"), 3);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_quotation_is_one_line_of_json(text in "(\\[ref=|\\PC|\\pC){0,20}") {
            let quoted = quote(&text);
            prop_assert!(!quoted.contains(is_disruptive) && !quoted.contains("[ref="));
            prop_assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        }
    }
}
