//! The file formats that Tabhand writes itself.

pub mod har;
pub mod webm;
