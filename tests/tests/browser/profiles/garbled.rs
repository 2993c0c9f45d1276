//! What the worker does with a server whose messages it cannot read.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use tabhand_protocol::{Greeting, Hello, Setup, ToWorker};
use tabhand_tests::{Level, Shared, json};

#[test]
fn a_server_that_sends_nonsense_is_dropped_and_the_others_go_on() {
    let s = Shared::new(Level::Act, "<button onclick='window.clicks = 1'>Go</button>");
    let socket = fs::read_dir(s.browser.home.root().join("run")).unwrap().next().unwrap().unwrap().path();
    let (agent, name, folder) = ("garbled".into(), "Garbled".into(), String::new());
    let hello = Greeting::new(Hello { agent, name, folder, network: None, setup: Setup::default() });
    let hello = json!(ToWorker::Hello(Box::new(hello))).to_string();
    let unknown_operation =
        json!({ "call": { "id": 1, "steps": [{ "operation": { "browser_fly": {} } }] } }).to_string();

    let before_a_greeting = r#"{"cancel":{"call":1}}"#;
    for messages in
        [&[&*hello, "{\"call\":"][..], &[&hello, &unknown_operation], &[&hello, &hello], &[before_a_greeting]]
    {
        let mut server = UnixStream::connect(&socket).unwrap();
        server.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        for text in messages {
            server.write_all(&[&(text.len() as u32).to_ne_bytes(), text.as_bytes()].concat()).unwrap();
        }
        assert!(server.read_to_end(&mut Vec::new()).is_ok(), "not dropped after {messages:?}");
    }
    s.click("button");
    s.tab.holds("clicks", 1);
}
