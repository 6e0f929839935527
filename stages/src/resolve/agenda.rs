//! The parts of the archives' indexes that are worth another look.
//!
//! GNU ld reads an archive's whole index again for as long as that gives new undefined names. If each member
//! needs the one before it, that is one pass for each member. A pass can only act on a name whose state has
//! changed, so it takes the same members in the same order if it skips the rest. Keeping track of that costs
//! as much as dozens of passes, so an ordinary link never starts to. The same goes for the passes over a group, which
//! skip whole archives.

use std::collections::BTreeSet;

use super::seen::Seen;
use crate::ids::NameId;
use crate::load::Index;
use crate::open::Step;

pub struct Agenda {
    /// Each name in an index, with the archive and the run that has it. Sorted.
    places: Vec<(NameId, u32, u32)>,
    /// By name: its state when it was last noted.
    noted: Vec<Seen>,
    /// By archive.
    due_runs: Vec<BTreeSet<u32>>,
    /// By archive: the positions of the steps that name it.
    positions: Vec<Vec<usize>>,
    /// The positions of the archives that have due runs, and of all libraries.
    due_steps: BTreeSet<usize>,
}

impl Agenda {
    pub fn new(steps: &[Step], indexes: &[Index], seen: &[Seen]) -> Self {
        let mut agenda = Self {
            places: Vec::new(),
            noted: seen.to_vec(),
            due_runs: vec![BTreeSet::new(); indexes.len()],
            positions: vec![Vec::new(); indexes.len()],
            due_steps: BTreeSet::new(),
        };
        for (position, step) in steps.iter().enumerate() {
            match *step {
                Step::Archive(archive) => agenda.positions[archive].push(position),
                Step::Library { .. } => _ = agenda.due_steps.insert(position),
                _ => {}
            }
        }
        for (archive, index) in (0..).zip(indexes) {
            for (run, (_, names)) in (0..).zip(index.members()) {
                agenda.places.extend(names.iter().map(|&name| (name, archive, run)));
                if names.iter().any(|name| seen[name.index()].is_open()) {
                    agenda.add(archive as usize, run);
                }
            }
        }
        agenda.places.sort_unstable();
        agenda
    }

    /// Has to be told of each name whose state may have changed.
    pub fn note(&mut self, name: NameId, seen: &[Seen]) {
        // A name that is newer than the agenda is in no index.
        let Some(noted) = self.noted.get_mut(name.index()) else { return };
        let now = seen[name.index()];
        if std::mem::replace(noted, now) != now && now.is_open() {
            let mut at = self.places.partition_point(|place| place.0 < name);
            while let Some(&(_, archive, run)) = self.places.get(at).filter(|place| place.0 == name) {
                self.add(archive as usize, run);
                at += 1;
            }
        }
    }

    /// Removes the first run from `first` on that is due.
    pub fn next(&mut self, archive: usize, first: u32) -> Option<u32> {
        let run = *self.due_runs[archive].range(first..).next()?;
        self.due_runs[archive].remove(&run);
        if self.due_runs[archive].is_empty() {
            self.positions[archive].iter().for_each(|position| _ = self.due_steps.remove(position));
        }
        Some(run)
    }

    /// The first step from `first` on that may do something when it is taken a second time.
    pub fn next_step(&self, first: usize) -> Option<usize> {
        self.due_steps.range(first..).next().copied()
    }

    pub fn add(&mut self, archive: usize, run: u32) {
        if self.due_runs[archive].is_empty() {
            self.due_steps.extend(&self.positions[archive]);
        }
        self.due_runs[archive].insert(run);
    }
}
