//! The proof of consent for one call on one tab, and the only way to send that tab a command.

use std::cell::{Ref, RefMut};
use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value;
use tabhand_protocol::{Failure, Level, TabId};
use wasm_bindgen::JsValue;

use super::Site;
use crate::call::Call;
use crate::cdp::{Command, Passage, Session};
use crate::debugger::{self, Attachment, Line, State};
use crate::{Result, chrome, clock};

/// Commands have no timeout of their own.
pub const COMMAND_MS: f64 = 20_000.0;

/// How often one command is sent into a line that keeps being cut.
const SENDINGS: usize = 4;

const PDF_VIEWER: &str = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/";

/// Lets its holder attach to a tab and send it commands.
pub struct Permit(pub(super) TabId);

impl Permit {
    pub fn tab(&self) -> TabId {
        self.0
    }
}

/// A tab in which a call may work at level `L`. Each level derefs to the one below it.
///
/// Consent is checked again around every command: the tab can move, or be taken back, at any moment.
#[derive(Clone)]
pub struct GrantedTab<L = Look>(L);

#[derive(Clone)]
pub struct Look {
    call: Rc<Call>,
    attachment: Rc<Attachment>,
    level: Level,
}

pub struct Act(GrantedTab<Look>);

pub struct Full(GrantedTab<Act>);

pub trait Rank: Sized {
    const LEVEL: Level;

    /// Only this module ever holds a bare [`Look`].
    fn around(look: Look) -> GrantedTab<Self>;
}

impl Rank for Look {
    const LEVEL: Level = Level::Look;

    fn around(look: Look) -> GrantedTab<Self> {
        GrantedTab(look)
    }
}

impl Rank for Act {
    const LEVEL: Level = Level::Act;

    fn around(look: Look) -> GrantedTab<Self> {
        GrantedTab(Self(Look::around(look)))
    }
}

impl Rank for Full {
    const LEVEL: Level = Level::Full;

    fn around(look: Look) -> GrantedTab<Self> {
        GrantedTab(Self(Act::around(look)))
    }
}

impl Deref for GrantedTab<Act> {
    type Target = GrantedTab<Look>;

    fn deref(&self) -> &Self::Target {
        &self.0.0
    }
}

impl Deref for GrantedTab<Full> {
    type Target = GrantedTab<Act>;

    fn deref(&self) -> &Self::Target {
        &self.0.0
    }
}

pub(super) fn granted<L: Rank>(call: &Rc<Call>, attachment: Rc<Attachment>) -> GrantedTab<L> {
    L::around(Look { call: call.clone(), attachment, level: L::LEVEL })
}

/// Whether the commands of a level may be sent twice. The probe, which `Look` commands carry, guards itself.
trait Repeat {
    const IS_HARMLESS: bool = false;
}

impl Repeat for Look {
    const IS_HARMLESS: bool = true;
}

impl Repeat for Act {}
impl Repeat for Full {}
impl Repeat for Passage {}

type Check = fn(&GrantedTab) -> Result<()>;

impl GrantedTab {
    pub fn id(&self) -> TabId {
        self.0.attachment.tab
    }

    pub fn call(&self) -> &Rc<Call> {
        &self.0.call
    }

    pub(super) fn attachment(&self) -> &Rc<Attachment> {
        &self.0.attachment
    }

    /// The same through the tab's present attachment, for work that outlasts its call. Each command is still checked.
    pub fn reattached(&self, attachment: &Rc<Attachment>) -> Option<Self> {
        (attachment.tab == self.id()).then(|| Self(Look { attachment: attachment.clone(), ..self.0.clone() }))
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.attachment.state.borrow()
    }

    pub fn state_mut(&self) -> RefMut<'_, State> {
        self.0.attachment.state.borrow_mut()
    }

    /// Whether the grant is still in force, wherever the tab is.
    pub fn standing(&self) -> Result<()> {
        self.call().standing(self.id())?;
        self.state().ended.clone().map_or(Ok(()), Err)
    }

    /// Whether the grant covers the tab's present document.
    pub fn covered(&self) -> Result<()> {
        self.standing()?;
        let site = self.site()?;
        match super::read(|ledger| ledger.level(&self.call().agent.id, self.id(), &site, clock::now()))? {
            Some(level) if level >= self.0.level => Ok(()),
            _ => Err(Failure::LeftGrant { site: site.to_string() }),
        }
    }

    /// The site of the tab's present document.
    pub fn site(&self) -> Result<Site> {
        self.state().site.clone().unwrap_or(Err(Failure::PageChanged))
    }

    /// Puts in force what the agent's holding asks for now.
    pub async fn apply(&self) -> Result<()> {
        self.open_line().await?;
        let applied = clock::within(COMMAND_MS, self.0.attachment.apply());
        let blocked = clock::until(|| self.state().dialog.clone().map(|dialog| Err(Failure::DialogOpen { dialog })));
        clock::race(async { applied.await.ok_or(Failure::Stuck { ms: COMMAND_MS as u32 })? }, blocked).await
    }

    /// Whether the page is covered and can answer.
    pub fn usable(&self) -> Result<()> {
        self.covered()?;
        self.state().dialog.clone().map_or(Ok(()), |dialog| Err(Failure::DialogOpen { dialog }))
    }

    /// The never list beats a grant in frames too.
    pub fn may_enter(&self, frame_url: &str) -> Result<()> {
        match Site::of(frame_url) {
            Ok(site) => super::read(|ledger| ledger.open_to(&self.call().agent.id, &site)),
            // These have the origin of the document around them, or none.
            Err(_)
                if ["about:", "data:", "blob:null", "javascript:"]
                    .iter()
                    .any(|scheme| frame_url.starts_with(scheme)) =>
            {
                Ok(())
            }
            Err(_) if frame_url.starts_with(PDF_VIEWER) => Err(Failure::Unsupported {
                why: "it is the browser's PDF viewer, which browser_take_screenshot shows".into(),
            }),
            Err(restricted) => Err(restricted),
        }
    }

    /// Pixels and coordinates know no frames, so they need every frame of the tab to be open to agents.
    pub async fn may_enter_all_frames(&self) -> Result<()> {
        let agent = &self.call().agent;
        if agent.setup.origins.is_empty() && super::read(|ledger| ledger.settings.never.is_empty()) {
            return Ok(());
        }
        let frames = chrome::frames(self.id()).await?;
        frames
            .iter()
            .filter(|frame| !frame.error_occurred)
            .filter_map(|frame| Site::of(&frame.url).ok())
            .try_for_each(|site| super::read(|ledger| ledger.open_to(&agent.id, &site)))
    }

    pub async fn send<C: Command<Needs = Look>>(&self, session: &Session, command: C) -> Result<C::Reply> {
        self.send_within(session, command, COMMAND_MS).await
    }

    pub async fn send_within<C: Command<Needs = Look>>(
        &self,
        session: &Session,
        command: C,
        ms: f64,
    ) -> Result<C::Reply> {
        self.typed(session, command, ms, Self::usable).await
    }

    /// Sends a command that only undoes an earlier one, whatever has become of the grant.
    pub fn undo<C: Command>(&self, session: &Session, command: C) {
        drop(self.0.attachment.send(&Permit(self.id()), session, C::METHOD, &command.params()));
    }

    async fn typed<C: Command<Needs: Repeat>>(
        &self,
        to: &Session,
        command: C,
        ms: f64,
        check: Check,
    ) -> Result<C::Reply> {
        // Each future that awaits this one would hold a copy of its state, and together they overflow the stack.
        Box::pin(self.tracked(to, command, ms, check, &mut false)).await
    }

    /// Sends a command until it is answered. One that may have taken effect is sent only once, and `is_out` tells that.
    async fn tracked<C: Command<Needs: Repeat>>(
        &self,
        to: &Session,
        command: C,
        ms: f64,
        check: Check,
        is_out: &mut bool,
    ) -> Result<C::Reply> {
        let (params, cuts) = (command.params(), self.state().cuts);
        for _ in 0..SENDINGS {
            check(self)?;
            let was_open = self.state().line == Line::Open;
            self.open_line().await?;
            // An object's id means something else, or nothing, after a cut.
            if params.get("objectId").is_some() && (!was_open || self.state().cuts != cuts) {
                return Err(Failure::PageChanged);
            }
            check(self)?;
            let before = self.state().cuts;
            *is_out = true;
            let message = match self.exchange(to, C::METHOD, &params, ms, check).await? {
                Ok(reply) => return chrome::from_js(&reply).map_err(|message| chrome::refused(C::METHOD, &message)),
                Err(message) => message,
            };
            let may_have_run = debugger::was_cut_short(&message);
            *is_out = !debugger::was_not_sent(&message);
            if *is_out && !may_have_run {
                return Err(interpret(C::METHOD, &message));
            }
            // The browser fails a command before it tells of the cut, but tells before it answers anything else.
            let _ = chrome::tab(self.id()).await;
            if self.state().cuts == before && self.state().ended.is_none() {
                if may_have_run {
                    // Only a cross-site frame's session has ended, with its document.
                    return Err(Failure::PageChanged);
                }
                self.attachment().cut();
            }
            if may_have_run && !<C::Needs as Repeat>::IS_HARMLESS {
                let _ = self.open_line().await;
                return check(self).and(Err(Failure::Cut));
            }
        }
        Err(Failure::ForeignFrame)
    }

    /// Gives the command's reply, or the browser's message.
    async fn exchange(
        &self,
        session: &Session,
        method: &str,
        params: &Value,
        ms: f64,
        check: Check,
    ) -> Result<Result<JsValue, String>> {
        let sent = self.0.attachment.send(&Permit(self.id()), session, method, params);
        let answered = async {
            let reply = clock::within(ms, sent).await;
            self.state_mut().may_be_stuck |= reply.is_none();
            reply.ok_or(Failure::Stuck { ms: ms as u32 })
        };
        // The check comes first. Events arrive before the replies that follow them, so it sees the reply's document.
        clock::race(async { Err(clock::until(|| check(self).err()).await) }, answered).await
    }
}

/// What is known of input that was sent.
#[must_use]
pub enum Delivery {
    Done,
    /// Before the browser answered, the page opened a dialog, moved on or closed, or the debugger was cut off. Only the
    /// page can tell whether the input came: see [`crate::receipt`].
    Unknown(Failure),
}

impl GrantedTab<Act> {
    /// Sends input. Input that was never sent is an error.
    pub async fn input<C: Command<Needs = Act>>(&self, session: &Session, command: C) -> Result<Delivery> {
        let mut is_out = false;
        let result = Box::pin(self.tracked(session, command, COMMAND_MS, GrantedTab::usable, &mut is_out)).await;
        if is_out {
            self.call().note_input();
        }
        match result {
            Ok(_) => Ok(Delivery::Done),
            Err(failure) if is_out && (is_reaction(&failure) || failure == Failure::Cut) => {
                Ok(Delivery::Unknown(failure))
            }
            Err(failure) => Err(failure),
        }
    }

    /// Sends a command that the browser handles itself, so that an open dialog is no obstacle.
    pub async fn control<C: Command<Needs = Act>>(&self, command: C) -> Result<C::Reply> {
        self.covered()?;
        self.typed(&None, command, COMMAND_MS, GrantedTab::standing).await
    }

    /// Moves the tab, which may be on a site that the call may leave but not see.
    pub async fn steer<C: Command<Needs = Passage>>(&self, command: C, ms: f64) -> Result<C::Reply> {
        self.open_line().await?;
        super::check_leaving(self.call(), self.id(), &self.site()?)?;
        self.typed(&None, command, ms, GrantedTab::standing).await
    }
}

impl GrantedTab<Full> {
    /// Asks the browser for whichever of a request's bodies the journal lacks.
    pub async fn fetch_bodies(&self, index: u64) {
        let tab: &GrantedTab = self;
        self.holding().fetch_bodies(&tab.0.attachment, index).await;
    }

    /// Sends a command about stored data, which the browser handles itself.
    pub async fn manage<C: Command<Needs = Full>>(&self, command: C) -> Result<C::Reply> {
        self.typed(&None, command, COMMAND_MS, GrantedTab::covered).await
    }

    pub async fn script<C: Command<Needs = Full>>(&self, session: &Session, command: C, ms: f64) -> Result<C::Reply> {
        self.typed(session, command, ms, GrantedTab::usable).await
    }
}

/// Whether a failure is the page's own reaction to input, rather than a sign that the input failed.
pub fn is_reaction(failure: &Failure) -> bool {
    matches!(
        failure,
        Failure::DialogOpen { .. }
            | Failure::PageChanged
            | Failure::LeftGrant { .. }
            | Failure::SiteBlocked { .. }
            | Failure::OriginBlocked { .. }
            | Failure::Restricted { .. }
            | Failure::TabClosed
    )
}

/// Chrome's errors have no codes.
fn interpret(method: &str, message: &str) -> Failure {
    const DOCUMENT_GONE: [&str; 8] = [
        "context with specified id",
        "uniqueContextId not found",
        "context was destroyed",
        "target navigated or closed",
        "Session with given id not found",
        "No frame for given id",
        "Could not find object with given id",
        "Not attached to an active page",
    ];
    if DOCUMENT_GONE.iter().any(|words| message.contains(words)) {
        Failure::PageChanged
    } else {
        chrome::refused(method, message)
    }
}
