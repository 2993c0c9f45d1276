//! `browser_evaluate` and `browser_wait_for`.

use tabhand_tests::{Level, Route, Shared, json};

#[test]
fn a_script_runs_in_the_pages_own_world() {
    let shared = Shared::new(Level::Full, "<script>var stock = { kettles: 3 }</script><button id=buy>Buy</button>");
    let run = |function: &str| shared.call("evaluate", json!({ "function": function }));
    let gives = |function: &str, value: &str| {
        let reply = run(function).ok();
        assert_eq!(reply.section("Result"), value, "{reply}");
    };
    gives("() => stock.kettles", "3");
    gives("async () => (await fetch('/')).status", "200");
    gives("() => {}", "undefined");
    gives("() => typeof globalThis.chrome?.runtime?.id", "\"undefined\"");
    run("() => { throw new TypeError('No kettles') }").fails("script-error").has("No kettles");
    run("() => {").fails("script-error").has("SyntaxError");

    let target = shared.snapshot().ref_of("button \"Buy\"");
    let function = "button => { button.textContent = `Buy ${stock.kettles}` }";
    shared.ok("evaluate", json!({ "target": target, "function": function })).has_in("Changes", "Buy 3");
    assert_eq!(shared.tab.text(), "Buy 3");

    let strict = Route::html("<title>Strict</title>").header("content-security-policy", "default-src 'none'");
    shared.tab.go(&shared.site.route("/strict", strict));
    gives("() => document.title", "\"Strict\"");
}

#[test]
fn megabytes_cross_in_both_directions() {
    let shared = Shared::new(Level::Full, "");
    let text = "é日😀".repeat(250_000);
    let function = format!("() => window.kept = '{text}'");
    shared.ok("evaluate", json!({ "function": function, "filename": "kept.json" })).has("Saved");
    shared.tab.holds("kept.length", 1_000_000);
    assert!(shared.read("kept.json") == format!("\"{text}\""), "the file holds something else");
    shared.ok("evaluate", json!({ "function": "() => kept" })).has("more characters");
}

#[test]
fn wait_for_sees_text_come_and_go() {
    let shared = Shared::new(Level::Look, "<p id=note>Loading</p><p hidden>Ready</p>");
    shared.call("wait_for", json!({ "text": "Ready", "time": 0.3 })).fails("timeout").has("Ready");
    shared.call("wait_for", json!({ "textGone": "Loading", "time": "0.3" })).fails("timeout");
    shared.ok("wait_for", json!({ "time": 0.1 })).has("Waited");

    let waiting = shared.begin("wait_for", json!({ "text": "Ready", "textGone": "Loading", "time": 30 }));
    shared.tab.eval("setTimeout(() => note.textContent = 'Ready', 300)");
    waiting.ok().has_in("Changes", "Ready");

    let waiting = shared.begin("wait_for", json!({ "text": "Next page", "time": 30 }));
    shared.tab.go(&shared.site.page("/next", "<h1>Next page</h1>"));
    waiting.ok().has_in("Page", "/next");
}
