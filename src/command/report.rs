//! Prints messages to standard error, as text or as JSON.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::LazyCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use serde_json::json;
use sluice::cli::{Color, DiagnosticsFormat, DriverOptions, UsageError};
use sluice::{Diagnostic, Place, Severity};

use super::Failure;

pub(super) struct Reporter<'a> {
    options: &'a DriverOptions,
}

impl<'a> Reporter<'a> {
    pub fn new(options: &'a DriverOptions) -> Self {
        Self { options }
    }

    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        let silenced = |severity| self.options.no_warnings && severity == Severity::Warning;
        self.print(diagnostics.iter().filter(|found| !silenced(found.severity)).map(|found| Message {
            severity: found.severity,
            code: found.problem.code(),
            place: found.place.as_ref(),
            problem: &found.problem,
            notes: &found.notes,
            whole: found,
        }));
    }

    pub fn usage_error(&self, error: &UsageError) {
        self.print([Message::error("usage", error)]);
    }

    pub fn failure(&self, failure: &Failure) {
        self.print([Message::error("command", failure)]);
    }

    /// Prints an error without allocating. Neither text may need escaping.
    pub fn last_words(&self, code: &str, message: &str) {
        let mut line = io::Cursor::new([0; 256]);
        let _ = match self.options.format {
            DiagnosticsFormat::Text => writeln!(line, "sluice: error: {message}"),
            DiagnosticsFormat::Json => writeln!(
                line,
                r#"{{"code":"{code}","message":"{message}","notes":[],"place":null,"severity":"error"}}"#
            ),
        };
        let _ = io::stderr().write_all(&line.get_ref()[..line.position() as usize]);
    }

    fn print<'m>(&self, messages: impl IntoIterator<Item = Message<'m>>) {
        let colored = LazyCell::new(|| self.colored());
        let render = |message: Message| match self.options.format {
            DiagnosticsFormat::Text => message.text(*colored),
            DiagnosticsFormat::Json => message.json(),
        };
        write(&messages.into_iter().map(render).collect::<String>());
    }

    fn colored(&self) -> bool {
        match self.options.color {
            Color::Always => true,
            Color::Never => false,
            Color::Auto => {
                io::stderr().is_terminal()
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && std::env::var_os("TERM").is_some_and(|terminal| terminal != "dumb")
            }
        }
    }
}

struct Message<'a> {
    severity: Severity,
    code: &'a str,
    place: Option<&'a Place>,
    problem: &'a dyn Display,
    notes: &'a [String],
    /// The place, the problem and the notes as text.
    whole: &'a dyn Display,
}

impl<'a> Message<'a> {
    fn error(code: &'a str, problem: &'a dyn Display) -> Self {
        Self { severity: Severity::Error, code, place: None, problem, notes: &[], whole: problem }
    }

    fn text(&self, colored: bool) -> String {
        let label = match (self.severity, colored) {
            (Severity::Note, _) => "",
            (Severity::Warning, false) => "warning: ",
            (Severity::Warning, true) => "\x1b[1;35mwarning:\x1b[0m ",
            (Severity::Error, false) => "error: ",
            (Severity::Error, true) => "\x1b[1;31merror:\x1b[0m ",
        };
        format!("sluice: {label}{}\n", self.whole)
    }

    fn json(&self) -> String {
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let place = self.place.map(|place| {
            json!({
                "file": place.file.to_string_lossy(),
                "member": place.member,
                "section": place.section,
                "offset": place.offset,
                "line": place.position.map(|(line, _)| line),
                "column": place.position.map(|(_, column)| column),
            })
        });
        let object = json!({
            "severity": severity,
            "code": self.code,
            "message": self.problem.to_string(),
            "place": place,
            "notes": self.notes,
        });
        format!("{object}\n")
    }
}

/// Makes a panic, on any thread, read like our other errors.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let what = panic.payload_as_str().unwrap_or("panic");
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let mut text = format!("sluice: error: internal error{place}: {what}\n");
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            text += &backtrace.to_string();
        }
        write(&text);
    }));
}

/// One write, so that the messages of parallel links do not interleave. If it fails, there is nowhere to say so.
pub(super) fn write(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
