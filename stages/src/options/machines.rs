//! The options that mean something on one machine only.

#[derive(Clone, Debug, Default)]
pub struct MachineOptions {
    /// Whether `-m` names Linux.
    pub is_for_linux: bool,
    /// `--target1-rel`.
    pub is_target1_relative: bool,
    pub target2: Option<Target2>,
    /// `--fix-v4bx`.
    pub replaces_bx: bool,
    /// `--no-merge-exidx-entries`.
    pub keeps_index_entries: bool,
    pub ignores_enum_size: bool,
    pub ignores_wchar_size: bool,
    /// `--no-toc-optimize`.
    pub keeps_toc: bool,
    /// `--no-power10-stubs`.
    pub avoids_power10: bool,
}

/// How an Arm exception table refers to a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target2 {
    Absolute,
    Relative,
    Slot,
}
