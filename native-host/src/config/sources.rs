//! Where an option's value comes from: a flag, else a variable, else the file, else its default.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Map, Value};
use tabhand_protocol::quote;

use super::flags::Flags;
use super::options::{Declared, OPTIONS};
use super::setting::{Setting, Shape, truth};
use super::unsupported::{self, UNSUPPORTED, Verdict};
use super::values::FormatVersion;
use super::{ConfigError, suggestion};
use crate::base::textfile::JsonFile;

/// Each beats those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    Default,
    #[strum(to_string = "config file")]
    File,
    Variable,
    Flag,
}

pub struct Sources<'a> {
    flags: &'a Flags,
    variables: HashMap<String, String>,
    /// With its folder.
    file: Option<(JsonFile, PathBuf)>,
    pub notes: Vec<String>,
}

impl<'a> Sources<'a> {
    pub fn gather(flags: &'a Flags, mut variables: HashMap<String, String>) -> Result<Self, ConfigError> {
        variables.retain(|_, value| !value.trim().is_empty());
        let mut notes = unread_variables(&variables);
        for other in UNSUPPORTED {
            if let Some(flag) = other.flag.map(|flag| flag.name).filter(|name| flags.0.contains_key(*name)) {
                notes.push(judge(other.verdict, &format!("--{flag}")).map_err(ConfigError::Given)?);
            }
        }
        let mut file = None;
        if let Some(given) = flags.0.get("config").and_then(|paths| paths.last()).or(variables.get("TABHAND_CONFIG")) {
            let path = PathBuf::read(&given.as_str().into(), Path::new(""))
                .map_err(|problem| ConfigError::Given(format!("--config {problem}")))?;
            let read = JsonFile::read(&path)?;
            // Before the keys, of which a later format has others.
            if let Some(version) = read.value.get("version").filter(|version| !version.is_null()) {
                FormatVersion::read(version, &path)
                    .map_err(|why| read.error(&["version"], format!("version {why}")))?;
            }
            match &read.value {
                Value::Object(object) => check_keys(&read, &[], object, &mut notes)?,
                Value::Null => notes.push(format!("{} is empty", path.display())),
                _ => return Err(read.error(&[""], "the file must hold one JSON object").into()),
            }
            file = Some((read, path.parent().map(Path::to_owned).unwrap_or_default()));
        }
        Ok(Self { flags, variables, file, notes })
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|(file, _)| file.path.clone())
    }

    /// Adds what may be shown of the value to `shown`.
    pub fn resolve<T: Setting>(&self, option: &Declared, shown: &mut Vec<(Value, Origin)>) -> Result<T, ConfigError> {
        let read = |name: String, value: Value| {
            T::read(&value, Path::new("")).map_err(|problem| ConfigError::Given(format!("{name} {problem}")))
        };
        let steps: Vec<_> = option.key.split('.').collect();
        let in_file = self.file.as_ref().and_then(|(file, folder)| {
            let value = steps.iter().try_fold(&file.value, |value, step| value.get(step))?;
            (!value.is_null()).then_some((file, folder, value))
        });
        let (value, origin) = if let Some(values) = option.flag.and_then(|flag| self.flags.0.get(flag.name)) {
            let is_list = matches!(T::SHAPE, Shape::Repeated | Shape::Several | Shape::Argument);
            let value = if is_list { values.clone().into() } else { values.last().cloned().into() };
            (read(option.name(), value)?, Origin::Flag)
        } else if let Some((name, value)) = option.variable().and_then(|name| self.variables.get_key_value(&name)) {
            let value = Value::from(value.as_str());
            // Any word but one for no switches it on.
            let value = if T::SHAPE == Shape::Switch { (truth(&value) != Some(false)).into() } else { value };
            (read(name.clone(), value)?, Origin::Variable)
        } else if let Some((file, folder, value)) = in_file {
            let wrong = |problem| file.error(&steps, format!("{} {problem}", option.key));
            (T::read(value, folder).map_err(wrong)?, Origin::File)
        } else {
            (T::UNSET.map_or_else(|| read(option.name(), option.default.into()), Ok)?, Origin::Default)
        };
        shown.push((value.shown(), origin));
        Ok(value)
    }
}

/// The note for an option that is ignored, or the reason for one that is refused.
fn judge(verdict: Verdict, name: &str) -> Result<String, String> {
    match verdict {
        Verdict::Noted(note) => Ok(format!("{name} has no effect: {note}")),
        Verdict::Refused(reason) => Err(format!("{name} is not supported. {reason}")),
    }
}

/// A guard that is set under a name that nothing reads must not pass in silence.
fn unread_variables(variables: &HashMap<String, String>) -> Vec<String> {
    let known: Vec<_> = OPTIONS.iter().filter_map(Declared::variable).chain(["TABHAND_CONFIG".into()]).collect();
    let note = |name: &String| {
        let meant = suggestion(&name.replace("PLAYWRIGHT_MCP_", "TABHAND_"), &known);
        let theirs = name.starts_with("PLAYWRIGHT_MCP_");
        let ours = known.contains(name) || ["TABHAND_HOME", "TABHAND_LOG"].contains(&&**name);
        (theirs || (!ours && !meant.is_empty())).then(|| format!("the variable {name} is not read{meant}"))
    };
    variables.keys().filter_map(note).sorted().collect()
}

fn check_keys(
    file: &JsonFile,
    within: &[&str],
    object: &Map<String, Value>,
    notes: &mut Vec<String>,
) -> Result<(), ConfigError> {
    let own = || OPTIONS.iter().map(|option| option.key).filter(|key| !key.is_empty());
    for (name, value) in object.iter().filter(|(name, _)| !name.starts_with(['$', '/', '_'])) {
        let steps = [within, &[name]].concat();
        let key = steps.join(".");
        if name.contains('.') {
            return Err(file.error(&steps, format!("write {} as objects within objects", quote(&key))).into());
        } else if own().any(|known| known == key) {
            continue;
        }
        let is_group = own().any(|known| known.strip_prefix(&key).is_some_and(|rest| rest.starts_with('.')));
        match (UNSUPPORTED.iter().find(|other| other.keys().contains(&key)), value) {
            (Some(_), _) if unsupported::is_already_so(name, value) => {}
            (Some(other), _) => notes.push(judge(other.verdict, &key).map_err(|why| file.error(&steps, why))?),
            (None, Value::Object(inner)) if is_group => check_keys(file, &steps, inner, notes)?,
            (None, Value::Null) if is_group => {}
            _ if is_group => return Err(file.error(&steps, format!("{key} must be an object")).into()),
            _ => {
                return Err(file.error(&steps, format!("there is no key {}{}", quote(&key), meant(&key, name))).into());
            }
        }
    }
    Ok(())
}

/// The key that was meant: one that is spelled alike, or one of this name in another place.
fn meant(key: &str, name: &str) -> String {
    let whole =
        OPTIONS.iter().map(|option| option.key.to_owned()).chain(UNSUPPORTED.iter().flat_map(|other| other.keys()));
    let with_groups = |key: String| {
        let groups: Vec<_> = key.match_indices('.').map(|(at, _)| key[..at].to_owned()).collect();
        groups.into_iter().chain([key])
    };
    let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    let named = |option: &&Declared| {
        let names = [option.flag.map(|flag| flag.name), option.key.rsplit('.').next()];
        !option.key.is_empty() && names.into_iter().flatten().any(|known| plain(known) == plain(name))
    };
    let alike = suggestion(key, &whole.flat_map(with_groups).collect::<Vec<_>>());
    let elsewhere = OPTIONS.iter().find(named).filter(|_| alike.is_empty());
    elsewhere.map_or(alike, |option| format!("; did you mean {}?", option.key))
}
