use tabhand_tests::{Level, Shared, Value, json};

const PAGE: &str = r#"<input id=item aria-label=Item><ul id=list></ul>
    <button onclick="list.append(Object.assign(document.createElement('li'), { textContent: item.value }))">Add</button>"#;

fn step(tool: &str, arguments: Value) -> Value {
    json!({ "tool": format!("browser_{tool}"), "arguments": arguments })
}

fn add(text: &str) -> Vec<Value> {
    vec![step("type", json!({ "target": "#item", "text": text })), step("click", json!({ "target": "button" }))]
}

#[test]
fn steps_run_in_order_until_one_fails_and_give_one_diff() {
    let shared = Shared::new(Level::Act, PAGE);
    let reply = shared.ok("batch", json!({ "steps": ([add("Milk"), add("Eggs")].concat()) }));
    let reply = reply.has("4. browser_click: Clicked").has_in("Changes", "Milk").has_in("Changes", "Eggs");
    assert_eq!(reply.text.matches("### Changes").count(), 1, "{reply}");

    let steps = [add("Tea"), vec![step("click", json!({ "target": "e999999" }))], add("Jam")].concat();
    let reply = shared.call("batch", json!({ "steps": steps })).fails("stale-ref");
    reply.has("stopped at step 3 of 5").has("2. browser_click: Clicked").has_in("Changes", "Tea");
    shared.tab.holds("list.innerText", "Milk\nEggs\nTea");
}

#[test]
fn each_step_needs_its_own_consent() {
    let shared = Shared::new(Level::Act, PAGE);
    let steps =
        [add("Milk"), vec![step("evaluate", json!({ "function": "() => list.remove()" }))], add("Jam")].concat();
    let running = shared.begin("batch", json!({ "steps": steps }));
    shared.browser.prompt().preselects(Level::Full).deny();
    running.reply().fails("consent-denied").has("stopped at step 3 of 5");
    shared.tab.holds("list.innerText", "Milk");
}
