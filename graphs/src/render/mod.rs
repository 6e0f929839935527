//! A record as a picture, a table, or another tool's input.
//!
//! Names and subjects come from users, so every format escapes them in its own way.

mod dot;
mod graphml;
mod html;
mod layers;
mod network;
mod plot;
mod stg;
mod svg;
mod table;
mod text;
mod trace;

pub use dot::dot;
pub use graphml::graphml;
pub use html::html;
pub use network::{Fields, Network, NetworkFormat};
pub use plot::{Curve, speed_up_plot};
pub use stg::stg;
pub use svg::svg;
pub use table::{critical_path_table, diff, table};
pub use text::{in_script, printable};
pub use trace::trace;

use crate::Record;
use std::path::Path;
use std::{fmt, io};

/// Writes a record in the format that the file's extension names.
pub fn write_file(record: &Record, path: &Path) -> io::Result<()> {
    let format =
        Format::from_path(path).map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    std::fs::write(path, format.render(record))
}

/// The full record. [`Record::from_json`] reads it back.
pub fn json(record: &Record) -> String {
    serde_json::to_string(record).expect("a record is plain data") + "\n"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Dot,
    Svg,
    Html,
    GraphMl,
    Json,
    Trace,
    Stg,
}

impl Format {
    const EXTENSIONS: [(&str, Format); 7] = [
        ("dot", Format::Dot),
        ("svg", Format::Svg),
        ("html", Format::Html),
        ("graphml", Format::GraphMl),
        ("json", Format::Json),
        ("trace", Format::Trace),
        ("stg", Format::Stg),
    ];

    pub fn from_path(path: &Path) -> Result<Format, UnknownFormat> {
        let extension = path.extension().unwrap_or_default();
        let known = Format::EXTENSIONS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format)| format).ok_or(UnknownFormat)
    }

    pub fn render(self, record: &Record) -> String {
        match self {
            Format::Dot => dot(record),
            Format::Svg => svg(record),
            Format::Html => html(record),
            Format::GraphMl => graphml(record),
            Format::Json => json(record),
            Format::Trace => trace(record),
            Format::Stg => stg(record),
        }
    }
}

/// A file name's extension is not that of any [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownFormat;

impl fmt::Display for UnknownFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the file name must end in one of .{}",
            Format::EXTENSIONS.map(|(name, _)| name).join(", .")
        )
    }
}

impl std::error::Error for UnknownFormat {}
