//! Consent. Chrome enforces none, so a [`GrantedTab`], which only this module can make, is the sole way into a tab.

mod admission;
mod choosing;
mod granted;
mod ledger;
mod mending;
pub mod prompts;
mod settings;
mod site;

use std::cell::RefCell;

use serde_json::{Value, json};
use tabhand_protocol::{Event, Failure, Page, Place, Quoted, TabId};

pub use self::admission::*;
pub use self::choosing::choose;
pub use self::granted::*;
pub use self::ledger::{Approval, Grant, Ledger};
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
    let result = change_quietly(change);
    crate::changed();
    result
}

/// For a change that nothing shows or waits on.
pub fn change_quietly<T>(change: impl FnOnce(&mut Ledger) -> T) -> T {
    let was_halted = read(|ledger| ledger.halted);
    let result = LEDGER.with_borrow_mut(change);
    // Stop all outlasts the browser, as the sites that it suspends do.
    if read(|ledger| ledger.halted) != was_halted {
        wasm_bindgen_futures::spawn_local(
            async move { drop(chrome::store("local", "halted", json!(!was_halted)).await) },
        );
    }
    // Session storage lasts as long as tab ids do: through a restart of the worker, not of the browser.
    Chore::request(&SAVING, || async { drop(chrome::store("session", "ledger", read(|ledger| json!(ledger))).await) });
    result
}

/// Changes the settings, and stores them before it returns.
pub async fn change_settings<T, E: From<Failure>>(edit: impl FnOnce(&mut Settings) -> Result<T, E>) -> Result<T, E> {
    let result = change(|ledger| edit(&mut ledger.settings))?;
    chrome::store("local", "settings", read(|ledger| json!(ledger.settings))).await?;
    Ok(result)
}

/// Going on without an answer would switch the never list off, or forget a Take back.
async fn insist(path: &str, argument: Value) -> Value {
    loop {
        match chrome::call(path, json!([argument])).await {
            Ok(answer) => return answer,
            Err(failure) => web_sys::console::error_1(&failure.to_string().into()),
        }
        clock::sleep(1000.0).await;
    }
}

pub async fn restore() {
    // Otherwise content scripts, which run in pages' own processes, could write site rules.
    insist("storage.local.setAccessLevel", json!({ "accessLevel": "TRUSTED_CONTEXTS" })).await;
    let (mut session, lasting) = futures::join!(
        insist("storage.session.get", json!("ledger")),
        insist("storage.local.get", json!(["settings", "halted"]))
    );
    let mut ledger: Ledger = serde_json::from_value(session["ledger"].take()).unwrap_or_default();
    ledger.settings = Settings::from_stored(&lasting["settings"]);
    ledger.halted |= lasting["halted"] == true;
    ledger.is_launched = crate::profile::is_launched();
    ledger.grants.iter().for_each(|grant| agents::await_return(grant.agent.clone()));
    if !ledger.grants.is_empty() {
        crate::watchdog::note_call();
    }
    LEDGER.set(ledger);
}

/// The event that tells of a closed tab may have gone to a worker that did not live to store it.
pub async fn forget_closed_tabs() {
    let Ok(open) = chrome::call::<Vec<chrome::Tab>>("tabs.query", json!([{}])).await else { return };
    change(|ledger| ledger.end(|grant| open.iter().all(|tab| tab.id != grant.tab)));
}

/// Ends grants, and undoes what was done to their tabs.
pub fn end(ends: impl FnOnce(&mut Ledger) -> Vec<Grant>) -> Vec<Grant> {
    let ended = change(ends);
    for Grant { agent, tab, .. } in &ended {
        let was_last = !read(|ledger| ledger.grants.iter().any(|grant| grant.tab == *tab));
        holdings::end(agent, *tab);
        debugger::grant_ended(*tab, agent, was_last);
        if was_last {
            wasm_bindgen_futures::spawn_local(crate::shield::restore(*tab));
        }
        turns::stop_acting(*tab, agent);
        handovers::withdraw(agent, *tab);
        prompts::grant_ended(agent, *tab);
        agents::find(agent).inspect(|agent| agent.forget_tab(*tab));
    }
    ended
}

pub fn tab_removed(tab: TabId) {
    prompts::window_closed(tab);
    prompts::withdraw(&Failure::TabClosed, |prompt| prompt.ask.subject.tab() == Some(tab));
    debugger::forget(tab, Failure::TabClosed);
    if read(|ledger| ledger.offers.iter().any(|offer| offer.tab == tab)) {
        change(|ledger| ledger.offers.retain(|offer| offer.tab != tab));
    }
    if !read(|ledger| ledger.grants.iter().any(|grant| grant.tab == tab)) {
        return crate::pages::publish();
    }
    for grant in end(|ledger| ledger.end(|grant| grant.tab == tab)) {
        let Some(agent) = agents::find(&grant.agent) else { continue };
        agent.note_closed(tab);
        let opener = grant.opener.filter(|&opener| read(|ledger| ledger.grant(&agent.id, opener).is_some()));
        let current = opener.filter(|_| agent.current.get() == Some(tab));
        agent.current.set(current.or(agent.current.get()));
        agent.tell(Event::TabClosed { tab, current });
    }
}

/// To the person it is the same tab, which the browser has discarded or swapped for a page that it had prepared.
pub fn tab_replaced(old: TabId, new: TabId) {
    debugger::forget(old, Failure::PageChanged);
    if !read(|ledger| ledger.knows(old)) {
        return;
    }
    change(|ledger| ledger.renumber(old, new));
    for agent in agents::all().iter().filter(|agent| read(|ledger| ledger.grant(&agent.id, new).is_some())) {
        holdings::end(&agent.id, old);
        agent.forget_tab(old);
        agent.current.set(agent.current.get().map(|current| if current == old { new } else { current }));
        agent.tell(Event::TabRenumbered { old, new });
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
        (Ok(None), Ok(site)) => Place::Elsewhere { site: site.to_string(), is_barred: false },
        (Err(Failure::SiteBlocked { site } | Failure::OriginBlocked { site }), Ok(_)) => {
            Place::Elsewhere { site, is_barred: true }
        }
        (Ok(_), Err(_)) | (Err(Failure::Restricted { .. }), _) => {
            Place::Elsewhere { site: BROWSER_PAGE.into(), is_barred: true }
        }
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
