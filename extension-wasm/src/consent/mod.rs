//! Consent. Chrome enforces none, so a [`GrantedTab`], which only this module can make, is the sole way into a tab.

mod admission;
mod choosing;
mod granted;
mod ledger;
pub mod prompts;
mod settings;
mod site;

use std::cell::RefCell;

use serde_json::json;
use tabhand_protocol::{Event, Failure, Page, Place, Quoted, TabId};

pub use self::admission::*;
pub use self::choosing::choose;
pub use self::granted::*;
pub use self::ledger::{Approval, Grant, Ledger, Offer};
pub use self::settings::{Settings, SettingsError, SiteRule};
pub use self::site::{Site, complete};
use crate::clock::{self, Chore};
use crate::{Result, agents, chrome, debugger, handovers, holdings, turns};

/// What is told of a page that is not on the web.
pub const BROWSER_PAGE: &str = "a page of the browser's own";

thread_local! {
    static LEDGER: RefCell<Ledger> = RefCell::default();
    static SAVING: Chore = Chore::default();
}

pub fn read<T>(read: impl FnOnce(&Ledger) -> T) -> T {
    LEDGER.with_borrow(read)
}

/// Changes the ledger. Calls in flight notice at once.
pub fn change<T>(change: impl FnOnce(&mut Ledger) -> T) -> T {
    let result = LEDGER.with_borrow_mut(change);
    // Session storage lasts as long as tab ids do: through a restart of the worker, not of the browser.
    Chore::request(&SAVING, || async { drop(chrome::store("session", "ledger", read(|ledger| json!(ledger))).await) });
    crate::changed();
    result
}

/// Changes the settings, and stores them before it returns.
pub async fn change_settings<T, E: From<Failure>>(edit: impl FnOnce(&mut Settings) -> Result<T, E>) -> Result<T, E> {
    let result = change(|ledger| edit(&mut ledger.settings))?;
    chrome::store("local", "settings", read(|ledger| json!(ledger.settings))).await?;
    Ok(result)
}

pub async fn restore() {
    // Otherwise content scripts, which run in pages' own processes, could write site rules.
    let _ = chrome::run("storage.local.setAccessLevel", json!([{ "accessLevel": "TRUSTED_CONTEXTS" }])).await;
    let (ledger, settings) = futures::join!(chrome::stored("session", "ledger"), chrome::stored("local", "settings"));
    let mut ledger: Ledger = ledger.and_then(|stored| serde_json::from_value(stored).ok()).unwrap_or_default();
    ledger.settings = settings.and_then(|stored| serde_json::from_value(stored).ok()).unwrap_or_default();
    ledger.is_launched = crate::profile::is_launched();
    ledger.grants.iter().for_each(|grant| agents::await_return(grant.agent.clone()));
    LEDGER.set(ledger);
}

/// Ends grants, and undoes what was done to their tabs.
pub fn end(ends: impl FnOnce(&mut Ledger) -> Vec<Grant>) -> Vec<Grant> {
    let ended = change(ends);
    for Grant { agent, tab, .. } in &ended {
        let was_last = !read(|ledger| ledger.grants.iter().any(|grant| grant.tab == *tab));
        holdings::end(agent, *tab);
        debugger::grant_ended(*tab, agent, was_last);
        turns::stop_acting(*tab, agent);
        handovers::withdraw(agent, *tab);
        prompts::withdraw(|prompt| prompt.agent.id == *agent && prompt.ask.subject.tab() == Some(*tab));
        agents::find(agent).inspect(|agent| agent.forget_tab(*tab));
    }
    ended
}

pub fn tab_removed(tab: TabId) {
    prompts::window_closed(tab);
    debugger::forget(tab, Failure::TabClosed);
    if read(|ledger| ledger.offers.iter().any(|offer| offer.tab == tab)) {
        change(|ledger| ledger.offers.retain(|offer| offer.tab != tab));
    }
    if !read(|ledger| ledger.grants.iter().any(|grant| grant.tab == tab)) {
        return crate::pages::publish();
    }
    for grant in end(|ledger| ledger.end(|grant| grant.tab == tab)) {
        let Some(agent) = agents::find(&grant.agent) else { continue };
        agent.closed_tabs.borrow_mut().push(tab);
        let opener = grant.opener.filter(|&opener| read(|ledger| ledger.grant(&agent.id, opener).is_some()));
        let current = opener.filter(|_| agent.current.get() == Some(tab));
        agent.current.set(current.or(agent.current.get()));
        agent.tell(Event::TabClosed { tab, current });
    }
}

/// Whether an address is on the never list.
pub fn bars(address: &str) -> bool {
    read(|ledger| !ledger.settings.never.is_empty() && Site::of(address).is_ok_and(|site| ledger.settings.bars(&site)))
}

/// As much of a tab as the agent may be told. `None` if it holds no such tab.
pub fn describe(agent: &str, tab: &chrome::Tab) -> Option<Page> {
    let site = Site::of(if tab.url.is_empty() { &tab.pending_url } else { &tab.url });
    let level = read(|ledger| ledger.level(agent, tab.id, site.as_ref().unwrap_or(&Site::blank()), clock::now()));
    let place = match (level, site) {
        (Err(Failure::Paused), _) => Place::Paused,
        (Ok(Some(_)), Ok(_)) => Place::Granted { title: Quoted::new(&tab.title), url: tab.url.clone() },
        (Ok(None) | Err(Failure::SiteBlocked { .. }), Ok(site)) => Place::Elsewhere { site: site.to_string() },
        (Ok(_), Err(_)) | (Err(Failure::Restricted { .. }), _) => Place::Elsewhere { site: BROWSER_PAGE.into() },
        (Err(_), _) => return None,
    };
    Some(Page { tab: tab.id, place })
}

/// The tabs that could be shared, with the one that the person last used first.
pub async fn shareable_tabs() -> Vec<(chrome::Tab, Site)> {
    let (tabs, window) = futures::join!(chrome::tabs(json!({})), chrome::last_window());
    let with_site = tabs.into_iter().filter_map(|tab| Site::of(&tab.url).ok().map(|site| (tab, site)));
    let mut tabs: Vec<_> =
        with_site.filter(|(tab, site)| !tab.url.is_empty() && read(|ledger| ledger.unbarred(site).is_ok())).collect();
    tabs.retain(|(_, site)| !site.is_file() || read(|ledger| !ledger.file_readers.is_empty()));
    tabs.sort_by_key(|(tab, site)| {
        (site.is_blank(), !(tab.active && Some(tab.window_id) == window), -(tab.last_accessed as i64))
    });
    tabs
}
