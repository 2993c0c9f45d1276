//! Whole jobs in real applications, through MCP at Act. `cargo xtask test-apps` installs those and runs these.
//!
//! A job knows only what replies have told it, and its result is checked through the application's own API.

mod app;
mod gitea;
mod job;
mod jupyter;
mod node_red;
mod tiddlywiki;
