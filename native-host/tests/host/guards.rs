//! The options, the file guard and the outputs, as a client meets them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use tabhand_protocol::{PROTOCOL, VERSION};
use tabhand_tests::{Agent, Home, HttpServer, Reply, Value, json};

use crate::wire::{MockRelay, answer, exit_of, picture};

#[test]
fn get_config_gives_each_source_and_no_secret() {
    let home = Home::default();
    let (config, secrets) = (home.user().join("config.json"), home.user().join("secrets.env"));
    let text = "\u{feff}// Mine\r\n{ \"timeouts\": { \"action\": 1, \"navigation\": 1, \"settle\": 1, },\r\n\
                \"capabilities\": [\"config\"], \"secrets\": \"secrets.env\", \"allowUnrestrictedFileAccess\": true }";
    fs::write(&config, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    fs::write(&secrets, "export PASSWORD=\"hunter2\"\r\n").unwrap();
    let options = Agent::options().flags("--timeout-action 3").variable("TABHAND_CONFIG", &config);
    let agent = options.variable("TABHAND_TIMEOUT_ACTION", "2").variable("TABHAND_TIMEOUT_SETTLE", "2").start(&home);
    let expected = ["action: 3 (flag)", "settle: 2 (variable)", "navigation: 1 (config file)", "PASSWORD"];
    agent.ok("get_config", json!({})).has_all(&expected).lacks("hunter2");

    agent.call("file_upload", json!({ "paths": [secrets] })).fails("file-refused");
    for path in [config, home.root().join("extension/manifest.json")] {
        agent.call("snapshot", json!({ "filename": path })).fails("file-refused");
    }
}

/// Takes a screenshot of 300 bytes.
fn screenshot(agent: &Agent, relay: &MockRelay, link: &mut Option<UnixStream>, arguments: Value) -> Reply {
    let pending = agent.begin("take_screenshot", arguments);
    answer(link.get_or_insert_with(|| relay.welcome(PROTOCOL, VERSION)), Ok(picture(300)));
    pending.ok()
}

#[test]
fn only_the_oldest_of_tabhands_own_outputs_are_evicted() {
    let home = Home::default();
    let (relay, out) = (MockRelay::start(&home), home.user().join("out"));
    fs::create_dir(&out).unwrap();
    fs::write(out.join("mine.png"), [0; 5000]).unwrap();
    let save = |names: &[&str]| {
        let flags = format!("--output-dir {} --output-max-size 700", out.display());
        // The link outlives the server, which would otherwise connect again and leave that to the next one.
        let mut link = None;
        let agent = Agent::options().flags(&flags).start(&home);
        for name in names {
            screenshot(&agent, &relay, &mut link, json!({ "filename": out.join(name) }));
        }
        let mut left: Vec<_> = fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        left
    };
    assert_eq!(save(&["a.png", "b.png", "c.png"]), ["b.png", "c.png", "mine.png"]);
    fs::write(out.join("b.png"), "edited by the person").unwrap();
    assert_eq!(save(&["d.png", "e.png"]), ["b.png", "d.png", "e.png", "mine.png"]);
}

#[test]
fn images_are_sent_as_asked_and_the_transcript_holds_no_secret() {
    let home = Home::default();
    let (relay, secrets) = (MockRelay::start(&home), home.user().join("secrets.env"));
    fs::write(&secrets, "PASSWORD='hun\"ter2'").unwrap();
    let only = Agent::options().flags("--image-responses only").start(&home);
    let mut first_link = None;
    let reply = screenshot(&only, &relay, &mut first_link, json!({}));
    assert_eq!((reply.text.as_str(), reply.images.len()), ("", 1));
    drop(only);

    let options = Agent::options().flags("--image-responses omit --save-session").variable("TABHAND_SECRETS", secrets);
    let agent = options.start(&home);
    let reply = screenshot(&agent, &relay, &mut None, json!({ "element": "``` hun\"ter2 hun%22ter2" })).has("left out");
    assert!(reply.images.is_empty());
    let file = fs::read_dir(agent.folder().join(".tabhand-output")).unwrap().next().unwrap().unwrap();
    let transcript = fs::read_to_string(file.path()).unwrap();
    assert!(transcript.contains("## browser_take_screenshot") && transcript.contains(&reply.text), "{transcript}");
    assert!(transcript.contains("````json") && transcript.contains("PASSWORD") && !transcript.contains("ter2"));
}

#[test]
fn roots_that_come_late_stall_nothing_and_count_from_then_on() {
    let home = Home::default();
    let [working, root] = ["working", "root"].map(|name| home.user().canonicalize().unwrap().join(name));
    [&working, &root].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    std::os::unix::fs::symlink(&working, root.join("link")).unwrap();
    let mut command = home.command();
    command.current_dir(&working).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = command.spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut send = |message: Value| writeln!(input, "{message}").unwrap();
    let mut next = || output.next().unwrap().unwrap();
    let upload = |path: &str| {
        let params = json!({ "name": "browser_file_upload", "arguments": { "paths": [path] } });
        json!({ "jsonrpc": "2.0", "id": path, "method": "tools/call", "params": params })
    };
    let mut initialize: Value = serde_json::from_str(&HttpServer::initialize("a")).unwrap();
    initialize["params"]["capabilities"]["roots"] = json!({});
    send(initialize);
    next();
    send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));

    send(upload("../root/a"));
    let asked: Value = serde_json::from_str(&next()).unwrap();
    assert_eq!(asked["method"], "roots/list");
    assert!(next().contains(&format!("may use ({})", working.display())));
    let roots = json!({ "roots": [{ "uri": format!("file://{}", root.display()) }] });
    send(json!({ "jsonrpc": "2.0", "id": asked["id"], "result": roots }));
    send(upload("link/a"));
    assert!(next().contains(&format!("may use ({})", root.display())));
    drop(input);
    assert!(exit_of(&mut server).success());
}
