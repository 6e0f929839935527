//! What symbol resolution needs to know about a global symbol, in 32 bits.

use crate::elf::{self, Sym};
use crate::ids::NameId;

/// A name, how the object uses it, and whether its visibility ties it to this module.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Mention(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    WeakReference,
    Reference,
    WeakDefinition,
    Definition,
    /// A tentative definition: `int x;` under `-fcommon`.
    Common,
}

/// A symbol that `.symver` named `base@version`, or `base@@version` if it is the default for `base`.
#[derive(Clone, Copy)]
pub struct Versioned<'a> {
    /// Its index among the object's global symbols.
    pub global: usize,
    pub base: &'a [u8],
    pub version: &'a [u8],
    pub is_default: bool,
}

impl Mention {
    const NAME_BITS: u32 = 28;
    pub const MAX_NAMES: usize = 1 << Self::NAME_BITS;
    /// How many values the bits beside the name can have.
    pub const MANNERS: usize = 1 << (u32::BITS - Self::NAME_BITS);
    const RESTRICTED: u32 = 8;
    const USES: [Use; 8] = {
        use Use::*;
        [WeakReference, Reference, WeakDefinition, Definition, Common, Common, Common, Common]
    };

    /// All but the name.
    #[inline]
    pub fn of(symbol: &Sym) -> Self {
        let strong = u32::from(elf::st_bind(symbol.st_info) != elf::STB_WEAK);
        let usage = match u32::from(symbol.st_shndx) {
            elf::SHN_COMMON | elf::SHN_X86_64_LCOMMON => Use::Common as u32,
            section => strong + 2 * u32::from(section != elf::SHN_UNDEF),
        };
        let restricted = elf::st_visibility(symbol.st_other) != elf::STV_DEFAULT;
        Self((usage | (u32::from(restricted) * Self::RESTRICTED)) << Self::NAME_BITS)
    }

    #[inline]
    pub fn with_name(self, name: NameId) -> Self {
        Self((self.0 >> Self::NAME_BITS << Self::NAME_BITS) | (name.0 % Self::MAX_NAMES as u32))
    }

    #[inline]
    pub fn name(self) -> NameId {
        NameId(self.0 % Self::MAX_NAMES as u32)
    }

    #[inline]
    pub const fn manner(self) -> usize {
        (self.0 >> Self::NAME_BITS) as usize
    }

    pub const fn in_manner(manner: usize) -> Self {
        Self((manner as u32) << Self::NAME_BITS)
    }

    #[inline]
    pub const fn usage(self) -> Use {
        Self::USES[self.manner() % 8]
    }

    #[inline]
    pub fn is_reference(self) -> bool {
        matches!(self.usage(), Use::WeakReference | Use::Reference)
    }

    /// Whether the visibility is hidden, internal or protected, so that no library may supply the name.
    #[inline]
    pub const fn is_restricted(self) -> bool {
        (self.0 >> Self::NAME_BITS) & Self::RESTRICTED != 0
    }
}

/// For the NUL-terminated name at the front of `table`: the key that it is resolved by, and the whole name
/// if it has a version. `foo@@V` is the default `foo`, so its key is `foo`. `foo@V` is a name of its own.
#[inline]
pub fn key_and_name(table: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    let end = memchr::memchr2(0, b'@', table)?;
    if table[end] == 0 {
        return Some((&table[..end], None));
    }
    let name = &table[..memchr::memchr(0, table)?];
    Some((if name[end..].starts_with(b"@@") { &name[..end] } else { name }, Some(name)))
}

impl<'a> Versioned<'a> {
    pub fn new(global: usize, name: &'a [u8]) -> Self {
        let (base, suffix) = name.split_at(memchr::memchr(b'@', name).unwrap_or(name.len()));
        let is_default = suffix.starts_with(b"@@");
        Self {
            global,
            base,
            version: suffix.get(1 + usize::from(is_default)..).unwrap_or_default(),
            is_default,
        }
    }

    /// The name by which a reference asks for exactly this version.
    pub fn explicit_name(&self) -> Vec<u8> {
        [self.base, b"@", self.version].concat()
    }
}
