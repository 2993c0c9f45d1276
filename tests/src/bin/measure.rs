//! Times a few calls from the client's side, for `docs/performance.md`. `TABHAND_BIN` names the binary to time.

use std::process::Command;
use std::time::{Duration, Instant};

use tabhand_tests::{Agent, Browser, Level, Shared, json};

const COUNTER: &str = "<button onclick='count.textContent++'>Add</button><p id=count>0</p>";
const CLICKS: usize = 60;
const LOADS: usize = 5;

fn main() {
    let shared = Shared::blank();
    clicks(&shared, "Click, small page", COUNTER);
    let rows: String = (0..5000).map(|row| format!("<tr><td>Row {row}<td>x<td><button>Delete</button>")).collect();
    clicks(&shared, "Click, 5,000-row table", &format!("{COUNTER}<table>{rows}</table>"));
    vec_page(&shared);
    drop(shared);

    let shared = Shared::with(Browser::options().headed(), Agent::options(), Level::Act, "");
    clicks(&shared, "Click, headed, in front", COUNTER);
    shared.browser.open(&shared.site.page("/front", "<h1>In front</h1>")).bring_to_front();
    clicks(&shared, "Click, headed, in the background", COUNTER);
}

fn clicks(shared: &Shared, name: &str, html: &str) {
    let button = shared.show(html).ref_of("button \"Add\"");
    let click = |count: usize| timed(|| drop(shared.click(&button).has_in("Changes", &count.to_string())));
    report(name, (1..=CLICKS).map(click).collect());
}

fn vec_page(shared: &Shared) {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().expect("cannot run rustc").stdout;
    shared.site.folder("/docs/", format!("{}/share/doc/rust/html", String::from_utf8_lossy(&sysroot).trim()));
    for (name, arguments) in [("Vec page, default", json!({})), ("Vec page, whole", json!({ "filename": "vec.md" }))] {
        let mut length = 0;
        let snapshot = |load| {
            // A new document each time, so that nothing is cached, and one that has finished its own start-up.
            shared.tab.go(&shared.site.url(&format!("/docs/std/vec/struct.Vec.html?{load}")));
            shared.tab.eval("document.fonts.ready.then(() => new Promise(done => requestIdleCallback(() => done())))");
            timed(|| length = shared.ok("snapshot", arguments.clone()).text.chars().count())
        };
        report(name, (0..LOADS).map(snapshot).collect());
        println!("  its reply has {length} characters");
    }
    println!("  its file has {} characters", shared.read("vec.md").chars().count());
}

fn timed(call: impl FnOnce()) -> Duration {
    let started = Instant::now();
    call();
    started.elapsed()
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[times.len() * percent / 100].as_millis();
    println!("{name}: median {} ms, 95th percentile {} ms", at(50), at(95));
}
