//! Everything around Tabhand that a test needs: a site, a browser, the person at it, and an agent.
//!
//! All of it blocks, and panics with what it saw when something goes wrong. Most tests start from [`Shared`].
//! The `tabhand` binary must have been built: `cargo xtask test` and `cargo build --workspace` do that.

mod agent;
mod browser;
pub mod bundle;
mod cdp;
mod display;
mod home;
mod http;
pub mod locate;
pub mod pdf;
mod prompt;
mod reply;
mod shared;
mod site;
mod tab;
mod wait;

pub use agent::{Agent, AgentOptions, Pending};
pub use browser::{Browser, BrowserOptions, EXTENSION_ID};
pub use display::Display;
pub use home::Home;
pub use http::{HttpAgent, HttpServer};
pub use prompt::{Level, Prompt};
pub use reply::{Image, Reply};
pub use serde_json::{Value, json};
pub use shared::Shared;
pub use site::{Route, Site};
pub use tab::Tab;
pub use wait::{until, until_some};
