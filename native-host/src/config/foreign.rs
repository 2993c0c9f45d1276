//! The flags and keys of Playwright MCP that Tabhand has no option for.

use serde_json::Value;

use super::launching::OTHER_ENGINES;

#[derive(Clone, Copy)]
pub enum Verdict {
    /// Ignored with this note. Nothing is less safe, and no result is wrong, without it.
    Noted(&'static str),
    /// Stops the server with this reason.
    Refused(&'static str),
}

pub struct Foreign {
    /// As in [`super::options::Declared::usage`].
    pub usage: &'static str,
    /// Separated by spaces. A key that begins with a dot continues the one before it.
    keys: &'static str,
    pub verdict: Verdict,
}

const fn noted(usage: &'static str, keys: &'static str, note: &'static str) -> Foreign {
    Foreign { usage, keys, verdict: Verdict::Noted(note) }
}

const fn refused(usage: &'static str, keys: &'static str, reason: &'static str) -> Foreign {
    Foreign { usage, keys, verdict: Verdict::Refused(reason) }
}

const NO_CDP: &str = "Tabhand reaches a running browser through its extension, not a debugging port. Run `tabhand \
                      install` and leave this out, or use --launch";
const GROUPS: &str = "Tabhand marks an agent's tabs in its own way, with the client's name";

pub static FOREIGN: &[Foreign] = &[
    refused("cdp-endpoint URL", "browser.cdpEndpoint", NO_CDP),
    refused("cdp-header HEADER...", "browser.cdpHeaders", NO_CDP),
    noted("cdp-timeout MS", "browser.cdpTimeout", "Tabhand uses no debugging port"),
    refused(
        "endpoint URL",
        "browser.remoteEndpoint",
        "Tabhand does not speak to a Playwright server. Run Tabhand beside the browser with --port",
    ),
    refused(
        "init-page FILE...",
        "browser.initPage",
        "Tabhand runs no code in the server. Use --init-script to run JavaScript in each page",
    ),
    refused("", "browser.browserName", OTHER_ENGINES),
    refused(
        "profile-dir-name NAME",
        "",
        "An extension cannot see its profile's folder. Name the profile on Tabhand's options page, and use --profile",
    ),
    refused(
        "redact-url-params NAMES",
        "redactUrlParams",
        "Tabhand masks password and token fields by itself, and takes no further names. Use --secrets for known values",
    ),
    refused(
        "",
        "browser.contextOptions.extraHTTPHeaders .httpCredentials .clientCertificates",
        "Tabhand adds no credentials to requests. Log in as a person would, or use --storage-state",
    ),
    refused("", "browser.contextOptions.proxy", "Use browser.launchOptions.proxy"),
    refused("", "browser.contextOptions.offline", "Use browser_network_state_set, with --caps network"),
    refused("", "browser.contextOptions.baseURL", "Give browser_navigate whole URLs"),
    refused(
        "",
        "browser.contextOptions.bypassCSP .javaScriptEnabled .acceptDownloads",
        "Tabhand leaves pages' scripts, policies and downloads as the browser has them",
    ),
    noted("block-service-workers", "browser.contextOptions.serviceWorkers", "service workers keep running"),
    noted("background", "background", "Tabhand raises a tab only when it is asked to"),
    noted("no-tab-group", "tabGroup", GROUPS),
    noted("session-name NAME", "sessionName", GROUPS),
    noted("session-color COLOR", "sessionColor", GROUPS),
    noted("no-webmcp", "webmcp", "a page's own tools are offered only with --caps webmcp"),
    noted("file-paths MODE", "filePaths", "replies name files in one way"),
    noted("idle-timeout MS", "timeouts.idle", "a launched browser ends with its last agent, or with browser_shutdown"),
    noted("save-trace", "saveTrace", "use browser_start_tracing, with --caps devtools"),
    noted(
        "save-video SIZE",
        "saveVideo browser.contextOptions.recordVideo",
        "use browser_start_video, with --caps devtools",
    ),
    noted("", "browser.contextOptions.recordHar", "use browser_network_har, with --caps network"),
    noted("", "browser.contextOptions.screen .strictSelectors .logger", "Tabhand has no such setting"),
    noted(
        "",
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

impl Foreign {
    pub fn flag(&self) -> Option<&'static str> {
        self.usage.split_whitespace().next()
    }

    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = Vec::new();
        for key in self.keys.split_whitespace() {
            let parent = keys.last().filter(|_| key.starts_with('.')).and_then(|last| last.rsplit_once('.'));
            keys.push(format!("{}{key}", parent.map_or("", |(parent, _)| parent)));
        }
        keys
    }
}
