//! What an agent has going in a tab between its calls. It outlasts the debugger's attachments, and ends with the grant.

use super::Overrides;
use super::logs::Logs;
use super::recordings::{StepRecorder, Tracing, VideoRecorder};
use crate::access::GrantedTab;
use crate::agents::Agent;
use crate::consent::{self, Site};
use crate::platform::prelude::*;

pub struct TabState {
    pub agent: Rc<Agent>,
    pub tab: TabId,
    pub logs: RefCell<Logs>,
    pub overrides: RefCell<Overrides>,
    pub trace: RefCell<Option<Tracing>>,
    pub video: RefCell<Option<VideoRecorder>>,
    pub demonstration: RefCell<Option<StepRecorder>>,
    /// Whether the present page may show a highlight, which only an attached debugger can take away.
    pub highlights: Cell<bool>,
    /// A random JavaScript name, for [`Self::guarded`].
    pub label: String,
}

thread_local! {
    static STATES: RefCell<Vec<Rc<TabState>>> = RefCell::default();
}

pub fn of_tab(tab: TabId) -> Vec<Rc<TabState>> {
    STATES.with_borrow(|all| all.iter().filter(|state| state.tab == tab).cloned().collect())
}

pub fn find(agent: &str, tab: TabId) -> Option<Rc<TabState>> {
    of_tab(tab).into_iter().find(|state| state.agent.id == agent)
}

/// What the agent has going in a tab. One whose grant has ended is not kept.
pub fn of_agent(agent: &Rc<Agent>, tab: TabId) -> Rc<TabState> {
    find(&agent.id, tab).unwrap_or_else(|| {
        let state = Rc::new(TabState {
            agent: agent.clone(),
            tab,
            logs: RefCell::new(Logs::new(agent.next_entry.clone())),
            overrides: RefCell::new(Overrides::preset(&agent.setup)),
            trace: RefCell::default(),
            video: RefCell::default(),
            demonstration: RefCell::default(),
            highlights: Cell::default(),
            label: format!("_{}", chrome::random_id().replace('-', "")),
        });
        if consent::grant(&agent.id, tab).is_some() {
            STATES.with_borrow_mut(|all| all.push(state.clone()));
        }
        state
    })
}

pub fn end(agent: &str, tab: TabId) {
    STATES.with_borrow_mut(|all| all.retain(|state| state.tab != tab || state.agent.id != agent));
}

pub fn forget_tab(tab: TabId) {
    STATES.with_borrow_mut(|all| all.retain(|state| state.tab != tab));
}

impl TabState {
    /// Whether the grant is in force, and allows `level` on `site`.
    pub fn may(&self, level: Level, site: &Site) -> bool {
        consent::level(&self.agent.id, self.tab, site).is_ok_and(|held| held >= Some(level))
    }

    pub fn holds_scripts_back(&self) -> bool {
        !self.overrides.borrow().scripts.is_empty() && !self.holds(Level::Full)
    }

    fn is_recording(&self) -> bool {
        self.trace.borrow().is_some() || self.video.borrow().is_some() || self.demonstration.borrow().is_some()
    }

    /// Whether letting the tab go would undo or miss something.
    pub fn needs_debugger(&self) -> bool {
        self.is_recording() || self.highlights.get() || self.logs.borrow().is_watched()
    }
}

pub fn of(tab: &GrantedTab) -> Rc<TabState> {
    of_agent(&tab.call().agent, tab.id())
}
