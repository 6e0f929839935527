//! Relocations of a target whose code shrinks. Each is restated as one that stands on its own, for the bytes as they
//! are in the output, and goes on to the loops that all targets share.

use std::ops::Range;

use super::{Relocator, Window};
use crate::bind::Traits;
use crate::classify::{Flags, Role, View};
use crate::diagnostic::{Errors, Result};
use crate::elf::object::Home;
use crate::elf::{self, Rela, RelocationInfo, Table, Unaligned};
use crate::locate::{Applies, Image};
use crate::relocation::{Fault, Refusal};
use crate::shrink::Edits;
use crate::target::{Base, Field, Formula, Routine, Shrinking, Target};

/// A leader is nearly always among so many relocations before its follower.
const NEARBY: usize = 12;
const BATCH: usize = 32;

/// Restates the relocations of one section, which are best taken in their order.
pub struct Editor<'r, 'a> {
    view: View<'r, 'a>,
    edits: Edits<'a>,
    passed: usize,
    /// By offset. They are listed once one is not nearby.
    leaders: Option<Vec<Rela>>,
}

impl<'r, 'a> Editor<'r, 'a> {
    pub fn new(image: &Image<'_, 'a>, view: View<'r, 'a>) -> Self {
        Self { view, edits: image.edited.of(view.id), passed: 0, leaders: None }
    }

    /// For `--emit-relocs`. What is wrong with a relocation is reported where it is applied.
    pub fn restate_all<T: Target>(
        mut self,
        shrinking: &Shrinking,
        relocations: Table<Rela>,
    ) -> Vec<Unaligned<Rela>> {
        let restate = |index| {
            self.restate::<T>(shrinking, &relocations[..=index], false).map_or(relocations[index], Unaligned)
        };
        (0..relocations.len()).map(restate).collect()
    }

    /// The last of `relocations`, at its new offset and with the type of its new instruction. A follower gets its leader's
    /// symbol, but if it still counts from the leader's place, then only with `joins`.
    #[inline(always)]
    fn restate<T: Target>(
        &mut self,
        shrinking: &Shrinking,
        relocations: Table<Rela>,
        joins: bool,
    ) -> Result<Rela, Fault> {
        let (entry, earlier) =
            (relocations[relocations.len() - 1].get(), &relocations[..relocations.len() - 1]);
        let (offset, kind) = self.edits.follow(&mut self.passed, entry.r_offset, entry.kind());
        let alone = elf::rela(offset, kind, entry.symbol(), entry.r_addend as u64);
        if !(shrinking.is_follower)(kind) {
            return Ok(alone);
        }
        let (leader, addend) = self.leader(shrinking, &entry, earlier)?;
        let mut passed = self.passed.saturating_sub(1);
        let (start, leading) = self.edits.follow(&mut passed, leader.r_offset, leader.kind());
        let kind = (shrinking.follow)(kind, leading).ok_or(Fault::Refused(Refusal::NoLeader))?;
        let addend = leader.r_addend.wrapping_add(addend) as u64;
        Ok(match T::howto(kind).is_some_and(|howto| howto.base == Base::Place) {
            true if joins => {
                elf::rela(offset, kind, leader.symbol(), addend.wrapping_add(offset).wrapping_sub(start))
            }
            true => alone,
            false => elf::rela(offset, kind, leader.symbol(), addend),
        })
    }

    /// Also returns what the follower adds to its leader's value.
    #[inline(always)]
    fn leader(
        &mut self,
        shrinking: &Shrinking,
        follower: &Rela,
        earlier: Table<Rela>,
    ) -> Result<(Rela, i64), Fault> {
        let file = self.view.object.file;
        let label = file.symbol(follower.symbol())?;
        if file.home(follower.symbol(), &label)? != Home::Section(self.view.index()) {
            return Err(Fault::Refused(Refusal::NoLeader));
        }
        let (offset, addend) = match elf::st_type(label.st_info) {
            elf::STT_SECTION => (label.st_value.wrapping_add_signed(follower.r_addend), 0),
            _ => (label.st_value, follower.r_addend),
        };
        let mut nearby = earlier.iter().rev().take(NEARBY).map(Unaligned::get);
        let leader = nearby.find(|entry| entry.r_offset == offset && (shrinking.is_leader)(entry.kind()));
        let leader = leader.or_else(|| self.distant_leader(shrinking.is_leader, offset));
        Ok((leader.ok_or(Fault::Refused(Refusal::NoLeader))?, addend))
    }

    #[inline(never)]
    fn distant_leader(&mut self, is_leader: fn(u32) -> bool, offset: u64) -> Option<Rela> {
        let leaders = self.leaders.get_or_insert_with(|| {
            let all = self.view.relocations().unwrap_or_default().iter().map(Unaligned::get);
            let mut leaders: Vec<_> = all.filter(|entry| is_leader(entry.kind())).collect();
            leaders.sort_by_key(|entry| entry.r_offset);
            leaders
        });
        leaders.binary_search_by_key(&offset, |entry| entry.r_offset).ok().map(|index| leaders[index])
    }
}

impl Relocator<'_, '_> {
    #[inline(always)]
    pub(super) fn apply_edited<T: Target>(
        &self,
        shrinking: &Shrinking,
        relocations: Table<Rela>,
        window: Window,
    ) -> Result<()> {
        let Window { bytes, input_offset, address } = window;
        let (mut editor, mut errors) = (Editor::new(self.image, self.view), Errors::default());
        let (edits, is_loaded) = (editor.edits, self.view.section.flags.contains(Flags::LOADED));
        let labels = self.own_labels(address.wrapping_sub(input_offset));
        let (mut batch, mut index) = ([Unaligned(Rela::default()); BATCH], 0);
        while index < relocations.len() {
            let mut count = 0;
            while let Some(entry) = relocations.get(index).map(Unaligned::get).filter(|_| count < BATCH) {
                let done = match T::howto(entry.kind()).map(|howto| howto.formula) {
                    Some(Formula::None) if !(shrinking.is_follower)(entry.kind()) => Ok(()),
                    Some(Formula::Term) => {
                        let subtrahend = relocations
                            .get(index + 1)
                            .map(Unaligned::get)
                            .filter(|next| shrinking.subtracts(&entry, next));
                        index += usize::from(subtrahend.is_some());
                        let offset = edits.map(entry.r_offset).wrapping_sub(input_offset) as usize;
                        self.difference(&entry, subtrahend, &labels).and_then(|value| {
                            Ok(T::store(entry.kind(), Field::Special, bytes, offset, value)?)
                        })
                    }
                    _ => editor.restate::<T>(shrinking, &relocations[..=index], true).map(|restated| {
                        batch[count] = Unaligned(restated);
                        count += usize::from(restated.kind() != 0);
                    }),
                };
                errors.0.extend(done.err().map(|fault| self.explain(fault, &entry)));
                index += 1;
            }
            let window = Window { bytes, input_offset, address };
            let applied = match is_loaded {
                _ if count == 0 => Ok(()),
                true => self.apply_loaded::<T>(&batch[..count], window),
                false => self.apply_unloaded::<T>(&batch[..count], window),
            };
            for mut error in applied.err().into_iter().flat_map(|more| more.0) {
                error
                    .place
                    .iter_mut()
                    .for_each(|place| place.offset = place.offset.map(|offset| edits.unmap(offset)));
                errors.0.push(error);
            }
        }
        errors.into_result()
    }

    /// A length in code that was not linked is 0.
    #[inline(always)]
    fn difference(&self, minuend: &Rela, subtrahend: Option<Rela>, labels: &OwnLabels) -> Result<u64, Fault> {
        let subtrahend = subtrahend.map_or(Ok(Some(0)), |entry| self.term(&entry, labels))?;
        Ok(self.term(minuend, labels)?.zip(subtrahend).map_or(0, |(from, taken)| from.wrapping_sub(taken)))
    }

    #[inline(always)]
    fn term(&self, entry: &Rela, labels: &OwnLabels) -> Result<Option<u64>, Fault> {
        let address = match self.shortcut(entry) {
            Some((address, _, applies))
                if applies.intersects(Routine::RELATIVE.into()) && !labels.apparent.contains(&address) =>
            {
                Some(address)
            }
            Some((_, _, applies)) if applies.contains(Applies::DEAD) => None,
            _ => self.unusual_term(entry, labels)?,
        };
        Ok(address.map(|address| address.wrapping_add_signed(entry.r_addend)))
    }

    #[inline(never)]
    fn unusual_term(&self, entry: &Rela, labels: &OwnLabels) -> Result<Option<u64>, Fault> {
        let file = self.view.object.file;
        if !labels.apparent.is_empty()
            && let label = file.symbol(entry.symbol())?
            && file.home(entry.symbol(), &label)? == Home::Section(self.view.index())
        {
            return Ok(Some(labels.origin.wrapping_add(label.st_value)));
        }
        let symbol = self.symbol(entry)?;
        Ok((!symbol.traits.contains(Traits::DISCARDED)).then_some(symbol.address))
    }

    #[inline]
    fn own_labels(&self, origin: u64) -> OwnLabels {
        if self.view.section.role != Role::Unwind {
            return OwnLabels::default();
        }
        let start = self.image.section_address(self.view.id);
        OwnLabels { apparent: start..start.saturating_add(self.view.header().sh_size), origin }
    }
}

/// A pointer in an unwind record may count from a label on itself, and the record has moved apart from its section.
#[derive(Default)]
struct OwnLabels {
    /// Where such labels seem to be.
    apparent: Range<u64>,
    /// What they really count from.
    origin: u64,
}
