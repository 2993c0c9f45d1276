//! Arguments of the tools that get, move and leave tabs, or turn to the person.

use crate::Level;

arguments! {
    pub struct RequestTab {
        /// Shown to the person
        pub reason: String,
        /// Part of the tab's title or URL
        pub r#match: Option<String>,
        pub level: Option<Level>,
        /// The browser profile's name
        pub profile: Option<String>,
    }

    pub struct Tabs {
        pub action: TabsAction,
        /// From the list; default: the current tab
        pub index: Option<u32>,
        /// For new
        pub url: Option<String>,
        /// Bring the tab to the front
        pub show: Option<bool>,
        pub isolated_context: Option<String>,
    }

    pub struct Navigate {
        pub url: String,
    }

    pub struct NavigateBack {
        pub go: Option<Travel>,
    }

    pub struct Resize {
        pub width: u32,
        pub height: u32,
    }

    pub struct WaitForHuman {
        /// What the person should do
        pub reason: String,
        /// Text, or a URL glob, that shows it is done
        pub expect: Option<String>,
        /// Seconds; default 50
        pub time: Option<f64>,
    }

    pub struct PickElement {
        pub reason: String,
    }

    pub struct Batch {
        pub steps: Vec<BatchStep>,
    }

    pub struct BatchStep {
        /// Such as browser_click
        pub tool: String,
        pub arguments: Option<serde_json::Map<String, serde_json::Value>>,
    }
}

choices! {
    #[serde(rename_all = "lowercase")]
    pub enum TabsAction {
        #[default]
        List,
        New,
        Close,
        Select,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Travel {
        #[default]
        Back,
        Forward,
        Reload,
    }
}

impl RequestTab {
    /// What `match` asks for, unless it is blank.
    pub fn wanted(&self) -> Option<&str> {
        self.r#match.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }
}
