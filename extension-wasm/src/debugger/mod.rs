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
pub use self::state::{Line, Stage, State};
pub use self::worlds::Context;
use crate::cdp::{Command, FrameTreeReply, MouseEvent, Session};
use crate::clock::Chore;
use crate::consent::{COMMAND_MS, Look, Permit};
use crate::overrides::{self, rules};
use crate::{Result, chrome, clock, holdings, journal, person, probe, receipt, records, turns};

/// How long after its last call a tab is let go, and Chrome's debugging bar with it.
const IDLE_MS: f64 = 30_000.0;

/// How long cross-site frames are given to be set up again after a cut.
const FRAMES_MS: f64 = 2000.0;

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
    used_at: Cell<f64>,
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
    let (state, applied, uses, used_at) = Default::default();
    let attachment = Rc::new(Attachment { tab, state, applied, uses, used_at });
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

/// Whether a message of the browser's says that the tab holds another extension's frame.
fn is_foreign(message: &str) -> bool {
    message.contains("URL of different extension")
}

/// Whether a command failed because the line was cut before it.
pub fn was_not_sent(message: &str) -> bool {
    message.contains("Debugger is not attached") || is_foreign(message)
}

/// Whether the line was cut while a command ran.
pub fn was_cut_short(message: &str) -> bool {
    message.contains("Detached while handling")
}

impl Attachment {
    /// Attaches, for the first time or after a cut, and sets the tab up.
    pub async fn open(self: &Rc<Self>, _: &Permit, patience: f64) -> Result<()> {
        if self.state.borrow().cuts > 0 {
            // The browser may only have refused a command, or have a cut still to tell of.
            let _ = chrome::run("debugger.detach", json!([{ "tabId": self.tab }])).await;
        }
        let cuts = self.state.borrow().cuts;
        chrome::run("debugger.attach", json!([{ "tabId": self.tab }, "1.3"])).await.map_err(
            |failure| match failure {
                Failure::Browser { message, .. } if is_foreign(&message.0) => Failure::ForeignFrame,
                Failure::Browser { message, .. } => Failure::DebuggerRefused { reason: message },
                other => other,
            },
        )?;
        // The grant may have ended meanwhile, and then nothing else would detach.
        if let Some(ended) = self.state.borrow().ended.clone() {
            chrome::fire("debugger.detach", json!([{ "tabId": self.tab }]));
            return Err(ended);
        }
        let was_cut = || self.state.borrow().cuts != cuts;
        self.state.borrow_mut().is_attached = !was_cut();
        self.applied.take();
        let over = clock::until(|| self.state.borrow().ended.clone().or(was_cut().then_some(Failure::ForeignFrame)));
        // A dialog that opened before attaching is invisible to the debugger, and makes every command hang.
        let prepared = clock::within(patience, clock::race(over.map(Err), self.prepare_tab())).await;
        prepared.ok_or(Failure::Unresponsive)??;
        if cuts > 0 {
            // The call may hold on to cross-site frames, and goes on with them at once.
            clock::within(FRAMES_MS, clock::until(|| self.state.borrow().children_are_ready().then_some(()))).await;
        }
        Ok(())
    }

    /// Notes that the browser has cut the debugger off, or refuses its commands.
    pub fn cut(&self) {
        if self.state.borrow().is_attached {
            holdings::of_tab(self.tab).iter().for_each(|holding| holding.journal.borrow_mut().detached());
            chrome::fire("debugger.detach", json!([{ "tabId": self.tab }]));
        }
        self.state.borrow_mut().cut();
    }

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
            target["sessionId"] = self.state.borrow().live(session).into();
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
        // A tab that the browser has frozen runs nothing, and so answers nothing.
        drop(self.post(&None, "Page.setWebLifecycleState", &json!({ "state": "active" })));
        let tree = self.post(&None, "Page.getFrameTree", &json!({}));
        let located = async {
            let tree = tree.await.and_then(|tree| chrome::from_js::<FrameTreeReply>(&tree));
            let top = match tree {
                Ok(tree) => tree.frame_tree.frame,
                Err(reason) if was_not_sent(&reason) || was_cut_short(&reason) => {
                    self.cut();
                    return Err(Failure::ForeignFrame);
                }
                Err(reason) => return Err(Failure::DebuggerRefused { reason: Quoted::new(reason) }),
            };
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
            ("Runtime.addBinding", json!({ "name": receipt::BINDING, "executionContextName": probe::WORLD })),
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
        chrome::fire("debugger.detach", json!([{ "tabId": attachment.tab }]));
    }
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
    // This fails, harmlessly, for a tab that something else is attached to.
    join_all(tabs.map(|tab| chrome::run("debugger.detach", json!([{ "tabId": tab }])))).await;
}
