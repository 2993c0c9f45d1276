//! An agent: a real MCP client that starts the real binary.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation,
    ProgressNotificationParam, ProtocolVersion,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions, RequestHandle, RunningService,
};
use rmcp::{ClientHandler, RoleClient};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::browser::RESOLVER_RULES;
use crate::wait::RUNTIME;
use crate::{Home, Reply};

/// Longer than any of the server's own default deadlines.
const CALL_DEADLINE: Duration = Duration::from_secs(90);

/// No reply may be longer, whatever the page.
const REPLY_CHARS: usize = 24_000;

#[derive(Clone, Default)]
pub struct AgentOptions {
    name: Option<String>,
    flags: Vec<String>,
    variables: Vec<(String, PathBuf)>,
    stateless: bool,
    working_folder: Option<PathBuf>,
    wrapper: Vec<String>,
}

impl AgentOptions {
    /// What the client calls itself.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Adds flags for the server, separated by spaces.
    pub fn flags(mut self, flags: &str) -> Self {
        self.flags.extend(flags.split_whitespace().map(String::from));
        self
    }

    pub fn variable(mut self, name: &str, value: impl Into<PathBuf>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Lets the server launch the tests' Chromium, which then reaches nothing but loopback.
    pub fn launching(mut self) -> Self {
        self.flags.extend([RESOLVER_RULES, "--disable-gpu"].map(|flag| format!("--browser-arg={flag}")));
        self.variable("CHROME_PATH", crate::locate::chromium().expect("no Chromium found: run `cargo xtask setup`"))
    }

    /// Has this command start the server, whose own command line it gets as further arguments.
    pub fn under(self, wrapper: &[&str]) -> Self {
        Self { wrapper: wrapper.iter().map(|word| word.to_string()).collect(), ..self }
    }

    /// Starts the server here, and not in [`Agent::folder`].
    pub fn started_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { working_folder: Some(folder.into()), ..self }
    }

    /// Speaks the revision of MCP that has no handshake.
    pub fn stateless(self) -> Self {
        Self { stateless: true, ..self }
    }

    pub fn start(self, home: &Home) -> Agent {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::from(home.command_under(&self.wrapper));
        command.args(&self.flags).envs(self.variables).kill_on_drop(true);
        command.current_dir(self.working_folder.as_deref().unwrap_or(folder.path()));
        // The log file in the home has the same lines as stderr.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let lifecycle = match self.stateless {
            true => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
            false => ClientLifecycleMode::Initialize,
        };
        let client = Client { name: self.name.unwrap_or("Test agent".into()), progress: Arc::default() };
        RUNTIME.block_on(async {
            let mut server = command.spawn().expect("cannot start tabhand");
            let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
            let session = client.serve_with_lifecycle(pipes, lifecycle).await.expect("no MCP session began");
            Agent { session: Some(session), server, folder, _home: home.clone() }
        })
    }
}

struct Client {
    name: String,
    progress: Arc<Mutex<Vec<String>>>,
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), Implementation::new(&self.name, "1"))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_progress(&self, params: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        self.progress.lock().unwrap().push(params.message.unwrap_or_default());
    }
}

/// Its methods take a tool's name without the prefix `browser_`.
pub struct Agent {
    session: Option<RunningService<RoleClient, Client>>,
    server: Child,
    folder: TempDir,
    _home: Home,
}

impl Agent {
    pub fn options() -> AgentOptions {
        AgentOptions::default()
    }

    fn session(&self) -> &RunningService<RoleClient, Client> {
        self.session.as_ref().expect("the session has ended")
    }

    /// The server's working folder, which is its workspace.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The server's process id.
    pub fn pid(&self) -> u32 {
        self.server.id().expect("the server has ended")
    }

    /// Ends the server as a crash would, with no word to it.
    pub fn kill(mut self) {
        RUNTIME.block_on(self.server.kill()).expect("cannot kill the server");
    }

    /// Puts a file in the workspace.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    /// A text file in the workspace.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).unwrap()
    }

    /// What the server said of itself: `protocolVersion`, `serverInfo`, `instructions`.
    pub fn server_info(&self) -> Value {
        json!(*self.session().peer_info().expect("the server did not introduce itself"))
    }

    pub fn tools(&self) -> Vec<Value> {
        RUNTIME.block_on(self.session().list_all_tools()).unwrap().iter().map(|tool| json!(tool)).collect()
    }

    /// The messages of all progress notifications so far.
    pub fn progress(&self) -> Vec<String> {
        self.session().service().progress.lock().unwrap().clone()
    }

    /// Sends a call without waiting for its reply, so that the person can act meanwhile.
    pub fn begin(&self, tool: &str, arguments: Value) -> Pending {
        let call = format!("{tool} {:.300}", arguments.to_string());
        let Value::Object(arguments) = arguments else { panic!("the arguments of {call} are not an object") };
        let request =
            CallToolRequest::new(CallToolRequestParams::new(format!("browser_{tool}")).with_arguments(arguments));
        let options = PeerRequestOptions::with_timeout(CALL_DEADLINE);
        let handle = RUNTIME.block_on(self.session().send_cancellable_request(request.into(), options));
        Pending { call, handle: handle.expect("the server has gone") }
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.begin(tool, arguments).reply()
    }

    /// A call that must succeed.
    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Reply {
        self.call(tool, arguments).ok()
    }

    #[track_caller]
    pub fn snapshot(&self) -> Reply {
        self.ok("snapshot", json!({}))
    }

    #[track_caller]
    pub fn click(&self, target: &str) -> Reply {
        self.ok("click", json!({ "target": target }))
    }

    #[track_caller]
    pub fn type_into(&self, target: &str, text: &str) -> Reply {
        self.ok("type", json!({ "target": target, "text": text }))
    }

    #[track_caller]
    pub fn press(&self, key: &str) -> Reply {
        self.ok("press_key", json!({ "key": key }))
    }

    #[track_caller]
    pub fn find(&self, text: &str) -> Reply {
        self.ok("find", json!({ "text": text }))
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _runtime = RUNTIME.enter();
        self.session.take();
        // The server must be gone before its folders are removed.
        let _ = RUNTIME.block_on(self.server.kill());
    }
}

/// A call whose reply has not been taken yet.
pub struct Pending {
    call: String,
    handle: RequestHandle<RoleClient>,
}

impl Pending {
    #[track_caller]
    pub fn reply(self) -> Reply {
        let reply = match RUNTIME.block_on(self.handle.await_response()) {
            Ok(result) => Reply::new(self.call, &json!(result)),
            Err(error) => panic!("no reply to {}: {error}", self.call),
        };
        assert!(reply.text.chars().count() <= REPLY_CHARS, "over the budget: {reply}");
        reply
    }

    #[track_caller]
    pub fn ok(self) -> Reply {
        self.reply().ok()
    }

    pub fn cancel(self) {
        RUNTIME.block_on(self.handle.cancel(None)).expect("the server has gone");
    }
}
