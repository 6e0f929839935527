//! Where a parser stopped and why.

use std::fmt;
use std::path::Path;

use winnow::error::ParserError;

use crate::diagnostic::{Diagnostic, Place, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters of `text`.
    pub column: usize,
    pub message: String,
    /// The source line, without its line ending.
    pub text: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for SyntaxError {}

impl SyntaxError {
    /// The error, with the source line and a caret as its notes.
    pub(crate) fn in_file(self, path: &Path) -> Diagnostic {
        let caret = format!("{:>1$}", '^', self.column.min(u16::MAX.into()));
        let place = Place { position: Some((self.line, self.column)), ..path.into() };
        Problem::Syntax(self.message).at(place).with_note(self.text.replace('\t', " ")).with_note(caret)
    }
}

pub(super) type Parsed<T> = Result<T, Failure>;

/// A parser's error. It holds a bare position, so lines are counted only for the one that is reported.
#[derive(Debug)]
pub(super) struct Failure {
    bytes_left: usize,
    /// `None` when a token merely did not match, and another may be tried in its place.
    message: Option<String>,
}

impl Failure {
    /// A final error at the start of `rest`.
    pub fn at(rest: &[u8], message: impl Into<String>) -> Self {
        Self { bytes_left: rest.len(), message: Some(message.into()) }
    }

    pub fn expected(rest: &[u8], wanted: &str) -> Self {
        let found = match rest.first() {
            Some(byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(*byte)),
            Some(byte) => format!("byte {byte:#04x}"),
            None => "the end of the text".to_owned(),
        };
        Self::at(rest, format!("expected {wanted}, found {found}"))
    }

    pub fn locate(self, source: &[u8]) -> SyntaxError {
        // An error at the very end belongs to the last line that has something on it.
        let offset = match self.bytes_left {
            0 => source.trim_ascii_end().len(),
            left => source.len() - left,
        };
        let before = &source[..offset];
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
        let line = source[start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        SyntaxError {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            column: 1 + String::from_utf8_lossy(&before[start..]).chars().count(),
            message: self.message.unwrap_or_else(|| "syntax error".to_owned()),
            text: String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(line)).into_owned(),
        }
    }
}

impl ParserError<&[u8]> for Failure {
    type Inner = Self;

    fn from_input(input: &&[u8]) -> Self {
        Self { bytes_left: input.len(), message: None }
    }

    fn is_backtrack(&self) -> bool {
        self.message.is_none()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}
