//! `--shuffle-sections` and `--reverse-sections`, which expose code that depends on the order of its inputs.

use rustix::rand::{GetRandomFlags, getrandom};
use sluice_graphs::AtomicBitSet;

use super::Orderer;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::gather::Member;
use crate::options::{Permutation, Shuffle};
use crate::script::{Pattern, PatternSet};

pub struct Shuffler {
    /// The sections that trade places, if not all do.
    chosen: Option<AtomicBitSet>,
    /// Absent if they are reversed.
    seed: Option<u64>,
}

impl Shuffler {
    pub fn new(cx: &Cx, orderer: Orderer, shuffle: &Shuffle) -> Result<Self> {
        let chosen = (shuffle.pattern != b"*").then(|| {
            let pattern = PatternSet::new(&[Pattern::from_option(&shuffle.pattern)]);
            let chosen = AtomicBitSet::new(orderer.resolved.section_count);
            orderer.for_each_movable(cx, |view| {
                _ = pattern.matches(view.name()) && chosen.insert(view.id.index())
            });
            chosen
        });
        let seed = match shuffle.permutation {
            Permutation::Reversed => None,
            Permutation::Seeded(seed) => Some(seed),
            Permutation::Random => {
                let mut bytes = [0; 8];
                getrandom(&mut bytes, GetRandomFlags::empty())
                    .map_err(|cause| Problem::io("choose a random order", &cause.into()))?;
                Some(u64::from_le_bytes(bytes))
            }
        };
        Ok(Self { chosen, seed })
    }

    /// Returns whether any of these sections take part.
    pub fn apply(&self, members: &mut [Member]) -> bool {
        let is_chosen =
            |member: &Member| self.chosen.as_ref().is_none_or(|set| set.contains(member.section.index()));
        let places: Vec<usize> = (0..members.len()).filter(|&place| is_chosen(&members[place])).collect();
        match self.seed {
            None => (0..places.len() / 2)
                .for_each(|index| members.swap(places[index], places[places.len() - 1 - index])),
            // The Fisher-Yates shuffle, with a hash that is the same on every machine as its source of chance.
            Some(seed) => {
                for (index, &place) in places.iter().enumerate() {
                    let section = members[place].section.0.to_le_bytes();
                    let draw = twox_hash::XxHash3_128::oneshot_with_seed(seed, &section) as u64;
                    members.swap(place, places[((u128::from(draw) * (index as u128 + 1)) >> 64) as usize]);
                }
            }
        }
        !places.is_empty()
    }
}
