//! Watching and steering a page: network, console, storage, scripts, emulation, records and tests.

mod console;
mod databases;
mod emulation;
mod evaluating;
mod network;
mod records;
mod rules;
mod scripts;
mod secrets;
mod storage;
mod testing;

use std::path::Path;
use std::process::Command;

use tabhand_tests::{Agent, AgentOptions, Browser, Level, Reply, Shared, Value, locate};

fn equipped() -> AgentOptions {
    Agent::options().flags("--caps pdf,network,storage,testing,devtools,webmcp")
}

#[track_caller]
fn shared(level: Level, html: &str) -> Shared {
    Shared::within(Browser::used(), equipped(), level, html)
}

/// Runs a script in the page as the person, and waits for it.
#[track_caller]
fn run(shared: &Shared, script: &str) -> Value {
    shared.tab.eval(&format!("(async () => {{ {script} }})()"))
}

/// The number that begins the line with `part`.
#[track_caller]
fn number(reply: &Reply, part: &str) -> u64 {
    reply.line(part).split('.').next().unwrap().parse().unwrap()
}

/// Makes a call that the person must confirm, and has them do so.
#[track_caller]
fn confirmed(shared: &Shared, tool: &str, arguments: Value) -> Reply {
    let asking = shared.begin(tool, arguments);
    shared.browser.prompt().shows("delete site data").allow();
    asking.ok()
}

/// Runs a script with the npm packages at hand, in the agent's folder, and gives what it printed.
#[track_caller]
fn node(agent: &Agent, script: &str) -> String {
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("../node_modules");
    let script =
        format!("(async () => {{ {script} }})().catch((error) => {{ console.error(error); process.exit(1) }})");
    let mut node = Command::new("node");
    node.args(["-e", &script]).env("NODE_PATH", modules).env("CHROME_PATH", locate::chromium().unwrap());
    let output = node.current_dir(agent.folder()).output().expect("cannot run node");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

/// Starts Playwright's own browser as `browser`, with every name on loopback.
const PLAYWRIGHT: &str = "
    const args = ['--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost', '--no-proxy-server'];
    const browser = await require('playwright-core').chromium.launch({ executablePath: process.env.CHROME_PATH, args });";
