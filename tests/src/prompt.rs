//! The person's side of the real consent prompt.

use crate::tab::labelled;
use crate::{Tab, until};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Look,
    Act,
    Full,
}

impl Level {
    fn label(self) -> &'static str {
        match self {
            Self::Look => "Look",
            Self::Act => "Act",
            Self::Full => "Full control",
        }
    }
}

pub struct Prompt {
    pub page: Tab,
}

impl Prompt {
    #[track_caller]
    pub(crate) fn new(page: Tab) -> Self {
        page.until(&format!("{}?.disabled === false", labelled("Allow")));
        Self { page }
    }

    #[track_caller]
    pub fn shows(self, part: &str) -> Self {
        let text = self.page.text();
        assert!(text.contains(part), "the prompt lacks {part:?}:\n{text}");
        self
    }

    #[track_caller]
    pub fn preselects(self, level: Level) -> Self {
        self.page.holds(&format!("{}.control.checked", labelled(level.label())), true);
        self
    }

    #[track_caller]
    pub fn level(self, level: Level) -> Self {
        self.tick(level.label())
    }

    #[track_caller]
    pub fn any_site(self) -> Self {
        self.tick("Any site in this tab")
    }

    #[track_caller]
    pub fn remember(self) -> Self {
        self.tick("Remember for this site")
    }

    #[track_caller]
    fn tick(self, label: &str) -> Self {
        self.page.click_text(label);
        self.page.until(&format!("{}.control.checked", labelled(label)));
        self
    }

    #[track_caller]
    pub fn allow(self) {
        self.answer("Allow");
    }

    #[track_caller]
    pub fn deny(self) {
        self.answer("Deny");
    }

    #[track_caller]
    fn answer(self, button: &str) {
        self.page.click_text(button);
        until("the prompt to close", || !self.page.is_open());
    }
}
