//! HTTP Archive 1.2. Fields that begin with `_` are the extensions that Chrome DevTools reads.

use serde_json::{Value, json};
use tabhand_protocol::{Body, Exchange, Headers, StreamMessage, Timing, VERSION, header};
use url::Url;

pub fn write(exchanges: &[Exchange]) -> String {
    let entries: Vec<_> = exchanges.iter().map(entry).collect();
    format!(
        "{:#}\n",
        json!({ "log": { "version": "1.2", "creator": { "name": "Tabhand", "version": VERSION }, "entries": entries } })
    )
}

fn pairs<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Value> {
    pairs.map(|(name, value)| json!({ "name": name.trim(), "value": value })).collect()
}

fn headers(headers: &Headers) -> Vec<Value> {
    pairs(headers.iter().map(|(name, value)| (name.as_str(), value.as_str())))
}

/// The cookies in the headers of this name. Of `Set-Cookie`, only the first pair is one.
fn cookies(headers: &Headers, name: &str, each: usize) -> Vec<Value> {
    let values = headers.iter().filter(|(its, _)| its.eq_ignore_ascii_case(name));
    pairs(values.flat_map(|(_, value)| value.split(';').take(each)).filter_map(|pair| pair.split_once('=')))
}

/// A body's size, or -1 if that is not known, and the fields that hold it. `encoding` names the one that says Base64.
fn content(body: &Body, mime: &str, encoding: &str) -> (i64, Value) {
    let (size, mut fields) = match body {
        Body::None => (0, json!({})),
        Body::Text(text) => (text.len() as i64, json!({ "text": text })),
        Body::Base64(data) => {
            (data.trim_end_matches('=').len() as i64 * 3 / 4, json!({ "text": data, encoding: "base64" }))
        }
        Body::Lost => (-1, json!({ "comment": "The body was not kept." })),
        Body::Withheld => (-1, json!({ "comment": "The body is of a site that was not granted." })),
    };
    fields["mimeType"] = if mime.is_empty() { "x-unknown" } else { mime }.into();
    (size, fields)
}

fn entry(exchange: &Exchange) -> Value {
    let Exchange { line, request_headers: asked, response_headers: answered, .. } = exchange;
    let version = match exchange.protocol.as_str() {
        "h2" => "HTTP/2.0".into(),
        "h3" => "HTTP/3.0".into(),
        "" => "HTTP/1.1".into(),
        other => other.to_uppercase(),
    };
    // Parsing encodes what stands in for a secret, which is not valid in a URL as it is.
    let url = Url::parse(&line.url).ok();
    let query: Vec<_> = url.iter().flat_map(Url::query_pairs).collect();
    let (sent, mut post) =
        content(&exchange.request_body, header(asked, "content-type").unwrap_or_default(), "_encoding");
    let mut request = json!({
        "method": line.method, "url": url.as_ref().map_or(line.url.as_str(), Url::as_str), "httpVersion": version,
        "cookies": cookies(asked, "cookie", usize::MAX), "headers": headers(asked),
        "queryString": pairs(query.iter().map(|(name, value)| (&**name, &**value))), "headersSize": -1, "bodySize": sent,
    });
    if exchange.request_body != Body::None {
        post["text"] = post["text"].as_str().unwrap_or_default().into();
        request["postData"] = post;
    }
    let (size, mut body) = content(&exchange.response_body, &exchange.mime, "encoding");
    body["size"] = size.max(0).into();
    let mut response = json!({
        "status": line.status.unwrap_or(0), "statusText": exchange.status_text, "httpVersion": version,
        "cookies": cookies(answered, "set-cookie", 1), "headers": headers(answered), "content": body,
        "redirectURL": header(answered, "location").unwrap_or_default(), "headersSize": -1, "bodySize": -1,
    });
    if let Some(error) = &line.error {
        response["_error"] = error.as_str().into();
    }

    let Timing { dns, connect, tls, send, wait, receive, .. } = exchange.timing;
    // The format wants the phases to add up to the whole.
    let phases = dns + connect + send + wait + receive;
    let time = line.ms.unwrap_or(exchange.timing.blocked + phases).max(phases);
    let started = chrono::DateTime::from_timestamp_millis(exchange.started as i64).unwrap_or_default();
    let mut entry = json!({
        "startedDateTime": started.to_rfc3339_opts(chrono::SecondsFormat::Millis, true), "time": time,
        "request": request, "response": response, "cache": {}, "_resourceType": line.kind,
        "timings": { "blocked": time - phases, "dns": dns, "connect": connect, "ssl": tls, "send": send, "wait": wait, "receive": receive },
    });
    let message = |StreamMessage { sent, at, event, body }: &StreamMessage| {
        let (opcode, data) = match body {
            Body::Text(text) => (1, text.as_str()),
            Body::Base64(data) => (2, data.as_str()),
            _ => (2, ""),
        };
        let (kind, time) = (if *sent { "send" } else { "receive" }, (exchange.started + at) / 1000.0);
        match event {
            Some(name) => json!({ "time": time, "eventName": name, "eventId": "", "data": data }),
            None => json!({ "type": kind, "time": time, "opcode": opcode, "data": data }),
        }
    };
    if !exchange.messages.is_empty() {
        let field = if line.kind == "websocket" { "_webSocketMessages" } else { "_eventSourceMessages" };
        entry[field] = exchange.messages.iter().map(message).collect();
    }
    entry
}
