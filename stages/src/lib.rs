//! The phases of a link.

pub mod options;
