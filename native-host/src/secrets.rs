//! The values of `--secrets`: typed by their names, and never shown.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tabhand_protocol::{Operation, Reply};

/// The shortest start of a secret that is still hidden where a text was cut off in the middle of it.
const STUMP: usize = 4;

/// The parts of a reply that are not text, or that would no longer work with a secret replaced.
const VERBATIM: [&str; 5] = ["base64", "Base64", "frames", "State", "filename"];

#[derive(Default)]
pub struct Secrets {
    named: Vec<(String, String)>,
    /// Each spelling of each value, longest first, and what stands in for it.
    spellings: Vec<(String, String)>,
}

/// Encodes all but letters, digits and `kept`.
fn percent(value: &str, kept: &str, space: &str, upper: bool) -> String {
    let encode = |byte: u8| match byte {
        b' ' => space.to_owned(),
        _ if byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte) => char::from(byte).to_string(),
        _ if upper => format!("%{byte:02X}"),
        _ => format!("%{byte:02x}"),
    };
    value.bytes().map(encode).collect()
}

/// The ways in which browsers, servers and Tabhand's own quoting write a value.
fn spellings(value: &str) -> Vec<String> {
    let json = |text: &str| {
        Value::from(text)
            .to_string()
            .strip_prefix('"')
            .and_then(|rest| Some(rest.strip_suffix('"')?.to_owned()))
            .unwrap_or_default()
    };
    let escaped = |picks: fn(char) -> bool| -> String {
        let escape = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
        json(value).chars().map(|c| if picks(c) { escape(c) } else { c.to_string() }).collect()
    };
    let html = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut all = vec![
        value.to_owned(),
        json(value),
        json(&json(value)),
        escaped(|c| !c.is_ascii()),
        escaped(|c| "<>&".contains(c)),
    ];
    all.extend([
        escaped(|c| !c.is_ascii()).replace('/', "\\/"),
        html.replace('"', "&quot;"),
        html,
        value.split_whitespace().collect::<Vec<_>>().join(" "),
    ]);
    // encodeURIComponent, a form, RFC 3986, encodeURI, and what a browser does to a query and to a path.
    for kept in
        ["-_.!~*'()", "*-._", "-._~", "-_.!~*'();/?:@&=+$,#", "!$%&()*+,-./:;=?@[\\]^_`{|}~", "!$%&'()*+,-./:;=@[]_~"]
    {
        for (space, upper) in [("%20", true), ("+", true), ("%20", false), ("+", false)] {
            all.push(percent(value, kept, space, upper));
        }
    }
    all.push(percent(&percent(value, "-_.!~*'()", "%20", true), "-_.!~*'()", "%20", true));
    all.extend((value.len() >= 8).then(|| BASE64_STANDARD.encode(value)));
    all
}

impl Secrets {
    pub fn new(named: &[(String, String)]) -> Self {
        let all = named.iter().flat_map(|(name, value)| {
            spellings(value).into_iter().map(move |one| (one, format!("<secret>{name}</secret>")))
        });
        let mut spellings: Vec<_> = all.filter(|(spelling, _)| !spelling.is_empty()).collect();
        spellings.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
        spellings.dedup_by(|a, b| a.0 == b.0);
        Self { named: named.to_vec(), spellings }
    }

    /// The secret that a text to be typed stands for: its name, alone or as replies show it.
    pub fn named(&self, text: &str) -> Option<&(String, String)> {
        let name = text.strip_prefix("<secret>").and_then(|rest| rest.strip_suffix("</secret>")).unwrap_or(text);
        self.named.iter().find(|(known, _)| known == name)
    }

    /// Puts each secret's value in place of its name, in what an operation types.
    pub fn fill_in(&self, operation: &mut Operation) {
        let texts = match operation {
            Operation::Type(typing) => vec![&mut typing.text],
            Operation::FillForm(form) => form.fields.iter_mut().map(|field| &mut field.value).collect(),
            Operation::HandleDialog(dialog) => dialog.prompt_text.iter_mut().collect(),
            _ => Vec::new(),
        };
        for text in texts {
            if let Some((_, value)) = self.named(text) {
                text.clone_from(value);
            }
        }
    }

    /// `text` with each secret replaced by its name, in one pass, so that no stand-in is replaced in its turn.
    pub fn hide(&self, text: &str) -> String {
        if self.spellings.is_empty() {
            return text.to_owned();
        }
        let (mut hidden, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(first) = rest.chars().next() {
            let found = self.spellings.iter().find_map(|(spelling, stand_in)| {
                let same = rest.bytes().zip(spelling.bytes()).take_while(|(a, b)| a == b).count();
                let is_cut_off = same >= STUMP && rest.get(same..).is_some_and(|after| after.starts_with('…'));
                let is_stand_in = first == '<' && rest.starts_with(stand_in.as_str());
                is_stand_in
                    .then_some(stand_in.len())
                    .or((same == spelling.len() || is_cut_off).then_some(same))
                    .zip(Some(stand_in))
            });
            match found {
                Some((_, stand_in)) => hidden += stand_in,
                None => hidden.push(first),
            }
            rest = &rest[found.map_or(first.len_utf8(), |(length, _)| length)..];
        }
        hidden
    }

    /// Hides the secrets in all that a reply holds, before any of it is cut, converted or saved.
    pub fn hide_in(&self, reply: Reply) -> Reply {
        if self.spellings.is_empty() {
            return reply;
        }
        let mut places = BTreeSet::new();
        let everywhere = self.hidden(&reply, &mut |place| {
            places.insert(place.to_owned());
            true
        });
        everywhere.unwrap_or_else(|| self.hide_among(reply, &Vec::from_iter(places)))
    }

    /// A secret such as `info` also reads as one of the reply's own words, which must stay. Halving the sorted `places`
    /// finds where those stand.
    fn hide_among(&self, reply: Reply, places: &[String]) -> Reply {
        match self.hidden(&reply, &mut |place| places.binary_search_by(|one| one.as_str().cmp(place)).is_ok()) {
            Some(hidden) => hidden,
            None if places.len() <= 1 => reply,
            None => {
                let (some, others) = places.split_at(places.len() / 2);
                self.hide_among(self.hide_among(reply, some), others)
            }
        }
    }

    /// The reply with its secrets hidden in the places that `picks` accepts, if it is then still a reply. A place is
    /// the path of keys that leads to a text.
    fn hidden(&self, reply: &Reply, picks: &mut impl FnMut(&str) -> bool) -> Option<Reply> {
        let mut tree = serde_json::to_value(reply).ok()?;
        self.hide_below(&mut tree, "", picks);
        serde_json::from_value(tree).ok()
    }

    fn hide_below(&self, value: &mut Value, place: &str, picks: &mut impl FnMut(&str) -> bool) {
        match value {
            Value::String(text) => {
                let hidden = self.hide(text);
                if hidden != *text && picks(place) {
                    *text = hidden;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_below(item, place, picks)),
            Value::Object(members) => {
                for (name, member) in members.iter_mut().filter(|(name, _)| !VERBATIM.contains(&name.as_str())) {
                    self.hide_below(member, &format!("{place}/{name}"), picks);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_in_every_spelling() {
        let secrets = Secrets::new(&[("PW".into(), "p@ss \"wö/rd\"&".into()), ("WORD".into(), "secret".into())]);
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
}
