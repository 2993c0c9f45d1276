//! The state that the extension's pages show.

use serde_json::{Value, json};
use tabhand_protocol::{TabId, VERSION};

use crate::agents::prompts::{self, Prompt};
use crate::agents::{Agent, Purpose, Subject, agent, help_requests};
use crate::consent::{self, Site};
use crate::platform::{chrome, native_port, profile};

pub async fn current() -> Value {
    let (all, shareable) = futures::join!(chrome::tabs(json!({})), consent::shareable_tabs());
    let tab = |id: TabId| all.iter().find(|tab| tab.id == id);
    let shareable: Vec<_> = shareable.iter().map(|(tab, _)| tab).collect();
    let handover = |open: &std::rc::Rc<help_requests::HelpRequest>| json!({ "id": open.id, "kind": open.kind, "agent": open.agent.name, "reason": open.reason, "tab": open.tab, "site": open.site });
    let settings = consent::settings();
    let offers = consent::offers()
        .into_iter()
        .filter_map(|offer| Some(with(describe(tab(offer.tab)?), json!({ "level": offer.level }))));
    json!({
        "version": VERSION,
        "host": native_port::host(),
        "profile": profile::name(settings.profile_name()),
        "showTitles": settings.show_titles,
        "agents": agent::all().iter().map(|agent| describe_agent(agent, &all)).collect::<Vec<_>>(),
        "offers": offers.collect::<Vec<_>>(),
        "prompts": prompts::all().iter().map(|prompt| describe_prompt(prompt, &all, &shareable)).collect::<Vec<_>>(),
        "handovers": help_requests::waiting().iter().map(handover).collect::<Vec<_>>(),
        "sites": settings.sites,
        "never": settings.never,
    })
}

fn describe(tab: &chrome::Tab) -> Value {
    let site = Site::of(&tab.url).map_or(consent::BROWSER_PAGE.into(), |site| site.to_string());
    // The browser's own store of icons, so that showing one sends no request.
    let icon = format!("/_favicon/?size=32&pageUrl={}", js_sys::encode_uri_component(&tab.url));
    json!({ "id": tab.id, "title": tab.title, "site": site, "icon": icon })
}

fn with(mut object: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}

fn describe_agent(agent: &Agent, all: &[chrome::Tab]) -> Value {
    let held = consent::held_by(&agent.id).into_iter().filter_map(|grant| {
        let tab = all.iter().find(|tab| tab.id == grant.tab)?;
        let level = Site::of(&tab.url).ok().and_then(|site| consent::level_of(&grant, &site));
        Some(with(
            describe(tab),
            json!({ "level": level, "anySite": grant.any_site.is_some(), "paused": grant.paused }),
        ))
    });
    let (action, at) = agent.last_action.borrow().clone().unzip();
    json!({ "id": agent.id, "name": agent.name, "folder": agent.folder, "lastAction": action, "lastAt": at, "tabs": held.collect::<Vec<_>>() })
}

fn describe_prompt(prompt: &Prompt, all: &[chrome::Tab], shareable: &[&chrome::Tab]) -> Value {
    let ask = &prompt.ask;
    let (kind, wanted) = match &ask.subject {
        Subject::Pick(wanted) => ("pick", wanted.as_deref()),
        Subject::NewTab(_) => ("new", None),
        Subject::Held(.., Purpose::Page) => ("tab", None),
        Subject::Held(.., Purpose::Frame) => ("frame", None),
        Subject::Held(.., Purpose::Request) => ("request", None),
        Subject::Held(.., Purpose::Navigate) => ("navigate", None),
        Subject::Held(.., Purpose::Delete(_)) => ("confirm", None),
        Subject::Held(.., Purpose::Unload) => ("unload", None),
    };
    let tabs: Vec<_> = if kind == "pick" {
        let is_file = |tab: &chrome::Tab| Site::of(&tab.url).is_ok_and(|site| site.is_file());
        shareable.iter().copied().filter(|tab| prompt.agent.setup.file_urls || !is_file(tab)).collect()
    } else {
        all.iter().filter(|tab| Some(tab.id) == ask.subject.tab()).collect()
    };
    let fitting = wanted.and_then(|wanted| tabs.iter().find(|tab| prompts::fits(tab, wanted)));
    json!({
        "id": prompt.id,
        "agent": { "name": prompt.agent.name, "folder": prompt.agent.folder, "network": prompt.agent.network },
        "inEachProfile": ask.in_each_profile,
        "reason": ask.reason,
        "action": ask.action,
        "level": ask.level,
        "needed": ask.needed,
        "kind": kind,
        "loss": if let Subject::Held(.., Purpose::Delete(what)) = &ask.subject { Some(what) } else { None },
        "tab": fitting.or(tabs.first()).map(|tab| tab.id),
        "tabs": tabs.iter().map(|tab| describe(tab)).collect::<Vec<_>>(),
        "site": ask.subject.site().filter(|_| kind != "tab"),
        "match": wanted.map(|text| json!({ "text": tabhand_protocol::clip(text, 100), "found": fitting.is_some() })),
    })
}
