//! The Windows registry, behind the few operations that Tabhand needs.

use std::io;
use std::sync::Arc;

use serde_json::{Map, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hive {
    User,
    Machine,
}

impl Hive {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "HKCU",
            Self::Machine => "HKLM",
        }
    }
}

/// Only the user's own hive is ever written.
pub trait Registry: Send + Sync {
    /// A key's strings and numbers by name, or `None` if there is no such key. The default value's name is empty.
    fn values(&self, hive: Hive, key: &str) -> Option<Map<String, Value>>;
    fn set_default(&self, key: &str, value: &str) -> io::Result<()>;
    fn remove(&self, key: &str) -> io::Result<()>;
}

#[cfg(windows)]
pub fn of_this_system() -> Arc<dyn Registry> {
    use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

    struct Windows;

    impl Registry for Windows {
        fn values(&self, hive: Hive, key: &str) -> Option<Map<String, Value>> {
            let key = if hive == Hive::User { CURRENT_USER } else { LOCAL_MACHINE }.open(key).ok()?;
            let read =
                |name: &str| key.get_string(name).map(Value::from).or_else(|_| key.get_u32(name).map(Value::from));
            Some(key.values().ok()?.filter_map(|(name, _)| read(&name).ok().map(|value| (name, value))).collect())
        }

        fn set_default(&self, key: &str, value: &str) -> io::Result<()> {
            Ok(CURRENT_USER.create(key)?.set_string("", value)?)
        }

        fn remove(&self, key: &str) -> io::Result<()> {
            Ok(CURRENT_USER.remove_tree(key)?)
        }
    }

    Arc::new(Windows)
}

#[cfg(not(windows))]
pub fn of_this_system() -> Arc<dyn Registry> {
    struct Absent;

    impl Registry for Absent {
        fn values(&self, _: Hive, _: &str) -> Option<Map<String, Value>> {
            None
        }

        fn set_default(&self, _: &str, _: &str) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn remove(&self, _: &str) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    Arc::new(Absent)
}

#[cfg(test)]
#[derive(Default)]
pub struct InMemory(pub std::sync::Mutex<std::collections::BTreeMap<(Hive, String), Value>>);

#[cfg(test)]
impl Registry for InMemory {
    fn values(&self, hive: Hive, key: &str) -> Option<Map<String, Value>> {
        self.0.lock().unwrap().get(&(hive, key.into()))?.as_object().cloned()
    }

    fn set_default(&self, key: &str, value: &str) -> io::Result<()> {
        self.0.lock().unwrap().insert((Hive::User, key.into()), serde_json::json!({ "": value }));
        Ok(())
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.0.lock().unwrap().remove(&(Hive::User, key.into())).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }
}
