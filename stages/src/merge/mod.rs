//! Merge: keeps one copy of each string or constant in `SHF_MERGE` sections.
//!
//! Every piece is interned, and the first batch in input order that holds it becomes its owner. Each batch
//! then lays out and later writes the pieces that it owns, so the output is in order of first appearance.

mod pieces;
mod plan;
mod tails;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use pieces::Word;
use plan::{Plan, in_parcels};

use crate::batches::cut;
use crate::classify::{MergeKind, Mergeable, Sections};
use crate::context::{self, Cx};
use crate::diagnostic::{Problem, Result, all, text};
use crate::elf::Cursor;
use crate::ids::SectionId;
use crate::mark::Live;
use crate::resolve::Resolved;
use crate::storage::{Interner, prefetch_at, prefetch_element};

/// A section is cut into segments of this size, so that a huge one is shared among the workers.
const SEGMENT_SIZE: usize = 64 << 10;

pub struct Merged<'a> {
    pub pools: Vec<Pool<'a>>,
    batches: Vec<Batch<'a>>,
    /// The segments of a section are consecutive.
    segments: Vec<Segment<'a>>,
}

/// The sections of one kind, which share their pieces.
pub struct Pool<'a> {
    pub kind: MergeKind,
    pub batches: Range<usize>,
    table: Interner<'a>,
}

struct Batch<'a> {
    pool: usize,
    /// The pieces that it writes.
    owned: &'a [u32],
    size: u64,
}

struct Segment<'a> {
    words: &'a [Word],
    /// For each piece that starts here: at first its id, and in the end its offset in the pool less its
    /// offset in the section.
    pieces: &'a mut [u32],
    section: SectionId,
    section_size: u32,
    start: u32,
    pool: u32,
}

/// Debug strings are kept whatever the garbage collector finds, so this runs beside it.
pub fn merge_debug_strings<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
) -> Result<Merged<'a>> {
    merge(cx, &resolved, &sections, sections.findings.unloaded_mergeable.iter())
}

pub fn merge_constants<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    live: Arc<Live<'a>>,
) -> Result<Merged<'a>> {
    let inputs = sections.findings.loaded_mergeable.iter();
    merge(
        cx,
        &resolved,
        &sections,
        inputs.filter(|input| live.has(input.section, sections.get(input.section))),
    )
}

fn merge<'r, 'a>(
    cx: &Cx<'_, 'a>,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    inputs: impl Iterator<Item = &'r Mergeable>,
) -> Result<Merged<'a>> {
    let arena = cx.arena();
    let Plan { kinds, mut segments, groups } = Plan::new(inputs);
    let contents = |segment: &Segment| sections.view(resolved, segment.section).contents();
    let describe = |batch: &[Segment]| cx.describe(|| sections.view(resolved, batch[0].section).place(None));

    let counts = all(Plan::fan_out(cx, "split", &groups, &mut segments, |_, batch| {
        describe(batch);
        let mut words = arena.zeroed(batch.iter().map(|segment| segment.range().len().div_ceil(64)).sum());
        let counts = all(batch.iter_mut().map(|segment| {
            let words = cut(&mut words, segment.range().len().div_ceil(64));
            let count =
                pieces::find_starts(contents(segment)?, segment.range(), kinds[segment.pool as usize], words);
            segment.words = words;
            Ok(count)
        }))?;
        let total = counts.iter().sum();
        let mut pieces = arena.zeroed(total);
        batch.iter_mut().zip(counts).for_each(|(segment, count)| segment.pieces = cut(&mut pieces, count));
        Ok(total)
    }))?;

    let pools: Vec<Pool> = (kinds.iter().zip(groups.chunk_by(|a, b| a.0 == b.0)))
        .scan(0, |next, (&kind, group)| {
            let batches = *next..*next + group.len();
            *next = batches.end;
            let count: usize = counts[batches.clone()].iter().sum();
            Some(Pool {
                kind,
                batches,
                table: Interner::with_slots(arena, count - count / 5, |slots| context::table(cx, slots)),
            })
        })
        .collect();

    let candidates = all(Plan::fan_out(cx, "intern", &groups, &mut segments, |rank, batch| {
        describe(batch);
        let Pool { kind, table, .. } = &pools[groups[rank].0];
        let mut candidates = Vec::with_capacity(counts[rank]);
        for segment in batch {
            let pieces = pieces::pieces(&contents(segment)?[segment.start as usize..], segment.words, *kind);
            let mut next = 0;
            table.intern_all(pieces, |_, id| {
                segment.pieces[next] = id;
                next += 1;
                if table.claim(id, rank as u32) {
                    candidates.push(id);
                }
            });
        }
        Ok(arena.copy(&candidates))
    }))?;

    let mut batches = lay_out(cx, &pools, &groups, candidates);
    let tails: Vec<_> = (pools.iter().enumerate())
        .filter(|(_, pool)| cx.options.merge_tails && pool.kind.is_strings)
        .map(|(number, pool)| (number, tails::remove(cx, pool, &mut batches[pool.batches.clone()])))
        .collect();
    let offsets = number_pieces(cx, sections, &pools, &batches)?;
    tails.into_iter().for_each(|(pool, hosts)| hosts.place(cx, &pools[pool], offsets[pool]));
    Plan::fan_out(cx, "redirect", &groups, &mut segments, |rank, batch| {
        describe(batch);
        let offsets = offsets[groups[rank].0];
        for segment in batch {
            for (piece, start) in segment.pieces.iter_mut().zip(pieces::starts(segment.words)) {
                *piece = offsets[*piece as usize].load(Relaxed).wrapping_sub(segment.start + start as u32);
            }
        }
    });
    Ok(Merged { pools, batches, segments })
}

/// Keeps, of the pieces that each batch saw first, those that no earlier batch has claimed since.
fn lay_out<'a>(
    cx: &Cx,
    pools: &[Pool<'a>],
    groups: &[(usize, usize)],
    candidates: Vec<&'a mut [u32]>,
) -> Vec<Batch<'a>> {
    let work = (0..).zip(candidates).map(|(rank, ids)| (ids.len(), (rank, ids)));
    in_parcels(cx, "keep first copies", work, |(rank, ids): (u32, &'a mut [u32])| {
        let pool = groups[rank as usize].0;
        let (mut count, mut size) = (0, 0);
        for index in 0..ids.len() {
            if pools[pool].table.claimant(ids[index]) == Some(rank) {
                size += pools[pool].padded_size(ids[index]);
                ids[count] = ids[index];
                count += 1;
            }
        }
        Batch { pool, owned: &ids[..count], size }
    })
}

/// For each pool, the offset of each piece by id.
fn number_pieces<'a>(
    cx: &Cx<'_, 'a>,
    sections: &Sections,
    pools: &[Pool],
    batches: &[Batch],
) -> Result<Vec<&'a [AtomicU32]>> {
    let offsets: Vec<&[AtomicU32]> =
        pools.iter().map(|pool| &*context::table(cx, pool.table.id_bound())).collect();
    let mut work = Vec::with_capacity(batches.len());
    for pool in pools {
        let mut size = 0;
        for batch in &batches[pool.batches.clone()] {
            work.push((batch.owned.len(), (batch, size)));
            size += batch.size;
        }
        if size > u32::MAX.into() {
            let name = text(sections.output_name(pool.kind.destination));
            return Err(
                Problem::Limit(format!("the merged strings or constants of {name} exceed 4 GiB")).into()
            );
        }
    }
    in_parcels(cx, "number", work, |(batch, mut offset)| {
        for &id in batch.owned {
            offsets[batch.pool][id as usize].store(offset as u32, Relaxed);
            offset += pools[batch.pool].padded_size(id);
        }
    });
    Ok(offsets)
}

impl Segment<'_> {
    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start as usize + SEGMENT_SIZE).min(self.section_size as usize)
    }
}

impl Pool<'_> {
    /// Any piece may be the one that its section was aligned for.
    #[inline]
    fn padded_size(&self, id: u32) -> u64 {
        crate::elf::align_up(self.table.key(id).len() as u64, 1 << self.kind.alignment_log2)
    }
}

impl Merged<'_> {
    /// Each merged section, with the number that [`Self::locate`] knows it by.
    pub fn sections(&self) -> impl Iterator<Item = (SectionId, u32)> {
        (0..)
            .zip(&self.segments)
            .filter(|(_, segment)| segment.start == 0)
            .map(|(number, segment)| (segment.section, number))
    }

    /// The pool, and the offset in it, where a byte of a section went. The section's end follows its last piece.
    #[inline(always)]
    pub fn locate(&self, section: u32, offset: u64) -> Option<(usize, u64)> {
        let first = &self.segments[section as usize];
        if offset > first.section_size.into() {
            return None;
        }
        let inside = (offset as usize).min(first.section_size as usize - 1);
        let index = section as usize + inside / SEGMENT_SIZE;
        let segment = &self.segments[index];
        let shift = match pieces::count_through(segment.words, inside % SEGMENT_SIZE).checked_sub(1) {
            Some(piece) => {
                prefetch_element(segment.pieces, piece + 48);
                segment.pieces[piece]
            }
            None => *self.segments[..index].iter().rev().find_map(|earlier| earlier.pieces.last())?,
        };
        Some((segment.pool as usize, (offset as u32).wrapping_add(shift).into()))
    }

    pub fn batch_size(&self, batch: usize) -> u64 {
        self.batches[batch].size
    }

    pub fn write_batch(&self, batch: usize, out: &mut Cursor) {
        let Batch { pool, owned, .. } = self.batches[batch];
        let pool = &self.pools[pool];
        for (index, &id) in owned.iter().enumerate() {
            if let Some(&later) = owned.get(index + 12) {
                prefetch_at::<2>(pool.table.key(later), 0);
            }
            let piece = pool.table.key(id);
            out.put_bytes(piece);
            if pool.kind.alignment_log2 > 0 {
                out.take(pool.padded_size(id) as usize - piece.len()).fill(0);
            }
        }
    }
}
