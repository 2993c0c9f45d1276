//! `cargo xtask soak`: many agents, calls and tabs, with a fault every few seconds. `docs/reliability.md` has the method.

mod memory;
mod work;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use tabhand_tests::{Agent, Browser, Level, Shared, Site, json, until};

use self::memory::Sample;
use self::work::{Tally, Worker};
use super::links::LOST_LINKS;
use super::{COUNTER, agents, password_manager};

const AGENTS: usize = 8;
const TABS: usize = 200;
const BETWEEN_FAULTS: Duration = Duration::from_secs(3);
const LONGEST: Duration = Duration::from_secs(60 * 60);

/// What the agents and the maker of faults share.
struct Soak {
    site: Site,
    browser: Browser,
    calls: usize,
    begun: AtomicUsize,
    started: Instant,
    /// Asks the last agent to be killed and started again.
    kill: AtomicBool,
    pids: [AtomicUsize; AGENTS],
}

impl Soak {
    fn progress(&self) -> f64 {
        if self.started.elapsed() > LONGEST { 1.0 } else { self.begun.load(Relaxed) as f64 / self.calls as f64 }
    }

    /// The first agent has the noisy page, and its tab is left alone, so that its probe lives throughout.
    fn victim(&self, round: usize) -> String {
        work::path(1 + round % (AGENTS - 1))
    }
}

type Fault = (&'static str, fn(&Soak, usize));

const OF_TABS: [Fault; 5] = [
    ("crashed tab", |soak, round| soak.browser.tab(&soak.victim(round)).crash()),
    ("discarded tab", |soak, round| soak.browser.discard(&soak.victim(round))),
    ("closed tab", |soak, round| {
        let old = soak.browser.tab(&soak.victim(round));
        soak.browser.open(&soak.site.url(&soak.victim(round))).let_go();
        old.close();
        soak.browser.tab("/idle-0.").bring_to_front();
    }),
    ("stuck tab", |soak, round| {
        let spin = "void setTimeout(() => { for (const end = Date.now() + 2000; Date.now() < end; ); }, 50)";
        let _ = soak.browser.tab(&soak.victim(round)).try_eval(spin);
    }),
    ("killed agent", |soak, _| soak.kill.store(true, Relaxed)),
];

const OF_LINKS: [Fault; 4] = [
    ("killed relay", |soak, _| soak.browser.kill_relay()),
    ("stopped worker", |soak, _| soak.browser.stop_worker()),
    ("panic", |soak, _| {
        until("the first agent to attach", || soak.browser.is_attached(&work::path(0)));
        soak.browser.panic_worker(&work::path(0));
    }),
    ("reloaded extension", |soak, _| soak.browser.reload_extension()),
];

#[test]
#[ignore = "takes a quarter of an hour: `cargo xtask soak`"]
fn under_load() {
    let calls = std::env::var("SOAK_CALLS").map_or(20_000, |calls| calls.parse().expect("SOAK_CALLS is no number"));
    let (site, browser) = (Site::start(), Browser::options().neighbour(password_manager::EXTENSION).start());
    agents::remember(&browser, &site, "Daily");
    (0..AGENTS).for_each(|number| browser.open(&work::page(&site, number)).let_go());
    for number in (0..TABS - AGENTS).rev() {
        browser.open(&site.page(&format!("/idle-{number}.html"), "<h1>Left open</h1>")).let_go();
    }
    let (begun, kill, pids) = Default::default();
    let soak = &Soak { site, browser, calls, begun, started: Instant::now(), kill, pids };

    let (mut faults, mut samples) = (Tally::default(), Vec::new());
    let results: Vec<_> = thread::scope(|scope| {
        let agents: Vec<_> = (0..AGENTS).map(|number| scope.spawn(move || Worker::new(soak, number).run())).collect();
        // Memory can only be seen to level off in what lives long, so the links are left alone after the first half.
        for round in (0..).take_while(|_| soak.progress() < 0.97 && !agents.iter().any(|agent| agent.is_finished())) {
            thread::sleep(BETWEEN_FAULTS);
            if soak.progress() >= 0.55 + 0.1 * samples.len() as f64 {
                samples.push(Sample::take(soak));
            }
            let (name, cause) = match soak.progress() < 0.5 && round % 2 == 0 {
                true => OF_LINKS[round / 2 % OF_LINKS.len()],
                false => OF_TABS[round % OF_TABS.len()],
            };
            cause(soak, round);
            *faults.entry(name.into()).or_default() += 1;
        }
        agents.into_iter().map(|agent| agent.join().expect("an agent failed")).collect()
    });

    println!("{} calls in {:.0?}. Faults: {faults:?}", soak.begun.load(Relaxed).min(calls), soak.started.elapsed());
    let clicks_agree = work::report(&results);
    let levels_off = memory::report(&samples);
    assert!(soak.started.elapsed() < LONGEST, "the calls were not done in time");
    assert!(clicks_agree, "a click was lost or doubled");
    assert!(levels_off, "memory is over its limit, or keeps growing");
}

#[test]
#[ignore = "is timed: `cargo xtask soak`"]
fn time_to_recover() {
    let shared = Shared::with(Browser::options(), Agent::options(), Level::Act, COUNTER);
    for (name, fault) in LOST_LINKS {
        let once = |_| {
            shared.snapshot();
            // A crash right after a start is taken for a loop, and waits.
            thread::sleep(Duration::from_millis(1100));
            let started = Instant::now();
            fault(&shared.browser, "shop.test");
            shared.ok("tabs", json!({ "action": "list" })).has("Counter");
            started.elapsed()
        };
        let mut times: Vec<_> = (0..7).map(once).collect();
        times.sort();
        println!("From a {name} to the next reply: median {:.0?}, longest {:.0?}", times[3], times[6]);
        assert!(times[6] < Duration::from_secs(2));
    }
}
