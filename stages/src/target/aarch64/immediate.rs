//! Where instructions keep their operands.

use crate::target::{Base, Misfit};

pub const NOP: u32 = 0xd503_201f;
/// `bti c`: indirect calls, and jumps through x16 or x17, may land here.
pub const MARK: u32 = 0xd503_245f;
// Instructions whose operands are all zero.
pub const ADR: u32 = 0x1000_0000;
pub const ADRP: u32 = 0x9000_0000;
pub const ADD: u32 = 0x9100_0000;
pub const LDR: u32 = 0xf940_0000;
pub const LDR_LITERAL: u32 = 0x5800_0000;
pub const B: u32 = 0x1400_0000;
pub const BR: u32 = 0xd61f_0000;
/// The registers that a linker may use between a caller and its callee.
pub const X16: u32 = 16;
pub const X17: u32 = 17;

#[derive(Clone, Copy)]
pub enum Immediate {
    /// A distance in words, of this many bits.
    Words(u8),
    /// The distance of `adr`.
    Bytes,
    /// The distance of `adrp`.
    Pages(Range),
    /// Bits 0 to 11, for an `add` or for an access of 2^n bytes, which scales its offset.
    Low(u8, Range),
    /// Bits 12 to 23, for an `add`.
    High,
    /// The offset of a GOT slot, below 32 KiB.
    SlotOffset,
    /// One of the four groups of 16 bits, for `movz` or `movk`.
    Group(u8, Range),
    /// The same, for the first instruction of a value that may be negative, which then becomes `movn`.
    SignedGroup(u8),
}

/// Whether the bits above the field must be empty. Otherwise another instruction has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Range {
    Checked,
    Unchecked,
}

impl Immediate {
    #[inline(always)]
    pub fn insert(self, instruction: u32, value: i64) -> Result<u32, Misfit> {
        let put = |instruction: u32, position: u8, width: u8, bits: i64| {
            let mask = ((1 << width) - 1) << position;
            (instruction & !mask) | (((bits as u32) << position) & mask)
        };
        let split = |bits: i64| put(put(instruction, 29, 2, bits), 5, 19, bits >> 2);
        let signed = |bits: u8| Misfit::check(value, -1 << (bits - 1), (1 << (bits - 1)) - 1);
        let unsigned = |bits: u8, range| match range {
            Range::Checked => Misfit::check(value, 0, (1 << bits) - 1),
            Range::Unchecked => Ok(()),
        };
        Ok(match self {
            Self::Words(width) => {
                signed(width + 2)?;
                put(instruction, if width == 26 { 0 } else { 5 }, width, Misfit::scale(value, 2)?)
            }
            Self::Bytes => signed(21).map(|()| split(value))?,
            Self::Pages(Range::Checked) => signed(33).map(|()| split(value >> 12))?,
            Self::Pages(Range::Unchecked) => split(value >> 12),
            Self::Low(scale, range) => {
                unsigned(12, range)?;
                put(instruction, 10, 12, Misfit::scale(value & 0xfff, scale)?)
            }
            Self::High => unsigned(24, Range::Checked).map(|()| put(instruction, 10, 12, value >> 12))?,
            Self::SlotOffset => {
                unsigned(15, Range::Checked)?;
                put(instruction, 10, 12, Misfit::scale(value, 3)?)
            }
            Self::Group(group, range) => {
                unsigned(16 * (group + 1), range)?;
                put(instruction, 5, 16, value >> (16 * group))
            }
            Self::SignedGroup(group) => {
                if group < 3 {
                    signed(16 * (group + 1) + 1)?;
                }
                let (opcode, bits) = if value < 0 { (0, !value) } else { (2, value) };
                put(put(instruction, 29, 2, opcode), 5, 16, bits >> (16 * group))
            }
        })
    }
}

/// An instruction with its result in one register and an operand in another.
pub const fn with_registers(instruction: u32, result: u32, operand: u32) -> u32 {
    instruction | result | (operand << 5)
}

pub const fn result_register(instruction: u32) -> u32 {
    instruction & 31
}

pub const fn base_register(instruction: u32) -> u32 {
    (instruction >> 5) & 31
}

/// `adrp x16, target` at `place`, and `add x16, x16, :lo12:target`.
pub fn address_into_x16(place: u64, target: u64) -> Option<[u32; 2]> {
    let page =
        Immediate::Pages(Range::Checked).insert(ADRP | X16, Base::Page.measure(target, place, 0) as i64);
    let offset = Immediate::Low(0, Range::Unchecked).insert(with_registers(ADD, X16, X16), target as i64);
    Some([page.ok()?, offset.ok()?])
}
