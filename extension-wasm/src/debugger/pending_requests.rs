//! Tells the requests that an action set off from a page's own chatter: polls, long polls and analytics.

use std::collections::HashMap;

use tabhand_protocol::{Quoted, clip};

/// The most requests and addresses that are kept track of.
const CAPACITY: usize = 500;

/// A request that is open for longer may be a long poll. It is one if the page repeats it as soon as it ends.
const LONG_MS: f64 = 2000.0;
const AT_ONCE_MS: f64 = 300.0;

/// How long an address stays known as chatter after it was last asked for.
const MEMORY_MS: f64 = 60_000.0;

/// Parts of a path or host that name a channel or a tracker, not an answer that the page waits for.
const CHATTER: &[&str] = &[
    "analytics", "beacon", "collect", "telemetry", "doubleclick", "googletagmanager", "sentry", "poll", "longpoll",
    "comet", "cometd", "sockjs", "signalr", "heartbeat", "socket",
];

struct Request {
    address: String,
    description: String,
    began: f64,
    awaited: bool,
}

/// What is known of one method and URL, apart from the digits in its query.
#[derive(Default)]
struct Habit {
    /// How often it was asked for with no action under way, and how often during the present one.
    unprompted: u32,
    in_this_action: u32,
    last: f64,
    long_one_ended: Option<f64>,
    is_long_poll: bool,
}

#[derive(Default)]
pub struct Requests {
    open: HashMap<String, Request>,
    habits: HashMap<String, Habit>,
    acting: bool,
}

impl Requests {
    pub fn set_acting(&mut self, acting: bool) {
        self.acting = acting;
        self.habits.values_mut().for_each(|habit| habit.in_this_action = 0);
        self.open.values_mut().for_each(|request| request.awaited = false);
    }

    pub(super) fn clear(&mut self) {
        self.open.clear();
        self.habits.clear();
    }

    pub(super) fn began(&mut self, id: String, kind: &str, method: &str, url: &str, now: f64) {
        // The second test passes over a redirect, which goes on under the same id.
        if !matches!(kind, "XHR" | "Fetch" | "Script" | "Stylesheet")
            || self.open.contains_key(&id)
            || !url.starts_with("http")
        {
            return;
        }
        self.habits.retain(|_, habit| now - habit.last < MEMORY_MS);
        if self.habits.len() >= CAPACITY || self.open.len() >= CAPACITY {
            self.habits.clear();
            self.open.retain(|_, request| request.awaited && now - request.began < LONG_MS);
        }
        let path = url.split(['?', '#']).next().unwrap_or(url);
        // Digits in a query are cursors and cache busters. In a path they tell files and records apart.
        let address = [method, path, &url[path.len()..].replace(|c: char| c.is_ascii_digit(), "")].concat();
        let twin_hangs = self.open.values().any(|other| other.address == address && now - other.began > LONG_MS);
        let habit = self.habits.entry(address.clone()).or_default();
        habit.is_long_poll |= habit.long_one_ended.take().is_some_and(|ended| now - ended < AT_ONCE_MS);
        habit.last = now;
        *(if self.acting { &mut habit.in_this_action } else { &mut habit.unprompted }) += 1;

        // Voting in a poll is no polling.
        let is_vote = method != "GET" && path.contains("/poll");
        let named_so =
            !is_vote && path.to_ascii_lowercase().split(['/', '.', '-', '_']).any(|part| CHATTER.contains(&part));
        let is_chatter =
            named_so || twin_hangs || habit.is_long_poll || habit.unprompted >= 2 || habit.in_this_action > 3;
        let description = format!("{} {}", clip(method, 10), Quoted(clip(path, 120)));
        self.open.insert(id, Request { address, description, began: now, awaited: self.acting && !is_chatter });
    }

    pub(super) fn ended(&mut self, id: &str, now: f64) {
        if let Some(request) = self.open.remove(id).filter(|request| now - request.began > LONG_MS) {
            let habit = self.habits.entry(request.address).or_default();
            (habit.long_one_ended, habit.last) = (Some(now), now);
        }
    }

    pub fn is_acting(&self) -> bool {
        self.acting
    }

    pub fn is_awaited(&self, id: &str) -> bool {
        self.open.get(id).is_some_and(|request| request.awaited)
    }

    /// The open requests that the present action set off.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        self.open.values().filter(|request| request.awaited).map(|request| request.description.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_awaited(requests: &mut Requests, url: &str, now: f64) -> bool {
        requests.set_acting(true);
        requests.began(format!("{now}"), "Fetch", "GET", url, now);
        let awaited = requests.awaited().count() == 1;
        requests.set_acting(false);
        awaited
    }

    #[test]
    fn an_actions_own_request_is_awaited_each_time() {
        let mut requests = Requests::default();
        for time in 0..6 {
            assert!(is_awaited(&mut requests, "https://a.test/search?q=x", f64::from(time)));
        }
        assert!(!is_awaited(&mut requests, "https://www.google-analytics.com/g", 10.0));
    }

    #[test]
    fn a_poll_is_not() {
        let mut requests = Requests::default();
        for time in [0, 1000] {
            requests.began(time.to_string(), "XHR", "GET", &format!("https://a.test/news?t={time}"), f64::from(time));
            requests.ended(&time.to_string(), f64::from(time + 5));
        }
        assert!(!is_awaited(&mut requests, "https://a.test/news?t=2000", 2000.0));
    }

    #[test]
    fn a_long_poll_is_told_from_a_slow_request_by_its_return() {
        for (again, awaited) in [(9010.0, false), (15_000.0, true)] {
            let mut requests = Requests::default();
            requests.began("1".into(), "Fetch", "GET", "https://a.test/updates", 0.0);
            requests.ended("1", 9000.0);
            assert_eq!(is_awaited(&mut requests, "https://a.test/updates", again), awaited);
        }
    }
}
