//! Which browser an agent gets, and how it gets there.

mod launched;
mod own;
