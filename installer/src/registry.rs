//! The Windows registry, behind the few operations that Tabhand needs.

use std::io;

use serde_json::{Map, Value};
#[cfg(windows)]
use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hive {
    User,
    Machine,
}

/// Only the user's own hive is ever written. By default it is that of a system which has none.
pub trait Registry: Send + Sync {
    /// A key's strings and numbers by name, or `None` if there is no such key. The default value's name is empty.
    fn values(&self, _hive: Hive, _key: &str) -> Option<Map<String, Value>> {
        None
    }

    fn set_default(&self, _key: &str, _value: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn remove(&self, _key: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

pub struct OfThisSystem;

#[cfg(windows)]
impl Registry for OfThisSystem {
    fn values(&self, hive: Hive, key: &str) -> Option<Map<String, Value>> {
        let key = if hive == Hive::User { CURRENT_USER } else { LOCAL_MACHINE }.open(key).ok()?;
        let read = |name: &str| key.get_string(name).map(Value::from).or_else(|_| key.get_u32(name).map(Value::from));
        Some(key.values().ok()?.filter_map(|(name, _)| read(&name).ok().map(|value| (name, value))).collect())
    }

    fn set_default(&self, key: &str, value: &str) -> io::Result<()> {
        Ok(CURRENT_USER.create(key)?.set_string("", value)?)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        Ok(CURRENT_USER.remove_tree(key)?)
    }
}

#[cfg(not(windows))]
impl Registry for OfThisSystem {}
