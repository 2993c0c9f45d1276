//! Streamable HTTP: who gets in, and which agent each request is.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::{fs, thread};

use tabhand_protocol::{Failure, PROTOCOL, VERSION};
use tabhand_tests::{Home, HttpAgent, HttpServer, json};

use crate::wire::{MockRelay, answer};

#[test]
fn only_a_request_with_the_token_and_our_own_host_gets_in() {
    let home = Home::default();
    let server = HttpServer::start(&home, "--allowed-hosts box.test");
    assert!(server.address.starts_with("127.0.0.1:"));
    let status = |headers: &[(&str, &str)]| server.send("POST /mcp", headers, &HttpServer::initialize("a")).0;
    let (own_origin, short) = (format!("http://{}", server.address), format!("Bearer {:.63}", server.token));
    for (header, value, expected) in [
        ("Origin", &*own_origin, 200),
        ("Host", "box.test:80", 200),
        ("Host", "LOCALHOST", 200),
        ("Authorization", "", 401),
        ("Authorization", &format!("Bearer {}", "0".repeat(64)), 401),
        ("Authorization", &short, 401),
        ("Host", "other.test", 403),
        ("Host", "localhost.other.test", 403),
        ("Host", "", 403),
        ("Origin", "http://other.test", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
        ("Content-Length", "5000000", 413),
    ] {
        assert_eq!(status(&[(header, value)]), expected, "{header}: {value}");
    }
    assert_eq!(server.send("GET /sse", &[], "").0, 404);

    assert_eq!(fs::metadata(home.root().join("http-token")).unwrap().permissions().mode() & 0o077, 0);
    assert!(!home.logs().contains(&server.token));
    assert_eq!(HttpServer::start(&home, "").token, server.token);
    let weak = home.command().args(["--port", "0", "--token", "short"]).output().unwrap();
    assert!(!weak.status.success() && String::from_utf8_lossy(&weak.stderr).contains("at least 16"));
}

/// Has the agent make a call, which must arrive on `link`, or else on a new one.
fn call(relay: &MockRelay, agent: &HttpAgent, link: Option<UnixStream>) -> UnixStream {
    thread::scope(|scope| {
        let reply = scope.spawn(|| agent.call("snapshot", json!({})));
        let mut link = link.unwrap_or_else(|| relay.welcome(PROTOCOL, VERSION));
        answer(&mut link, Err(Failure::ConsentDenied));
        reply.join().unwrap().fails("consent-denied");
        link
    })
}

#[test]
fn each_client_is_an_agent_of_its_own_unless_they_are_shared() {
    let home = Home::default();
    let (relay, server) = (MockRelay::start(&home), HttpServer::start(&home, ""));
    let (first, second) = (server.agent("Test agent"), server.agent("Test agent"));
    let (mut first_link, second_link) = (call(&relay, &first, None), call(&relay, &second, None));
    first.end();
    assert_eq!(first_link.read(&mut [0]).unwrap(), 0, "its grants must end with its session");
    call(&relay, &second, Some(second_link));
    drop(server);

    let home = Home::default();
    let (relay, server) = (MockRelay::start(&home), HttpServer::start(&home, ""));
    let link = call(&relay, &server.stateless_agent("Test agent"), None);
    call(&relay, &server.stateless_agent("Test agent"), Some(link));

    let home = Home::default();
    let (relay, server) = (MockRelay::start(&home), HttpServer::start(&home, "--shared-browser-context"));
    let first = server.agent("Test agent");
    let link = call(&relay, &first, None);
    first.end();
    let link = call(&relay, &server.agent("Another"), Some(link));
    call(&relay, &server.stateless_agent("A third"), Some(link));
}
