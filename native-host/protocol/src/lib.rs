//! What Tabhand's server, relay and service worker say to each other. No I/O.
//!
//! A tool call crosses the wire as one typed [`Operation`] and comes back as one [`Reply`].
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod args;
pub mod chunk;
pub mod diagnosis;
mod failure;
pub mod json;
mod message;
mod origins;
mod reply;
mod setup;
mod text;
mod tools;

pub use failure::*;
pub use message::*;
pub use origins::*;
pub use reply::*;
pub use setup::*;
pub use text::*;
pub use tools::*;
