//! Headers as they were on the wire, cookies and all. The browser's network process tells them under the id that all
//! steps of a redirect share, in the order of the steps, and can overtake the page's own events.

use std::collections::VecDeque;

use tabhand_protocol::{Headers, header};
use url::{Position, Url};

use super::{Entry, Logs};

/// How many steps are kept whose request has not been logged.
const UNCLAIMED: usize = 100;

struct Step {
    id: String,
    request: Headers,
    response: Option<Headers>,
}

#[derive(Default)]
pub struct Unclaimed(VecDeque<Step>);

impl Entry {
    /// A step outside the grant is not logged, so order alone would give its headers to the next one.
    fn awaits(&self, id: &str, request: &Headers) -> bool {
        let line = &self.exchange.line;
        let is_its_host =
            |host: &str| Url::parse(&line.url).is_ok_and(|url| url[Position::BeforeHost..Position::AfterPort] == *host);
        // A step that a rule or the cache answered was never on the wire.
        self.id == id
            && !self.has_raw[0]
            && line.source.is_none()
            && header(request, "host").or(header(request, ":authority")).is_some_and(is_its_host)
    }
}

impl Logs {
    pub(super) fn wire_request(&mut self, id: &str, request: Headers) {
        let steps = &mut self.unclaimed.0;
        match self.requests.entries.iter().position(|entry| entry.awaits(id, &request)) {
            Some(position) => {
                steps.retain(|step| step.id != id);
                self.take_raw(position, false, request);
            }
            None => {
                steps.drain(..steps.len().saturating_sub(UNCLAIMED - 1));
                steps.push_back(Step { id: id.to_owned(), request, response: None });
            }
        }
    }

    /// They answer the step whose request was told last.
    pub(super) fn wire_response(&mut self, id: &str, response: Headers) {
        if let Some(step) = self.unclaimed.0.iter_mut().rfind(|step| step.id == id) {
            step.response = Some(response);
        } else if let Some(position) =
            self.requests.entries.iter().rposition(|entry| entry.id == id && entry.has_raw == [true, false])
        {
            self.take_raw(position, true, response);
        }
    }

    /// Gives the newest step of a request the headers that came before it.
    pub(super) fn claim_wire(&mut self, id: &str) -> Option<()> {
        let position = self.requests.entries.iter().rposition(|entry| entry.id == id)?;
        let (entry, steps) = (&self.requests.entries[position], &mut self.unclaimed.0);
        let at = steps.iter().position(|step| entry.awaits(&step.id, &step.request))?;
        let (index, Step { request, response, .. }) = (entry.exchange.line.index, steps.remove(at)?);
        let later = steps.split_off(at);
        steps.retain(|passed| passed.id != id);
        steps.extend(later);
        self.take_raw(position, false, request);
        // Growing can have pushed other entries out.
        let position = self.requests.entries.iter().rposition(|entry| entry.exchange.line.index == index)?;
        self.take_raw(position, true, response?);
        Some(())
    }

    fn take_raw(&mut self, position: usize, is_response: bool, headers: Headers) {
        let entry = &mut self.requests.entries[position];
        entry.has_raw[usize::from(is_response)] = true;
        headers.iter().for_each(|(name, value)| self.mask.learn_header(name, value));
        let grown = headers.iter().map(|(name, value)| name.len() + value.len()).sum();
        let exchange = &mut entry.exchange;
        *(if is_response { &mut exchange.response_headers } else { &mut exchange.request_headers }) = headers;
        self.requests.grew(grown);
    }
}
