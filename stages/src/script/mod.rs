//! The text that a link reads: linker scripts, version scripts, dynamic lists and `--defsym`.
//!
//! The parsers take bytes and return owned syntax trees; they open no file and know no symbol table.
//! Text that GNU ld accepts in silence means the same here. Where GNU ld refuses text whose meaning is
//! plain and that other linkers take (`x=1;`, `local:` before `global:`), we take it too.

mod command;
mod expression;
mod expression_syntax;
mod glob;
mod matcher;
mod pattern;
mod pattern_index;
mod syntax_error;
#[cfg(test)]
mod tests;
mod token;
mod version;

pub use command::{Assignment, Command, ScriptInput, parse_assignment, parse_script};
pub use expression::{BinaryOperator, Expression, UnaryOperator};
pub use matcher::{PatternSet, Scope, VersionMatcher};
pub use pattern::Pattern;
pub use syntax_error::SyntaxError;
pub use version::{VersionNode, parse_dynamic_list, parse_version_script};

/// The name of a file, symbol or version. It need not be UTF-8.
pub type Name = Vec<u8>;

/// How deep parentheses, `AS_NEEDED` lists and `extern` blocks may nest.
pub const MAX_NESTING: usize = 100;

/// How many operands one expression may have. This bounds the depth of its tree, and so of the stack.
pub const MAX_OPERANDS: usize = 1000;
