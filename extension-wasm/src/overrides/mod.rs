//! What agents have put in force in a tab: emulation, network rules, scripts and recorders.
//!
//! Tools change only an agent's [`Wishes`]. The debugger brings each session in line with what [`wanted`] gives,
//! whenever that may have changed. So pausing or ending a grant undoes it all, and a new frame or attachment gets it all.

mod emulation;
mod pattern;
pub mod rules;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tabhand_protocol::args::{Emulate, EmulateMedia};
use tabhand_protocol::{Level, Setup, TabId};

pub use self::pattern::Pattern;
use crate::holdings::{self, Holding};
use crate::{clock, consent, records};

const GUARD: &str = include_str!("../../../extension/page/guard.js");

#[derive(Clone, Default)]
pub struct Wishes {
    pub emulation: Emulate,
    /// The page's zoom when its viewport was set. The override counts pixels before it.
    pub zoom: Option<f64>,
    pub media: EmulateMedia,
    pub offline: bool,
    pub rules: Vec<rules::Rule>,
    /// Each script's id and code.
    pub scripts: Vec<(String, String)>,
    pub scripts_named: u32,
}

impl Wishes {
    pub fn preset(setup: &Setup) -> Self {
        let (emulation, media) = (setup.emulation.clone(), setup.media.clone());
        let scripts =
            setup.init_scripts.iter().enumerate().map(|(index, code)| (format!("init{}", index + 1), code.clone()));
        let emulation = emulation.with_device(&crate::chrome::version()).unwrap_or(emulation);
        Self { emulation, media, scripts: scripts.collect(), ..Self::default() }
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
    pub params: Value,
    /// The command that undoes it.
    pub undo: (&'static str, Value),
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
    /// A setting that another command undoes.
    pub fn switch(&mut self, reach: Reach, method: &'static str, params: Value, undo: &'static str) {
        self.settings.insert(method, Setting { params, undo: (undo, json!({})), reach });
    }

    /// A setting that the same command undoes, with the parameters `normal`.
    pub fn set(&mut self, reach: Reach, method: &'static str, params: Value, normal: Value) {
        if params != normal {
            self.settings.insert(method, Setting { params, undo: (method, normal), reach });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.scripts.is_empty()
    }
}

pub fn wanted(tab: TabId) -> Wanted {
    let mut wanted = Wanted::default();
    for holding in holdings::of_tab(tab) {
        let wishes = holding.wishes.borrow();
        if holding.holds(Level::Act) {
            emulation::want(&wishes, &mut wanted);
        }
        if holding.holds(Level::Full) {
            rules::want(&wishes.rules, &mut wanted);
            let guarded = |(id, code): &(String, String)| {
                let name = js_sys::encode_uri_component(id);
                Script {
                    source: format!("{}\n//# sourceURL=injected/{name}", holding.guarded(Level::Full, code)),
                    world: None,
                }
            };
            wanted.scripts.extend(wishes.scripts.iter().map(guarded));
        }
        if holding.holds(Level::Look) {
            records::want(&holding, &mut wanted);
        }
    }
    wanted
}

impl Holding {
    /// Whether the grant is in force, and allows `level` on some site.
    pub fn holds(&self, level: Level) -> bool {
        let (sites, anywhere) = consent::read(|ledger| ledger.reach(&self.agent.id, self.tab, level, clock::now()));
        anywhere || !sites.is_empty()
    }

    /// `code`, to run only where the grant allows `level`. If it closes the braces around it, the `break` loses its
    /// label, which it cannot guess, and nothing compiles.
    pub fn guarded(&self, level: Level, code: &str) -> String {
        let terms = consent::read(|ledger| {
            let (sites, anywhere) = ledger.reach(&self.agent.id, self.tab, level, clock::now());
            json!({ "sites": sites, "anywhere": anywhere, "never": ledger.settings.never })
        });
        // On one line, so that the code's own line numbers hold.
        let guard: String = GUARD.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let (guard, label) = (guard.trim_end_matches(';'), &self.label);
        format!("if ({guard}({terms})) {label}: {{ (() => {{ {code}\n}})(); break {label}; }}")
    }
}
