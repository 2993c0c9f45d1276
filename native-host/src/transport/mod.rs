//! Carries messages between servers and browsers, and reads none of them.

pub mod framing;
pub mod relay;
pub mod socket;
