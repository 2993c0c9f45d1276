//! What the person can do from the browser's own controls, and from the popup: share, take back and stop.

use serde_json::json;
use tabhand_protocol::{Event, Failure, Level, TabId};

use crate::consent::prompts::{self, AnswerError};
use crate::consent::{self, Grant, Ledger, Site};
use crate::{activity, agents, chrome, handovers};

const MENU: [(&str, &str, Level); 2] = [
    ("share-act", "Share this tab with an agent", Level::Act),
    ("share-look", "Share this tab for looking only", Level::Look),
];

/// Stands for the person in the activity log's agent column.
const YOU: &str = "You";

chrome::incoming! {
    Installed { reason: String }
    MenuClick { menu_item_id: String }
}

pub fn installed(details: Installed) {
    chrome::fire("contextMenus.removeAll", json!([]));
    for (id, title, _) in MENU {
        let item = json!({ "id": id, "title": title, "contexts": ["all"], "documentUrlPatterns": ["http://*/*", "https://*/*"] });
        chrome::fire("contextMenus.create", json!([item]));
    }
    wasm_bindgen_futures::spawn_local(async move {
        // An extension that is loaded by a flag is installed anew at each start.
        if details.reason == "install"
            && !crate::profile::is_launched()
            && chrome::stored("local", "welcomed").await.is_none()
        {
            let _ = chrome::store("local", "welcomed", json!(true)).await;
            chrome::fire("tabs.create", json!([{ "url": "welcome.html", "active": false }]));
        }
    });
}

pub fn menu(click: MenuClick, tab: Option<chrome::Tab>) {
    let level = MENU.iter().find(|(id, ..)| *id == click.menu_item_id).map(|(.., level)| *level);
    tab.zip(level).into_iter().for_each(|(tab, level)| share_or_say_why_not(&tab, level));
}

pub fn shortcut(name: &str, tab: Option<chrome::Tab>) {
    match (name, tab) {
        ("stop-all", _) => stop_all(),
        ("share-tab", Some(tab)) => share_or_say_why_not(&tab, Level::Act),
        _ => {}
    }
}

fn share_or_say_why_not(tab: &chrome::Tab, level: Level) {
    if let Err(error) = share(tab, level) {
        crate::notices::show("unshared", "This tab was not shared", &error.to_string(), None);
    }
}

/// A click on one of our notifications, or on its button.
pub fn notification(id: &str, button: bool) {
    let Some((kind, Ok(id))) = id.split_once('-').map(|(kind, id)| (kind, id.parse())) else { return };
    match (kind, handovers::waiting().into_iter().find(|handover| handover.id == id)) {
        ("prompt", _) => prompts::show(id),
        (_, Some(_)) if button => handovers::answer(id),
        (_, Some(handover)) => wasm_bindgen_futures::spawn_local(async move { drop(chrome::show(handover.tab).await) }),
        _ => {}
    }
}

pub fn share(tab: &chrome::Tab, level: Level) -> Result<(), AnswerError> {
    let site = Site::of(&tab.url)?;
    consent::read(|ledger| ledger.unbarred(&site)).map_err(|_| AnswerError::Barred)?;
    activity::record(YOU, Some(&site), &format!("share for {level}"), "ok");
    consent::change(|ledger| ledger.offer(tab.id, site.clone(), level));
    prompts::answer_with_offer(tab.id, &site, level);
    Ok(())
}

pub fn take_back(agent: &str, tab: TabId) {
    revoke("take back", |ledger| ledger.take_back(|grant| grant.agent == agent && grant.tab == tab));
}

pub fn stop_all() {
    revoke("stop all", Ledger::stop_all);
    prompts::withdraw(&Failure::Revoked, |_| true);
}

fn revoke(action: &str, ends: impl FnOnce(&mut Ledger) -> Vec<Grant>) {
    activity::record(YOU, None, action, "ok");
    for grant in consent::end(ends) {
        agents::find(&grant.agent).inspect(|agent| agent.tell(Event::TakenBack { tab: grant.tab }));
    }
}
