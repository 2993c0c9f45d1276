//! What a client learns before it calls anything.

use std::path::Path;
use std::{env, fs};

use tabhand_tests::{Agent, Home, Value, json};

const EVERY_GROUP: &str = "--isolated --caps vision,pdf,config,network,storage,testing,devtools,webmcp";

fn tools(flags: &str) -> Vec<Value> {
    Agent::options().flags(flags).start(&Home::default()).tools()
}

fn named<'a>(tools: &'a [Value], name: &str) -> Option<&'a Value> {
    tools.iter().find(|tool| tool["name"] == format!("browser_{name}"))
}

#[test]
fn both_revisions_list_the_same_tools_with_no_browser() {
    let home = Home::default();
    let (handshake, stateless) = (Agent::options().start(&home), Agent::options().stateless().start(&home));
    assert_eq!(handshake.server_info()["protocolVersion"], "2025-11-25");
    assert_eq!(stateless.server_info()["protocolVersion"], "2026-07-28");
    assert_eq!(handshake.tools(), stateless.tools());
    assert!(named(&handshake.tools(), "snapshot").is_some());

    for agent in [handshake, stateless] {
        let info = agent.server_info();
        let instructions = info["instructions"].as_str().unwrap();
        assert!(instructions.len() < 2000, "{} bytes of instructions", instructions.len());
        assert!(instructions.contains("browser_snapshot") && instructions.contains("[ref="));
    }
}

#[test]
fn the_default_list_is_small_and_groups_add_to_it() {
    let default = tools("");
    let bytes = json!({ "tools": default }).to_string().len();
    assert!(default.len() <= 32 && bytes <= 18_000, "{} tools in {bytes} bytes", default.len());
    assert!(named(&default, "mouse_click_xy").is_none());
    assert!(named(&tools("--caps vision"), "mouse_click_xy").is_some());
}

/// Fails on each form that some client rejects, by allowing only those that none does.
fn check_portable(schema: &Value, path: &str) {
    const KEYWORDS: [&str; 7] =
        ["type", "description", "enum", "properties", "required", "items", "additionalProperties"];
    const TYPES: [&str; 6] = ["object", "array", "string", "number", "integer", "boolean"];
    for keyword in schema.as_object().unwrap_or_else(|| panic!("{path} is {schema}")).keys() {
        assert!(KEYWORDS.contains(&keyword.as_str()), "{path} uses {keyword}");
    }
    assert!(TYPES.iter().any(|name| schema["type"] == *name), "{path} has the type {}", schema["type"]);
    assert!(schema["enum"].as_array().into_iter().flatten().all(Value::is_string), "{path} has a mixed enum");
    if schema["type"] == "array" {
        check_portable(&schema["items"], &format!("{path}[]"));
    }
    if let Some(values) = schema.get("additionalProperties") {
        check_portable(values, &format!("{path}.*"));
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        check_portable(property, &format!("{path}.{name}"));
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"].get(name.as_str().unwrap()).is_some(), "{path} requires the unknown {name}");
    }
}

#[test]
fn every_schema_is_portable() {
    for tool in [tools(""), tools(EVERY_GROUP)].concat() {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(tool["inputSchema"]["type"], "object", "{name}");
        assert!(tool["inputSchema"]["properties"].is_object(), "{name}");
        assert!((1..2000).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        check_portable(&tool["inputSchema"], name);
    }
}

#[test]
fn annotations_tell_reading_from_acting() {
    let tools = tools(EVERY_GROUP);
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"].is_boolean()));
    let hints = |name| &named(&tools, name).unwrap()["annotations"];
    assert_eq!(hints("snapshot")["readOnlyHint"], true);
    assert_eq!(*hints("scroll"), json!({ "readOnlyHint": false, "destructiveHint": false }));
    assert_eq!(*hints("click"), json!({ "readOnlyHint": false, "destructiveHint": true }));
}

#[test]
fn reference() {
    for (name, current) in [
        ("tools.md", tabhand::tool_reference()),
        ("configuration.md", tabhand::config_reference()),
        ("config.schema.json", tabhand::config_schema()),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
        if env::var("UPDATE_DOCS").is_ok_and(|value| value == "1") {
            fs::write(&path, &current).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap() == current;
        assert!(is_current, "docs/{name} is out of date: run `UPDATE_DOCS=1 cargo test -p tabhand reference`");
    }
}
