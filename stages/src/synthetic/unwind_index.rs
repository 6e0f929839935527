//! `.ARM.exidx`: the table in which Arm's unwinder looks up a function.
//!
//! An entry is two words: where a function starts, and how to unwind it or where `.ARM.extab` says that. It holds up to
//! the next entry. So the table has to be in the order of the addresses, code without an entry needs one that says so,
//! and an entry that repeats the one before can go. All of that depends on the layout, so `locate` makes the table.

use super::{Contribution, entries_of, even_pieces};
use crate::classify::{Standard, View};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all};
use crate::elf::{Cursor, Malformed, RelocationInfo, read};
use crate::ids::SectionId;
use crate::layout::Output;
use crate::locate::Image;
use crate::relocate::Relocator;
use crate::target::{Formula, Target, with_target};

const ENTRY_SIZE: u64 = 8;
const RUNS_PER_CHUNK: usize = 4;
/// A word that is a distance has 31 bits. If the other one is set, the word itself has the instructions.
const INLINE: u32 = 1 << 31;
const CANNOT_UNWIND: Action = Action::Word(1);

#[derive(Clone, Copy)]
pub struct Entry {
    function: u64,
    action: Action,
    /// If not, it only ends the reach of the one before.
    is_from_input: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Word(u32),
    Table(u64),
}

/// The entries for the code as it is laid out.
pub fn list(cx: &Cx, image: &Image) -> Result<Vec<Entry>> {
    let tables = &image.sections.findings.unwind_indexes;
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let stop = |function| Entry { function, action: CANNOT_UNWIND, is_from_input: false };
    let runs: Vec<_> = image.layout.code().flat_map(Output::runs).collect();
    let lists = all(cx.for_each("index unwind tables", runs.chunks(RUNS_PER_CHUNK), |runs| {
        let mut entries = Vec::new();
        for member in runs.iter().flat_map(|run| run.2).filter(|member| member.size > 0) {
            entries.push(stop(image.section_address(member.section)));
            for table in image.sections.unwind_indexes_of(member.section) {
                with_target!(image.resolved.target.machine, T => read_table::<T>(image, table, &mut entries))?;
            }
        }
        Ok(entries)
    }))?;
    let mut entries = lists.concat();
    entries.extend(image.layout.code().map(|output| stop(output.end())));
    entries.sort_by_key(|entry| (entry.function & !1, entry.is_from_input));

    let may_merge = !image.link.options.machines.keeps_index_entries;
    let mut kept: Vec<Entry> = Vec::new();
    for entry in entries.chunk_by(|a, b| a.function & !1 == b.function & !1).filter_map(<[Entry]>::last) {
        let is_repeat = match kept.last() {
            Some(last) => matches!(entry.action, Action::Word(_)) && last.action == entry.action,
            None => !entry.is_from_input,
        };
        if !is_repeat || (entry.is_from_input && !may_merge) {
            kept.push(*entry);
        }
    }
    Ok(kept)
}

fn read_table<T: Target>(image: &Image, table: SectionId, entries: &mut Vec<Entry>) -> Result<()> {
    let (view, relocator): (View, _) =
        (image.sections.view(&image.resolved, table), Relocator::new(image, table));
    let malformed = || view.object.file.malformed(Malformed("an entry of .ARM.exidx is incomplete"));
    let contents = view.contents()?;
    let mut words: Vec<_> = (0..).map_while(|index| read(contents, 4 * index)).map(Action::Word).collect();
    for entry in view.relocations()?.iter().map(|entry| entry.get()) {
        // The others only keep a personality routine in the link.
        if T::howto(entry.kind()).is_some_and(|howto| howto.formula != Formula::None) {
            let word = words.get_mut(entry.r_offset as usize / 4).ok_or_else(malformed)?;
            *word = Action::Table(relocator.value::<T>(&entry).ok_or_else(malformed)?);
        }
    }
    for pair in words.chunks(2) {
        let &[Action::Table(function), action] = pair else { return Err(malformed()) };
        entries.push(Entry { function: u64::from(function as u32), action, is_from_input: true });
    }
    Ok(())
}

pub fn contribute(count: usize, out: &mut Vec<Contribution>) {
    let table = Contribution::of_entries(Standard::UnwindIndex, 4, ENTRY_SIZE, even_pieces(count), write);
    out.push(table.with_entry_size(0));
}

/// If an earlier layout had more entries, the last is repeated.
fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    for index in entries_of(piece, image.unwind_index_room) {
        let entry = image.unwind_index[index.min(image.unwind_index.len() - 1)];
        let place = image.start_of(Standard::UnwindIndex) + index as u64 * ENTRY_SIZE;
        for (place, word) in [(place, Action::Table(entry.function)), (place + 4, entry.action)] {
            out.put(match word {
                Action::Word(word) => word,
                Action::Table(address) => distance(place, address)?,
            });
        }
    }
    Ok(())
}

fn distance(place: u64, address: u64) -> Result<u32> {
    let distance = address.wrapping_sub(place) as i32;
    if !(-1 << 30..1 << 30).contains(&distance) {
        return Err(Problem::Limit(format!(
            ".ARM.exidx cannot reach {address:#x}, which is over 1 GiB away"
        ))
        .into());
    }
    Ok(distance as u32 & !INLINE)
}
