//! What an agent has going in a tab between its calls. It outlasts the debugger's attachments, and ends with the grant.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tabhand_protocol::{Level, TabId};

use crate::agents::Agent;
use crate::consent::{self, GrantedTab, Site};
use crate::journal::Journal;
use crate::overrides::Wishes;
use crate::records::{Demonstrating, Filming, Tracing};
use crate::{chrome, clock};

pub struct Holding {
    pub agent: Rc<Agent>,
    pub tab: TabId,
    pub journal: RefCell<Journal>,
    pub wishes: RefCell<Wishes>,
    pub trace: RefCell<Option<Tracing>>,
    pub film: RefCell<Option<Filming>>,
    pub demonstration: RefCell<Option<Demonstrating>>,
    /// Whether the present page may show a highlight, which only an attached debugger can take away.
    pub highlights: Cell<bool>,
    /// A random JavaScript name, for [`Self::guarded`].
    pub label: String,
}

thread_local! {
    static HOLDINGS: RefCell<Vec<Rc<Holding>>> = RefCell::default();
}

pub fn of_tab(tab: TabId) -> Vec<Rc<Holding>> {
    HOLDINGS.with_borrow(|all| all.iter().filter(|holding| holding.tab == tab).cloned().collect())
}

pub fn find(agent: &str, tab: TabId) -> Option<Rc<Holding>> {
    of_tab(tab).into_iter().find(|holding| holding.agent.id == agent)
}

/// The agent's holding of a tab. One whose grant has ended is not kept.
pub fn of(agent: &Rc<Agent>, tab: TabId) -> Rc<Holding> {
    find(&agent.id, tab).unwrap_or_else(|| {
        let holding = Rc::new(Holding {
            agent: agent.clone(),
            tab,
            journal: RefCell::new(Journal::new(agent.next_entry.clone())),
            wishes: RefCell::new(Wishes::preset(&agent.setup)),
            trace: RefCell::default(),
            film: RefCell::default(),
            demonstration: RefCell::default(),
            highlights: Cell::default(),
            label: format!("_{}", chrome::random_id().replace('-', "")),
        });
        if consent::read(|ledger| ledger.grant(&agent.id, tab).is_some()) {
            HOLDINGS.with_borrow_mut(|all| all.push(holding.clone()));
        }
        holding
    })
}

pub fn end(agent: &str, tab: TabId) {
    HOLDINGS.with_borrow_mut(|all| all.retain(|holding| holding.tab != tab || holding.agent.id != agent));
}

impl Holding {
    /// Whether the grant is in force, and allows `level` on `site`.
    pub fn may(&self, level: Level, site: &Site) -> bool {
        consent::read(|ledger| ledger.level(&self.agent.id, self.tab, site, clock::now()))
            .is_ok_and(|held| held >= Some(level))
    }

    pub fn holds_scripts_back(&self) -> bool {
        !self.wishes.borrow().scripts.is_empty() && !self.holds(Level::Full)
    }

    fn is_recording(&self) -> bool {
        self.trace.borrow().is_some() || self.film.borrow().is_some() || self.demonstration.borrow().is_some()
    }

    /// Whether letting the tab go would undo or miss something.
    pub fn needs_debugger(&self) -> bool {
        self.is_recording() || self.highlights.get() || self.journal.borrow().is_watched()
    }
}

impl GrantedTab {
    pub fn holding(&self) -> Rc<Holding> {
        of(&self.call().agent, self.id())
    }
}
