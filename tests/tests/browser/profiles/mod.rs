//! Which browser an agent gets, and how it gets there.

mod garbled;
mod launched;
mod own;
