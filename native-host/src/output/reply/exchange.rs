//! Words for one request in full.

use tabhand_protocol::args::RequestPart;
use tabhand_protocol::mask::MASK;
use tabhand_protocol::{
    Body, Exchange, Headers, StreamMessage, Timing, bare_or_quoted, clip, counted, header, quote, width,
};

use super::content::block_quote;
use super::fitting;
use super::logs::{NOTES_CHARS, request_line};
use crate::output::report::{RequestDetails, SavedFile};

/// The longest header or stream message among others.
const VALUE_CHARS: usize = 500;

/// With no `room` it is for a file, and nothing is cut.
pub fn request_text(details: &RequestDetails, room: Option<usize>) -> String {
    let RequestDetails { exchange, part, request_body, response_body } = details;
    let longest = if room.is_some() { VALUE_CHARS } else { usize::MAX };
    let room = room.map_or(usize::MAX, |room| room.saturating_sub(NOTES_CHARS));
    let sent = |room| body(&exchange.request_body, request_mime(exchange), request_body.as_ref(), room);
    let received = |room| body(&exchange.response_body, &exchange.mime, response_body.as_ref(), room);
    let is_stream = exchange.line.messages > 0;
    match part {
        Some(RequestPart::RequestHeaders) => headers(&exchange.request_headers, usize::MAX),
        Some(RequestPart::ResponseHeaders) => headers(&exchange.response_headers, usize::MAX),
        Some(RequestPart::ResponseBody) if is_stream => messages(exchange, usize::MAX, room),
        Some(RequestPart::RequestBody) => sent(room).unwrap_or_else(|| "It has no body.".into()),
        Some(RequestPart::ResponseBody) => received(room).unwrap_or_else(|| "It has no body.".into()),
        None => {
            let mut text = request_line(&exchange.line, longest.max(2000));
            text.extend(exchange.line.redirected_from.map(|before| format!("\nRedirected from {before}")));
            text += &timing(exchange.timing);
            let request = ("Request", &exchange.request_headers, sent(room / 3));
            for (side, its_headers, body) in [request, ("Response", &exchange.response_headers, received(room / 3))] {
                if !its_headers.is_empty() || body.is_some() {
                    text += &format!("\n{side} headers:\n{}", headers(its_headers, longest));
                    text.extend(body.map(|body| format!("\n{side} body:\n{body}")));
                }
            }
            text.extend(is_stream.then(|| format!("\n{}", messages(exchange, longest, room / 2))));
            text
        }
    }
}

fn body(body: &Body, mime: &str, file: Option<&SavedFile>, room: usize) -> Option<String> {
    Some(match (body, file) {
        (_, Some(SavedFile { path, length })) => {
            let mime = Some(bare_mime(mime)).filter(|mime| !mime.is_empty()).unwrap_or("data");
            format!("Saved {} of {} to {}", counted(*length, "byte"), bare_or_quoted(mime), path.display())
        }
        (Body::None, _) => return None,
        (Body::Lost | Body::Base64(_), _) => {
            "Not available: it is still arriving, is too large, or the browser has let it go.".into()
        }
        (Body::Withheld, _) => {
            "Withheld: it is another site's, which the page could not read. part=response-body asks the person.".into()
        }
        (Body::Text(text), _) => {
            let (quoted, taken) = block_quote(text.chars(), room);
            match text.chars().count() - taken {
                0 => quoted,
                cut => format!("{quoted}\n… {cut} more characters. Pass `part` and `filename` for all of it."),
            }
        }
    })
}

pub fn request_mime(exchange: &Exchange) -> &str {
    header(&exchange.request_headers, "content-type").unwrap_or_default()
}

/// Without its parameters.
pub fn bare_mime(mime: &str) -> &str {
    mime.split(';').next().unwrap_or_default().trim()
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
