//! The network log.

use std::net::TcpListener;

use tabhand_tests::{Level, Route, Value, json, until_some};

use super::{node, number, run, shared};
use crate::consent::pages::Page;

#[test]
fn the_failing_post_is_found_in_two_calls_after_a_navigation() {
    let s = shared(Level::Full, "");
    s.site.route("/module.js", Route::bytes("text/javascript", ""));
    s.site.route("/api/order", Route::bytes("application/json", r#"{"error":"out of kettles"}"#).status(500));
    s.site.page("/sorry", "<h1>Sorry</h1>");
    // The page never reads the answer, and leaves at once for another process.
    s.site.page("/app", "<button id=buy onclick=\"fetch('/api/order', { method: 'POST', body: 'item=kettle' }).then(() => location = '/sorry')\">Buy</button>
        <script type=module>await Promise.all(Array.from({ length: 300 }, (_, n) => import(`/module.js?hash=0123456789abcdef&n=${n}`))); document.title = 'Ready'</script>");
    s.ok("navigate", json!({ "url": "/app" }));
    s.tab.until("document.title === 'Ready'");
    s.ok("network_requests", json!({})).has("static left out").lacks("module.js").has("/app => 200, document");
    s.click("#buy").has_in("Events", "POST /api/order 500").has("Sorry");

    let list = s.ok("network_requests", json!({})).lacks("module.js").lacks("/app ");
    let index = number(&list, "[POST]");
    s.ok("network_request", json!({ "index": index })).has_all(&[
        "=> 500",
        "> item=kettle",
        "out of kettles",
        "content-type: application/json",
    ]);
    s.ok("network_request", json!({ "index": index, "part": "response-body", "filename": "body.json" }));
    assert_eq!(s.read("body.json"), r#"{"error":"out of kettles"}"#);

    let all = |mut filter: Value| {
        filter["all"] = true.into();
        s.ok("network_requests", filter)
    };
    for filter in [
        json!({ "method": "post" }),
        json!({ "status": "5xx" }),
        json!({ "type": "xhr" }),
        json!({ "filter": "api/.*r$" }),
    ] {
        all(filter).has("1 request.").has("/api/order");
    }
    let long = all(json!({ "static": true })).has("did not fit").has("/api/order");
    assert!(long.text.chars().count() <= 24_000);
    s.call("network_requests", json!({ "status": "bad" })).fails("invalid-argument");
    s.call("network_request", json!({ "index": 99_999 })).fails("not-found");
}

/// Answers each message of one WebSocket in capitals.
fn shouting_socket() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        while let Ok(tungstenite::Message::Text(text)) = socket.read() {
            socket.send(text.to_uppercase().into()).unwrap();
        }
    });
    port
}

#[test]
fn every_kind_of_request_is_told_and_archived() {
    let s = shared(Level::Full, "");
    let site = &s.site;
    site.route("/old", Route::redirect("/older"));
    site.route("/older", Route::redirect("/new").header("x-step", "second"));
    site.route("/new", Route::text("arrived").delay_ms(60));
    site.route("/logo", Route::bytes("image/png", [0x89, 0, 0xff, 1]));
    site.route("/feed", Route::bytes("text/event-stream", "event: price\ndata: 42\n\n"));
    site.route("/worker.js", Route::bytes("text/javascript", "fetch('/new?worker').then(() => postMessage(1))"));
    site.page("/frame", "<script>fetch('/new?frame').then(() => parent.postMessage(1, '*'))</script>");
    let (closed, other) = (site.url_on("nowhere.invalid", "/"), site.url_on("other.test", ""));
    run(
        &s,
        &format!(
            "
        const heard = (from) => new Promise((resolve) => from.addEventListener('message', resolve));
        await fetch('/old');
        await (await fetch('/logo', {{ method: 'PUT', body: new Blob(['from a blob']) }})).blob();
        await fetch('{closed}').catch(() => {{}});
        await fetch('{other}/new?cors').catch(() => {{}});
        document.body.append(Object.assign(document.createElement('iframe'), {{ src: '{other}/frame' }}));
        await heard(window);
        await heard(new Worker('/worker.js'));
        const feed = new EventSource('/feed');
        await new Promise((resolve) => feed.addEventListener('price', resolve));
        feed.close();
        window.socket = new WebSocket('ws://shop.test:{}/');
        socket.onopen = () => socket.send('hello');
        await heard(socket);",
            shouting_socket()
        ),
    );

    // A request goes on until its body is in, which is after `fetch` has resolved.
    let is_socket_or_over =
        |line: &str| line.contains("ws://") || !(line.contains(" open") || line.contains("pending"));
    let list = until_some("the requests to end", || {
        Some(s.ok("network_requests", json!({}))).filter(|list| list.text.lines().all(is_socket_or_over))
    });
    let first = number(&list, "/old ");
    let list =
        list.has_line("/old ", &format!("302 → {}", first + 1)).has_line("/older", &format!("302 → {}", first + 2));
    let list = list.has_line("nowhere", "ERR_NAME_NOT_RESOLVED").has_line("?cors", "CORS: MissingAllowOriginHeader");
    let list =
        list.has_line("?frame", "200").has_line("?worker", "200").has_line("ws://", "101 open, websocket, 2 messages");
    let details = |part| s.ok("network_request", json!({ "index": number(&list, part) }));
    details("/older").has("x-step: second").has(&format!("Redirected from {first}"));
    details("/new =>").has("> arrived").has_line("Timing", "wait ");
    details("/feed").has("received \"price\": 42");
    details("ws://").has("sent: hello").has("received: HELLO");
    let saved =
        details("/logo").has("> from a blob").line("4 bytes of image/png").rsplit(" to ").next().unwrap().to_owned();
    assert_eq!(std::fs::read(saved).unwrap(), [0x89, 0, 0xff, 1]);

    s.ok("network_har", json!({ "filename": "log.har" }));
    node(&s, "await require('har-validator').har(JSON.parse(require('fs').readFileSync('log.har', 'utf8')))");
    let har: Value = serde_json::from_str(&s.read("log.har")).unwrap();
    let entry = |end| {
        har["log"]["entries"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["request"]["url"].as_str().unwrap().ends_with(end))
            .unwrap()
    };
    assert_eq!(entry("/old")["response"]["redirectURL"], "/older");
    assert_eq!(entry("/new")["response"]["content"]["text"], "arrived");
    assert_eq!(
        entry("/logo")["response"]["content"],
        json!({ "text": "iQD/AQ==", "encoding": "base64", "mimeType": "image/png", "size": 4 })
    );

    // An incremental reading gives what is new, and what has ended since it was last shown as open.
    let seen: u64 = list.line("sinceSeq=").split(['=', '.']).nth(2).unwrap().parse().unwrap();
    run(&s, "await fetch('/new?later'); socket.close(); await new Promise((resolve) => socket.onclose = resolve)");
    s.ok("network_requests", json!({ "sinceSeq": seen, "clear": true })).has("2 requests").has("?later").has("ws://");
    s.ok("network_requests", json!({ "all": true })).has("0 requests");
    run(&s, "await fetch('/new?last')");
    assert!(number(&s.ok("network_requests", json!({})), "?last") > seen);
}

#[test]
fn the_log_keeps_to_the_grant() {
    let s = shared(Level::Look, "");
    let (bank, api) = (s.site.url_on("bank.test", ""), s.site.url_on("api.test", ""));
    s.site.route("/balance", Route::text("BALANCE").header("set-cookie", "id=BANK-COOKIE"));
    s.site.route("/public", Route::text("for anyone").header("access-control-allow-origin", "*"));
    s.site.page("/private", "<script>console.error('PRIVATE'); fetch('/PRIVATE')</script>");
    s.tab.go(&format!("{bank}/private?PRIVATE"));
    s.tab.go(&s.site.url("/"));
    run(
        &s,
        &format!("await fetch('{bank}/balance', {{ mode: 'no-cors' }}); await (await fetch('{api}/public')).text()"),
    );
    s.ok("console_messages", json!({ "all": true })).lacks("PRIVATE");
    let list = s.ok("network_requests", json!({ "all": true, "static": true })).lacks("PRIVATE");

    let asking = s.begin("network_request", json!({ "index": number(&list, "/public") }));
    s.browser.prompt().preselects(Level::Full).allow();
    asking.ok().has("> for anyone");
    let index = number(&list, "/balance");
    s.ok("network_request", json!({ "index": index })).has("Withheld").lacks("BALANCE").lacks("BANK-COOKIE");
    s.ok("network_har", json!({ "filename": "log.har", "reveal": true }));
    assert!(!["BALANCE", "BANK-COOKIE", "PRIVATE"].iter().any(|word| s.read("log.har").contains(word)));
    let asking = s.begin("network_request", json!({ "index": index, "reveal": true }));
    s.browser.prompt().shows("another site's data").shows("bank.test").allow();
    asking.ok().has("BANK-COOKIE");
}

#[test]
fn a_redirect_out_of_the_grant_brings_nothing_back() {
    let s = shared(Level::Full, "");
    let bank = s.site.url_on("bank.test", "");
    s.site.route("/login", Route::html("").header("set-cookie", "id=BANK-COOKIE"));
    s.site.route("/leave", Route::redirect(&format!("{bank}/balance")));
    s.site.route("/balance", Route::html("BANK-PAGE").status(403).header("x-from", "BANK-HEADER"));
    s.site.route("/out", Route::redirect(&format!("{bank}/hop")));
    s.site.route("/hop", Route::redirect(&s.site.url("/back")).header("x-from", "BANK-HOP"));
    s.site.route("/back", Route::html("").header("set-cookie", "own=SHOP-COOKIE"));
    for url in [format!("{bank}/login"), s.site.url("/leave"), s.site.url("/out")] {
        s.tab.go(&url);
    }
    let list = s.ok("network_requests", json!({ "all": true })).has_line("/leave", "302").lacks("bank.test");
    let details = |part| s.ok("network_request", json!({ "index": number(&list, part), "reveal": true })).lacks("BANK");
    details("/leave").has("/balance");
    details("/back").has("SHOP-COOKIE").has("Host: shop.test");
    s.ok("network_har", json!({ "filename": "log.har", "reveal": true }));
    assert!(!s.read("log.har").contains("BANK"));
}

#[test]
fn nothing_is_logged_during_a_pause() {
    let s = shared(Level::Full, "");
    let open = format!("window.socket = new WebSocket('ws://shop.test:{}/')", shouting_socket());
    run(&s, &format!("{open}; await new Promise((resolve) => socket.onopen = resolve)"));
    let say =
        |text| run(&s, &format!("socket.send('{text}'); await new Promise((resolve) => socket.onmessage = resolve)"));
    // A second agent keeps the debugger attached, and shows when the messages have reached the worker.
    let other = super::equipped().name("Other").start(&s.browser.home);
    s.browser.share(&other, &s.site.url("/"), Level::Look);
    let index = number(&s.ok("network_requests", json!({})), "ws://");
    other.ok("network_requests", json!({}));

    let popup = Page::popup(&s.browser);
    popup.push("Pause");
    popup.shows("#agents", "Paused");
    s.call("network_requests", json!({})).fails("consent-paused");
    say("private");
    other.ok("network_requests", json!({}));
    popup.push("Resume");
    popup.drops("#agents", "Paused");
    say("public");
    s.ok("network_request", json!({ "index": index })).has("received: PUBLIC").lacks("private").lacks("PRIVATE");
}
