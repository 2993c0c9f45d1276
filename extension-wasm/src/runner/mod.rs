//! Takes the servers' messages, and runs each call's steps. It knows no single tool.

mod messages;
mod steps;

pub use self::messages::LISTENER;
