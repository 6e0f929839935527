//! Where instructions keep their immediates, and the fields that add up differences.

use goblin::elf::reloc::*;

use crate::target::Misfit;

pub const ZERO: u32 = 0;
pub const SP: u32 = 2;
pub const GP: u32 = 3;
pub const TP: u32 = 4;

pub const OPCODE: u32 = 0x7f;
pub const LUI: u32 = 0x37;
pub const AUIPC: u32 = 0x17;
pub const JAL: u32 = 0x6f;
pub const JALR: u32 = 0x67;
/// With their `funct3`.
pub const ADDI: u32 = 0x13;
pub const LD: u32 = 0x3003;
pub const NOP: u32 = ADDI;

/// The bits of an instruction that are not its immediate.
const U_TYPE: u32 = 0xfff;
const I_TYPE: u32 = 0xf_ffff;
const S_TYPE: u32 = 0x01ff_f07f;
const SOURCE: u32 = 31 << 15;

/// The register that an instruction writes.
#[inline]
pub fn destination(instruction: u32) -> u32 {
    (instruction >> 7) & 31
}

/// The register to which it adds its immediate.
#[inline]
pub fn source(instruction: u32) -> u32 {
    (instruction & SOURCE) >> 15
}

#[inline]
pub fn with_source(instruction: u32, register: u32) -> u32 {
    (instruction & !SOURCE) | (register << 15)
}

/// The low 12 bits count as signed, so the upper part is rounded.
#[inline]
pub fn upper(value: i64) -> i64 {
    value.wrapping_add(0x800) >> 12
}

#[inline]
pub fn fits(value: i64, bits: u32) -> bool {
    check(value, bits).is_ok()
}

#[inline(always)]
fn check(value: i64, bits: u32) -> Result<(), Misfit> {
    Misfit::check(value, -(1 << (bits - 1)), (1 << (bits - 1)) - 1)
}

/// Moves ranges of a value's bits, each given as its highest and lowest bit and the place of the lowest.
#[inline(always)]
fn scatter<const N: usize>(value: i64, ranges: [(u32, u32, u32); N]) -> u32 {
    ranges
        .iter()
        .fold(0, |bits, &(high, low, to)| bits | ((value as u32 >> low) & ((2 << (high - low)) - 1)) << to)
}

/// Replaces the bits of an `N`-byte number.
#[inline(always)]
fn update<const N: usize>(bytes: &mut [u8], change: impl FnOnce(u64) -> u64) -> Result<(), Misfit> {
    let (field, mut old) = (bytes.first_chunk_mut::<N>().ok_or(Misfit::OutsideSection)?, [0; 8]);
    old[..N].copy_from_slice(field);
    field.copy_from_slice(&change(u64::from_le_bytes(old)).to_le_bytes()[..N]);
    Ok(())
}

#[inline(always)]
fn insert<const N: usize>(bytes: &mut [u8], kept: u32, bits: u32) -> Result<(), Misfit> {
    update::<N>(bytes, |old| u64::from((old as u32 & kept) | bits))
}

#[inline(always)]
fn put_upper(bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
    Misfit::check(value, i64::from(i32::MIN) - 0x800, i64::from(i32::MAX) - 0x800)?;
    insert::<4>(bytes, U_TYPE, (upper(value) as u32) << 12)
}

#[inline(always)]
fn check_branch(value: i64, bits: u32) -> Result<(), Misfit> {
    Misfit::scale(value, 1)?;
    check(value, bits)
}

#[inline(always)]
pub fn encode(kind: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
    let (for_load, for_store) = (|| (value as u32) << 20, || scatter(value, [(11, 5, 25), (4, 0, 7)]));
    let (add, subtract) =
        (|old: u64| old.wrapping_add_signed(value), |old: u64| old.wrapping_sub(value as u64));
    match kind {
        R_RISCV_BRANCH => {
            check_branch(value, 13)?;
            insert::<4>(bytes, S_TYPE, scatter(value, [(12, 12, 31), (10, 5, 25), (4, 1, 8), (11, 11, 7)]))
        }
        R_RISCV_JAL => {
            check_branch(value, 21)?;
            insert::<4>(
                bytes,
                U_TYPE,
                scatter(value, [(20, 20, 31), (10, 1, 21), (11, 11, 20), (19, 12, 12)]),
            )
        }
        R_RISCV_RVC_BRANCH => {
            check_branch(value, 9)?;
            insert::<2>(
                bytes,
                0xe383,
                scatter(value, [(8, 8, 12), (4, 3, 10), (7, 6, 5), (2, 1, 3), (5, 5, 2)]),
            )
        }
        R_RISCV_RVC_JUMP => {
            check_branch(value, 12)?;
            let ranges = [
                (11, 11, 12),
                (4, 4, 11),
                (9, 8, 9),
                (10, 10, 8),
                (6, 6, 7),
                (7, 7, 6),
                (3, 1, 3),
                (5, 5, 2),
            ];
            insert::<2>(bytes, 0xe003, scatter(value, ranges))
        }
        R_RISCV_RVC_LUI => {
            Misfit::check(value, -(32 << 12) - 0x800, (32 << 12) - 0x801)?;
            // `c.lui` cannot load 0, but `c.li` can.
            let operation = if upper(value) == 0 { 0x4001 } else { 0x6001 };
            insert::<2>(bytes, 0x0f80, operation | scatter(upper(value), [(5, 5, 12), (4, 0, 2)]))
        }
        R_RISCV_CALL | R_RISCV_CALL_PLT => {
            put_upper(bytes, value)?;
            insert::<4>(&mut bytes[4..], I_TYPE, for_load())
        }
        R_RISCV_GOT_HI20..=R_RISCV_PCREL_HI20 | R_RISCV_HI20 | R_RISCV_TPREL_HI20 | R_RISCV_TLSDESC_HI20 => {
            put_upper(bytes, value)
        }
        R_RISCV_PCREL_LO12_I
        | R_RISCV_LO12_I
        | R_RISCV_TPREL_LO12_I
        | R_RISCV_TLSDESC_LOAD_LO12
        | R_RISCV_TLSDESC_ADD_LO12 => insert::<4>(bytes, I_TYPE, for_load()),
        R_RISCV_PCREL_LO12_S | R_RISCV_LO12_S | R_RISCV_TPREL_LO12_S => {
            insert::<4>(bytes, S_TYPE, for_store())
        }
        R_RISCV_GPREL_I => {
            check(value, 12).and_then(|()| insert::<4>(bytes, I_TYPE & !SOURCE, with_source(for_load(), GP)))
        }
        R_RISCV_GPREL_S => {
            check(value, 12).and_then(|()| insert::<4>(bytes, S_TYPE & !SOURCE, with_source(for_store(), GP)))
        }

        // Each term is cut to the field's size. Only their sum has to fit.
        R_RISCV_ADD8 => update::<1>(bytes, add),
        R_RISCV_ADD16 => update::<2>(bytes, add),
        R_RISCV_ADD32 => update::<4>(bytes, add),
        R_RISCV_ADD64 => update::<8>(bytes, add),
        R_RISCV_SUB8 => update::<1>(bytes, subtract),
        R_RISCV_SUB16 => update::<2>(bytes, subtract),
        R_RISCV_SUB32 => update::<4>(bytes, subtract),
        R_RISCV_SUB64 => update::<8>(bytes, subtract),
        R_RISCV_SET8 => update::<1>(bytes, |_| value as u64),
        R_RISCV_SET16 => update::<2>(bytes, |_| value as u64),
        R_RISCV_SET32 => update::<4>(bytes, |_| value as u64),
        // The operand of `DW_CFA_advance_loc`, which shares its byte with the operation.
        R_RISCV_SET6 => insert::<1>(bytes, 0xc0, value as u32 & 0x3f),
        R_RISCV_SUB6 => update::<1>(bytes, |old| (old & 0xc0) | (subtract(old) & 0x3f)),
        R_RISCV_SET_ULEB128 => update_uleb128(bytes, |_| value),
        R_RISCV_SUB_ULEB128 => update_uleb128(bytes, |old| old.wrapping_sub(value)),
        _ => unreachable!("the type has no special field"),
    }
}

/// The number keeps the length that the assembler gave it.
fn update_uleb128(bytes: &mut [u8], change: impl FnOnce(i64) -> i64) -> Result<(), Misfit> {
    let last = bytes.iter().take(16).position(|byte| byte & 0x80 == 0).ok_or(Misfit::OutsideSection)?;
    let field = &mut bytes[..=last];
    let value = change(field.iter().rfold(0, |value, byte| (value << 7) | i64::from(byte & 0x7f)));
    if field.len() < 10 {
        Misfit::check(value, 0, i64::MAX >> (63 - 7 * field.len()))?;
    }
    field.iter_mut().fold(value as u64, |rest, byte| {
        *byte = (*byte & 0x80) | (rest as u8 & 0x7f);
        rest >> 7
    });
    Ok(())
}

#[inline(always)]
pub fn subtrahend(kind: u32) -> Option<u32> {
    Some(match kind {
        R_RISCV_ADD8..=R_RISCV_ADD64 => kind + (R_RISCV_SUB8 - R_RISCV_ADD8),
        R_RISCV_SET8..=R_RISCV_SET32 => kind - (R_RISCV_SET8 - R_RISCV_SUB8),
        R_RISCV_SET6 => R_RISCV_SUB6,
        R_RISCV_SET_ULEB128 => R_RISCV_SUB_ULEB128,
        _ => return None,
    })
}
