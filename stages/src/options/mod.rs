//! What the caller asks of a link, as plain data.

mod debug;
mod dynamic;
mod inputs;
mod layout;
mod machines;
mod optimisation;
mod protections;
mod reports;
mod reproduction;
mod symbols;

use std::path::{Path, PathBuf};

pub use debug::{Compression, Compressor, DebugOptions};
pub use dynamic::{DynamicOptions, HashStyle, Interpreter, LoaderFlag};
pub use inputs::{ByteOrder, Input, InputFlags, LtoOptions, Remapping, SearchOptions};
pub use layout::{Direction, LayoutOptions, Orphans, OutputFormat, Paging};
pub use machines::{MachineOptions, Target2};
pub use optimisation::{FoldOptions, Folding, GcAlgorithm, OrderOptions, Permutation, Shuffle};
pub use protections::{Cautions, Property};
pub use reports::{LivenessReports, ReportOptions};
pub use reproduction::{InputView, Reproduction};
pub use sluice_graphs::render::NetworkFormat;
pub use symbols::{Discard, Strip, SymbolOptions, Symbolic, Visibility};

pub use crate::script::SortKey;

/// A symbol or section name. ELF names are bytes and need not be UTF-8.
pub type Name = Vec<u8>;

/// Everything that decides the output. The default value matches GNU ld given no options.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Files, libraries and group marks, in command-line order.
    pub inputs: Vec<Input>,
    /// `-o`; `a.out` if absent.
    pub output: Option<PathBuf>,
    pub kind: OutputKind,
    /// `-m`; taken from the inputs if absent.
    pub machine: Option<Machine>,
    pub search: SearchOptions,
    pub symbols: SymbolOptions,
    pub dynamic: DynamicOptions,
    pub layout: LayoutOptions,
    pub report: ReportOptions,
    pub lto: LtoOptions,
    pub fold: FoldOptions,
    pub order: OrderOptions,
    pub debug: DebugOptions,
    /// `-O2`: a string that ends another one shares its bytes.
    pub merge_tails: bool,
    pub partial: PartialOptions,
    /// `--emit-relocs`.
    pub emit_relocations: bool,
    /// `--noinhibit-exec`: an undefined or duplicate name, and a value that does not fit, are warnings.
    pub tolerate_errors: bool,
    pub gc_sections: bool,
    pub gc_algorithm: GcAlgorithm,
    /// `--no-relax`: leave loads from the GOT as they are.
    pub no_relax: bool,
    /// `--no-relax-gp`.
    pub no_relax_gp: bool,
    pub machines: MachineOptions,
    pub eh_frame_hdr: bool,
    pub build_id: Option<BuildId>,
    /// `--package-metadata`: JSON, for `.note.package`.
    pub package_metadata: Option<String>,
    pub strip: Strip,
    pub discard: Discard,
}

impl Options {
    pub fn output_path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("a.out"))
    }

    /// For a library that joins the end of the command line: it is searched as the last one there is.
    pub(crate) fn flags_for_late_library(&self) -> InputFlags {
        let static_only = self.inputs.iter().rev().find_map(|input| match input {
            Input::Library(_, flags) => Some(flags.static_only),
            _ => None,
        });
        let static_only = static_only.unwrap_or(self.search.is_static_program);
        InputFlags { as_needed: true, static_only, ..InputFlags::default() }
    }

    pub(crate) fn warns_of_undefined(&self) -> bool {
        self.symbols.warn_unresolved || self.tolerate_errors
    }

    /// Whether the shared libraries among the inputs have to find every name that they use.
    pub(crate) fn checks_libraries(&self) -> bool {
        !self.symbols.allow_shlib_undefined.unwrap_or(self.kind == OutputKind::Shared)
    }

    /// A program that loads modules by itself, as a kernel does, wants `.dynsym` although it uses no library.
    pub(crate) fn exports_without_loader(&self) -> bool {
        self.symbols.export_all && self.dynamic.interpreter == Interpreter::None && !self.is_partial()
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.kind == OutputKind::Relocatable
    }

    /// Whether the output has the inputs' relocations.
    pub(crate) fn keeps_relocations(&self) -> bool {
        self.is_partial() || self.emit_relocations
    }

    pub(crate) fn keeps_groups(&self) -> bool {
        self.is_partial() && !self.partial.dissolve_groups
    }

    /// Whether common symbols are left without storage.
    pub(crate) fn keeps_commons(&self) -> bool {
        self.is_partial() && !self.partial.define_commons
    }

    /// For `-r`: the same options, without what only the final link can do. Compiler drivers pass it regardless.
    pub(crate) fn for_partial_link(&self) -> Self {
        let mut options = Self { eh_frame_hdr: false, fold: FoldOptions::default(), ..self.clone() };
        for input in &mut options.inputs {
            if let Input::File(_, flags) | Input::Library(_, flags) | Input::Script(_, flags) = input {
                flags.static_only = true;
            }
        }
        // The relocations cannot do without the symbol table.
        if options.strip == Strip::All {
            (options.strip, options.discard) = (Strip::Debug, Discard::All);
        }
        options.order = OrderOptions::default();
        options.debug = DebugOptions { gdb_index: false, separate_file: None, ..options.debug };
        options.report.no_warn_executable_stack = true;
        options
    }

    /// What the output calls itself in its version definitions.
    pub(crate) fn module_name(&self) -> &[u8] {
        self.dynamic
            .soname
            .as_deref()
            .or(self.output_path().file_name())
            .unwrap_or_default()
            .as_encoded_bytes()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    /// An executable at a fixed address.
    #[default]
    Executable,
    /// A position-independent executable.
    Pie,
    Shared,
    /// An object, to be linked again.
    Relocatable,
}

impl OutputKind {
    /// Whether the loader chooses the address, so that pointers need dynamic relocations.
    pub fn is_position_independent(self) -> bool {
        matches!(self, Self::Pie | Self::Shared)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Machine {
    X86_64,
    I386,
    AArch64,
    RiscV64,
    Arm,
    Ppc64,
}

/// These matter only for relocatable output.
#[derive(Clone, Debug, Default)]
pub struct PartialOptions {
    /// `-d`: common symbols get their storage.
    pub define_commons: bool,
    /// `--force-group-allocation`: the members of groups become ordinary sections.
    pub dissolve_groups: bool,
    /// `--split-by-file`: each input section is an output section.
    pub splits_by_file: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildId {
    /// Bare `--build-id` or `fast`: 20 bytes, from a non-cryptographic hash of each chunk.
    Fast,
    /// `md5`, `sha1` or `sha256`: this many bytes, cryptographic throughout.
    Cryptographic(usize),
    /// `uuid`: 16 random bytes.
    Random,
    /// `0xHEX`.
    Given(Vec<u8>),
}
