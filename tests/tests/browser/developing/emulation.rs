//! What a tab can be made to pass for.

use tabhand_tests::{Level, Route, json};

use super::shared;

const TRAITS: &str = "JSON.stringify([innerWidth, devicePixelRatio, navigator.maxTouchPoints, navigator.userAgent, navigator.language,
    Intl.DateTimeFormat().resolvedOptions(), navigator.connection.rtt > 1000,
    ['(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(forced-colors)', '(prefers-contrast: more)', 'print'].map((query) => matchMedia(query).matches)])";

#[test]
fn emulation_takes_effect_and_ends_with_the_grant() {
    let s = shared(
        Level::Act,
        "<meta name=viewport content='width=device-width'><button onclick='this.textContent = `Pressed`'>Press</button>",
    );
    let before = s.tab.eval(TRAITS);
    let matches = |query: &str, expected: bool| s.tab.holds(&format!("matchMedia('{query}').matches"), expected);
    s.ok("emulate_media", json!({ "colorScheme": "dark", "reducedMotion": "reduce", "media": "print" }));
    s.ok("emulate_media", json!({ "forcedColors": "active", "contrast": "more", "media": null }))
        .has("prefers-color-scheme dark")
        .lacks("print");
    for query in [
        "(prefers-color-scheme: dark)",
        "(prefers-reduced-motion)",
        "(forced-colors)",
        "(prefers-contrast: more)",
        "screen",
    ] {
        matches(query, true);
    }

    s.ok("emulate", json!({ "device": "pixel 7", "locale": "de-DE", "timezone": "Asia/Tokyo" }));
    s.tab.holds("[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, (1234.5).toLocaleString(), new Date(0).getHours()]", json!([412, 2.625, true, "1.234,5", 9]));
    s.ok("navigate_back", json!({ "go": "reload" }));
    let headers = s.site.last(&s.site.url("/")).headers;
    assert!(
        headers["user-agent"].contains("Android") && headers["accept-language"].starts_with("de-DE"),
        "{headers:?}"
    );
    s.click("button").has("Pressed");
    s.site.page("/frame", "<script>parent.postMessage([new Date(0).getHours(), navigator.language], '*')</script>");
    let frame = s.site.url_on("other.test", "/frame");
    s.tab.holds(&format!("new Promise((resolve) => {{ onmessage = ({{ data }}) => resolve(data); document.body.innerHTML = '<iframe src={frame}>' }})"), json!([9, "de-DE"]));

    s.call("emulate", json!({ "timezone": "Mars/Olympus", "userAgent": "Rover" })).fails("invalid-argument");
    s.tab.holds("[new Date(0).getHours(), navigator.userAgent.includes('Android')]", json!([9, true]));
    s.call("emulate", json!({ "device": "Toaster" })).fails("invalid-argument").has("iPhone 15");
    s.call("emulate", json!({ "cpuSlowdown": 0 })).fails("invalid-argument");

    s.site.route("/ping", Route::text("pong"));
    s.ok("emulate", json!({ "network": "slow-4g", "cpuSlowdown": 2 })).has("cpuSlowdown 2");
    // A lower bound, which a busy machine cannot break.
    s.tab.holds(
        "(async () => { const began = Date.now(); await fetch('/ping'); return Date.now() - began >= 500 })()",
        true,
    );
    s.ok("emulate", json!({ "reset": true })).has("emulates nothing");
    s.tab.until(&format!("{TRAITS} === {before}"));

    s.ok(
        "emulate",
        json!({ "device": "iPad Mini landscape", "locale": "fr-FR", "timezone": "Europe/Paris", "network": "3g" }),
    );
    s.ok("emulate_media", json!({ "colorScheme": "dark" }));
    s.ok("close", json!({}));
    s.tab.until(&format!("{TRAITS} === {before}"));

    // Only a secure page may ask where it is.
    let local = s.site.url_on("localhost", "");
    s.tab.go(&local);
    s.browser.share(&s, &local, Level::Act);
    let place = json!({ "geolocation": { "latitude": 48.5, "longitude": 2.25 } });
    s.ok("emulate", place.clone()).has("no permission");
    s.browser.send("Browser.grantPermissions", json!({ "origin": local, "permissions": ["geolocation"] }));
    s.ok("emulate", place).lacks("no permission");
    s.tab.holds("new Promise((resolve) => navigator.geolocation.getCurrentPosition(({ coords }) => resolve([coords.latitude, coords.longitude])))", json!([48.5, 2.25]));
}
