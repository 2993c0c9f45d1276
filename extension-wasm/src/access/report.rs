use tabhand_protocol::Event;

/// What a call's reply will say about the page.
#[derive(Default)]
pub struct Report {
    pub changes: Vec<String>,
    pub snapshot: Option<String>,
    pub events: Vec<Event>,
    /// The ids of the requests that its actions have set off.
    pub requests: Vec<String>,
    /// The title and URL as last seen.
    pub page: Option<(String, String)>,
    pub follow: Follow,
    /// The agent asked for scrolling, so what came into view is told even if no event has told of it.
    pub scrolled: bool,
    /// The scrolling was only to reach an element, so what came into view is no news.
    pub scrolled_to_act: bool,
    /// The characters that the steps' own results take.
    pub spent: usize,
    /// The bytes of the PDFs that go with it.
    pub pdf_bytes: usize,
}

/// What to do after the last step.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Follow {
    #[default]
    Changes,
    Snapshot,
    /// Take the page as it is now for seen.
    Silently,
    Nothing,
}

impl Follow {
    pub fn carry_over(&mut self) {
        if *self != Self::Snapshot {
            *self = Self::Changes;
        }
    }
}
