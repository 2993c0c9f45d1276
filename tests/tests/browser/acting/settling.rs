//! A reply waits for what its action set off, and for nothing else.

use tabhand_tests::{Agent, Browser, Level, Route, Shared, json};

#[test]
fn a_reply_shows_what_a_debounce_and_then_a_request_brought() {
    let shared = Shared::new(
        Level::Act,
        r#"<input id=query aria-label=Search><ul id=found></ul>
        <script>
          let timer;
          query.oninput = () => {
            clearTimeout(timer);
            timer = setTimeout(async () => found.innerHTML = await (await fetch(`/suggest?${query.value}`)).text(), 300);
          };
        </script>"#,
    );
    shared.site.route("/suggest?ket", Route::text("<li>Kettle<li>Ketchup").delay_ms(200));
    shared.type_into("#query", "ket").has_in("Changes", "Kettle").has_in("Changes", "Ketchup").lacks("Still pending");
    assert_eq!(shared.site.hits("/suggest"), 1);
}

#[test]
fn each_kind_of_cause_is_followed_to_its_end() {
    let shared = Shared::blank();
    shared.site.route("/slow", Route::html("<h1>Finished</h1>").delay_ms(300));
    shared.site.route("/hop", Route::redirect("/slow").delay_ms(100));
    for handler in [
        "setTimeout(() => setTimeout(() => setTimeout(finish, 150), 150), 150)",
        "fetch('/slow').then(() => fetch('/slow')).then(finish)",
        "const request = new XMLHttpRequest(); request.open('GET', '/slow'); request.onload = finish; request.send()",
        "requestAnimationFrame(() => requestAnimationFrame(finish))",
        "note.animate({ opacity: [0, 1] }, 400).onfinish = finish",
        "note.ontransitionend = finish; note.style.opacity = 0.5",
        "location = '/hop'",
        "setTimeout(() => location = '/slow', 200)",
    ] {
        shared.show(&format!(
            "<button>Go</button><p id=note style='transition: opacity 400ms'>Idle</p>
            <script>
              const finish = () => note.textContent = 'Finished';
              document.querySelector('button').onclick = () => {{ {handler} }};
            </script>"
        ));
        let reply = shared.click("button");
        assert!(reply.text.contains("Finished") && !reply.text.contains("Still pending"), "{handler} in {reply}");
    }
}

#[test]
fn what_never_ends_does_not_hold_a_reply() {
    let shared = Shared::blank();
    shared.site.route("/poll", Route::endless());
    shared.show(
        r#"<style>@keyframes spin { to { rotate: 1turn } }</style>
        <button id=go>Go</button><p id=note></p><p id=clock></p><p id=spinner style="width: 1em">*</p>
        <script>
          var original = setTimeout;
          fetch('/poll');
          setInterval(() => clock.textContent = Date.now(), 50);
          (function tick() { setTimeout(tick, 100) })();
          go.onclick = () => {
            note.textContent = 'Saved';
            spinner.style.animation = 'spin 1s infinite';
            navigator.sendBeacon('/poll?analytics');
            new EventSource('/poll?events');
            new WebSocket(`ws://${location.host}/poll?socket`);
            setTimeout(() => note.textContent = 'Much later', 60000);
          };
        </script>"#,
    );
    shared.click("#go").has_in("Changes", "Saved").lacks("Still pending");
    shared.tab.until("setTimeout === original");

    shared.site.route("/report", Route::endless());
    shared.show("<button onclick='fetch(`/report`)'>Export</button>");
    shared.click("button").has_in("Events", "Still pending").has_in("Events", "/report");
}

#[test]
fn timeout_settle_sets_a_least_wait() {
    // A timer this long is not taken for the click's own effect.
    let html = "<button onclick='setTimeout(() => this.after(`Late news`), 1500)'>Go</button>";
    let shared = Shared::within(Browser::used(), Agent::options().flags("--timeout-settle 2500"), Level::Act, html);
    shared.ok("click", json!({ "target": "button" })).has_in("Changes", "Late news");
}
