//! Instructions and their fields.
//!
//! Most have 16 bits for a constant, in their first two bytes. The processor extends its sign, so the half above it is
//! *adjusted*: it is one higher if the low half is negative.

use crate::elf::{Cursor, read};
use crate::target::Misfit;

pub const NOP: u32 = 0x6000_0000;
pub const BLR: u32 = 0x4e80_0020;
pub const B: u32 = 0x4800_0000;
pub const MFLR_R0: u32 = 0x7c08_02a6;
pub const MTLR_R0: u32 = 0x7c08_03a6;
pub const MTCTR_R12: u32 = 0x7d89_03a6;
pub const BCTR: u32 = 0x4e80_0420;
/// `bcl 20, 31, .+4`, which reads the program counter without upsetting the prediction of returns.
pub const READ_PC: u32 = 0x429f_0005;
/// The prefixes of `paddi` and `pld` that count from the program counter.
pub const PADDI_PREFIX: u32 = 0x0610_0000;
pub const PLD_PREFIX: u32 = 0x0410_0000;

// Primary opcodes.
pub const PREFIX: u32 = 1;
pub const ADDI: u32 = 14;
pub const ADDIS: u32 = 15;
pub const PLD: u32 = 57;
pub const LD: u32 = 58;
pub const STD: u32 = 62;

pub const SP: u32 = 1;
pub const TOC: u32 = 2;
pub const R12: u32 = 12;
/// Each frame has a place for r2.
pub const SAVE_TOC: u32 = instruction(STD, TOC, SP, 24);
pub const RESTORE_TOC: u32 = instruction(LD, TOC, SP, 24);

pub const fn instruction(opcode: u32, result: u32, base: u32, constant: i64) -> u32 {
    (opcode << 26) | (result << 21) | (base << 16) | (constant as u32 & 0xffff)
}

pub fn opcode(instruction: u32) -> u32 {
    instruction >> 26
}

pub fn result_register(instruction: u32) -> u32 {
    (instruction >> 21) & 31
}

pub fn base_register(instruction: u32) -> u32 {
    (instruction >> 16) & 31
}

/// `addis result, base`, and then an `addi` or an `ld` with the rest of the offset, if that is within 2 GiB.
pub fn reach(opcode: u32, result: u32, base: u32, offset: u64) -> Option<[u32; 2]> {
    let high = i32::try_from(offset.wrapping_add(0x8000) as i64).ok()? >> 16;
    Some([instruction(ADDIS, result, base, high.into()), instruction(opcode, result, result, offset as i64)])
}

pub fn put_all(out: &mut Cursor, parts: &[&[u32]]) {
    parts.iter().copied().flatten().for_each(|&word| out.put(word));
}

pub fn replace(code: &mut [u8], offset: usize, instruction: u32) -> Option<()> {
    *code.get_mut(offset..)?.first_chunk_mut()? = instruction.to_le_bytes();
    Some(())
}

#[derive(Clone, Copy)]
pub enum Bits {
    /// All of a signed value.
    Whole,
    /// The same, or of an unsigned one.
    Either,
    /// The 16 bits from this one up.
    Part(u8),
    Adjusted(u8),
    /// The upper half of a value that has to fit in 32 bits.
    High,
    HighAdjusted,
    /// The last two or four bits of the field are part of the opcode.
    WholeScaled,
    LowScaled,
    /// If the upper half is zero, its `addis` becomes a `nop`, and the uses of the result count from r2.
    NearHigh,
    NearLow,
    NearLowScaled,
    /// With this many bits.
    Branch(u8),
    /// 34 bits, of which a prefix has the upper 18.
    Prefixed,
}

impl Bits {
    #[inline]
    pub fn store(self, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        let signed = |width: u8| Misfit::check(value, -1 << (width - 1), (1 << (width - 1)) - 1);
        let word = |offset| read::<u32>(bytes, offset).ok_or(Misfit::OutsideSection);
        let put = |bytes: &mut [u8], offset, new| replace(bytes, offset, new).ok_or(Misfit::OutsideSection);
        let (adjusted, is_near) = (value.wrapping_add(0x8000), signed(16).is_ok());
        let half = match self {
            Self::Whole => signed(16).map(|()| value)?,
            Self::Either => Misfit::check(value, -0x8000, 0xffff).map(|()| value)?,
            Self::Part(first) => value >> first,
            Self::Adjusted(first) => adjusted >> first,
            Self::High => signed(32).map(|()| value >> 16)?,
            Self::NearHigh if is_near => return put(bytes, 0, NOP),
            Self::HighAdjusted | Self::NearHigh => {
                Misfit::check(value, -0x8000_8000, 0x7fff_7fff).map(|()| adjusted >> 16)?
            }
            Self::WholeScaled => signed(16).and_then(|()| scaled(word(0)?, value))?,
            Self::LowScaled => scaled(word(0)?, value)?,
            Self::NearLow | Self::NearLowScaled => {
                let old = word(0)?;
                let low = if let Self::NearLow = self { value } else { scaled(old, value)? };
                let base = if is_near { TOC } else { base_register(old) };
                return put(bytes, 0, instruction(opcode(old), result_register(old), base, low));
            }
            Self::Branch(width) => {
                Misfit::scale(value, 2).and(signed(width))?;
                let (old, mask) = (word(0)?, (1 << width) - 4);
                return put(bytes, 0, (old & !mask) | (value as u32 & mask));
            }
            Self::Prefixed => {
                signed(34)?;
                let (prefix, suffix) = (word(0)?, word(4)?);
                put(bytes, 0, (prefix & !0x3_ffff) | ((value >> 16) as u32 & 0x3_ffff))?;
                return put(bytes, 4, (suffix & !0xffff) | (value as u32 & 0xffff));
            }
        };
        *bytes.first_chunk_mut().ok_or(Misfit::OutsideSection)? = (half as u16).to_le_bytes();
        Ok(())
    }
}

/// The value, with the instruction's own bits at its end. Accesses of 16 bytes have four of those.
#[inline]
fn scaled(old: u32, value: i64) -> Result<i64, Misfit> {
    let is_wide = matches!(opcode(old), 6 | 56) || (opcode(old) == 61 && old & 3 == 1);
    let own = if is_wide { 4 } else { 2 };
    Ok((Misfit::scale(value, own)? << own) | i64::from(old & ((1 << own) - 1)))
}
