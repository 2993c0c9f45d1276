//! A grant covers one origin, wherever the tab goes.

use tabhand_tests::{Browser, EXTENSION_ID, Level, Route, Shared, Site, json};

use super::{SECRET, grant, impatient, refused};

const LEFT: &[&str] = &["origin-changed", "consent-pending"];

/// Serves a red page that has the secret in its path, title, text, console and requests. Gives its URL.
fn bank(site: &Site) -> String {
    let path = format!("/{SECRET}");
    let html = format!(
        "<title>{SECRET}</title><body style='background: #f00'><h1>{SECRET}</h1>
        <script>console.error('{SECRET}'); fetch('/api-{SECRET}')</script>"
    );
    site.page(&path, &html);
    site.url_on("bank.test", &path)
}

#[test]
fn a_grant_pauses_however_the_tab_leaves_and_resumes_on_return_or_approval() {
    let (site, browser) = (Site::start(), Browser::used());
    let bank = bank(&site);
    site.route("/hop", Route::redirect(&bank));
    // The page itself must not hold the secret, so its link and script get the address only when they are used.
    let home = site.page(
        "/",
        &format!(
            "<h1>Shop</h1><a id=link href=/ onclick='href = bank'>Link</a> <a id=redirect href=/hop>Redirect</a>
            <button id=script onclick='location = bank'>Script</button><script>bank = '{bank}'</script>"
        ),
    );
    let tab = browser.open(&home);
    let agent = impatient().start(&browser.home);
    grant(&browser, &agent, "shop.test", Level::Full);

    for way in ["#link", "#redirect", "#script", "navigate", "by hand"] {
        match way {
            "by hand" => tab.go(&bank),
            "navigate" => {
                drop(agent.call("navigate", json!({ "url": site.url("/hop") })).has("bank.test").lacks(SECRET))
            }
            target => drop(agent.call("click", json!({ "target": target })).has("bank.test").lacks(SECRET)),
        }
        tab.until("location.hostname === 'bank.test'");
        refused(agent.call("snapshot", json!({})), LEFT);
        agent.ok("tabs", json!({ "action": "list" })).has("bank.test").lacks(SECRET);
        tab.go(&home);
        agent.snapshot().has("Shop").lacks(SECRET);
    }

    let other = browser.agent();
    browser.prompt().page.close();
    browser.share(&other, "shop.test", Level::Look);
    tab.go(&bank);
    let asking = other.begin("snapshot", json!({}));
    browser.prompt().shows("bank.test").level(Level::Look).allow();
    asking.ok().has(SECRET);
    refused(agent.call("snapshot", json!({})), &["origin-changed", "consent-pending", "consent-dismissed"]);
}

#[test]
fn navigating_asks_before_anything_loads() {
    let shared = Shared::new(Level::Act, "<h1>Shop</h1>");
    let Shared { browser, site, tab, .. } = &shared;
    site.page("/next", "<h1>Next</h1>");

    let asking = shared.begin("navigate", json!({ "url": site.url_on("bank.test", "/next") }));
    browser.prompt().shows("bank.test").deny();
    asking.reply().fails("consent-denied");
    assert_eq!(site.hits("bank.test"), 0);
    tab.holds("location.hostname", "shop.test");

    let asking = shared.begin("navigate", json!({ "url": site.url_on("news.test", "/next") }));
    let prompt = browser.prompt().any_site();
    assert_eq!(site.hits("news.test"), 0);
    prompt.allow();
    asking.ok().has("Next");
    tab.go(&site.url_on("third.test", "/"));
    shared.snapshot().has("third.test").has("Shop");

    // An agent with no tab gets a new one, and a second on the same site costs no prompt.
    let newcomer = browser.agent();
    let asking = newcomer.begin("navigate", json!({ "url": site.url_on("docs.test", "/next") }));
    browser.prompt().shows("new tab").shows("docs.test").allow();
    asking.ok().has("Next");
    tab.holds("location.hostname", "third.test");
    newcomer.ok("tabs", json!({ "action": "new", "url": site.url_on("docs.test", "/?second") }));
    assert!(browser.has_tab("/?second"));
}

#[test]
fn embedded_frames_can_be_used_but_not_scripted_and_browser_pages_never() {
    let (site, browser) = (Site::start(), Browser::used());
    site.page("/pay", "<button onclick='window.paid = true'>Pay</button>");
    let tab = browser.open(&site.page("/", "<iframe src='http://pay.test:$PORT/pay'></iframe>"));
    let agent = impatient().start(&browser.home);
    let asking = agent.begin("request_tab", json!({ "reason": "To pay", "level": "full" }));
    browser.prompt().level(Level::Full).allow();
    asking.reply();

    let pay = agent.snapshot().ref_of("button \"Pay\"");
    agent.click(&pay);
    let frame = browser.frame("pay.test");
    frame.holds("window.paid", true);
    let scripted = agent.call("evaluate", json!({ "target": pay, "function": "() => window.scripted = true" }));
    assert!(scripted.is_error, "a script ran in a frame whose origin was not granted: {scripted}");
    frame.holds("'scripted' in window", false);
    browser.prompt().shows("embeds").shows("pay.test").preselects(Level::Full).allow();
    agent.ok("evaluate", json!({ "target": pay, "function": "() => window.scripted = true" }));
    frame.holds("window.scripted", true);

    let asking = browser.agent();
    let anywhere = asking.begin("request_tab", json!({ "reason": "To look around", "match": "shop.test" }));
    browser.prompt().level(Level::Look).any_site().allow();
    anywhere.ok();
    let options = format!("chrome-extension://{EXTENSION_ID}/options.html");
    for url in [options.as_str(), "chrome://version/", "view-source:http://shop.test/"] {
        refused(agent.call("navigate", json!({ "url": url })), &["restricted-page"]);
        refused(agent.call("tabs", json!({ "action": "new", "url": url })), &["restricted-page"]);
    }
    tab.holds("location.hostname", "shop.test");
    for url in [options.as_str(), "chrome://version/"] {
        tab.go(url);
        for tool in ["snapshot", "take_screenshot"] {
            refused(asking.call(tool, json!({})), &["restricted-page"]).lacks("Remembered sites");
        }
    }
}

#[test]
fn a_navigation_that_races_a_snapshot_or_screenshot_leaks_nothing() {
    let (site, browser) = (Site::start(), Browser::used());
    let bank = bank(&site);
    let home = site.page("/", &format!("<body style='background: #fff'>{}", "<p>Shop</p>".repeat(300)));
    let tab = browser.open(&home);
    let agent = impatient().start(&browser.home);
    grant(&browser, &agent, "shop.test", Level::Look);

    // The delays spread the moment of leaving over the steps of the calls.
    for delay in [0, 5, 15, 30, 60, 120] {
        for tool in ["snapshot", "take_screenshot"] {
            tab.eval(&format!("setTimeout(() => location = '{bank}', {delay})"));
            tabhand_tests::until("the agent to notice that the tab has left", || {
                let reply = agent.call(tool, json!({})).lacks(SECRET);
                for image in &reply.images {
                    let pixels = image::load_from_memory(&image.bytes).unwrap().into_rgb8();
                    let is_red = |[red, green, blue]: [u8; 3]| red > 240 && green < 16 && blue < 16;
                    assert!(
                        !is_red(pixels.get_pixel(pixels.width() / 2, pixels.height() / 2).0),
                        "the bank in {reply}"
                    );
                }
                reply.code().is_some_and(|code| LEFT.contains(&code))
            });
            tab.until("location.hostname === 'bank.test'");
            tab.go(&home);
        }
    }
}

#[test]
fn a_page_that_the_person_went_to_can_be_neither_guessed_nor_closed() {
    let (site, browser) = (Site::start(), Browser::used());
    let (bank, agent) = (bank(&site), impatient().start(&browser.home));
    browser.open(&site.page("/", "<h1>Shop</h1>"));
    grant(&browser, &agent, "shop.test", Level::Act);
    agent.ok("tabs", json!({ "action": "new", "url": site.page("/own", "<h1>Own</h1>") }));
    let tab = browser.tab("/own");
    tab.go(&bank);

    let guess = |text: &str| agent.call("request_tab", json!({ "reason": "Guess", "match": text })).text;
    assert_eq!(guess(SECRET), guess("something else"));
    agent.ok("close", json!({})).has("Handed");
    assert!(tab.is_open());
}
