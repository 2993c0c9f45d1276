//! Attaches to tabs and carries commands. Both take a [`Permit`], which only `consent` can make.

mod applied;
mod line;
mod page_tools;
mod requests;
mod state;
mod worlds;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::join_all;
use serde_json::json;
use tabhand_protocol::{Failure, TabId};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

pub use self::applied::SCREENCAST;
pub use self::line::{was_cut_short, was_not_sent};
pub use self::page_tools::News;
pub use self::state::{Line, Stage, State};
pub use self::worlds::Context;
use crate::cdp::{Command, MouseEvent, Session};
use crate::clock::Chore;
use crate::consent::Permit;
use crate::overrides::{self, rules};
use crate::{Result, chrome, clock, holdings, journal, person, probe, records, turns};

/// How long after its last call a tab is let go, and Chrome's debugging bar with it.
const IDLE_MS: f64 = 30_000.0;

thread_local! {
    static ATTACHED: RefCell<HashMap<TabId, Rc<Attachment>>> = RefCell::default();
    static APPLYING: Chore = Chore::default();
}

pub struct Attachment {
    pub tab: TabId,
    pub state: RefCell<State>,
    applied: RefCell<applied::Applied>,
    /// Counts the calls that have ended here, so that an idle timer can tell that it is out of date.
    uses: Cell<u64>,
    used_at: Cell<f64>,
    logged: Cell<u32>,
}

chrome::incoming! {
    Source { tab_id: TabId, session_id: Session }
    Target { attached: bool, tab_id: Option<TabId> }
}

fn attached(tab: TabId) -> Option<Rc<Attachment>> {
    ATTACHED.with_borrow(|all| all.get(&tab).cloned())
}

pub fn ready(permit: &Permit) -> Option<Rc<Attachment>> {
    attached(permit.tab()).filter(|known| known.state.borrow().is_ready())
}

/// The caller holds the tab's turn, so two of these never overlap. If another extension's frame is in the way, the
/// attachment's line is cut.
pub async fn attach(permit: &Permit, patience: f64) -> Result<Rc<Attachment>> {
    let tab = permit.tab();
    // An earlier attempt may have been cancelled half-way.
    let_go(tab).await;
    let (state, applied, uses, used_at, logged) = Default::default();
    let attachment = Rc::new(Attachment { tab, state, applied, uses, used_at, logged });
    ATTACHED.with_borrow_mut(|all| all.insert(tab, attachment.clone()));
    match attachment.open(permit, patience).await {
        Ok(()) | Err(Failure::ForeignFrame) => attachment.state.borrow_mut().line_is_up(),
        Err(failure) => {
            let_go(tab).await;
            return Err(failure);
        }
    }
    Ok(attachment)
}

/// Brings every tab in line with its grants.
pub fn reapply() {
    Chore::request(&APPLYING, || async {
        for attachment in ATTACHED.with_borrow(|all| all.values().cloned().collect::<Vec<_>>()) {
            if attachment.state.borrow().is_ready() {
                spawn_local(attachment.apply().map(drop));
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
            let paused = chrome::from_js(params).unwrap_or_default();
            let (method, params) = rules::answer(tab, &attachment.state.borrow(), &paused);
            let answered = attachment.post(session, method, &params);
            let (attachment, session) = (attachment.clone(), session.clone());
            spawn_local(async move {
                // An answer that the browser refuses would leave the request paused for ever.
                if answered.await.is_err() {
                    let fail = json!({ "requestId": paused.request_id, "errorReason": "Failed" });
                    drop(attachment.post(&session, "Fetch.failRequest", &fail));
                }
            });
        }
        "Page.screencastFrame" => {
            if let Some(number) = records::frame(&attachment, params) {
                drop(attachment.post(session, "Page.screencastFrameAck", &json!({ "sessionId": number })));
            }
        }
        _ => {
            journal::event(&attachment, session, method, params);
            records::event(&attachment, session, method, params);
        }
    }
    if let Some(session) = child {
        spawn_local(async move {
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
        return person::stop_all();
    }
    match attached(tab) {
        Some(attachment) if turns::is_taken(tab) => attachment.cut(),
        // With no agent at work, it may be the person who has called up their password manager.
        _ => drop(forget(tab, Failure::PageChanged)),
    }
}

pub fn forget(tab: TabId, why: Failure) -> bool {
    let attachment = ATTACHED.with_borrow_mut(|all| all.remove(&tab));
    let Some(attachment) = attachment else { return false };
    attachment.state.borrow_mut().ended = Some(why);
    if attachment.state.borrow().is_attached {
        holdings::of_tab(tab).iter().for_each(|holding| holding.journal.borrow_mut().detached());
    }
    true
}

fn is_present(attachment: &Rc<Attachment>) -> bool {
    attached(attachment.tab).is_some_and(|present| Rc::ptr_eq(&present, attachment))
}

/// Leaves a line cut for the rest of its call. The next call attaches afresh.
pub fn shut_out(attachment: &Rc<Attachment>) {
    attachment.state.borrow_mut().line = Line::Refused;
    if is_present(attachment) {
        ATTACHED.with_borrow_mut(|all| all.remove(&attachment.tab));
    }
}

/// Ends an attachment whose line cannot be mended.
pub fn give_up(attachment: &Rc<Attachment>, why: Failure) {
    if is_present(attachment) && forget(attachment.tab, why) {
        line::start_detaching(attachment.tab);
    }
}

/// Detaches, which also undoes every override.
pub async fn let_go(tab: TabId) {
    if forget(tab, Failure::PageChanged) {
        line::detach(tab).await;
    }
}

/// Has the probe stop watching for an agent whose grant has ended, and detaches if it was the tab's last.
pub fn grant_ended(tab: TabId, agent: &str, was_last: bool) {
    let Some(attachment) = attached(tab) else { return };
    if turns::actor(tab).as_deref() == Some(agent) {
        let releases = attachment.state.borrow_mut().pointer.release();
        releases.iter().for_each(|event| drop(attachment.post(&None, MouseEvent::METHOD, &event.params())));
    }
    for frame in attachment.state.borrow().frames.values() {
        let farewell = json!({ "expression": probe::farewell(agent), "uniqueContextId": frame.world.unique });
        drop(attachment.post(&frame.session, "Runtime.evaluate", &farewell));
    }
    spawn_local(attachment.apply().map(drop));
    if was_last {
        give_up(&attachment, Failure::Revoked);
    }
}

/// Whether a call is at work in the tab or was within `ms`, or detaching would lose something that an agent needs.
pub fn is_in_use(tab: TabId, ms: f64) -> bool {
    let is_needed = |attachment: Rc<Attachment>| {
        clock::now() - attachment.used_at.get() < ms
            || attachment.state.borrow().must_stay()
            || holdings::of_tab(tab).iter().any(|holding| holding.needs_debugger())
            || !overrides::wanted(tab).is_empty()
    };
    turns::is_taken(tab) || attached(tab).is_some_and(is_needed)
}

/// Detaches later, unless another call has come, or the debugger is still in use.
pub fn rest(tab: TabId) {
    let Some(attachment) = attached(tab) else { return };
    let uses = attachment.uses.get() + 1;
    attachment.uses.set(uses);
    attachment.used_at.set(clock::now());
    spawn_local(async move {
        let superseded = || (attachment.uses.get() != uses || !is_present(&attachment)).then_some(());
        while clock::within(IDLE_MS, clock::until(superseded)).await.is_none() {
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
    join_all(tabs.map(line::detach)).await;
}
