//! Calls queue per tab, and one agent at a time acts in a tab.

use super::{opened_tabs, origin_rules};
use crate::platform::prelude::*;

/// The longest that a call waits for those before it.
const QUEUE_MS: f64 = 45_000.0;

/// How long after an agent's last action the tab is still its own.
const ACTING_MS: f64 = 30_000.0;

/// How long after an action has ended a new tab or a download counts as its effect.
pub const AFTERMATH_MS: f64 = 10_000.0;

thread_local! {
    static QUEUE: RefCell<Vec<Rc<TabId>>> = RefCell::default();
    /// The agent that last acted in each tab, and when it stopped. That is infinity while it acts.
    static ACTORS: RefCell<HashMap<TabId, (String, f64)>> = RefCell::default();
}

/// A place in a tab's queue, given up when it is dropped.
pub struct Turn(Rc<TabId>);

impl Turn {
    fn join(tab: TabId) -> Self {
        let turn = Self(Rc::new(tab));
        QUEUE.with_borrow_mut(|queue| queue.push(turn.0.clone()));
        turn
    }

    pub fn take_if_free(tab: TabId) -> Option<Self> {
        (!is_taken(tab)).then(|| Self::join(tab))
    }

    pub async fn take(tab: TabId) -> Result<Self> {
        let turn = Self::join(tab);
        let is_first = || {
            QUEUE.with_borrow(|queue| Rc::ptr_eq(queue.iter().find(|other| ***other == tab)?, &turn.0).then_some(()))
        };
        clock::wait(QUEUE_MS, is_first).await.ok_or(Failure::TabBusy)?;
        Ok(turn)
    }

    pub fn tab(&self) -> TabId {
        *self.0
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        QUEUE.with_borrow_mut(|queue| queue.retain(|other| !Rc::ptr_eq(other, &self.0)));
        opened_tabs::used(self.tab());
        clock::wake();
    }
}

pub fn is_taken(tab: TabId) -> bool {
    QUEUE.with_borrow(|queue| queue.iter().any(|other| **other == tab))
}

/// An agent's step that acts in a tab, until this is dropped.
pub struct Acting(TabId);

impl Acting {
    pub fn begin(tab: TabId, agent: &str) -> Result<Self> {
        ACTORS.with_borrow_mut(|actors| {
            if actors.get(&tab).is_some_and(|(actor, at)| actor != agent && clock::now() - at < ACTING_MS) {
                return Err(Failure::TabInUse);
            }
            actors.insert(tab, (agent.to_owned(), f64::INFINITY));
            Ok(Self(tab))
        })
    }
}

impl Drop for Acting {
    fn drop(&mut self) {
        ACTORS.with_borrow_mut(|actors| actors.get_mut(&self.0).map(|(_, at)| *at = clock::now()));
        origin_rules::action_ended(self.0);
    }
}

pub fn is_acted_in_now(tab: TabId) -> bool {
    ACTORS.with_borrow(|actors| actors.get(&tab).is_some_and(|(_, at)| at.is_infinite()))
}

/// The agent that last acted in the tab.
pub fn actor(tab: TabId) -> Option<String> {
    ACTORS.with_borrow(|actors| Some(actors.get(&tab)?.0.clone()))
}

/// Whether what the tab does now may come of an agent's action. Otherwise it is taken for the person's doing.
pub fn was_just_acted_in(tab: TabId) -> bool {
    ACTORS.with_borrow(|actors| actors.get(&tab).is_some_and(|(_, at)| clock::now() - at < AFTERMATH_MS))
}

pub fn stop_acting(tab: TabId, agent: &str) {
    ACTORS.with_borrow_mut(|actors| actors.retain(|held, (actor, _)| *held != tab || actor != agent));
}
