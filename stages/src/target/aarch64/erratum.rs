//! Cortex-A53 erratum 843419: a load or a store can use the wrong address after these instructions.
//!
//! 1. `adrp`, in one of the last two words of a 4 KiB page.
//! 2. A load or a store that does not overwrite its result.
//! 3. Perhaps one instruction that is not a branch, and does not overwrite it either.
//! 4. A load or a store at an unsigned offset from that result.
//!
//! Moving the last one does no harm, so where the tests below are simpler than the erratum they match more.

use super::branches::jump;
use super::immediate::{ADRP, base_register, result_register};
use crate::elf::{align_up, read};
use crate::target::Erratum;

const PAGE_SIZE: u64 = 0x1000;
const FIRST_AT_RISK: u64 = 0xff8;

pub const ERRATUM_843419: Erratum = Erratum {
    next_start: |address| {
        let address = align_up(address, 4);
        address.max((address & !(PAGE_SIZE - 1)) | FIRST_AT_RISK)
    },
    find,
    period: PAGE_SIZE,
    jump: |place, destination| jump(place, destination).map(u32::to_le_bytes),
};

fn find(code: &[u8]) -> Option<u64> {
    let (first, second, third): (u32, u32, u32) = (read(code, 0)?, read(code, 4)?, read(code, 8)?);
    let page = result_register(first);
    let is_access = |instruction: u32| instruction & 0x0a00_0000 == 0x0800_0000;
    let loads_page =
        |instruction: u32| instruction & 0x3fc0_0000 == 0x3940_0000 && result_register(instruction) == page;
    let uses_page =
        |instruction: u32| instruction & 0x3b00_0000 == 0x3900_0000 && base_register(instruction) == page;
    // This group also has the hints and barriers, which are not branches.
    let is_branch = |instruction: u32| instruction & 0x1c00_0000 == 0x1400_0000 && instruction >> 24 != 0xd5;
    let sets_page = |instruction: u32| instruction & 0x9f00_001f == ADRP | page;
    if !sets_page(first) || !is_access(second) || loads_page(second) {
        None
    } else if uses_page(third) {
        Some(8)
    } else {
        // So the second half of a pair that may be shortened is never moved.
        (!is_branch(third) && !sets_page(third) && uses_page(read(code, 12)?)).then_some(12)
    }
}
