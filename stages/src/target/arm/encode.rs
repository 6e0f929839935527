//! The fields of instructions. Relocations keep their addends there, so each is read as well as written.
//!
//! A 32-bit Thumb instruction is two halfwords. Read as one word, the first is in the low half.

use crate::elf::read;
use crate::target::Misfit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bits {
    /// `b`, `bl` and `blx`
    Branch,
    ThumbBranch,
    ThumbConditional,
    /// A 16-bit branch with this many bits.
    ThumbShort(u8),
    /// A word whose top bit means something else.
    Low31,
    /// `movw` or `movt`, for the 16 bits from this one up.
    Move(u8),
    ThumbMove(u8),
    /// `movs` or `adds`, for the 8 bits from this one up.
    ThumbByte(u8),
    /// The 16-bit `ldr` and `adr`.
    ThumbWords,
    ThumbLoad,
    ThumbAdd,
    /// An Arm `add` has room for 8 bits, so a distance takes several. This instruction comes after so many.
    Group(u8, Grouped),
    /// The word from which code works out the address of a TLS descriptor.
    Descriptor,
    /// `bx`, which is to become `mov pc`.
    Bx,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouped {
    Add,
    /// Nothing may be left for another.
    LastAdd,
    Load,
    LoadHalf,
    LoadFloat,
}

/// Runs of bits: where each starts in the value, where in the instruction, and its width.
type Runs = &'static [(u8, u8, u8)];

const MOVE: Runs = &[(0, 0, 12), (12, 16, 4)];
const THUMB_MOVE: Runs = &[(0, 16, 8), (8, 28, 3), (11, 10, 1), (12, 0, 4)];
const THUMB_ADD: Runs = THUMB_MOVE.split_at(3).0;
const THUMB_BRANCH: Runs = &[(1, 16, 11), (12, 0, 10), (22, 27, 1), (23, 29, 1), (24, 10, 1)];
const THUMB_CONDITIONAL: Runs = &[(1, 16, 11), (12, 0, 6), (18, 29, 1), (19, 27, 1), (20, 10, 1)];

/// An Arm instruction adds its offset if this is set. In `sub` the next lower bit is.
const UP: u32 = 1 << 23;
const THUMB_UP: u32 = 1 << 7;
const THUMB_SUBTRACT: u32 = 0xa0;

pub fn is_blx(instruction: u32) -> bool {
    instruction >> 28 == 0xf
}

impl Bits {
    #[inline]
    pub fn store(self, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        let new = self.insert(self.fetch(bytes).ok_or(Misfit::OutsideSection)?, value)?;
        bytes[..self.size()].copy_from_slice(&new.to_le_bytes()[..self.size()]);
        Ok(())
    }

    /// Whichever part of the value an instruction is to get, it holds the whole addend.
    pub fn store_addend(self, bytes: &mut [u8], addend: i64) -> Result<(), Misfit> {
        let (whole, min, max) = match self {
            Self::Move(_) => (Self::Move(0), -0x8000, 0x7fff),
            Self::ThumbMove(_) => (Self::ThumbMove(0), -0x8000, 0x7fff),
            Self::ThumbByte(_) => (Self::ThumbByte(0), 0, 0xff),
            Self::ThumbWords => {
                Misfit::check(addend, -4, 0x3f8)?;
                return self.store(bytes, addend & 0x3ff);
            }
            Self::Group(_, Grouped::Add) => return Self::Group(0, Grouped::LastAdd).store(bytes, addend),
            Self::Group(_, form) => return Self::Group(0, form).store(bytes, addend),
            _ => return self.store(bytes, addend),
        };
        Misfit::check(addend, min, max)?;
        whole.store(bytes, addend)
    }

    pub fn addend(self, bytes: &[u8]) -> Option<i64> {
        let old = self.fetch(bytes)?;
        let directed = |amount: u32, is_up: bool| if is_up { i64::from(amount) } else { -i64::from(amount) };
        Some(match self {
            Self::Branch => extend((old << 2) | (u32::from(is_blx(old)) * ((old >> 23) & 2)), 26),
            Self::ThumbBranch => extend(flip_unless_negative(gather(old, THUMB_BRANCH)), 25),
            Self::ThumbConditional => extend(gather(old, THUMB_CONDITIONAL), 21),
            Self::ThumbShort(width) => extend(old << 1, width + 1),
            Self::Low31 => extend(old, 31),
            Self::Move(_) => extend(gather(old, MOVE), 16),
            Self::ThumbMove(_) => extend(gather(old, THUMB_MOVE), 16),
            Self::ThumbByte(_) => (old & 0xff).into(),
            // The field has no sign, so its highest value stands for the usual addend, -4.
            Self::ThumbWords => i64::from(((old << 2) + 4) & 0x3ff) - 4,
            Self::ThumbLoad => directed((old >> 16) & 0xfff, old & THUMB_UP != 0),
            Self::ThumbAdd => directed(gather(old, THUMB_ADD), old & THUMB_SUBTRACT == 0),
            Self::Group(_, Grouped::Add | Grouped::LastAdd) => {
                directed((old & 0xff).rotate_right((old >> 7) & 0x1e), old & UP != 0)
            }
            Self::Group(_, load) => directed(gather(old, load.offset().0), old & UP != 0),
            Self::Descriptor => extend(old, 32),
            Self::Bx => 0,
        })
    }

    #[inline]
    pub fn insert(self, old: u32, value: i64) -> Result<u32, Misfit> {
        let (bits, amount) = (value as u32, value.unsigned_abs() as u32);
        let signed = |width: u8, scale: u8| {
            Misfit::scale(value, scale)?;
            Misfit::check(value, -1 << (width - 1), (1 << (width - 1)) - 1)
        };
        let with = |flag: u32, is_set: bool| (old & !flag) | (u32::from(is_set) * flag);
        match self {
            Self::Branch if is_blx(old) => {
                signed(26, 1).map(|()| scatter(old, bits, &[(2, 0, 24), (1, 24, 1)]))
            }
            Self::Branch => signed(26, 2).map(|()| scatter(old, bits, &[(2, 0, 24)])),
            Self::ThumbBranch => {
                signed(25, 1).map(|()| scatter(old, flip_unless_negative(bits), THUMB_BRANCH))
            }
            Self::ThumbConditional => signed(21, 1).map(|()| scatter(old, bits, THUMB_CONDITIONAL)),
            Self::ThumbShort(width) => signed(width + 1, 1).map(|()| scatter(old, bits, &[(1, 0, width)])),
            Self::Low31 => signed(31, 0).map(|()| scatter(old, bits, &[(0, 0, 31)])),
            Self::Move(first) => Ok(scatter(old, bits >> first, MOVE)),
            Self::ThumbMove(first) => Ok(scatter(old, bits >> first, THUMB_MOVE)),
            Self::ThumbByte(first) => Ok(scatter(old, bits, &[(first, 0, 8)])),
            // `adr` of a Thumb function gives its address without the bit for the instruction set.
            Self::ThumbWords => {
                Misfit::scale(value & !1, 2)?;
                Misfit::check(value, 0, 0x3ff).map(|()| scatter(old, bits, &[(2, 0, 8)]))
            }
            Self::ThumbLoad => Misfit::check(value, -0xfff, 0xfff)
                .map(|()| scatter(with(THUMB_UP, value >= 0), amount, &[(0, 16, 12)])),
            Self::ThumbAdd => Misfit::check(value, -0xfff, 0xfff)
                .map(|()| scatter(with(THUMB_SUBTRACT, value < 0), amount, THUMB_ADD)),
            Self::Group(earlier, form) => {
                let rest = (0..earlier).fold(amount, |rest, _| rest & !(0xff << top_group(rest)));
                form.insert(with(UP, value >= 0), rest)
            }
            // The code adds its return address, which is 4 beyond the call. In Thumb code, which an odd addend marks, it
            // is 5, and the mark has to go too.
            Self::Descriptor => Ok(bits.wrapping_sub(if bits & 1 == 0 { 4 } else { 6 })),
            Self::Bx => Ok((old & 0xf000_000f) | 0x01a0_f000),
        }
    }

    fn size(self) -> usize {
        if matches!(self, Self::ThumbShort(_) | Self::ThumbByte(_) | Self::ThumbWords) { 2 } else { 4 }
    }

    #[inline]
    fn fetch(self, bytes: &[u8]) -> Option<u32> {
        if self.size() == 2 { read::<u16>(bytes, 0).map(u32::from) } else { read(bytes, 0) }
    }
}

impl Grouped {
    /// `old` already has the direction.
    fn insert(self, old: u32, rest: u32) -> Result<u32, Misfit> {
        if let Self::Add | Self::LastAdd = self {
            let shift = top_group(rest);
            if self == Self::LastAdd && rest.trailing_zeros() < shift {
                return Err(Misfit::Unfit(
                    "needs a distance with more bits than its instructions have room for",
                ));
            }
            let operation = (old & !(UP >> 1)) | ((!old & UP) >> 1);
            return Ok(scatter(operation, (rest >> shift) | (((32 - shift) % 32) << 7), &[(0, 0, 12)]));
        }
        let (runs, scale, max) = self.offset();
        Misfit::scale(rest.into(), scale)?;
        Misfit::check(rest.into(), 0, max).map(|()| scatter(old, rest, runs))
    }

    /// Of a load: its bits, how many low ones it lacks, and its highest value.
    fn offset(self) -> (Runs, u8, i64) {
        match self {
            Self::LoadHalf => (&[(0, 0, 4), (4, 8, 4)], 0, 0xff),
            Self::LoadFloat => (&[(2, 0, 8)], 2, 0x3fc),
            _ => (&[(0, 0, 12)], 0, 0xfff),
        }
    }
}

/// Where the highest 8 bits start that one `add` can take. That has to be an even bit.
fn top_group(amount: u32) -> u32 {
    24u32.saturating_sub(amount.leading_zeros() & !1)
}

/// Thumb-2 made `bl` reach further with two bits that had always been set, whatever the sign.
#[inline]
fn flip_unless_negative(bits: u32) -> u32 {
    if bits & (1 << 24) == 0 { bits ^ (3 << 22) } else { bits }
}

#[inline]
fn scatter(old: u32, value: u32, runs: &[(u8, u8, u8)]) -> u32 {
    runs.iter().fold(old, |new, &(from, to, width)| {
        let mask = (1u32 << width) - 1;
        (new & !(mask << to)) | (((value >> from) & mask) << to)
    })
}

fn gather(instruction: u32, runs: Runs) -> u32 {
    runs.iter().map(|&(to, from, width)| ((instruction >> from) & ((1 << width) - 1)) << to).sum()
}

fn extend(bits: u32, width: u8) -> i64 {
    ((bits << (32 - width)) as i32 >> (32 - width)).into()
}
