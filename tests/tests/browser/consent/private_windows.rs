use tabhand_tests::{Browser, EXTENSION_ID, Site, json, until};

#[test]
fn a_private_window_is_out_of_reach_even_if_the_person_switches_that_on() {
    let site = Site::start();
    let switch = format!("extensions.settings.{EXTENSION_ID}.incognito");
    let browser = Browser::options().preference(&switch, true).start();
    browser.open(&site.page("/", "<title>Ordinary</title>"));
    let private = json!({ "incognito": true, "url": site.page("/private", "<title>Private</title>") });
    browser.in_worker(&format!("chrome.windows.create({private}).then(() => true)"));
    until("the private tab", || site.hits("/private") > 0);

    let agent = browser.agent();
    let asking = agent.begin("request_tab", json!({ "reason": "To look around", "match": "/private" }));
    browser.prompt().shows("Ordinary").shows("No tab fits").deny();
    asking.reply().fails("consent-denied");
}
