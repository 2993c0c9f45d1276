//! What a tab's network and console logs hold.

use crate::args::ConsoleLevel;
use crate::data;
use crate::mask::Mask;

/// What a reading of a log left out, and where the next one can go on.
#[data(Default)]
pub struct LogNotes {
    /// The newest number that the log has given out.
    pub last: u64,
    /// Entries that the log's caps pushed out.
    pub dropped: usize,
    /// Entries of earlier pages.
    pub earlier: usize,
    /// Static files, or messages below the level.
    pub minor: usize,
    /// For how long the tab was idle and not watched.
    pub unwatched_s: u32,
    pub cleared: bool,
}

/// One request and what came of it. Each step of a redirect is one.
#[data(Default)]
pub struct RequestLine {
    pub index: u64,
    pub method: String,
    pub url: String,
    /// In lower case: `document`, `fetch`, `script`, ….
    pub kind: String,
    pub status: Option<u16>,
    /// Why it failed, in the browser's words.
    pub error: Option<String>,
    /// How long it took. `None` while it is open.
    pub ms: Option<f64>,
    pub redirected_from: Option<u64>,
    pub redirected_to: Option<u64>,
    /// What answered instead of the server: `cache`, `service worker` or `rule`.
    pub source: Option<String>,
    /// How many WebSocket or event-stream messages there have been.
    pub messages: usize,
}

impl RequestLine {
    pub fn failed(&self) -> bool {
        self.error.is_some() || self.status >= Some(400)
    }
}

pub type Headers = Vec<(String, String)>;

#[data(Default)]
pub struct Exchange {
    pub line: RequestLine,
    /// Milliseconds since the epoch.
    pub started: f64,
    pub status_text: String,
    pub protocol: String,
    pub mime: String,
    pub request_headers: Headers,
    pub response_headers: Headers,
    pub request_body: Body,
    pub response_body: Body,
    pub timing: Timing,
    /// The newest messages.
    pub messages: Vec<StreamMessage>,
}

/// The phases of a request, in milliseconds. `connect` includes `tls`.
#[data(Copy, Default)]
pub struct Timing {
    pub blocked: f64,
    pub dns: f64,
    pub connect: f64,
    pub tls: f64,
    pub send: f64,
    pub wait: f64,
    pub receive: f64,
}

#[data(Default)]
pub enum Body {
    #[default]
    None,
    Text(String),
    Base64(#[verbatim] String),
    /// There is one, but the browser no longer has it, or never kept it.
    Lost,
    /// It is another site's, which the page itself could not read.
    Withheld,
}

impl Body {
    /// The bytes that it takes to keep.
    pub fn weight(&self) -> usize {
        if let Self::Text(text) | Self::Base64(text) = self { text.len() } else { 0 }
    }
}

#[data]
pub struct StreamMessage {
    pub sent: bool,
    /// Milliseconds since the request began.
    pub at: f64,
    /// The event's name in an event stream.
    pub event: Option<String>,
    pub body: Body,
}

pub fn header<'a>(headers: &'a Headers, wanted: &str) -> Option<&'a str> {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
}

impl Exchange {
    pub fn mask(&mut self, mask: &Mask) {
        self.line.url = mask.text(&self.line.url);
        self.mask_headers(mask);
        let messages = self.messages.iter_mut().map(|message| &mut message.body);
        for body in messages.chain([&mut self.request_body, &mut self.response_body]) {
            if let Body::Text(text) = body {
                *text = mask.text(text);
            }
        }
    }

    pub fn mask_headers(&mut self, mask: &Mask) {
        for (name, value) in self.request_headers.iter_mut().chain(&mut self.response_headers) {
            *value = mask.header(name, value);
        }
    }
}

#[data(Default)]
pub struct ConsoleMessage {
    pub seq: u64,
    pub level: ConsoleLevel,
    pub text: String,
    /// `url:line:column`, counted from 1.
    pub position: String,
    /// How often it was logged.
    pub count: u32,
}

/// A network rule, and how many requests it has applied to.
#[data]
pub struct RuleUse {
    pub rule: crate::args::Route,
    pub hits: u32,
}
