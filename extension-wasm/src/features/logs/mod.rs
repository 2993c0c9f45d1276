//! What happens in a granted tab's network and console. Each agent has its own logs of each tab, which take in
//! only what that agent's grant covers at the time.

mod console;
mod network;
mod preview;
mod raw_headers;
mod ring;
mod traffic;

use std::collections::VecDeque;

use tabhand_protocol::args::ConsoleLevel;
use tabhand_protocol::mask::Mask;
use tabhand_protocol::{Quoted, clip};

pub use self::console::Message;
pub use self::network::Entry;
use self::ring::Ring;
use super::{TabState, tab_state};
use crate::consent::Site;
use crate::debugger::Attachment;
use crate::debugger::cdp::Session;
use crate::platform::prelude::*;

const REQUESTS: usize = 1000;
const REQUEST_BYTES: usize = 16 << 20;
const MESSAGES: usize = 1000;
const MESSAGE_BYTES: usize = 1 << 20;

/// How long after a log was last read its tab stays attached.
const WATCHING_MS: f64 = 600_000.0;

/// The most requests, and errors, that an action's reply names.
const MENTIONS: usize = 3;

pub struct Logs {
    pub requests: Ring<Entry>,
    pub messages: Ring<Message>,
    pub mask: Mask,
    /// Counts the tab's documents.
    pub page: u64,
    /// How long the tab has gone unwatched, in milliseconds, and since when if it does now.
    pub unwatched: f64,
    detached_at: Option<f64>,
    read_at: f64,
    /// The time of the newest console message. Attaching again replays those that the page still has.
    heard_until: f64,
    replayed_until: f64,
    unclaimed: raw_headers::Unclaimed,
    /// The id and URL of each request that a rule has answered before it was logged.
    ruled_early: VecDeque<(String, String)>,
    /// The agent's next number, which all of its logs share.
    numbers: Rc<Cell<u64>>,
}

impl Logs {
    pub fn new(numbers: Rc<Cell<u64>>) -> Self {
        Self {
            requests: Ring::new(REQUESTS, REQUEST_BYTES),
            messages: Ring::new(MESSAGES, MESSAGE_BYTES),
            mask: Mask::default(),
            page: 0,
            unwatched: 0.0,
            detached_at: None,
            read_at: 0.0,
            heard_until: 0.0,
            replayed_until: 0.0,
            unclaimed: raw_headers::Unclaimed::default(),
            ruled_early: VecDeque::new(),
            numbers,
        }
    }

    fn number(&self) -> u64 {
        let number = self.numbers.get().max(1);
        self.numbers.set(number + 1);
        number
    }

    /// Notes that the agent has read a log, and gives the newest number so far.
    pub fn read(&mut self) -> u64 {
        self.read_at = clock::now();
        self.numbers.get().saturating_sub(1)
    }

    /// An agent that reads a log is debugging, and would miss what happens between its calls.
    pub fn is_watched(&self) -> bool {
        clock::now() - self.read_at < WATCHING_MS
    }

    pub fn attached(&mut self) {
        self.unwatched += self.detached_at.take().map_or(0.0, |since| clock::now() - since);
        self.replayed_until = self.heard_until;
    }

    pub fn detached(&mut self) {
        self.detached_at = Some(clock::now());
        self.requests.entries.iter_mut().for_each(Entry::abandon);
    }

    /// What an action set off, briefly. It began at the time `began`, when the next number was `first`.
    pub fn caused(&self, (began, first): (f64, u64), ids: &[String], may_see: impl Fn(&Site) -> bool) -> Vec<Event> {
        let new = self.requests.entries.iter().rev().take_while(|entry| entry.exchange.line.index >= first);
        let mut requests: Vec<_> = new.filter(|entry| entry.is_news(ids) && may_see(&entry.site)).collect();
        requests.sort_by_key(|entry| (!entry.exchange.line.failed(), entry.exchange.line.index));
        let some = requests.iter().take(MENTIONS).map(|entry| entry.line(&self.mask)).collect();
        let requests =
            (!requests.is_empty()).then(|| Event::Requests { some, more: requests.len().saturating_sub(MENTIONS) });

        let new = self.messages.entries.iter().filter(|message| message.told.seq >= first && message.at >= began);
        // A failed request is told as such.
        let errors: Vec<_> = new
            .filter(|message| {
                message.told.level == ConsoleLevel::Error && !message.is_request && may_see(&message.site)
            })
            .collect();
        let brief =
            |message: &&Message| Quoted(clip(self.mask.text(&message.told.text).lines().next().unwrap_or(""), 160));
        let some = errors.iter().take(MENTIONS).map(brief).collect();
        let errors =
            (!errors.is_empty()).then(|| Event::ConsoleErrors { some, more: errors.len().saturating_sub(MENTIONS) });
        requests.into_iter().chain(errors).collect()
    }
}

/// The states of the agents that may look at `site` in this tab now.
fn witnesses(attachment: &Attachment, site: &Site) -> Vec<Rc<TabState>> {
    tab_state::of_tab(attachment.tab).into_iter().filter(|tab_state| tab_state.may(Level::Look, site)).collect()
}

pub fn event(attachment: &Rc<Attachment>, session: &Session, method: &str, params: &JsValue) {
    match method {
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => {
            console::event(attachment, session, method, params);
        }
        _ => drop(method.strip_prefix("Network.").map(|name| traffic::event(attachment, session, name, params))),
    }
}
