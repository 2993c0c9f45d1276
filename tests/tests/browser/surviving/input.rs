//! Input whose page goes away before it can be asked what it got.

use tabhand_tests::{Agent, Browser, Level, Shared, json, until};

#[test]
fn input_counts_as_done_only_if_its_page_was_heard_to_get_it() {
    let shared = Shared::within(Browser::used(), Agent::options().flags("--caps vision"), Level::Act, "");
    let Shared { site, browser, tab, .. } = &shared;
    let pay = |goes_on: &str| {
        let button = format!("<button {goes_on}='frameElement.remove()' onmouseup='parent.paid = true'>Pay</button>");
        site.page("/framed", &button);
        let page = shared.show("<script>var paid = false</script><iframe src=/framed></iframe>");
        shared.call("click", json!({ "target": page.ref_of("Pay") }))
    };
    pay("onclick").ok().has("Clicked");
    tab.holds("paid", true);
    pay("onpointerover").fails("outcome-unknown");
    tab.holds("paid", false);

    let spin = "fetch(`/begun`, { keepalive: true }); for (;;);";
    site.page("/slow", &format!("<button autofocus style='width: 200px; height: 200px' onclick='{spin}'>Pay</button>"));
    let inputs = [
        ("click", json!({ "target": "button" })),
        ("press_key", json!({ "key": "Enter" })),
        ("mouse_click_xy", json!({ "x": 100, "y": 100 })),
    ];
    for (round, (tool, arguments)) in (1..).zip(inputs) {
        // A site of its own, so that its process goes with it.
        let url = site.url_on(&format!("slow{round}.test"), "/slow");
        let slow = browser.open(&url);
        slow.until("document.activeElement.localName === 'button'");
        browser.share(&shared, &url, Level::Act);
        let paying = shared.begin(tool, arguments);
        until("the handler to begin", || site.hits("/begun") == round);
        slow.close();
        paying.reply().fails("outcome-unknown").has_in("Events", "closed");
    }
}
