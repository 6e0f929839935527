//! What can be wrong with a command line.

use std::io;
use std::path::PathBuf;

use super::response_file::{MAX_DEPTH, MAX_FILES};

/// Each `option` is spelled as the user wrote it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UsageError {
    #[error("unknown option {option}{}", did_you_mean(suggestion))]
    Unknown { option: String, suggestion: Option<String> },
    #[error("{option} is ambiguous: it could be {}", candidates.join(" or "))]
    Ambiguous { option: String, candidates: Vec<String> },
    #[error("{option} needs a value")]
    MissingValue { option: String },
    #[error("{option}: this option takes no value")]
    UnexpectedValue { option: String },
    #[error("{option}: {reason}")]
    InvalidValue { option: String, reason: String },
    #[error("{option}: Sluice does not support {feature}")]
    Unsupported { option: String, feature: &'static str },
    #[error("{option} {rule}")]
    Misplaced { option: String, rule: &'static str },
    #[error("no input files")]
    NoInputs,
    #[error("this command line asks for something other than a link")]
    NotALink,
    #[error("cannot read the response file {}: {cause}", path.display())]
    UnreadableResponseFile { path: PathBuf, cause: io::Error },
    #[error(
        "{}: response files may nest {MAX_DEPTH} deep and number {MAX_FILES} in all; does one include itself?",
        path.display()
    )]
    TooManyResponseFiles { path: PathBuf },
}

pub(super) fn did_you_mean(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map_or_else(String::new, |better| format!("; did you mean {better}?"))
}

/// A row's complaint. The parser adds which option it is about.
pub(super) enum Objection {
    Invalid(String),
    Unsupported(&'static str),
    Misplaced(&'static str),
}

impl Objection {
    pub fn about(self, option: String) -> UsageError {
        match self {
            Self::Invalid(reason) => UsageError::InvalidValue { option, reason },
            Self::Unsupported(feature) => UsageError::Unsupported { option, feature },
            Self::Misplaced(rule) => UsageError::Misplaced { option, rule },
        }
    }
}
