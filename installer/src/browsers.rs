//! Where each browser keeps its user data on Linux.

use std::env;
use std::path::PathBuf;

#[derive(Debug)]
pub struct Browser {
    /// What `--browser` takes.
    pub name: &'static str,
    /// The user data folder, under `~/.config`.
    folder: &'static str,
    /// The folder in which it looks for native hosts, if that is another browser's.
    hosts_in: Option<&'static str>,
}

const fn browser(name: &'static str, folder: &'static str) -> Browser {
    Browser { name, folder, hosts_in: None }
}

pub static BROWSERS: &[Browser] = &[
    browser("chrome", "google-chrome"),
    browser("chrome-beta", "google-chrome-beta"),
    browser("chrome-dev", "google-chrome-unstable"),
    browser("chrome-canary", "google-chrome-canary"),
    browser("chrome-for-testing", "google-chrome-for-testing"),
    browser("chromium", "chromium"),
    browser("edge", "microsoft-edge"),
    browser("edge-beta", "microsoft-edge-beta"),
    browser("edge-dev", "microsoft-edge-dev"),
    browser("brave", "BraveSoftware/Brave-Browser"),
    browser("vivaldi", "vivaldi"),
    Browser { name: "opera", folder: "opera", hosts_in: Some("google-chrome") },
];

impl Browser {
    pub fn named(name: &str) -> Option<&'static Self> {
        BROWSERS.iter().find(|browser| browser.name == name)
    }

    /// Whether this user has ever run it.
    pub(crate) fn is_present(&self) -> bool {
        config_folder().is_some_and(|config| config.join(self.folder).is_dir())
    }

    /// The folder whose `NativeMessagingHosts` it reads.
    pub(crate) fn registry(&self) -> Option<PathBuf> {
        Some(config_folder()?.join(self.hosts_in.unwrap_or(self.folder)))
    }
}

fn config_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(env::home_dir()?.join(".config")))
}
