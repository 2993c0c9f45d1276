//! What a grant covers, and what makes Tabhand ask again.

use tabhand_tests::{Agent, Browser, Level, Shared, Site, json};

const COUNTER: &str = "<title>Counter</title><script>var clicks = 0</script><button onclick='clicks++'>Count</button>";

#[test]
fn a_call_above_the_granted_level_asks_for_more() {
    let shared = Shared::new(Level::Look, COUNTER);
    shared.snapshot().has("button \"Count\"");
    assert_eq!(shared.ok("take_screenshot", json!({})).images.len(), 1);
    shared.ok("tabs", json!({ "action": "list" })).has("[Look]");

    let click = shared.begin("click", json!({ "target": "button" }));
    let prompt = shared.browser.prompt().preselects(Level::Act);
    shared.tab.holds("clicks", 0);
    prompt.allow();
    click.ok();
    shared.click("button");
    shared.tab.holds("clicks", 2);

    let script = shared.begin("evaluate", json!({ "function": "() => clicks = 99" }));
    shared.browser.prompt().preselects(Level::Full).deny();
    script.reply().fails("consent-denied");
    shared.click("button");
    shared.tab.holds("clicks", 3);
}

#[test]
fn an_unanswered_prompt_stays_open_and_its_call_does_nothing() {
    let (site, browser) = (Site::start(), Browser::start());
    let tab = browser.open(&site.page("/", COUNTER));
    let agent = Agent::options().flags("--timeout-consent 300").start(&browser.home);
    agent.call("click", json!({ "target": "button" })).fails("consent-pending").lacks("Counter");
    browser.prompt().allow();
    agent.snapshot().has("button \"Count\"");
    tab.holds("clicks", 0);
}

#[test]
fn request_tab_offers_the_matching_tab_with_the_reason_as_text() {
    let (site, browser) = (Site::start(), Browser::start());
    browser.open(&site.page("/invoices", "<title>Invoices</title><h1>Unpaid</h1>"));
    browser.open(&site.page("/diary", "<title>Diary</title><h1>Dear diary</h1>"));
    let agent = browser.agent();
    let reason = "To add up <b>totals</b>";
    let asking = agent.begin("request_tab", json!({ "reason": reason, "match": "invoices", "level": "look" }));
    browser.prompt().shows(reason).preselects(Level::Look).allow();
    asking.ok().has("Look on").has("heading \"Unpaid\"").lacks("Diary");
    agent.ok("tabs", json!({ "action": "list" })).has("Invoices").lacks("Diary").lacks("diary");

    let asking = agent.begin("request_tab", json!({ "reason": "To pry", "match": "diary" }));
    browser.prompt().page.close();
    asking.reply().fails("consent-dismissed").lacks("Diary");
}

#[test]
fn a_grant_pauses_while_its_tab_is_on_another_site() {
    let shared = Shared::blank();
    shared.site.page("/statement", "<title>Statement</title><h1>Balance 4,200</h1>");
    let bank = shared.site.url_on("bank.test", "/statement?account=7");
    shared.show(&format!("<title>Shop</title><a href='{bank}'>Pay</a>"));

    let left = shared.call("click", json!({ "target": "a" })).has("bank.test");
    left.lacks("Balance").lacks("Statement").lacks("account=7");
    shared.tab.until("document.title === 'Statement'");
    shared.ok("tabs", json!({ "action": "list" })).has("does not cover").lacks("Statement").lacks("account=7");

    shared.show("<h1>Back in the shop</h1>").has("Back in the shop");
    shared.tab.go(&bank);
    let looking = shared.begin("snapshot", json!({}));
    shared.browser.prompt().shows("bank.test").allow();
    looking.ok().has("Balance 4,200");
}

#[test]
fn navigating_to_another_site_asks_before_anything_loads() {
    let shared = Shared::new(Level::Act, "<h1>Home</h1>");
    shared.site.page("/away", "<h1>Away</h1>");
    let away = |host| json!({ "url": shared.site.url_on(host, "/away") });

    let going = shared.begin("navigate", away("one.test"));
    shared.browser.prompt().shows("one.test").deny();
    going.reply().fails("consent-denied");
    assert_eq!((shared.site.hits("one.test"), shared.tab.text().as_str()), (0, "Home"));

    let going = shared.begin("navigate", away("two.test"));
    let prompt = shared.browser.prompt().any_site();
    assert_eq!(shared.site.hits("two.test"), 0);
    prompt.allow();
    going.ok().has("heading \"Away\"");
    shared.ok("navigate", away("three.test")).has("heading \"Away\"");
    shared.tab.holds("location.hostname", "three.test");
}

#[test]
fn a_remembered_site_needs_no_prompt() {
    let (site, browser) = (Site::start(), Browser::start());
    let url = site.page("/", "<h1>Familiar</h1>");
    let first = browser.agent();
    let going = first.begin("navigate", json!({ "url": url }));
    browser.prompt().remember().allow();
    going.ok();
    browser.agent().ok("navigate", json!({ "url": url })).has("heading \"Familiar\"");
}

#[test]
fn an_action_for_a_closed_tab_does_not_land_in_another_of_a_remembered_site() {
    let (site, browser) = (Site::start(), Browser::start());
    let url = site.page("/", COUNTER);
    let (own, shared) = (browser.open(&url), browser.open(&url));
    let (agent, count) = (browser.agent(), json!({ "target": "button" }));
    let clicking = agent.begin("click", count.clone());
    browser.prompt().remember().allow();
    clicking.ok();
    shared.holds("clicks", 1);

    shared.close();
    own.bring_to_front();
    agent.call("snapshot", json!({})).fails("tab-closed");
    let clicking = agent.begin("click", count.clone());
    browser.prompt().deny();
    clicking.reply().fails("consent-denied");
    own.holds("clicks", 0);

    agent.snapshot().has("button \"Count\"");
    agent.ok("click", count);
    own.holds("clicks", 1);
}
