//! Which names are wanted, how they bind, and which of them the output shows.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Name;

#[derive(Clone, Debug, Default)]
pub struct SymbolOptions {
    /// `-e`: a symbol, or failing that a number.
    pub entry: Option<Name>,
    /// `-u`.
    pub undefined: Vec<Name>,
    /// `--undefined-glob`.
    pub undefined_patterns: Vec<Name>,
    pub require_defined: Vec<Name>,
    pub wrap: Vec<Name>,
    /// `--defsym`, each as written: `NAME=EXPRESSION`.
    pub definitions: Vec<Name>,
    pub allow_multiple_definition: bool,
    /// `--disable-multiple-abs-defs`: what `--just-symbols` brings may not be defined again.
    pub unique_absolute_definitions: bool,
    /// Whether objects may leave names undefined. If absent, only in a shared library.
    pub allow_undefined: Option<bool>,
    /// Whether shared libraries may leave names undefined. If absent, only when making a shared library.
    pub allow_shlib_undefined: Option<bool>,
    /// `--warn-unresolved-symbols`: an undefined name is a warning instead of an error.
    pub warn_unresolved: bool,
    /// `--export-dynamic`.
    pub export_all: bool,
    /// `--export-dynamic-symbol` patterns.
    pub export_patterns: Vec<Name>,
    /// `--export-dynamic-symbol-list` files.
    pub export_lists: Vec<PathBuf>,
    pub dynamic_lists: Vec<PathBuf>,
    /// `--dynamic-list-data`, `--dynamic-list-cpp-new` and `--dynamic-list-cpp-typeinfo`.
    pub list_data: bool,
    pub list_operators: bool,
    pub list_type_information: bool,
    pub version_scripts: Vec<PathBuf>,
    /// `--no-undefined-version`: a version script may name only symbols that exist.
    pub no_undefined_version: bool,
    pub default_symver: bool,
    /// `--ignore-unresolved-symbol`.
    pub excused: Vec<Name>,
    /// `--weak-unresolved-symbols`.
    pub weaken_undefined: bool,
    /// `--no-fortran-common`: a common symbol takes no member from an archive.
    pub commons_take_no_members: bool,
    /// `--no-gnu-unique`.
    pub no_unique: bool,
    /// `-z start-stop-visibility`.
    pub start_stop_visibility: Visibility,
    /// `--gc-keep-exported`.
    pub keep_visible: bool,
    /// `--retain-symbols-file`.
    pub retained: Option<PathBuf>,
    /// `-z unique-symbol`.
    pub number_locals: bool,
    /// `--got-plt-syms`.
    pub name_slots: bool,
    /// `--exclude-libs`, one archive file name or `ALL` each.
    pub exclude_libs: Vec<OsString>,
    pub symbolic: Symbolic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    Default,
    #[default]
    Protected,
    Hidden,
}

/// Which of a shared library's own definitions its references are bound to at link time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symbolic {
    #[default]
    None,
    All,
    Functions,
    NonWeak,
    NonWeakFunctions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strip {
    #[default]
    Nothing,
    /// `-S`.
    Debug,
    /// `-s`.
    All,
}

/// Which local symbols are left out of the symbol table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Discard {
    /// `--discard-none`.
    Nothing,
    /// The assembler's `.L` labels in merged sections.
    #[default]
    MergedLabels,
    /// `-X`: every `.L` label.
    Labels,
    /// `-x`.
    All,
}
