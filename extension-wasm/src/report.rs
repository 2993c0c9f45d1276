//! What a reply says about the page: the changes since the agent last looked, or a fresh snapshot.

use tabhand_protocol::{Event, Failure, Shortfall, SnapshotMode, width};
use tabhand_snapshot::{Attention, Filter, Key, Reveal};

use crate::Result;
use crate::consent::{GrantedTab, is_reaction};
use crate::probe::Gather;

/// A baseline that has grown to this many lines through scrolling starts again from the viewport.
const BASELINE_LINES: usize = 1200;

/// Up to this many lines, new content is searched for mouse listeners on every look, not only in snapshots.
const FEW_LINES: usize = 150;

/// Changes of this size, with a new path in the URL, mean that an app has gone to another page.
const NEW_PAGE_CHARS: usize = 1500;

/// What a call's reply will say about the page.
#[derive(Default)]
pub struct Report {
    pub changes: Vec<String>,
    pub snapshot: Option<String>,
    pub events: Vec<Event>,
    /// The title and URL as last seen.
    pub page: Option<(String, String)>,
    pub follow: Follow,
    /// The agent asked for scrolling, so what came into view is told even if no event has told of it.
    pub scrolled: bool,
    /// The scrolling was only to reach an element, so what came into view is no news.
    pub scrolled_to_act: bool,
    /// The characters that the steps' own results take.
    pub spent: usize,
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

impl GrantedTab {
    /// Starts to tell changes from here on, without telling the agent anything now.
    async fn rebase(&self) -> Result<()> {
        let (_, lines) = self.look(Gather { extent: "page", ..Gather::default() }, true).await?;
        self.memory(|memory| memory.remember(lines));
        Ok(())
    }

    fn baseline_len(&self) -> Option<usize> {
        self.memory(|memory| memory.baseline_len())
    }

    /// Adds what has changed to the reply. `reveal` also tells what scrolling has brought into view.
    async fn note_changes(&self, scrolled: bool, reveal: bool) -> Result<()> {
        let listeners = self.baseline_len() < Some(FEW_LINES) && !self.sight().borrow().folded;
        let (dom, lines) = self.look(Gather { extent: "changes", scrolled, ..Gather::default() }, listeners).await?;
        let reveal = match (reveal, dom.documents().iter().any(|dom| dom.scrolled)) {
            (false, _) => Reveal::Nothing,
            (true, false) => Reveal::Unfolded,
            (true, true) => Reveal::Everything,
        };
        let acted_on = self.call().acted_on.borrow().clone();
        let attention = Attention { acted_on: &acted_on, reveal };
        let room = self.room_left();
        let changes = self.memory(|memory| memory.changes(lines, attention, room));
        if !changes.is_empty() {
            self.call().report.borrow_mut().changes.push(changes);
        }
        let count = dom.documents().iter().map(|dom| dom.untold).sum();
        let is_wanted = self.call().agent.setup.snapshot_mode != SnapshotMode::None;
        if is_wanted && dom.documents().iter().any(|dom| dom.unwatched) {
            self.tell_shortfall(Shortfall::Unwatched);
        } else if is_wanted && count > 0 {
            self.tell_shortfall(Shortfall::Changes { count });
        }
        if dom.scrolled && dom.has_gaps() && self.baseline_len() > Some(BASELINE_LINES) {
            self.rebase().await?;
        }
        Ok(())
    }

    fn room_left(&self) -> usize {
        let report = self.call().report.borrow();
        let used: usize = report.changes.iter().chain(&report.snapshot).map(|text| width(text)).sum();
        self.call().room().saturating_sub(used + report.spent).max(400)
    }

    /// Before an action on an element that had to be scrolled to: takes in its surroundings as they are now, so that
    /// the reply tells what the action changed there, and not all that came into view.
    pub async fn take_in_surroundings(&self) -> Result<()> {
        if self.baseline_len().is_some() && self.sight().borrow().folded {
            return self.note_changes(true, false).await;
        }
        self.call().report.borrow_mut().scrolled_to_act = true;
        Ok(())
    }

    /// Looks for what has become of a ref's element, so that its successor is known.
    pub async fn catch_up(&self) -> Result<()> {
        if self.baseline_len().is_some() { self.note_changes(false, true).await } else { Ok(()) }
    }

    pub fn acted_on(&self, key: Key) {
        self.call().acted_on.borrow_mut().push(key);
    }

    /// Completes the reply after the last step. `acted` says that the agent needs to see the page.
    pub async fn follow_up(&self, acted: bool) {
        // A page that redirects itself can go while it is being read.
        let mut result = self.tell_what_is_new(acted).await;
        for _ in 0..2 {
            if result == Err(Failure::PageChanged) {
                self.await_load().await;
                result = self.tell_what_is_new(acted).await;
            }
        }
        match result {
            Err(Failure::DialogOpen { dialog }) => self.call().tell(Event::Dialog(dialog)),
            Err(failure) if failure == Failure::PageChanged || !is_reaction(&failure) => {
                self.call().tell(Event::Unseen(failure))
            }
            _ => {}
        }
    }

    async fn tell_what_is_new(&self, acted: bool) -> Result<()> {
        let report = &self.call().report;
        let Report { follow, scrolled, scrolled_to_act, .. } = *report.borrow();
        if follow == Follow::Nothing {
            return Ok(());
        }
        self.page().await?;
        if self.call().agent.setup.snapshot_mode == SnapshotMode::None {
            // The look still tells which refs have come to mean something else.
            self.catch_up().await?;
            report.borrow_mut().changes.clear();
            return Ok(());
        }
        if follow == Follow::Changes && self.baseline_len().is_some() {
            let path = || self.sight().borrow().url.split(['?', '#']).next().map(str::to_owned);
            let before = path();
            self.note_changes(scrolled, scrolled || !scrolled_to_act).await?;
            let told: usize = report.borrow().changes.iter().map(String::len).sum();
            if before == path() || told < NEW_PAGE_CHARS {
                // A wall or a widget that has just appeared has added lines.
                if report.borrow().changes.iter().any(|changes| changes.lines().any(|line| line.starts_with('+'))) {
                    self.point_out(self.signs().await);
                }
                return Ok(());
            }
        } else if follow == Follow::Silently || (follow == Follow::Changes && !acted) {
            return self.rebase().await;
        }
        report.borrow_mut().changes.clear();
        report.borrow_mut().snapshot = None;
        let snapshot =
            self.snapshot(Filter::default(), self.call().agent.setup.snapshot_boxes, self.room_left()).await?;
        report.borrow_mut().snapshot = Some(snapshot);
        Ok(())
    }
}
