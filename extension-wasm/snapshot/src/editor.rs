//! Editors: what takes text and is no plain field.

use crate::dom::Node;
use crate::facts::{Editor, Flags};

impl Node<'_> {
    pub(crate) fn code_editor(self) -> Option<Editor> {
        self.more()?.editor
    }

    pub fn is_editor(self) -> bool {
        let is_native = matches!(self.tag(), "input" | "textarea");
        self.has(Flags::EDITABLE)
            || self.code_editor().is_some()
            || (!is_native && matches!(self.role(), "textbox" | "searchbox"))
    }

    /// Whether its text is read from what it draws, in which a tab may be spaces and a wrapped line two.
    pub fn is_drawn_editor(self) -> bool {
        self.code_editor().is_some_and(|editor| editor.is_drawn)
    }

    pub fn is_partly_drawn(self) -> bool {
        self.code_editor().is_some_and(|editor| editor.is_partial)
    }

    pub fn may_hide_tabs(self) -> bool {
        self.code_editor().is_some_and(|editor| editor.may_hide_tabs)
    }

    /// What it holds, for comparing only: it is not masked.
    pub fn editable_text(self) -> String {
        self.without_markup_space(self.unmasked_value())
    }

    /// The text of an editable element, without the white space that only its markup gives it.
    pub(crate) fn without_markup_space(self, text: String) -> String {
        match () {
            () if self.is_text_field() => text,
            () if !self.has(Flags::PRE) || text.trim().is_empty() => text.trim().to_owned(),
            () => text.strip_suffix('\n').unwrap_or(&text).to_owned(),
        }
    }

    /// Whether any of this text would be masked, if the field held it.
    pub fn would_mask(self, text: &str) -> bool {
        self.masked(text).is_some()
    }
}
