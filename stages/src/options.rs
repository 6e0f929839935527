//! What the caller asks of a link, as plain data.

mod reproduction;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

mod protections;
pub use protections::{Cautions, Property};

pub use reproduction::{InputView, Reproduction};

pub use sluice_graphs::render::NetworkFormat;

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

    pub(crate) fn warns_of_undefined(&self) -> bool {
        self.symbols.warn_unresolved || self.tolerate_errors
    }

    /// Whether the shared libraries among the inputs have to find every name that they use.
    pub(crate) fn checks_libraries(&self) -> bool {
        !self.symbols.allow_shlib_undefined.unwrap_or(self.kind == OutputKind::Shared)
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
        options.debug = DebugOptions { compression: self.debug.compression, ..DebugOptions::default() };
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    File(PathBuf, InputFlags),
    /// The operand of `-l`: `m`, or `:libm.a` for an exact file name.
    Library(OsString, InputFlags),
    /// A script named by `-T`.
    Script(PathBuf, InputFlags),
    /// `--just-symbols`.
    Symbols(PathBuf),
    StartGroup,
    EndGroup,
}

/// The positional state in force where an input is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputFlags {
    pub as_needed: bool,
    pub whole_archive: bool,
    /// `-Bstatic`: `-l` finds only archives, and a shared library is an error.
    pub static_only: bool,
    /// Between `--start-lib` and `--end-lib`: an object acts as an archive member.
    pub lazy: bool,
    /// `-b binary`: the file is data, whatever it holds.
    pub binary: bool,
    /// `--copy-dt-needed-entries`: the libraries that a shared library depends on may define names.
    pub with_dependencies: bool,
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
}

#[derive(Clone, Debug, Default)]
pub struct SearchOptions {
    /// `-L` folders as written; a leading `=` or `$SYSROOT` stands for the sysroot.
    pub folders: Vec<PathBuf>,
    pub sysroot: Option<PathBuf>,
    /// `-rpath-link` values: the first places to look for the libraries that libraries depend on.
    pub dependency_folders: Vec<OsString>,
    /// `LD_LIBRARY_PATH`: where to look for them after the run path.
    pub loader_folders: Option<OsString>,
    /// `-nostdlib`: search only the folders named on the command line.
    pub no_default_folders: bool,
    pub view: InputView,
}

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

#[derive(Clone, Debug, Default)]
pub struct DynamicOptions {
    pub interpreter: Interpreter,
    pub soname: Option<OsString>,
    /// `-rpath` values, in order.
    pub run_paths: Vec<OsString>,
    /// `--disable-new-dtags`: `DT_RPATH` instead of `DT_RUNPATH`.
    pub old_tags: bool,
    pub hash_style: HashStyle,
    /// `-init` and `-fini`; `_init` and `_fini` if absent.
    pub init: Option<Name>,
    pub fini: Option<Name>,
    /// `-F` and `-f`.
    pub filters: Vec<OsString>,
    pub auxiliaries: Vec<OsString>,
    /// `-z unique`.
    pub is_unique: bool,
    /// `--audit` and `--depaudit`.
    pub auditors: Vec<OsString>,
    pub dependency_auditors: Vec<OsString>,
    /// `-z now`.
    pub bind_now: bool,
    /// The `-z` keywords that only set a bit in `DT_FLAGS` or `DT_FLAGS_1`.
    pub flags: Vec<LoaderFlag>,
    /// `-z text` is `Some(false)` and `-z notext` is `Some(true)`. If absent, they are made with a warning.
    pub allow_text_relocations: Option<bool>,
    /// `-z nocopyreloc`.
    pub no_copy_relocations: bool,
    /// `-z [no]dynamic-undefined-weak`.
    pub dynamic_undefined_weak: Option<bool>,
    /// `-z pack-relative-relocs`.
    pub pack_relative_relocations: bool,
}

impl DynamicOptions {
    /// The functions that `DT_INIT` and `DT_FINI` name.
    pub(crate) fn hooks(&self) -> [&[u8]; 2] {
        [self.init.as_deref().unwrap_or(b"_init"), self.fini.as_deref().unwrap_or(b"_fini")]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Interpreter {
    /// The target's usual loader, if the output needs one.
    #[default]
    Usual,
    /// `--no-dynamic-linker`.
    None,
    Path(OsString),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HashStyle {
    Sysv,
    Gnu,
    #[default]
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderFlag {
    Global,
    GlobalAudit,
    Group,
    InitFirst,
    Interpose,
    LoadFilters,
    NoDefaultLib,
    NoDelete,
    NoDlopen,
    NoDump,
    Origin,
}

#[derive(Clone, Debug, Default)]
pub struct LayoutOptions {
    /// `-z norelro`.
    pub no_relro: bool,
    /// `-z [no]separate-code`: code shares no page of the file with anything else. If absent, only under a script.
    pub separate_code: Option<bool>,
    /// `-z [no]execstack`. If absent, the inputs decide.
    pub executable_stack: Option<bool>,
    pub stack_size: Option<u64>,
    pub max_page_size: Option<u64>,
    pub common_page_size: Option<u64>,
    /// `--image-base` or `-Ttext-segment`.
    pub image_base: Option<u64>,
    /// `--fix-cortex-a53-843419`: work round the erratum that the target describes.
    pub fix_erratum: bool,
    /// `-z pac-plt`.
    pub signed_plt: bool,
    /// `-z ibt` or `-z force-bti`, `-z shstk` and `-z ibtplt`.
    pub force_ibt: bool,
    pub force_shadow_stack: bool,
    pub ibt_plt: bool,
    /// The other keywords that add a property.
    pub properties: Vec<Property>,
    /// `-z start-stop-gc`: a reference to `__start_X` does not keep the sections `X`.
    pub start_stop_gc: bool,
    /// `-dT`.
    pub default_script: Option<PathBuf>,
    /// `--oformat`. If absent, a script decides.
    pub format: Option<OutputFormat>,
    pub paging: Paging,
    /// `--section-start`, `-Ttext`, `-Tdata` and `-Tbss`. The last for a name counts.
    pub section_starts: Vec<(Name, u64)>,
    /// `-Trodata-segment` and `-Tldata-segment`.
    pub read_only_base: Option<u64>,
    pub large_data_base: Option<u64>,
    pub orphans: Orphans,
    pub sort_sections: Option<crate::script::SortKey>,
    /// `--unique`, without and with a pattern.
    pub unique_orphans: bool,
    pub unique_sections: Vec<Name>,
    /// `--no-check-sections`.
    pub no_overlap_check: bool,
}

/// Identical code folding.
#[derive(Clone, Debug, Default)]
pub struct FoldOptions {
    /// `--icf`.
    pub mode: Option<Folding>,
    pub keep_unique: Vec<Name>,
    /// `--ignore-data-address-equality`.
    pub ignore_data_addresses: bool,
    /// `--print-icf-sections`.
    pub print: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Only what the program cannot tell apart.
    Safe,
    /// Also functions whose addresses it compares.
    All,
}

/// These matter only for relocatable output.
#[derive(Clone, Debug, Default)]
pub struct PartialOptions {
    /// `-d`: common symbols get their storage.
    pub define_commons: bool,
    /// `--force-group-allocation`: the members of groups become ordinary sections.
    pub dissolve_groups: bool,
}

/// The order of the input sections within their output sections.
#[derive(Clone, Debug, Default)]
pub struct OrderOptions {
    /// `--symbol-ordering-file`.
    pub symbol_list: Option<PathBuf>,
    /// `--section-ordering-file`.
    pub section_list: Option<PathBuf>,
    /// `--call-graph-ordering-file`.
    pub call_graph: Option<PathBuf>,
    /// `--[no-]call-graph-profile-sort`. If absent, only when there is such a file.
    pub sort_by_calls: Option<bool>,
    /// `--print-symbol-order`.
    pub symbol_order_report: Option<PathBuf>,
    pub shuffles: Vec<Shuffle>,
    /// `--reorder-data`.
    pub reorder_data: bool,
    /// `--no-warn-symbol-ordering`.
    pub is_quiet: bool,
}

impl OrderOptions {
    pub(crate) fn is_asked(&self) -> bool {
        self.files().next().is_some() || self.follows_call_graph() || !self.shuffles.is_empty()
    }

    pub(crate) fn follows_call_graph(&self) -> bool {
        self.sort_by_calls.unwrap_or(self.call_graph.is_some())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.symbol_list, &self.section_list, &self.call_graph].into_iter().flat_map(Option::as_deref)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// The names of the input sections that trade places.
    pub pattern: Name,
    pub permutation: Permutation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permutation {
    Reversed,
    Seeded(u64),
    /// Different in every link.
    Random,
}

/// What becomes of the debug information.
#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    /// `--compress-debug-sections`.
    pub compression: Option<Compression>,
    pub gdb_index: bool,
    /// `--separate-debug-file`. An empty path stands for the output's with `.dbg` added.
    pub separate_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Zlib,
    /// The older form, in sections named `.zdebug_*`.
    GnuZlib,
    Zstd,
}

impl LayoutOptions {
    /// Whether any option is one whose meaning is given by the default script.
    pub(crate) fn needs_script(&self) -> bool {
        self.paging != Paging::OnDemand
            || !self.section_starts.is_empty()
            || self.read_only_base.or(self.large_data_base).is_some()
            || self.orphans != Orphans::Place
            || self.sort_sections.is_some()
            || self.unique_orphans
            || !self.unique_sections.is_empty()
    }

    /// The largest page size and the common one, on a target whose largest is usually `usual`.
    pub(crate) fn page_sizes(&self, usual: u64) -> (u64, u64) {
        let largest = self.max_page_size.unwrap_or(usual.max(self.common_page_size.unwrap_or(1)));
        (largest, self.common_page_size.unwrap_or(4096).min(largest))
    }

    /// What a script's `SEGMENT_START(name, default)` gets from the command line.
    pub(crate) fn segment_start(&self, name: &[u8]) -> Option<u64> {
        match name {
            b"text-segment" => self.image_base,
            b"rodata-segment" => self.read_only_base,
            b"ldata-segment" => self.large_data_base,
            _ => self
                .section_starts
                .iter()
                .rfind(|start| start.0.strip_prefix(b".") == Some(name))
                .map(|start| start.1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Elf,
    /// An image of memory, without headers.
    Binary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paging {
    /// The loader can map the segments from the file.
    #[default]
    OnDemand,
    /// `-n`: it has to read them.
    Nmagic,
    /// `-N`: and code is writable, with data in the same page.
    Omagic,
}

/// `--orphan-handling`: what becomes of a section that no rule of the script takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orphans {
    #[default]
    Place,
    Warn,
    Error,
    Discard,
}

impl LayoutOptions {
    /// Whether the output gets a property whatever the inputs say.
    pub(crate) fn forces(&self, property: Property) -> bool {
        match property {
            Property::MarkedBranches => self.force_ibt,
            Property::ShadowStack => self.force_shadow_stack,
            _ => self.properties.contains(&property),
        }
    }
}

/// These matter only if an input holds a compiler's IR.
#[derive(Clone, Debug, Default)]
pub struct LtoOptions {
    /// `-plugin`. It runs in this process, at most once, and some of its arguments make it exit.
    pub plugin: Option<PathBuf>,
    /// `-plugin-opt`.
    pub arguments: Vec<Name>,
    /// More arguments, which only LLVM's plugin gets.
    pub llvm_arguments: Vec<Name>,
    /// Something that was asked of the compiler and cannot be passed on.
    pub unsupported: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    pub no_demangle: bool,
    pub fatal_warnings: bool,
    pub print_gc_sections: bool,
    /// `--no-warn-execstack`.
    pub no_warn_executable_stack: bool,
    /// `--error-limit`; 0 means no limit. If absent, 20.
    pub error_limit: Option<usize>,
    pub dependency_file: Option<PathBuf>,
    pub reproduction: Option<Reproduction>,
    /// `-Map`; `-` is standard output.
    pub map: Option<PathBuf>,
    /// `--cref`.
    pub cross_references: bool,
    /// How often `--trace` was given.
    pub trace: usize,
    /// `-y`.
    pub traced_symbols: Vec<Name>,
    pub warn_common: bool,
    pub cautions: Cautions,
    /// What is wrong with each keyword of `-z` that was passed over.
    pub unknown_keywords: Vec<String>,
    /// `--warn-backrefs`, and the patterns of `--warn-backrefs-exclude`.
    pub warn_backward_references: bool,
    pub allowed_backward_references: Vec<Name>,
    /// `--print-memory-usage`.
    pub memory_usage: bool,
    /// `--why-extract`; `-` is standard output.
    pub why_extract: Option<PathBuf>,
    pub liveness: LivenessReports,
}

/// The reports that read the garbage collector's graph.
#[derive(Clone, Debug, Default)]
pub struct LivenessReports {
    /// `--why-live` patterns.
    pub why_live: Vec<Name>,
    /// `--size-report`; `-` is standard output.
    pub size_report: Option<PathBuf>,
    /// `--dump-gc-graph`.
    pub graph_file: Option<(PathBuf, NetworkFormat)>,
    /// `--gc-graph-around` patterns.
    pub graph_around: Vec<Name>,
    /// `--gc-graph-radius`. If absent, 1.
    pub graph_radius: Option<usize>,
}

impl LivenessReports {
    pub(crate) fn any(&self) -> bool {
        !self.why_live.is_empty() || self.size_report.is_some() || self.graph_file.is_some()
    }
}

/// How `--gc-sections` finds the live sections. The result is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GcAlgorithm {
    #[default]
    Walk,
    /// Squares the adjacency matrix until it stops changing. For small links only.
    Matrix,
}

impl ReportOptions {
    pub(crate) fn error_limit(&self) -> usize {
        match self.error_limit {
            None => 20,
            Some(0) => usize::MAX,
            Some(limit) => limit,
        }
    }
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
