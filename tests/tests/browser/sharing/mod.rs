//! Getting a tab, moving it, and giving it back.

mod connection;
mod consent;
mod main_job;
mod navigation;
mod origin_lists;
mod scripts;
mod tabs;
