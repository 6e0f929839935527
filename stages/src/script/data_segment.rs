//! `DATA_SEGMENT_ALIGN`, `DATA_SEGMENT_RELRO_END` and `DATA_SEGMENT_END`.
//!
//! A first walk over the script starts the writable data in the obvious place, and notes where its parts end.
//! It is then moved up, so that what becomes read-only ends on a page boundary, or so that it saves a page.

use super::expression::round_up;

#[derive(Clone, Copy, Default)]
pub struct DataSegment {
    has_relro: bool,
    /// Where it is to start, once that has been chosen.
    pub chosen_start: Option<u64>,
    pub start: u64,
    /// Where the protected part ends, and how far the location counter was from there.
    pub relro_end: Option<(u64, u64)>,
    end: Option<u64>,
    dot: u64,
    page: u64,
    common_page: u64,
}

impl DataSegment {
    pub fn new(has_relro: bool) -> Self {
        Self { has_relro, ..Self::default() }
    }

    pub(super) fn align(&mut self, dot: u64, page: u64, common_page: u64) -> u64 {
        (self.dot, self.page, self.common_page) = (dot, page.max(1), common_page.max(1));
        let in_page = if self.has_relro { 0 } else { dot % self.page };
        self.start = self.chosen_start.unwrap_or(round_up(dot, page).wrapping_add(in_page));
        self.start
    }

    pub(super) fn end_relro(&mut self, dot: u64, overhang: u64) -> u64 {
        if !self.has_relro || self.page == 0 {
            return dot;
        }
        let end = dot.wrapping_add(overhang);
        let end = if self.chosen_start.is_some() { round_up(end, self.page) } else { end };
        self.relro_end = Some((end, overhang));
        end.wrapping_sub(overhang)
    }

    pub(super) fn end(&mut self, address: u64) {
        self.end = Some(address);
    }

    /// The addresses at which a section is one of those that become read-only.
    pub fn protected(&self) -> std::ops::Range<u64> {
        self.start..self.relro_end.map_or(0, |(end, overhang)| end.wrapping_sub(overhang))
    }

    /// Whether the start was chosen for the sake of protection, with nothing to protect.
    pub fn is_in_vain(&self, protects_something: bool) -> bool {
        self.has_relro && self.page != 0 && !protects_something
    }

    /// Whether moving the start has pushed the protected part into another page than in the `first` walk.
    pub fn has_outgrown(&self, first: &Self) -> bool {
        self.relro_end.zip(first.relro_end).is_some_and(|(now, before)| now.0 > round_up(before.0, self.page))
    }

    /// A better start than the obvious one. `sections` gives each one's address, size and alignment, last first.
    pub fn better_start(&self, sections: impl Iterator<Item = (u64, u64, u64)>) -> Option<u64> {
        if let Some((end, overhang)) = self.relro_end {
            let mut start = round_up(end, self.page).wrapping_sub(overhang);
            for (_, size, alignment) in sections.filter(|(address, ..)| self.protected().contains(address)) {
                start = start.wrapping_sub(size) & !(alignment - 1);
            }
            return Some(start.max(self.start));
        }
        let (end, common) = (self.end.filter(|_| self.page != 0)?, self.common_page);
        let (head, tail) = (self.start.wrapping_neg() % common, end % common);
        let saves_a_page =
            head != 0 && tail != 0 && self.start / common != end / common && head <= common - tail;
        let in_page = round_up(self.dot, common) % self.page;
        saves_a_page.then(|| round_up(self.dot, self.page).wrapping_add(in_page))
    }
}
