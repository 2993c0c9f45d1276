//! No action loads a site on the never list, and a check of that list which fails refuses.

use tabhand_tests::{Agent, Browser, Level, Route, Shared, json, until};

use super::pages::Page;

#[test]
fn an_action_loads_nothing_of_a_barred_site_but_the_person_still_can() {
    let shared = Shared::with(Browser::options(), Agent::options(), Level::Act, "");
    let Shared { browser, tab, site, .. } = &shared;
    let options = Page::options(browser);
    options.block("bank.test");
    options.block(&site.url_on("vault.test", ""));
    site.page("/pay", "<title>Paid</title>");
    let bank = site.url_on("www.bank.test", "/pay");
    let hop = site.route("/hop", Route::redirect(&bank));
    for (markup, is_told) in [
        (format!("<a id=go href={bank}>Go</a>"), true),
        (format!("<a id=go href={}>Go</a>", site.url_on("vault.test", "/pay")), true),
        (format!("<a id=go href={hop}>Go</a>"), true),
        (format!("<form method=post action={bank}><button id=go>Go</button></form>"), true),
        (format!("<button id=go onclick=\"setTimeout(() => location = '{bank}', 200)\">Go</button>"), true),
        (format!("<button id=go onclick=\"fetch('{bank}', {{ credentials: 'include' }})\">Go</button>"), false),
        (format!("<a id=go href={bank} target=_blank>Go</a>"), false),
    ] {
        shared.show(&markup);
        let reply = shared.click("#go");
        assert_eq!(site.hits("/pay"), 0, "{markup}");
        assert!(!is_told || reply.text.contains("may not work"), "{reply}");
    }
    shared.call("navigate", json!({ "url": hop }));
    assert_eq!(site.hits("/pay"), 0);

    tab.go(&bank);
    tab.holds("document.title", "Paid");
}

#[test]
fn a_check_that_cannot_be_made_refuses() {
    let page = "<iframe src='http://bank.test:$PORT/balance'></iframe>";
    let shared = Shared::with(Browser::options(), Agent::options().flags("--caps vision,pdf"), Level::Act, page);
    Page::options(&shared.browser).block("bank.test");
    until("the frame", || shared.site.hits("/balance") > 0);
    shared.browser.in_worker("chrome.webNavigation.getAllFrames = () => Promise.reject(new Error('Out of order'))");
    for (tool, arguments) in
        [("take_screenshot", json!({})), ("pdf_save", json!({})), ("mouse_click_xy", json!({ "x": 50, "y": 50 }))]
    {
        assert!(shared.call(tool, arguments).fails("browser-error").images.is_empty());
    }
}

/// The worker's own matching is held to the same cases: a pattern, an address, and whether it is barred.
#[test]
fn the_guard_of_scripts_matches_as_the_worker_does() {
    let (guard, cases) =
        (include_str!("../../../../extension/page/guard.js"), include_str!("../../../never-list.json"));
    let wrong = format!(
        "{cases}.filter(([pattern, address, isBarred]) => {{
           const location = new URL(address), mayRun = {guard}
           return mayRun({{ sites: [], anywhere: true, never: [pattern] }}) === isBarred;
         }})"
    );
    Shared::blank().tab.holds(&wrong, json!([]));
}
