//! An installed application, running on loopback in a throwaway folder.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tabhand_tests::{Value, until};
use tempfile::TempDir;

/// A file of the applications that `cargo xtask test-apps` has installed.
pub fn installed(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/apps").join(path);
    assert!(path.exists(), "{} is missing. Run `cargo xtask test-apps`", path.display());
    path
}

/// The numbers of the rounds in which each job is done.
pub fn rounds() -> impl Iterator<Item = u32> {
    1..=std::env::var("TABHAND_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub struct App {
    process: Child,
    port: u16,
    pub folder: TempDir,
    /// The `Authorization` header for its API.
    pub authorization: String,
}

impl App {
    /// `command` is given the folder and the port. Returns once the application answers.
    pub fn start(command: impl FnOnce(&Path, u16) -> Command) -> Self {
        let folder = TempDir::new().unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let log = File::create(folder.path().join("app.log")).unwrap();
        let mut command = command(folder.path(), port);
        command.env("HOME", folder.path()).stdout(log.try_clone().unwrap()).stderr(log);
        let process = command.spawn().expect("cannot start the application");
        let app = Self { process, port, folder, authorization: String::new() };
        until("the application to answer", || ureq::get(app.url("/")).call().is_ok());
        app
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Calls its API. `Null` sends no body, and stands for an answer that is not JSON.
    #[track_caller]
    pub fn api(&self, method: &str, path: &str, body: Value) -> Value {
        serde_json::from_str(&self.text(method, path, body)).unwrap_or_default()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.api("GET", path, Value::Null)
    }

    #[track_caller]
    pub fn text(&self, method: &str, path: &str, body: Value) -> String {
        let request = ureq::http::Request::builder().method(method).uri(self.url(path));
        let request = request.header("authorization", &self.authorization).header("content-type", "application/json");
        let request = request.header("x-requested-with", "TiddlyWiki");
        let request = request.body(if body.is_null() { String::new() } else { body.to_string() }).unwrap();
        let mut response = ureq::run(request).unwrap_or_else(|error| panic!("{method} {path}: {error}"));
        response.body_mut().read_to_string().unwrap()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        // Asked rather than killed, so that it ends the processes that it has started.
        #[cfg(unix)]
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        );
        let _ = self.process.wait();
        if std::thread::panicking() {
            let log = fs::read_to_string(self.folder.path().join("app.log")).unwrap_or_default();
            eprintln!("The application's log ends:\n{}", log.lines().rev().take(8).collect::<Vec<_>>().join("\n"));
        }
    }
}
