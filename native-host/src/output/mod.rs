//! What becomes of the worker's reply, in three steps: [`secrets`] are hidden, [`saving`] writes its files, and
//! [`reply`] puts it into words. Between the last two it is a [`Report`].

mod codegen;
mod formats;
mod markdown;
pub mod reply;
mod report;
pub mod saving;
pub mod secrets;

pub use self::report::{Done, Report};
