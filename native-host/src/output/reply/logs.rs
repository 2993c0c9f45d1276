//! Words for the network and console logs.

use itertools::Itertools;
use tabhand_protocol::args::ConsoleLevel;
use tabhand_protocol::{
    ConsoleMessage, LogNotes, Operation, RequestLine, RuleUse, bare_or_quoted, clip, counted, quote, width,
};

use super::content::saved_or;
use super::fitting;
use crate::output::report::SavedFile;

/// Room for the lines that say what was left out.
pub(super) const NOTES_CHARS: usize = 700;

/// The longest URL in a list.
const URL_CHARS: usize = 300;

/// The most failures of earlier pages that a list adds.
const EARLIER_FAILURES: usize = 10;

/// What came of a request: `500`, `302 → 13`, `failed (net::ERR_FAILED)`.
fn fate(line: &RequestLine) -> String {
    let status = line.status.map(|status| status.to_string());
    let error = line.error.as_deref().map(|error| format!("failed ({})", bare_or_quoted(error)));
    let next = line.redirected_to.map(|next| format!("→ {next}"));
    let open = line.ms.is_none().then(|| if status.is_some() { "open" } else { "pending" }.to_owned());
    let source =
        line.source.as_ref().map(|source| format!("from {}", if source == "rule" { "a rule" } else { source }));
    let words: Vec<_> = [status, error, next, open, source].into_iter().flatten().collect();
    if words.is_empty() { "unanswered".into() } else { words.join(" ") }
}

/// A request with as little as tells it apart, for an action's reply.
pub(super) fn mention(line: &RequestLine) -> String {
    let path = line.url.splitn(4, '/').nth(3).unwrap_or_default().split('?').next().unwrap_or_default();
    let (method, path) = (bare_or_quoted(&line.method), bare_or_quoted(&clip(&format!("/{path}"), 80)));
    format!("{}. {method} {path} {}", line.index, fate(line))
}

pub(super) fn request_line(line: &RequestLine, longest: usize) -> String {
    let ms =
        line.ms.filter(|_| line.status.is_some() || line.failed()).map_or(String::new(), |ms| format!(", {ms:.0} ms"));
    let messages = if line.messages > 0 { format!(", {}", counted(line.messages, "message")) } else { String::new() };
    let (method, url) = (bare_or_quoted(&line.method), bare_or_quoted(&clip(&line.url, longest)));
    format!("{}. [{method}] {url} => {}, {}{ms}{messages}", line.index, fate(line), line.kind)
}

pub(super) fn console_line(ConsoleMessage { seq, level, text, position, count }: &ConsoleMessage) -> String {
    let level = format!("{level:?}").to_lowercase();
    // The lines of a stack trace are indented, so that none can pass for a message.
    let text: Vec<_> = text.lines().map(|line| bare_or_quoted(line.trim())).collect();
    let (first, rest) = text.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
    let rest = if matches!(rest, [only] if !position.is_empty() && only.contains(position)) { &[] } else { rest };
    let count = if *count > 1 { format!(" (×{count})") } else { String::new() };
    let position = if position.is_empty() { String::new() } else { format!(" @ {}", bare_or_quoted(position)) };
    let trace: String = rest.iter().map(|line| format!("\n    {line}")).collect();
    format!("{seq}. [{level}]{count} {first}{position}{trace}")
}

/// A log's entries, each with its number and how much it matters.
struct Listing<'a> {
    entries: Vec<(u64, u8, String)>,
    noun: &'static str,
    /// What `LogNotes::minor` counts, and the argument that shows those.
    minor: (&'static str, &'static str),
    is_incremental: bool,
    notes: &'a LogNotes,
}

impl Listing<'_> {
    /// Keeps what fits. An incremental reading keeps the oldest, so that it can go on; any other, the worst and newest.
    fn fit(&mut self, room: usize) -> usize {
        let mut order: Vec<_> = (0..self.entries.len()).collect();
        if !self.is_incremental {
            order.sort_by_key(|&index| std::cmp::Reverse((self.entries[index].1, index)));
        }
        let count = fitting(&order, room, |&&index| width(&self.entries[index].2) + 1).len();
        let mut kept: Vec<_> = order[..count.max(1).min(order.len())].to_vec();
        kept.sort_unstable();
        let cut = self.entries.len() - kept.len();
        self.entries = kept.into_iter().map(|index| std::mem::take(&mut self.entries[index])).collect();
        cut
    }

    fn text(mut self, file: Option<&SavedFile>, room: usize) -> String {
        let cut = if file.is_none() { self.fit(room.saturating_sub(NOTES_CHARS)) } else { 0 };
        let body = saved_or(file, || self.entries.iter().map(|(.., line)| format!("{line}\n")).collect());
        format!("{}\n{body}", self.summary(cut)).trim_end().to_owned()
    }

    fn summary(&self, cut: usize) -> String {
        let (notes, noun) = (self.notes, self.noun);
        let shown = self.entries.last().map(|entry| entry.0).filter(|_| cut > 0 && self.is_incremental);
        let go_on = shown.unwrap_or(notes.last);
        let mut said = vec![format!("{}. Go on with sinceSeq={go_on}.", counted(self.entries.len(), noun))];
        let mut count = |number: usize, words: &str| said.extend((number > 0).then(|| format!("{number} {words}.")));
        let advice = if notes.cleared { "" } else { ": narrow the call, or pass `filename`" };
        count(cut, &format!("more did not fit{advice}"));
        count(notes.minor, &format!("{} left out: pass {}", self.minor.0, self.minor.1));
        count(notes.earlier, "from earlier pages left out: pass all=true");
        said.extend(gaps(notes));
        said.extend(notes.cleared.then(|| "The log is now empty.".into()));
        said.join(" ")
    }
}

fn gaps(notes: &LogNotes) -> impl Iterator<Item = String> {
    let dropped = (notes.dropped > 0).then(|| format!("{} dropped when the log was full.", notes.dropped));
    let unwatched = (notes.unwatched_s > 0)
        .then(|| format!("The tab went unwatched for {} s while you were idle.", notes.unwatched_s));
    dropped.into_iter().chain(unwatched)
}

pub(super) fn requests(
    operation: &Operation,
    lines: &[RequestLine],
    earlier: &[RequestLine],
    notes: &LogNotes,
    file: Option<&SavedFile>,
    room: usize,
) -> String {
    let (unsaid, earlier) = earlier.split_at(earlier.len().saturating_sub(EARLIER_FAILURES));
    let failures: String = earlier.iter().map(|line| format!("\n{}", request_line(line, URL_CHARS))).collect();
    let listing = Listing {
        entries: lines.iter().map(|line| (line.index, line.failed().into(), request_line(line, URL_CHARS))).collect(),
        noun: "request",
        minor: ("static", "static=true"),
        is_incremental: matches!(operation, Operation::NetworkRequests(list) if list.since_seq.is_some()),
        notes: &LogNotes { earlier: notes.earlier + unsaid.len(), ..notes.clone() },
    };
    let text = listing.text(file, room.saturating_sub(width(&failures)));
    if failures.is_empty() { text } else { format!("{text}\nFailed on earlier pages:{failures}") }
}

pub(super) fn console(
    operation: &Operation,
    messages: &[ConsoleMessage],
    notes: &LogNotes,
    file: Option<&SavedFile>,
    room: usize,
) -> String {
    let weight = |message: &ConsoleMessage| ConsoleLevel::Debug as u8 - message.level as u8;
    let listing = Listing {
        entries: messages.iter().map(|message| (message.seq, weight(message), console_line(message))).collect(),
        noun: "message",
        minor: ("below the level", "a lower `level`"),
        is_incremental: matches!(operation, Operation::ConsoleMessages(list) if list.since_seq.is_some()),
        notes,
    };
    listing.text(file, room)
}

pub(super) fn not_archived(notes: &LogNotes) -> String {
    let ungranted = (notes.earlier > 0)
        .then(|| format!("{} left out: they are from sites on which you lack Full control.", notes.earlier));
    ungranted.into_iter().chain(gaps(notes)).map(|sentence| format!(" {sentence}")).collect()
}

pub(super) fn rules(operation: &Operation, rules: &[RuleUse], removed: usize) -> String {
    let line = |RuleUse { rule, hits }: &RuleUse| {
        let mut names = rule.headers.iter().flatten().map(|header| header.split(':').next().unwrap_or_default());
        let does = [
            rule.mocks().then(|| format!("answers {}", rule.status.unwrap_or(200))),
            rule.body.as_deref().map(quote),
            (rule.block == Some(true)).then(|| "blocks".into()),
            rule.redirect.as_deref().map(|to| format!("redirects to {}", quote(to))),
            rule.headers.as_ref().map(|_| format!("sets {}", names.join(", "))),
            rule.remove_headers.as_deref().map(|names| format!("removes {}", bare_or_quoted(names))),
        ];
        let method = rule.method.as_deref().map_or(String::new(), |method| format!("{} ", bare_or_quoted(method)));
        let does = does.into_iter().flatten().join(" ");
        format!("\n- {method}{} {does} ({})", quote(&rule.pattern), counted(*hits as usize, "hit"))
    };
    let (lead, shown) = match operation {
        Operation::Route(_) => ("Added a rule. ".into(), &rules[rules.len().saturating_sub(1)..]),
        Operation::Unroute(_) => (format!("Removed {}. ", counted(removed, "rule")), rules),
        _ => (String::new(), rules),
    };
    format!("{lead}The tab has {}.{}", counted(rules.len(), "rule"), shown.iter().map(line).collect::<String>())
}
