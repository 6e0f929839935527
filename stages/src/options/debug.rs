//! What becomes of the debug information.

use std::path::PathBuf;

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
