//! What should be in force in a tab, as the commands that apply and undo it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Command;
use super::level::Setup;

/// A command that needs [`Setup`], whichever it is.
#[derive(Debug, Clone, PartialEq)]
pub struct SetupCommand {
    pub(in crate::gate) method: &'static str,
    pub(in crate::gate) params: Value,
}

impl<C: Command<Needs = Setup>> From<C> for SetupCommand {
    fn from(command: C) -> Self {
        Self { method: C::METHOD, params: command.params() }
    }
}

/// How far into a tab a setting must be sent. Each includes the next.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Tab,
    Frames,
    Workers,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub apply: SetupCommand,
    pub undo: SetupCommand,
    pub reach: Reach,
}

/// A script for each new document: in the page's own world, or in a named one.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    pub source: String,
    pub world: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Wanted {
    /// By the command that puts each in force.
    pub settings: BTreeMap<&'static str, Setting>,
    pub scripts: Vec<Script>,
}

impl Wanted {
    /// Wants `apply`, unless it is the same as `undo`.
    pub fn set(&mut self, reach: Reach, apply: impl Into<SetupCommand>, undo: impl Into<SetupCommand>) {
        let (apply, undo) = (apply.into(), undo.into());
        if apply != undo {
            self.settings.insert(apply.method, Setting { apply, undo, reach });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.scripts.is_empty()
    }
}
