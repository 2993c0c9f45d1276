//! What an element means to an agent that was shown it, so that a ref cannot come to mean something else unnoticed.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::dom::Node;
use crate::facts::{Flags, NodeId};
use crate::line::{Line, digest};
use crate::role;
use crate::text::collapse;

/// The most nodes in a record. Anything larger is a part of the page, not an item in it.
pub const RECORD_NODES: usize = 300;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Meaning {
    /// A digest of role and name. `None` where too little was gathered to tell.
    pub own: Option<u64>,
    /// The same for a control, without the numbers in its name. "Basket (1)" is still "Basket".
    pub purpose: Option<u64>,
    pub record: Option<Record>,
}

/// The row, list item or card that an element belongs to. "Delete" means little without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Record {
    pub node: NodeId,
    /// A digest of what tells it from its neighbours: its key attributes, its first words and its first number.
    pub identity: u64,
    /// A digest of all its text but the numbers, which may be live.
    pub words: u64,
    /// A digest of all its text and field values, with fixed times such as 09:00.
    pub content: u64,
    /// Another record on the page has the same identity, so only their content tells them apart.
    pub has_twin: bool,
}

impl Record {
    /// Whether the same element now shows another record.
    pub fn is_replaced_by(self, now: Self) -> bool {
        self.identity != now.identity || (self.has_twin && self.content != now.content)
    }
}

/// Marks the records whose identity is not theirs alone.
pub fn mark_twins(lines: &mut [Line]) {
    let mut first: HashMap<u64, (NodeId, bool)> = HashMap::new();
    for record in lines.iter().filter_map(|line| line.meaning.record) {
        let (node, shared) = first.entry(record.identity).or_insert((record.node, false));
        *shared |= *node != record.node;
    }
    for record in lines.iter_mut().filter_map(|line| line.meaning.record.as_mut()) {
        record.has_twin = first.get(&record.identity).is_some_and(|(_, shared)| *shared);
    }
}

pub fn of(node: Node, role: &str, name: &str, record: Option<Record>) -> Meaning {
    // Whether a plain element is known to be clickable, and so has a name, can change without the page changing.
    let is_unknown = node.is_partial() || (role::is_wrapper(role) && name.is_empty());
    let name = (!is_unknown).then(|| without_times(name));
    let letters = |name: &String| digest((role, name.chars().filter(|c| c.is_alphabetic()).collect::<String>()));
    let purpose = name.as_ref().filter(|_| role::is_control(role) || role::is_wrapper(role)).map(letters);
    Meaning { own: name.map(|name| digest((role, name))), purpose, record }
}

/// The element that is the record around `node`.
pub fn record_holder<'a>(node: Node<'a>) -> Option<Node<'a>> {
    let small = || node.and_ancestors().take_while(|above| above.size() <= RECORD_NODES && !above.is_partial());
    let is_item = |above: &Node| {
        matches!(above.tag(), "tr" | "li" | "article")
            || matches!(above.attr("role"), Some("row" | "listitem" | "article" | "option" | "treeitem"))
    };
    // A list of actions inside a row is no record of its own.
    let items = || small().take(10).filter(is_item);
    let row = items().find(|item| item.role() == "row" || item.role() == "article");
    row.or_else(|| items().next()).or_else(|| small().take(6).skip(1).filter(|above| above.has(Flags::REPEATED)).last())
}

pub fn record(holder: Node) -> Record {
    // Controls say what can be done, or hold what is being typed. Times tick.
    let tells = |node: Node| {
        !node.has(Flags::HIDDEN | Flags::EDITABLE)
            && node.attr("aria-live").is_none()
            && !matches!(node.tag(), "time" | "button" | "select" | "textarea")
            && !matches!(node.attr("role"), Some("timer" | "button" | "menu" | "tooltip" | "listbox"))
    };
    // Frameworks split `{n} seconds ago` over several text nodes, so each element's own text is joined first.
    let own_text = |node: Node| {
        node.children().filter(|child| child.is_text()).map(|child| child.fact().text.as_str()).collect::<String>()
    };
    let texts: Vec<_> = holder.walk(tells).map(own_text).filter(|text| !text.trim().is_empty()).collect();
    let timeless = without_times(&texts.join("\n"));
    let pieces: Vec<_> = timeless.lines().map(collapse).filter(|piece| !piece.is_empty()).collect();

    let keys: Vec<_> = holder.fact().attributes.iter().filter(|(name, _)| is_key_attribute(name)).collect();
    let first_words = pieces.iter().find(|piece| piece.contains(char::is_alphabetic));
    let first_number = pieces.iter().find(|piece| piece.contains(|c: char| c.is_ascii_digit()) && !is_amount(piece));
    let words: String = pieces.concat().chars().filter(|c| c.is_alphabetic()).collect();
    // A clock with seconds, or an age, ticks. One without is more likely an appointment.
    let is_fixed = |text: &String| text.matches(':').count() == 1 || without_times(text) == *text;
    let times = holder.walk(|node| !node.has(Flags::HIDDEN)).filter(|node| node.tag() == "time").map(own_text);
    let fixed: Vec<_> = texts.iter().cloned().chain(times).filter(is_fixed).collect();
    let values: Vec<_> = holder
        .and_descendants()
        .filter(|node| !node.is_text())
        .map(|node| &node.fact().text)
        .filter(|value| !value.is_empty())
        .collect();
    Record {
        node: holder.fact().id,
        identity: digest((keys, first_words, first_number)),
        words: digest(words),
        content: digest((&pieces, fixed, values)),
        has_twin: false,
    }
}

fn is_key_attribute(name: &str) -> bool {
    name.starts_with("data-") && (name.ends_with("-id") || name.ends_with("-key"))
}

/// A price, a percentage or a measurement, which can change while the record stays the same.
fn is_amount(piece: &str) -> bool {
    let number = piece.trim_matches(['$', '€', '£', '¥', '%', '+', '-', ' ']);
    let is_one_number = number.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
    is_one_number && (number.matches('.').count() == 1 || piece.contains(['$', '€', '£', '¥', '%']))
}

/// `text` without clock times, timestamps, ages and countdowns.
fn without_times(text: &str) -> String {
    const TIMES: &str = concat!(
        r"(?i)(\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(:\d\d)?([.,]\d+)?Z?(\s?[ap]\.?m\b\.?)?",
        r"|\b(in\s+)?(about\s+|less than\s+)?(\d+([.,]\d+)?\s*|an?\s+|a few\s+)",
        r"(ms|secs?|seconds?|mins?|minutes?|hrs?|hours?|days?)\b(\s+ago)?",
        r"|\b\d+([.,]\d+)?\s?(?-i:[smhd])\b(\s+ago)?",
        r"|\b1\d{12}\b|\b(just now|moments ago|yesterday)\b",
    );
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(TIMES).ok());
    match may_hold_a_time(text).then(|| PATTERN.as_ref()).flatten() {
        Some(pattern) => pattern.replace_all(text, "").into_owned(),
        None => text.to_owned(),
    }
}

/// Spares most text the pattern, which costs about a microsecond a character.
fn may_hold_a_time(text: &str) -> bool {
    const WORDS: [&str; 11] = ["ms", "sec", "second", "min", "minute", "hr", "hour", "day", "now", "ago", "yesterday"];
    let is_digit = |c: char| c.is_ascii_digit();
    if !text.contains(is_digit) && !["ago", "ust now", "esterday"].iter().any(|word| text.contains(word)) {
        return false;
    }
    let is_listed = |word: &str| WORDS.iter().any(|listed| word.eq_ignore_ascii_case(listed));
    let is_unit = |word: &str| is_listed(word) || word.strip_suffix(['s', 'S']).is_some_and(is_listed);
    let ends_a_number = |(at, _)| text[..at].trim_end().ends_with(is_digit);
    text.match_indices([':', 's', 'm', 'h', 'd']).any(ends_a_number)
        || text.split(|c| !is_digit(c)).any(|digits| digits.len() == 13)
        || text.split(|c: char| !c.is_ascii_alphabetic()).any(is_unit)
}

#[cfg(test)]
mod tests {
    use super::without_times;

    #[test]
    fn times_go_and_other_numbers_stay() {
        for time in [
            "12:03",
            "9:59:01 PM",
            "2026-01-02T03:04:05.678Z",
            "3s ago",
            "in 5 minutes",
            "a few seconds ago",
            "just now",
            "2 HOURS ago",
            "1.5 h",
            "yesterday",
            "1767225600000",
        ] {
            assert_eq!(without_times(&format!("Seen {time}")), "Seen ", "{time}");
        }
        for text in ["Order 17", "Pay $10.50", "3 kettles", "Room 4D", "2026-01-02"] {
            assert_eq!(without_times(text), text);
        }
    }
}
