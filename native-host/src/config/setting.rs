//! How an option's type is read from a flag, a variable or the file.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A flag that needs no value.
    Switch,
    One,
    /// One value, which may be left out.
    Optional,
    /// One value each time. Repeats add up, as they do for those below.
    Repeated,
    /// Several values at a time.
    Several,
    /// One value each time, which may look like a flag itself.
    Argument,
}

pub trait Setting: Sized {
    const SHAPE: Shape = Shape::One;
    /// The shape of a list of these.
    const LIST: Shape = Shape::Repeated;
    /// What parts the items of such a list in one string. Without any, only a variable is parted, at semicolons.
    const SEPARATORS: &[char] = &[];
    /// The value of an option that has no default and was not given.
    const UNSET: Option<Self> = None;

    /// Flags and variables give strings. A relative path starts from `base`. The error completes "`--flag` …".
    fn read(value: &Value, base: &Path) -> Result<Self, String>;

    fn schema() -> Value {
        json!({ "type": "string" })
    }

    /// What `browser_get_config` may show.
    fn shown(&self) -> Value;
}

/// Implements [`Setting`] from its constants, its schema, and its other two methods as closures.
macro_rules! setting {
    ($type:ty; $(const $name:ident: $kind:ty = $constant:expr;)* $(schema $schema:tt;)?
     read |$value:pat_param, $base:pat_param| $read:expr; shown |$this:pat_param| $shown:expr;) => {
        impl Setting for $type {
            $(const $name: $kind = $constant;)*

            fn read($value: &Value, $base: &Path) -> Result<Self, String> {
                $read
            }

            $(fn schema() -> Value {
                json!($schema)
            })?

            fn shown(&self) -> Value {
                let $this = self;
                json!($shown)
            }
        }
    };
}

pub(super) use setting;

pub fn text(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| "must be a string".into())
}

/// Names a wrong value.
pub fn not(value: &Value) -> String {
    format!("not {}", tabhand_protocol::clip(&value.to_string(), 60))
}

impl<T: Setting> Setting for Option<T> {
    const SHAPE: Shape = T::SHAPE;
    const UNSET: Option<Self> = Some(None);

    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        T::read(value, base).map(Some)
    }

    fn schema() -> Value {
        T::schema()
    }

    fn shown(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::shown)
    }
}

impl<T: Setting> Setting for Vec<T> {
    const SHAPE: Shape = T::LIST;
    const UNSET: Option<Self> = Some(Self::new());

    fn read(value: &Value, base: &Path) -> Result<Self, String> {
        let parts: Vec<&str> = match value {
            Value::Array(items) => {
                items.iter().map(Value::as_str).collect::<Option<_>>().ok_or("must be a list of strings")?
            }
            Value::String(joined) => joined.split(';').collect(),
            _ => return Err("must be a list of strings".into()),
        };
        let items = parts.iter().flat_map(|part| part.split(T::SEPARATORS)).map(str::trim);
        items.filter(|item| !item.is_empty()).map(|item| T::read(&item.into(), base)).collect()
    }

    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }

    fn shown(&self) -> Value {
        self.iter().map(T::shown).collect()
    }
}

/// What a word for yes or no means.
pub fn truth(value: &Value) -> Option<bool> {
    match &*value.as_str().map_or_else(|| value.to_string(), |word| word.trim().to_lowercase()) {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

setting! { bool;
    const SHAPE: Shape = Shape::Switch;
    const UNSET: Option<Self> = Some(false);
    schema { "type": "boolean" };
    read |value, _| truth(value).ok_or_else(|| format!("must be true or false, {}", not(value)));
    shown |is_on| is_on;
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

pub fn whole(value: &Value, least: u64, most: u64) -> Result<u64, String> {
    let number = number(value).filter(|n| n.fract() == 0.0 && (least as f64..=most as f64).contains(n));
    number.map(|n| n as u64).ok_or_else(|| format!("must be a whole number from {least} to {most}, {}", not(value)))
}

macro_rules! whole_numbers {
    ($($type:ty: $most:expr),*) => {$(
        setting! { $type;
            schema { "type": "integer", "minimum": 0, "maximum": $most };
            read |value, _| whole(value, 0, $most).map(|number| number as Self);
            shown |number| number;
        }
    )*};
}

whole_numbers!(u16: u64::from(u16::MAX), u32: u64::from(u32::MAX), u64: 1_u64 << 53);

setting! { f64;
    schema { "type": "number", "exclusiveMinimum": 0 };
    read |value, _| number(value).filter(|n| *n > 0.0).ok_or(format!("must be a number above 0, {}", not(value)));
    shown |number| number;
}

setting! { String;
    const LIST: Shape = Shape::Several;
    const SEPARATORS: &[char] = &[',', ' '];
    read |value, _| Some(text(value)?.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("is empty".into());
    shown |text| text;
}

setting! { PathBuf;
    // MCP clients start no shell, so nothing else would expand `~`.
    read |value, base| {
        let given = value.as_str().filter(|path| !path.is_empty()).ok_or("must be a path")?;
        let path = match (Path::new(given).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => base.join(given),
        };
        std::path::absolute(path).map_err(|error| format!("cannot be resolved: {error}"))
    };
    shown |path| path.to_string_lossy();
}
