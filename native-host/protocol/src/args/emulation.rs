//! Arguments of the tools that make a tab pass for something else.

arguments! {
    pub struct EmulateMedia {
        pub color_scheme: Option<ColorScheme>,
        pub reduced_motion: Option<ReducedMotion>,
        pub forced_colors: Option<ForcedColors>,
        pub contrast: Option<Contrast>,
        pub media: Option<MediaType>,
    }

    pub struct Emulate {
        /// Such as iPhone 15, Pixel 7 or iPad Mini landscape
        pub device: Option<String>,
        pub viewport: Option<Size>,
        pub device_scale_factor: Option<f64>,
        pub is_mobile: Option<bool>,
        pub has_touch: Option<bool>,
        pub user_agent: Option<String>,
        /// Such as de-DE
        pub locale: Option<String>,
        /// Such as Asia/Tokyo
        pub timezone: Option<String>,
        pub geolocation: Option<Position>,
        pub network: Option<Throttle>,
        /// How many times slower, from 1 to 20
        pub cpu_slowdown: Option<f64>,
        /// First undo all emulation
        pub reset: Option<bool>,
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
}

// `default` undoes an override. The server reads a JSON null as that.
choices! {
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
