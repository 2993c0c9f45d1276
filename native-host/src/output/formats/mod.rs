//! The file formats that Tabhand writes itself.

pub mod har;
pub mod storage_state;
pub mod webm;
