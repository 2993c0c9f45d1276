//! Hides the passwords, tokens and cookies in URLs, headers, bodies and console messages.
//!
//! A value is told by its name (`password=…`, `"apiKey": …`), by its form (`Bearer …`, a JWT, a card number), or by
//! having been seen in a header that carries credentials. Everything around it stays as it was, so JSON stays JSON.

mod cards;
mod in_json;
mod names;
pub mod vocabulary;

use std::ops::Range;

pub use self::cards::{is_card_number, without_cards};
pub use self::names::{Clues, is_secret_name};

/// What stands in for a secret value. It does not tell the length.
pub const MASK: &str = "••••••";
const QUOTED_MASK: &str = "\"••••••\"";

/// Names that are secret in a query, where a long value is an API key or an OAuth code.
const QUERY_NAMES: &[&str] = &["key", "code", "ticket"];
const LONG: usize = 16;

/// Each service has its own name for the header with its key, so all are secret but the few known to hold none.
fn is_secret_header(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let holds_none = ["websocket-key", "idempotency-key", "surrogate-key", "cache-key"];
    is_secret_name(name) || (lower.ends_with("-key") && !holds_none.iter().any(|end| lower.ends_with(end)))
}

#[derive(Debug, Clone, Default)]
pub struct Mask {
    /// Values that are hidden wherever they stand.
    known: Vec<String>,
}

impl Mask {
    const KNOWN: usize = 64;

    /// Remembers the credentials in a header. Short values are left alone, since they could stand for anything.
    pub fn learn_header(&mut self, name: &str, value: &str) {
        if name.to_ascii_lowercase().ends_with("cookie") {
            let pairs = value.split(';').take(if name.len() > "cookie".len() { 1 } else { usize::MAX });
            let values = pairs.filter_map(|pair| pair.split_once('='));
            values
                .filter(|(name, value)| is_secret_name(name) || value.len() >= LONG)
                .for_each(|(_, value)| self.learn(value));
        } else if is_secret_header(name) {
            self.learn(value.rsplit(' ').next().unwrap_or(value));
        }
    }

    pub fn learn(&mut self, value: &str) {
        if (8..4096).contains(&value.len()) && !self.known.iter().any(|known| known == value) {
            self.known.drain(..self.known.len().saturating_sub(Self::KNOWN - 1));
            self.known.push(value.to_owned());
        }
    }

    /// A header's value. The names of cookies and the scheme of an authorization stay.
    pub fn header(&self, name: &str, value: &str) -> String {
        let hide = |pair: &str| pair.split_once('=').map_or(MASK.into(), |(name, _)| format!("{name}={MASK}"));
        match name.to_ascii_lowercase().as_str() {
            "cookie" => value.split(';').map(hide).collect::<Vec<_>>().join(";"),
            "set-cookie" => value.split_once(';').map_or(hide(value), |(pair, rest)| format!("{};{rest}", hide(pair))),
            _ if is_secret_header(name) => match value.split_once(' ') {
                Some((scheme @ ("Basic" | "Bearer" | "Digest" | "Negotiate"), _)) => format!("{scheme} {MASK}"),
                _ => MASK.into(),
            },
            _ => self.text(value),
        }
    }

    /// The value that is stored under `name`.
    pub fn named(&self, name: &str, value: &str) -> String {
        if is_secret_name(name) && !value.is_empty() { MASK.into() } else { self.text(value) }
    }

    pub fn text(&self, text: &str) -> String {
        self.known.iter().fold(masked(text), |text, known| text.replace(known, MASK))
    }
}

/// `text` without the secrets that their names or forms give away.
pub fn masked(text: &str) -> String {
    masked_within(text, NESTING)
}

/// How often JSON may stand inside a JSON string and still be read as JSON. Deeper down it is read as text.
const NESTING: u32 = 4;

fn masked_within(text: &str, nesting: u32) -> String {
    if nesting > 0 && in_json::is_json(text) {
        return in_json::masked(text, |string| masked_within(string, nesting - 1));
    }
    let (mut out, mut copied, mut at) = (String::with_capacity(text.len()), 0, 0);
    while let Some(word) = next_word(text, at) {
        at = word.end;
        if let Some((secret, stand_in)) = secret_at(text, word).filter(|(secret, _)| !secret.is_empty()) {
            out.extend([&text[copied..secret.start], stand_in]);
            (copied, at) = (secret.end, secret.end);
        }
    }
    out + &text[copied..]
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let is_foreign = |c: char| !c.is_ascii() && c.is_alphabetic();
    let start = from + text[from..].find(|c| is_word(c) || is_foreign(c))?;
    // Chinese puts no space before a token, so a word ends where ASCII begins.
    let is_ascii = text[start..].starts_with(is_word);
    Some(span(text, start, |c| if is_ascii { !is_word(c) } else { !is_foreign(c) }))
}

/// The key that ends `text`, decoded: `contrase%C3%B1a` and `mot+de+passe` are several words each.
fn last_key(text: &str) -> String {
    let key =
        text.char_indices().rev().take(100).take_while(|&(_, c)| c.is_alphanumeric() || "_-%+\u{94d}".contains(c));
    let key = &text[key.last().map_or(text.len(), |(start, _)| start)..];
    url::form_urlencoded::parse(key.as_bytes()).next().map(|(key, _)| key.into_owned()).unwrap_or_default()
}

/// Whether what follows `before` is the value of a key that names an identifier.
fn follows_ordinary_name(before: &str) -> bool {
    let key = before.trim_end_matches([' ', '"', '\'', '\\']).strip_suffix([':', '=']);
    key.is_some_and(|key| names::is_ordinary_name(&last_key(key.trim_end_matches([' ', '"', '\'', '\\']))))
}

/// From `start` to the first character that `ends` picks.
fn span(text: &str, start: usize, ends: impl Fn(char) -> bool) -> Range<usize> {
    start..text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// The secret that `word` begins or announces, and what to put in its place.
fn secret_at(text: &str, word: Range<usize>) -> Option<(Range<usize>, &'static str)> {
    let (before, name, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let token = |start| span(text, start, |c| !(is_word(c) || ".~+/=".contains(c)));
    let hide = |secret| Some((secret, MASK));
    if name.starts_with("eyJ") && after.starts_with(".eyJ") {
        return hide(span(text, word.start, |c| !is_word(c) && c != '.'));
    }
    if name == "Bearer" && after.starts_with(' ') {
        return hide(token(word.end + 1)).filter(|(secret, _)| secret.len() >= 8);
    }
    if after.starts_with("://") {
        let authority = span(text, word.end + 3, |c| "/?#\"'".contains(c) || c.is_whitespace());
        let (user, _) = text[authority.clone()].rsplit_once('@')?;
        return hide(authority.start + user.find(':')? + 1..authority.start + user.len());
    }
    if before.ends_with(['?', '&', '#']) && after.starts_with('=') && QUERY_NAMES.contains(&name) {
        return hide(span(text, word.end + 1, ends_bare_value)).filter(|(secret, _)| secret.len() >= LONG);
    }
    if let Some(card) = cards::card_at(text, word.start).filter(|_| !follows_ordinary_name(before)) {
        return hide(card);
    }
    let may_have_value = after.trim_start_matches([' ', '\t']).starts_with([':', '=', '%', '>', ']', '\\', '"', '\''])
        || before.ends_with(['=', '"', '\'']);
    // Inside another URL's query, the separators are encoded and run into the name.
    let name = if before.ends_with('%') { name.get(2..).unwrap_or(name) } else { name };
    let is_part_of_key = before.ends_with(|c: char| c.is_alphanumeric() || "%+\u{94d}".contains(c));
    let is_secret = || is_secret_name(name) || (is_part_of_key && is_secret_name(&last_key(&text[..word.end])));
    if !may_have_value || name.len() > 64 || !is_secret() {
        return None;
    }
    if let Some(value) = after.strip_prefix("%3D") {
        let start = text.len() - value.len();
        let end = value.char_indices().find(|&(at, c)| ends_bare_value(c) || value[at..].starts_with("%26"));
        return hide(start..end.map_or(text.len(), |(length, _)| start + length));
    }
    if (before.ends_with('<') || before.ends_with(':')) && after.starts_with('>') {
        return hide(span(text, word.end + 1, |c| c == '<'))
            .filter(|(secret, _)| !text[secret.clone()].trim().is_empty());
    }
    let closed = after.trim_start_matches("%5D").trim_start_matches([']', '\\', '"', '\'']);
    if ["name=\"", "name='", "name=", "type=\"", "type='", "type="].iter().any(|lead| before.ends_with(lead))
        && let Some(value) = field_value(text, text.len() - closed.len())
    {
        return hide(value);
    }
    let value = closed.trim_start_matches([' ', '\t']).strip_prefix([':', '='])?;
    if closed.starts_with('=') && !value.starts_with(['"', '\'', '\\']) {
        return hide(span(text, text.len() - value.len(), ends_bare_value));
    }
    let is_header = ["cookie", "authorization"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
    assigned_value(text, text.len() - value.trim_start().len(), is_header, after.starts_with('"'))
}

fn ends_bare_value(c: char) -> bool {
    "&#;\"<>\\".contains(c) || c.is_whitespace()
}

/// The value of a multipart field or an HTML element, whose name ends at `at`.
fn field_value(text: &str, at: usize) -> Option<Range<usize>> {
    if let Some(part) = text[at..].strip_prefix("\r\n") {
        let after_headers = || Some(&part[crate::prefix(part, 500).find("\r\n\r\n")? + 4..]);
        let body = part.strip_prefix("\r\n").or_else(after_headers)?;
        let start = text.len() - body.len();
        return Some(start..start + body.find("\r\n--").unwrap_or(body.len()));
    }
    let tag = crate::prefix(&text[at..], 500).split('>').next()?;
    let start = [" value=", " content="].iter().find_map(|lead| Some(at + tag.find(lead)? + lead.len()))?;
    Some(quoted(text, start).unwrap_or_else(|| span(text, start, |c| c == '>' || c.is_whitespace())))
}

/// The content of the string that opens at `start`. Its quotes are escaped where JSON stands inside a JSON string.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    let escapes = rest.len() - rest.trim_start_matches('\\').len();
    let mark = rest[escapes..].chars().next().filter(|c| "\"'`".contains(*c))?;
    let (from, mut run) = (start + escapes + 1, 0);
    for (offset, c) in text[from..].char_indices() {
        if c == mark && run % (2 * escapes + 2) == escapes {
            return Some(from..from + offset - escapes);
        }
        run = if c == '\\' { run + 1 } else { 0 };
    }
    Some(from..text.len())
}

/// The value after `name:`. An object is left to the names inside it.
fn assigned_value(text: &str, start: usize, is_header: bool, is_json: bool) -> Option<(Range<usize>, &'static str)> {
    if let Some(content) = quoted(text, start) {
        return Some((content, MASK));
    }
    let rest = &text[start..];
    if let Some(first) = rest.strip_prefix('[').map(str::trim_start).filter(|first| first.starts_with('"')) {
        let mut last = quoted(text, text.len() - first.len())?;
        let from = last.start;
        while let Some(next) = text.get(last.end + 1..).and_then(|rest| rest.trim_start().strip_prefix(',')) {
            let Some(next) = quoted(text, text.len() - next.trim_start().len()) else { break };
            last = next;
        }
        return Some((from..last.end, MASK));
    }
    if rest.starts_with(['{', '[', '=', '>', '/']) {
        return None;
    }
    let value = match is_header && !is_json {
        true => span(text, start, |c| "\r\n\"".contains(c)),
        false => span(text, start, |c| ",;})]\"\\".contains(c) || c.is_whitespace()),
    };
    let is_nothing = ["true", "false", "null", "undefined"].contains(&&text[value.clone()]);
    (!is_nothing).then_some((value, if is_json { QUOTED_MASK } else { MASK }))
}

#[cfg(test)]
mod tests;
