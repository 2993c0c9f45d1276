//! Gets a call the access that it needs: from a grant, an offer, a remembered site, or by asking the person.

use std::rc::Rc;

use serde_json::json;
use tabhand_protocol::args::RequestTab;
use tabhand_protocol::{Effect, Event, Failure, Level, TabId};

use super::granted::{Act, GrantedTab, Permit, Rank, granted};
use super::prompts::{self, Ask, Loss, Subject};
use super::{Site, change, read, shareable_tabs};
use crate::call::Call;
use crate::cdp::GetFrameTree;
use crate::debugger::{Attachment, Line};
use crate::{Result, chrome, clock, debugger, fence, holdings, own_tabs, profile, waking};

/// The least time that a busy page gets to answer the debugger for the first time.
const ATTACH_MS: u32 = 3000;

/// A page that has left one command unanswered is stuck if it does not answer the next in this time.
const STUCK_MS: f64 = 1000.0;

/// The call's tab, at the level that its tool is declared to need.
pub async fn admit<L: Rank>(call: &Rc<Call>) -> Result<GrantedTab<L>> {
    let needed = call.tool().level.map_or(L::LEVEL, |declared| declared.max(L::LEVEL));
    let tab = match call.chosen_tab()? {
        Some(tab) => tab,
        // On a remembered site, an action that was meant for a lost tab would land in the person's own, unasked.
        None if call.is_adrift() && call.tool().effect != Effect::Reads => return Err(Failure::TabsLost),
        None => obtain(call, needed, None).await?,
    };
    admit_at(call, tab, needed).await
}

/// One of the agent's tabs, whichever the step names.
pub async fn admit_tab<L: Rank>(call: &Rc<Call>, tab: TabId) -> Result<GrantedTab<L>> {
    admit_at(call, tab, L::LEVEL).await
}

async fn admit_at<L: Rank>(call: &Rc<Call>, tab: TabId, needed: Level) -> Result<GrantedTab<L>> {
    await_consent_and_turn(call, tab, needed, |site, _| {
        call.set_site(site);
        Ok((level(call, tab, site)? < Some(needed)).then(|| Subject::Tab { tab, site: site.clone() }))
    })
    .await?;
    enter(call, tab).await
}

/// Waits until the call has the tab's turn and, at that same moment, its consent. Gives the tab's site then.
///
/// A prompt and the queue both take long enough for the tab to move and for the person to change their mind. So after
/// each wait everything is read again. `lacking` says what to ask for on a site, and is told whether the person has
/// just allowed this call there.
async fn await_consent_and_turn(
    call: &Rc<Call>,
    tab: TabId,
    needed: Level,
    lacking: impl Fn(&Site, bool) -> Result<Option<Subject>>,
) -> Result<Site> {
    call.standing(tab)?;
    call.set_tab(tab);
    let mut allowed_on = None;
    loop {
        let site = present_site(call, tab).await?;
        match lacking(&site, allowed_on.as_ref() == Some(&site))? {
            Some(subject) => {
                prompts::ask(call, Ask::new(call, subject, needed)).await?;
                allowed_on = Some(site);
            }
            None if call.take_turn_if_free(tab) => return Ok(site),
            None => call.take_turn(tab).await?,
        }
    }
}

async fn present_site(call: &Call, tab: TabId) -> Result<Site> {
    let site = Site::of(&chrome::tab(tab).await?.url);
    call.standing(tab).and(site)
}

fn level(call: &Call, tab: TabId, site: &Site) -> Result<Option<Level>> {
    read(|ledger| ledger.level(&call.agent.id, tab, site, clock::now()))
}

/// Has the person confirm something that cannot be undone. No grant stands in for that.
pub async fn confirm(tab: &GrantedTab, loss: Loss) -> Result<()> {
    let (call, site) = (tab.call(), tab.site()?);
    if !crate::profile::is_launched() {
        prompts::confirm(call, Subject::Confirm { tab: tab.id(), site: site.clone(), loss }).await?;
    }
    if tab.site()? == site { tab.covered() } else { Err(Failure::PageChanged) }
}

/// The tab, if it can be looked at without asking anyone.
pub async fn peek(call: &Rc<Call>, tab: TabId) -> Result<GrantedTab> {
    loop {
        let site = present_site(call, tab).await?;
        level(call, tab, &site)?.ok_or(Failure::LeftGrant { site: site.to_string() })?;
        if call.take_turn_if_free(tab) {
            return enter(call, tab).await;
        }
        call.take_turn(tab).await?;
    }
}

/// Attaches. Every command still checks the grant for itself.
async fn enter<L: Rank>(call: &Rc<Call>, tab: TabId) -> Result<GrantedTab<L>> {
    call.take_turn(tab).await?;
    if L::LEVEL > Level::Look {
        call.begin_acting(tab)?;
    }
    // Before attaching, so that its journal hears the console's backlog.
    let is_new = holdings::find(&call.agent.id, tab).is_none();
    if holdings::of(&call.agent, tab).holds_scripts_back() && is_new {
        call.tell(Event::ScriptsHeldBack);
    }
    fence::raise(&call.agent, tab, L::LEVEL > Level::Look).await?;
    let attachment = attach(call, &Permit(tab)).await?;
    if is_new {
        // Another agent may have had the tab attached, without this one's presets.
        debugger::reapply();
    }
    let used: GrantedTab = granted(call, attachment.clone());
    call.set_used(used.clone());
    match used.open_line().await {
        Err(Failure::ForeignFrame) if L::LEVEL == Level::Look => Ok(granted(call, attachment)),
        // Such a page cannot be left without setting a frame in it aside, so the next call asks the person for it.
        Err(left @ Failure::LeftGrant { .. }) => {
            call.agent.strayed.borrow_mut().remove(&tab);
            Err(left)
        }
        opened => opened.map(|()| granted(call, attachment)),
    }
}

async fn attach(call: &Call, permit: &Permit) -> Result<Rc<Attachment>> {
    if let Some(attachment) = debugger::ready(permit) {
        return Ok(attachment);
    }
    // Attaching at every look would make a password manager's menu flicker under the person's hands.
    let shut_out = call.used().filter(|used| used.id() == permit.tab() && used.state().line == Line::Refused);
    if let Some(used) = shut_out.filter(|_| !call.operation().needs_debugger()) {
        return used.documents().await.map(|_| used.attachment().clone());
    }
    waking::wake_if_discarded(permit, call).await?;
    match debugger::attach(permit, attach_ms(call)).await {
        Err(Failure::Crashed) => waking::revive_if_asked(permit, call).await?,
        attached => return attached,
    }
    debugger::attach(permit, attach_ms(call)).await
}

pub(super) fn attach_ms(call: &Call) -> f64 {
    call.limits.action.max(ATTACH_MS).into()
}

pub async fn require_present_site(call: &Rc<Call>, tab: TabId, needed: Level) -> Result<()> {
    call.standing(tab)?;
    call.set_tab(tab);
    require(call, Subject::Tab { tab, site: present_site(call, tab).await? }, needed).await
}

/// Makes sure of `needed` on the subject's site in its tab, by asking if need be.
pub async fn require(call: &Rc<Call>, subject: Subject, needed: Level) -> Result<()> {
    let (Some(tab), Some(site)) = (subject.tab(), subject.site()) else { return Err(Failure::NoSuchTab) };
    call.set_site(site);
    if level(call, tab, site)? < Some(needed) {
        prompts::ask(call, Ask::new(call, subject, needed)).await?;
    }
    Ok(())
}

/// Gets the agent a tab that is already open.
pub async fn obtain(call: &Rc<Call>, needed: Level, request: Option<&RequestTab>) -> Result<TabId> {
    let agent = &call.agent;
    let wanted = request.and_then(RequestTab::wanted);
    let mut tabs = shareable_tabs().await;
    tabs.retain(|(_, site)| read(|ledger| ledger.open_to(&agent.id, site).is_ok()));
    tabs.retain(|(tab, _)| wanted.is_none_or(|wanted| prompts::fits(tab, wanted)));
    if profile::is_launched() && wanted.is_none() {
        // Agents that share the browser do not fall into each other's tabs.
        tabs.retain(|(tab, _)| {
            read(|ledger| ledger.grants.iter().all(|grant| grant.tab != tab.id || grant.agent == agent.id))
        });
    }

    // An Allow that came after the last call had stopped waiting answers this one.
    let late = agent.allowed_late.take().filter(|&tab| call.standing(tab).is_ok());
    let offered = || {
        let (tab, site) =
            tabs.iter().find(|(tab, site)| read(|ledger| ledger.offer_for(&agent.id, tab.id, site).is_some()))?;
        change(|ledger| ledger.claim_offer(&agent.id, tab.id, site)).then_some(tab.id)
    };
    // A tab counts only on a site that the agent may see. Otherwise `match` could spell out any page's title and URL.
    let held = || {
        let is_held = |(tab, site): &&(chrome::Tab, Site)| matches!(level(call, tab.id, site), Ok(Some(_)));
        tabs.iter().filter(|_| wanted.is_some()).find(is_held).map(|(tab, _)| tab.id)
    };
    let remembered = || {
        // An action that names no tab may have been sent along with the call that told of the loss.
        if agent.has_lost_its_tab.get() && request.is_none() && call.tool().effect != Effect::Reads {
            return None;
        }
        // Without a `match`, only the tab that the person last used may be taken unasked.
        let mut candidates = tabs.iter().take(if wanted.is_some() { usize::MAX } else { 1 });
        let (tab, site) = candidates
            .find(|(_, site)| read(|ledger| ledger.remembered(&agent.id, site, clock::now())) >= Some(needed))?;
        change(|ledger| ledger.take_up(&agent.id, tab.id, site, needed, clock::now())).then_some(tab.id)
    };
    let tab = match late.or_else(offered).or_else(held).or_else(remembered) {
        Some(tab) => tab,
        // No person is there to pick one.
        None if profile::is_launched() && read(|ledger| ledger.may_open(&agent.id, &Site::blank(), clock::now())) => {
            if wanted.is_some() {
                return Err(Failure::argument("match", "fits no tab of the launched browser"));
            }
            new_tab(call, &Site::blank()).await?
        }
        None => {
            let mut ask = Ask::new(call, Subject::Pick { wanted: wanted.map(str::to_owned) }, needed);
            if let Some(request) = request {
                (ask.reason, ask.level) = (Some(request.reason.clone()), request.level.unwrap_or(ask.level));
            }
            prompts::ask(call, ask).await?.ok_or(Failure::NoSuchTab)?
        }
    };
    agent.current.set(Some(tab));
    Ok(tab)
}

/// The call's tab, in order to move it away from wherever it is.
///
/// A tab that the agent's own action took to a site that is not granted may be brought back unasked. If the person
/// took it there, the page is theirs, and they are asked before it is replaced.
pub async fn admit_to_leave(call: &Rc<Call>, tab: TabId, destination: Option<&Site>) -> Result<GrantedTab<Act>> {
    let site = await_consent_and_turn(call, tab, Level::Act, |site, was_allowed| {
        call.set_site(destination.unwrap_or(site));
        let here = level(call, tab, site);
        let strayed = call.agent.took_it_to(tab, site) && here != Ok(Some(Level::Look)) && destination != Some(site);
        let may_leave = strayed || here? >= Some(Level::Act) || was_allowed;
        Ok(match destination {
            // That prompt names the tab that will be moved, so it covers both.
            Some(to) if to != site && level(call, tab, to)? < Some(Level::Act) => {
                Some(Subject::Navigate { tab, site: to.clone() })
            }
            _ => (!may_leave).then(|| Subject::Tab { tab, site: site.clone() }),
        })
    })
    .await?;
    call.may_leave.replace(Some((tab, site)));
    enter(call, tab).await
}

/// The last check before a page on `site` is replaced or closed. Attaching, or a further prompt, may have taken long.
pub fn check_leaving(call: &Call, tab: TabId, site: &Site) -> Result<()> {
    call.standing(tab)?;
    let was_admitted = call.may_leave.borrow().as_ref() == Some(&(tab, site.clone()));
    if was_admitted || level(call, tab, site)? >= Some(Level::Act) {
        return Ok(());
    }
    Err(Failure::LeftGrant { site: site.to_string() })
}

/// Takes a tab that is about to be moved off its page, if that is stuck. Gives the tab anew if so.
pub async fn free_if_stuck(tab: &GrantedTab<Act>) -> Result<Option<GrantedTab<Act>>> {
    let may_be_stuck = tab.state().may_be_stuck;
    if !may_be_stuck || !matches!(tab.send_within(&None, GetFrameTree {}, STUCK_MS).await, Err(Failure::Stuck { .. })) {
        return Ok(None);
    }
    check_leaving(tab.call(), tab.id(), &present_site(tab.call(), tab.id()).await?)?;
    waking::leave_stuck_page(&Permit(tab.id()), tab.call()).await?;
    tab.call().may_leave.replace(Some((tab.id(), Site::blank())));
    enter(tab.call(), tab.id()).await.map(Some)
}

/// Opens a blank tab in the background, from which the agent may go to `site`.
pub async fn admit_new_tab(call: &Rc<Call>, site: &Site) -> Result<GrantedTab<Act>> {
    enter(call, new_tab(call, site).await?).await
}

async fn new_tab(call: &Call, site: &Site) -> Result<TabId> {
    let agent = &call.agent.id;
    call.set_site(site);
    read(|ledger| ledger.open_to(agent, site))?;
    own_tabs::check_room(&call.agent)?;
    let may_open = || read(|ledger| ledger.may_open(agent, site, clock::now()));
    if !may_open() {
        prompts::ask(call, Ask::new(call, Subject::New { site: site.clone() }, Level::Act)).await?;
    }
    let tab: chrome::Tab = match chrome::last_window().await {
        Some(window) => {
            let active = profile::is_launched();
            chrome::call("tabs.create", json!([{ "url": "about:blank", "active": active, "windowId": window }])).await?
        }
        None => chrome::open_window(json!({ "url": "about:blank", "focused": false })).await?,
    };
    if let Err(failure) = if may_open() { own_tabs::check_room(&call.agent) } else { Err(Failure::Revoked) } {
        chrome::fire("tabs.remove", json!([tab.id]));
        return Err(failure);
    }
    change(|ledger| ledger.opened(agent, tab.id, site));
    own_tabs::opened(&call.agent, tab.id);
    call.set_tab(tab.id);
    Ok(tab.id)
}
