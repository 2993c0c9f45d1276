//! What befalls Tabhand in a daily browser, caused from outside it.

use std::process::Command;

use serde_json::{Value, json};

use super::{Browser, EXTENSION_ID};
use crate::{Tab, until, until_some};

impl Browser {
    /// DevTools on Tabhand's worker. They keep it alive until they [let go](Tab::let_go).
    #[track_caller]
    pub fn worker(&self) -> Tab {
        let worker = until_some("the extension's worker", || self.find("service_worker", EXTENSION_ID));
        worker.until("globalThis.chrome?.tabs");
        worker
    }

    /// The value of a script in Tabhand's worker, as from its console.
    #[track_caller]
    pub fn in_worker(&self, script: &str) -> Value {
        let worker = self.worker();
        let value = worker.eval(script);
        worker.let_go();
        value
    }

    /// The browser's number for the tab that has `part` in its URL.
    #[track_caller]
    pub fn tab_id(&self, part: &str) -> Value {
        self.in_worker(&format!(
            "chrome.tabs.query({{}}).then(tabs => tabs.find(tab => tab.url.includes({})).id)",
            json!(part)
        ))
    }

    /// Whether Tabhand's debugger is attached to the tab that has `part` in its URL.
    #[track_caller]
    pub fn is_attached(&self, part: &str) -> bool {
        let ask = format!("chrome.debugger.sendCommand({{ tabId: {} }}, 'Page.getFrameTree')", self.tab_id(part));
        self.in_worker(&format!("{ask}.then(() => true, () => false)")) == true
    }

    /// The process id of the relay that this browser has started.
    pub fn relay(&self) -> Option<u32> {
        let browser = self.running.as_ref()?.0.id().to_string();
        let listed = Command::new("ps").args(["-A", "-ww", "-o", "pid=,ppid=,args="]).output().expect("cannot run ps");
        String::from_utf8_lossy(&listed.stdout).lines().find_map(|line| {
            let mut words = line.split_whitespace();
            let (pid, parent) = (words.next()?.parse().ok()?, words.next()?);
            (parent == browser && line.contains(&format!(" chrome-extension://{EXTENSION_ID}"))).then_some(pid)
        })
    }

    /// Causes a fault that ends the relay, and waits for the next one.
    #[track_caller]
    fn outlive_relay(&self, fault: impl FnOnce(u32)) {
        let old = until_some("the relay", || self.relay());
        fault(old);
        until("another relay", || self.relay().is_some_and(|new| new != old));
    }

    #[track_caller]
    pub fn kill_relay(&self) {
        self.outlive_relay(|pid| {
            assert!(Command::new("kill").args(["-9", &pid.to_string()]).status().unwrap().success())
        });
    }

    #[track_caller]
    pub fn stop_worker(&self) {
        self.outlive_relay(|_| {
            let (id, _) =
                self.targets("service_worker").into_iter().find(|(_, url)| url.contains(EXTENSION_ID)).unwrap();
            self.send("Target.closeTarget", json!({ "targetId": id }));
        });
    }

    /// Makes the WASM panic, with an event that arrives in the middle of another for a tab that it is attached to.
    #[track_caller]
    pub fn panic_worker(&self, attached: &str) {
        let source = json!({ "tabId": self.tab_id(attached) });
        self.outlive_relay(|_| {
            self.in_worker(&format!(
                "{{ const fire = (method, params) => chrome.debugger.onEvent.dispatch({source}, method, params);
                   fire('Page.fileChooserOpened', {{ toJSON: () => fire('Page.windowOpen', {{}}) }}); }}"
            ));
        });
    }

    #[track_caller]
    pub fn reload_extension(&self) {
        self.outlive_relay(|_| drop(self.in_worker("void setTimeout(() => chrome.runtime.reload(), 50)")));
    }

    /// Takes a tab's page out of memory, as the browser does to one that has long been unused.
    #[track_caller]
    pub fn discard(&self, part: &str) {
        let discarded =
            self.in_worker(&format!("chrome.tabs.discard({}).then(tab => tab.discarded)", self.tab_id(part)));
        assert_eq!(discarded, true);
    }

    /// All that the browser has logged, the worker's console included.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log_path()).unwrap_or_default()
    }
}
