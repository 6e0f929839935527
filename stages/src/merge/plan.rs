//! Shares the mergeable sections out: into pools by kind, and within a pool into batches of segments.

use super::{SEGMENT_SIZE, Segment};
use crate::batches::{cut, parcels};
use crate::classify::{MergeKind, Mergeable};
use crate::context::Cx;
use crate::ids::Map;

/// What a segment costs beyond its size, in bytes.
const SEGMENT_OVERHEAD: usize = 256;
/// Batches are made smaller if there would otherwise be fewer than this.
const LEAST_BATCHES: usize = 256;

pub struct Plan<'a> {
    pub kinds: Vec<MergeKind>,
    /// By pool, and within a pool in input order.
    pub segments: Vec<Segment<'a>>,
    /// For each batch, its pool and its number of segments.
    pub groups: Vec<(usize, usize)>,
}

impl<'a> Plan<'a> {
    pub fn new<'r>(inputs: impl Iterator<Item = &'r Mergeable>) -> Self {
        let mut by_pool: Vec<Vec<&Mergeable>> = Vec::new();
        let (mut numbers, mut total) = (Map::default(), 0);
        for input in inputs {
            let pool = *numbers.entry(input.kind).or_insert(by_pool.len());
            by_pool.resize_with(by_pool.len().max(pool + 1), Vec::new);
            by_pool[pool].push(input);
            total += input.size as usize;
        }
        let batch_size = (total / LEAST_BATCHES).clamp(SEGMENT_SIZE / 2, 2 * SEGMENT_SIZE);
        let mut plan = Self {
            kinds: by_pool.iter().map(|inputs| inputs[0].kind).collect(),
            segments: Vec::with_capacity(
                by_pool.iter().flatten().map(|input| (input.size as usize).div_ceil(SEGMENT_SIZE)).sum(),
            ),
            groups: Vec::new(),
        };
        for (pool, inputs) in by_pool.into_iter().enumerate() {
            let mut filled = batch_size;
            for &Mergeable { section, size, .. } in inputs {
                for start in (0..size).step_by(SEGMENT_SIZE) {
                    if filled >= batch_size {
                        plan.groups.push((pool, 0));
                        filled = 0;
                    }
                    let segment = Segment {
                        words: &[],
                        pieces: &mut [],
                        section,
                        section_size: size,
                        start,
                        pool: pool as u32,
                    };
                    filled += segment.range().len() + SEGMENT_OVERHEAD;
                    plan.segments.push(segment);
                    plan.groups.last_mut().expect("a batch was just started").1 += 1;
                }
            }
        }
        plan
    }

    /// Calls `work` with the number and the segments of each batch.
    pub fn fan_out<R: Send>(
        cx: &Cx,
        label: &str,
        groups: &[(usize, usize)],
        mut segments: &mut [Segment<'a>],
        work: impl Fn(usize, &mut [Segment<'a>]) -> R + Sync,
    ) -> Vec<R> {
        let batches = groups.iter().enumerate().map(|(rank, &(_, count))| {
            let batch = cut(&mut segments, count);
            (
                batch.iter().map(|segment| segment.range().len() + SEGMENT_OVERHEAD).sum::<usize>() / 16,
                (rank, batch),
            )
        });
        in_parcels(cx, label, batches, |(rank, batch)| work(rank, batch))
    }
}

/// A fan-out over items of known cost, in which cheap items share a chunk.
pub fn in_parcels<I: Send, R: Send>(
    cx: &Cx,
    label: &str,
    items: impl IntoIterator<Item = (usize, I)>,
    work: impl Fn(I) -> R + Sync,
) -> Vec<R> {
    const PIECES_PER_CHUNK: usize = 2 << 10;
    let parcels = parcels(items, PIECES_PER_CHUNK);
    cx.for_each(label, parcels, |parcel| parcel.into_iter().map(&work).collect::<Vec<_>>())
        .into_iter()
        .flatten()
        .collect()
}
