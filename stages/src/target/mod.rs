//! What differs between processors.
//!
//! A target maps its relocation types to one shared vocabulary (which value, in which field) and supplies
//! its PLT and its instruction rewrites. The phases hold no tests of which target they are linking for.

pub mod x86_64;

use crate::elf::{Cursor, Format, Rela};
use crate::options::Machine;

/// Runs `$body` with the type `$target` bound to the [`Target`] of a [`Machine`].
macro_rules! with_target {
    ($machine:expr, $target:ident => $body:expr) => {
        match $machine {
            $crate::options::Machine::X86_64 => {
                type $target = $crate::target::x86_64::X86_64;
                $body
            }
        }
    };
}
pub(crate) use with_target;

pub fn describe(machine: Machine) -> &'static Description {
    with_target!(machine, T => T::DESCRIPTION)
}

/// The part of a target that the relocation loops are compiled against.
pub trait Target {
    const DESCRIPTION: &'static Description;

    /// By relocation type.
    const HOWTOS: [Option<Howto>; 256];

    #[inline(always)]
    fn howto(kind: u32) -> Option<Howto> {
        *Self::HOWTOS.get(kind as usize)?
    }

    /// The routine use that a relocation type is, if any.
    #[inline(always)]
    fn routine(kind: u32) -> Routine {
        let table = const { &Routine::table(&Self::HOWTOS) };
        table.get(kind as usize).copied().unwrap_or(Routine::empty())
    }

    /// Whether the instruction that loads from the GOT at `relocation` has a form that needs no GOT slot.
    fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool;

    /// Rewrites an instruction that passed `can_bypass_got` to use the symbol's address.
    fn bypass_got(code: &mut [u8], offset: usize) -> Option<()>;

    /// The relocation type that describes such an instruction once it is rewritten.
    fn after_bypassing_got(kind: u32) -> u32;

    /// Rewrites a TLS access to a cheaper model. `None` means that the code is not a sequence of the ABI.
    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch>;
}

/// The part of a target that is plain data.
pub struct Description {
    pub machine: Machine,
    pub name: &'static str,
    pub elf_machine: u16,
    pub format: Format,
    /// What `OUTPUT_FORMAT` calls it.
    pub format_name: &'static str,
    pub interpreter: &'static str,
    /// Its folder under `/usr/lib` on a multiarch system.
    pub triple: &'static str,
    pub page_size: u64,
    pub image_base: u64,
    /// A byte that, repeated, does nothing when executed.
    pub code_fill: u8,
    pub dynamic: DynamicKinds,
    pub plt: Plt,
    pub relocation_name: fn(u32) -> String,
    /// The thread pointer, as an address beside a TLS template with this start, size and alignment.
    pub thread_pointer: fn(u64, u64, u64) -> u64,
    /// The property whose bits say which control-flow protections the code supports.
    pub protection_property: u32,
    pub property_rule: fn(u32) -> Option<PropertyRule>,
}

impl Description {
    /// The addend that a REL relocation keeps in its field. A bad type or offset is reported when it is applied.
    pub fn read_addend(&self, kind: u32, contents: &[u8], offset: u64) -> i64 {
        with_target!(self.machine, T => T::howto(kind))
            .and_then(|howto| howto.field.load(contents, offset))
            .unwrap_or(0)
    }
}

/// The target's numbers for the relocations that the loader applies.
pub struct DynamicKinds {
    pub relative: u32,
    pub indirect: u32,
    pub got: u32,
    pub plt: u32,
    pub copy: u32,
    pub tls_module: u32,
    pub tls_module_offset: u32,
    pub tls_thread_offset: u32,
    pub tls_descriptor: u32,
}

pub struct Plt {
    pub header_size: u64,
    pub entry_size: u64,
    /// Writes the code that enters the loader, given its own address and that of `.got.plt`.
    pub write_header: fn(&mut Cursor, u64, u64) -> Option<()>,
    /// Writes the entry that calls go to.
    pub write_entry: fn(&mut Cursor, &PltEntry) -> Option<()>,
    /// Where branch targets must be marked, writes the separate stub that an unbound slot points to.
    pub write_lazy_stub: fn(&mut Cursor, &PltEntry) -> Option<()>,
    /// Otherwise, how far into the entry an unbound slot points.
    pub lazy_offset: u64,
}

pub struct PltEntry {
    pub index: u32,
    pub address: u64,
    /// The `.got.plt` slot that it jumps through.
    pub slot: u64,
    /// The address of the PLT's header, if the entry can be bound lazily.
    pub header: Option<u64>,
    /// Whether indirect branches may land only on marked instructions.
    pub marked: bool,
}

/// How the values that objects give a GNU property combine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyRule {
    /// A bit is set if every object sets it.
    All,
    /// A bit is set if any object sets it.
    Any,
    /// As `Any`, but the property is dropped unless every object has it.
    AnyIfComplete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Howto {
    pub formula: Formula,
    pub field: Field,
}

bitflags::bitflags! {
    /// The 32-bit displacements that make up nearly all of the relocations in code. What to do about one of
    /// these depends on its symbol alone, so the answer can be remembered.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Routine: u8 {
        const CALL = 1;
        const RELATIVE = 1 << 1;
        const SLOT = 1 << 2;
    }
}

impl Routine {
    const fn table(howtos: &[Option<Howto>; 256]) -> [Self; 256] {
        let (mut table, mut kind) = ([Self::empty(); 256], 0);
        while kind < table.len() {
            table[kind] = match howtos[kind] {
                Some(Howto { formula: Formula::Call, field: Field::Signed32 }) => Self::CALL,
                Some(Howto { formula: Formula::Relative, field: Field::Signed32 }) => Self::RELATIVE,
                Some(Howto { formula: Formula::Slot, field: Field::Signed32 }) => Self::SLOT,
                _ => Self::empty(),
            };
            kind += 1;
        }
        table
    }
}

/// The value that a relocation asks for. S is the symbol, A the addend, P the place, GOT the table's base,
/// G the symbol's slot in it, and L the symbol's PLT entry if it needs one and S otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Only keeps its symbol alive.
    None,
    /// S + A
    Absolute,
    /// S + A - P
    Relative,
    /// L + A - P
    Call,
    /// G + A - P
    Slot,
    /// G + A - P, in an instruction that the linker may rewrite.
    RelaxableSlot,
    /// G + A - GOT
    SlotFromGot,
    /// GOT + A - P
    Got,
    /// S + A - GOT
    FromGot,
    /// L + A - GOT
    CallFromGot,
    /// The symbol's size + A
    Size,
    /// A pair of slots for `__tls_get_addr`, whose call is the next relocation.
    TlsGeneral,
    /// The same, for the start of this module's variables.
    TlsLocal,
    /// The variable's offset among its module's variables.
    TlsModuleOffset,
    /// A slot that holds the variable's offset from the thread pointer.
    TlsInitial,
    /// The variable's offset from the thread pointer.
    TlsThreadOffset,
    /// A pair of slots that hold a function and its argument.
    TlsDescriptor,
    /// Marks the call of that function.
    TlsDescriptorCall,
}

/// The bytes that receive the value, and the values that fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    None,
    /// Signed or unsigned.
    Either8,
    Signed8,
    Either16,
    Signed16,
    Unsigned32,
    Signed32,
    /// A whole pointer.
    Word,
}

/// Why a value was not stored.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    OutsideSection,
    Overflow { value: i64, min: i64, max: i64 },
}

impl Field {
    pub fn size(self) -> u64 {
        match self {
            Self::None => 0,
            Self::Either8 | Self::Signed8 => 1,
            Self::Either16 | Self::Signed16 => 2,
            Self::Unsigned32 | Self::Signed32 => 4,
            Self::Word => 8,
        }
    }

    fn load(self, bytes: &[u8], offset: u64) -> Option<i64> {
        match self.size() {
            1 => crate::elf::read::<u8>(bytes, offset).map(|value| (value as i8).into()),
            2 => crate::elf::read::<u16>(bytes, offset).map(|value| (value as i16).into()),
            4 => crate::elf::read::<i32>(bytes, offset).map(i64::from),
            8 => crate::elf::read::<u64>(bytes, offset).map(|value| value as i64),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn store(self, bytes: &mut [u8], offset: usize, value: u64) -> Result<(), Misfit> {
        #[inline(always)]
        fn put<const N: usize>(
            bytes: &mut [u8],
            offset: usize,
            value: i64,
            min: i64,
            max: i64,
        ) -> Result<(), Misfit> {
            let field = bytes
                .get_mut(offset..)
                .and_then(<[u8]>::first_chunk_mut::<N>)
                .ok_or(Misfit::OutsideSection)?;
            if value < min || value > max {
                return Err(Misfit::Overflow { value, min, max });
            }
            field.copy_from_slice(&value.to_le_bytes()[..N]);
            Ok(())
        }
        let value = value as i64;
        match self {
            Self::None => Ok(()),
            Self::Either8 => put::<1>(bytes, offset, value, i8::MIN.into(), u8::MAX.into()),
            Self::Signed8 => put::<1>(bytes, offset, value, i8::MIN.into(), i8::MAX.into()),
            Self::Either16 => put::<2>(bytes, offset, value, i16::MIN.into(), u16::MAX.into()),
            Self::Signed16 => put::<2>(bytes, offset, value, i16::MIN.into(), i16::MAX.into()),
            Self::Unsigned32 => put::<4>(bytes, offset, value, 0, u32::MAX.into()),
            Self::Signed32 => put::<4>(bytes, offset, value, i32::MIN.into(), i32::MAX.into()),
            Self::Word => put::<8>(bytes, offset, value, i64::MIN, i64::MAX),
        }
    }
}

/// The TLS models that an executable's accesses are rewritten to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlsModel {
    /// The offset from the thread pointer is loaded from the GOT.
    InitialExec,
    /// The offset is a constant.
    LocalExec,
}

/// The field that rewritten code leaves to be filled, with what its new model calls for.
pub struct Patch {
    pub offset: usize,
    pub field: Field,
    pub addend: i64,
}
