//! Tabhand's native host: an MCP server when a client starts it, and a relay when a browser does.
//!
//! Each folder is a layer. `tests/host/layers.rs` has their order, and holds each to those below it.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod base;
mod calls;
mod cli;
mod config;
mod files;
mod host_tools;
mod launch;
mod mcp;
mod output;
mod transport;

pub use cli::{Error, run, tool_reference};
pub use config::{config_reference, config_schema};
