//! Enforces agents' origin lists on every request of their tabs, through the browser's own request rules.
//!
//! Unlike the debugger's interception, those also hold while it is detached, for WebSockets, and for the first request
//! of a popup.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use serde_json::{Value, json};
use tabhand_protocol::{AddressFilter, OriginLists, TabId};
use wasm_bindgen_futures::spawn_local;

use crate::agents::Agent;
use crate::consent::{self, Site};
use crate::{Result, chrome, clock, turns};

/// The tab id of requests that come from no tab.
const NO_TAB: TabId = -1;

/// Every kind of request. A rule that names none leaves pages out.
const KINDS: [&str; 15] = [
    "main_frame",
    "sub_frame",
    "stylesheet",
    "script",
    "image",
    "font",
    "object",
    "xmlhttprequest",
    "ping",
    "csp_report",
    "media",
    "websocket",
    "webtransport",
    "webbundle",
    "other",
];

/// A popup has no id before its first request. So for a while after an action, the lists also hold for what these
/// hosts request in any tab that is new since then.
struct Popups {
    agent: String,
    hosts: Vec<String>,
    earlier_tabs: Vec<TabId>,
    until: f64,
}

#[derive(Default)]
struct Fence {
    popups: BTreeMap<TabId, Popups>,
    /// The rules that the browser was last given, and its answer.
    rules: Vec<Value>,
    /// The highest id so far. After a refusal the browser keeps the rules from before it.
    most: usize,
    given: Option<Shared<LocalBoxFuture<'static, Result<()>>>>,
}

thread_local! {
    static FENCE: RefCell<Fence> = RefCell::default();
}

/// Rules outlive the worker that gave them.
pub async fn restore() {
    let rules = chrome::call("declarativeNetRequest.getSessionRules", json!([])).await.unwrap_or_default();
    FENCE.with_borrow_mut(|fence| fence.rules = rules);
}

/// Waits until the agent's lists are in force in the tab, and if it is about to act, in the tab's popups.
pub async fn raise(agent: &Agent, tab: TabId, acts: bool) -> Result<()> {
    if agent.setup.origins.is_empty() {
        return Ok(());
    }
    if acts {
        let (tabs, frames) = futures::join!(chrome::tabs(json!({})), chrome::frames(tab));
        let popups = Popups {
            agent: agent.id.clone(),
            hosts: frames.iter().filter_map(|frame| Site::of(&frame.url).ok()?.host()).collect(),
            earlier_tabs: tabs.iter().map(|tab| tab.id).chain([NO_TAB]).collect(),
            until: clock::now() + turns::AFTERMATH_MS,
        };
        FENCE.with_borrow_mut(|fence| fence.popups.insert(tab, popups));
        spawn_local(async move {
            clock::sleep(turns::AFTERMATH_MS).await;
            // The action may still be running.
            clock::until(|| (!turns::is_taken(tab)).then_some(())).await;
            update();
        });
    }
    update();
    match FENCE.with_borrow(|fence| fence.given.clone()) {
        Some(given) => given.await,
        None => Ok(()),
    }
}

/// Brings the rules in line with the grants.
pub fn update() {
    FENCE.with_borrow_mut(|fence| {
        fence.popups.retain(|tab, popups| clock::now() < popups.until || turns::is_taken(*tab));
        let rules = wanted(&fence.popups);
        if rules == fence.rules {
            return;
        }
        fence.most = fence.most.max(fence.rules.len());
        let ids: Vec<_> = (1..=fence.most).collect();
        let change = json!([{ "removeRuleIds": ids, "addRules": rules }]);
        let given = chrome::run("declarativeNetRequest.updateSessionRules", change).boxed_local().shared();
        spawn_local(given.clone().map(drop));
        (fence.rules, fence.given) = (rules, Some(given));
    });
}

fn wanted(popups: &BTreeMap<TabId, Popups>) -> Vec<Value> {
    let mut rules = Vec::new();
    consent::read(|ledger| {
        for (agent, lists) in &ledger.origins {
            // What one list allows, a rule of another cannot take away. So the agent that acts in a tab decides there.
            let yields = |tab| {
                let others =
                    turns::actor(tab).filter(|actor| actor != agent).and_then(|actor| ledger.origins.get(&actor));
                others.is_some_and(|lists| !lists.allowed.is_empty())
            };
            let held = ledger.held_by(agent).filter(|grant| !grant.paused).map(|grant| grant.tab);
            let tabs: Vec<_> = held.filter(|tab| !yields(*tab)).collect();
            if !tabs.is_empty() {
                rules.extend(rules_for(lists, &json!({ "tabIds": tabs, "resourceTypes": KINDS })));
            }
            let own = popups.iter().filter(|(tab, popups)| popups.agent == *agent && tabs.contains(tab));
            for (_, Popups { hosts, earlier_tabs, .. }) in own.filter(|(_, popups)| !popups.hosts.is_empty()) {
                // A tab that another agent has opened meanwhile goes by that agent's lists.
                let foreign =
                    ledger.grants.iter().map(|grant| grant.tab).filter(|tab| ledger.grant(agent, *tab).is_none());
                let excluded: BTreeSet<_> = earlier_tabs.iter().copied().chain(foreign).collect();
                let new = json!({ "excludedTabIds": excluded, "initiatorDomains": hosts, "resourceTypes": KINDS });
                rules.extend(rules_for(lists, &new));
            }
        }
    });
    rules.iter_mut().zip(1..).for_each(|(rule, id)| rule["id"] = id.into());
    rules
}

/// The rules that hold `lists` over the requests which `scope` picks.
fn rules_for(lists: &OriginLists, scope: &Value) -> Vec<Value> {
    let rule = |priority: u8, action: &str, AddressFilter { regex, domains }| {
        let mut condition = scope.clone();
        (condition["regexFilter"], condition["isUrlFilterCaseSensitive"]) = (regex.into(), true.into());
        if !domains.is_empty() {
            condition["requestDomains"] = domains.into();
        }
        json!({ "priority": priority, "action": { "type": action }, "condition": condition })
    };
    let the_rest =
        (!lists.allowed.is_empty()).then(|| AddressFilter { regex: "^(http|ws)".into(), domains: Vec::new() });
    let allowed = AddressFilter::of(&lists.allowed, false).into_iter().map(|filter| rule(2, "allow", filter));
    let blocked = AddressFilter::of(&lists.blocked, true).into_iter().map(|filter| rule(3, "block", filter));
    the_rest.map(|filter| rule(1, "block", filter)).into_iter().chain(allowed).chain(blocked).collect()
}
