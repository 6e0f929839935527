//! What differs between processors.
//!
//! A target maps its relocation types to one shared vocabulary (`howto.rs`) and supplies its PLT and its
//! instruction rewrites. The phases hold no tests of which target they are linking for.

pub mod abi;
mod branches;
mod customs;
mod description;
mod howto;
mod plt;
mod shrinking;
mod window;
mod x86;

pub mod aarch64;
pub mod arm;
pub mod i386;
pub mod ppc64;
pub mod riscv;
pub mod x86_64;

pub use branches::{Branch, Erratum, Form, Instruction, Mapping, Route, ThunkRules};
pub use customs::{Customs, Routines};
pub use description::{Description, DynamicKinds, GotBase, PropertyRule};
pub use howto::{Base, Field, Formula, Howto, Howtos, Misfit, Routine};
pub use plt::{Plt, PltEntry, PltStyle, Unbound, WriteCode};
pub use shrinking::{Liberties, Reach, Shrinking, Site, Variant};
pub use window::{TOC_ALIGNMENT, Window};

use crate::elf::{Class, Rela};
use crate::options::Machine;

/// Runs `$body` with the type `$target` bound to the [`Target`] of a [`Machine`].
macro_rules! with_target {
    ($machine:expr, $target:ident => $body:expr) => {
        match $machine {
            $crate::options::Machine::X86_64 => {
                type $target = $crate::target::x86_64::X86_64;
                $body
            }
            $crate::options::Machine::I386 => {
                type $target = $crate::target::i386::I386;
                $body
            }
            $crate::options::Machine::AArch64 => {
                type $target = $crate::target::aarch64::AArch64;
                $body
            }
            $crate::options::Machine::RiscV64 => {
                type $target = $crate::target::riscv::RiscV64;
                $body
            }
            $crate::options::Machine::Arm => {
                type $target = $crate::target::arm::Arm;
                $body
            }
            $crate::options::Machine::Ppc64 => {
                type $target = $crate::target::ppc64::Ppc64;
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

    const HOWTOS: Howtos;

    /// Set if nearly every relocation in code is a distance in this one field. The loop that applies those then
    /// needs no table.
    const DISPLACEMENT: Option<Field> = None;

    /// Whether the ABI puts the addend of a reference to a slot into the slot. Compilers leave it zero then.
    const SLOTS_HOLD_ADDENDS: bool = false;
    /// Whether [`Self::can_bypass_got`] also decides if a TLS descriptor can become a constant offset.
    const CHECKS_DESCRIPTORS: bool = false;

    /// The field of the offsets by which debug information refers to itself.
    const OFFSET: Field;

    /// Present if the linker takes bytes out of code.
    const SHRINKING: Option<Shrinking> = None;

    /// The field that holds a whole address.
    const POINTER: Field = match Self::DESCRIPTION.format.class {
        Class::Elf32 => Field::Word32,
        Class::Elf64 => Field::Word64,
    };

    #[inline(always)]
    fn howto(kind: u32) -> Option<Howto> {
        *const { &Self::HOWTOS }.get(kind as usize)?
    }

    /// Corrects the howto of a type whose meaning depends on the instruction. A routine use of a symbol about which
    /// there is nothing unusual is not asked about.
    #[inline(always)]
    fn refine<'c>(
        howto: Howto,
        _relocation: &Rela,
        _is_address_fixed: bool,
        _code: impl FnOnce() -> &'c [u8],
    ) -> Howto {
        howto
    }

    /// The routine use that a relocation type is, if any.
    #[inline(always)]
    fn routine(kind: u32) -> Routine {
        let table = const { &Routine::table(&Self::HOWTOS, Self::DISPLACEMENT) };
        table.get(kind as usize).copied().unwrap_or(Routine::empty())
    }

    /// Stores the value of a relocation of type `kind`, whose field is `field`.
    #[inline(always)]
    fn store(kind: u32, field: Field, bytes: &mut [u8], offset: usize, value: u64) -> Result<(), Misfit> {
        // Addresses wrap around, so in 32 bits nothing is further than 2 GiB away.
        let value = if Self::POINTER == Field::Word32 { value as i32 as u64 } else { value };
        match field {
            Field::Special => {
                Self::encode(kind, bytes.get_mut(offset..).ok_or(Misfit::OutsideSection)?, value as i64)
            }
            _ => field.store(bytes, offset, value),
        }
    }

    /// Stores a value in the [`Field::Special`] at the start of `bytes`.
    fn encode(_kind: u32, _bytes: &mut [u8], _value: i64) -> Result<(), Misfit> {
        unreachable!("the target has no special fields")
    }

    /// The same for the addend of a REL relocation, which a later link is to read back.
    fn encode_addend(kind: u32, bytes: &mut [u8], addend: i64) -> Result<(), Misfit> {
        Self::encode(kind, bytes, addend)
    }

    /// The addend that a REL relocation keeps in the [`Field::Special`] at the start of `bytes`.
    fn decode(_kind: u32, _bytes: &[u8]) -> Option<i64> {
        None
    }

    /// Whether a type's symbol has to lie in the target's [`Window`].
    #[inline(always)]
    fn needs_window(_kind: u32) -> bool {
        false
    }

    /// Whether a type's instruction can go if its symbol lies there.
    #[inline(always)]
    fn gains_by_window(_kind: u32) -> bool {
        false
    }

    /// Whether the loader can be left to apply a relocation of this relative type.
    fn loader_applies(_kind: u32, _is_writable: bool) -> bool {
        false
    }

    /// Whether a [`Formula::Relative`] is the operand of a call or a jump, where one type serves for data too.
    fn is_branch(_code: &[u8], _relocation: &Rela) -> bool {
        false
    }

    /// Whether the instruction that loads from the GOT at `relocation` has a form that needs no GOT slot.
    fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool;

    /// Rewrites the instruction of a [`Formula::RelaxableSlot`] that passed `can_bypass_got`.
    fn bypass_got(_code: &mut [u8], _offset: usize, _relocation: &Rela) -> Option<Patch> {
        None
    }

    /// May improve the instructions of two neighbouring relocations that have been applied. The second is routine, and
    /// is at `offset` of the code and at the address `place`. It asks for `address`, or for a slot that holds that.
    #[inline(always)]
    fn shorten(_code: &mut [u8], _offset: usize, _pair: [&Rela; 2], _place: u64, _address: u64) {}

    /// Whether an executable's accesses with this general, local or descriptor formula go to `rewrite_tls`.
    #[inline(always)]
    fn rewrites_tls(_formula: Formula) -> bool {
        true
    }

    /// Rewrites a TLS access to a cheaper model. `None` means that the code is not a sequence of the ABI.
    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch>;

    /// Whether rewriting this relocation also removes the next one, the call of `__tls_get_addr`.
    #[inline(always)]
    fn swallows_next(kind: u32) -> bool {
        Self::howto(kind)
            .is_some_and(|howto| matches!(howto.formula, Formula::TlsGeneral | Formula::TlsLocal))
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

/// The relocation that rewritten code needs in place of the old one, for the same symbol.
#[derive(Clone, Copy)]
pub struct Patch {
    pub offset: usize,
    pub kind: u32,
    pub addend: i64,
}

impl Patch {
    /// Type 0 does nothing, on every processor.
    pub const NONE: Self = Self { offset: 0, kind: 0, addend: 0 };
}
