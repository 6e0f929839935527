//! The parts of the archives' indexes that are worth another look.
//!
//! GNU ld reads an archive's whole index again for as long as that gives new undefined names. If each member
//! needs the one before it, that is one pass for each member. A pass can only act on a name whose state has
//! changed, so it takes the same members in the same order if it skips the rest. Keeping track of that costs
//! as much as dozens of passes, so an ordinary link never starts to.

use std::collections::BTreeSet;

use super::seen::Seen;
use crate::ids::NameId;
use crate::load::Index;

pub struct Agenda {
    /// Each name in an index, with the archive and the run that has it. Sorted.
    places: Vec<(NameId, u32, u32)>,
    /// By name: its state when it was last noted.
    noted: Vec<Seen>,
    /// By archive.
    due_runs: Vec<BTreeSet<u32>>,
}

impl Agenda {
    pub fn new(indexes: &[Index], seen: &[Seen]) -> Self {
        let (mut places, mut due_runs) = (Vec::new(), vec![BTreeSet::new(); indexes.len()]);
        for (archive, index) in (0..).zip(indexes) {
            for (run, (_, names)) in (0..).zip(index.members()) {
                places.extend(names.iter().map(|&name| (name, archive, run)));
                if names.iter().any(|name| seen[name.index()].is_open()) {
                    due_runs[archive as usize].insert(run);
                }
            }
        }
        places.sort_unstable();
        Self { places, noted: seen.to_vec(), due_runs }
    }

    /// Has to be told of each name whose state may have changed.
    pub fn note(&mut self, name: NameId, seen: &[Seen]) {
        // A name that is newer than the agenda is in no index.
        let Some(noted) = self.noted.get_mut(name.index()) else { return };
        let now = seen[name.index()];
        if std::mem::replace(noted, now) != now && now.is_open() {
            let first = self.places.partition_point(|place| place.0 < name);
            for &(_, archive, run) in self.places[first..].iter().take_while(|place| place.0 == name) {
                self.due_runs[archive as usize].insert(run);
            }
        }
    }

    /// Removes the first run from `first` on that is due.
    pub fn next(&mut self, archive: usize, first: u32) -> Option<u32> {
        let run = *self.due_runs[archive].range(first..).next()?;
        self.due_runs[archive].take(&run)
    }

    pub fn put_back(&mut self, archive: usize, run: u32) {
        self.due_runs[archive].insert(run);
    }
}
