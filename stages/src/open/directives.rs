//! What options, and the text files that they name, say about symbols and layout.

use std::path::{Path, PathBuf};

use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::options::{ByteOrder, Name, Options, OutputFormat};
use crate::script::{self, Pattern, Script, SyntaxError, VersionNode};

/// The mangled names of the global `operator new`, `new[]`, `delete` and `delete[]`.
const OPERATORS: &[&str] = &["_Zn[wa]*", "_Zd[la]*"];
/// Those of `typeinfo for` and `typeinfo name for`.
const TYPE_INFORMATION: &[&str] = &["_ZT[IS]*"];

#[derive(Default)]
pub struct Directives {
    pub entry: Option<Name>,
    pub(super) has_entry_option: bool,
    /// What a script calls the output. `-o` overrides it.
    pub output: Option<PathBuf>,
    pub format: Option<OutputFormat>,
    /// Whether a script has given `-EB` a meaning.
    pub(super) has_big_endian_format: bool,
    /// Names to treat as referenced.
    pub undefined: Vec<Name>,
    pub script: Script,
    pub versions: Vec<VersionNode>,
    /// Present if any `--dynamic-list` was given, even an empty one.
    pub dynamic_list: Option<Vec<Pattern>>,
    pub exports: Vec<Pattern>,
    /// The only names for the symbol table.
    pub retained: Option<Vec<Name>>,
}

impl Directives {
    pub(super) fn from_options(link: &Link) -> Result<Self> {
        let options = &link.options.symbols;
        let mut script = Script::default();
        options
            .definitions
            .iter()
            .try_for_each(|text| script.parse_definition(text))
            .map_err(|error| *error)?;
        let mut exports = parse_files(link, &options.export_lists, script::parse_dynamic_list)?;
        exports.extend(options.export_patterns.iter().map(|pattern| Pattern::from_option(pattern)));
        let mut dynamic_list = parse_files(link, &options.dynamic_lists, script::parse_dynamic_list)?;
        let built_in =
            [(options.list_operators, OPERATORS), (options.list_type_information, TYPE_INFORMATION)];
        let built_in =
            built_in.into_iter().filter(|(is_asked, _)| *is_asked).flat_map(|(_, patterns)| patterns);
        dynamic_list.extend(built_in.map(|pattern| Pattern::from_option(pattern.as_bytes())));
        let has_list = !options.dynamic_lists.is_empty() || !dynamic_list.is_empty() || options.list_data;
        Ok(Self {
            entry: options.entry.clone(),
            undefined: [&options.undefined[..], &options.require_defined].concat(),
            has_entry_option: options.entry.is_some(),
            output: None,
            has_big_endian_format: false,
            format: link.options.layout.format,
            script,
            versions: parse_files(link, &options.version_scripts, script::parse_version_script)?,
            dynamic_list: has_list.then_some(dynamic_list),
            exports,
            retained: options.retained.as_ref().map(|path| parse_files(link, &[path], words)).transpose()?,
        })
    }

    pub fn output_path<'r>(&'r self, options: &'r Options) -> &'r Path {
        self.output.as_deref().filter(|_| options.output.is_none()).unwrap_or(options.output_path())
    }

    /// Whether the output is an image of memory, and no ELF file.
    pub fn is_flat(&self) -> bool {
        self.format.is_some_and(|format| format != OutputFormat::Elf)
    }

    /// Whether that image is written out as text.
    pub fn is_text(&self) -> bool {
        matches!(self.format, Some(OutputFormat::IntelHex | OutputFormat::SRecords))
    }

    pub(super) fn check_combinations(&self, options: &Options) -> Result<()> {
        let refusal = if self.script.allocates_commons && options.keeps_commons() {
            "FORCE_COMMON_ALLOCATION with -r, unless -d is given too"
        } else if self.script.allocates_groups && options.keeps_groups() {
            "FORCE_GROUP_ALLOCATION with -r, unless --force-group-allocation is given too"
        } else if options.layout.no_section_headers
            && (options.keeps_relocations() || options.debug.separate_file.is_some())
        {
            "-z nosectionheader with -r, --emit-relocs or --separate-debug-file"
        } else if options.search.byte_order == Some(ByteOrder::Big) && !self.has_big_endian_format {
            "big-endian output (-EB)"
        } else if options.partial.splits_by_file && (!options.is_partial() || self.script.lays_out) {
            "--split-by-file without -r, or with a script"
        } else if options.report.import_library.is_some() && options.is_partial() {
            "--out-implib with -r"
        } else if options.debug.is_whole_output
            && (options.is_partial()
                || self.is_flat()
                || options.layout.no_section_headers
                || options.debug.separate_file.is_some())
        {
            "--only-keep-debug with -r, binary output, -z nosectionheader or --separate-debug-file"
        } else if self.is_flat() && options.is_partial() {
            "binary output with -r"
        } else if self.is_flat()
            && (options.debug.gdb_index
                || options.debug.compresses()
                || options.debug.separate_file.is_some())
        {
            "binary output together with options for debug information, which it does not have"
        } else {
            return Ok(());
        };
        Err(Problem::Unsupported(refusal.into()).into())
    }

    /// The symbol where execution starts. A shared library needs one only if the command line asks for it.
    pub fn entry(&self, link: &Link) -> Option<&[u8]> {
        let given = self.entry.as_deref().filter(|_| self.has_entry_option || !link.is_shared());
        given.or((!link.is_shared() && !link.options.is_partial()).then_some(b"_start"))
    }
}

fn words(text: &[u8]) -> Result<Vec<Name>, SyntaxError> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    Ok(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Vec::from).collect())
}

fn parse_files<T>(
    link: &Link,
    paths: &[impl AsRef<Path>],
    parse: fn(&[u8]) -> Result<Vec<T>, SyntaxError>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        // Like any script, it is also looked for along the search path.
        let elsewhere =
            || link.options.search.folders.iter().find_map(|folder| link.store.read(&folder.join(path)).ok());
        let text = link
            .store
            .read(path)
            .or_else(|cause| elsewhere().ok_or(cause))
            .map_err(|cause| Problem::io("open", &cause).at(path))?;
        items.extend(parse(text).map_err(|error| error.in_file(path))?);
    }
    Ok(items)
}
