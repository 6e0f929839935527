//! What a link has to say to its user, as values.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use sluice_graphs::Sender;

/// An error, a warning or a note. It is shown as `PLACE: PROBLEM`, with the notes on indented lines below.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Option<Place>,
    pub problem: Problem,
    /// Further lines: other places involved, and what to do.
    pub notes: Vec<String>,
}

/// A link fails if, and only if, one of its diagnostics is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something that the user asked to be told.
    Note,
    Warning,
    Error,
}

/// A position in an input, shown as `libx.a(y.o):(.text+0x1f)` or `script.ld:3:7`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: PathBuf,
    pub member: Option<String>,
    pub section: Option<String>,
    pub offset: Option<u64>,
    /// The line and column in a text file.
    pub position: Option<(usize, usize)>,
}

/// What a diagnostic is about. Symbols are named as the message shows them, so usually demangled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Problem {
    #[error("no input files")]
    NoInputs,
    #[error("cannot {action}: {cause}")]
    Io { action: &'static str, cause: String },
    #[error("cannot find {0}")]
    NotFound(String),
    #[error("malformed file: {0}")]
    Malformed(&'static str),
    #[error("{0}")]
    Syntax(String),
    #[error("incompatible file: {0}")]
    Incompatible(String),
    #[error("unsupported: {0}")]
    Unsupported(String),
    #[error("{0}")]
    Conflict(String),
    #[error("too large: {0}")]
    Limit(String),
    #[error("out of memory")]
    OutOfMemory,
    #[error("undefined symbol: {0}")]
    UndefinedSymbol(String),
    #[error("duplicate symbol: {0}")]
    DuplicateSymbol(String),
    #[error("backward reference to {0}")]
    BackwardReference(String),
    #[error("symbol {symbol} has undefined version {version}")]
    UndefinedVersion { symbol: String, version: String },
    #[error("unknown relocation type {0}")]
    UnknownRelocation(u32),
    #[error("relocation {relocation} against {symbol} {reason}")]
    BadRelocation { relocation: String, symbol: String, reason: String },
    #[error("relocation {relocation} against {symbol} out of range: {value} is not in [{min}, {max}]")]
    RelocationOverflow { relocation: String, symbol: String, value: i64, min: i64, max: i64 },
    #[error("relocation in a read-only section: the output needs text relocations (DT_TEXTREL)")]
    TextRelocation,
    #[error("this object requires an executable stack")]
    ExecutableStack,
    #[error("{0}")]
    Unprotected(String),
    #[error("ignoring {0}")]
    Ignored(String),
    #[error("cannot find entry symbol {symbol}; defaulting to {address:#x}")]
    NoEntry { symbol: String, address: u64 },
    #[error("assertion failed: {0}")]
    Assertion(String),
    #[error("the region {region} overflows by {excess} bytes, from the section {section} on")]
    RegionOverflow { section: String, region: String, excess: u64 },
    #[error("by {by}, the section {section} overlaps {earlier}")]
    Overlap { by: &'static str, section: String, earlier: String },
    #[error("orphan section {0}: no rule of the script takes it")]
    Orphan(String),
    #[error("removing unused section {0}")]
    UnusedSection(String),
    /// Something that an option names, and that the option cannot be applied to.
    #[error("ignoring {what}: {why}")]
    Ineffective { what: String, why: &'static str },
    #[error("{role} {symbol}")]
    Traced { role: &'static str, symbol: String },
    #[error("{0}")]
    Common(String),
    /// The text of a `.gnu.warning` section.
    #[error("{0}")]
    Planted(String),
    #[error("this object holds compiler IR, for link-time optimisation")]
    NeedsPlugin,
    #[error(
        "this object asks for the library {0}, which a link with a plugin has to name on the command line"
    )]
    NeedsLibrary(String),
    #[error("{0}")]
    Plugin(String),
    #[error("warnings are treated as errors (--fatal-warnings)")]
    FatalWarnings,
    #[error("{0} more errors are not shown; --error-limit=0 shows them all")]
    MoreErrors(usize),
    #[error("internal error in phase \"{phase}\": {message}")]
    Internal { phase: String, message: String },
}

impl Problem {
    /// A stable name for the kind of problem, such as `undefined-symbol`.
    pub fn code(&self) -> &'static str {
        self.into()
    }

    pub(crate) fn io(action: &'static str, cause: &io::Error) -> Self {
        Self::Io { action, cause: cause.to_string() }
    }

    pub(crate) fn at(self, place: impl Into<Place>) -> Diagnostic {
        Diagnostic { place: Some(place.into()), ..self.into() }
    }
}

impl Diagnostic {
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self { severity: Severity::Error, place: None, problem, notes: Vec::new() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{place}: ")?;
        }
        write!(out, "{}", self.problem)?;
        self.notes.iter().flat_map(|note| note.lines()).try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl std::error::Error for Diagnostic {}

impl From<&Path> for Place {
    fn from(file: &Path) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.file.display())?;
        if let Some(member) = &self.member {
            write!(out, "({member})")?;
        }
        match (&self.section, self.offset, self.position) {
            (Some(section), Some(offset), _) => write!(out, ":({section}+{offset:#x})"),
            (Some(section), None, _) => write!(out, ":({section})"),
            (None, _, Some((line, column))) => write!(out, ":{line}:{column}"),
            (None, _, None) => Ok(()),
        }
    }
}

/// Why a phase failed: its errors, in input order.
#[derive(Clone, Debug, Default)]
pub struct Errors(pub Vec<Diagnostic>);

pub(crate) type Result<T, E = Errors> = std::result::Result<T, E>;

impl<D: Into<Diagnostic>> From<D> for Errors {
    #[cold]
    fn from(diagnostic: D) -> Self {
        Self(vec![diagnostic.into()])
    }
}

impl Errors {
    /// If they are to be put up with, sends the errors as warnings and leaves none.
    pub(crate) fn excuse_if(mut self, is_excused: bool, remarks: &Sender<Diagnostic>) -> Self {
        if is_excused {
            self.0.drain(..).for_each(|error| remarks.send(error.with_severity(Severity::Warning)));
        }
        self
    }

    pub fn into_result(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

/// The values of a fan-out, or the errors of all of its chunks.
pub(crate) fn all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut errors = Errors::default();
    let values = results.into_iter().filter_map(|result| result.map_err(|more| errors.0.extend(more.0)).ok());
    let values = values.collect();
    errors.into_result().map(|()| values)
}

/// Bytes from an input, for a message.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy_owned(bytes.to_vec())
}
