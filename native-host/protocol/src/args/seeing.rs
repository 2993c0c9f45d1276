//! Arguments of the tools that read a page.

arguments! {
    pub struct Snapshot {
        /// Only this element
        pub target: Option<String>,
        /// Continue at a [from=…] mark, or at "start"
        pub from: Option<String>,
        pub depth: Option<u32>,
        /// Only controls and headings
        pub interactive: Option<bool>,
        /// Add [box=x,y,width,height]
        pub boxes: Option<bool>,
        pub filename: Option<String>,
    }

    pub struct Find {
        /// Ignores case
        pub text: Option<String>,
        /// pattern or /pattern/i
        pub regex: Option<String>,
        pub max_results: Option<u32>,
        pub filename: Option<String>,
    }

    pub struct Read {
        pub target: Option<String>,
        pub mode: Option<ReadMode>,
        /// Continue at this character
        pub offset: Option<u32>,
        pub filename: Option<String>,
    }

    pub struct Scroll {
        /// A scrollable region, or something in it
        pub target: Option<String>,
        pub direction: Option<Direction>,
        /// Pixels; default: most of a screen
        pub amount: Option<f64>,
        pub to: Option<ScrollTo>,
    }

    pub struct Paginate {
        /// CSS selector of the items; default: detected
        pub items: Option<String>,
        /// Ref or selector of the next control; default: detected
        pub next: Option<String>,
        /// Default 10
        pub max_pages: Option<u32>,
        pub filename: Option<String>,
    }

    pub struct TakeScreenshot {
        pub element: Option<String>,
        pub target: Option<String>,
        pub r#type: Option<ImageType>,
        pub filename: Option<String>,
        pub full_page: Option<bool>,
        pub scale: Option<Scale>,
        /// Draw refs on the controls
        pub labels: Option<bool>,
    }

    pub struct WaitFor {
        /// Seconds to wait; with a text, the limit
        pub time: Option<f64>,
        pub text: Option<String>,
        pub text_gone: Option<String>,
    }

    pub struct Evaluate {
        pub element: Option<String>,
        pub target: Option<String>,
        /// () => …, or (element) => … with a target
        pub function: String,
        pub filename: Option<String>,
        /// Seconds until it is stopped; default 30
        pub time: Option<f64>,
    }
}

choices! {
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
