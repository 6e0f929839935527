//! The phases of a link.

pub mod demangle;
pub mod options;
pub mod script;
