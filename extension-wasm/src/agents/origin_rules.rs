//! Enforces agents' origin lists on every request of their tabs, and the never list on what their actions set off,
//! through the browser's own request rules.
//!
//! Unlike the debugger's interception, those also hold while it is detached, for WebSockets, and for the first request
//! of a popup.

use std::collections::{BTreeMap, BTreeSet};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use tabhand_protocol::{AddressFilter, OriginLists, OriginPattern};

use super::{Agent, help_requests, tab_queue};
use crate::consent::{self, Site};
use crate::platform::prelude::*;

/// The tab id of requests that come from no tab.
const NO_TAB: TabId = -1;

/// Every kind of request. A rule that names none leaves pages out.
const KINDS: &str = "main_frame sub_frame stylesheet script image font object xmlhttprequest ping csp_report media \
                     websocket webtransport webbundle other";

/// A popup has no id before its first request. So for a while after an action, the lists also hold for what these
/// hosts request in any tab that is new since then.
struct Popups {
    agent: String,
    hosts: Vec<String>,
    earlier_tabs: Vec<TabId>,
}

#[derive(Default)]
struct Rules {
    popups: BTreeMap<TabId, Popups>,
    /// The rules that the browser was last given, and its answer.
    rules: Vec<Value>,
    /// The highest id so far. After a refusal the browser keeps the rules from before it.
    most: usize,
    given: Option<Shared<LocalBoxFuture<'static, Result<()>>>>,
}

thread_local! {
    static RULES: RefCell<Rules> = RefCell::default();
}

/// Rules outlive the worker that gave them.
pub async fn restore() {
    let rules = chrome::call("declarativeNetRequest.getSessionRules", json!([])).await.unwrap_or_default();
    RULES.with_borrow_mut(|state| state.rules = rules);
}

/// Waits until the agent's lists are in force in the tab, and if it is about to act, in the tab's popups.
pub async fn raise(agent: &Agent, tab: TabId, acts: bool) -> Result<()> {
    if agent.setup.origins.is_empty() && (!acts || consent::never_list().is_empty()) {
        return Ok(());
    }
    if acts {
        let (tabs, frames) =
            futures::try_join!(chrome::call::<Vec<chrome::Tab>>("tabs.query", json!([{}])), chrome::frames(tab))?;
        let popups = Popups {
            agent: agent.id.clone(),
            hosts: frames.iter().filter_map(|frame| Site::of(&frame.url).ok()?.host()).collect(),
            earlier_tabs: tabs.iter().map(|tab| tab.id).chain([NO_TAB]).collect(),
        };
        RULES.with_borrow_mut(|state| state.popups.insert(tab, popups));
    }
    update();
    match RULES.with_borrow(|state| state.given.clone()) {
        Some(given) => given.await,
        None => Ok(()),
    }
}

pub fn action_ended(tab: TabId) {
    if RULES.with_borrow(|state| state.popups.contains_key(&tab)) {
        update();
        // A timer can ring a moment before the clock has reached its time.
        clock::later(tab_queue::AFTERMATH_MS + 50.0, update);
    }
}

/// Brings the rules in line with the grants.
pub fn update() {
    RULES.with_borrow_mut(|state| {
        state.popups.retain(|tab, _| tab_queue::was_just_acted_in(*tab));
        let rules = wanted(&state.popups);
        if rules == state.rules {
            return;
        }
        state.most = state.most.max(state.rules.len());
        let ids: Vec<_> = (1..=state.most).collect();
        let change = json!([{ "removeRuleIds": ids, "addRules": rules }]);
        let given = chrome::run("declarativeNetRequest.updateSessionRules", change).boxed_local().shared();
        clock::spawn(given.clone());
        (state.rules, state.given) = (rules, Some(given));
    });
}

fn wanted(popups: &BTreeMap<TabId, Popups>) -> Vec<Value> {
    let mut rules = Vec::new();
    let origins = consent::origin_lists();
    for (agent, lists) in &origins {
        // What one list allows, a rule of another cannot take away. So the agent that acts in a tab decides there.
        let yields = |tab| {
            let others = tab_queue::actor(tab).filter(|actor| actor != agent).and_then(|actor| origins.get(&actor));
            others.is_some_and(|lists| !lists.allowed.is_empty())
        };
        let held = consent::held_by(agent).into_iter().filter(|grant| !grant.paused).map(|grant| grant.tab);
        let tabs: Vec<_> = held.filter(|tab| !yields(*tab)).collect();
        if !tabs.is_empty() {
            rules.extend(rules_for(lists, &json!({ "tabIds": tabs })));
        }
        let own = popups.iter().filter(|(tab, popups)| popups.agent == *agent && tabs.contains(tab));
        rules.extend(own.filter_map(|(_, popups)| popups.scope()).flat_map(|new| rules_for(lists, &new)));
    }
    for (tab, popups) in popups {
        // A login that the person has been asked for may pass through a site that agents are kept from.
        if consent::standing(&popups.agent, *tab).is_ok() && !help_requests::waits_in(*tab) {
            rules.extend(never_rules(*tab, popups));
        }
    }
    rules.iter_mut().zip(1..).for_each(|(rule, id)| rule["id"] = id.into());
    rules
}

impl Popups {
    /// Picks the requests of popups that have no grant yet.
    fn scope(&self) -> Option<Value> {
        // A tab that another agent has opened meanwhile goes by that agent's lists.
        let foreign = consent::grants()
            .into_iter()
            .map(|grant| grant.tab)
            .filter(|tab| consent::grant(&self.agent, *tab).is_none());
        let excluded: BTreeSet<_> = self.earlier_tabs.iter().copied().chain(foreign).collect();
        (!self.hosts.is_empty()).then(|| json!({ "excludedTabIds": excluded, "initiatorDomains": self.hosts }))
    }
}

/// Keeps an action in `tab` from loading anything of a site on the never list.
fn never_rules(tab: TabId, popups: &Popups) -> Vec<Value> {
    let (origins, hosts): (Vec<_>, Vec<_>) = consent::never_list().into_iter().partition(|entry| entry.contains("://"));
    let origins: Vec<_> = origins.iter().filter_map(|origin| OriginPattern::parse(origin).ok()).collect();
    let mut filters = AddressFilter::of(&origins, true);
    filters.extend((!hosts.is_empty()).then(|| any_address_of(hosts)));

    let opened =
        consent::held_by(&popups.agent).into_iter().filter(|grant| grant.opener == Some(tab)).map(|grant| grant.tab);
    let tabs: Vec<_> = opened.filter(|tab| !popups.earlier_tabs.contains(tab)).chain([tab]).collect();
    // Afterwards only what the page itself asks for can be the action's effect. The address bar is the person's.
    let own = match tab_queue::is_acted_in_now(tab) {
        true => Some(json!({ "tabIds": tabs })),
        false => (!popups.hosts.is_empty()).then(|| json!({ "tabIds": tabs, "initiatorDomains": popups.hosts })),
    };
    let scopes = own.into_iter().chain(popups.scope());
    scopes.flat_map(|scope| filters.iter().map(move |filter| rule(4, "block", filter, &scope))).collect()
}

/// The rules that hold `lists` over the requests which `scope` picks.
fn rules_for(lists: &OriginLists, scope: &Value) -> Vec<Value> {
    let the_rest = (!lists.allowed.is_empty()).then(|| rule(1, "block", &any_address_of(Vec::new()), scope));
    let allowed = AddressFilter::of(&lists.allowed, false).into_iter().map(|filter| rule(2, "allow", &filter, scope));
    let blocked = AddressFilter::of(&lists.blocked, true).into_iter().map(|filter| rule(3, "block", &filter, scope));
    the_rest.into_iter().chain(allowed).chain(blocked).collect()
}

fn any_address_of(domains: Vec<String>) -> AddressFilter {
    AddressFilter { regex: "^(http|ws)".into(), domains }
}

fn rule(priority: u8, action: &str, AddressFilter { regex, domains }: &AddressFilter, scope: &Value) -> Value {
    let mut condition = scope.clone();
    (condition["regexFilter"], condition["isUrlFilterCaseSensitive"]) = (json!(regex), true.into());
    condition["resourceTypes"] = KINDS.split(' ').collect();
    if !domains.is_empty() {
        condition["requestDomains"] = json!(domains);
    }
    json!({ "priority": priority, "action": { "type": action }, "condition": condition })
}
