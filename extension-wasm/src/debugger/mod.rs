//! Attaches to tabs and carries commands. Both take a [`Permit`], which only `consent` can make.

mod applied;
mod requests;
mod state;
mod worlds;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::join_all;
use js_sys::Promise;
use serde_json::{Value, json};
use tabhand_protocol::{Failure, Quoted, TabId};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

pub use self::applied::SCREENCAST;
pub use self::state::{Stage, State};
pub use self::worlds::Context;
use crate::cdp::{Command, FrameTreeReply, Session};
use crate::clock::Chore;
use crate::consent::{COMMAND_MS, Look, Permit};
use crate::overrides::{self, rules};
use crate::{Result, chrome, clock, holdings, journal, person, records};

/// How long after its last call a tab is let go, and Chrome's debugging bar with it.
const IDLE_MS: f64 = 30_000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "debugger"], js_name = sendCommand)]
    fn send_command(target: &JsValue, method: &str, params: &JsValue) -> Result<Promise, JsValue>;
}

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
}

chrome::incoming! {
    Source { tab_id: TabId, session_id: Session }
    Target { attached: bool, tab_id: Option<TabId> }
}

fn attached(tab: TabId) -> Option<Rc<Attachment>> {
    ATTACHED.with_borrow(|all| all.get(&tab).cloned())
}

/// The caller holds the tab's turn, so two of these never overlap.
pub async fn attach(permit: &Permit, patience: f64) -> Result<Rc<Attachment>> {
    let tab = permit.tab();
    if let Some(attachment) = attached(tab).filter(|known| known.state.borrow().is_ready()) {
        return Ok(attachment);
    }
    // An earlier attempt may have been cancelled half-way.
    let_go(tab).await;
    let attachment =
        Rc::new(Attachment { tab, state: RefCell::default(), applied: RefCell::default(), uses: Cell::new(0) });
    ATTACHED.with_borrow_mut(|all| all.insert(tab, attachment.clone()));
    let prepared = async {
        chrome::run("debugger.attach", json!([{ "tabId": tab }, "1.3"])).await.map_err(|failure| match failure {
            Failure::Browser { message, .. } => Failure::DebuggerRefused { reason: message },
            other => other,
        })?;
        let crashed = clock::until(|| attachment.state.borrow().ended.clone().map(Err));
        // A dialog that opened before attaching is invisible to the debugger, and makes every command hang.
        clock::within(patience, clock::race(crashed, attachment.prepare_tab())).await.ok_or(Failure::Unresponsive)?
    };
    if let Err(failure) = prepared.await {
        let_go(tab).await;
        return Err(failure);
    }
    Ok(attachment)
}

impl Attachment {
    /// Sends a command at once. The future gives its reply, or Chrome's message.
    pub fn send(
        &self,
        _: &Permit,
        session: &Session,
        method: &str,
        params: &Value,
    ) -> impl Future<Output = Result<JsValue, String>> + use<> {
        self.post(session, method, params)
    }

    fn post(
        &self,
        session: &Session,
        method: &str,
        params: &Value,
    ) -> impl Future<Output = Result<JsValue, String>> + use<> {
        let mut target = json!({ "tabId": self.tab });
        if let Some(session) = session {
            target["sessionId"] = session.as_str().into();
        }
        let sent = send_command(&chrome::to_js(&target), method, &chrome::to_js(params));
        let reply = JsFuture::from(sent.unwrap_or_else(|error| Promise::reject(&error)));
        async move { reply.await.map_err(|error| chrome::message_of(&error)) }
    }

    /// Asks on behalf of a journal, which has checked its grant for itself.
    pub async fn observe<C: Command<Needs = Look>>(&self, session: &Session, command: C) -> Option<C::Reply> {
        let reply = clock::within(COMMAND_MS, self.post(session, C::METHOD, &command.params())).await?;
        chrome::from_js(&reply.ok()?).ok()
    }

    async fn prepare_tab(self: &Rc<Self>) -> Result<()> {
        holdings::of_tab(self.tab).iter().for_each(|holding| holding.journal.borrow_mut().attached());
        // The site must be known before the console's backlog comes, and no navigation be missed after it is read.
        drop(self.post(&None, "Page.enable", &json!({})));
        let tree = self.post(&None, "Page.getFrameTree", &json!({}));
        let located = async {
            let tree = tree.await.and_then(|tree| chrome::from_js::<FrameTreeReply>(&tree));
            let top = tree.map_err(|reason| Failure::DebuggerRefused { reason: Quoted::new(reason) })?.frame_tree.frame;
            self.state.borrow_mut().begin(top);
            Ok(())
        };
        futures::join!(located, self.prepare(&None)).0
    }

    /// Switches on what every session needs. A cross-site frame or a worker is a session of its own, which waits
    /// until then, so that its first request is seen and an injected script is in time.
    async fn prepare(self: &Rc<Self>, session: &Session) {
        let theirs = ["service_worker", "shared_worker"].map(|kind| json!({ "type": kind, "exclude": true }));
        let filter = [theirs.as_slice(), &[json!({})]].concat();
        let children = json!({ "autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true, "filter": filter });
        let buffers =
            json!({ "maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 8 << 20, "maxPostDataSize": 64 << 10 });
        let common = [
            ("Inspector.enable", json!({})),
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Log.enable", json!({})),
            ("Network.enable", buffers.clone()),
            // Keeps a body that the page never reads, or whose page is left at once. Older browsers lack it.
            ("Network.configureDurableMessages", buffers),
            ("Target.setAutoAttach", children),
        ];
        let enabled = join_all(common.iter().map(|(method, params)| self.post(session, method, params)));
        let applied = self.apply();
        drop(self.post(session, "Runtime.runIfWaitingForDebugger", &json!({})));
        // A preset that the browser refuses is told when the agent next changes what is in force.
        let _ = futures::join!(enabled, applied);
    }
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
    let (tab, session) = (source.tab_id, &source.session_id);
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
    if reason == "canceled_by_user" {
        return person::stop_all();
    }
    forget(source.tab_id, Failure::PageChanged);
}

pub fn forget(tab: TabId, why: Failure) -> bool {
    let attachment = ATTACHED.with_borrow_mut(|all| all.remove(&tab));
    let Some(attachment) = attachment else { return false };
    attachment.state.borrow_mut().ended = Some(why);
    holdings::of_tab(tab).iter().for_each(|holding| holding.journal.borrow_mut().detached());
    true
}

/// Detaches, which also undoes every override.
async fn let_go(tab: TabId) {
    if forget(tab, Failure::PageChanged) {
        let _ = chrome::run("debugger.detach", json!([{ "tabId": tab }])).await;
    }
}

/// Has the probe stop watching for an agent whose grant has ended, and detaches if it was the tab's last.
pub fn grant_ended(tab: TabId, agent: &str, was_last: bool) {
    let Some(attachment) = attached(tab) else { return };
    for frame in attachment.state.borrow().frames.values() {
        let farewell = json!({ "expression": crate::probe::farewell(agent), "uniqueContextId": frame.world.unique });
        drop(attachment.post(&frame.session, "Runtime.evaluate", &farewell));
    }
    spawn_local(attachment.apply().map(drop));
    if was_last && forget(tab, Failure::Revoked) {
        chrome::fire("debugger.detach", json!([{ "tabId": tab }]));
    }
}

/// Detaches later, unless another call has come, or detaching would lose something that the agent still needs.
pub fn rest(tab: TabId) {
    let Some(attachment) = attached(tab) else { return };
    let uses = attachment.uses.get() + 1;
    attachment.uses.set(uses);
    spawn_local(async move {
        let superseded = || (attachment.uses.get() != uses || attachment.state.borrow().ended.is_some()).then_some(());
        while clock::within(IDLE_MS, clock::until(superseded)).await.is_none() {
            let is_needed = holdings::of_tab(tab).iter().any(|holding| holding.needs_debugger())
                || !overrides::wanted(tab).is_empty();
            if !is_needed && !attachment.state.borrow().must_stay() && !crate::turns::is_taken(tab) {
                return let_go(tab).await;
            }
        }
    });
}

/// Attachments outlive the worker that made them.
pub async fn release_leftovers() {
    let targets: Vec<Target> = chrome::call("debugger.getTargets", json!([])).await.unwrap_or_default();
    let tabs = targets.into_iter().filter(|target| target.attached).filter_map(|target| target.tab_id);
    // This fails, harmlessly, for a tab that something else is attached to.
    join_all(tabs.map(|tab| chrome::run("debugger.detach", json!([{ "tabId": tab }])))).await;
}
