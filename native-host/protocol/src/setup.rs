//! The options that hold for all of one agent's calls, as the worker needs them.

use serde::{Deserialize, Serialize};

use crate::OriginLists;
use crate::args::{ConsoleLevel, Emulate, EmulateMedia};

/// None of it can widen what the person allowed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub origins: OriginLists,
    /// The scripts' sources.
    pub init_scripts: Vec<String>,
    pub test_id_attribute: String,
    pub console_level: ConsoleLevel,
    pub snapshot_mode: SnapshotMode,
    pub snapshot_boxes: bool,
    /// What the agent's tabs emulate from the start.
    pub emulation: Emulate,
    pub media: EmulateMedia,
    /// Whether replies need a locator for each element that was acted on.
    pub locators: bool,
    /// Whether the agent may ask for `file:` pages.
    pub file_urls: bool,
    pub tabs: TabLimits,
}

/// Whether a reply shows the page after an action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotMode {
    #[default]
    Full,
    None,
}

/// Limits on the tabs that an agent opens. 0 lifts one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabLimits {
    pub most: u32,
    pub idle_ms: u32,
}
