//! Searches a page's lines.

use std::collections::BTreeMap;

use regex_lite::{Regex, RegexBuilder};
use tabhand_protocol::args::Find;
use tabhand_protocol::{Failure, prefix};

use crate::changes::{brief, places};
use crate::line::{Kind, Line, ancestors, indent, parents, subtree_end};
use crate::memory::Memory;
use crate::text::collapse;

/// How many matches a reply shows unless it is asked for more.
pub const MATCHES: u32 = 20;

/// How many characters are shown on each side of a match in a long text.
const AROUND: usize = 120;

/// How many of the controls inside a match are shown with it.
const CONTROLS: usize = 8;

pub enum Pattern {
    /// In lower case.
    Text(String),
    Regex(Regex),
}

impl Pattern {
    pub fn of(request: &Find) -> Result<Self, Failure> {
        match [&request.text, &request.regex].map(|text| text.as_deref().filter(|text| !text.trim().is_empty())) {
            [Some(text), None] => Ok(Self::text(text)),
            [None, Some(regex)] => Self::regex(regex),
            _ => Err(Failure::argument("text", "or `regex` is required, but not both")),
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(collapse(text).to_lowercase())
    }

    /// Reads `pattern` or `/pattern/flags`.
    pub fn regex(source: &str) -> Result<Self, Failure> {
        let literal = source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        let (pattern, flags) =
            literal.filter(|(_, flags)| flags.chars().all(|c| "gimsu".contains(c))).unwrap_or((source, ""));
        let mut builder = RegexBuilder::new(pattern);
        builder
            .case_insensitive(flags.contains('i'))
            .multi_line(flags.contains('m'))
            .dot_matches_new_line(flags.contains('s'));
        builder.build().map(Self::Regex).map_err(|error| Failure::argument("regex", format!("is not valid: {error}")))
    }

    /// How many characters of `text` come before the first match.
    pub fn position(&self, text: &str) -> Option<usize> {
        match self {
            _ if text.is_empty() => None,
            Self::Text(wanted) => {
                let lower = text.to_lowercase().replace('\u{a0}', " ");
                lower.find(wanted).map(|at| lower[..at].chars().count())
            }
            Self::Regex(regex) => regex.find(text).map(|found| text[..found.start()].chars().count()),
        }
    }

    fn matches(&self, line: &Line) -> bool {
        // A link's value is its URL, and a URL is not what the page says.
        self.position(&line.name).is_some() || (line.role != "link" && self.position(&line.value).is_some())
    }
}

pub struct Found {
    pub total: usize,
    pub shown: usize,
    pub text: String,
    /// How many more lines match behind a modal dialog.
    pub behind: usize,
}

impl Memory {
    pub fn find(&mut self, lines: &[Line], pattern: &Pattern, most: usize, budget: usize) -> Found {
        let parents = parents(lines);
        let matching: Vec<_> = lines.iter().map(|line| !line.behind && pattern.matches(line)).collect();
        // A sentence or row that matches only through one of its links is that link's context.
        let through_child =
            |index: usize| (index + 1..subtree_end(lines, index)).any(|inner| matching[inner] && lines[inner].joined);
        let hits: Vec<_> = (0..lines.len()).filter(|&index| matching[index] && !through_child(index)).collect();

        let mut chosen: BTreeMap<usize, Line> = BTreeMap::new();
        let (mut shown, mut spent) = (0, 0);
        for &hit in hits.iter().take(most) {
            let mut line = Line { value: excerpt(&lines[hit].value, pattern), ..lines[hit].clone() };
            line.kind = if line.kind == Kind::Plain { Kind::Scope } else { line.kind };
            let mut context: Vec<_> = ancestors(&parents, hit).filter(|&above| places(&lines[above])).take(2).collect();
            if !context.iter().any(|&above| !lines[above].name.is_empty()) && line.role != "heading" {
                context.extend((0..hit).rev().take(200).find(|&before| lines[before].role == "heading"));
            }
            // A match in a row is of use with the row's controls, whichever of its cells matched.
            let item = parents[hit].filter(|&parent| matches!(lines[parent].role, "row" | "listitem")).unwrap_or(hit);
            context
                .extend((item + 1..subtree_end(lines, item)).filter(|&inner| lines[inner].is_control()).take(CONTROLS));
            context.retain(|index| !chosen.contains_key(index));

            let group: Vec<_> =
                context.into_iter().map(|index| (index, brief(lines, index))).chain([(hit, line)]).collect();
            spent += group.iter().map(|(_, line)| line.cost()).sum::<usize>();
            if spent > budget {
                break;
            }
            chosen.extend(group);
            shown += 1;
        }

        let mut text = String::new();
        for (&index, line) in &chosen {
            text += &indent(ancestors(&parents, index).filter(|above| chosen.contains_key(above)).count());
            line.write(line.has_ref().then(|| self.refs.show_any(&lines[index])), &mut text);
            text.push('\n');
        }
        let behind = lines.iter().filter(|line| line.behind && pattern.matches(line)).count();
        Found { total: hits.len(), shown, text, behind }
    }
}

fn excerpt(text: &str, pattern: &Pattern) -> String {
    let skipped = prefix(text, pattern.position(text).unwrap_or(0).saturating_sub(AROUND));
    let lead = if skipped.is_empty() { "" } else { "…" };
    format!("{lead}{}", tabhand_protocol::clip(&text[skipped.len()..], 3 * AROUND))
}
