//! The text that a link reads: linker scripts, version scripts, dynamic lists and `--defsym`.
//!
//! The parsers take bytes and return owned syntax trees; they open no file and know no symbol table.
//! Text that GNU ld accepts in silence means the same here. Where GNU ld refuses text whose meaning is
//! plain and that other linkers take (`x=1;`, `local:` before `global:`), we take it too.

mod command;
mod data_segment;
mod default;
mod definitions;
mod evaluate;
mod expression;
mod expression_syntax;
mod glob;
mod guess;
mod joined;
mod matcher;
mod memory_syntax;
mod parser;
mod pattern;
mod pattern_index;
mod position;
mod rule_index;
mod rule_syntax;
mod sections;
mod sections_syntax;
mod syntax_error;
#[cfg(test)]
mod tests;
mod token;
mod version;

pub(crate) use command::{Command, ScriptInput};
pub(crate) use data_segment::DataSegment;
pub use default::default_script;
pub(crate) use default::{default_script_for, with_room_below_text};
pub(crate) use definitions::{Definitions, Interest};
pub(crate) use evaluate::{Assigned, Base, Context, Evaluator, Fault, Value, World};
pub(crate) use expression::{BinaryOperator, Constant, Expression, Formula, SectionProperty, UnaryOperator};
pub(crate) use expression_syntax::parse_number;
pub(crate) use glob::Glob;
pub(crate) use guess::Guess;
pub(crate) use joined::{Script, Stage};
pub use matcher::{PatternSet, Scope, VersionMatcher};
pub(crate) use parser::{no_files, parse_script};
pub use pattern::Pattern;
pub(crate) use position::Position;
pub(crate) use rule_index::{FileMatches, RuleIndex};
pub use sections::SortKey;
pub(crate) use sections::{
    Assignment, CrossReferenceBan, Fill, Item, OutputSection, Placing, Qualities, Region, Rule, Step, Target,
    Wildcard,
};
pub use syntax_error::SyntaxError;
pub use version::{VersionNode, parse_dynamic_list, parse_version_script};

/// The name of a file, symbol or version. It need not be UTF-8.
pub type Name = Vec<u8>;

/// How deep parentheses, `AS_NEEDED` lists and `extern` blocks may nest.
pub const MAX_NESTING: usize = 100;

/// How many operands one expression may have. This bounds the depth of its tree, and so of the stack.
pub const MAX_OPERANDS: usize = 1000;
