//! The console log.

use tabhand_tests::{Level, Route, json};

use super::{number, run, shared};

#[test]
fn messages_are_readable_placed_and_folded() {
    let s = shared(Level::Act, "<script>console.log('before the grant')</script>");
    s.ok("console_messages", json!({})).has("[info] before the grant");
    s.site.route(
        "/app.js",
        Route::bytes(
            "text/javascript",
            "
console.warn('%s has %d', 'cart', 2, { lines: [{ item: { name: 'kettle' } }], tags: new Set(['a']) });
for (let n = 0; n < 3; n++) console.info('again');
console.debug('chatter');
console.log('two\\n### Error');
Promise.reject(new RangeError('nobody caught me'));
document.querySelector('button').onclick = function boom() { null.price };",
        ),
    );
    let page = Route::html("<button>Break</button><img src=/barred.png><script src=/app.js></script>");
    s.site.route("/app", page.header("content-security-policy", "img-src 'none'"));
    s.ok("navigate", json!({ "url": "/app" }));
    s.click("button")
        .has_in("Events", "Console errors: \"Uncaught TypeError: Cannot read properties of null")
        .lacks("nobody");

    let log =
        s.ok("console_messages", json!({})).lacks("chatter").lacks("before the grant").has("1 from earlier pages");
    let log =
        log.has_line(r#"[warning] cart has 2 {lines: [{item: {name: "kettle"}}], tags: Set {"a"}}"#, "/app.js:2:9");
    let log = log
        .has("[info] (×3) again")
        .has("\n    ### Error")
        .has_line("Uncaught (in promise) RangeError: nobody caught me", "/app.js:6");
    let log = log.has_line("TypeError", "/app.js:7:").has_line("Content Security Policy", "[error]");
    s.ok("console_messages", json!({ "level": "error" })).lacks("again").has("TypeError");
    s.ok("console_messages", json!({ "level": "debug", "all": true })).has("chatter").has("before the grant");

    let seen = number(&log, "TypeError");
    s.click("button");
    s.ok("console_messages", json!({ "sinceSeq": seen })).has("1 message.").has("(×2) Uncaught TypeError");

    run(&s, "const logged = {}; window.logged = new WeakRef(logged); console.log(logged)");
    run(&s, "for (let n = 0; n < 1500; n++) console.log('a rather long line', n)");
    let flooded = tabhand_tests::until_some("the flood to be logged", || {
        Some(s.ok("console_messages", json!({}))).filter(|log| log.text.contains("line 1499"))
    });
    let flooded =
        flooded.has("dropped when the log was full").has("did not fit").has("TypeError").has("nobody caught me");
    assert!(flooded.text.chars().count() <= 24_000);
    tabhand_tests::until("what was logged long ago to be freed", || {
        s.tab.send("HeapProfiler.collectGarbage", json!({}));
        s.tab.eval("!logged.deref()") == true
    });
    s.ok("console_messages", json!({ "filename": "console.txt", "clear": true }));
    assert!(s.read("console.txt").lines().count() > 990);
    s.ok("console_messages", json!({ "all": true })).has("0 messages").lacks("dropped");
}
