//! With several profiles connected, the server asks each whether the person lets it take an agent's first step.

use tabhand_protocol::args::{Navigate, RequestTab, Tabs, TabsAction};
use tabhand_protocol::{Choosing, Failure, Level, Operation};

use super::prompts::{self, Ask, Subject};
use super::{Site, complete, read, shareable_tabs};
use crate::call::Call;
use crate::{Result, clock};

/// Succeeds if this profile is the one. What the person allows here then serves the call itself, with no second prompt.
pub async fn choose(call: &Call, operation: &Operation, how: Choosing) -> Result<()> {
    let agent = &call.agent;
    let request = if let Operation::RequestTab(request) = operation { Some(request) } else { None };
    let wanted = request.and_then(RequestTab::wanted);
    let destination = match operation {
        Operation::Navigate(Navigate { url }) => Some(url.as_str()),
        Operation::Tabs(Tabs { action: TabsAction::New, url, .. }) => Some(url.as_deref().unwrap_or("about:blank")),
        _ => None,
    };
    let (subject, needed) = match destination {
        Some(url) => {
            let url = complete(url).map_err(|error| Failure::argument("url", format!("is not a URL ({error})")))?;
            if !agent.setup.origins.allows(url.as_str()) {
                // Every profile refuses it alike, and nobody need be asked.
                return Ok(());
            }
            let site = Site::of(url.as_str())?;
            read(|ledger| ledger.open_to(&agent.id, &site))?;
            (Subject::New { site }, Level::Act)
        }
        None => {
            let needed = request.and_then(|request| request.level).or(call.tool().level).unwrap_or(Level::Look);
            (Subject::Pick { wanted: wanted.map(str::to_owned) }, needed)
        }
    };
    if how == Choosing::Silently {
        return is_ready(call, &subject, needed).await.then_some(()).ok_or(Failure::NoSuchTab);
    }
    let mut ask = Ask { in_each_profile: true, ..Ask::new(call, subject, needed) };
    ask.reason = request.map(|request| request.reason.clone());
    ask.level = request.and_then(|request| request.level).unwrap_or(ask.level);
    agent.allowed_late.set(prompts::ask(call, ask).await?);
    Ok(())
}

/// Whether the person has already allowed, shared or remembered something here that serves the step.
async fn is_ready(call: &Call, subject: &Subject, needed: Level) -> bool {
    let (agent, tabs, now) = (&call.agent.id, shareable_tabs().await, clock::now());
    read(|ledger| {
        let serves = match subject {
            Subject::Pick { wanted } => {
                let fits = |tab| wanted.as_ref().is_none_or(|wanted| prompts::fits(tab, wanted));
                tabs.iter().filter(|(tab, _)| fits(tab)).enumerate().any(|(index, (tab, site))| {
                    ledger.offer_for(agent, tab.id, site).is_some()
                        || ((index == 0 || wanted.is_some()) && ledger.remembered(agent, site, now) >= Some(needed))
                })
            }
            other => other.site().is_some_and(|site| ledger.may_open(agent, site, now)),
        };
        serves || ledger.held_by(agent).next().is_some()
    })
}
