//! One agent's share of the soak, and the count of its clicks.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tabhand_tests::{Agent, Reply, Route, Site, Value, json};

use super::{AGENTS, Soak, password_manager};

pub type Tally = BTreeMap<String, usize>;

/// Clicks go round these buttons, so that the page's record of them can be laid beside the agent's.
const BUTTONS: usize = 20;

const NOISE: &str = "<script>setInterval(() => {
    fetch('/noise?' + Date.now()).then(answer => answer.text());
    for (let line = 0; line < 10; line++) console.log('line', line, { at: performance.now() });
}, 50)</script>";

pub fn path(agent: usize) -> String {
    format!("/agent-{agent}.html")
}

/// The page reports each click before it returns, since its own storage would not outlast a crash.
pub fn page(site: &Site, agent: usize) -> String {
    site.route("/noise", Route::text("noise"));
    site.route("/clicked", Route::text(""));
    let buttons: String = (0..BUTTONS).map(|number| format!("<button id=b{number}>{number}</button>")).collect();
    let html = format!(
        "<title>Agent {agent}</title><div id=pad>{buttons}</div><input id=note aria-label=Note><ul id=list></ul>{}{}
        <script>pad.onclick = ({{ target }}) => {{
            const report = new XMLHttpRequest();
            report.open('GET', '/clicked?agent={agent}&' + target.textContent, false);
            report.send();
            list.innerHTML = `<li><a href=#>Row ${{Math.random()}}</a>`.repeat(5);
        }}</script>",
        password_manager::FORM,
        if agent == 0 { NOISE } else { "" },
    );
    site.page(&path(agent), &html)
}

#[derive(Default)]
pub struct Results {
    outcomes: Tally,
    slowest: Duration,
    done: usize,
    /// Clicks that were not reported done, and how many of those arrived.
    failed: (usize, usize),
    lost: usize,
    doubled: usize,
}

pub struct Worker<'a> {
    soak: &'a Soak,
    number: usize,
    /// Whether each click was reported done.
    clicks: Vec<bool>,
    results: Results,
}

impl<'a> Worker<'a> {
    pub fn new(soak: &'a Soak, number: usize) -> Self {
        Self { soak, number, clicks: Vec::new(), results: Results::default() }
    }

    fn start(&self) -> Agent {
        let agent = Agent::options().flags("--timeout-consent 1000").start(&self.soak.browser.home);
        self.soak.pids[self.number].store(agent.pid() as usize, Relaxed);
        agent
    }

    pub fn run(mut self) -> Results {
        let (mut agent, mut last) = (self.start(), Some("no-such-tab".to_owned()));
        let soak = self.soak;
        for turn in (0..).take_while(|_| soak.progress() < 1.0) {
            if self.number == AGENTS - 1 && self.soak.kill.swap(false, Relaxed) {
                let _running = agent.begin("wait_for", json!({ "time": 60 }));
                agent.kill();
                (agent, last) = (self.start(), Some("no-such-tab".into()));
            }
            if turn % 50 == 49 && last.is_none() {
                agent.begin("wait_for", json!({ "text": "never", "time": 60 })).cancel();
            }
            let (tool, arguments) = match last.as_deref() {
                None => self.next_call(turn),
                Some("tab-crashed") => ("navigate_back", json!({ "go": "reload" })),
                Some(_) => ("request_tab", json!({ "reason": "To soak", "match": path(self.number), "level": "act" })),
            };
            last = self.call(&agent, tool, arguments).code().map(String::from);
        }
        self.count()
    }

    fn next_call(&self, turn: usize) -> (&'static str, Value) {
        match turn % 12 {
            0 | 3 | 6 | 9 => ("click", json!({ "target": format!("#b{}", self.clicks.len() % BUTTONS) })),
            1 => ("snapshot", json!({})),
            2 => ("type", json!({ "target": "#note", "text": format!("note {turn}") })),
            4 => ("find", json!({ "text": "Row" })),
            5 => ("console_messages", json!({})),
            7 => ("network_requests", json!({})),
            8 => ("read", json!({ "mode": "page" })),
            10 if turn % 120 == 10 && self.number > 0 => ("type", json!({ "target": "[name=user]", "text": "ada" })),
            10 => ("tabs", json!({ "action": "list" })),
            _ if turn % 120 == 11 => ("take_screenshot", json!({})),
            _ => ("press_key", json!({ "key": "End" })),
        }
    }

    fn call(&mut self, agent: &Agent, tool: &str, arguments: Value) -> Reply {
        self.soak.begun.fetch_add(1, Relaxed);
        let started = Instant::now();
        let reply = agent.call(tool, arguments);
        self.results.slowest = self.results.slowest.max(started.elapsed());
        let count = self.results.outcomes.entry(reply.code().unwrap_or("ok").into()).or_default();
        *count += 1;
        if *count == 1 && reply.code().is_some() {
            println!("Agent {} met: {reply}", self.number);
        }
        let others = (0..AGENTS).filter(|other| *other != self.number);
        assert!(!others.map(path).any(|path| reply.text.contains(&path)), "agent {} got {reply}", self.number);
        self.clicks.extend((tool == "click").then(|| reply.code().is_none()));
        reply
    }

    fn count(mut self) -> Results {
        let urls = self.soak.site.urls(&format!("/clicked?agent={}&", self.number));
        let mut arrived = urls.iter().map(|url| url.rsplit('&').next().unwrap().parse::<usize>().unwrap()).peekable();
        let results = &mut self.results;
        for (index, was_done) in self.clicks.into_iter().enumerate() {
            let times = std::iter::from_fn(|| arrived.next_if_eq(&(index % BUTTONS))).count();
            results.doubled += times.saturating_sub(1);
            match was_done {
                true => (results.done, results.lost) = (results.done + 1, results.lost + usize::from(times == 0)),
                false => results.failed = (results.failed.0 + 1, results.failed.1 + times.min(1)),
            }
        }
        results.doubled += arrived.count();
        self.results
    }
}

/// Prints the agents' results, and says whether the pages got just the clicks that they should have.
pub fn report(all: &[Results]) -> bool {
    let sum = |count: fn(&Results) -> usize| all.iter().map(count).sum::<usize>();
    let mut outcomes = Tally::new();
    for (code, count) in all.iter().flat_map(|results| &results.outcomes) {
        *outcomes.entry(code.clone()).or_default() += count;
    }
    println!("Outcomes: {outcomes:?}. Slowest call: {:.1?}", all.iter().map(|one| one.slowest).max().unwrap());
    let (lost, doubled) = (sum(|one| one.lost), sum(|one| one.doubled));
    println!(
        "Clicks: {} reported done, {lost} lost, {doubled} doubled. Of {} that ended in an error, {} had arrived.",
        sum(|one| one.done),
        sum(|one| one.failed.0),
        sum(|one| one.failed.1),
    );
    lost + doubled == 0
}
