//! Asking the person. A prompt is an extension page in a window of its own, where no agent's input can reach.

use tabhand_protocol::args::RequestTab;
use tabhand_protocol::clip;

use super::Agent;
use crate::consent::{self, Approval, SettingsError, Site, SiteRule, activity_log};
use crate::platform::notifications;
use crate::platform::prelude::*;

/// How long the same request stays refused, without a prompt, after a denial.
const QUIET_MS: f64 = 60_000.0;

const REMEMBERED_MS: f64 = 30.0 * 24.0 * 3_600_000.0;

/// The most prompts that one agent may have open.
const OPEN_PROMPTS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    /// Whichever open tab the person chooses, with the text that the agent looks for.
    Pick(Option<String>),
    NewTab(Site),
    Held(TabId, Site, Purpose),
}

/// Why a site is asked for in a tab that the agent holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    /// The tab is on it.
    Page,
    Frame,
    /// The tab has sent it a request.
    Request,
    Navigate,
    /// To confirm one deletion, which the text describes.
    Delete(String),
    /// To confirm that another extension's frame is unloaded, with what the person may have typed into it.
    Unload,
}

impl Subject {
    pub fn tab(&self) -> Option<TabId> {
        if let Self::Held(tab, ..) = self { Some(*tab) } else { None }
    }

    pub fn site(&self) -> Option<&Site> {
        if let Self::NewTab(site) | Self::Held(_, site, _) = self { Some(site) } else { None }
    }

    /// Whether Allow is for one action, and grants nothing.
    fn is_confirmation(&self) -> bool {
        matches!(self, Self::Held(.., Purpose::Delete(_) | Purpose::Unload))
    }

    /// Whether two requests are the same to the person. A new `match` does not make a new request.
    fn is_like(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Pick(_), Self::Pick(_)))
    }
}

#[derive(Debug, Clone)]
pub struct Ask {
    pub subject: Subject,
    pub needed: Level,
    /// The level to preselect.
    pub level: Level,
    pub reason: Option<String>,
    pub action: String,
    /// The same prompt is open in the person's other profiles.
    pub in_each_profile: bool,
}

impl Ask {
    /// With the reason and level that the agent gave, if it asked for a tab in so many words.
    pub fn with_request(self, request: Option<&RequestTab>) -> Self {
        let level = request.and_then(|request| request.level).unwrap_or(self.level);
        Self { reason: request.map(|request| request.reason.clone()), level, ..self }
    }
}

/// The tab and level that were allowed.
type Answer = Result<(Option<TabId>, Level)>;

pub struct Prompt {
    pub id: u32,
    pub agent: Rc<Agent>,
    pub ask: Ask,
    /// The tab that shows it.
    page: Cell<Option<TabId>>,
    answer: RefCell<Option<Answer>>,
    /// Each call that waits holds a clone.
    waiting_calls: Rc<()>,
}

struct Refusal {
    agent: String,
    subject: Subject,
    level: Level,
    until: f64,
    failure: Failure,
}

thread_local! {
    static OPEN: RefCell<Vec<Rc<Prompt>>> = RefCell::default();
    /// Confirmations that no call has used yet: whose, for what, and until when.
    static CONFIRMED: RefCell<Vec<(String, Subject, f64)>> = RefCell::default();
    static REFUSALS: RefCell<Vec<Refusal>> = RefCell::default();
}

pub fn all() -> Vec<Rc<Prompt>> {
    OPEN.with_borrow(Vec::clone)
}

fn find(id: u32) -> Option<Rc<Prompt>> {
    all().into_iter().find(|prompt| prompt.id == id)
}

pub fn fits(tab: &chrome::Tab, wanted: &str) -> bool {
    let wanted = wanted.to_lowercase();
    tab.title.to_lowercase().contains(&wanted) || tab.url.to_lowercase().contains(&wanted)
}

/// Waits for the person to allow `ask`, and gives the tab that they allowed.
pub async fn ask(agent: &Rc<Agent>, ask: Ask, patience_ms: f64, waits: impl FnOnce()) -> Result<Option<TabId>> {
    let needed = ask.needed;
    let refused = REFUSALS.with_borrow_mut(|refusals| {
        refusals.retain(|refusal| clock::now() < refusal.until);
        let same = |r: &&Refusal| r.agent == agent.id && r.subject.is_like(&ask.subject) && r.level <= ask.level;
        refusals.iter().find(same).map(|refusal| refusal.failure.clone())
    });
    refused.map_or(Ok(()), Err)?;

    let own: Vec<_> = all().into_iter().filter(|prompt| prompt.agent.id == agent.id).collect();
    let prompt = match own.iter().find(|prompt| prompt.ask.subject.is_like(&ask.subject)) {
        Some(prompt) => prompt.clone(),
        None if own.len() >= OPEN_PROMPTS => return Err(Failure::ConsentPending),
        None => open(agent.clone(), ask.clone()),
    };
    let _waiting = prompt.waiting_calls.clone();
    waits();
    let answer = clock::wait(patience_ms, || prompt.answer.borrow().clone()).await;
    let (tab, granted) = answer.ok_or(Failure::ConsentPending)??;
    if granted >= needed {
        return Ok(tab);
    }
    // Choosing less than was asked for is a denial of the rest, unless the shared prompt asked for less.
    let failure = Failure::LevelTooLow { granted, needed };
    if prompt.ask.needed >= needed {
        let subject = match (tab, ask.subject) {
            (Some(tab), Subject::Pick(_)) => Subject::Held(tab, Site::of(&chrome::tab(tab).await?.url)?, Purpose::Page),
            (_, subject) => subject,
        };
        quiet(&agent.id, subject, needed, failure.clone());
    }
    Err(failure)
}

/// Uses up the person's confirmation of `subject`, if there is one. One that came late serves the next call.
pub fn take_confirmation(agent: &str, subject: &Subject) -> bool {
    CONFIRMED.with_borrow_mut(|all| {
        all.retain(|(.., until)| clock::now() < *until);
        all.extract_if(.., |(holder, confirmed, _)| holder == agent && confirmed == subject).count() > 0
    })
}

fn quiet(agent: &str, subject: Subject, level: Level, failure: Failure) {
    let refusal = Refusal { agent: agent.to_owned(), subject, level, until: clock::now() + QUIET_MS, failure };
    REFUSALS.with_borrow_mut(|refusals| refusals.push(refusal));
}

fn open(agent: Rc<Agent>, mut ask: Ask) -> Rc<Prompt> {
    ask.reason = ask.reason.map(|reason| clip(&reason, 500));
    // Random, so that a window left over from an earlier worker cannot answer a new prompt.
    let id = (js_sys::Math::random() * 1e9) as u32;
    let prompt = Rc::new(Prompt {
        id,
        agent,
        ask,
        page: Cell::default(),
        answer: RefCell::default(),
        waiting_calls: Rc::default(),
    });
    OPEN.with_borrow_mut(|open| open.push(prompt.clone()));
    crate::state_changed();
    let message = format!("\"{}\" is waiting for your answer.", prompt.agent.name);
    notifications::show(&format!("prompt-{id}"), "An agent asks to use a tab", &message, None);

    let shown = prompt.clone();
    clock::spawn(async move {
        let url = format!("consent.html?prompt={id}");
        match chrome::open_window(json!({ "url": url, "type": "popup", "width": 460, "height": 720 })).await {
            Ok(page) if find(id).is_some() => shown.page.set(Some(page.id)),
            Ok(page) => chrome::fire("tabs.remove", json!([page.id])),
            Err(failure) => close(&shown, Err(failure)),
        }
    });
    prompt
}

fn close(prompt: &Prompt, answer: Answer) {
    OPEN.with_borrow_mut(|open| open.retain(|other| other.id != prompt.id));
    prompt.answer.borrow_mut().get_or_insert(answer);
    if let Some(page) = prompt.page.take() {
        chrome::fire("tabs.remove", json!([page]));
    }
    notifications::clear(&format!("prompt-{}", prompt.id));
    crate::state_changed();
}

/// Why something that the person asked for was not done, in words for them.
#[derive(Debug, thiserror::Error)]
pub enum AnswerError {
    #[error("This request has been answered or withdrawn.")]
    Gone,
    #[error("The tab is no longer on the site that was shown. Look again before you allow it.")]
    Moved,
    #[error("This site is on your never list.")]
    Barred,
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Browser(#[from] Failure),
}

/// The person pressed Allow. It grants access; the call that asked goes on only if it is still waiting.
pub async fn allow(id: u32, chosen: Option<TabId>, approval: Approval, remember: bool) -> Result<(), AnswerError> {
    let prompt = find(id).ok_or(AnswerError::Gone)?;
    let subject = prompt.ask.subject.clone();
    if subject.is_confirmation() {
        CONFIRMED.with_borrow_mut(|all| all.push((prompt.agent.id.clone(), subject.clone(), clock::now() + QUIET_MS)));
        activity_log::record(&prompt.agent.name, subject.site(), &format!("ask to {}", prompt.ask.action), "allowed");
        close(&prompt, Ok((subject.tab(), Level::Full)));
        return Ok(());
    }
    let (tab, site) = match (&subject, chosen.filter(|_| subject.site().is_none()).or(subject.tab())) {
        (Subject::Pick(_) | Subject::Held(.., Purpose::Page), Some(tab)) => {
            (Some(tab), Site::of(&chrome::tab(tab).await?.url).ok())
        }
        (_, tab) => (tab, subject.site().cloned()),
    };
    if site.as_ref() != Some(&approval.site) {
        return Err(AnswerError::Moved);
    }
    consent::unbarred(&approval.site).map_err(|_| AnswerError::Barred)?;
    let Approval { site, level, .. } = approval.clone();
    if remember && site.host().is_some() {
        let rule = SiteRule { site: site.clone(), level, expires: Some(clock::now() + REMEMBERED_MS) };
        consent::change_settings(|settings| Ok::<_, AnswerError>(settings.remember(rule)?)).await?;
    }

    let prompt = find(id).ok_or(AnswerError::Gone)?;
    consent::allow(&prompt.agent.id, tab, approval);
    activity_log::record(&prompt.agent.name, Some(&site), &format!("ask for {level}"), "allowed");
    if let (Subject::Pick(_), Some(tab)) = (subject, tab) {
        prompt.agent.current.set(Some(tab));
        prompt.agent.allowed_late.set((Rc::strong_count(&prompt.waiting_calls) == 1).then_some(tab));
    }
    close(&prompt, Ok((tab, level)));
    Ok(())
}

pub fn deny(id: u32) {
    find(id).inspect(|prompt| refuse(prompt, Failure::ConsentDenied, "denied"));
}

pub fn window_closed(tab: TabId) {
    let closed = all().into_iter().find(|prompt| prompt.page.get() == Some(tab));
    closed.inspect(|prompt| refuse(prompt, Failure::ConsentDismissed, "dismissed"));
}

fn refuse(prompt: &Prompt, failure: Failure, outcome: &str) {
    let Ask { subject, needed, level, .. } = &prompt.ask;
    quiet(&prompt.agent.id, subject.clone(), *needed, failure.clone());
    let asked =
        if subject.is_confirmation() { format!("ask to {}", prompt.ask.action) } else { format!("ask for {level}") };
    activity_log::record(&prompt.agent.name, subject.site(), &asked, outcome);
    close(prompt, Err(failure));
}

/// Closes prompts that have lost their point.
pub fn withdraw(why: &Failure, picks: impl Fn(&Prompt) -> bool) {
    all().iter().filter(|prompt| picks(prompt)).for_each(|prompt| close(prompt, Err(why.clone())));
}

/// Neither an open prompt nor an unused confirmation outlives its grant.
pub fn grant_ended(agent: &str, tab: TabId) {
    withdraw(&Failure::Revoked, |prompt| prompt.agent.id == agent && prompt.ask.subject.tab() == Some(tab));
    CONFIRMED.with_borrow_mut(|all| all.retain(|(holder, subject, _)| holder != agent || subject.tab() != Some(tab)));
}

/// A tab that the person shares answers the oldest prompt that asks for one, of an agent that can use it.
pub fn answer_with_offer(tab: TabId, site: &Site, level: Level) {
    let mut picking = all().into_iter().filter(|prompt| matches!(prompt.ask.subject, Subject::Pick(_)));
    if let Some(prompt) = picking.find(|prompt| consent::claim_offer(&prompt.agent.id, tab, site)) {
        prompt.agent.current.set(Some(tab));
        close(&prompt, Ok((Some(tab), level)));
    }
}

pub fn show(id: u32) {
    find(id).and_then(|prompt| prompt.page.get()).inspect(|page| clock::spawn(chrome::show(*page)));
}
