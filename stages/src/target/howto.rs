//! The vocabulary that every target's relocation types are mapped to: which value, counted from where, in which field.

use crate::elf::read;

/// By relocation type.
pub type Howtos = [Option<Howto>; KINDS];

/// One more than the highest type that any target's objects use.
pub const KINDS: usize = 576;

/// Makes [`Howtos`] of a `const fn` from a type to its formula, base and field.
macro_rules! howtos {
    ($function:path) => {{
        let (mut table, mut kind): ($crate::target::Howtos, _) = ([None; _], 0);
        while kind < table.len() {
            if let Some((formula, base, field)) = $function(kind as u32) {
                table[kind] = Some($crate::target::Howto { formula, base, field });
            }
            kind += 1;
        }
        table
    }};
}
pub(super) use howtos;

/// The field receives `formula + addend - base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Howto {
    pub formula: Formula,
    pub base: Base,
    pub field: Field,
}

impl Howto {
    /// Whether it may be sent through a thunk. One target calls the function of a TLS descriptor that way.
    #[inline(always)]
    pub fn is_branch(self) -> bool {
        self.formula == Formula::Call
            || (self.formula == Formula::TlsDescriptorCall && self.field == Field::Special)
    }
}

/// What a relocation asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Only keeps its symbol alive.
    None,
    /// The symbol's address, in a value that moves with the load address.
    Absolute,
    /// The symbol's address, in a value that does not.
    Relative,
    /// The symbol's address, as one term of a difference that other relocations of the same field complete.
    Term,
    /// The symbol's PLT entry if it needs one, and otherwise its address.
    Call,
    /// The GOT slot that holds the symbol's address.
    Slot,
    /// The same, in an instruction that the linker may rewrite.
    RelaxableSlot,
    /// The GOT's base.
    Got,
    /// The symbol's size.
    Size,
    /// A pair of slots for `__tls_get_addr`.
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

/// What the value is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Zero,
    /// The field's own address.
    Place,
    /// That, rounded down to a multiple of 4.
    AlignedPlace,
    /// The GOT's base.
    Got,
    /// The 4 KiB page of the field, to that of the value.
    Page,
    /// The start of the value's own page.
    OwnPage,
    /// The start of the page that holds the GOT's base.
    GotPage,
}

impl Base {
    #[inline(always)]
    pub fn measure(self, value: u64, place: u64, got_base: u64) -> u64 {
        const IN_PAGE: u64 = 0xfff;
        value.wrapping_sub(match self {
            Self::Zero => 0,
            Self::Place => place,
            Self::AlignedPlace => place & !3,
            Self::Got => got_base,
            Self::Page => (place & !IN_PAGE) | (value & IN_PAGE),
            Self::OwnPage => value & !IN_PAGE,
            Self::GotPage => got_base & !IN_PAGE,
        })
    }

    #[inline(always)]
    pub const fn is_got(self) -> bool {
        matches!(self, Self::Got | Self::GotPage)
    }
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
    /// An address or a distance in a segment of 64 KiB, where both wrap around.
    Wrapping16,
    Either32,
    Unsigned32,
    Signed32,
    /// Any value, cut to size.
    Word32,
    Word64,
    /// Bits of an instruction, or anything else that only the target can encode.
    Special,
}

/// Why a value was not stored.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    OutsideSection,
    Overflow {
        value: i64,
        min: i64,
        max: i64,
    },
    Misaligned {
        alignment: u8,
    },
    /// With words that go on from the relocation and its symbol.
    Unfit(&'static str),
}

impl Misfit {
    /// The value without low bits that the field has no room for, and that must be zero.
    #[inline(always)]
    pub fn scale(value: i64, bits: u8) -> Result<i64, Self> {
        if value & ((1 << bits) - 1) == 0 {
            Ok(value >> bits)
        } else {
            Err(Self::Misaligned { alignment: 1 << bits })
        }
    }

    #[inline(always)]
    pub fn check(value: i64, min: i64, max: i64) -> Result<(), Self> {
        if value < min || value > max { Err(Self::Overflow { value, min, max }) } else { Ok(()) }
    }
}

impl Field {
    /// In bytes, for the fields that are plain numbers.
    pub fn size(self) -> u64 {
        match self {
            Self::None | Self::Special => 0,
            Self::Either8 | Self::Signed8 => 1,
            Self::Either16 | Self::Signed16 | Self::Wrapping16 => 2,
            Self::Either32 | Self::Unsigned32 | Self::Signed32 | Self::Word32 => 4,
            Self::Word64 => 8,
        }
    }

    /// The signed number at the start of `bytes`.
    pub fn load(self, bytes: &[u8]) -> Option<i64> {
        match self.size() {
            1 => read::<u8>(bytes, 0).map(|value| (value as i8).into()),
            2 => read::<u16>(bytes, 0).map(|value| (value as i16).into()),
            4 => read::<i32>(bytes, 0).map(i64::from),
            8 => read::<u64>(bytes, 0).map(|value| value as i64),
            _ => None,
        }
    }

    /// Stores a plain number. [`super::Target::store`] takes any field.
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
            Misfit::check(value, min, max)?;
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
            Self::Wrapping16 => put::<2>(bytes, offset, value, -0x10000, u16::MAX.into()),
            Self::Either32 => put::<4>(bytes, offset, value, i32::MIN.into(), u32::MAX.into()),
            Self::Unsigned32 => put::<4>(bytes, offset, value, 0, u32::MAX.into()),
            Self::Signed32 => put::<4>(bytes, offset, value, i32::MIN.into(), i32::MAX.into()),
            Self::Word32 => put::<4>(bytes, offset, value, i64::MIN, i64::MAX),
            Self::Word64 => put::<8>(bytes, offset, value, i64::MIN, i64::MAX),
            Self::Special => unreachable!("only the target can store a special field"),
        }
    }
}

bitflags::bitflags! {
    /// The uses that make up nearly all of the relocations in code. What to do about one of these depends on its
    /// symbol alone, so the answer can be remembered.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Routine: u8 {
        const CALL = 1;
        const RELATIVE = 1 << 1;
        const SLOT = 1 << 2;
    }
}

impl Routine {
    /// By relocation type. With `displacement`, only distances in that field count.
    pub const fn table(howtos: &Howtos, displacement: Option<Field>) -> [Self; KINDS] {
        let (mut table, mut kind) = ([Self::empty(); KINDS], 0);
        while kind < table.len() {
            if let Some(Howto { formula, base, field }) = howtos[kind] {
                let is_routine = match displacement {
                    Some(usual) => matches!(base, Base::Place) && field as u8 == usual as u8,
                    // The scan has to see that the GOT's base is used.
                    None => !matches!(base, Base::Zero) && !base.is_got(),
                };
                table[kind] = match formula {
                    Formula::Call if is_routine => Self::CALL,
                    Formula::Relative if is_routine => Self::RELATIVE,
                    Formula::Term => Self::RELATIVE,
                    Formula::Slot if is_routine => Self::SLOT,
                    _ => Self::empty(),
                };
            }
            kind += 1;
        }
        table
    }
}
