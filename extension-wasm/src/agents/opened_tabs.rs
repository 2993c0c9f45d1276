//! Tabs that agents open: how many each may have, and closing those that nobody has used for long.

use serde::{Deserialize, Serialize};

use super::{Agent, help_requests, tab_queue};
use crate::consent::{self, activity_log};
use crate::platform::prelude::*;
use crate::platform::{Chore, profile};

/// The longest between two looks at whether the person has taken to one of the tabs.
const LOOK_MS: f64 = 10_000.0;

/// A tab that an agent opened and the person has not touched. It stays on the list when its agent has gone.
#[derive(Clone, Serialize, Deserialize)]
struct Untouched {
    tab: TabId,
    agent: String,
    name: String,
    idle_ms: f64,
    used_at: f64,
    /// The document in which the agent last typed or chose something.
    typed_in: Option<String>,
}

thread_local! {
    static UNTOUCHED: RefCell<Vec<Untouched>> = RefCell::default();
    static SWEEPING: Chore = Chore::default();
}

/// Fails if the agent may open no further tab. Popups count, though they are never refused.
pub fn check_room(agent: &Agent) -> Result<()> {
    let most = agent.setup.tabs.most;
    let opened = consent::held_by(&agent.id).iter().filter(|grant| grant.opened).count();
    if most > 0 && opened >= most as usize { Err(Failure::TooManyTabs { most }) } else { Ok(()) }
}

pub fn opened(agent: &Agent, tab: TabId) {
    let idle_ms = f64::from(agent.setup.tabs.idle_ms);
    if idle_ms > 0.0 {
        let (agent, name) = (agent.id.clone(), agent.name.clone());
        let new = Untouched { tab, agent, name, idle_ms, used_at: clock::now(), typed_in: None };
        UNTOUCHED.with_borrow_mut(|all| all.push(new));
        Chore::request(&SWEEPING, sweep);
        clock::wake();
    }
}

pub fn used(tab: TabId) {
    UNTOUCHED
        .with_borrow_mut(|all| all.iter_mut().filter(|own| own.tab == tab).for_each(|own| own.used_at = clock::now()));
}

/// What an agent enters may be there for the person to review, so the tab is kept until it loads another page.
pub async fn note_typing(tab: TabId) {
    if UNTOUCHED.with_borrow(|all| all.iter().all(|own| own.tab != tab)) {
        return;
    }
    let Some(document) = chrome::document_id(tab).await else { return forget(tab) };
    let all = UNTOUCHED.with_borrow_mut(|all| {
        all.iter_mut().filter(|own| own.tab == tab).for_each(|own| own.typed_in = Some(document.clone()));
        json!(all)
    });
    let _ = chrome::store("session", "untouched", all).await;
}

/// A tab that has been in front may hold something of the person's, so it is theirs for good.
pub fn came_to_the_front(tab: TabId) {
    if !profile::is_unattended() {
        forget(tab);
    }
}

fn forget(tab: TabId) {
    UNTOUCHED.with_borrow_mut(|all| all.retain(|own| own.tab != tab));
}

pub async fn restore() {
    let stored = chrome::stored("session", "untouched").await.and_then(|stored| serde_json::from_value(stored).ok());
    UNTOUCHED.set(stored.unwrap_or_default());
    Chore::request(&SWEEPING, sweep);
}

async fn sweep() {
    loop {
        let all = UNTOUCHED.with_borrow(Vec::clone);
        let _ = chrome::store("session", "untouched", json!(all)).await;
        let Some(due) = all.iter().map(|own| own.used_at + own.idle_ms).reduce(f64::min) else { return };
        let changed = || UNTOUCHED.with_borrow(|now| (now.len() != all.len()).then_some(()));
        clock::wait((due - clock::now()).clamp(50.0, LOOK_MS), changed).await;
        let tabs = chrome::tabs(json!({})).await;
        // One that was opened during the query is not in its answer.
        for tab in all.iter().map(|own| own.tab) {
            let document = chrome::document_id(tab).await;
            let own = UNTOUCHED.with_borrow(|all| all.iter().find(|own| own.tab == tab).cloned());
            own.inspect(|own| review(own, tabs.iter().find(|open| open.id == tab), document));
        }
    }
}

fn review(own: &Untouched, tab: Option<&chrome::Tab>, document: Option<String>) {
    let is_the_persons = |tab: &chrome::Tab| {
        tab.pinned
            || (tab.active && !profile::is_unattended())
            || consent::withdrawal(&own.agent, own.tab).is_some()
            || help_requests::waiting().iter().any(|handover| handover.tab == tab.id)
    };
    if tab_queue::is_taken(own.tab) {
        used(own.tab);
    } else if tab.is_none_or(is_the_persons) {
        forget(own.tab);
    } else if own.typed_in.is_some() && (document.is_none() || own.typed_in == document) {
        used(own.tab);
    } else if clock::now() >= own.used_at + own.idle_ms {
        forget(own.tab);
        activity_log::record(&own.name, None, "close an idle tab", "ok");
        chrome::fire("tabs.remove", json!([own.tab]));
    }
}
