//! A DevTools connection over the browser's pipe. It opens no port, and the browser exits when it closes.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::wait::PATIENCE;

pub(crate) struct Cdp(Mutex<Pipe>);

struct Pipe {
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
}

impl Cdp {
    pub fn new(commands: ChildStdin, answers: ChildStdout) -> Self {
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let frames = BufReader::new(answers).split(0).map_while(Result::ok);
            frames
                .filter_map(|frame| serde_json::from_slice(&frame).ok())
                .try_for_each(|message| sender.send(message).ok())
        });
        Self(Mutex::new(Pipe { commands, messages, last_id: 0 }))
    }

    /// Sends a command that is never answered.
    pub fn post(&self, session: &str, method: &str) {
        let mut pipe = self.0.lock().unwrap();
        pipe.last_id += 1;
        let command = json!({ "id": pipe.last_id, "method": method, "sessionId": session });
        pipe.commands.write_all(format!("{command}\0").as_bytes()).expect("the browser has gone");
    }

    pub fn send(&self, session: Option<&str>, method: &str, params: Value) -> Result<Value, String> {
        let mut pipe = self.0.lock().unwrap();
        pipe.last_id += 1;
        let mut command = json!({ "id": pipe.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        let failed = |why: &dyn std::fmt::Display| format!("{method} failed: {why}");
        pipe.commands.write_all(format!("{command}\0").as_bytes()).map_err(|error| failed(&error))?;
        loop {
            let mut message = pipe.messages.recv_timeout(PATIENCE).map_err(|error| failed(&error))?;
            if message["id"] == pipe.last_id {
                return message.get_mut("result").map(Value::take).ok_or_else(|| failed(&message["error"]));
            }
            // A command that closes its own page is never answered.
            let detached = message["method"] == "Target.detachedFromTarget";
            if detached && session.is_some_and(|session| message["params"]["sessionId"] == session) {
                return Err(failed(&"the page has closed"));
            }
        }
    }
}
