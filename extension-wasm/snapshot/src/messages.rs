//! Messages that came and went between two looks: toasts, alerts, and the browser's own form validation.

use tabhand_protocol::mask::without_cards;
use tabhand_protocol::{Event, Quoted, clip};

use crate::dom::Dom;
use crate::facts::{Flags, Key, Message};
use crate::line::Line;
use crate::memory::Memory;
use crate::restless::Restless;
use crate::text::collapse;

const MOST_MESSAGES: usize = 5;
const MESSAGE_CHARS: usize = 240;

/// Plain text counts as a message if an action has shown it for at least this long.
const READABLE_MS: f64 = 300.0;

impl Memory {
    /// What to tell of them, given the look that follows the one that is remembered.
    pub fn messages(&mut self, dom: &Dom, lines: &[Line]) -> Vec<Event> {
        let mut events = Vec::new();
        if dom.documents().iter().any(|dom| !dom.messages.is_empty()) {
            let restless = Restless::of(dom, &self.activity);
            let all = dom.documents().into_iter().flat_map(|dom| dom.messages.iter().map(|one| (dom.doc, one)));
            let news = all.filter(|&(doc, one)| !restless.holds(Key { doc, node: one.id }) && self.is_news(one, lines));
            let mut texts: Vec<String> = Vec::new();
            for text in news.map(|(_, message)| collapse(&message.text)) {
                // A toast and its parts are one message.
                texts.retain(|other| !text.contains(other.as_str()));
                texts.extend((!texts.iter().any(|other| other.contains(&text))).then_some(text));
            }
            let dropped = texts.drain(..texts.len().saturating_sub(MOST_MESSAGES)).count();
            events.extend((dropped > 0).then_some(Event::Dropped { count: dropped }));
            let masked = texts.into_iter().map(|text| without_cards(&text).unwrap_or(text));
            events.extend(masked.map(|text| Event::Message(Quoted(clip(&text, MESSAGE_CHARS)))));
        }
        let fields = dom.documents().into_iter().flat_map(Dom::nodes);
        for field in fields.filter(|node| node.more().is_some_and(|more| more.reported)) {
            let message = Some(field.error_message()).filter(|message| !message.is_empty());
            let message = Quoted(message.unwrap_or_else(|| "It is not valid.".into()));
            events.push(Event::Invalid { field: self.label(&field.line()), message });
        }
        events
    }

    fn is_news(&self, message: &Message, lines: &[Line]) -> bool {
        let Message { text, came, went, live, floats, popup, controls, .. } = message;
        // A line has its own separators between the parts of a row or a sentence.
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let is_shown = |lines: &[Line], says: fn(&str, &str) -> bool| {
            let seen = lines.iter().filter(|line| !line.flags.has(Flags::FAINT));
            let seen: Vec<_> = seen.flat_map(|line| [letters(&line.name), letters(&line.value)]).collect();
            text.lines().map(letters).all(|part| part.is_empty() || seen.iter().any(|line| says(line, &part)))
        };
        let is_progress = text.ends_with('…') || text.ends_with("...");
        if is_progress || is_shown(lines, |line, part| line == part) {
            return false;
        }
        let is_toast = *floats && *controls <= 2;
        let is_reply = *controls == 0 && went - came >= READABLE_MS && self.activity.was_acting(*came);
        // An element that has only changed its style was there before.
        let stays = |lines| is_shown(lines, |line, part| line.contains(part));
        let is_lasting = || stays(self.baseline.as_deref().unwrap_or_default()) || stays(lines);
        *live || (!popup && (is_toast || is_reply) && !is_lasting())
    }
}
