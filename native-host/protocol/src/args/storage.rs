//! Arguments of the tools for cookies and a site's storage.

use crate::StorageState;

arguments! {
    pub struct CookieList {
        pub domain: Option<String>,
        pub path: Option<String>,
        /// Unmask the values of sign-in cookies
        pub reveal: Option<bool>,
    }

    pub struct CookieGet {
        pub name: String,
    }

    pub struct CookieSet {
        pub name: String,
        pub value: String,
        /// Default: the page's host. A leading dot includes subdomains
        pub domain: Option<String>,
        pub path: Option<String>,
        /// Unix time in seconds
        pub expires: Option<f64>,
        pub http_only: Option<bool>,
        pub secure: Option<bool>,
        pub same_site: Option<SameSite>,
        pub partitioned: Option<bool>,
    }

    pub struct CookieDelete {
        pub name: String,
        pub domain: Option<String>,
        pub path: Option<String>,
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

    pub struct ClearSiteData {
        pub scope: DataScope,
    }

    pub struct SetStorageState {
        pub filename: String,
        /// What the server read from that file.
        #[cfg_attr(feature = "schema", schemars(skip))]
        #[serde(default)]
        pub state: StorageState,
    }
}

choices! {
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
