//! The flags and keys of Playwright MCP that Tabhand has no option for.

use serde_json::Value;

use super::flags::Flag;
use super::launching::OTHER_ENGINES;
use super::setting::Shape::{self, One, Several, Switch};

#[derive(Clone, Copy)]
pub enum Verdict {
    /// Ignored with this note. Nothing is less safe, and no result is wrong, without it.
    Noted(&'static str),
    /// Stops the server with this reason.
    Refused(&'static str),
}

pub struct UnsupportedOption {
    pub flag: Option<Flag>,
    /// Separated by spaces. A key that begins with a dot continues the one before it.
    keys: &'static str,
    pub verdict: Verdict,
}

const fn noted(flag: Option<Flag>, keys: &'static str, note: &'static str) -> UnsupportedOption {
    UnsupportedOption { flag, keys, verdict: Verdict::Noted(note) }
}

const fn refused(flag: Option<Flag>, keys: &'static str, reason: &'static str) -> UnsupportedOption {
    UnsupportedOption { flag, keys, verdict: Verdict::Refused(reason) }
}

const fn flag(name: &'static str, value: &'static str, shape: Shape) -> Option<Flag> {
    Some(Flag { name, value, shape })
}

const NO_CDP: &str = "Tabhand reaches a running browser through its extension, not a debugging port. Run `tabhand \
                      install` and leave this out, or use --launch";
const GROUPS: &str = "Tabhand marks an agent's tabs in its own way, with the client's name";

pub static UNSUPPORTED: &[UnsupportedOption] = &[
    refused(flag("cdp-endpoint", "URL", One), "browser.cdpEndpoint", NO_CDP),
    refused(flag("cdp-header", "HEADER", Several), "browser.cdpHeaders", NO_CDP),
    noted(flag("cdp-timeout", "MS", One), "browser.cdpTimeout", "Tabhand uses no debugging port"),
    refused(
        flag("endpoint", "URL", One),
        "browser.remoteEndpoint",
        "Tabhand does not speak to a Playwright server. Run Tabhand beside the browser with --port",
    ),
    refused(
        flag("init-page", "FILE", Several),
        "browser.initPage",
        "Tabhand runs no code in the server. Use --init-script to run JavaScript in each page",
    ),
    refused(None, "browser.browserName", OTHER_ENGINES),
    refused(
        flag("profile-dir-name", "NAME", One),
        "",
        "An extension cannot see its profile's folder. Name the profile on Tabhand's options page, and use --profile",
    ),
    refused(
        flag("redact-url-params", "NAMES", One),
        "redactUrlParams",
        "Tabhand masks password and token fields by itself, and takes no further names. Use --secrets for known values",
    ),
    refused(
        None,
        "browser.contextOptions.extraHTTPHeaders .httpCredentials .clientCertificates",
        "Tabhand adds no credentials to requests. Log in as a person would, or use --storage-state",
    ),
    refused(None, "browser.contextOptions.proxy", "Use browser.launchOptions.proxy"),
    refused(None, "browser.contextOptions.offline", "Use browser_network_state_set, with --caps network"),
    refused(None, "browser.contextOptions.baseURL", "Give browser_navigate whole URLs"),
    refused(
        None,
        "browser.contextOptions.bypassCSP .javaScriptEnabled .acceptDownloads",
        "Tabhand leaves pages' scripts, policies and downloads as the browser has them",
    ),
    noted(
        flag("block-service-workers", "", Switch),
        "browser.contextOptions.serviceWorkers",
        "service workers keep running",
    ),
    noted(flag("background", "", Switch), "background", "Tabhand raises a tab only when it is asked to"),
    noted(flag("no-tab-group", "", Switch), "tabGroup", GROUPS),
    noted(flag("session-name", "NAME", One), "sessionName", GROUPS),
    noted(flag("session-color", "COLOR", One), "sessionColor", GROUPS),
    noted(flag("no-webmcp", "", Switch), "webmcp", "a page's own tools are offered only with --caps webmcp"),
    noted(flag("file-paths", "MODE", One), "filePaths", "replies name files in one way"),
    noted(
        flag("idle-timeout", "MS", One),
        "timeouts.idle",
        "a launched browser ends with its last agent, or with browser_shutdown",
    ),
    noted(flag("save-trace", "", Switch), "saveTrace", "use browser_start_tracing, with --caps devtools"),
    noted(
        flag("save-video", "SIZE", One),
        "saveVideo browser.contextOptions.recordVideo",
        "use browser_start_video, with --caps devtools",
    ),
    noted(None, "browser.contextOptions.recordHar", "use browser_network_har, with --caps network"),
    noted(None, "browser.contextOptions.screen .strictSelectors .logger", "Tabhand has no such setting"),
    noted(
        None,
        "browser.launchOptions.slowMo .devtools .downloadsPath .tracesDir .artifactsDir .env .ignoreDefaultArgs \
         .firefoxUserPrefs .handleSIGINT .handleSIGTERM .handleSIGHUP",
        "Tabhand starts the browser in its own way",
    ),
];

/// Values that ask for what Tabhand does anyway.
const ALREADY_SO: [(&str, &str); 6] = [
    ("browserName", "\"chromium\""),
    ("offline", "false"),
    ("bypassCSP", "false"),
    ("javaScriptEnabled", "true"),
    ("acceptDownloads", "true"),
    ("serviceWorkers", "\"allow\""),
];

pub fn is_already_so(name: &str, value: &Value) -> bool {
    let written = value.to_string();
    ["null", "[]", "{}"].contains(&&*written) || ALREADY_SO.contains(&(name, &written))
}

impl UnsupportedOption {
    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = Vec::new();
        for key in self.keys.split_whitespace() {
            let parent = keys.last().filter(|_| key.starts_with('.')).and_then(|last| last.rsplit_once('.'));
            keys.push(format!("{}{key}", parent.map_or("", |(parent, _)| parent)));
        }
        keys
    }
}
