//! Masks JSON string by string, so that nothing in one string can be taken to run on into the next.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{
    MASK, QUOTED_MASK, assigned_value, follows_ordinary_name, is_card_number, is_secret_name, is_word, quoted, span,
};
use crate::json;

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '"']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// `text` is JSON. `inner` masks the content of one string.
pub fn masked(text: &str, inner: impl Fn(&str) -> String) -> String {
    let (mut out, mut copied, mut at) = (String::with_capacity(text.len()), 0, 0);
    while let Some(content) = text[at..].find('"').and_then(|open| quoted(text, at + open)) {
        let literal = content.start - 1..text.len().min(content.end + 1);
        let escaped = text[content.clone()].contains('\\').then(|| json::parse(&text[literal.clone()]).ok());
        let string = escaped.flatten().map_or(Cow::from(&text[content]), Cow::Owned);
        at = literal.end;
        let is_identifier = is_card_number(&string) && follows_ordinary_name(&text[..literal.start]);
        if let Some(hidden) = Some(inner(&string)).filter(|hidden| *hidden != string && !is_identifier) {
            out.extend([&text[copied..literal.start], &Value::from(hidden).to_string()]);
            copied = at;
        }
        let value = text[at..].trim_start().strip_prefix(':').map(|value| text.len() - value.trim_start().len());
        let secret = value.and_then(|start| match is_secret_key(&string) {
            true => assigned_value(text, start, false, true),
            false => Some((span(text, start, |c| !c.is_ascii_digit() && !".eE".contains(c)), QUOTED_MASK))
                .filter(|(number, _)| is_card_number(&text[number.clone()]) && !follows_ordinary_name(&text[..start])),
        });
        if let Some((secret, stand_in)) = secret.filter(|(secret, _)| !secret.is_empty()) {
            out.extend([&text[copied..secret.start], stand_in]);
            // A string's own closing quote is still to come.
            (copied, at) = (secret.end, text.len().min(secret.end + usize::from(stand_in == MASK)));
        }
    }
    out + &text[copied..]
}

/// As a whole, or by its last part, as in `user[pin]`.
fn is_secret_key(key: &str) -> bool {
    is_secret_name(key) || key.trim_end_matches(']').rsplit(|c| !is_word(c)).next().is_some_and(is_secret_name)
}
