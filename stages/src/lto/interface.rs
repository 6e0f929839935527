//! The records and numbers of the linker plugin interface, which GCC and binutils define.

use std::ffi::{c_char, c_int, c_void};

pub type Status = c_int;
pub const OK: Status = 0;
/// The answer for a claimed file that is not part of the link.
pub const NO_SYMBOLS: Status = 1;
pub const BAD_HANDLE: Status = 2;
pub const FAILED: Status = 3;

pub const LEVEL_INFO: c_int = 0;
pub const LEVEL_WARNING: c_int = 1;
pub const LEVEL_FATAL: c_int = 3;

/// An entry of the list that a plugin gets when it starts: a number, a string or a callback.
#[repr(C)]
pub struct Offer(pub Tag, pub usize);

#[repr(C)]
pub enum Tag {
    End = 0,
    Version = 1,
    OutputKind = 3,
    Option = 4,
    RegisterClaim = 5,
    RegisterCompile = 6,
    RegisterCleanUp = 7,
    AddSymbols = 8,
    GetSymbols1 = 9,
    AddFile = 10,
    Message = 11,
    GetFile = 12,
    ReleaseFile = 13,
    AddLibrary = 14,
    OutputName = 15,
    AddFolder = 16,
    GetView = 18,
    GetSectionCount = 19,
    GetSectionType = 20,
    GetSectionName = 21,
    GetSectionContents = 22,
    SetOrder = 23,
    AllowOrdering = 24,
    GetSymbols2 = 25,
    GetSymbols3 = 28,
    GetSectionAlignment = 29,
    GetSectionSize = 30,
    GetWrapped = 32,
}

#[repr(C)]
pub struct RawFile {
    pub name: *const c_char,
    pub descriptor: c_int,
    pub offset: i64,
    pub size: i64,
    pub handle: *const c_void,
}

#[repr(C)]
pub struct RawSection {
    pub file: *const c_void,
    pub index: u32,
}

#[repr(C)]
pub struct RawSymbol {
    pub name: *const c_char,
    pub version: *const c_char,
    /// The low byte indexes [`Kind::ALL`].
    pub kind: c_int,
    pub visibility: c_int,
    pub size: u64,
    pub comdat_key: *const c_char,
    pub verdict: c_int,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Definition,
    WeakDefinition,
    Reference,
    WeakReference,
    Common,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Definition, Self::WeakDefinition, Self::Reference, Self::WeakReference, Self::Common];
}

/// What became of a symbol of an IR file. It tells the compiler what it may inline, hide and drop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Undefined = 1,
    /// The winning definition, which code that the compiler cannot see uses.
    Used = 2,
    /// The winning definition, and the compiler sees every use.
    Internal = 3,
    LostToNative = 4,
    LostToIr = 5,
    FoundInIr = 6,
    FoundInNative = 7,
    FoundInLibrary = 8,
    /// The winning definition, which no other input uses but which the output exports.
    Exported = 9,
}
