//! An agent turns to the person: `wait_for_human` and `pick_element`.

use tabhand_tests::{Level, Pending, Reply, Shared, Value, json, until};

use super::SECRET;
use super::pages::{NOTIFICATION, Page};

const LOGIN: &str = "<h1>Sign in</h1><form action=/step-two method=post>
    <label>Email <input id=email></label> <label>Password <input id=password type=password></label>
    <button>Continue</button></form>";

const CHALLENGE: &str = "<h1>One more step</h1>
    <div class=cf-turnstile style='width: 300px; height: 65px' onclick='this.remove()'>Are you human?</div>";

/// Begins a wait, and gives it once the popup asks the person for help.
#[track_caller]
fn waiting(shared: &Shared, popup: &Page, mut arguments: Value) -> Pending {
    let earlier = shared.progress().len();
    arguments["reason"] = "Please help".into();
    let call = shared.begin("wait_for_human", arguments);
    until("progress", || shared.progress().len() > earlier);
    popup.shows("#handovers", "Please help");
    call
}

#[track_caller]
fn ends(reply: Reply, outcome: &str) -> Reply {
    assert!(reply.section("Result").starts_with(outcome), "expected the outcome {outcome} in {reply}");
    reply
}

#[test]
fn a_wait_is_cleared_by_done_or_by_what_was_expected() {
    let shared = Shared::new(Level::Look, LOGIN);
    let Shared { browser, tab, site, .. } = &shared;
    let popup = Page::popup(browser);
    ends(shared.ok("wait_for_human", json!({ "reason": "Sign in", "expect": "Sign in" })), "already");
    ends(shared.ok("wait_for_human", json!({ "reason": "Sign in", "expect": "*shop.test*" })), "already");

    let front = "chrome.windows.getLastFocused().then(window => window.id)";
    let front_before = popup.eval(front);
    let call = waiting(&shared, &popup, json!({}));
    popup.shows("#handovers", "shop.test");
    popup.browser_has(NOTIFICATION);
    popup.holds(front, front_before);
    for (field, text) in [("#email", "me@mail.test"), ("#password", SECRET)] {
        tab.click(field);
        tab.type_text(text);
    }
    let peek = shared.begin("snapshot", json!({}));
    popup.push("Done");
    ends(call.ok(), "cleared").has_in("Result", "Done").lacks("me@mail.test").lacks(SECRET);
    peek.reply().lacks(SECRET);
    popup.browser_has(&format!("!{NOTIFICATION}"));

    let call = waiting(&shared, &popup, json!({ "expect": "Welcome back" }));
    tab.eval("document.body.append('Welcome back')");
    let cleared = ends(call.ok(), "cleared");
    assert!(!cleared.section("Result").contains("Done"), "{cleared}");

    let call = waiting(&shared, &popup, json!({ "expect": "*/account*" }));
    tab.go(&site.page("/account", "<h1>Your orders</h1>"));
    ends(call.ok(), "cleared");
    assert!(!shared.progress().concat().contains(SECRET));
}

#[test]
fn a_wait_that_is_not_cleared_says_what_was_seen() {
    let shared = Shared::new(Level::Look, "<h1>Shop</h1>");
    let Shared { browser, tab, site, .. } = &shared;
    let popup = Page::popup(browser);
    shared.snapshot().lacks("browser_wait_for_human");

    shared.show(LOGIN).has_in("Events", "browser_wait_for_human");
    ends(shared.call("wait_for_human", json!({ "reason": "Please help", "time": 0.3 })), "timed-out");
    site.page("/step-two", "<h1>Enter your code</h1>");
    let call = waiting(&shared, &popup, json!({}));
    tab.click_text("Continue");
    ends(call.ok(), "navigated");

    for widget in ["g-recaptcha", "h-captcha", "cf-turnstile"] {
        shared.show(&CHALLENGE.replace("cf-turnstile", widget)).has_in("Events", "browser_wait_for_human");
    }
    let call = waiting(&shared, &popup, json!({}));
    tab.click(".cf-turnstile");
    ends(call.ok(), "widget-gone");

    // On a site that is not granted, even whether the text is there must stay unknown.
    let call = waiting(&shared, &popup, json!({ "expect": "Balance" }));
    site.page(&format!("/{SECRET}"), &format!("<title>{SECRET}</title>Balance"));
    tab.go(&site.url_on("bank.test", &format!("/{SECRET}")));
    ends(call.ok(), "navigated").lacks(SECRET);
    let again = json!({ "reason": "Please help", "expect": "Balance", "time": 0.5 });
    ends(shared.ok("wait_for_human", again), "blind").lacks(SECRET);

    shared.show(LOGIN);
    let call = waiting(&shared, &popup, json!({}));
    tab.close();
    ends(call.reply(), "page-gone");
    popup.drops("#handovers", "Please help");
}

#[test]
fn the_person_points_at_an_element_without_clicking_it() {
    let shared = Shared::new(Level::Look, "");
    let Shared { browser, tab, site, .. } = &shared;
    let popup = Page::popup(browser);
    let listen = "<script>heard = []; for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click'])
        document.addEventListener(type, () => heard.push(type))</script>";
    site.page("/pay", &format!("{listen}<button id=pay style='position: fixed; inset: 0'>Pay now</button>"));
    shared.show(&format!("{listen}<button id=save>Save</button><iframe src='http://pay.test:$PORT/pay'></iframe>"));
    let frame = browser.frame("pay.test");
    let is_outlining = "document.querySelector('html > div')";
    let picking = || {
        let call = shared.begin("pick_element", json!({ "reason": "Which button?" }));
        popup.shows("#handovers", "Which button?");
        tab.until(is_outlining);
        frame.until(is_outlining);
        call
    };
    let has_ended = || {
        popup.drops("#handovers", "Which button?");
        for page in [tab, &frame] {
            page.until(&format!("!{is_outlining}"));
            page.holds("heard", json!([]));
        }
    };

    for (pointed_at, name, selector) in [("#save", "Save", "#save"), ("iframe", "Pay now", "#pay")] {
        let call = picking();
        tab.click(pointed_at);
        let picked = call.ok().has_in("Result", selector).ref_of(&format!("button \"{name}\""));
        has_ended();
        shared.ok("snapshot", json!({ "target": picked })).has(name);
    }

    let call = picking();
    tab.press("Escape");
    assert!(call.reply().text.to_lowercase().contains("cancel"));
    has_ended();

    let call = picking();
    popup.push("Cancel");
    assert!(call.reply().text.to_lowercase().contains("cancel"));
    has_ended();
}
