//! Opening, choosing and closing tabs, and those that a page opens.

use tabhand_tests::{Level, Shared, json, until};

#[test]
fn close_closes_the_agents_tab_and_hands_back_the_persons() {
    let shared = Shared::new(Level::Act, "<title>First</title><button onclick='window.done = true'>Go</button>");
    let first = shared.snapshot();
    let url = shared.site.page("/second", "<title>Second</title><h1>Opened</h1>");
    let second = shared.ok("tabs", json!({ "action": "new", "url": url })).has("heading \"Opened\"");
    shared.ok("tabs", json!({ "action": "list" })).has_line("First", "- 0:").has_line("Second", "- 1: (current)");

    // A ref names its tab.
    shared.click(&first.ref_of("button")).has_in("Page", "First");
    shared.tab.holds("done", true);
    shared.ok("snapshot", json!({ "tab": second.tab() })).has("Opened");
    shared.ok("tabs", json!({ "action": "select", "index": 0 })).has_in("Page", "First");
    assert!(shared.call("tabs", json!({ "action": "select", "index": 5 })).is_error);

    shared.ok("close", json!({ "tab": second.tab() })).has("Closed");
    until("the agent's tab to close", || !shared.browser.has_tab("/second"));
    shared.ok("close", json!({})).has("Handed");
    assert!(shared.tab.is_open());
    shared.ok("tabs", json!({ "action": "list" })).has("You hold no tab");
}

#[test]
fn a_tab_closed_by_either_side_is_gone() {
    let shared = Shared::new(Level::Act, "<title>First</title>");
    let url = shared.site.page("/second", "<title>Second</title>");
    shared.ok("tabs", json!({ "action": "new", "url": url }));
    let waiting = shared.begin("wait_for", json!({ "text": "never", "time": 60 }));
    shared.ok("tabs", json!({ "action": "list" }));
    shared.browser.tab("/second").close();
    waiting.reply().fails("tab-closed");

    shared.browser.open(&shared.site.page("/spare", "So that the window stays"));
    shared.ok("tabs", json!({ "action": "list" })).has("First").lacks("Second");
    shared.ok("tabs", json!({ "action": "close", "index": 0 })).has("Closed");
    until("the shared tab to close", || !shared.tab.is_open());
}

#[test]
fn a_new_tab_inherits_the_grant_only_on_the_same_site() {
    let shared = Shared::new(
        Level::Act,
        r#"<a id=same href="/terms" target=_blank>Terms</a>
           <a id=other href="http://bank.test:$PORT/statement" target=_blank>Bank</a>"#,
    );
    shared.site.page("/terms", "<title>Terms</title><h1>No refunds</h1>");
    shared.site.page("/statement", "<title>Statement</title><h1>Balance 4,200</h1>");
    let opener = shared.snapshot().tab();
    let click = |target| shared.ok("click", json!({ "target": target, "tab": opener }));

    click("#same").has_in("Events", "A new tab opened: t2").has_in("Events", "/terms");
    shared.ok("snapshot", json!({ "tab": "t2" })).has("No refunds");

    click("#other").has_in("Events", "t3 is on http://bank.test").lacks("Statement").lacks("Balance");
    let looking = shared.begin("snapshot", json!({ "tab": "t3" }));
    shared.browser.prompt().shows("bank.test").allow();
    looking.ok().has("Balance 4,200");
}

#[test]
fn a_login_popup_that_closes_itself_returns_the_agent_to_its_opener() {
    let shared = Shared::new(
        Level::Act,
        r#"<title>App</title><button onclick="window.open('/login', 'login', 'width=400,height=400')">Sign in</button>
           <script>onmessage = event => document.body.append(`Welcome, ${event.data}`)</script>"#,
    );
    let login = r#"<button onclick="opener.postMessage('Ada'); window.close()">Continue as Ada</button>"#;
    shared.site.page("/login", login);
    shared.click("button").has_in("Events", "A new tab opened: t2");
    let popup = shared.ok("snapshot", json!({ "tab": "t2" }));
    let back = shared.click(&popup.ref_of("Continue as Ada"));
    back.has_in("Events", "t2 closed. Your current tab is t1.").has("Welcome, Ada");
    shared.snapshot().has_in("Page", "\"App\"").has("Welcome, Ada");
}
