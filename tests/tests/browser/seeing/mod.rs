//! Reading a page: all of it within reach, and each reply small.

mod awkward;
mod budget;
mod changes;
mod frames;
mod names;
mod paginate;
mod reading;
pub mod screenshots;
mod snapshot;
