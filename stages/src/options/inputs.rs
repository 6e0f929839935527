//! Which files take part, and where to look for them.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{InputView, Name};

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

#[derive(Clone, Debug, Default)]
pub struct SearchOptions {
    /// `--dependent-libraries`.
    pub follows_requests: bool,
    /// `-EL` or `-EB`.
    pub byte_order: Option<ByteOrder>,
    /// `-static` came before every input, and no loader is named: no `-Bdynamic` can admit a shared library.
    pub is_static_program: bool,
    /// `-L` folders as written; a leading `=` or `$SYSROOT` stands for the sysroot.
    pub folders: Vec<PathBuf>,
    pub sysroot: Option<PathBuf>,
    /// `-rpath-link` values: the first places to look for the libraries that libraries depend on.
    pub dependency_folders: Vec<OsString>,
    /// `LD_LIBRARY_PATH`: where to look for them after the run path.
    pub loader_folders: Option<OsString>,
    /// `-nostdlib`: search only the folders named on the command line.
    pub no_default_folders: bool,
    /// `--remap-inputs` and `--remap-inputs-file`, in order.
    pub remappings: Vec<Remapping>,
    pub view: InputView,
}

#[derive(Clone, Debug)]
pub enum Remapping {
    /// `PATTERN=FILE`.
    Rule(Name),
    /// A file with a rule on each line.
    List(PathBuf),
}

/// These matter only if an input holds a compiler's IR.
#[derive(Clone, Debug, Default)]
pub struct LtoOptions {
    /// `-plugin`. It runs in this process, at most once, and some of its arguments make it exit.
    pub plugin: Option<PathBuf>,
    /// `--eager-plugin`: it is loaded whether or not an input holds IR, and is offered every object.
    pub is_eager: bool,
    /// `-plugin-opt`.
    pub arguments: Vec<Name>,
    /// More arguments, which only LLVM's plugin gets.
    pub llvm_arguments: Vec<Name>,
    /// Something that was asked of the compiler and cannot be passed on.
    pub unsupported: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}
