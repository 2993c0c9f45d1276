//! Gets an agent a further tab: from an offer, on a remembered site, by asking the person, or by opening one.

use tabhand_protocol::Effect;
use tabhand_protocol::args::RequestTab;

use super::{Call, GrantedTab, admit};
use crate::agents::{Subject, opened_tabs, prompts};
use crate::consent::{self, Site};
use crate::debugger::Act;
use crate::platform::prelude::*;
use crate::platform::profile;

/// Gets the agent a tab that is already open.
pub async fn obtain(call: &Rc<Call>, needed: Level, request: Option<&RequestTab>) -> Result<TabId> {
    let agent = &call.agent;
    let wanted = request.and_then(RequestTab::wanted);
    let mut tabs = consent::shareable_tabs().await;
    tabs.retain(|(_, site)| consent::open_to(&agent.id, site).is_ok());
    tabs.retain(|(tab, _)| wanted.is_none_or(|wanted| prompts::fits(tab, wanted)));
    if profile::is_launched() && wanted.is_none() {
        // Agents that share the browser do not fall into each other's tabs.
        tabs.retain(|(tab, _)| consent::grants().iter().all(|grant| grant.tab != tab.id || grant.agent == agent.id));
    }

    // An Allow that came after the last call had stopped waiting answers this one.
    let late = agent.allowed_late.take().filter(|&tab| call.standing(tab).is_ok());
    let offered = || {
        let (tab, site) = tabs.iter().find(|(tab, site)| consent::has_offer(&agent.id, tab.id, site))?;
        consent::claim_offer(&agent.id, tab.id, site).then_some(tab.id)
    };
    // A tab counts only on a site that the agent may see. Otherwise `match` could spell out any page's title and URL.
    let held = || {
        let is_held =
            |(tab, site): &&(chrome::Tab, Site)| matches!(consent::level(&agent.id, tab.id, site), Ok(Some(_)));
        tabs.iter().filter(|_| wanted.is_some()).find(is_held).map(|(tab, _)| tab.id)
    };
    let remembered = || {
        // An action that names no tab may have been sent along with the call that told of the loss.
        if agent.has_lost_its_tab.get() && request.is_none() && call.tool().effect != Effect::Reads {
            return None;
        }
        // Without a `match`, only the tab that the person last used may be taken unasked.
        let mut candidates = tabs.iter().take(if wanted.is_some() { usize::MAX } else { 1 });
        let (tab, site) = candidates.find(|(_, site)| consent::remembered(&agent.id, site) >= Some(needed))?;
        consent::take_up(&agent.id, tab.id, site, needed).then_some(tab.id)
    };
    let tab = match late.or_else(offered).or_else(held).or_else(remembered) {
        Some(tab) => tab,
        // No person is there to pick one.
        None if profile::is_launched() && consent::may_open(&agent.id, &Site::blank()) => {
            if wanted.is_some() {
                return Err(Failure::argument("match", "fits no tab of the launched browser"));
            }
            new_tab(call, &Site::blank()).await?
        }
        None => {
            let ask = call.question(Subject::Pick(wanted.map(str::to_owned)), needed);
            call.ask(ask.with_request(request)).await?.ok_or(Failure::NoSuchTab)?
        }
    };
    agent.current.set(Some(tab));
    Ok(tab)
}

/// Opens a blank tab in the background, from which the agent may go to `site`.
pub async fn admit_new_tab(call: &Rc<Call>, site: &Site) -> Result<GrantedTab<Act>> {
    admit::enter(call, new_tab(call, site).await?).await
}

async fn new_tab(call: &Call, site: &Site) -> Result<TabId> {
    let agent = &call.agent.id;
    call.set_site(site);
    consent::open_to(agent, site)?;
    opened_tabs::check_room(&call.agent)?;
    let may_open = || consent::may_open(agent, site);
    if !may_open() {
        call.ask(call.question(Subject::NewTab(site.clone()), Level::Act)).await?;
    }
    let tab: chrome::Tab = match chrome::last_window().await {
        Some(window) => {
            let active = profile::is_launched();
            chrome::call("tabs.create", json!([{ "url": "about:blank", "active": active, "windowId": window }])).await?
        }
        None => chrome::open_window(json!({ "url": "about:blank", "focused": false })).await?,
    };
    if let Err(failure) = if may_open() { opened_tabs::check_room(&call.agent) } else { Err(Failure::Revoked) } {
        chrome::fire("tabs.remove", json!([tab.id]));
        return Err(failure);
    }
    consent::opened(agent, tab.id, site);
    opened_tabs::opened(&call.agent, tab.id);
    call.set_tab(tab.id);
    Ok(tab.id)
}
