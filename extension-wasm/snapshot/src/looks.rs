//! What the eye sees and the markup does not say: text made by CSS, drawn ticks and boxes, and what ARIA hides wrongly.

use tabhand_protocol::clip;

use crate::dom::Node;
use crate::facts::{Fact, Flags};
use crate::role;
use crate::text::{collapse, css_content, words};

/// Generated text without a letter or a digit is decoration, unless it has one of these.
const SIGNS: &str = "+-−±*✓✔✕✖✗✘×★☆☐☑☒$€£¥%!?▲▼↑↓";

/// How far inside a control its tick or box is looked for, and how large a part is compared with its neighbours.
const NEAR_NODES: usize = 30;

/// Turns each `content` value into its text. What says nothing to the eye is hidden, and still counts in names.
pub fn read_generated(facts: &mut [Fact]) {
    let mut is_editable = vec![false; facts.len()];
    for (index, fact) in facts.iter_mut().enumerate() {
        // In an editor it is a placeholder, and no part of the value.
        is_editable[index] = fact.flags.has(Flags::EDITABLE) || fact.parent.is_some_and(|parent| is_editable[parent]);
        if fact.flags.has(Flags::GENERATED) {
            let text = css_content(&fact.text);
            let says = text.contains(|c: char| c.is_alphanumeric() || SIGNS.contains(c));
            fact.flags.set(Flags::HIDDEN, !says || is_editable[index] || fact.flags.has(Flags::FAINT));
            fact.text = if fact.flags.has(Flags::BLOCK) { format!(" {text} ") } else { text };
        }
    }
}

impl<'a> Node<'a> {
    /// The parts of a control that are not another control's.
    fn own_parts(self) -> impl Iterator<Item = Self> {
        self.walk(|inner| inner.is_rendered() && !role::is_control(inner.role())).take(NEAR_NODES)
    }

    /// The last word of each of its classes, and its `data-state`. `peer-checked:block` says what would be.
    fn style_words(self) -> impl Iterator<Item = String> {
        let classes = self.attr("class").unwrap_or_default().split_whitespace().filter(|class| !class.contains(':'));
        let last = |class| {
            let mut words = words(class);
            words.pop().filter(|_| !words.iter().any(|word| matches!(word.as_str(), "un" | "not" | "no" | "non")))
        };
        let marked = self.attr("data-checked").filter(|value| *value != "false").map(|_| "checked");
        classes.chain(self.attr("data-state")).chain(marked).filter_map(last)
    }

    /// For a control that declares no state, the one that it is drawn in.
    pub(crate) fn drawn_state(self, role: &str) -> Option<String> {
        let declares = |node: Node| node.is_checkable() || node.is_selected() || node.attr("aria-current").is_some();
        let holds_box = || self.and_descendants().take(NEAR_NODES).any(Node::is_checkable);
        if declares(self) || self.is_text_field() || self.attr("aria-expanded").is_some() || holds_box() {
            return None;
        }
        let is_styled = |part: Node| part.style_words().any(|word| word == "checked" || word == "ticked");
        let has_tick = self.own_parts().any(|part| part.has(Flags::TICK));
        if self.own_parts().any(is_styled) || (has_tick && role != "button") {
            return Some("ticked".into());
        }
        let filled = || self.own_parts().find_map(|part| part.more()?.filled);
        let styled = self.style_words().find(|word| matches!(word.as_str(), "selected" | "active" | "on"));
        let styled = styled.filter(|_| self.attr("aria-selected").is_none()).map(|word| format!("styled={word}"));
        let drawn = if has_tick { Some("tick") } else { filled().map(|is| if is { "filled" } else { "empty" }) };
        drawn.map(|drawn| format!("drawn={drawn}")).or(styled)
    }

    /// For a line in a drawing, the words of what it joins.
    pub(crate) fn joins(self) -> Option<String> {
        let [from, to] = self.more()?.ends[..] else { return None };
        let root = self.and_ancestors().find(|above| above.tag() == "svg")?;
        let words = |id| {
            let end = root.and_descendants().find(|node| node.fact().id == id)?;
            let text =
                end.and_ancestors().take(4).map(|above| collapse(&above.text())).find(|text| !text.is_empty())?;
            Some(clip(&text, 40))
        };
        Some(format!("from {} to {}", words(from)?, words(to)?))
    }

    /// Whether it is a tick that stands for itself, as in a table of features. A control's is told as its state.
    pub(crate) fn is_lone_tick(self) -> bool {
        let is_control = |node: Node| {
            node.has(Flags::POINTER | Flags::LISTENS) || node.tag() == "label" || role::is_control(node.role())
        };
        let has_box = |node: Node| node.size() <= NEAR_NODES && node.and_descendants().any(Node::is_checkable);
        self.has(Flags::TICK) && !self.and_ancestors().take(5).any(is_control) && !self.parent().is_some_and(has_box)
    }

    /// Whether it is `aria-hidden`, and yet shows more than what stands beside it for screen readers.
    pub(crate) fn is_wrongly_hidden(self) -> bool {
        let letters = |nodes: &mut dyn Iterator<Item = Self>| -> String {
            let texts = nodes.flat_map(|node| [node.fact().text.as_str(), node.attr("aria-label").unwrap_or_default()]);
            texts.flat_map(str::chars).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
        };
        let is_repeated = |parent: Self| {
            let spoken = letters(&mut parent.walk(|node| !node.is_true("aria-hidden")));
            let own = letters(&mut self.and_descendants());
            !own.is_empty() && spoken.contains(&own) && (own.len() > 3 || spoken.len() < 5 * own.len())
        };
        self.has(Flags::EXPOSED) && !self.parent().filter(|parent| parent.size() <= NEAR_NODES).is_some_and(is_repeated)
    }
}
