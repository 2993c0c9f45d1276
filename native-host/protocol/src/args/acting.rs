//! Arguments of the tools that give a page input.

use std::collections::BTreeMap;

arguments! {
    pub struct Click {
        pub element: Option<String>,
        /// A ref such as e12, or a unique CSS selector
        pub target: String,
        pub double_click: Option<bool>,
        pub button: Option<Button>,
        pub modifiers: Option<Vec<Modifier>>,
    }

    pub struct Hover {
        pub element: Option<String>,
        pub target: String,
    }

    pub struct Drag {
        pub start_element: Option<String>,
        pub start_target: String,
        pub end_element: Option<String>,
        pub end_target: String,
    }

    pub struct DropOn {
        pub element: Option<String>,
        pub target: String,
        pub paths: Option<Vec<String>>,
        /// MIME type to text
        pub data: Option<BTreeMap<String, String>>,
    }

    pub struct Type {
        pub element: Option<String>,
        pub target: String,
        pub text: String,
        /// Press Enter afterwards
        pub submit: Option<bool>,
        /// Key by key, after what is there
        pub slowly: Option<bool>,
    }

    pub struct PressKey {
        /// Such as Enter, a or Control+Shift+K
        pub key: String,
    }

    pub struct SelectOption {
        pub element: Option<String>,
        pub target: String,
        /// Labels or values
        pub values: Vec<String>,
    }

    pub struct FillForm {
        pub fields: Vec<FormField>,
    }

    pub struct FormField {
        pub element: Option<String>,
        pub target: String,
        pub name: String,
        pub r#type: FieldType,
        /// Text, an option, true or false
        pub value: String,
    }

    pub struct FileUpload {
        /// None cancels the chooser
        pub paths: Option<Vec<String>>,
        /// A file input, or what opens its chooser
        pub target: Option<String>,
    }

    pub struct HandleDialog {
        pub accept: bool,
        pub prompt_text: Option<String>,
    }

    pub struct MouseMove {
        pub x: f64,
        pub y: f64,
    }

    pub struct MouseClick {
        pub x: f64,
        pub y: f64,
        pub button: Option<Button>,
        pub click_count: Option<u32>,
        /// Milliseconds between press and release
        pub delay: Option<f64>,
    }

    pub struct MouseDrag {
        pub start_x: f64,
        pub start_y: f64,
        pub end_x: f64,
        pub end_y: f64,
    }

    pub struct MouseButton {
        pub button: Option<Button>,
    }

    pub struct MouseWheel {
        pub delta_x: Option<f64>,
        pub delta_y: Option<f64>,
    }
}

choices! {
    #[serde(rename_all = "lowercase")]
    pub enum Button {
        #[default]
        Left,
        Right,
        Middle,
    }

    pub enum Modifier {
        #[default]
        Alt,
        Control,
        ControlOrMeta,
        Meta,
        Shift,
    }

    #[serde(rename_all = "lowercase")]
    pub enum FieldType {
        #[default]
        Textbox,
        Checkbox,
        Radio,
        Combobox,
        Slider,
    }
}
