//! The types of the options for a launched browser.

use std::path::Path;

use serde_json::{Value, json};
use tabhand_installer::{BROWSERS, Browser};

use super::setting::{Setting, Shape, not, setting, text};
use super::values::{HIDDEN, Hidden, choose};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LaunchName {
    Off,
    OfWorkspace,
    Named(String),
}

setting! { LaunchName;
    const SHAPE: Shape = Shape::Optional;
    schema { "type": ["boolean", "string"], "pattern": "^[a-zA-Z0-9_.-]{1,80}$" };
    read |value, _| {
        if let Some(on) = value.as_bool().or_else(|| value.as_str()?.parse().ok()) {
            return Ok(if on { Self::OfWorkspace } else { Self::Off });
        }
        let name = text(value)?;
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        match plain && name.len() <= 80 && !name.trim_matches('.').is_empty() {
            true => Ok(Self::Named(name.to_owned())),
            false => Err(format!("must be a name of at most 80 letters, digits, _, . and -, {}", not(value))),
        }
    };
    shown |launch| match launch {
        Self::Named(name) => json!(name),
        other => json!(*other == Self::OfWorkspace),
    };
}

pub const OTHER_ENGINES: &str = "Tabhand is an extension for Chrome and the browsers built on Chromium. Use chrome, \
                                 chromium or msedge";

setting! { &'static Browser;
    read |value, _| {
        let name = text(value)?.trim().to_lowercase().replace("msedge", "edge");
        if ["firefox", "webkit", "safari"].iter().any(|engine| name.contains(engine)) {
            return Err(format!("cannot be {value}: {OTHER_ENGINES}"));
        }
        choose(&name.into(), BROWSERS.iter().map(|browser| (browser.name, browser)))
    };
    shown |browser| browser.name;
}

#[derive(Debug, Clone)]
pub struct BrowserArg(pub String);

setting! { BrowserArg;
    const LIST: Shape = Shape::Argument;
    read |value, _| {
        let argument = text(value)?;
        let switch = argument.trim_start_matches(['-', '/']).split('=').next().unwrap_or_default().to_lowercase();
        // Another folder would put the extension that asks nothing into a profile that Tabhand did not make.
        match &*switch {
            "user-data-dir" | "profile-directory" | "remote-debugging-pipe" | "" => {
                Err(format!("cannot hold --{switch}: Tabhand chooses the profile. Use --user-data-dir or --launch"))
            }
            _ => Ok(Self(argument.to_owned())),
        }
    };
    // An argument's value may hold a password.
    shown |Self(given)| given.split_once('=').map_or_else(|| given.clone(), |(switch, _)| format!("{switch}={HIDDEN}"));
}

#[derive(Debug, Clone)]
pub struct Proxy {
    /// With no user or password.
    pub server: String,
    pub login: Option<(String, Hidden)>,
}

setting! { Proxy;
    read |value, _| {
        let given = text(value)?.trim();
        let url = url::Url::parse(&if given.contains("://") { given.to_owned() } else { format!("http://{given}") });
        let url =
            url.ok().filter(|url| url.has_host() && ["http", "https", "socks4", "socks5"].contains(&url.scheme()));
        let url = url.ok_or("must be an http, https, socks4 or socks5 address, such as http://proxy.example:3128")?;
        let decoded = |part| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = (decoded(url.username()), Hidden(decoded(url.password().unwrap_or_default())));
        let server = format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort]);
        Ok(Self { server, login: Some(login).filter(|(user, _)| !user.is_empty()) })
    };
    shown |proxy| proxy.server;
}

/// Each by its name in Playwright, with its name in the debugging protocol.
const PERMISSIONS: [(&str, &str); 18] = [
    ("accelerometer", "sensors"),
    ("ambient-light-sensor", "sensors"),
    ("background-sync", "backgroundSync"),
    ("camera", "videoCapture"),
    ("clipboard-read", "clipboardReadWrite"),
    ("clipboard-write", "clipboardSanitizedWrite"),
    ("geolocation", "geolocation"),
    ("gyroscope", "sensors"),
    ("local-fonts", "localFonts"),
    ("local-network-access", "localNetworkAccess"),
    ("magnetometer", "sensors"),
    ("microphone", "audioCapture"),
    ("midi", "midi"),
    ("midi-sysex", "midiSysex"),
    ("notifications", "notifications"),
    ("payment-handler", "paymentHandler"),
    ("screen-wake-lock", "wakeLockScreen"),
    ("storage-access", "storageAccess"),
];

#[derive(Debug, Clone, Copy)]
pub struct Permission {
    name: &'static str,
    pub in_protocol: &'static str,
}

setting! { Permission;
    const LIST: Shape = Shape::Several;
    const SEPARATORS: &[char] = &[',', ' '];
    schema { "type": "string", "enum": PERMISSIONS.map(|(name, _)| name) };
    read |value, _| choose(value, PERMISSIONS.map(|(name, in_protocol)| (name, Self { name, in_protocol })));
    shown |permission| permission.name;
}
