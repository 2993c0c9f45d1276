//! Which of a page's requests an action has set off, and how long each is worth waiting for.
//!
//! The page's hook says when caused code has run, and a request that began then is caused, however it was made.

use serde::Deserialize;
use tabhand_protocol::{Quoted, clip};

use super::cdp::FrameId;
use crate::platform::prelude::*;

/// The most requests of one action that are kept track of.
const CAPACITY: usize = 500;

/// How far the clocks of the hook and of the debugger can differ.
const EXACT_MS: f64 = 2.0;
/// What begins this soon after something follows from it: a script after its import, a request after another's end.
const FOLLOWS_MS: f64 = 40.0;
const NEXT_STEP_MS: f64 = 100.0;
/// How long a script that has just loaded is given to make its first requests.
const START_UP_MS: f64 = 1000.0;

/// How long a request is waited for while the page shows no answer. After it has shown one, a request that stays open
/// is more likely a long poll, and most so if it only reads.
const UNANSWERED_MS: f64 = 3000.0;
const WRITE_MS: f64 = 1800.0;
const READ_MS: f64 = 1200.0;
/// How long a stream is given for its first parts, and a beacon while the page shows nothing.
const STREAM_MS: f64 = 600.0;
const BEACON_MS: f64 = 400.0;

/// A request that has been repeated this often, one after the other, is a poll.
const REPEATS: usize = 3;

/// How plainly the page says that it is at work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Busy {
    #[default]
    No,
    /// Something has begun to pulse or shimmer.
    Animated,
    /// "Saving…", a progress bar that has moved, or a control that was disabled with nothing else to show.
    Worded,
    /// `aria-busy`, a progress bar without a value, a spinner, or a waiting cursor.
    Declared,
}

/// What the hooks have seen.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The frames that have told when caused code ran. With none, any request may be caused.
    pub frames: Vec<FrameId>,
    pub spans: Vec<(f64, f64)>,
    /// The addresses of the requests that outlive a page, and of those whose whole body the page waits for.
    pub beacons: Vec<String>,
    pub reading: Vec<String>,
    pub busy: Busy,
    pub has_answered: bool,
}

chrome::incoming! {
    NetworkEvent {
        request_id: String, document_u_r_l: String, frame_id: FrameId, loader_id: String, r#type: String, wall_time: f64, timestamp: f64,
        request: RequestInfo, response: ResponseInfo, error_text: String,
    }
    RequestInfo { url: String, method: String, post_data: String }
    ResponseInfo { status: u16, mime_type: String }
}

#[derive(Default)]
pub struct Request {
    pub id: String,
    frame: FrameId,
    kind: String,
    method: String,
    pub url: String,
    /// What a poll's requests have in common. Digits in a query or a body are cursors and cache busters.
    pattern: String,
    /// In milliseconds since the epoch, by the page's own process. The worker may hear of them much later.
    began: f64,
    /// What turns an event's timestamp into such a time.
    clock_offset: f64,
    responded: Option<f64>,
    is_event_stream: bool,
    pub ended: Option<f64>,
    is_caused: bool,
    /// Until when it is waited for.
    pub until: f64,
    /// It is worth no word when it is given up.
    pub is_beacon: bool,
}

impl Request {
    fn is_code(&self) -> bool {
        matches!(self.kind.as_str(), "Script" | "Stylesheet")
    }

    fn patience(&self, seen: &Evidence, is_new_document: bool) -> f64 {
        let is_stream = self.is_event_stream || (self.kind == "Fetch" && !seen.reading.contains(&self.url));
        let ms = match (seen.busy, self.responded.filter(|_| is_stream)) {
            (Busy::Declared, _) => f64::INFINITY,
            (Busy::No | Busy::Animated, Some(responded)) => responded - self.began + STREAM_MS,
            (Busy::No | Busy::Animated, _) if self.is_beacon => f64::from(!seen.has_answered) * BEACON_MS,
            (Busy::No, _) if self.is_code() => UNANSWERED_MS,
            (Busy::No, _) if is_new_document || (seen.has_answered && self.method != "GET") => WRITE_MS,
            (Busy::No, _) if seen.has_answered => READ_MS,
            _ => UNANSWERED_MS,
        };
        self.began + ms
    }

    /// When the page has got its headers, and its end.
    pub fn moments(&self) -> impl Iterator<Item = f64> {
        self.responded.into_iter().chain(self.ended)
    }

    pub fn describe(&self) -> String {
        let path = self.url.split(['?', '#']).next().unwrap_or_default();
        format!("{} {}", clip(&self.method, 10), Quoted(clip(path, 120)))
    }
}

/// The requests that have begun during the present action.
#[derive(Default)]
pub struct Requests {
    all: Vec<Request>,
    /// The frames that have got a new document meanwhile, and since when. All that those ask for is caused.
    loaded: Vec<(FrameId, f64)>,
    acting: bool,
    /// Counts the events of those requests.
    pub news: u64,
}

impl Requests {
    pub fn set_acting(&mut self, acting: bool) {
        *self = Self { acting, ..Self::default() };
    }

    pub fn is_acting(&self) -> bool {
        self.acting
    }

    /// No event will tell of their end, and no hook of their cause.
    pub(super) fn abandon(&mut self, now: f64) {
        for request in &mut self.all {
            (request.ended, request.is_caused) = (request.ended.or(Some(now)), true);
        }
    }

    pub(super) fn loaded(&mut self, frame: &FrameId, now: f64) {
        self.loaded.extend((self.acting && self.loaded.len() < CAPACITY).then(|| (frame.clone(), now)));
    }

    fn find(&mut self, id: &str) -> Option<&mut Request> {
        let found = self.all.iter_mut().rev().find(|request| request.id == id);
        self.news += u64::from(found.is_some());
        found
    }

    pub(super) fn began(&mut self, event: NetworkEvent) {
        let NetworkEvent { request_id: id, frame_id: frame, r#type: kind, request, .. } = event;
        let RequestInfo { url, method, post_data } = request;
        let is_wanted = matches!(kind.as_str(), "XHR" | "Fetch" | "Script" | "Stylesheet") && url.starts_with("http");
        // The end of a worker's own script is told to the worker, and not here.
        let is_wanted = is_wanted && !(kind == "Script" && event.loader_id.is_empty());
        if let Some(redirected) = self.find(&id) {
            redirected.url = url;
        } else if self.acting && is_wanted && self.all.len() < CAPACITY {
            let (path, query) = url.split_once('?').unwrap_or((&url, ""));
            let pattern =
                [&method, path, &[query, &post_data].concat().replace(|c: char| c.is_ascii_digit(), "")].concat();
            let (began, clock_offset) = (event.wall_time * 1000.0, event.wall_time - event.timestamp);
            self.all.push(Request { id, frame, kind, method, url, pattern, began, clock_offset, ..Request::default() });
        }
    }

    pub(super) fn responded(&mut self, event: &NetworkEvent) {
        if let Some(request) = self.find(&event.request_id) {
            request.responded = Some((event.timestamp + request.clock_offset) * 1000.0);
            request.is_event_stream = event.response.mime_type == "text/event-stream";
        }
    }

    pub(super) fn ended(&mut self, event: &NetworkEvent) {
        if let Some(request) = self.find(&event.request_id) {
            request.ended = Some((event.timestamp + request.clock_offset) * 1000.0);
        }
    }

    /// Decides which requests are caused, and until when each is waited for.
    pub fn judge(&mut self, seen: &Evidence) {
        let mut polls = HashSet::new();
        for index in 0..self.all.len() {
            let (earlier, [request, ..]) = self.all.split_at_mut(index) else { continue };
            let began = request.began;
            let slack = if request.is_code() || !seen.frames.contains(&request.frame) { FOLLOWS_MS } else { EXACT_MS };
            let causes = || earlier.iter().filter(|other| other.is_caused && !other.is_beacon);
            let is_follower = causes().any(|other| {
                let window = if other.kind == "Script" { START_UP_MS } else { NEXT_STEP_MS };
                other.moments().any(|at| (at - EXACT_MS..at + window).contains(&began))
            });
            let loaded = self.loaded.iter().rev().find(|(frame, _)| *frame == request.frame).map(|(_, at)| *at);
            let is_proven = seen.spans.iter().any(|&(from, to)| (from - EXACT_MS..=to + slack).contains(&began));
            request.is_caused |= is_proven || is_follower || loaded.is_some() || seen.frames.is_empty();
            request.is_beacon = seen.beacons.contains(&request.url);

            let is_twin = |other: &&Request| {
                other.pattern == request.pattern && other.ended.is_some_and(|ended| ended < began + FOLLOWS_MS)
            };
            if seen.busy < Busy::Worded && causes().filter(is_twin).count() >= REPEATS {
                polls.insert(request.pattern.clone());
            }
            // A page of advertisements never stops asking.
            let last = loaded.filter(|_| seen.busy != Busy::Declared).map_or(f64::INFINITY, |at| at + UNANSWERED_MS);
            let is_poll = polls.contains(&request.pattern);
            request.until = if is_poll { 0.0 } else { request.patience(seen, loaded.is_some()).min(last) };
        }
    }

    pub fn caused(&self) -> impl Iterator<Item = &Request> {
        self.all.iter().filter(|request| request.is_caused)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn begin(requests: &mut Requests, id: &str, url: &str, at: f64) {
        let request = RequestInfo { url: format!("https://a.test{url}"), method: "GET".into(), ..Default::default() };
        let (request_id, r#type, timestamp) = (id.into(), "Fetch".into(), at / 1000.0);
        requests.began(NetworkEvent {
            request_id,
            r#type,
            request,
            wall_time: timestamp,
            timestamp,
            ..Default::default()
        });
    }

    fn end(requests: &mut Requests, id: &str, at: f64) {
        requests.ended(&NetworkEvent { request_id: id.into(), timestamp: at / 1000.0, ..Default::default() });
    }

    fn judged(requests: &mut Requests, seen: Evidence) -> Vec<(String, f64)> {
        requests.judge(&Evidence { frames: vec![FrameId::new()], spans: vec![(1000.0, 1004.0)], ..seen });
        requests.caused().map(|request| (request.id.clone(), request.until.round())).collect()
    }

    fn acting() -> Requests {
        Requests { acting: true, ..Requests::default() }
    }

    #[test]
    fn only_what_caused_code_began_counts_whatever_its_address() {
        let mut requests = acting();
        begin(&mut requests, "poll", "/analytics/collect", 990.0);
        begin(&mut requests, "own", "/analytics/collect", 1003.0);
        begin(&mut requests, "poll again", "/analytics/collect", 1020.0);
        end(&mut requests, "own", 1300.0);
        begin(&mut requests, "next", "/basket", 1305.0);
        assert_eq!(judged(&mut requests, Evidence::default()), [("own".into(), 4003.0), ("next".into(), 4305.0)]);
    }

    #[test]
    fn patience_follows_what_the_page_shows() {
        for (busy, has_answered, until) in [
            (Busy::No, false, 4000.0),
            (Busy::No, true, 2200.0),
            (Busy::Animated, true, 4000.0),
            (Busy::Declared, true, f64::INFINITY),
        ] {
            let mut requests = acting();
            begin(&mut requests, "1", "/updates", 1000.0);
            assert_eq!(judged(&mut requests, Evidence { busy, has_answered, ..Evidence::default() })[0].1, until);
        }
    }

    #[test]
    fn a_poll_that_the_action_starts_is_left_after_three_rounds() {
        let mut requests = acting();
        for (round, at) in [1000.0, 1105.0, 1210.0, 1315.0].into_iter().enumerate() {
            begin(&mut requests, &round.to_string(), &format!("/news?after={round}"), at);
            end(&mut requests, &round.to_string(), at + 100.0);
        }
        let awaited: Vec<_> = judged(&mut requests, Evidence::default()).iter().map(|one| one.1 > 0.0).collect();
        assert_eq!(awaited, [true, true, true, false]);
    }
}
