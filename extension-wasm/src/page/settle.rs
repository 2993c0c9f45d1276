//! After an action, waits for what it set off and for nothing else.
//!
//! Navigations and requests are seen through the debugger. Timers and animations are seen from inside the page, by
//! `extension/page/settle.js`.

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::join_all;
use serde_json::json;
use tabhand_protocol::{Event, Failure};

use super::{Handle, clipboard, frames, handles};
use crate::access::{Cleanup, GrantedTab};
use crate::agents::popups;
use crate::debugger::cdp::probe::ClipboardData;
use crate::debugger::cdp::{CallOn, InterceptChoosers, Session};
use crate::debugger::{Frame, Stage};
use crate::platform::{Deadline, Result, chrome, clock};

/// The longest wait after an action, or after the page that it loaded has been parsed.
const CAP_MS: f64 = 3000.0;

/// How long a parsed page is given to finish loading. Images and advertisements can take for ever.
const LOAD_MS: f64 = 500.0;

/// How long a navigation that was asked for is given to start. A script can cancel one without a word.
const START_MS: f64 = 500.0;

const HOOK: &str = include_str!("../../../extension/page/settle.js");
const CLIPBOARD_HOOK: &str = include_str!("../../../extension/page/clipboard.js");

chrome::incoming! {
    Quiet { pending: Vec<String>, copied: Option<ClipboardData> }
}

/// What is in force while an action runs. Dropping it puts everything back, on cancellation too.
struct Watch<'a> {
    tab: &'a GrantedTab,
    began: f64,
    commits: u64,
    cuts: u64,
    windows: u64,
    sessions: Vec<Session>,
    hooks: RefCell<Vec<Rc<Handle>>>,
}

/// Which of a page's timers count as set off by the action.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// Those that descend from an input event.
    Input,
    /// All that begin by the second frame after it: for scrolling, resizing and scripts, which fire no input event.
    Any,
}

/// Does `action`, which works in `frame`, and waits for its effects.
pub async fn after<T>(tab: &GrantedTab, frame: &Rc<Frame>, action: impl Future<Output = Result<T>>) -> Result<T> {
    after_in(tab, Some(frame), Cause::Input, Box::pin(action)).await
}

/// With no frame, timers are not watched: the page may be blocked, or about to be replaced.
pub async fn after_in<T>(
    tab: &GrantedTab,
    frame: Option<&Rc<Frame>>,
    cause: Cause,
    action: impl Future<Output = Result<T>>,
) -> Result<T> {
    let top = frame.and_then(|frame| frame.owners().last()).map(|(top, _)| top);
    let frames: Vec<_> = frame.into_iter().chain(top).collect();
    let watch = Watch::begin(tab, &frames);
    // Only while an action runs, so that the person's own file dialogs keep opening.
    let choosers =
        join_all(watch.sessions.iter().map(|session| tab.send(session, InterceptChoosers { enabled: true })));
    // Each action begins with a question to its frame, whose answer shows that these have been done.
    let (_, _, result) =
        futures::join!(choosers, join_all(frames.iter().map(|frame| watch.hook(frame, cause))), action);
    // Input that came before a failure has its effects too.
    if result
        .as_ref()
        .map_or_else(|failure| tab.call().has_sent_input() && !matches!(failure, Failure::Stuck { .. }), |_| true)
    {
        watch.wait().await;
    }
    if let Some(site) = tab.covered().err().and_then(Failure::unseen_site)
        && tab.state().commits != watch.commits
    {
        tab.call().agent.strayed.borrow_mut().insert(tab.id(), site);
    }
    result
}

/// Waits for what an action in another tab has set off in this one, such as a popup's last message.
pub async fn await_quiet(tab: &GrantedTab) {
    if let Ok(top) = frames::top(tab).await {
        let _ = after_in(tab, Some(&top), Cause::Any, async { Ok(()) }).await;
    }
}

/// Waits for a load that is under way, whoever began it.
pub async fn await_load(tab: &GrantedTab) {
    let mut watch = Watch::begin(tab, &[]);
    watch.began = 0.0;
    watch.wait_for_page(Deadline::after(CAP_MS)).await;
}

impl<'a> Watch<'a> {
    fn begin(tab: &'a GrantedTab, frames: &[&Rc<Frame>]) -> Self {
        let mut sessions: Vec<_> = frames.iter().map(|frame| frame.session.clone()).collect();
        sessions.dedup();
        let mut state = tab.state_mut();
        state.requests.set_acting(true);
        // A navigation that a beforeunload dialog holds up goes on when the dialog is answered.
        let began = if state.dialog.is_some() { 0.0 } else { clock::now() };
        let (commits, cuts, windows) = (state.commits, state.cuts, state.windows);
        Self { tab, began, commits, cuts, windows, sessions, hooks: RefCell::default() }
    }

    async fn hook(&self, frame: &Frame, cause: Cause) {
        let arguments = format!("{}, {}", cause == Cause::Any, chrome::expression(CLIPBOARD_HOOK));
        let hook = handles::run_in_page(self.tab, frame, HOOK, &arguments).await;
        self.hooks.borrow_mut().extend(hook.map(Rc::new));
    }

    async fn wait(&self) {
        let tab = self.tab;
        let least = Deadline::after(tab.call().limits.settle);
        let navigation = Deadline::after(tab.call().limits.navigation);
        let (mut cap, mut hooked) = (Deadline::after(CAP_MS), (self.commits, self.cuts));
        let pending = loop {
            let in_page = self.page_is_quiet(cap).await;
            let waited = self.wait_for_page(navigation).await;
            let now = (tab.state().commits, tab.state().cuts);
            if now != hooked && !navigation.has_passed() && (now.0 != hooked.0 || !cap.has_passed()) {
                // A new document's own start-up is the action's effect too. A cut loses the hooks as well.
                (hooked, cap) = (now, if now.0 == hooked.0 { cap } else { Deadline::after(CAP_MS) });
                self.hooks.take();
                if let Ok(top) = frames::top(tab).await {
                    self.hook(&top, Cause::Input).await;
                }
                continue;
            }
            let outside = self.pending();
            if tab.usable().is_err() || (outside.is_empty() && !waited) || cap.has_passed() {
                break [in_page, outside].concat();
            }
            let quiet =
                || (self.pending().is_empty() || self.top_load().is_some() || tab.usable().is_err()).then_some(());
            clock::wait(cap.left(), quiet).await;
        };
        if tab.state().windows > self.windows {
            popups::await_announcement(tab.id(), self.began).await;
        }
        if tab.usable().is_ok() {
            self.report(pending);
            if !least.has_passed() {
                clock::sleep(least.left()).await;
            }
        }
    }

    /// Waits for the hooked documents' timers and animations, and gives those that outlast the cap.
    async fn page_is_quiet(&self, cap: Deadline) -> Vec<String> {
        let ask = async |hook: &Rc<Handle>| {
            let command = CallOn {
                function_declaration: "function (ms) { return this.quiet(ms) }",
                object_id: hook.object.clone(),
                arguments: vec![json!({ "value": cap.left() })],
                await_promise: true,
                return_by_value: true,
            };
            let answer = self
                .tab
                .send_within(&hook.session, command, cap.left() + 1000.0)
                .await
                .ok()?
                .returned("settling")
                .ok()?;
            let Quiet { pending, copied } = serde_json::from_value(answer.value).ok()?;
            if let Some(copied) = copied {
                Box::pin(clipboard::keep(self.tab, copied)).await;
            }
            // The page can tamper with the answer, so only our own words are passed on.
            let says = |word: &&str| pending.iter().any(|one| one == word);
            Some(["timers", "an animation"].into_iter().filter(says).map(str::to_owned).collect::<Vec<_>>())
        };
        let hooks = self.hooks.borrow().clone();
        let mut pending: Vec<_> = join_all(hooks.iter().map(ask)).await.into_iter().flatten().flatten().collect();
        pending.dedup();
        pending
    }

    /// The top frame's load, if this action began it and it is still worth waiting for: its stage, and for how long.
    fn top_load(&self) -> Option<(Stage, f64)> {
        let state = self.tab.state();
        let load = state.loads.get(&state.top).filter(|load| load.began >= self.began)?;
        let patience = match load.stage {
            Stage::Scheduled => START_MS,
            Stage::Requested | Stage::Committed => f64::INFINITY,
            Stage::Parsed => LOAD_MS,
        };
        Some((load.stage, load.since + patience - clock::now())).filter(|(_, left)| *left > 0.0)
    }

    /// Waits through the top frame's navigation. True if there was one.
    async fn wait_for_page(&self, deadline: Deadline) -> bool {
        let mut waited = false;
        let over = || self.tab.standing().is_err() || self.tab.state().dialog.is_some();
        while let Some((stage, patience)) = self.top_load().filter(|_| !deadline.has_passed() && !over()) {
            waited = true;
            let moved_on = || (self.top_load().is_none_or(|(now, _)| now != stage) || over()).then_some(());
            clock::wait(patience.min(deadline.left()), moved_on).await;
        }
        waited
    }

    fn pending(&self) -> Vec<String> {
        let state = self.tab.state();
        let loading = state
            .loads
            .iter()
            .filter(|(_, load)| load.began >= self.began && matches!(load.stage, Stage::Requested | Stage::Committed));
        let loads = loading.map(|(frame, _)| if *frame == state.top { "the page's load" } else { "a frame's load" });
        let mut pending: Vec<_> = loads.chain(state.requests.awaited()).map(str::to_owned).collect();
        pending.sort();
        pending.dedup();
        pending
    }

    fn report(&self, mut pending: Vec<String>) {
        let (call, state) = (self.tab.call(), self.tab.state());
        if pending.len() > 4 {
            let more = pending.split_off(3).len();
            pending.push(format!("{more} more"));
        }
        if !pending.is_empty() {
            call.tell(Event::Unsettled { pending });
        }
        if let Some(chooser) = state.chooser.as_ref().filter(|chooser| chooser.opened >= self.began) {
            call.tell(Event::FileChooser { multiple: chooser.multiple });
        }
        // The navigation tools, which hook no frame, word their own status.
        match state.status.as_ref().filter(|_| state.commits != self.commits && !self.sessions.is_empty()) {
            Some(Ok(status)) if *status >= 400 => call.tell(Event::LoadFailed { error: format!("HTTP {status}") }),
            Some(Err(error)) => call.tell(Event::LoadFailed { error: error.clone() }),
            _ => {}
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.tab.state_mut().requests.set_acting(false);
        for session in &self.sessions {
            self.tab.clean_up(Cleanup::ChooserInterception(session.clone()));
        }
        for hook in self.hooks.take() {
            self.tab.clean_up(Cleanup::SettleHook(hook.session.clone(), hook.object.clone()));
        }
    }
}
