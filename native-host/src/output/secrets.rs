//! The values of `--secrets`: typed by their names, and never shown.

use std::cmp::Reverse;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tabhand_protocol::{Operation, VisitText};

use super::wrapped::Unwrapped;

/// The shortest start of a secret that is still hidden where a text was cut off in the middle of it.
const STUMP: usize = 4;

/// The shortest secret that is also looked for with gaps in it. A shorter one would be found between any two words.
const WRAPPED: usize = 6;

/// What is encoded by encodeURIComponent, a form, RFC 3986, encodeURI, and a browser in a query and in a path.
static URL_ENCODINGS: [AsciiSet; 6] = [
    all_but(b"-_.!~*'()"),
    all_but(b"*-._"),
    all_but(b"-._~"),
    all_but(b"-_.!~*'();/?:@&=+$,#"),
    all_but(b"!$%&()*+,-./:;=?@[\\]^_`{|}~"),
    all_but(b"!$%&'()*+,-./:;=@[]_~"),
];

/// All but letters, digits and `kept`.
const fn all_but(kept: &[u8]) -> AsciiSet {
    match kept {
        [] => NON_ALPHANUMERIC.add(b' '),
        [first, rest @ ..] => all_but(rest).remove(*first),
    }
}

#[derive(Default)]
pub struct Secrets {
    named: Vec<(String, String)>,
    /// Each spelling of each value, and what stands in for it.
    spellings: Vec<(String, String)>,
    /// Finds the spellings, and then the stand-ins in the same order. `None` if there are no secrets.
    finder: Option<AhoCorasick>,
}

fn stand_in(name: &str) -> String {
    format!("<secret>{name}</secret>")
}

/// With hex digits in either case, and a space as `%20` or `+`.
fn url_spellings(value: &str, encoded: &'static AsciiSet) -> [String; 4] {
    [("%20", true), ("+", true), ("%20", false), ("+", false)].map(|(space, is_upper)| {
        let spell = |c: char| match utf8_percent_encode(c.encode_utf8(&mut [0; 4]), encoded).to_string() {
            _ if c == ' ' => space.to_owned(),
            escapes if escapes.len() > 1 && !is_upper => escapes.to_lowercase(),
            spelled => spelled,
        };
        value.chars().map(spell).collect()
    })
}

/// The ways in which browsers, servers and Tabhand's own quoting write a value.
fn spellings(value: &str) -> Vec<String> {
    let json = |text: &str| {
        let quoted = Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let escaped = |picks: fn(char) -> bool| -> String {
        let escape = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
        json(value).chars().map(|c| if picks(c) { escape(c) } else { c.to_string() }).collect()
    };
    let html = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (ascii, spaced) = (escaped(|c| !c.is_ascii()), value.split_whitespace().collect::<Vec<_>>().join(" "));
    let in_json = [json(value), json(&json(value)), ascii.replace('/', "\\/"), ascii, escaped(|c| "<>&".contains(c))];
    let mut all = vec![value.to_owned(), spaced, html.replace('"', "&quot;"), html];
    all.extend(in_json);
    all.extend(URL_ENCODINGS.iter().flat_map(|encoded| url_spellings(value, encoded)));
    let component = |text: &str| utf8_percent_encode(text, &URL_ENCODINGS[0]).to_string();
    all.push(component(&component(value)));
    all.extend((value.len() >= 8).then(|| BASE64_STANDARD.encode(value)));
    all
}

impl Secrets {
    pub fn new(named: &[(String, String)]) -> Result<Self, BuildError> {
        let all =
            named.iter().flat_map(|(name, value)| spellings(value).into_iter().map(move |one| (one, stand_in(name))));
        let mut spellings: Vec<_> = all.filter(|(spelling, _)| !spelling.is_empty()).collect();
        spellings.sort();
        spellings.dedup_by(|a, b| a.0 == b.0);
        let patterns = spellings.iter().map(|pair| &pair.0).chain(spellings.iter().map(|pair| &pair.1));
        let mut builder = AhoCorasick::builder();
        // A DFA of a long key in all its spellings would take many megabytes.
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA));
        let finder = (!spellings.is_empty()).then(|| builder.build(patterns)).transpose()?;
        Ok(Self { named: named.to_vec(), spellings, finder })
    }

    /// The secret that a text to be typed stands for: its name, alone or as replies show it.
    pub fn named(&self, text: &str) -> Option<&(String, String)> {
        let name = text.strip_prefix("<secret>").and_then(|rest| rest.strip_suffix("</secret>")).unwrap_or(text);
        self.named.iter().find(|(known, _)| known == name)
    }

    /// Puts each secret's value in place of its name, in what an operation types.
    pub fn fill_in(&self, operation: &mut Operation) {
        for text in operation.secrets() {
            if let Some((_, value)) = self.named(text) {
                text.clone_from(value);
            }
        }
    }

    /// `text` with each secret replaced by its name, in one pass, so that no stand-in is replaced in its turn.
    pub fn hide(&self, text: &str) -> String {
        self.hide_also(text, Vec::new())
    }

    /// `found` are further places, each with its stand-in.
    fn hide_also<'a>(&'a self, text: &str, mut found: Vec<(Range<usize>, &'a str)>) -> String {
        let Some(finder) = &self.finder else { return text.to_owned() };
        let stand_in = |pattern: usize| self.spellings[pattern % self.spellings.len()].1.as_str();
        let whole = finder.find_iter(text).map(|found| (found.range(), stand_in(found.pattern().as_usize())));
        let cut_off = text.match_indices('…').filter_map(|(end, _)| self.cut_off(&text[..end]));
        found.extend(whole.chain(cut_off));
        found.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
        for (range, stand_in) in found {
            if range.end > done {
                hidden += &text[done..range.start.max(done)];
                hidden += stand_in;
                done = range.end;
            }
        }
        hidden + &text[done..]
    }

    /// The same for typeset text, which may break a secret over lines or space it out.
    pub fn hide_wrapped(&self, text: &str) -> String {
        let Some(unwrapped) = self.finder.as_ref().map(|_| Unwrapped::new(text)) else { return text.to_owned() };
        let long = self.named.iter().filter(|(_, value)| value.trim().len() >= WRAPPED);
        let long: Vec<_> = long.map(|(name, value)| (value, stand_in(name))).collect();
        let places = long.iter().flat_map(|(value, name)| unwrapped.places(value).map(move |at| (at, name.as_str())));
        self.hide_also(text, places.collect())
    }

    /// The longest start of a secret that `text` ends with, and its stand-in.
    fn cut_off(&self, text: &str) -> Option<(Range<usize>, &str)> {
        let stumps = self.spellings.iter().filter_map(|(spelling, stand_in)| {
            let mut starts = (STUMP..spelling.len().min(text.len() + 1)).rev().filter_map(|end| spelling.get(..end));
            let stump = starts.find(|start| text.ends_with(start))?;
            Some((text.len() - stump.len()..text.len(), stand_in.as_str()))
        });
        stumps.min_by_key(|(range, _)| range.start)
    }

    /// Hides the secrets in each text that `value` holds.
    pub fn hide_in<T: VisitText>(&self, mut value: T) -> T {
        if self.finder.is_some() {
            value.visit_text(&|text| *text = self.hide(text));
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_in_every_spelling() {
        let secrets =
            Secrets::new(&[("PW".into(), "p@ss \"wö/rd\"&".into()), ("WORD".into(), "secret".into())]).unwrap();
        for spelling in [
            "p@ss \"wö/rd\"&",
            r#"p@ss \"wö/rd\"&"#,
            r#"p@ss \\\"wö/rd\\\"&"#,
            r#"p@ss \"w\u00f6\/rd\"&"#,
            "p%40ss%20%22w%C3%B6%2Frd%22%26",
            "p%40ss+%22w%c3%b6%2frd%22%26",
            "p@ss%20%22w%C3%B6/rd%22&",
            "p@ss &quot;wö/rd&quot;&amp;",
        ] {
            assert_eq!(secrets.hide(&secrets.hide(&format!("a={spelling};"))), "a=<secret>PW</secret>;", "{spelling}");
        }
        assert_eq!(secrets.hide("p@ss \"w… p@ss!"), "<secret>PW</secret>… p@ss!");
    }

    #[test]
    fn a_reply_keeps_its_shape_and_its_data_whatever_the_secrets_are() {
        use tabhand_protocol::args::ConsoleLevel;
        use tabhand_protocol::{Body, ConsoleMessage};
        let secrets = Secrets::new(&[("A".into(), "error".into())]).unwrap();
        let message =
            |text: &str| ConsoleMessage { level: ConsoleLevel::Error, text: text.into(), ..Default::default() };
        let all = |text: &str| (message(text), Body::Text(text.into()), Body::Base64("error".into()));
        assert_eq!(secrets.hide_in(all("an error")), all("an <secret>A</secret>"));
    }

    #[test]
    fn a_secret_that_begins_like_another_is_hidden_to_its_end() {
        let secrets = Secrets::new(&[("A".into(), "tiger".into()), ("B".into(), "tiger-lily-42".into())]).unwrap();
        let hidden = "<secret>A</secret> <secret>B</secret> <secret>B</secret>… tig…";
        assert_eq!(secrets.hide("tiger tiger-lily-42 tiger-lil… tig…"), hidden);
    }
}
