//! Attaches to tabs, carries commands, and keeps what events tell of each tab. It knows no call, log or recording.

mod apply_overrides;
pub mod cdp;
mod connection;
mod frame;
mod observer;
mod pending_requests;
mod state;
mod webmcp;
mod worlds;

use self::cdp::Session;
pub use self::cdp::level::{Act, Full, Look};
pub use self::cdp::probe;
pub(in crate::gate) use self::connection::{was_cut_short, was_not_sent};
pub use self::frame::Frame;
pub use self::observer::Observer;
pub use self::pending_requests::{Busy, Evidence};
pub use self::state::{Connection, Stage, State};
pub use self::webmcp::News;
pub use self::worlds::Context;
use crate::agents::{sharing, tab_queue};
use crate::consent;
use crate::platform::Chore;
use crate::platform::prelude::*;

/// How long after its last call a tab is let go, and Chrome's debugging bar with it.
const IDLE_MS: f64 = 30_000.0;

thread_local! {
    static ATTACHED: RefCell<HashMap<TabId, Rc<Attachment>>> = RefCell::default();
    static APPLYING: Chore = Chore::default();
}

pub struct Attachment {
    pub tab: TabId,
    pub state: RefCell<State>,
    applied: RefCell<apply_overrides::Applied>,
    /// Counts the calls that have ended here, so that an idle timer can tell that it is out of date.
    uses: Cell<u64>,
    used_at: Cell<f64>,
    logged: Cell<u32>,
}

chrome::incoming! {
    Source { tab_id: TabId, session_id: Session }
    PausedRequest { request_id: String }
    Target { attached: bool, tab_id: Option<TabId> }
}

fn attached(tab: TabId) -> Option<Rc<Attachment>> {
    ATTACHED.with_borrow(|all| all.get(&tab).cloned())
}

pub(in crate::gate) fn ready(tab: TabId) -> Option<Rc<Attachment>> {
    attached(tab).filter(|known| known.state.borrow().is_ready())
}

/// The caller holds the tab's turn, so two of these never overlap. If another extension's frame is in the way, the
/// attachment starts out cut off.
pub(in crate::gate) async fn attach(tab: TabId, patience: f64) -> Result<Rc<Attachment>> {
    // An earlier attempt may have been cancelled half-way.
    let_go(tab).await;
    let (state, applied, uses, used_at, logged) = Default::default();
    let attachment = Rc::new(Attachment { tab, state, applied, uses, used_at, logged });
    ATTACHED.with_borrow_mut(|all| all.insert(tab, attachment.clone()));
    match attachment.open(patience).await {
        Ok(()) | Err(Failure::ForeignFrame) => attachment.state.borrow_mut().finish_attaching(),
        Err(failure) => {
            let_go(tab).await;
            return Err(failure);
        }
    }
    Ok(attachment)
}

/// Applies to every tab what its grants want now.
pub fn reapply() {
    Chore::request(&APPLYING, || async {
        for attachment in ATTACHED.with_borrow(|all| all.values().cloned().collect::<Vec<_>>()) {
            if attachment.state.borrow().is_ready() {
                clock::spawn(attachment.apply());
            }
        }
    });
}

pub fn event(source: Source, method: &str, params: &JsValue) {
    let Some(attachment) = attached(source.tab_id) else { return };
    let (tab, session) = (source.tab_id, &attachment.state.borrow().named(source.session_id));
    let child = attachment.state.borrow_mut().apply(tab, session, method, params);
    match method {
        "Fetch.requestPaused" => {
            let PausedRequest { request_id } = chrome::from_js(params).unwrap_or_default();
            let go_on = || cdp::ContinueRequest { request_id: request_id.clone(), headers: None }.into();
            let answer = crate::OBSERVER.answer_request(&attachment, params).unwrap_or_else(go_on);
            let answered = attachment.post_raw(session, answer.method, &answer.params);
            let (attachment, session) = (attachment.clone(), session.clone());
            clock::spawn(async move {
                // An answer that the browser refuses would leave the request paused for ever.
                if answered.await.is_err() {
                    attachment.fire(&session, cdp::FailRequest { request_id, error_reason: "Failed" });
                }
            });
        }
        "Page.screencastFrame" => {
            if let Some(session_id) = crate::OBSERVER.video_frame(&attachment, params) {
                attachment.fire(session, cdp::AcknowledgeFrame { session_id });
            }
        }
        _ => crate::OBSERVER.event(&attachment, session, method, params),
    }
    if let Some(session) = child {
        clock::spawn(async move {
            attachment.prepare(&Some(session.clone())).await;
            attachment.state.borrow_mut().session_is_ready(&session);
            clock::wake();
        });
    }
}

/// Chrome has ended an attachment.
pub fn detached(source: Source, reason: &str) {
    let tab = source.tab_id;
    if reason == "canceled_by_user" {
        return sharing::stop_all();
    }
    match attached(tab) {
        Some(attachment) if tab_queue::is_taken(tab) => attachment.cut(),
        // With no agent at work, it may be the person who has called up their password manager.
        _ => drop(forget(tab, Failure::PageChanged)),
    }
}

pub fn forget(tab: TabId, why: Failure) -> bool {
    let attachment = ATTACHED.with_borrow_mut(|all| all.remove(&tab));
    let Some(attachment) = attachment else { return false };
    attachment.state.borrow_mut().ended = Some(why);
    if attachment.state.borrow().is_attached {
        crate::OBSERVER.detached(tab);
    }
    true
}

fn is_present(attachment: &Rc<Attachment>) -> bool {
    attached(attachment.tab).is_some_and(|present| Rc::ptr_eq(&present, attachment))
}

/// Leaves the debugger cut off for the rest of its call. The next call attaches afresh.
pub(in crate::gate) fn shut_out(attachment: &Rc<Attachment>) {
    attachment.state.borrow_mut().connection = Connection::Refused;
    if is_present(attachment) {
        ATTACHED.with_borrow_mut(|all| all.remove(&attachment.tab));
    }
}

/// Ends an attachment that cannot be attached again.
pub(in crate::gate) fn give_up(attachment: &Rc<Attachment>, why: Failure) {
    if is_present(attachment) && forget(attachment.tab, why) {
        connection::start_detaching(attachment.tab);
    }
}

/// Detaches, which also undoes every override.
pub(in crate::gate) async fn let_go(tab: TabId) {
    if forget(tab, Failure::PageChanged) {
        connection::detach(tab).await;
    }
}

/// Has the probe stop watching for an agent whose grant has ended, and detaches if it was the tab's last.
pub fn grant_ended(tab: TabId, agent: &str) {
    let Some(attachment) = attached(tab) else { return };
    if tab_queue::actor(tab).as_deref() == Some(agent) {
        let releases = attachment.state.borrow_mut().pointer.release();
        releases.into_iter().for_each(|event| attachment.fire(&None, event));
    }
    for frame in attachment.state.borrow().frames.values() {
        attachment.fire(&frame.session, frame.in_probe(probe::farewell(agent)));
    }
    clock::spawn(attachment.apply());
    if !consent::is_held(tab) {
        give_up(&attachment, Failure::Revoked);
    }
}

/// Whether a call is at work in the tab or was within `ms`, or detaching would lose something that an agent needs.
pub fn is_in_use(tab: TabId, ms: f64) -> bool {
    let is_needed = |attachment: Rc<Attachment>| {
        clock::now() - attachment.used_at.get() < ms
            || attachment.state.borrow().must_stay()
            || crate::OBSERVER.needs_debugger(tab)
    };
    tab_queue::is_taken(tab) || attached(tab).is_some_and(is_needed)
}

/// Detaches later, unless another call has come, or the debugger is still in use.
pub(in crate::gate) fn rest(tab: TabId) {
    let Some(attachment) = attached(tab) else { return };
    let uses = attachment.uses.get() + 1;
    attachment.uses.set(uses);
    attachment.used_at.set(clock::now());
    clock::spawn(async move {
        let superseded = || (attachment.uses.get() != uses || !is_present(&attachment)).then_some(());
        while clock::wait(IDLE_MS, superseded).await.is_none() {
            if !is_in_use(tab, 0.0) {
                return let_go(tab).await;
            }
        }
    });
}

/// Attachments outlive the worker that made them.
pub async fn release_leftovers() {
    let targets: Vec<Target> = chrome::call("debugger.getTargets", json!([])).await.unwrap_or_default();
    let tabs = targets.into_iter().filter(|target| target.attached).filter_map(|target| target.tab_id);
    join_all(tabs.map(connection::detach)).await;
}
