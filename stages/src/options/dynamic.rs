//! What the output tells the loader.

use std::ffi::OsString;

use super::Name;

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
    /// `-z rodynamic`.
    pub is_read_only: bool,
    /// `--spare-dynamic-tags`.
    pub spare_tags: u16,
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
    /// `--use-android-relr-tags`.
    pub has_android_tags: bool,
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
    None,
}

impl HashStyle {
    pub(crate) fn has_sysv(self) -> bool {
        matches!(self, Self::Sysv | Self::Both)
    }

    pub(crate) fn has_gnu(self) -> bool {
        matches!(self, Self::Gnu | Self::Both)
    }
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
