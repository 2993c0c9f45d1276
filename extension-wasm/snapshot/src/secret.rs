//! Which fields hold a value that the agent must not be shown.

use tabhand_protocol::mask::{Clues, MASK, without_cards};

use crate::dom::Node;
use crate::facts::{Flags, Past, Split, SplitBox};

const AUTOCOMPLETE: &str =
    "current-password new-password one-time-code cc-number cc-csc cc-exp cc-exp-month cc-exp-year";

/// Longer words before a field are a sentence that may be about anything, and no label.
const CAPTION_CHARS: usize = 32;

impl Node<'_> {
    /// Whether this is a field that is for a secret, or that has a card number in it.
    pub fn is_secret(self) -> bool {
        self.is_field() && (self.is_for_a_secret() || self.masked_cards(&self.unmasked_value()).is_some())
    }

    /// Whether its value is its content, as in an editable element.
    pub(crate) fn holds_its_text(self) -> bool {
        let is_native = matches!(self.tag(), "input" | "textarea");
        !is_native && (self.has(Flags::EDITABLE) || self.attr("role") == Some("textbox"))
    }

    /// Whether it holds a value that is typed, or chosen from a native list.
    pub fn is_field(self) -> bool {
        let is_typed = self.is_text_field() && !matches!(self.input_type(), "range" | "color");
        is_typed || self.tag() == "select" || self.holds_its_text()
    }

    /// `value` as the agent may see it, if that differs.
    pub(crate) fn masked(self, value: &str) -> Option<String> {
        if !value.trim().is_empty() && self.is_for_a_secret() { Some(MASK.into()) } else { self.masked_cards(value) }
    }

    fn masked_cards(self, value: &str) -> Option<String> {
        // One order number in ten has a card's check digit.
        self.is_field().then(|| without_cards(value))?.filter(|_| !self.clues().ordinary)
    }

    fn is_for_a_secret(self) -> bool {
        if !self.is_field() {
            return false;
        }
        let autocomplete = self.attr("autocomplete").unwrap_or_default().to_ascii_lowercase();
        let is_declared = |token| AUTOCOMPLETE.split(' ').any(|secret| secret == token);
        let conceals =
            |past: &Past| matches!(past, Past::Password | Past::Discs | Past::TypedInHandover | Past::SameValue);
        if self.more().is_some_and(|more| more.past.iter().any(conceals))
            || autocomplete.split_ascii_whitespace().any(is_declared)
        {
            return true;
        }
        let (clues, value) = (self.clues(), &self.fact().text);
        match self.tag() {
            // A list named "Token" or "Two-factor" offers kinds, unless its choices are digits or single letters.
            "select" => {
                let is_code = value.chars().count() == 1 || value.contains(|c: char| c.is_ascii_digit());
                clues.expiry || (clues.name_a_secret() && is_code)
            }
            _ if self.input_type() == "email" || self.role() == "searchbox" => false,
            _ if clues.name_a_secret() => true,
            _ => !clues.ordinary && self.more().and_then(|more| more.split.as_ref()).is_some_and(Split::is_secret),
        }
    }

    /// What its names and labels say, or else the words before it.
    fn clues(self) -> Clues {
        let labels = self.related(|more| &more.labels).chain(self.related(|more| &more.labelledby));
        let mut names: Vec<_> =
            labels.map(Node::label_text).chain(self.attr("aria-label").map(str::to_owned)).collect();
        let is_labelled = names.iter().any(|name| !name.trim().is_empty());
        let attributes = ["name", "id", "title", "placeholder", "aria-placeholder", "autocomplete"];
        names.extend(attributes.into_iter().filter_map(|name| self.attr(name)).map(str::to_owned));
        let own = Clues::of(&names);
        match self.more().map(|more| &more.caption).filter(|caption| caption.chars().count() <= CAPTION_CHARS) {
            Some(caption) if !is_labelled && !own.ordinary && !own.topic => Clues::of(names.iter().chain([caption])),
            _ => own,
        }
    }

    /// A label's text, without the options of a list inside it.
    fn label_text(self) -> String {
        let parts = self.walk(|node| node.tag() != "select" && !node.holds_its_text()).map(|node| match node.tag() {
            "" => node.fact().text.as_str(),
            _ if node.has(Flags::BLOCK) => "\n",
            _ => " ",
        });
        parts.collect()
    }
}

impl Split {
    fn is_secret(&self) -> bool {
        let all = |holds: &dyn Fn(&SplitBox) -> bool| self.boxes.iter().all(holds);
        let Some(first) = self.boxes.first() else { return false };
        let clues = Clues::of(self.boxes.iter().map(|part| &part.names).chain([&self.caption]));
        let stem = |part: &SplitBox| part.names.replace(|c: char| !c.is_alphabetic(), "");
        let are_named_alike = all(&|part| stem(part) == stem(first));
        let are_short = all(&|part| (1..=8).contains(&part.max_length));
        if clues.name_a_secret() && (are_short || (are_named_alike && self.boxes.len() > 2)) {
            return true;
        }
        let values: Vec<_> = self.boxes.iter().map(|part| part.value.as_str()).collect();
        let is_digit = |value: &str| value.len() == 1 && value.starts_with(|c: char| c.is_ascii_digit());
        // A script may keep each box to one digit, where the markup does not.
        let hold_digits = is_digit(&first.value) && all(&|part| part.value.is_empty() || is_digit(&part.value));
        let is_code = values.len() >= 4 && (all(&|part| part.max_length == 1) || (are_named_alike && hold_digits));
        let lengths: Vec<_> = self.boxes.iter().map(|part| part.max_length).collect();
        // The check digit comes last, when the other boxes have been filled for some time.
        let is_card_begun = matches!(lengths[..], [4, 4, 4, 4] | [4, 6, 5])
            && !all(&|part| part.value.len() as i64 == part.max_length)
            && all(&|part| part.value.bytes().all(|byte| byte.is_ascii_digit()));
        let is_card = all(&|part| part.value.len() <= 8) && without_cards(&values.join(" ")).is_some();
        !clues.ordinary && (is_code || is_card_begun || is_card)
    }
}

/// Whether a label or a question asks for a password, a code or a card.
pub fn asks_for_secret(text: &str) -> bool {
    Clues::of([text]).name_a_secret()
}
