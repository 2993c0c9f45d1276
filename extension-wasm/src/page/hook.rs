//! The hook in a page's own world that follows what an action sets off: `extension/page/settle.js` and its parts.

use serde::{Deserialize, Serialize};

use super::{Handle, handles};
use crate::access::{Cleanup, GrantedTab};
use crate::debugger::cdp::probe::ClipboardData;
use crate::debugger::cdp::{CallOn, FrameId};
use crate::debugger::{Busy, Frame, State};
use crate::platform::prelude::*;

macro_rules! parts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../extension/page/", $name, ".js")))),*] };
}

const PARTS: [(&str, &str); 5] = parts!["causes", "effects", "tasks", "answers", "clipboard"];

thread_local! {
    /// The hooks of actions that a dialog has interrupted.
    static PARKED: RefCell<HashMap<TabId, Vec<Rc<Hook>>>> = RefCell::default();
}

/// What a hook can wait for. The page can tamper with its answer, so only these words are passed on.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Awaited {
    Timers,
    Animation,
    Task,
    Socket,
    Worker,
    Busy,
}

impl Awaited {
    pub fn describe(self) -> String {
        match self {
            Self::Timers => "timers",
            Self::Animation => "an animation",
            Self::Task => "the page's own work",
            Self::Socket => "an answer over a WebSocket",
            Self::Worker => "a worker's answer",
            Self::Busy => "the page's busy sign",
        }
        .into()
    }
}

chrome::incoming! {
    Quiet {
        pending: Vec<Awaited>, missed: Vec<Awaited>, spans: Vec<(f64, f64)>, beacons: Vec<String>, reading: Vec<String>,
        busy: Busy, has_answered: bool, copied: Option<ClipboardData>,
    }
}

/// When the caused requests have been answered and have ended, and their addresses.
#[derive(PartialEq, Serialize)]
pub struct CausedRequests {
    pub moments: Vec<f64>,
    pub urls: Vec<String>,
}

/// Dropping it takes it out of the page.
pub struct Hook {
    tab: GrantedTab,
    handle: Handle,
    pub frame: FrameId,
}

impl Hook {
    /// `start` is what the effects descend from: `input` events, `any` code that runs for two frames, or the `load`.
    pub async fn install(tab: &GrantedTab, frame: &Frame, start: &str) -> Option<Rc<Self>> {
        let parts = PARTS.map(|(name, source)| format!("{name}:\n{}", chrome::expression(source)));
        let arguments = format!("{start:?}, {{{}}}", parts.join(","));
        let source = include_str!("../../../extension/page/settle.js");
        let handle = handles::run_in_page(tab, frame, source, &arguments).await.ok()?;
        Some(Rc::new(Self { tab: tab.clone(), handle, frame: frame.id.clone() }))
    }

    /// Waits until its document has come to rest.
    pub async fn quiet(&self, tab: &GrantedTab, cap: Deadline, requests: &CausedRequests) -> Option<Quiet> {
        let command = CallOn {
            function_declaration: "function (ms, requests) { return this.quiet(ms, requests) }",
            object_id: self.handle.object.clone(),
            arguments: vec![json!({ "value": cap.left() }), json!({ "value": requests })],
            await_promise: true,
            return_by_value: true,
        };
        let answer = tab.send_within(&self.handle.session, command, cap.left() + 1000.0).await.ok()?;
        serde_json::from_value(answer.returned("settling").ok()?.value).ok()
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        self.tab.clean_up(Cleanup::SettleHook(self.handle.session.clone(), self.handle.object.clone()));
    }
}

/// Keeps hooks for the call that answers the open dialog. If the person answers it, they are dropped.
pub fn park(tab: &GrantedTab, hooks: Vec<Rc<Hook>>) {
    let tab = tab.clone();
    PARKED.with_borrow_mut(|parked| parked.insert(tab.id(), hooks));
    clock::spawn(async move {
        let is_over = |state: &State| state.dialog.is_none() || state.ended.is_some();
        clock::until(|| is_over(&tab.state()).then_some(())).await;
        drop(unpark(&tab));
    });
}

pub fn unpark(tab: &GrantedTab) -> Vec<Rc<Hook>> {
    PARKED.with_borrow_mut(|parked| parked.remove(&tab.id())).unwrap_or_default()
}
