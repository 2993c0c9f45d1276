//! The types of the tools' arguments. A tool's own struct is declared in its row, and named here.

pub use crate::tools::declared::*;

/// Declares argument structs, with the derives and naming that all of them share.
macro_rules! arguments {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, crate::VisitText)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

pub(crate) use arguments;

/// Declares enums whose variants are an argument's allowed strings.
macro_rules! choices {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, crate::VisitText)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )*};
}

arguments! {
    pub struct Nothing {}

    pub struct BatchStep {
        /// Such as browser_click
        pub tool: String,
        pub arguments: Option<serde_json::Map<String, serde_json::Value>>,
    }

    pub struct FormField {
        pub element: Option<String>,
        pub target: String,
        pub name: String,
        pub r#type: FieldType,
        /// Text, an option, true or false
        pub value: String,
    }

    pub struct MouseButton {
        pub button: Option<Button>,
    }

    #[derive(Copy)]
    pub struct Size {
        pub width: u32,
        pub height: u32,
    }

    #[derive(Copy)]
    #[serde(deny_unknown_fields)]
    pub struct Position {
        pub latitude: f64,
        pub longitude: f64,
        /// Metres
        pub accuracy: Option<f64>,
    }

    pub struct ItemList {
        /// Unmask tokens and passwords
        pub reveal: Option<bool>,
    }

    pub struct ItemKey {
        pub key: String,
    }

    pub struct ItemSet {
        pub key: String,
        pub value: String,
    }

    pub struct ToFile {
        pub filename: Option<String>,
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

    /// Each level includes those before it.
    #[derive(PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum ConsoleLevel {
        Error,
        Warning,
        #[default]
        Info,
        Debug,
    }

    #[serde(rename_all = "lowercase")]
    pub enum ReadMode {
        #[default]
        Article,
        Page,
        Tables,
        Links,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Direction {
        Up,
        #[default]
        Down,
        Left,
        Right,
    }

    #[serde(rename_all = "lowercase")]
    pub enum ScrollTo {
        #[default]
        Top,
        Bottom,
        Element,
    }

    #[serde(rename_all = "lowercase")]
    pub enum ImageType {
        #[default]
        Png,
        Jpeg,
        Webp,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Scale {
        #[default]
        Css,
        Device,
    }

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

    #[serde(rename_all = "kebab-case")]
    pub enum RequestPart {
        #[default]
        RequestHeaders,
        RequestBody,
        ResponseHeaders,
        ResponseBody,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Connection {
        #[default]
        Online,
        Offline,
    }

    // `default` undoes an override. The server reads a JSON null as that.
    #[serde(rename_all = "kebab-case")]
    pub enum ColorScheme {
        Light,
        Dark,
        #[default]
        Default,
    }

    #[serde(rename_all = "kebab-case")]
    pub enum ReducedMotion {
        Reduce,
        NoPreference,
        #[default]
        Default,
    }

    #[serde(rename_all = "kebab-case")]
    pub enum ForcedColors {
        Active,
        None,
        #[default]
        Default,
    }

    #[serde(rename_all = "kebab-case")]
    pub enum Contrast {
        More,
        NoPreference,
        #[default]
        Default,
    }

    #[serde(rename_all = "kebab-case")]
    pub enum MediaType {
        Screen,
        Print,
        #[default]
        Default,
    }

    pub enum Throttle {
        #[serde(rename = "3g")]
        ThreeG,
        #[serde(rename = "slow-4g")]
        SlowFourG,
        #[serde(rename = "fast-4g")]
        FastFourG,
        #[default]
        #[serde(rename = "none")]
        None,
    }

    pub enum SameSite {
        Strict,
        #[default]
        Lax,
        None,
    }

    pub enum DataScope {
        #[default]
        #[serde(rename = "cookies")]
        Cookies,
        #[serde(rename = "cache")]
        Cache,
        #[serde(rename = "localStorage")]
        LocalStorage,
        #[serde(rename = "indexedDB")]
        IndexedDb,
        #[serde(rename = "all")]
        All,
    }
}

impl RequestTab {
    /// What `match` asks for, unless it is blank.
    pub fn wanted(&self) -> Option<&str> {
        self.r#match.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }
}

impl ImageType {
    pub fn mime(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Webp => "image/webp",
        }
    }
}

impl TakeScreenshot {
    /// The type that was asked for, else the one that the file name implies.
    pub fn image_type(&self) -> ImageType {
        let name = self.filename.as_deref().unwrap_or_default().to_ascii_lowercase();
        self.r#type.unwrap_or(match name.rsplit('.').next() {
            Some("jpg" | "jpeg") => ImageType::Jpeg,
            Some("webp") => ImageType::Webp,
            _ => ImageType::Png,
        })
    }
}

impl Route {
    pub fn mocks(&self) -> bool {
        self.status.is_some() || self.body.is_some() || self.content_type.is_some()
    }

    /// In how many ways it answers in the server's place. With none, it only edits headers.
    pub fn answers(&self) -> usize {
        [self.mocks(), self.block == Some(true), self.redirect.is_some()].into_iter().filter(|does| *does).count()
    }
}

impl EmulateMedia {
    /// Each override by the name that CSS gives it, the media type first. The value is empty where none is in force.
    pub fn features(&self) -> [(&'static str, String); 5] {
        let word = |choice: serde_json::Value| choice.as_str().filter(|word| *word != "default").unwrap_or("").into();
        [
            ("media", word(serde_json::json!(self.media))),
            ("prefers-color-scheme", word(serde_json::json!(self.color_scheme))),
            ("prefers-reduced-motion", word(serde_json::json!(self.reduced_motion))),
            ("forced-colors", word(serde_json::json!(self.forced_colors))),
            ("prefers-contrast", word(serde_json::json!(self.contrast))),
        ]
    }
}
