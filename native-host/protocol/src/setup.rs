//! The options that hold for all of one agent's calls, as the worker needs them.

use serde::{Deserialize, Serialize};

use crate::OriginLists;
use crate::args::{ConsoleLevel, Emulate, EmulateMedia, Position, Size};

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
    pub context: ContextOptions,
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

/// What an agent's tabs emulate. The names and values are those of Playwright's context options.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextOptions {
    pub device: Option<String>,
    /// Width and height.
    pub viewport: Option<(u32, u32)>,
    pub user_agent: Option<String>,
    pub device_scale_factor: Option<f64>,
    pub is_mobile: Option<bool>,
    pub has_touch: Option<bool>,
    pub locale: Option<String>,
    pub timezone_id: Option<String>,
    pub color_scheme: Option<String>,
    pub reduced_motion: Option<String>,
    pub forced_colors: Option<String>,
    pub contrast: Option<String>,
    pub geolocation: Option<Geolocation>,
}

impl ContextOptions {
    /// The same as arguments of the emulation tools.
    pub fn emulation(&self) -> (Emulate, EmulateMedia) {
        let Self { device, user_agent, device_scale_factor, is_mobile, has_touch, locale, .. } = self.clone();
        let emulation = Emulate {
            device,
            user_agent,
            device_scale_factor,
            is_mobile,
            has_touch,
            locale,
            viewport: self.viewport.map(|(width, height)| Size { width, height }),
            timezone: self.timezone_id.clone(),
            geolocation: self.geolocation.map(|Geolocation { latitude, longitude, accuracy }| Position {
                latitude,
                longitude,
                accuracy,
            }),
            ..Emulate::default()
        };
        fn choice<T: serde::de::DeserializeOwned>(word: &Option<String>) -> Option<T> {
            serde_json::from_value(word.as_deref()?.into()).ok()
        }
        let media = EmulateMedia {
            color_scheme: choice(&self.color_scheme),
            reduced_motion: choice(&self.reduced_motion),
            forced_colors: choice(&self.forced_colors),
            contrast: choice(&self.contrast),
            media: None,
        };
        (emulation, media)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
    pub accuracy: Option<f64>,
}

/// Limits on the tabs that an agent opens. 0 lifts one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabLimits {
    pub most: u32,
    pub idle_ms: u32,
}
