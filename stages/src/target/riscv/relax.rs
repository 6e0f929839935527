//! The shorter forms of instruction sequences. A sequence may be changed if `R_RISCV_RELAX` follows its relocation.
//!
//! | Sequence | Becomes | If |
//! |---|---|---|
//! | `auipc`, `jalr` | `jal`, or `c.j` | the function is within 1 MiB, or 2 KiB |
//! | `auipc` or `lui`, then uses | uses that count from `gp` | the variable is within 2 KiB of `gp` |
//! | `lui`, then uses | uses that count from 0, or `c.lui` | the address is within 2 KiB of 0, or 126 KiB |
//! | `lui`, `add tp`, then uses | uses that count from `tp` | the variable is among the first 2 KiB |

use goblin::elf::reloc::*;

use super::abi::COMPRESSED;
use super::encode::*;
use crate::elf::{self, Malformed, Parsed, Rela, RelocationInfo, Table};
use crate::target::{Liberties, Reach, Site, Variant};

// What a site allows.
const RELAX: u8 = 1;
const COMPRESS: u8 = 1 << 1;
const USE_GP: u8 = 1 << 2;
/// Addresses are known, so code can name one outright.
const FIX: u8 = 1 << 3;

// The shapes of forms.
const REMOVED: u8 = 1;
const JUMP: u8 = 2;
const SHORT_JUMP: u8 = 3;
const SHORT_LUI: u8 = 4;
const FROM_GP: u8 = 5;
const FROM_ZERO: u8 = 6;
const FROM_TP: u8 = 7;
const CALL_OF_ZERO: u8 = 8;
const AS_LUI: u8 = 9;

const C_NOP: u16 = 0x0001;
const C_J: u16 = 0xa001;

pub fn find_sites(
    code: &[u8],
    relocations: Table<Rela>,
    liberties: Liberties,
    sites: &mut Vec<Site>,
) -> Parsed<()> {
    let when = |condition: bool, bits: u8| u8::from(condition) * bits;
    let fix = when(liberties.is_address_fixed, FIX);
    let (mut barred, mut has_fixed_use) = (when(liberties.flags & COMPRESSED == 0, COMPRESS), false);
    for (index, entry) in relocations.iter().map(|entry| entry.get()).enumerate() {
        let is_marked = || {
            let next = relocations.get(index + 1).map(|next| next.get());
            liberties.may_relax
                && next.is_some_and(|next| next.kind() == R_RISCV_RELAX && next.r_offset == entry.r_offset)
        };
        let word = |distance| elf::read::<u32>(code, entry.r_offset.wrapping_add(distance)).unwrap_or(0);
        // The code that sets `gp` cannot use it.
        let use_gp = |register| when(liberties.has_window && register != GP, USE_GP);
        let (size, allowed) = match entry.kind() {
            R_RISCV_CALL | R_RISCV_CALL_PLT if word(4) & OPCODE == JALR => {
                (8, fix | when(is_marked(), RELAX | when(destination(word(4)) == ZERO, COMPRESS)))
            }
            R_RISCV_PCREL_HI20 if fix != 0 && word(0) & OPCODE == AUIPC => {
                (4, fix | when(is_marked(), use_gp(destination(word(0)))))
            }
            R_RISCV_HI20 if is_marked() && word(0) & OPCODE == LUI => {
                let register = destination(word(0));
                (4, RELAX | use_gp(register) | when(register != ZERO && register != SP, COMPRESS))
            }
            R_RISCV_LO12_I | R_RISCV_LO12_S if is_marked() => (4, RELAX | use_gp(source(word(0)))),
            R_RISCV_TPREL_HI20..=R_RISCV_TPREL_ADD if is_marked() => (4, RELAX),
            R_RISCV_LO12_I | R_RISCV_LO12_S | R_RISCV_TPREL_LO12_I | R_RISCV_TPREL_LO12_S => {
                has_fixed_use = true;
                continue;
            }
            // This use may be out of the reach of `gp` when its leader's symbol is not.
            R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S if entry.r_addend != 0 => {
                barred |= USE_GP;
                continue;
            }
            R_RISCV_ALIGN => {
                // Padding for code without compressed instructions cannot make up for an odd halfword.
                barred |= when(entry.r_addend % 4 == 0 && entry.r_addend != 0, COMPRESS);
                (0, RELAX)
            }
            _ => continue,
        };
        match (u32::try_from(entry.r_offset), i32::try_from(entry.r_addend)) {
            _ if allowed == 0 => {}
            (Ok(offset), Ok(addend)) => {
                let (symbol, kind) = (entry.symbol(), entry.kind() as u8);
                // Padding needs no relocation once it has its size.
                let variant = Variant { shape: 0, kind: when(size > 0, kind), size };
                sites.push(Site { offset, symbol, addend, kind, size, allowed, floor: 0, variant });
            }
            _ if size == 0 => return Err(Malformed("the padding of R_RISCV_ALIGN is out of range")),
            _ => has_fixed_use = true,
        }
    }
    for site in sites.iter_mut().filter(|_| barred != 0 || has_fixed_use) {
        site.allowed &= !barred;
        // Nothing says which `lui` a use belongs to. If any use has to stay as it is, they all stay.
        if has_fixed_use && matches!(site.kind.into(), R_RISCV_HI20 | R_RISCV_TPREL_HI20 | R_RISCV_TPREL_ADD)
        {
            site.floor = 2;
        }
    }
    Ok(())
}

#[inline(always)]
pub fn choose(site: &Site, reach: &Reach) -> Variant {
    let may = |needed: u8, size: u8| site.allowed & needed == needed && size >= site.floor;
    let form = |shape, kind: u32, size| Variant { shape, kind: kind as u8, size };
    let (value, kind, removed) = (reach.value as i64, u32::from(site.kind), form(REMOVED, R_RISCV_NONE, 0));
    let distance = value.wrapping_sub(reach.place as i64);
    let is_near_gp = |address: i64| fits(address.wrapping_sub(reach.window as i64), 12);
    match kind {
        R_RISCV_CALL | R_RISCV_CALL_PLT if distance % 2 != 0 => site.as_it_is(),
        R_RISCV_CALL | R_RISCV_CALL_PLT if may(RELAX | COMPRESS, 2) && fits(distance, 12) => {
            form(SHORT_JUMP, R_RISCV_RVC_JUMP, 2)
        }
        R_RISCV_CALL | R_RISCV_CALL_PLT if may(RELAX, 4) && fits(distance, 21) => form(JUMP, R_RISCV_JAL, 4),

        // An undefined weak symbol is at 0, which code high in memory cannot reach from where it is.
        R_RISCV_CALL | R_RISCV_CALL_PLT if may(FIX, 8) && value == 0 && !fits(upper(distance), 20) => {
            form(CALL_OF_ZERO, R_RISCV_LO12_I, 8)
        }
        R_RISCV_PCREL_HI20 if may(USE_GP, 0) && is_near_gp(value) => removed,
        R_RISCV_PCREL_HI20 if !fits(upper(distance), 20) && fits(upper(value), 20) => {
            form(AS_LUI, R_RISCV_HI20, 4)
        }

        R_RISCV_HI20 if may(RELAX, 0) && fits(value, 12) => removed,
        R_RISCV_HI20 if may(USE_GP, 0) && sharers(site, reach).into_iter().all(is_near_gp) => removed,
        R_RISCV_HI20 if may(COMPRESS, 2) && fits(upper(value), 6) => form(SHORT_LUI, R_RISCV_RVC_LUI, 2),
        R_RISCV_LO12_I | R_RISCV_LO12_S if fits(value, 12) => form(FROM_ZERO, kind, 4),
        R_RISCV_LO12_I if may(USE_GP, 4) && is_near_gp(value) => form(FROM_GP, R_RISCV_GPREL_I, 4),
        R_RISCV_LO12_S if may(USE_GP, 4) && is_near_gp(value) => form(FROM_GP, R_RISCV_GPREL_S, 4),

        R_RISCV_TPREL_HI20 | R_RISCV_TPREL_ADD if may(RELAX, 0) && fits(value, 12) => removed,
        R_RISCV_TPREL_LO12_I | R_RISCV_TPREL_LO12_S if fits(value, 12) => form(FROM_TP, kind, 4),
        _ => site.as_it_is(),
    }
}

/// The first and last address whose uses may share a `lui`. A compiler shares one where it can tell from a variable's
/// alignment that the upper parts are equal.
#[inline]
fn sharers(site: &Site, reach: &Reach) -> [i64; 2] {
    let variable = reach.value.wrapping_sub(site.addend as u64);
    let mask = (1 << (variable | reach.window_alignment | 0x800).trailing_zeros()) - 1;
    [reach.value as i64 & !mask, reach.value as i64 | mask]
}

#[inline(always)]
pub fn rewrite(variant: Variant, old: &[u8], new: &mut [u8]) {
    // The instruction that stays is the last.
    let instruction = old.last_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
    let mut out = elf::Cursor::new(new);
    match variant.shape {
        JUMP => out.put((instruction & 0xf80) | JAL),
        SHORT_JUMP => out.put(C_J),
        SHORT_LUI => out.put(instruction as u16),
        FROM_GP => out.put(instruction),
        FROM_ZERO | CALL_OF_ZERO => out.put(with_source(instruction, ZERO)),
        FROM_TP => out.put(with_source(instruction, TP)),
        AS_LUI => out.put((instruction & !OPCODE) | LUI),
        _ => {}
    }
    pad(out.take(out.remaining()));
}

#[inline]
pub fn pad(bytes: &mut [u8]) {
    let (words, rest) = bytes.as_chunks_mut();
    words.fill(NOP.to_le_bytes());
    rest.iter_mut().zip(C_NOP.to_le_bytes().into_iter().chain([0])).for_each(|(byte, value)| *byte = value);
}
