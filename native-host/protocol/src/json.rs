//! JSON as Chrome writes it.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Parses `text`, reading half a surrogate pair as U+FFFD. Chrome sends those, and `serde_json` rejects them.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mended = mend_surrogates(text);
    serde_json::from_str(mended.as_deref().unwrap_or(text))
}

/// How deeply a page's or an agent's JSON may nest. A message wraps it further, and is unreadable past 128.
pub const NESTING: usize = 100;

pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// `text` with each unpaired surrogate escape replaced, or `None` if it has none.
fn mend_surrogates(text: &str) -> Option<String> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended: Option<String> = None;
    let mut at = 0;
    while let Some(found) = text.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => at += 12,
            Some(0xD800..=0xDFFF) => {
                mended.get_or_insert_with(|| text.to_owned()).replace_range(at..at + 6, "\\ufffd");
                at += 6;
            }
            _ => at += 2,
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    fn check(json: &str, expected: &str) {
        assert_eq!(super::parse::<String>(json).unwrap(), expected);
    }

    #[test]
    fn half_a_pair_becomes_the_replacement_character() {
        check(r#""a\ud83db""#, "a\u{fffd}b");
        check(r#""\ude00\ud83d""#, "\u{fffd}\u{fffd}");
        check(r#""\ud83d\ud83d\ude00""#, "\u{fffd}😀");
    }

    #[test]
    fn everything_else_is_untouched() {
        check(r#""\ud83d\ude00""#, "😀");
        check(r#""\\ud83d""#, "\\ud83d");
    }
}
