//! Arguments of the tools for scripts, records, checks and a page's own tools.

use super::{FieldType, Size};

arguments! {
    pub struct ToFile {
        pub filename: Option<String>,
    }

    pub struct InjectScript {
        /// Runs as the body of a function
        pub code: String,
        /// Replaces the script that has this id
        pub script_id: Option<String>,
    }

    pub struct RemoveScript {
        pub script_id: String,
    }

    pub struct Highlight {
        pub element: Option<String>,
        pub target: String,
        /// CSS for the outline, such as outline: 2px dashed red
        pub style: Option<String>,
    }

    pub struct HideHighlight {
        pub element: Option<String>,
        /// Default: every highlight
        pub target: Option<String>,
    }

    pub struct StartVideo {
        pub filename: Option<String>,
        pub size: Option<Size>,
        /// Default 25
        pub fps: Option<u32>,
        /// Draw where your mouse is
        pub cursor: Option<bool>,
    }

    pub struct GenerateLocator {
        pub element: Option<String>,
        pub target: String,
    }

    pub struct VerifyElement {
        pub role: String,
        pub accessible_name: String,
    }

    pub struct VerifyText {
        pub text: String,
    }

    pub struct VerifyList {
        pub element: Option<String>,
        pub target: String,
        pub items: Vec<String>,
    }

    pub struct VerifyValue {
        pub r#type: FieldType,
        pub element: Option<String>,
        pub target: String,
        /// For a checkbox or radio, true or false
        pub value: String,
    }

    pub struct CallPageTool {
        pub name: String,
        pub input: Option<serde_json::Map<String, serde_json::Value>>,
    }
}
