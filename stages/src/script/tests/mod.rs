//! Tests through the public parsers. The expected values and precedences are those of GNU ld 2.40.

mod commands;
mod expressions;
mod versions;
