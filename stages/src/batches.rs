//! Cuts a pass over many lists into chunks of about equal cost.
//!
//! Small lists share a batch and a large one is spread over several. The cuts depend only on the inputs,
//! never on the number of workers.

use std::ops::Range;

/// A range of the items of one list: symbols of an object, say.
#[derive(Clone, Debug)]
pub struct Span {
    pub list: usize,
    pub items: Range<usize>,
}

#[derive(Default)]
pub struct Batches {
    spans: Vec<Span>,
    ends: Vec<usize>,
}

impl Batches {
    /// `lists` gives the number of items in each list and their total cost. Empty lists get no span.
    pub fn new(lists: impl IntoIterator<Item = (usize, usize)>, batch_cost: usize) -> Self {
        let mut batches = Self::default();
        let mut filled = 0;
        for (list, (count, cost)) in lists.into_iter().enumerate().filter(|(_, (count, _))| *count > 0) {
            let pieces = ((cost + batch_cost / 2) / batch_cost).clamp(1, count);
            // The longest chunk is what a phase's successors wait for, so a batch overshoots by half at most.
            if filled > 0 && (pieces > 1 || filled + cost > batch_cost + batch_cost / 2) {
                batches.ends.push(batches.spans.len());
                filled = 0;
            }
            let mut start = 0;
            for piece in 1..=pieces {
                let end = if piece == pieces { count } else { count * piece / pieces };
                batches.spans.push(Span { list, items: start..end });
                start = end;
                filled += if pieces == 1 { cost } else { batch_cost };
                if filled >= batch_cost {
                    batches.ends.push(batches.spans.len());
                    filled = 0;
                }
            }
        }
        if batches.ends.last().copied().unwrap_or(0) < batches.spans.len() {
            batches.ends.push(batches.spans.len());
        }
        batches
    }

    /// Batches of whole lists, for work that cannot start in the middle of one.
    pub fn whole(costs: impl IntoIterator<Item = usize>, batch_cost: usize) -> Self {
        Self::new(costs.into_iter().map(|cost| (1, cost)), batch_cost)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Span]> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.spans[start..end])
    }

    /// Pairs each batch with its part of `array`, which has an element for every item of every list.
    pub fn with<'s, T>(&'s self, mut array: &'s mut [T]) -> impl Iterator<Item = (&'s [Span], &'s mut [T])> {
        self.iter()
            .map(move |spans| (spans, cut(&mut array, spans.iter().map(|span| span.items.len()).sum())))
    }
}

/// Packs items, each of which comes with its cost, into parcels of about `parcel_cost`.
pub fn parcels<I>(items: impl IntoIterator<Item = (usize, I)>, parcel_cost: usize) -> Vec<Vec<I>> {
    let (costs, items): (Vec<_>, Vec<_>) = items.into_iter().unzip();
    let (batches, mut items) = (Batches::whole(costs, parcel_cost), items.into_iter());
    batches.iter().map(|spans| items.by_ref().take(spans.len()).collect()).collect()
}

/// Removes the first `count` elements from `array` and returns them.
#[inline]
pub fn cut<'s, T>(array: &mut &'s mut [T], count: usize) -> &'s mut [T] {
    array.split_off_mut(..count).expect("the array was sized for all of its parts")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_covered_once_and_large_lists_are_split() {
        let counts = [3, 0, 1000, 1, 1, 250, 0];
        let batches = Batches::new(counts.map(|count| (count, count)), 100);
        let covered: Vec<_> = (batches.iter().flatten())
            .flat_map(|span| span.items.clone().map(|item| (span.list, item)))
            .collect();
        let expected: Vec<_> = counts
            .iter()
            .enumerate()
            .flat_map(|(list, &count)| (0..count).map(move |item| (list, item)))
            .collect();
        assert_eq!(covered, expected);
        assert!(batches.iter().all(|spans| spans.iter().map(|span| span.items.len()).sum::<usize>() <= 150));
    }
}
