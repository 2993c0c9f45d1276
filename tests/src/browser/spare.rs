//! Browsers that one test has finished with, for the next. Starting one costs more than most tests do.

use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde_json::json;

use super::{Browser, EXTENSION_ID};
use crate::until;

static SPARE: Mutex<Vec<Browser>> = Mutex::new(Vec::new());

/// Each removes a spare browser's files once this process has ended, which ends the browser too.
static SWEEPERS: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// Whether the person has changed nothing in the extension that outlasts an agent and its tabs.
const IS_AS_INSTALLED: &str = "(async () => {
    const [{ settings }, { ledger }] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]);
    return !settings && !ledger?.halted;
})()";

impl Browser {
    /// A browser with the usual options, one blank tab and no cookies, which earlier tests may have used.
    pub fn used() -> Self {
        SPARE.lock().unwrap().pop().unwrap_or_else(|| {
            // Drawing the debugging bar is a tenth of a small test. The tests that start a browser of their own have it.
            let mut browser = Self::options().flag("--silent-debugger-extension-api").start();
            browser.is_reusable = true;
            let mut sweeper = Command::new("sh");
            sweeper.args(["-c", r#"cat; sleep 2; rm -rf "$0""#]).arg(browser.home.user());
            SWEEPERS
                .lock()
                .unwrap()
                .extend(sweeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn());
            browser
        })
    }

    /// Tidies up, and leaves the running browser to the next test.
    pub(super) fn put_by(&mut self) {
        let worker = self.running.as_ref().and_then(|_| self.find("service_worker", EXTENSION_ID));
        if worker.is_none_or(|worker| worker.eval(IS_AS_INSTALLED) != true) {
            return;
        }
        let blank = self.send("Target.createTarget", json!({ "url": "about:blank" }));
        until("the test's tabs to close", || {
            let mut tabs = self.targets("page");
            tabs.retain(|(id, _)| blank["targetId"] != *id);
            tabs.iter()
                .for_each(|(id, _)| drop(self.cdp().send(None, "Target.closeTarget", json!({ "targetId": id }))));
            tabs.is_empty()
        });
        self.send("Storage.clearCookies", json!({}));
        self.send("Browser.resetPermissions", json!({}));
        let _ = std::fs::remove_dir_all(self.downloads());
        let (options, folder, home) = (self.options.clone(), self.folder.clone(), self.home.clone());
        SPARE.lock().unwrap().push(Self {
            running: self.running.take(),
            display: None,
            options,
            folder,
            home,
            is_reusable: true,
        });
    }
}
