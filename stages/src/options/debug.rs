//! What becomes of the debug information.

use std::path::PathBuf;

use super::Name;
use crate::script::Glob;

#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    /// `--compress-debug-sections`.
    pub compression: Option<Compressor>,
    /// `--compress-sections`, which overrides that. The last pattern that matches counts.
    pub compression_rules: Vec<(Name, Option<Compressor>)>,
    /// `-z dead-reloc-in-nonalloc`: by pattern, what a section gets for the address of dead code.
    pub tombstones: Vec<(Name, u64)>,
    pub gdb_index: bool,
    /// `--separate-debug-file`. An empty path stands for the output's with `.dbg` added.
    pub separate_file: Option<PathBuf>,
    /// `--only-keep-debug`: the output is such a file, and no program.
    pub is_whole_output: bool,
}

impl DebugOptions {
    pub(crate) fn compresses(&self) -> bool {
        self.compression.is_some() || !self.compression_rules.is_empty()
    }

    pub(crate) fn compressor_for(&self, section: &[u8]) -> Option<Compressor> {
        last_match(&self.compression_rules, section)
            .unwrap_or(self.compression.filter(|_| section.starts_with(b".debug_")))
    }

    #[cold]
    pub(crate) fn tombstone_for(&self, section: &[u8]) -> Option<u64> {
        last_match(&self.tombstones, section)
    }
}

fn last_match<T: Copy>(rules: &[(Name, T)], name: &[u8]) -> Option<T> {
    rules.iter().rfind(|(pattern, _)| Glob::new(pattern).matches(name)).map(|&(_, value)| value)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compressor {
    pub method: Compression,
    pub level: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Zlib,
    /// The older form, in sections named `.zdebug_*`.
    GnuZlib,
    Zstd,
}
