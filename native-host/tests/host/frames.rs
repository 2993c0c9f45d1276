//! What the server does with bad messages, from the browser's side and from the client's.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use tabhand_protocol::{Failure, FromWorker, PROTOCOL, Quoted, Reply, VERSION};
use tabhand_tests::{Agent, Home, HttpServer, Value, json};

use crate::wire::{MockRelay, answer, broken_frames, exit_of, read_json, write_frame};

#[test]
fn a_bad_frame_from_a_browser_ends_that_link_and_no_other_agents() {
    let home = Home::default();
    let relay = MockRelay::start(&home);
    let (agent, bystander) = (Agent::options().start(&home), Agent::options().start(&home));
    let waiting = bystander.begin("snapshot", json!({}));
    let mut its_link = relay.welcome(PROTOCOL, VERSION);

    let unreadable = ["{\"reply\":", r#"{"unknown":{}}"#, r#"{"reply":{"call":1,"reply":{"results":[{"Ok":"New"}]}}}"#];
    let unreadable = unreadable.map(|text| [&(text.len() as u32).to_ne_bytes(), text.as_bytes()].concat());
    for (index, bytes) in broken_frames().into_iter().chain(unreadable).enumerate() {
        let call = agent.begin("click", json!({ "target": "#buy" }));
        let mut link = relay.welcome(PROTOCOL, VERSION);
        read_json(&mut link);
        link.write_all(&bytes).unwrap();
        // Only a frame that is cut short needs the stream to end.
        let _kept_open = (index >= 2).then_some(link);
        call.reply().fails("outcome-unknown");
    }

    let reply = Box::new(Reply::from(Failure::PageTool { error: Quoted::new("HALF") }));
    let call = read_json(&mut its_link)["call"]["id"].as_u64().unwrap();
    for call in [call + 99, call] {
        let text = json!(FromWorker::Reply { call, reply: reply.clone() }).to_string();
        write_frame(&mut its_link, &text.replace("HALF", "a\\ud83d"));
    }
    waiting.reply().fails("page-tool-error").has("\"a\u{fffd}\"");
}

#[test]
fn a_bad_line_from_the_client_gets_an_error_and_the_session_goes_on() {
    let home = Home::default();
    let (relay, mut command) = (MockRelay::start(&home), home.command());
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut send = |line: &[u8]| input.write_all(&[line, b"\r\n"].concat()).unwrap();
    let mut next = || serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap();
    send(format!("\u{feff}{}", HttpServer::initialize("Test agent")).as_bytes());
    next();
    send(br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
    send(b"");

    send(br#"{"jsonrpc":"2.0","method":7}"#);
    for (line, id) in [
        (&br#"{"jsonrpc":"2.0","id":2,"meth"#[..], json!(2)),
        (b"{\"jsonrpc\":\"2.0\",\"method\":\"caf\xe9\",\"id\":\"last\"}", json!("last")),
        (b"not json", Value::Null),
        (b"[1]", Value::Null),
    ] {
        send(line);
        let refusal = next();
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&id, &json!(-32600)), "{}", line.escape_ascii());
    }
    send(br#"{"jsonrpc":"2.0","id":3,"method":"unknown"}"#);
    assert_eq!(next()["error"]["code"], -32601);

    let deep =
        format!(r#"{{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{}{}}}"#, "[".repeat(200), "]".repeat(200));
    send(deep.as_bytes());
    let refusal = next();
    assert!(refusal["id"] == 9 && refusal["error"].to_string().contains("recursion limit"), "{refusal}");

    let typing = |text: &str| {
        let params = format!(r#"{{"name":"browser_type","arguments":{{"target":"input","text":"{text}"}}}}"#);
        format!(r#"{{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{params}}}"#)
    };
    send(typing(&"x".repeat(16 << 20)).as_bytes());
    let refusal = next();
    assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&json!(4), &json!(-32600)));

    send(typing("cut \\ud83d").as_bytes());
    let call = answer(&mut relay.welcome(PROTOCOL, VERSION), Err(Failure::ConsentDenied));
    assert_eq!(call["steps"][0]["operation"]["browser_type"]["text"], "cut \u{fffd}");
    assert_eq!(next()["result"]["isError"], true);
    drop(input);
    assert!(exit_of(&mut server).success());
}
