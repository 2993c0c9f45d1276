//! The types of the options that are more than a number or a string.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabhand_protocol::args::{ColorScheme, ConsoleLevel, Contrast, ForcedColors, Position, ReducedMotion, Size};
use tabhand_protocol::{Group, OriginPattern, SnapshotMode, listed};

use super::setting::{Item, Setting, Shape, not, text, whole};
use super::{dotenv, suggestion};
use crate::base::textfile::{self, FileError};

pub(super) fn choose<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    let word = value.as_str().unwrap_or_default().trim();
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, choice)| *choice);
    chosen.ok_or_else(|| format!("must be one of {}, {}{}", listed(&names), not(value), suggestion(word, &names)))
}

/// Makes a setting of a type whose values are words.
macro_rules! words {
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageResponses {
    Allow,
    Omit,
    Only,
}

words!(ImageResponses { Self::Allow => "allow", Self::Omit => "omit", Self::Only => "only" });
words!(ColorScheme { Self::Light => "light", Self::Dark => "dark", Self::Default => "no-preference" });
words!(ReducedMotion { Self::Reduce => "reduce", Self::NoPreference => "no-preference" });
words!(ForcedColors { Self::Active => "active", Self::None => "none" });
words!(Contrast { Self::More => "more", Self::NoPreference => "no-preference" });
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

    fn groups() -> impl Iterator<Item = Group> {
        Group::ALL.into_iter().filter(|group| *group != Group::Launched)
    }
}

impl Setting for Capability {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        match Self::CORE.contains(&text(value)?) {
            true => Ok(Self(Group::Default)),
            false => choose(value, &Self::groups().map(|group| (group.name(), Self(group))).collect::<Vec<_>>()),
        }
    }

    fn schema() -> Value {
        json!({ "type": "string", "enum": Self::groups().map(Group::name).chain(Self::CORE).collect::<Vec<_>>() })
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
    const LIST: Shape = Shape::Several;
    const SEPARATORS: &[char] = &[',', ' '];
}

pub(super) const HIDDEN: &str = "<hidden>";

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

/// Names and their values, and the file that they came from.
#[derive(Default)]
pub struct Secrets(pub(super) Vec<(String, String)>, pub(super) Option<PathBuf>);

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
            return pairs.iter().map(pair).collect::<Result<_, _>>().map(|pairs| Self(pairs, None));
        }
        let path = PathBuf::read(value, base)?;
        let pairs = textfile::read(&path)
            .and_then(|text| dotenv::parse(&text).map_err(|(line, cause)| FileError::new(&path, Some(line), cause)));
        pairs.map(|pairs| Self(pairs, Some(path))).map_err(unusable)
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

/// The one version that the config file has had.
#[derive(Debug)]
pub struct FormatVersion;

impl Setting for FormatVersion {
    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        match u32::read(value, base) {
            Ok(1) => Ok(Self),
            Ok(2..) => Err("is that of a newer Tabhand; update this one".into()),
            _ => Err("must be 1".into()),
        }
    }

    fn schema() -> Value {
        json!({ "type": "integer", "enum": [1] })
    }

    fn shown(&self) -> Value {
        1.into()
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

impl Item for Script {
    const LIST: Shape = Shape::Several;
}

impl Setting for Size {
    fn read(value: &Value, _: &Path) -> Result<Self, String> {
        let (width, height) = match value.as_str().and_then(|size| size.split_once(['x', 'X', '×', ','])) {
            Some((width, height)) => (width.into(), height.into()),
            None => (value["width"].clone(), value["height"].clone()),
        };
        let side = |side| whole(&side, 1, 10_000).ok().map(|side| side as u32);
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or_else(|| format!("must be a width and a height up to 10000, such as 1280x720, {}", not(value)))
    }

    fn schema() -> Value {
        let side = json!({ "type": "integer", "minimum": 1, "maximum": 10_000 });
        let sides = json!({ "width": side, "height": side });
        json!({ "type": ["object", "string", "null"], "properties": sides, "required": ["width", "height"] })
    }

    fn shown(&self) -> Value {
        format!("{}x{}", self.width, self.height).into()
    }
}

impl Setting for Position {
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
