//! Turns the debugger's network events into a log's entries.

use std::collections::BTreeMap;

use tabhand_protocol::{Body, Exchange, Headers, RequestLine, StreamMessage, Timing, clip, header};

use super::{Entry, Logs, witnesses};
use crate::consent::{self, Site};
use crate::debugger::Attachment;
use crate::debugger::cdp::{self, Session};
use crate::features::{TabState, tab_state};
use crate::platform::prelude::*;

/// The largest response that is copied as it ends. The browser keeps larger ones for as long as it has room.
const COPIED_BYTES: f64 = 512.0 * 1024.0;

const URL_CHARS: usize = 8000;

/// How many answers of rules are kept that came before their request's own event.
const EARLY: usize = 100;

type RawHeaders = BTreeMap<String, String>;

chrome::incoming! {
    Traffic {
        request_id: String, loader_id: String, frame_id: String, document_u_r_l: String, r#type: String, url: String,
        timestamp: f64, wall_time: f64, request: Request, response: Response, redirect_response: Option<Response>,
        headers: RawHeaders, encoded_data_length: f64, error_text: String,
        error_message: String, blocked_reason: Option<String>, cors_error_status: Value, event_name: Option<String>,
        data: String,
    }
    Request { url: String, method: String, headers: RawHeaders, has_post_data: bool, post_data_entries: Vec<PostData> }
    PostData { bytes: Option<String> }
    Response {
        status: u16, status_text: String, headers: RawHeaders, request_headers: RawHeaders, mime_type: String,
        protocol: String, from_disk_cache: bool, from_service_worker: bool, timing: BTreeMap<String, Value>,
        opcode: u8, payload_data: String,
    }
}

fn listed(headers: &RawHeaders) -> Headers {
    let lines = headers.iter().flat_map(|(name, values)| values.split('\n').map(|value| (name.clone(), value.into())));
    lines.collect()
}

pub fn event(attachment: &Rc<Attachment>, session: &Session, name: &str, params: &JsValue) -> Option<()> {
    if matches!(name, "dataReceived" | "resourceChangedPriority" | "policyUpdated") {
        return None;
    }
    let traffic: Traffic = chrome::from_js(params).ok()?;
    for tab_state in tab_state::of_tab(attachment.tab) {
        let ended = tab_state.logs.borrow_mut().follow(name, &traffic, |site| tab_state.may(Level::Look, site));
        if let Some(index) = ended.filter(|_| traffic.encoded_data_length <= COPIED_BYTES) {
            copy_bodies(attachment, tab_state, index);
        }
    }
    if !matches!(name, "requestWillBeSent" | "webSocketCreated") {
        return None;
    }

    let state = attachment.state.borrow();
    let url = if name == "webSocketCreated" { &traffic.url } else { &traffic.request.url };
    let is_page = traffic.r#type == "Document" && traffic.frame_id == state.top;
    let site = if is_page { Site::of(url) } else { state.site.clone()? }.ok()?;
    let is_open = match name {
        "webSocketCreated" => state.is_open_to_agents(session, None) && !consent::bars(&url.replacen("ws", "http", 1)),
        _ => url.starts_with("http") && !consent::bars(url) && !consent::bars(&traffic.document_u_r_l),
    };
    // Another extension's content script makes its requests in the page's name, but never for a document of its own.
    if !is_open || traffic.document_u_r_l.starts_with("chrome") {
        return None;
    }
    let sender = Site::on_the_web(&traffic.document_u_r_l);
    let sender = sender.or_else(|| state.site_of_frame(&traffic.frame_id)).or_else(|| state.author(session, None));
    for tab_state in witnesses(attachment, &site) {
        let entry = Entry {
            exchange: begun(&traffic, url),
            id: traffic.request_id.clone(),
            session: session.clone(),
            site: site.clone(),
            sender: sender.clone().unwrap_or_else(|| site.clone()),
            page: 0,
            loader: is_page.then(|| traffic.loader_id.clone()),
            listed_open: false,
            began: traffic.timestamp,
            answered: None,
            has_raw: [false; 2],
            is_closed: false,
        };
        tab_state.logs.borrow_mut().begin(entry);
    }
    Some(())
}

fn begun(traffic: &Traffic, url: &str) -> Exchange {
    let request = &traffic.request;
    let (method, kind) = match request.method.as_str() {
        "" => ("GET", "websocket".into()),
        method => (method, if traffic.r#type.is_empty() { "other".into() } else { traffic.r#type.to_lowercase() }),
    };
    // A file or a blob has no bytes in the event, and neither has a long body.
    let parts: Option<Vec<_>> = request.post_data_entries.iter().map(|part| part.bytes.as_deref()).collect();
    let request_body = match parts.filter(|parts| !parts.is_empty()) {
        Some(parts) => cdp::body_of(&parts),
        None if request.has_post_data => Body::Lost,
        None => Body::None,
    };
    Exchange {
        line: RequestLine { method: clip(method, 20), url: clip(url, URL_CHARS), kind, ..RequestLine::default() },
        started: if traffic.wall_time > 0.0 { traffic.wall_time * 1000.0 } else { clock::now() },
        request_headers: listed(&request.headers),
        request_body,
        ..Exchange::default()
    }
}

/// The browser forgets bodies when the tab is let go, and older ones when it navigates.
fn copy_bodies(attachment: &Rc<Attachment>, tab_state: Rc<TabState>, index: u64) {
    let attachment = attachment.clone();
    clock::spawn(async move { tab_state.fetch_bodies(&attachment, index).await });
}

impl TabState {
    /// Asks the browser for whichever of a request's bodies the log lacks.
    pub async fn fetch_bodies(&self, attachment: &Attachment, index: u64) {
        let wanted = self.logs.borrow_mut().entry(index).filter(|entry| !entry.is_closed).map(|entry| {
            let Exchange { request_body, response_body, .. } = &entry.exchange;
            let lacks = |body: &Body| *body == Body::Lost;
            (entry.session.clone(), entry.id.clone(), lacks(request_body), lacks(response_body))
        });
        let Some((session, id, lacks_request, lacks_response)) = wanted else { return };
        let request = async {
            let command = lacks_request.then(|| cdp::GetRequestBody { request_id: id.clone() })?;
            attachment.observe(&session, command).await
        };
        let response = async {
            let command = lacks_response.then(|| cdp::GetResponseBody { request_id: id.clone() })?;
            attachment.observe(&session, command).await
        };
        let (request, response) = futures::join!(request, response);
        let mut logs = self.logs.borrow_mut();
        let Some(Entry { exchange, .. }) = logs.entry(index).filter(|entry| !entry.is_closed) else { return };
        let mut grown = 0;
        for (body, fetched) in [(&mut exchange.request_body, request), (&mut exchange.response_body, response)] {
            if let Some(fetched) = fetched {
                *body = fetched.into();
                grown += body.weight();
            }
        }
        logs.requests.grew(grown);
    }
}

impl Logs {
    pub fn entry(&mut self, index: u64) -> Option<&mut Entry> {
        self.requests.entries.iter_mut().rev().find(|entry| entry.exchange.line.index == index)
    }

    /// The newest step of a request.
    pub fn latest(&mut self, id: &str) -> Option<&mut Entry> {
        self.requests.entries.iter_mut().rev().find(|entry| entry.id == id)
    }

    /// The top frame has a new document. Its own request belongs to it, not to the page that was left.
    pub fn turn_page(&mut self, loader: &str) {
        let left = self.page;
        self.page += 1;
        for entry in self.requests.entries.iter_mut().rev().take_while(|entry| entry.page == left) {
            if entry.loader.as_deref() == Some(loader) { entry.page = left + 1 } else { entry.abandon() }
        }
    }

    fn begin(&mut self, mut entry: Entry) {
        let (index, id) = (self.number(), entry.id.clone());
        (entry.exchange.line.index, entry.page) = (index, self.page);
        if let Some(before) = self.latest(&id).map(|before| &mut before.exchange.line) {
            (before.redirected_to, entry.exchange.line.redirected_from) = (Some(index), Some(before.index));
        }
        entry.exchange.request_headers.iter().for_each(|(name, value)| self.mask.learn_header(name, value));
        let ruled = self.ruled_early.iter().position(|ruled| ruled.0 == id && ruled.1 == entry.exchange.line.url);
        entry.exchange.line.source =
            ruled.and_then(|position| self.ruled_early.remove(position)).map(|_| "rule".into());
        self.requests.push(entry);
        self.claim_wire(&id);
    }

    /// A rule has answered a request instead of its server.
    pub fn ruled(&mut self, id: &str, url: &str) {
        match self.latest(id).map(|entry| &mut entry.exchange.line).filter(|line| line.url == url) {
            Some(line) => line.source = Some("rule".into()),
            None => {
                self.ruled_early.drain(..self.ruled_early.len().saturating_sub(EARLY - 1));
                self.ruled_early.push_back((id.to_owned(), url.to_owned()));
            }
        }
    }

    /// Takes in an event of a request that has begun. Gives its number if its bodies are now worth copying.
    fn follow(&mut self, name: &str, traffic: &Traffic, may_see: impl Fn(&Site) -> bool) -> Option<u64> {
        let unseen = name.ends_with("ExtraInfo").then(|| self.latest(&traffic.request_id)).flatten();
        if let Some(entry) = unseen.filter(|entry| !may_see(&entry.site)) {
            entry.has_raw = [true; 2];
            return None;
        }
        match name {
            "requestWillBeSentExtraInfo" => self.wire_request(&traffic.request_id, listed(&traffic.headers)),
            "responseReceivedExtraInfo" => self.wire_response(&traffic.request_id, listed(&traffic.headers)),
            _ => return self.follow_page(name, traffic, may_see),
        }
        None
    }

    fn follow_page(&mut self, name: &str, traffic: &Traffic, may_see: impl Fn(&Site) -> bool) -> Option<u64> {
        let redirect = traffic.redirect_response.as_ref();
        let entry = (name != "requestWillBeSent" || redirect.is_some()).then(|| self.latest(&traffic.request_id))??;
        if entry.is_closed {
            return None;
        }
        // While the grant is paused, a stream loses its messages, and any other request the rest of its course.
        let is_message = name.starts_with("webSocketFrame") || name == "eventSourceMessageReceived";
        if (is_message || !entry.is_stream()) && !may_see(&entry.site) {
            if !is_message {
                entry.abandon();
                entry.is_closed = true;
            }
            return None;
        }
        let message =
            |sent, event, body| StreamMessage { sent, at: (traffic.timestamp - entry.began) * 1000.0, event, body };
        let mut grown = 0;
        match name {
            "requestWillBeSent" => {
                entry.take_response(redirect?, traffic.timestamp);
                (entry.exchange.response_body, entry.is_closed) = (Body::None, true);
                // The browser's own redirect, such as to https, was never on the wire.
                if header(&entry.exchange.response_headers, "non-authoritative-reason").is_some() {
                    entry.has_raw = [true; 2];
                }
                entry.end(traffic.timestamp);
            }
            "requestServedFromCache" => entry.exchange.line.source = Some("cache".into()),
            "webSocketWillSendHandshakeRequest" => {
                (entry.began, entry.exchange.request_headers) = (traffic.timestamp, listed(&traffic.request.headers));
            }
            "responseReceived" | "webSocketHandshakeResponseReceived" => {
                entry.take_response(&traffic.response, traffic.timestamp)
            }
            "webSocketFrameSent" | "webSocketFrameReceived" => {
                let data = traffic.response.payload_data.clone();
                let body = if traffic.response.opcode == 1 { Body::Text(data) } else { Body::Base64(data) };
                grown = entry.add_message(message(name.ends_with("Sent"), None, body));
            }
            "eventSourceMessageReceived" => {
                grown = entry.add_message(message(false, traffic.event_name.clone(), Body::Text(traffic.data.clone())));
            }
            "webSocketFrameError" => entry.exchange.line.error = Some(clip(&traffic.error_message, 200)),
            "loadingFailed" => {
                entry.fail(traffic);
                entry.end(traffic.timestamp);
            }
            "loadingFinished" | "webSocketClosed" => entry.end(traffic.timestamp),
            _ => {}
        }
        let line = &entry.exchange.line;
        let is_worth_it = name.starts_with("loading")
            && (line.failed() || line.method != "GET" || matches!(line.kind.as_str(), "fetch" | "xhr"));
        let index = line.index;
        self.requests.grew(grown);
        is_worth_it.then_some(index)
    }
}

impl Entry {
    fn take_response(&mut self, response: &Response, at: f64) {
        let exchange = &mut self.exchange;
        exchange.line.status = Some(response.status);
        let source =
            response.from_service_worker.then_some("service worker").or(response.from_disk_cache.then_some("cache"));
        exchange.line.source = exchange.line.source.take().or(source.map(str::to_owned));
        (exchange.status_text, exchange.mime) = (clip(&response.status_text, 100), clip(&response.mime_type, 100));
        exchange.protocol = clip(&response.protocol, 20);
        if !self.has_raw[1] {
            exchange.response_headers = listed(&response.headers);
        }
        if !response.request_headers.is_empty() {
            exchange.request_headers = listed(&response.request_headers);
        }
        let has_body = !matches!(response.status, 101 | 204 | 205)
            && exchange.line.method != "HEAD"
            && exchange.line.kind != "eventsource";
        exchange.response_body = if has_body { Body::Lost } else { Body::None };

        // Milliseconds from `requestTime`, or -1 for a phase that did not happen.
        let mark = |name: &str| response.timing.get(name).and_then(Value::as_f64).filter(|ms| *ms >= 0.0);
        let phase = |from, to| mark(from).zip(mark(to)).map_or(0.0, |(from, to)| (to - from).max(0.0));
        let answered = mark("requestTime").zip(mark("receiveHeadersEnd")).map(|(start, ms)| start + ms / 1000.0);
        let answered = answered.filter(|answered| *answered >= self.began).unwrap_or(at);
        let (dns, connect) = (phase("dnsStart", "dnsEnd"), phase("connectStart", "connectEnd"));
        let (send, wait) = (phase("sendStart", "sendEnd"), phase("sendEnd", "receiveHeadersEnd"));
        let blocked = ((answered - self.began) * 1000.0 - dns - connect - send - wait).max(0.0);
        exchange.timing = Timing { blocked, dns, connect, tls: phase("sslStart", "sslEnd"), send, wait, receive: 0.0 };
        self.answered = Some(answered);
    }

    fn fail(&mut self, traffic: &Traffic) {
        let line = &mut self.exchange.line;
        // A page that has its answer and reads no further cancels the rest, which is no failure.
        if line.status.is_some() && traffic.error_text == "net::ERR_ABORTED" {
            return;
        }
        line.error = Some(match (traffic.cors_error_status["corsError"].as_str(), &traffic.blocked_reason) {
            (Some(why), _) => format!("CORS: {why}"),
            _ if line.source.as_deref() == Some("rule") => "blocked".into(),
            (_, Some(why)) if why != "other" => format!("blocked: {why}"),
            _ => traffic.error_text.clone(),
        });
    }
}
