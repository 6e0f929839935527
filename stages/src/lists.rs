//! Long lists that the workers make together. On one thread, the page faults alone would hold a link up.
#![allow(unsafe_code)]

use std::convert::Infallible;
use std::ops::Range;

use crate::batches::{Batches, cut, parcels};
use crate::context::Cx;
use crate::storage::{HUGE_PAGE, huge_pages_in};

const BYTES_PER_CHUNK: usize = 32 << 10;
const SORTED_PER_CHUNK: usize = 2048;
/// Each chunk of a sort's first round keeps a list for each chunk of the second, so their number is limited.
const MOST_RANGES: usize = 64;
const SAMPLES_PER_RANGE: usize = 4;
/// Room for a few more elements, so that adding them does not move the list.
const SPARE: usize = 64;

/// Joins the lists that `make` returns, each of the length that comes with its part. Fails with the first error.
pub fn concat<P: Send, T: Send, I: IntoIterator<Item = T>, E: Send>(
    cx: &Cx,
    label: &str,
    parts: impl IntoIterator<Item = (usize, P)>,
    make: impl Fn(P) -> Result<I, E> + Sync,
) -> Result<Vec<T>, E> {
    const AS_LONG: &str = "a part is as long as it said";
    let parts = Vec::from_iter(parts);
    let total: usize = parts.iter().map(|(length, _)| length).sum();
    let mut list = Vec::with_capacity(total + SPARE);
    let mut room = list.spare_capacity_mut();
    // How many whole pages the list covers differs from run to run, and the number of chunks must not.
    let (count, mut pages) = (size_of_val(room) / HUGE_PAGE, huge_pages_in(room).fuse());
    cx.for_each("get pages", (0..count).map(|_| pages.next()), |page| {
        page.map(|page| cx.arena().back_on_heap(page))
    });
    drop(pages);
    let parts = parts.into_iter().map(|(length, part)| (cut(&mut room, length), part));
    let filled = cx.for_each(label, parts, |(room, part)| {
        let mut places = room.iter_mut();
        make(part)?.into_iter().for_each(|item| _ = places.next().expect(AS_LONG).write(item));
        assert!(places.next().is_none(), "{AS_LONG}");
        Ok(room)
    });
    if filled.iter().any(Result::is_err) {
        // SAFETY: a chunk returns its room only after filling it, and the list will not drop the elements again.
        let errors = filled.into_iter().map(|part| part.map(|room| unsafe { room.assume_init_drop() }));
        return Err(errors.fold(Ok(()), Result::and).expect_err("one has failed"));
    }
    // SAFETY: the rooms cover the first `total` elements, and each has been filled.
    unsafe { list.set_len(total) };
    Ok(list)
}

/// The elements of all `lists`, in order.
pub fn flatten<T: Send>(cx: &Cx, lists: Vec<Vec<T>>) -> Vec<T> {
    let parcels = parcels(lists.into_iter().map(|list| (size_of_val(&list[..]), list)), BYTES_PER_CHUNK);
    let parts = parcels.into_iter().map(|lists| (lists.iter().map(Vec::len).sum(), lists));
    let Ok(list) = concat(cx, "join", parts, |lists| Ok::<_, Infallible>(lists.into_iter().flatten()));
    list
}

/// `count` elements in their default state.
pub fn defaults<T: Default + Send>(cx: &Cx, count: usize) -> Vec<T> {
    let parts = blocks(0..count, 2 * BYTES_PER_CHUNK / size_of::<T>()).map(|block| (block.len(), block));
    let Ok(list) = concat(cx, "get pages", parts, |block| Ok::<_, Infallible>(block.map(|_| T::default())));
    list
}

/// Cuts a range into consecutive ones of at most `size` numbers.
pub fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// The elements of all `lists`, sorted by key. Equal ones keep their order.
///
/// This is a sample sort. Some keys are picked as bounds, one round deals the elements out to the ranges between
/// the bounds, and a second sorts each range.
pub fn sorted<'l, T: Sync, K: Ord + Copy + Send + Sync, R: Copy + Send + Sync>(
    cx: &Cx,
    lists: &[&'l [T]],
    key: impl Fn(&T) -> K + Sync,
    keep: impl Fn(&'l T) -> R + Sync,
) -> Vec<R> {
    let sort = |mut keyed: Vec<(K, R)>| {
        keyed.sort_by_key(|(key, _)| *key);
        keyed.into_iter().map(|(_, kept)| kept)
    };
    let total: usize = lists.iter().map(|list| list.len()).sum();
    if total < 4 * SORTED_PER_CHUNK {
        let mut keyed = Vec::with_capacity(total);
        keyed.extend(lists.iter().copied().flatten().map(|item| (key(item), keep(item))));
        return sort(keyed).collect();
    }
    let ranges = (total / SORTED_PER_CHUNK).min(MOST_RANGES);
    let samples = lists.iter().copied().flatten().step_by(total / (ranges * SAMPLES_PER_RANGE));
    let mut samples: Vec<K> = samples.map(&key).collect();
    samples.sort_unstable();
    let bounds: Vec<K> = samples.into_iter().step_by(SAMPLES_PER_RANGE).skip(1).collect();

    let batches = Batches::new(lists.iter().map(|list| (list.len(), list.len())), total / ranges);
    let dealt = cx.for_each("deal", batches.iter(), |spans| {
        let mut hands = vec![Vec::new(); bounds.len() + 1];
        for item in spans.iter().flat_map(|span| &lists[span.list][span.items.clone()]) {
            let key = key(item);
            hands[bounds.partition_point(|bound| *bound <= key)].push((key, keep(item)));
        }
        hands
    });
    let hands = |range: usize| dealt.iter().map(move |hands| &hands[range][..]);
    let parts = (0..=bounds.len()).map(|range| (hands(range).map(<[_]>::len).sum(), range));
    let Ok(list) =
        concat(cx, "sort", parts, |range| Ok::<_, Infallible>(sort(Vec::from_iter(hands(range)).concat())));
    list
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use sluice_graphs::{Dag, Settings};

    use super::*;
    use crate::context::Link;
    use crate::lto::Pass;

    fn in_an_actor(test: impl FnOnce(&Cx) + Send) {
        let (options, store, should_reach_back) = Default::default();
        let link =
            Link { options: &options, store: &store, pass: Pass::Only, reach_back: false, should_reach_back };
        let mut dag = Dag::<_, ()>::new(&link);
        let done = dag.actor("test", (), |cx: &Cx| {
            test(cx);
            Ok(())
        });
        assert!(dag.run(&Settings::default()).failures.is_empty() && done.into_value().is_some());
    }

    #[test]
    fn sorting_and_joining_agree_with_the_serial_ways() {
        in_an_actor(|cx| {
            for (longest, distinct) in [(0, 1), (50, 7), (3000, 1), (3000, 40), (20_000, u32::MAX)] {
                let keys = |list: u32| {
                    (0..longest / (list + 1)).map(move |at| (at ^ list).wrapping_mul(0x9e37_79b9))
                };
                let item = |list, key: u32| (key % distinct, list, key);
                let lists: Vec<Vec<_>> =
                    (0..12).map(|list| keys(list).map(|key| item(list, key)).collect()).collect();
                let mut expected = lists.concat();
                assert_eq!(flatten(cx, lists.clone()), expected);
                expected.sort_by_key(|item| item.0);
                let lists: Vec<_> = lists.iter().map(Vec::as_slice).collect();
                assert_eq!(sorted(cx, &lists, |item| item.0, |item| *item), expected);
            }
        });
    }

    #[test]
    fn a_failed_part_gives_the_first_error_and_leaks_nothing() {
        in_an_actor(|cx| {
            let element = Arc::new(());
            let make = |part| if part % 4 == 3 { Err(part) } else { Ok(vec![element.clone(); 5]) };
            assert_eq!(concat(cx, "parts", (0..10).map(|part| (5, part)), make), Err(3));
            assert_eq!(Arc::strong_count(&element), 1);
        });
    }
}
