//! `cargo xtask demo`: an agent finishes an order that a person began, through the real binary and a real browser.

use std::time::Instant;
use std::{env, fs};

use tabhand_tests::{Agent, Browser, Pending, Reply, Route, Site, Value, json, locate};

fn main() {
    let site = Site::start();
    let url = site.page("/", include_str!("../../../native-host/src/cli/demo/shop.html"));
    site.route("/orders", Route::text("1042"));

    let has_screen = !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| is_set(name));
    println!("Starting a throwaway browser{}.", if has_screen { "" } else { ", headless, as there is no display" });
    let browser = if has_screen { Browser::options().visible() } else { Browser::options() }.start();

    println!("The person opens the shop and types their name. No agent is running yet.");
    let tab = browser.open(&url);
    tab.click("[name=customer]");
    tab.type_text("Ada Lovelace");

    let agent = Agent::options().name("Tabhand demo").start(&browser.home);
    let page = call(&agent, "snapshot", json!({}), |asking| {
        browser.prompt().allow();
        println!("  Tabhand asks, and the demo presses Allow for the person. The time includes that.");
        asking.ok()
    });
    let add = page.ref_after("Copper kettle", "button \"Add to basket\"");
    call(&agent, "click", json!({ "target": add }), Pending::ok);

    let field = |name: &str, kind: &str, value: &str| json!({ "target": page.ref_of(&format!("{kind} \"{name}\"")), "name": name, "type": kind, "value": value });
    let fields = [
        field("Address", "textbox", "12 Engine Row"),
        field("Delivery", "combobox", "Next day"),
        field("Gift wrap", "checkbox", "true"),
    ];
    call(&agent, "fill_form", json!({ "fields": fields }), Pending::ok);
    call(&agent, "click", json!({ "target": page.ref_of("button \"Place order\"") }), Pending::ok)
        .has("Thank you, Ada Lovelace. Order 1042 goes to 12 Engine Row. Delivery: Next day.");
    assert_eq!(site.hits("/orders"), 1, "the shop should have had exactly one order");

    let picture = call(&agent, "take_screenshot", json!({}), Pending::ok);
    let path = locate::build_folder().with_file_name("demo.png");
    fs::write(&path, &picture.images[0].bytes).expect("cannot save the screenshot");
    call(&agent, "close", json!({}), Pending::ok);
    println!("\nThe shop has the order. The screenshot is {}", path.display());
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Prints a call, and then the reply that `finish` waits for.
fn call(agent: &Agent, tool: &str, arguments: Value, finish: impl FnOnce(Pending) -> Reply) -> Reply {
    println!("\n→ browser_{tool} {arguments}");
    let started = Instant::now();
    let reply = finish(agent.begin(tool, arguments));
    println!("← {} ms, {} characters", started.elapsed().as_millis(), reply.text.chars().count());
    reply.text.lines().for_each(|line| println!("  {line}"));
    reply
}
