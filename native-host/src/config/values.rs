//! The types of the options that are more than a number or a string.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabhand_installer::{BROWSERS, Browser};
use tabhand_protocol::args::ConsoleLevel;
use tabhand_protocol::{Geolocation, Group, OriginPattern, SnapshotMode, listed};

use super::setting::{Item, Setting, not, text, whole};
use super::{dotenv, suggestion};
use crate::textfile::{self, FileError};

fn choose<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    let word = value.as_str().unwrap_or_default().trim();
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, choice)| *choice);
    chosen.ok_or_else(|| format!("must be one of {}, {}{}", listed(&names), not(value), suggestion(word, &names)))
}

/// Makes a setting of a type whose values are words. The first form also declares the type.
macro_rules! words {
    ($type:ident = $($variant:ident $word:literal)|*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $type { $($variant),* }
        words!($type { $(Self::$variant => $word),* });
    };
    ($type:ty { $($choice:expr => $word:literal),* }) => {
        impl Setting for $type {
            fn read(value: &Value, _: &Path) -> Result<Self, String> {
                choose(value, &[$(($word, $choice)),*])
            }

            fn schema() -> Value {
                json!({ "type": "string", "enum": [$($word),*] })
            }

            fn shown(&self) -> Value {
                json!([$(($word, $choice)),*].iter().find(|(_, choice)| choice == self).map(|(word, _)| word))
            }
        }
    };
}

words!(ImageResponses = Allow "allow" | Omit "omit" | Only "only");
words!(ColorScheme = Light "light" | Dark "dark" | NoPreference "no-preference");
words!(ReducedMotion = Reduce "reduce" | NoPreference "no-preference");
words!(ForcedColors = Active "active" | None "none");
words!(Contrast = More "more" | NoPreference "no-preference");
words!(SnapshotMode { Self::Full => "full", Self::None => "none" });
words!(ConsoleLevel { Self::Error => "error", Self::Warning => "warning", Self::Info => "info", Self::Debug => "debug" });

/// A language that Playwright code is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    TypeScript,
    Python,
    Java,
    CSharp,
}

words!(Option<Language> {
    Some(Language::TypeScript) => "typescript",
    Some(Language::Python) => "python",
    Some(Language::Java) => "java",
    Some(Language::CSharp) => "csharp",
    None => "none"
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Capability(pub Group);

impl Capability {
    /// Playwright MCP's names for what is always on.
    const CORE: [&str; 5] = ["core", "core-navigation", "core-tabs", "core-input", "core-install"];
}

impl Setting for Capability {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        match Self::CORE.contains(&text(value)?) {
            true => Ok(Self(Group::Default)),
            false => choose(value, &Group::ALL.map(|group| (group.name(), Self(group)))),
        }
    }

    fn schema() -> Value {
        json!({ "type": "string", "enum": Group::ALL.map(Group::name).iter().chain(&Self::CORE).collect::<Vec<_>>() })
    }

    fn shown(&self) -> Value {
        self.0.name().into()
    }
}

impl Item for Capability {
    const SEPARATORS: &[char] = &[',', ' '];
}

impl Setting for OriginPattern {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        Self::parse(text(value)?).map_err(|error| format!("cannot hold {value}: {error}"))
    }

    fn shown(&self) -> Value {
        json!(self)
    }
}

impl Item for OriginPattern {
    const SEPARATORS: &[char] = &[';', ',', ' ', '\n'];
}

#[derive(Debug)]
pub struct AtLeast<const LEAST: u32>(pub u32);

impl<const LEAST: u32> Setting for AtLeast<LEAST> {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        whole(value, LEAST.into(), u32::MAX.into()).map(|number| Self(number as u32))
    }

    fn schema() -> Value {
        json!({ "type": "integer", "minimum": LEAST })
    }

    fn shown(&self) -> Value {
        self.0.into()
    }
}

#[derive(Debug, Clone)]
pub struct Word(pub String);

impl Setting for Word {
    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        String::read(value, base).map(Self)
    }

    fn shown(&self) -> Value {
        json!(self.0)
    }
}

impl Item for Word {
    const SEPARATORS: &[char] = &[',', ' '];
}

const HIDDEN: &str = "<hidden>";

/// A string that is never shown.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hidden(pub String);

impl fmt::Debug for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Setting for Hidden {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        Ok(Self(text(value)?.to_owned()))
    }

    fn shown(&self) -> Value {
        HIDDEN.into()
    }
}

/// Names and their values.
#[derive(Default)]
pub struct Secrets(pub(super) Vec<(String, String)>);

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.shown())
    }
}

impl Setting for Secrets {
    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        if let Value::Object(pairs) = value {
            let pair = |(name, value): (&String, &Value)| match value {
                Value::String(value) => Ok((name.clone(), value.clone())),
                _ => Err(format!("must give {name} a string")),
            };
            return pairs.iter().map(pair).collect::<Result<_, _>>().map(Self);
        }
        let path = PathBuf::read(value, base)?;
        let pairs = textfile::read(&path)
            .and_then(|text| dotenv::parse(&text).map_err(|(line, cause)| FileError::new(&path, Some(line), cause)));
        pairs.map(Self).map_err(unusable)
    }

    fn schema() -> Value {
        json!({ "type": ["object", "string"], "additionalProperties": { "type": "string" } })
    }

    fn unset() -> Option<Self> {
        Some(Self::default())
    }

    fn shown(&self) -> Value {
        self.0.iter().map(|(name, _)| (name.clone(), HIDDEN)).collect()
    }
}

fn unusable(error: FileError) -> String {
    format!("names a file that cannot be used: {error}")
}

#[derive(Debug)]
pub struct Script {
    path: PathBuf,
    pub source: String,
}

impl Setting for Script {
    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        let path = PathBuf::read(value, base)?;
        Ok(Self { source: textfile::read(&path).map_err(unusable)?, path })
    }

    fn shown(&self) -> Value {
        self.path.shown()
    }
}

impl Item for Script {}

#[derive(Debug, Clone, Copy)]
pub struct Viewport(pub u32, pub u32);

impl Setting for Viewport {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let (width, height) = match value.as_str().and_then(|size| size.split_once(['x', 'X', '×', ','])) {
            Some((width, height)) => (width.into(), height.into()),
            None => (value["width"].clone(), value["height"].clone()),
        };
        let side = |side| whole(&side, 1, 10_000).ok().map(|side| side as u32);
        let size = side(width).zip(side(height)).map(|(width, height)| Self(width, height));
        size.ok_or_else(|| format!("must be a width and a height up to 10000, such as 1280x720, {}", not(value)))
    }

    fn schema() -> Value {
        let side = json!({ "type": "integer", "minimum": 1, "maximum": 10_000 });
        let sides = json!({ "width": side, "height": side });
        json!({ "type": ["object", "string", "null"], "properties": sides, "required": ["width", "height"] })
    }

    fn shown(&self) -> Value {
        format!("{}x{}", self.0, self.1).into()
    }
}

impl Setting for Geolocation {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let place = Self::deserialize(value).map_err(|error| format!("is not a position: {error}"))?;
        let on_earth = place.latitude.abs() <= 90.0 && place.longitude.abs() <= 180.0;
        on_earth.then_some(place).ok_or_else(|| "must have a latitude within 90 and a longitude within 180".into())
    }

    fn schema() -> Value {
        let number = json!({ "type": "number" });
        let properties = json!({ "latitude": number, "longitude": number, "accuracy": number });
        json!({ "type": "object", "properties": properties, "required": ["latitude", "longitude"] })
    }

    fn shown(&self) -> Value {
        json!(self)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LaunchName {
    Off,
    OfWorkspace,
    Named(String),
}

impl Setting for LaunchName {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        if let Some(on) = value.as_bool().or_else(|| value.as_str()?.parse().ok()) {
            return Ok(if on { Self::OfWorkspace } else { Self::Off });
        }
        let name = text(value)?;
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        match plain && name.len() <= 80 && !name.trim_matches('.').is_empty() {
            true => Ok(Self::Named(name.to_owned())),
            false => Err(format!("must be a name of at most 80 letters, digits, _, . and -, {}", not(value))),
        }
    }

    fn schema() -> Value {
        json!({ "type": ["boolean", "string"], "pattern": "^[a-zA-Z0-9_.-]{1,80}$" })
    }

    fn shown(&self) -> Value {
        match self {
            Self::Named(name) => json!(name),
            other => json!(*other == Self::OfWorkspace),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct BrowserName(pub &'static Browser);

pub const OTHER_ENGINES: &str = "Tabhand is an extension for Chrome and the browsers built on Chromium. Use chrome, \
                                 chromium or msedge";

impl Setting for BrowserName {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let name = text(value)?.trim().to_lowercase().replace("msedge", "edge");
        if ["firefox", "webkit", "safari"].iter().any(|engine| name.contains(engine)) {
            return Err(format!("cannot be {value}: {OTHER_ENGINES}"));
        }
        choose(&name.into(), &BROWSERS.iter().map(|browser| (browser.name, Self(browser))).collect::<Vec<_>>())
    }

    fn shown(&self) -> Value {
        self.0.name.into()
    }
}

#[derive(Debug, Clone)]
pub struct BrowserArg(pub String);

impl Setting for BrowserArg {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let argument = text(value)?;
        let switch = argument.trim_start_matches(['-', '/']).split('=').next().unwrap_or_default().to_lowercase();
        // Another folder would put the extension that asks nothing into a profile that Tabhand did not make.
        match &*switch {
            "user-data-dir" | "profile-directory" | "remote-debugging-pipe" | "" => {
                Err(format!("cannot hold --{switch}: Tabhand chooses the profile. Use --user-data-dir or --launch"))
            }
            _ => Ok(Self(argument.to_owned())),
        }
    }

    /// An argument's value may hold a password.
    fn shown(&self) -> Value {
        self.0.split_once('=').map_or_else(|| self.0.clone(), |(switch, _)| format!("{switch}={HIDDEN}")).into()
    }
}

impl Item for BrowserArg {}

#[derive(Debug, Clone)]
pub struct Proxy {
    /// With no user or password.
    pub server: String,
    pub login: Option<(String, Hidden)>,
}

impl Setting for Proxy {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let given = text(value)?.trim();
        let url = url::Url::parse(&if given.contains("://") { given.to_owned() } else { format!("http://{given}") });
        let url =
            url.ok().filter(|url| url.has_host() && ["http", "https", "socks4", "socks5"].contains(&url.scheme()));
        let url = url.ok_or("must be an http, https, socks4 or socks5 address, such as http://proxy.example:3128")?;
        let decoded = |part| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = (decoded(url.username()), Hidden(decoded(url.password().unwrap_or_default())));
        let server = format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort]);
        Ok(Self { server, login: Some(login).filter(|(user, _)| !user.is_empty()) })
    }

    fn shown(&self) -> Value {
        json!(self.server)
    }
}
