//! Arguments of the tools that watch and steer a tab's traffic, and read its console.

use super::ConsoleLevel;

arguments! {
    pub struct NetworkRequests {
        /// Also scripts, styles, images and fonts that loaded
        pub r#static: Option<bool>,
        /// Regex on the URL
        pub filter: Option<String>,
        pub method: Option<String>,
        /// Such as 404, 5xx, failed or pending
        pub status: Option<String>,
        /// Such as fetch, document or websocket
        pub r#type: Option<String>,
        /// Also from earlier pages
        pub all: Option<bool>,
        /// Only what is newer than this number
        pub since_seq: Option<u32>,
        /// Empty the log afterwards
        pub clear: Option<bool>,
        pub filename: Option<String>,
    }

    pub struct NetworkRequest {
        /// Its number in the list
        pub index: u32,
        pub part: Option<RequestPart>,
        /// Unmask tokens, cookies and passwords
        pub reveal: Option<bool>,
        pub filename: Option<String>,
    }

    pub struct NetworkHar {
        pub filename: Option<String>,
        /// Unmask tokens, cookies and passwords
        pub reveal: Option<bool>,
    }

    pub struct ConsoleMessages {
        /// This level and worse; default info
        pub level: Option<ConsoleLevel>,
        /// Also from earlier pages
        pub all: Option<bool>,
        pub since_seq: Option<u32>,
        pub clear: Option<bool>,
        /// Unmask secrets; needs Full control
        pub reveal: Option<bool>,
        pub filename: Option<String>,
    }

    pub struct Route {
        /// A glob such as **/api/*.{png,jpg}, or /regex/i
        pub pattern: String,
        /// Only requests with this method
        pub method: Option<String>,
        /// Mock: the status; default 200
        pub status: Option<u32>,
        /// Mock: the body
        pub body: Option<String>,
        pub content_type: Option<String>,
        /// "Name: value", set on the request, or on the response of a mock
        pub headers: Option<Vec<String>>,
        /// Names of request headers, separated by commas
        pub remove_headers: Option<String>,
        /// Fail the request
        pub block: Option<bool>,
        /// Send the request to this URL instead
        pub redirect: Option<String>,
    }

    pub struct Unroute {
        /// Default: every rule
        pub pattern: Option<String>,
    }

    pub struct NetworkStateSet {
        pub state: Connection,
    }
}

choices! {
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
