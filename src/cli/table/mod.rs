//! The option table. Parsing, `--help`, the manual and the completions all come from it.
//!
//! A row starts with its spellings and its value, such as `"-o, --output=FILE"`:
//!
//! | Written | Means |
//! |---|---|
//! | `-x` | A letter. Its value is joined to it or is the next argument. |
//! | `--word`, `-word` | A word. Either way it is read with one dash or two, and may be abbreviated. |
//! | `+--word` | A word that must be spelled out, so that it spoils none of GNU ld's abbreviations. |
//! | `-z word` | A keyword of `-z`. |
//! | `=FILE`, `[=FILE]` | At the end, for every spelling: a required or an optional value. |
//! | `=one\|two` | A value in lower case lists the choices. Other choices may have a row of their own. |
//!
//! To implement an option, take its spelling out of a [`refused`] row and give it a [`flag`],
//! [`value`] or [`checked`] row in its topic.

mod driver;
mod dynamic;
mod inputs;
mod keywords;
mod layout;
mod lto;
mod messages;
mod optimisation;
mod output;
mod symbols;

use std::ffi::OsStr;

use super::error::Objection;
use super::parse::State;

pub(super) static TOPICS: [Topic; 10] = [
    Topic { title: "Inputs", rows: inputs::ROWS },
    Topic { title: "Output", rows: output::ROWS },
    Topic { title: "Layout", rows: layout::ROWS },
    Topic { title: "Folding and ordering", rows: optimisation::ROWS },
    Topic { title: "Symbols", rows: symbols::ROWS },
    Topic { title: "Dynamic linking", rows: dynamic::ROWS },
    Topic { title: "Link-time optimisation", rows: lto::ROWS },
    Topic { title: "Messages", rows: messages::ROWS },
    Topic { title: "Running Sluice", rows: driver::ROWS },
    Topic { title: "Keywords of -z", rows: keywords::ROWS },
];

pub(super) struct Topic {
    pub title: &'static str,
    pub rows: &'static [Row],
}

pub(super) struct Row {
    /// The spellings and the value, in the notation above.
    pub syntax: &'static str,
    /// What the option does, why it can be accepted, or which feature it needs.
    pub text: &'static str,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Flag(fn(&mut State)),
    Value(fn(&mut State, &OsStr)),
    Checked(fn(&mut State, &OsStr) -> Result<(), Objection>),
    Accept,
    Refuse,
}

/// An option whose presence is all that matters.
const fn flag(syntax: &'static str, help: &'static str, set: fn(&mut State)) -> Row {
    Row { syntax, text: help, action: Action::Flag(set) }
}

/// An option that takes any value, or one of its listed choices. An absent optional value is empty.
const fn value(syntax: &'static str, help: &'static str, set: fn(&mut State, &OsStr)) -> Row {
    Row { syntax, text: help, action: Action::Value(set) }
}

/// An option that may object to its value or to its place on the command line.
const fn checked(
    syntax: &'static str,
    help: &'static str,
    set: fn(&mut State, &OsStr) -> Result<(), Objection>,
) -> Row {
    Row { syntax, text: help, action: Action::Checked(set) }
}

/// Options that cannot change what the output means, and why.
const fn accepted(syntax: &'static str, reason: &'static str) -> Row {
    Row { syntax, text: reason, action: Action::Accept }
}

/// Options that need a feature that Sluice lacks. Its name completes "Sluice does not support ...".
const fn refused(syntax: &'static str, feature: &'static str) -> Row {
    Row { syntax, text: feature, action: Action::Refuse }
}

impl Row {
    pub fn is_refused(&self) -> bool {
        matches!(self.action, Action::Refuse)
    }

    /// Each spelling with its dashes, as a user types it.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        let end = self.syntax.find(['[', '=']).unwrap_or(self.syntax.len());
        self.syntax[..end].split(", ").map(|spelling| spelling.trim_start_matches('+'))
    }

    /// The name of the value, or its choices joined by `|`.
    pub fn placeholder(&self) -> Option<&'static str> {
        self.syntax.split_once('=').map(|(_, placeholder)| placeholder.trim_end_matches(']'))
    }

    pub fn choices(&self) -> Option<impl Iterator<Item = &'static str> + use<>> {
        let list = self.placeholder().filter(|text| text.starts_with(|c: char| c.is_ascii_lowercase()))?;
        Some(list.split('|'))
    }

    pub const fn arity(&self) -> Arity {
        let syntax = self.syntax.as_bytes();
        let mut at = 0;
        while at < syntax.len() {
            match syntax[at] {
                b'[' => return Arity::Optional,
                b'=' => return Arity::Required,
                _ => at += 1,
            }
        }
        Arity::None
    }
}

/// Whether an option takes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arity {
    None,
    /// Only after `=`: the next argument is never taken.
    Optional,
    Required,
}
