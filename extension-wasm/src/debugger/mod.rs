//! Attaches to tabs and carries commands. Both take a [`Permit`], which only `consent` can make.

mod requests;
mod state;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::join_all;
use js_sys::Promise;
use serde_json::{Value, json};
use tabhand_protocol::{Failure, Quoted, TabId};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

pub use self::state::{Context, Stage, State};
use crate::cdp::{FrameTreeReply, Session};
use crate::consent::Permit;
use crate::{Result, chrome, clock, person};

/// How long after its last call a tab is let go, and Chrome's debugging bar with it.
const IDLE_MS: f64 = 30_000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "debugger"], js_name = sendCommand)]
    fn send_command(target: &JsValue, method: &str, params: &JsValue) -> Result<Promise, JsValue>;
}

thread_local! {
    static ATTACHED: RefCell<HashMap<TabId, Rc<Attachment>>> = RefCell::default();
}

pub struct Attachment {
    pub tab: TabId,
    pub state: RefCell<State>,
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
    let attachment = Rc::new(Attachment { tab, state: RefCell::default(), uses: Cell::new(0) });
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

    async fn prepare_tab(&self) -> Result<()> {
        // Without these two a tab in the background gets no frames: input stalls, timers crawl and screenshots hang.
        let screencast =
            json!({ "format": "jpeg", "quality": 0, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000 });
        let awake =
            [("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })), ("Page.startScreencast", screencast)];
        self.prepare(&None, &awake).await;
        let tree = self.post(&None, "Page.getFrameTree", &json!({})).await;
        let tree = tree.and_then(|tree| chrome::from_js::<FrameTreeReply>(&tree));
        let top = tree.map_err(|reason| Failure::DebuggerRefused { reason: Quoted::new(reason) })?.frame_tree.frame;
        self.state.borrow_mut().begin(top);
        Ok(())
    }

    /// Switches on what every session needs. A cross-site frame is a session of its own, and so are those inside it.
    async fn prepare(&self, session: &Session, extra: &[(&str, Value)]) {
        let frames = json!({ "autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false, "filter": [{ "type": "iframe" }] });
        let common = [
            ("Inspector.enable", json!({})),
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 })),
            ("Target.setAutoAttach", frames),
        ];
        join_all(common.iter().chain(extra).map(|(method, params)| self.post(session, method, params))).await;
    }
}

pub fn event(source: Source, method: &str, params: &JsValue) {
    let Some(attachment) = attached(source.tab_id) else { return };
    let child = attachment.state.borrow_mut().apply(source.tab_id, &source.session_id, method, params);
    if let Some(session) = child {
        spawn_local(async move {
            attachment.prepare(&Some(session.clone()), &[]).await;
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
    attachment.inspect(|attachment| attachment.state.borrow_mut().ended = Some(why)).is_some()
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
    if attachment.state.borrow_mut().resized_by.take_if(|owner| owner == agent).is_some() {
        drop(attachment.post(&None, "Emulation.clearDeviceMetricsOverride", &json!({})));
    }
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
            if !attachment.state.borrow().must_stay() && !crate::turns::is_taken(tab) {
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
