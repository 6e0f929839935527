//! What options, and the text files that they name, say about symbols.

use std::path::Path;

use crate::context::Link;
use crate::diagnostic::{Diagnostic, Place, Problem, Result};
use crate::options::Name;
use crate::script::{self, Assignment, Pattern, SyntaxError, VersionNode};

#[derive(Default)]
pub struct Directives {
    pub entry: Option<Name>,
    /// Names to treat as referenced.
    pub undefined: Vec<Name>,
    pub assignments: Vec<Assignment>,
    pub versions: Vec<VersionNode>,
    /// Present if any `--dynamic-list` was given, even an empty one.
    pub dynamic_list: Option<Vec<Pattern>>,
    pub exports: Vec<Pattern>,
}

impl Directives {
    pub(super) fn from_options(link: &Link) -> Result<Self> {
        let options = &link.options.symbols;
        let assignments = options.definitions.iter().map(|definition| {
            script::parse_assignment(definition)
                .map_err(|error| syntax_error(Path::new("--defsym"), error).into())
        });
        let mut exports = parse_files(link, &options.export_lists, script::parse_dynamic_list)?;
        exports.extend(options.export_patterns.iter().map(|pattern| Pattern::from_option(pattern)));
        let dynamic_list = parse_files(link, &options.dynamic_lists, script::parse_dynamic_list)?;
        Ok(Self {
            entry: options.entry.clone(),
            undefined: [&options.undefined[..], &options.require_defined].concat(),
            assignments: assignments.collect::<Result<_>>()?,
            versions: parse_files(link, &options.version_scripts, script::parse_version_script)?,
            dynamic_list: (!options.dynamic_lists.is_empty()).then_some(dynamic_list),
            exports,
        })
    }

    /// The symbol where execution starts. A shared library has one only if it is asked for.
    pub fn entry(&self, link: &Link) -> Option<&[u8]> {
        self.entry.as_deref().or((!link.is_shared() && !link.options.is_partial()).then_some(b"_start"))
    }
}

fn parse_files<T>(
    link: &Link,
    paths: &[impl AsRef<Path>],
    parse: fn(&[u8]) -> Result<Vec<T>, SyntaxError>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let text = link.store.read(path).map_err(|cause| Problem::io("open", &cause).at(path))?;
        items.extend(parse(text).map_err(|error| syntax_error(path, error))?);
    }
    Ok(items)
}

pub(super) fn syntax_error(path: &Path, error: SyntaxError) -> Diagnostic {
    let caret = format!("{:>1$}", '^', error.column.min(u16::MAX.into()));
    let place = Place { position: Some((error.line, error.column)), ..path.into() };
    Problem::Syntax(error.message).at(place).with_note(error.text).with_note(caret)
}
