//! The real binary serving HTTP on loopback, and a client plain enough to send it wrong requests too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::wait::PATIENCE;
use crate::{Home, Reply};

pub struct HttpServer {
    process: Child,
    /// As the server printed it: `127.0.0.1:<port>`.
    pub address: String,
    pub token: String,
}

impl HttpServer {
    pub fn start(home: &Home, flags: &str) -> Self {
        let mut command = home.command();
        command.args(["--port", "0"]).args(flags.split_whitespace()).current_dir(home.user());
        let mut process = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().expect("cannot start tabhand");
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address = lines.find_map(|line| Some(line.strip_prefix("Listening on http://")?.replace("/mcp", "")));
        std::thread::spawn(move || lines.count());
        let token = std::fs::read_to_string(home.root().join("http-token")).unwrap_or_default().trim().to_owned();
        Self { process, address: address.expect("the server did not listen"), token }
    }

    /// Gives the status and the whole response. `headers` replace the usual ones, and an empty one leaves it out.
    pub fn send(&self, method_and_path: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
        let (bearer, length) = (format!("Bearer {}", self.token), body.len().to_string());
        let usual = [
            ("Host", &*self.address),
            ("Authorization", &bearer),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
        ];
        let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let lines = kept.chain(headers).filter(|(_, value)| !value.is_empty());
        let lines: String = lines.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // In HTTP/1.0 a response has no chunks, and ends with the connection.
        stream.write_all(format!("{method_and_path} HTTP/1.0\r\n{lines}\r\n{body}").as_bytes()).unwrap();
        let mut response = String::new();
        let _ = stream.read_to_string(&mut response);
        (response.split(' ').nth(1).and_then(|status| status.parse().ok()).expect("no response"), response)
    }

    pub fn initialize(name: &str) -> String {
        let client = json!({ "name": name, "version": "1" });
        let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params }).to_string()
    }

    /// A client with a session.
    pub fn agent(&self, name: &str) -> HttpAgent<'_> {
        let (_, response) = self.send("POST /mcp", &[], &Self::initialize(name));
        let session = response.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).expect("no session");
        let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        self.send("POST /mcp", &[("Mcp-Session-Id", session)], &initialized.to_string());
        HttpAgent { server: self, session: Some(session.into()), name: name.into() }
    }

    /// A client of the revision that has no sessions.
    pub fn stateless_agent(&self, name: &str) -> HttpAgent<'_> {
        HttpAgent { server: self, session: None, name: name.into() }
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct HttpAgent<'a> {
    server: &'a HttpServer,
    session: Option<String>,
    name: String,
}

impl HttpAgent<'_> {
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        let tool = format!("browser_{tool}");
        let mut params = json!({ "name": tool, "arguments": arguments });
        let headers = match &self.session {
            Some(session) => vec![("Mcp-Session-Id", &**session)],
            None => {
                params["_meta"] = json!({
                    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                    "io.modelcontextprotocol/clientInfo": { "name": self.name, "version": "1" },
                    "io.modelcontextprotocol/clientCapabilities": {},
                });
                vec![("MCP-Protocol-Version", "2026-07-28"), ("Mcp-Method", "tools/call"), ("Mcp-Name", &tool)]
            }
        };
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let (_, response) = self.server.send("POST /mcp", &headers, &request.to_string());
        let mut messages =
            response.lines().filter_map(|line| serde_json::from_str(line.trim_start_matches("data:")).ok());
        let result = messages.find_map(|message: Value| message.get("result").cloned());
        Reply::new(tool.clone(), &result.unwrap_or_else(|| panic!("no result in {response}")))
    }

    pub fn end(self) {
        self.server.send("DELETE /mcp", &[("Mcp-Session-Id", &self.session.expect("it has no session"))], "");
    }
}
