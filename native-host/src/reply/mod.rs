//! The one place where a reply becomes text: its sections, and its budget.

mod content;
mod event;
mod exchange;
mod logs;
mod outcome;
mod records;
mod stored;

use tabhand_protocol::mask::masked;
use tabhand_protocol::{Failure, Image, Page, Place, Quoted, Reply, Step, TabId, bare_or_quoted, clip, prefix, width};

use crate::codegen;
use crate::config::Language;
use crate::files::Workspace;
use crate::secrets::Secrets;

/// The longest URL that the Page section shows.
const URL_CHARS: usize = 500;

/// What the MCP client gets.
#[derive(Debug, Default)]
pub struct Answer {
    pub text: String,
    pub images: Vec<Image>,
    /// The code, if the call failed.
    pub error: Option<&'static str>,
}

impl Answer {
    pub fn failed(failure: &Failure) -> Self {
        Self { text: format!("### Error\n{}", coded(failure)), images: Vec::new(), error: Some(failure.code()) }
    }
}

fn coded(failure: &Failure) -> String {
    format!("{}: {failure}", failure.code())
}

pub struct Wording<'a> {
    pub tab_name: &'a (dyn Fn(TabId) -> String + Sync),
    pub workspace: &'a Workspace,
    pub budget: usize,
    /// The language in which each reply gives its Playwright code.
    pub language: Option<Language>,
    pub secrets: &'a Secrets,
}

impl Wording<'_> {
    pub fn answer(&self, steps: &[Step], batch: bool, reply: Reply) -> Answer {
        let reply = self.secrets.hide_in(reply);
        let code = self.language.map(|language| codegen::lines(language, steps, &reply, self.secrets));
        let events: Vec<_> = reply.events.iter().map(|event| format!("- {}", self.event(event))).collect();
        let mut sections = [
            ("Result", String::new()),
            ("Code", code.unwrap_or_default()),
            ("Page", reply.page.map(|page| self.page(&page)).unwrap_or_default()),
            ("Changes", reply.changes.unwrap_or_default()),
            ("Snapshot", reply.snapshot.unwrap_or_default()),
            ("Events", events.join("\n")),
        ];
        let used: usize = sections.iter().map(|(heading, body)| heading.len() + width(body) + 6).sum();
        let readers = steps.iter().filter(|step| content::is_paged(&step.operation)).count().max(1);
        let room = self.budget.saturating_sub(used + 100 * steps.len()).max(self.budget / 8) / readers;

        let mut answer = Answer::default();
        let mut lines = Vec::new();
        for (index, (step, result)) in steps.iter().zip(reply.results).enumerate() {
            let said = result.and_then(|outcome| {
                answer.error = answer.error.or(outcome.failure().map(Failure::code));
                self.outcome(&step.operation, outcome, room, &mut answer.images)
            });
            answer.error = answer.error.or(said.as_ref().err().map(Failure::code));
            let text = said.unwrap_or_else(|failure| coded(&failure));
            lines.push(if batch { format!("{}. {}: {text}", index + 1, step.operation.tool().name) } else { text });
        }
        if let (true, Some(code)) = (batch, answer.error) {
            let rest = match steps.len() - lines.len() {
                0 => String::new(),
                1 => " The last step did not run.".into(),
                left => format!(" The {left} steps after it did not run."),
            };
            lines.insert(0, format!("{code}: The batch stopped at step {} of {}.{rest}", lines.len(), steps.len()));
        }
        sections[0] = (if answer.error.is_some() { "Error" } else { "Result" }, lines.join("\n"));
        // A step's own arguments come back in some words.
        answer.text = within_budget(sections.map(|(heading, body)| (heading, self.secrets.hide(&body))), self.budget);
        answer
    }

    fn page(&self, page: &Page) -> String {
        let name = (self.tab_name)(page.tab);
        match &page.place {
            Place::Granted { title, url } => {
                format!("{name} {} {}", Quoted(masked(&title.0)), bare_or_quoted(&clip(&masked(url), URL_CHARS)))
            }
            Place::Elsewhere { site, is_barred: true } => format!("{name} is on {site}, where you may not work."),
            Place::Elsewhere { site, .. } => {
                format!("{name} is on {site}, which your grant does not cover. A call on it asks the person.")
            }
            Place::Paused => format!("{name} is paused by the person."),
        }
    }
}

/// Joins the sections. The worker budgets snapshots itself; this cut is for whatever still does not fit.
fn within_budget<const N: usize>(mut sections: [(&str, String); N], budget: usize) -> String {
    loop {
        let present = sections.iter().filter(|(_, body)| !body.is_empty());
        let text = present.map(|(heading, body)| format!("### {heading}\n{body}")).collect::<Vec<_>>().join("\n");
        let excess = width(&text).saturating_sub(budget);
        let Some((_, longest)) = sections.iter_mut().max_by_key(|(_, body)| body.len()).filter(|_| excess > 0) else {
            return text;
        };
        let length = longest.chars().count();
        let kept = prefix(longest, length.saturating_sub(excess + 150));
        let kept = kept.rsplit_once('\n').map_or(kept, |(whole_lines, _)| whole_lines);
        let cut = length - kept.chars().count();
        *longest = format!("{kept}\n… {cut} more characters did not fit. Call the tool alone, or with `filename`.");
    }
}

/// The first of `items` whose widths together fit in `room`.
fn fitting<T>(items: impl IntoIterator<Item = T>, mut room: usize, width: impl Fn(&T) -> usize) -> Vec<T> {
    items.into_iter().take_while(|item| room.checked_sub(width(item)).map(|rest| room = rest).is_some()).collect()
}

/// A character of JSON, in a form that reads as no line break. Such a one can only be in a string, where an escape
/// means the same.
fn escaped(c: char) -> String {
    if tabhand_protocol::is_disruptive(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_section_gives_way() {
        let sections =
            [("Result", "Done".into()), ("Changes", "+ - text: 😀\n".repeat(900)), ("Events", "- one".into())];
        let text = within_budget(sections, 4000);
        assert!(width(&text) <= 4000);
        assert!(text.starts_with("### Result\nDone\n### Changes\n+ - text: 😀\n"));
        assert!(text.ends_with("or with `filename`.\n### Events\n- one"));
    }
}
