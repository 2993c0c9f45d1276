//! Tabs that a granted page opens.

use std::cell::RefCell;
use std::collections::HashMap;

use serde_json::json;
use tabhand_protocol::{Event, TabId};

use crate::clock::{self, Deadline};
use crate::consent::{self, Site};
use crate::{agents, chrome, debugger, turns};

/// How long a reply waits for a new tab to exist and to load.
const LOAD_MS: f64 = 2000.0;

thread_local! {
    /// When each tab's last popup was announced to its agents.
    static ANNOUNCED: RefCell<HashMap<TabId, f64>> = RefCell::default();
}

chrome::incoming! {
    Opened { source_tab_id: TabId, tab_id: TabId }
}

pub fn opened(Opened { source_tab_id: opener, tab_id: tab }: Opened) {
    // With no agent at work there, it was the person who opened it, and they have not shared it.
    if debugger::is_attached(opener) {
        wasm_bindgen_futures::spawn_local(async move {
            adopt(opener, tab, turns::is_taken(opener)).await;
            ANNOUNCED.with_borrow_mut(|announced| {
                announced.retain(|_, at| clock::now() - *at < 60_000.0);
                announced.insert(opener, clock::now());
            });
            clock::wake();
        });
    }
}

async fn adopt(opener: TabId, tab: TabId, by_an_action: bool) -> Option<()> {
    let source = chrome::tab(opener).await.ok()?;
    let site = Site::of(&source.url).ok()?;
    let heirs = consent::change(|ledger| ledger.inherit(opener, tab, &site, clock::now()));
    if by_an_action && !heirs.is_empty() {
        put_back_in_front(&source, tab).await;
    }
    let deadline = Deadline::after(LOAD_MS - 200.0);
    let popup = loop {
        // A popup can close itself before its grant is recorded, and then no event would end that grant.
        let popup = chrome::tab(tab).await.inspect_err(|_| consent::tab_removed(tab)).ok()?;
        if (popup.status == "complete" && popup.pending_url.is_empty()) || !deadline.allows_retry().await {
            break popup;
        }
    };
    for agent in heirs.iter().filter_map(|heir| agents::find(heir)) {
        consent::describe(&agent.id, &popup).into_iter().for_each(|page| agent.tell(Event::TabOpened(page)));
    }
    Some(())
}

/// Chrome raises a new tab. If its opener was in the background, the person was using another, and gets it back.
async fn put_back_in_front(opener: &chrome::Tab, popup: TabId) {
    let mut tabs = chrome::tabs(json!({ "windowId": opener.window_id })).await;
    let took_the_front = tabs.iter().any(|tab| tab.id == popup && tab.active);
    tabs.retain(|tab| tab.id != popup);
    let last_used = tabs.iter().max_by(|a, b| a.last_accessed.total_cmp(&b.last_accessed));
    if let Some(tab) = last_used.filter(|tab| took_the_front && tab.id != opener.id) {
        chrome::fire("tabs.update", json!([tab.id, { "active": true }]));
    }
}

/// Waits for the tab that `opener` has asked to open. The popup blocker may have stopped it.
pub async fn await_announcement(opener: TabId, since: f64) {
    let announced =
        clock::until(|| ANNOUNCED.with_borrow(|announced| announced.get(&opener).filter(|&&at| at >= since).map(drop)));
    clock::within(LOAD_MS, announced).await;
}
