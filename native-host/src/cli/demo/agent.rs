//! The least MCP client: it starts a server, and prints each call and its reply.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use tabhand_protocol::VERSION;

use crate::cli::print;

pub struct Agent {
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
}

impl Agent {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(server.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let mut agent = Self { server, replies, last_id: 0 };
        let client = json!({ "name": "Tabhand demo", "version": VERSION });
        agent.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )?;
        agent.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(agent)
    }

    /// Gives the reply's text.
    pub fn call(&mut self, tool: &str, arguments: Value) -> io::Result<String> {
        let name = format!("browser_{tool}");
        let _ = print(format!("\n→ {name} {arguments}"));
        let started = Instant::now();
        let result = self.request("tools/call", json!({ "name": name, "arguments": arguments }))?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        let (ms, size) = (started.elapsed().as_millis(), text.chars().count());
        let _ = print(format!("← {ms} ms, {size} characters\n  {}", text.trim_end().replace('\n', "\n  ")));
        if result["isError"] == true { Err(io::Error::other(format!("{name} failed"))) } else { Ok(text.into()) }
    }

    fn send(&mut self, message: &Value) -> io::Result<()> {
        self.server.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{message}\n").as_bytes())
    }

    /// The server gives every call a deadline of its own.
    fn request(&mut self, method: &str, params: Value) -> io::Result<Value> {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }))?;
        for line in (&mut self.replies).lines() {
            let message: Value = serde_json::from_str(&line?)?;
            if message["id"] == self.last_id && message.get("method").is_none() {
                return message.get("result").cloned().ok_or_else(|| io::Error::other(message["error"].to_string()));
            }
        }
        Err(io::Error::other("the server ended"))
    }
}

impl Drop for Agent {
    /// Waiting first closes the server's input, at which it closes its browser and ends.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}
