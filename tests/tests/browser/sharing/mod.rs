//! Getting a tab, moving it, and giving it back.

mod connection;
mod consent;
mod main_job;
mod navigation;
mod scripts;
mod tabs;
