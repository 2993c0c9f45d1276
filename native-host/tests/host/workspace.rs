//! Which folders are an agent's workspace.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};

use tabhand_tests::{Agent, Home, HttpServer, Value, json};

use crate::files::Linked;
use crate::wire::MockRelay;

fn folder(home: &Home, name: &str) -> PathBuf {
    let folder = home.user().canonicalize().unwrap().join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn the_home_folder_and_the_systems_are_no_workspace() {
    let home = Home::default();
    let (relay, key) = (MockRelay::start(&home), folder(&home, ".ssh").join("id"));
    fs::write(&key, "key").unwrap();
    for (started_in, why) in [
        (home.user(), "is a home folder"),
        (home.user().parent().unwrap(), "is above the home folder"),
        (Path::new("/"), "is a drive's root"),
        (Path::new("/usr/bin"), "is a system folder"),
    ] {
        let agent = Agent::options().started_in(started_in).start(&home);
        for path in [&key, Path::new(".ssh/id")] {
            agent
                .call("file_upload", json!({ "paths": [path] }))
                .fails("file-refused")
                .has_all(&[why, "--workspace DIR"]);
        }
        agent.call("snapshot", json!({ "filename": home.user().join(".zshenv") })).fails("file-refused");
    }

    let (own, out) = (folder(&home, "tabhand").join("files"), folder(&home, "out"));
    let in_home = || Agent::options().started_in(home.user());
    for (options, expected) in [(in_home(), own), (in_home().variable("TABHAND_OUTPUT_DIR", &out), out)] {
        let expected = expected.join("page.png");
        Linked::new(&home, &relay, options).save("page.png", 30).has(expected.to_str().unwrap());
        assert!(expected.is_file() && !home.user().join("page.png").exists());
    }
    let named = in_home().variable("TABHAND_WORKSPACE", home.user());
    Linked::new(&home, &relay, named).save("page.png", 30);
    assert!(home.user().join("page.png").is_file());
}

/// A client that offers roots, and writes its messages itself.
struct Client {
    server: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(home: &Home, flags: &[&str]) -> Self {
        let mut command = home.command();
        command.args(flags).current_dir(folder(home, "working"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::new(server.stdout.take().unwrap()).lines(), server }
    }

    fn with_handshake(home: &Home, flags: &[&str]) -> Self {
        let mut client = Self::start(home, flags);
        let mut initialize: Value = serde_json::from_str(&HttpServer::initialize("a")).unwrap();
        initialize["params"]["capabilities"]["roots"] = json!({});
        client.exchange(initialize);
        client.send(json!({ "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn exchange(&mut self, message: Value) -> Value {
        self.send(message);
        serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap()
    }

    fn call(&mut self, params: Value) -> Value {
        self.exchange(json!({ "id": 1, "method": "tools/call", "params": params }))
    }

    fn call_stateless(&mut self, mut params: Value) -> Value {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "a", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": { "roots": {} },
        });
        self.call(params)["result"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// Its refusal names the folders that may be used.
fn upload_from_outside(home: &Home) -> Value {
    json!({ "name": "browser_file_upload", "arguments": { "paths": [home.user().join("outside")] } })
}

#[track_caller]
fn assert_may_use(reply: &Value, folder: &Path) {
    assert!(reply.to_string().contains(&format!("may use ({})", folder.display())), "{reply}");
}

#[test]
fn a_root_may_be_a_bare_path_but_not_the_home_folder() {
    let home = Home::default();
    let (project, own) = (folder(&home, "my 100% project"), folder(&home, "tabhand").join("files"));
    let user = format!("file://{}", home.user().display());
    for (roots, expected) in [
        (json!([{ "uri": project }]), &project),
        (json!([{ "uri": user }, { "uri": project }]), &project),
        (json!([{ "uri": user }]), &own),
    ] {
        let mut client = Client::with_handshake(&home, &[]);
        let asked = client.call(upload_from_outside(&home));
        assert_may_use(&client.exchange(json!({ "id": asked["id"], "result": { "roots": roots } })), expected);
    }
}

#[test]
fn a_named_workspace_beats_the_roots() {
    let home = Home::default();
    let project = folder(&home, "project");
    let mut client = Client::with_handshake(&home, &["--workspace", project.to_str().unwrap()]);
    assert_may_use(&client.call(upload_from_outside(&home)), &project);
}

#[test]
fn the_stateless_revision_is_asked_for_roots_in_the_result_of_a_call_that_needs_them() {
    let home = Home::default();
    let mut client = Client::start(&home, &["--caps", "config"]);
    assert_eq!(client.call_stateless(json!({ "name": "browser_get_config" }))["resultType"], "complete");

    let [first, second, working] = ["first", "second", "working"].map(|name| folder(&home, name));
    let roots = |folder: &Path| json!({ "roots": [{ "uri": format!("file://{}", folder.display()) }] });
    for (answer, expected) in [(roots(&first), &first), (roots(&second), &second), (json!("no"), &working)] {
        let mut call = upload_from_outside(&home);
        let asked = client.call_stateless(call.clone());
        assert_eq!(asked["resultType"], "input_required", "{asked}");
        let (key, question) = asked["inputRequests"].as_object().unwrap().iter().next().unwrap();
        assert_eq!(question["method"], "roots/list");
        call["inputResponses"] = json!({ key: answer });
        call["requestState"] = asked["requestState"].clone();
        assert_may_use(&client.call_stateless(call), expected);
    }
}

#[test]
fn the_stateless_revision_is_asked_once_for_the_place_of_the_transcript() {
    let home = Home::default();
    let (project, mut client) = (folder(&home, "project"), Client::start(&home, &["--caps=config", "--save-session"]));
    let call = json!({ "name": "browser_get_config" });
    assert_eq!(client.call_stateless(call.clone())["resultType"], "input_required");
    client.call_stateless(
        json!({ "name": call["name"], "inputResponses": { "roots": { "roots": [{ "uri": project }] } } }),
    );
    assert_eq!(client.call_stateless(call)["resultType"], "complete");
    let transcript = fs::read_dir(project.join(".tabhand-output")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::read_to_string(transcript).unwrap().matches("## browser_get_config").count(), 2);
}
