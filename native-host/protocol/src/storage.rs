//! Cookies and storage, in the shape of Playwright's storage-state file.

use serde::de::IgnoredAny;

use crate::args::SameSite;
use crate::{Quoted, data};

#[data(Default)]
#[serde(default, deny_unknown_fields)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
    /// Playwright can save passkeys too. Their private keys are not even read: they are counted, for the reply.
    #[serde(rename = "credentials", skip_serializing)]
    #[verbatim]
    pub passkeys: Vec<IgnoredAny>,
}

#[data(Default)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot, subdomains get the cookie too.
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// Unix time in seconds, or -1 for a cookie that ends with the browser.
    #[serde(default = "session")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(default)]
    pub same_site: SameSite,
    /// The top-level site of a partitioned cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

fn root() -> String {
    "/".into()
}

fn session() -> f64 {
    -1.0
}

#[data(Default)]
#[serde(rename_all = "camelCase")]
pub struct OriginStorage {
    pub origin: String,
    #[serde(default)]
    pub local_storage: Vec<Item>,
    #[serde(default, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<Database>,
}

/// One of a site's IndexedDB databases.
#[data]
pub struct Database {
    pub name: String,
    pub version: u64,
    /// In a file, a list of them with their records. On the wire, that list as JSON text, which only the probe reads:
    /// so a value keeps the order of its members, and adds no nesting to a message.
    pub stores: serde_json::Value,
}

impl StorageState {
    pub fn databases(&mut self) -> impl Iterator<Item = &mut Database> {
        self.origins.iter_mut().flat_map(|origin| &mut origin.databases)
    }
}

/// A database, or records in it, that a saved state lacks.
#[data]
pub struct Unsaved {
    pub site: String,
    pub database: Quoted,
    /// The store and how many of its records, unless it is the whole database.
    pub records: Option<(Quoted, usize)>,
    pub why: String,
}

#[data(Default)]
pub struct Item {
    pub name: String,
    pub value: String,
}

/// What a storage tool found or did.
#[data]
pub enum Stored {
    Cookies(Vec<Cookie>),
    CookieSet(Cookie),
    /// `kept` are the cookies that other hosts share.
    Deleted {
        cookies: usize,
        kept: Vec<Cookie>,
    },
    Items(Vec<Item>),
    /// How many items were set or removed.
    Changed(usize),
    State(#[verbatim] StorageState, Vec<Unsaved>),
    /// `skipped` are the hosts and origins that the grant does not cover, and `refused` the cookies that the browser
    /// did not take.
    Restored {
        cookies: usize,
        items: usize,
        skipped: Vec<String>,
        refused: Vec<String>,
        /// The shared cookies that the file does not name.
        kept: Vec<Cookie>,
        databases: usize,
    },
}
