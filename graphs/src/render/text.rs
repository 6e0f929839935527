//! The words and numbers that the formats share.

use crate::EdgeKind;
use crate::record::{Edge, Status};
use crate::stats::Phase;

/// Appends a formatted line to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(super) use put;

/// A time, to about three digits.
pub(super) fn duration(ns: u64) -> String {
    let (value, unit) = match ns {
        0..999_500 => (ns as f64 / 1e3, "µs"),
        999_500..999_500_000 => (ns as f64 / 1e6, "ms"),
        _ => (ns as f64 / 1e9, "s"),
    };
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// A count with its noun: `1 task`, `2 tasks`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How long an actor took, or why it gave no result.
pub(super) fn verdict(phase: &Phase) -> String {
    match phase.status {
        Status::Done => duration(phase.cost.wall_ns),
        status => status.name().to_owned(),
    }
}

/// What passes along an edge.
pub(super) fn cargo(edge: &Edge) -> String {
    match edge.kind {
        EdgeKind::Read => short_type(&edge.carries),
        EdgeKind::Take => format!("take {}", short_type(&edge.carries)),
        EdgeKind::Stream => format!("{} × {}", edge.messages, short_type(&edge.carries)),
        EdgeKind::Order => String::new(),
    }
}

/// A Rust type without its module paths and lifetimes.
pub(super) fn short_type(name: &str) -> String {
    let name = name.replace("'_, ", "").replace("<'_>", "");
    let mut short = String::new();
    for part in name.split("::") {
        short.truncate(short.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
        short.push_str(part);
    }
    short
}

/// Replaces the characters that a terminal would obey and that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// Text for an XML or HTML element, or for an attribute in double quotes.
pub(super) fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Inside quotes Graphviz expands backslash escapes, and HTML entities too.
pub(super) fn quoted(text: &str) -> String {
    printable(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// JSON for a script element, which would end at `</script` even inside a string.
pub fn in_script(json: &str) -> String {
    json.replace('<', "\\u003c")
}
