//! Words for one request in full.

use base64::prelude::{BASE64_STANDARD, Engine};
use tabhand_protocol::args::RequestPart;
use tabhand_protocol::mask::MASK;
use tabhand_protocol::{
    Body, Exchange, Failure, Headers, Operation, StreamMessage, Timing, bare_or_quoted, clip, counted, header, quote,
    width,
};

use super::content::block_quote;
use super::logs::{NOTES_CHARS, request_line};
use super::{Wording, fitting};

/// The longest header or stream message among others.
const VALUE_CHARS: usize = 500;

impl Wording<'_> {
    pub(super) fn exchange(&self, operation: &Operation, exchange: &Exchange, room: usize) -> Result<String, Failure> {
        let Operation::NetworkRequest(request) = operation else { return Ok(String::new()) };
        let filename = operation.filename();
        let room = if filename.is_some() { usize::MAX } else { room.saturating_sub(NOTES_CHARS) };
        let request_mime = header(&exchange.request_headers, "content-type").unwrap_or_default();
        let is_stream = exchange.line.messages > 0;
        let text = match request.part {
            Some(RequestPart::RequestHeaders) => headers(&exchange.request_headers, usize::MAX),
            Some(RequestPart::ResponseHeaders) => headers(&exchange.response_headers, usize::MAX),
            Some(RequestPart::RequestBody) => {
                return self.body(&exchange.request_body, request_mime, filename, room).map(with_hint);
            }
            Some(RequestPart::ResponseBody) if is_stream => messages(exchange, usize::MAX, room),
            Some(RequestPart::ResponseBody) => {
                return self.body(&exchange.response_body, &exchange.mime, filename, room).map(with_hint);
            }
            None => {
                let longest = if filename.is_some() { usize::MAX } else { VALUE_CHARS };
                let mut text = request_line(&exchange.line, longest.max(2000));
                text.extend(exchange.line.redirected_from.map(|before| format!("\nRedirected from {before}")));
                text += &timing(exchange.timing);
                let sides = [
                    ("Request", &exchange.request_headers, &exchange.request_body, request_mime),
                    ("Response", &exchange.response_headers, &exchange.response_body, &exchange.mime),
                ];
                for (side, its_headers, body, mime) in
                    sides.into_iter().filter(|side| !side.1.is_empty() || *side.2 != Body::None)
                {
                    text += &format!("\n{side} headers:\n{}", headers(its_headers, longest));
                    if *body != Body::None {
                        text += &format!("\n{side} body:\n{}", self.body(body, mime, None, room / 3)?);
                    }
                }
                if is_stream {
                    text += &format!("\n{}", messages(exchange, longest, room / 2));
                }
                text
            }
        };
        self.saved_or(operation, &text, || with_hint(text.clone()))
    }

    fn body(&self, body: &Body, mime: &str, filename: Option<&str>, room: usize) -> Result<String, Failure> {
        let bytes = match body {
            Body::None => return Ok("It has no body.".into()),
            Body::Lost => {
                return Ok("Not available: it is still arriving, is too large, or the browser has let it go.".into());
            }
            Body::Withheld => {
                return Ok("Withheld: it is another site's, which the page could not read. part=response-body asks the person.".into());
            }
            Body::Text(text) if filename.is_none() => {
                let (quoted, taken) = block_quote(text.chars(), room);
                return Ok(match text.chars().count() - taken {
                    0 => quoted,
                    cut => format!("{quoted}\n… {cut} more characters. Pass `part` and `filename` for all of it."),
                });
            }
            Body::Text(text) => text.as_bytes().to_vec(),
            Body::Base64(data) => BASE64_STANDARD.decode(data).unwrap_or_default(),
        };
        let mime = mime.split(';').next().unwrap_or_default().trim();
        let known = mime_guess::get_mime_extensions_str(mime).unwrap_or_default();
        let extension = known.iter().find(|extension| mime.ends_with(**extension)).unwrap_or(&"bin");
        let path = self.save_private(filename, &format!("body.{extension}"), &bytes)?;
        Ok(format!(
            "Saved {} of {} to {path}",
            counted(bytes.len(), "byte"),
            bare_or_quoted(if mime.is_empty() { "data" } else { mime })
        ))
    }
}

pub(super) fn with_hint(text: String) -> String {
    if text.contains(MASK) { text + "\nSecrets are masked. reveal=true shows them." } else { text }
}

fn headers(headers: &Headers, longest: usize) -> String {
    let lines = headers
        .iter()
        .map(|(name, value)| format!("  {}", bare_or_quoted(&format!("{name}: {}", clip(value, longest)))));
    if headers.is_empty() { "  (none)".into() } else { lines.collect::<Vec<_>>().join("\n") }
}

fn timing(Timing { blocked, dns, connect, tls, send, wait, receive }: Timing) -> String {
    let phases = [
        ("queued", blocked),
        ("DNS", dns),
        ("connect", connect - tls),
        ("TLS", tls),
        ("send", send),
        ("wait", wait),
        ("receive", receive),
    ];
    let phases: Vec<_> =
        phases.iter().filter(|(_, ms)| *ms >= 0.5).map(|(name, ms)| format!("{name} {ms:.0}")).collect();
    if phases.is_empty() { String::new() } else { format!("\nTiming (ms): {}", phases.join(", ")) }
}

/// The newest of a stream's messages that fit.
fn messages(exchange: &Exchange, longest: usize, room: usize) -> String {
    let line = |StreamMessage { sent, at, event, body }: &StreamMessage| {
        let content = match body {
            Body::Text(text) => bare_or_quoted(&clip(text, longest)),
            Body::Base64(data) => format!("binary, in Base64: {}", clip(data, longest)),
            _ => "binary, too large to keep".into(),
        };
        let event = event.as_deref().map_or(String::new(), |event| format!(" {}", quote(&clip(event, 60))));
        format!("\n  {at:.0} ms {}{event}: {content}", if *sent { "sent" } else { "received" })
    };
    let newest = fitting(exchange.messages.iter().rev().map(line), room, |line| width(line));
    let lines: String = newest.iter().rev().map(String::as_str).collect();
    format!("Messages, the last {} of {}:{lines}", newest.len(), exchange.line.messages)
}
