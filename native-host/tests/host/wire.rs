//! Stand-ins for the two ends of the local link.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use serde_json::{Value, json};
use tabhand_protocol::args::ImageType;
use tabhand_protocol::{Failure, FromWorker, Image, Outcome, Picture, Reply};
use tabhand_tests::{Home, until_some};

pub const READ_DEADLINE: Option<Duration> = Some(Duration::from_secs(30));

pub fn write_frame(stream: &mut impl Write, text: &str) {
    stream.write_all(&(text.len() as u32).to_ne_bytes()).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
}

/// Cut short in its length, cut short in its body, oversized, and not UTF-8.
pub fn broken_frames() -> [Vec<u8>; 4] {
    let frame = |length: u32, body: &[u8]| [&length.to_ne_bytes(), body].concat();
    [vec![1, 0], frame(9, b"{}"), frame(u32::MAX, b""), frame(1, b"\xff")]
}

pub fn read_frame(stream: &mut impl Read) -> String {
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    stream.read_exact(&mut body).unwrap();
    String::from_utf8(body).unwrap()
}

pub fn read_json(stream: &mut impl Read) -> Value {
    serde_json::from_str(&read_frame(stream)).unwrap()
}

pub fn exit_of(child: &mut Child) -> ExitStatus {
    until_some("the process to exit", || child.try_wait().unwrap())
}

/// Listens where a relay would, so that a test can play the extension.
pub struct MockRelay(UnixListener);

impl MockRelay {
    pub fn start(home: &Home) -> Self {
        let folder = home.root().join("run");
        fs::create_dir_all(&folder).unwrap();
        let listener = UnixListener::bind(folder.join("0000cafe.sock")).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    /// Waits for a server, and answers its greeting as an extension of this revision and release.
    pub fn welcome(&self, protocol: u32, version: &str) -> UnixStream {
        let (mut server, _) = until_some("a server to connect", || self.0.accept().ok());
        server.set_nonblocking(false).unwrap();
        server.set_read_timeout(READ_DEADLINE).unwrap();
        assert_eq!(read_json(&mut server)["hello"]["body"]["name"], "Test agent");
        let body = json!({ "run": "run", "profile": "Mock", "used_at": 0, "launched": false });
        let welcome = json!({ "welcome": { "protocol": protocol, "version": version, "body": body } });
        write_frame(&mut server, &welcome.to_string());
        server
    }
}

/// The sockets in a home whose path is short enough to hold them.
pub fn sockets(home: &Home) -> Vec<PathBuf> {
    fs::read_dir(home.root().join("run")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Answers the next call on a link, and gives that call.
pub fn answer(link: &mut UnixStream, result: Result<Outcome, Failure>) -> Value {
    let call = read_json(link)["call"].take();
    let reply = Box::new(Reply { results: vec![result], ..Reply::default() });
    write_frame(link, &json!(FromWorker::Reply { call: call["id"].as_u64().unwrap(), reply }).to_string());
    call
}

/// A screenshot of this many bytes, which is a multiple of three.
pub fn picture(bytes: usize) -> Outcome {
    let image = Image { kind: ImageType::Png, width: 1, height: 1, base64: "AAAA".repeat(bytes / 3) };
    Outcome::Image(Picture { image, css_width: 1.0, css_height: 1.0, cut_from: None })
}
