//! `--allowed-origins` and `--blocked-origins` hold for everything that an agent's tab loads, and for no other tab.

use tabhand_tests::{Agent, Browser, Level, Route, Shared, Tab, json, until};

const PAGE: &str = "<a href='/away'>Redirect</a> <a href='http://ads.cdn.test:$PORT/secret' target=_blank>Popup</a>
    <button onclick='window.open(`http://other.test:$PORT/secret`)'>Script</button>
    <iframe src='http://other.test:$PORT/secret'></iframe> <iframe src='http://img.cdn.test:$PORT/open'></iframe>";

fn can_fetch(tab: &Tab, url: &str) -> bool {
    tab.eval(&format!("fetch('{url}', {{ mode: 'no-cors' }}).then(() => true, () => false)")) == true
}

#[test]
fn the_lists_hold_across_redirects_frames_and_popups() {
    let long = "a-preview-of-some-branch-with-a-very-long-name.eu-west-1.elb.cloud.provider.example.test";
    let flags = format!("--allowed-origins shop.test:*;*.cdn.test:*;asks.test:*;{long} --blocked-origins ads.cdn.test");
    let shared = Shared::within(Browser::used(), Agent::options().flags(&flags), Level::Act, "");
    let site = &shared.site;
    site.page("/open", "<p>From the network</p>");
    site.page("/secret", "<p>Secret</p>");
    site.route("/away", Route::redirect(&site.url_on("other.test", "/secret")));
    let go = |url: &str| shared.call("navigate", json!({ "url": url }));

    for host in ["other.test", "ads.cdn.test", "cdn.test", "www.shop.test"] {
        go(&site.url_on(host, "/secret")).fails("origin-blocked");
    }
    go(&site.url("/away")).fails("navigation-failed").has("origin list");
    let url = site.page("/page", PAGE);
    go(&url).ok().has("From the network").lacks("Secret");
    let fetches = |host: &str| can_fetch(&shared.tab, &site.url_on(host, "/probe"));
    assert!(fetches("a.b.cdn.test") && !fetches("ads.cdn.test") && !fetches("ads.cdn.test.") && !fetches("127.0.0.1"));
    let socket = site.url_on("other.test", "/secret").replace("http", "ws");
    shared.tab.eval(&format!("new Promise(done => new WebSocket('{socket}').onclose = () => done())"));
    shared.click("[target]").has("A new tab opened");
    shared.click("button").has("A new tab opened");
    shared.click("[href='/away']").lacks("Secret");
    go(&url).ok();
    assert_eq!(site.hits("/secret"), 0);

    // They never widen consent, nor reach into the person's other tabs.
    let asking = shared.begin("navigate", json!({ "url": site.url_on("asks.test", "/open") }));
    shared.browser.prompt().deny();
    asking.reply().fails("consent-denied");
    assert_eq!(shared.browser.open(&site.url_on("other.test", "/secret")).text(), "Secret");
    let name = shared.snapshot().tab();
    shared.ok("close", json!({ "tab": name }));
    until("the lists to be lifted", || fetches("127.0.0.1"));
}

#[test]
fn each_agents_lists_hold_in_its_own_tab_and_outlive_the_worker() {
    let blocking = |host: &str| Agent::options().flags(&format!("--blocked-origins {host}"));
    let first = Shared::with(Browser::options(), blocking("one.test"), Level::Act, "");
    let (site, browser) = (&first.site, &first.browser);
    let (second, its_tab) = (blocking("two.test").start(&browser.home), browser.open(&site.page("/second", "")));
    browser.share(&second, "/second", Level::Act);
    let reached = |tab: &Tab| ["one.test", "two.test"].map(|host| can_fetch(tab, &site.url_on(host, "/probe")));
    let each_holds = || assert_eq!([reached(&first.tab), reached(&its_tab)], [[false, true], [true, false]]);

    each_holds();
    browser.stop_worker();
    each_holds();
    first.snapshot().has("extension restarted");
    second.snapshot().has("extension restarted");
    each_holds();

    second.kill();
    until("the killed agent's list to be lifted", || reached(&its_tab) == [true, true]);
    assert_eq!(reached(&first.tab), [false, true]);
}

#[test]
fn one_agents_lists_do_not_reach_the_tab_that_another_opens() {
    let wide = Agent::options().flags("--allowed-origins shop.test:*;more.test:*");
    let first = Shared::within(Browser::used(), wide, Level::Act, "<button>Go</button>");
    let narrow = Agent::options().name("Narrow").flags("--allowed-origins shop.test:*").start(&first.browser.home);
    let more = first.site.url_on("more.test", "/more");
    let url = first.site.page("/narrow", &format!("<script>var tried = fetch('{more}').catch(() => {{}})</script>"));
    let asking = narrow.begin("navigate", json!({ "url": url }));
    let prompt = first.browser.prompt();
    first.click("button");
    prompt.allow();
    asking.ok();
    first.browser.tab("/narrow").eval("tried.then(() => 1)");
    assert_eq!(first.site.hits("more.test"), 0);
}
