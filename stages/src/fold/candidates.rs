//! The sections that are worth comparing: those that may be folded, and that resemble some other one.
//!
//! Most sections differ from all others in their size or their first bytes. A fingerprint of those lets us drop
//! them without reading the rest, or any relocation. It never decides that two sections are the same.

use sluice_graphs::AtomicBitSet;

use super::Program;
use super::pinned::Pinned;
use crate::batches::Span;
use crate::classify::{Flags, Role, Standard, View};
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf;
use crate::ids::SectionId;
use crate::storage::prefetch_at;

const FINGERPRINTED_BYTES: usize = 128;
/// With this many bits for each section, few fingerprints meet by chance.
const BITS_PER_SECTION: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Code,
    Data,
    /// Only the unwinder sees its address.
    ExceptionTable,
}

/// In input order.
pub fn find(cx: &Cx, program: Program, pinned: &Pinned) -> Result<Vec<SectionId>> {
    let lists = all(cx.for_each("fingerprint", program.sections.batches.iter(), |spans| {
        cx.describe(|| program.resolved.describe(spans[0].list));
        let foldable: Vec<View> = spans.iter().flat_map(|span| foldable(program, pinned, span)).collect();
        all(foldable.iter().enumerate().map(|(index, &view)| {
            if let Some(later) = foldable.get(index + 8) {
                prefetch_at::<3>(later.object.file.elf.data, later.header().sh_offset);
            }
            Ok((view.id, fingerprint(view)?))
        }))
    }))?;

    let bits = (lists.iter().map(Vec::len).sum::<usize>() * BITS_PER_SECTION).next_power_of_two();
    let (seen, repeated) = (AtomicBitSet::new(bits), AtomicBitSet::new(bits));
    cx.for_each("count fingerprints", lists.chunks(16), |lists| {
        for bit in lists.iter().flatten().map(|&(_, print)| print as usize & (bits - 1)) {
            if !seen.insert(bit) {
                repeated.insert(bit);
            }
        }
    });
    let prints = lists.into_iter().flatten();
    Ok(prints
        .filter(|&(_, print)| repeated.contains(print as usize & (bits - 1)))
        .map(|(id, _)| id)
        .collect())
}

fn foldable<'r, 'a>(
    program: Program<'r, 'a>,
    pinned: &Pinned,
    span: &Span,
) -> impl Iterator<Item = View<'r, 'a>> {
    let object = &program.resolved.objects[span.list];
    span.items.clone().map(move |index| program.view(object.section(index as u32))).filter(move |&view| {
        view.section.role == Role::Plain
            && program.live.has(view.id, view.section)
            && kind_of(view).is_some_and(|kind| !pinned.contains(view.id, object.id, kind))
            && view.header().sh_size > 0
    })
}

/// Only ordinary code and constants are folded. A section of another name may be one entry of a table that the
/// program walks, or a fragment that execution falls through.
#[inline]
pub fn kind_of(view: View) -> Option<Kind> {
    if !view.section.flags.contains(Flags::LOADED) || view.section.flags.contains(Flags::THREAD_LOCAL) {
        return None;
    }
    let by_name = || Standard::for_input(view.object.file.elf.section_name_onwards(&view.header()));
    match view.section.destination.standard().or_else(by_name)?.output() {
        Standard::RelocatedData => Some(Kind::Data),
        _ if view.section.flags.contains(Flags::WRITABLE) => None,
        Standard::Text if view.header().sh_flags & u64::from(elf::SHF_EXECINSTR) != 0 => Some(Kind::Code),
        Standard::ReadOnly | Standard::LargeReadOnly => Some(Kind::Data),
        Standard::ExceptionTables | Standard::UnwindTables => Some(Kind::ExceptionTable),
        _ => None,
    }
}

#[inline]
fn fingerprint(view: View) -> Result<u32> {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(5, 6, 7, 8);
    let contents = view.contents()?;
    let start = &contents[..contents.len().min(FINGERPRINTED_BYTES)];
    Ok(HASHER.hash_one((contents.len(), view.relocations()?.len(), start)) as u32)
}
