//! Where in a script something was written, for errors that only a later phase can find.

use std::path::PathBuf;
use std::sync::Arc;

use super::syntax_error::Failure;
use crate::diagnostic::{Diagnostic, Problem};

#[derive(Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Position {
    pub(super) source: Arc<Source>,
    pub(super) bytes_left: usize,
}

impl Position {
    /// The problem, with the script's line and a caret under this position.
    pub(crate) fn blame(&self, problem: Problem) -> Diagnostic {
        let error = Failure::at(self.rest(), "").locate(&self.source.text);
        Diagnostic { problem, ..error.in_file(&self.source.path) }
    }

    pub(crate) fn conflict(&self, message: impl Into<String>) -> Diagnostic {
        self.blame(Problem::Conflict(message.into()))
    }

    /// Moves on to where the statement next has this name.
    pub(crate) fn of_name(&self, name: &[u8]) -> Self {
        let rest = self.rest();
        let continues =
            |at: usize| rest.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let found = memchr::memmem::find_iter(rest, name)
            .find(|&at| !continues(at.wrapping_sub(1)) && !continues(at + name.len()));
        Self { bytes_left: self.bytes_left - found.unwrap_or(0), ..self.clone() }
    }

    fn rest(&self) -> &[u8] {
        &self.source.text[self.source.text.len() - self.bytes_left..]
    }
}
