//! Walks the command line from left to right, keeping a few bits of state for each name.
//!
//! An archive gives up a member if the member defines a name that is undefined at that moment, and is
//! searched again until it has nothing more to give. A group repeats that for all of its archives. Later
//! references do not look back.

use super::agenda::Agenda;
use super::ask::Answers;
use super::seen::Seen;
use super::{Displacer, Import, is_excluded};
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf;
use crate::ids::{FileId, LibraryId, Map, NameId, ObjectId, Set, SymbolId};
use crate::load::{Index, Loaded, Mention, Object, Use};
use crate::open::{Inputs, Step};

/// How many times over the indexes are read before an [`Agenda`] is worth its cost.
const PLAIN_PASSES: usize = 32;

pub struct Outcome<'a> {
    /// In the order that they were taken.
    pub objects: Vec<Object<'a>>,
    pub extractions: Vec<(ObjectId, NameId)>,
    /// In the order that they were found to be needed, each with the position of its step.
    pub needed: Vec<(usize, LibraryId)>,
    pub in_dropped_libraries: Set<NameId>,
    pub sought_backwards: Set<NameId>,
    pub displaced_commons: Map<NameId, Displacer>,
    /// By name, at the end of the command line.
    pub seen: Vec<Seen>,
}

pub struct Replay<'r, 'a> {
    link: &'r Link<'a>,
    inputs: &'r Inputs<'a>,
    loaded: &'r Loaded<'a>,
    answers: &'r [Answers],
    seen: Vec<Seen>,
    taken: Vec<bool>,
    objects: Vec<Object<'a>>,
    extractions: Vec<(ObjectId, NameId)>,
    is_needed: Vec<bool>,
    needed: Vec<(usize, LibraryId)>,
    /// The names in the `DT_NEEDED` entries of the needed libraries.
    needed_by_libraries: Set<&'a [u8]>,
    /// By archive, the progress at which it was last found to have nothing to give.
    exhausted_at: Vec<usize>,
    /// How many times the list of undefined names has grown. Only that makes GNU ld search again.
    listings: usize,
    /// Names that had a definition until a common symbol in the archive being searched replaced it.
    newly_common: Set<NameId>,
    displaced_commons: Map<NameId, Displacer>,
    /// How many more names of indexes may be read in plain passes.
    patience: usize,
    /// With the numbers of objects and of libraries that it knows of.
    agenda: Option<(Agenda, (usize, usize))>,
}

impl<'r, 'a> Replay<'r, 'a> {
    pub fn run(
        link: &'r Link<'a>,
        inputs: &'r Inputs<'a>,
        loaded: &'r Loaded<'a>,
        answers: &'r [Answers],
    ) -> Result<Outcome<'a>> {
        let mut replay = Self {
            link,
            inputs,
            loaded,
            answers,
            seen: vec![Seen::empty(); loaded.reader.names.id_bound()],
            taken: vec![false; inputs.files.len()],
            objects: Vec::new(),
            extractions: Vec::new(),
            is_needed: vec![false; inputs.libraries.len()],
            needed: Vec::new(),
            needed_by_libraries: Set::default(),
            exhausted_at: vec![0; inputs.archives.len()],
            listings: 0,
            newly_common: Set::default(),
            displaced_commons: Map::default(),
            patience: PLAIN_PASSES * loaded.indexes.iter().map(Index::name_count).sum::<usize>(),
            agenda: None,
        };
        let mut groups = Vec::new();
        for (position, &step) in inputs.steps.iter().enumerate() {
            match step {
                Step::StartGroup => groups.push((position, replay.listings)),
                Step::EndGroup => {
                    let (start, listings) = groups.pop().unwrap_or((position, 0));
                    replay.repeat(start..position, listings)?;
                }
                _ => replay.step(position, !groups.is_empty())?,
            }
        }
        if let Some(&(start, listings)) = groups.first() {
            replay.repeat(start..inputs.steps.len(), listings)?;
        }
        let mut sought_backwards = Set::default();
        if link.reach_back {
            sought_backwards.extend(
                (0..)
                    .map(NameId)
                    .zip(&replay.seen)
                    .filter(|(_, seen)| seen.is_undefined())
                    .map(|(name, _)| name),
            );
            replay.repeat(0..inputs.steps.len(), usize::MAX)?;
        }
        replay.search_for_provisions()?;
        Ok(Outcome {
            in_dropped_libraries: replay.in_dropped_libraries(),
            sought_backwards,
            objects: replay.objects,
            extractions: replay.extractions,
            needed: replay.needed,
            displaced_commons: replay.displaced_commons,
            seen: replay.seen,
        })
    }

    /// The symbols in a script's `PROVIDE(name = expression)` are references only if `name` is still missing
    /// once every input has been seen.
    fn search_for_provisions(&mut self) -> Result<()> {
        let (names, mut waiting) = (&self.loaded.reader.names, Map::default());
        for (name, formula) in self.inputs.directives.script.provisions() {
            waiting.entry(name).or_insert(Some(formula));
        }
        while !waiting.is_empty() {
            let is_missing = |seen: Seen| !seen.is_empty() && !seen.is_defined();
            let provided = self.inputs.directives.script.provisions().map(|(name, _)| name);
            let mut needed: Vec<&[u8]> = provided
                .filter(|name| names.find(name).is_some_and(|id| is_missing(self.seen[id as usize])))
                .collect();
            let mut has_grown = false;
            while let Some(name) = needed.pop() {
                let Some(formula) = waiting.get_mut(name).and_then(Option::take) else { continue };
                for used in formula.expression.required_symbols() {
                    let id = names.intern(self.link.arena().copy(used)) as usize;
                    self.seen.resize(names.id_bound(), Seen::empty());
                    if self.seen[id].is_defined() {
                        continue;
                    }
                    if waiting.contains_key(used) {
                        needed.push(used);
                    } else {
                        self.seen[id] |= Seen::REFERENCE;
                        if let Some((agenda, _)) = &mut self.agenda {
                            agenda.note(NameId(id as u32), &self.seen);
                        }
                        has_grown = true;
                    }
                }
            }
            if !has_grown {
                break;
            }
            self.exhausted_at.fill(0);
            self.repeat(0..self.inputs.steps.len(), usize::MAX)?;
        }
        Ok(())
    }

    fn progress(&self) -> usize {
        self.objects.len() + self.needed.len()
    }

    /// Goes over steps again for as long as the previous time, which began at `listings`, made the list grow.
    fn repeat(&mut self, steps: std::ops::Range<usize>, mut listings: usize) -> Result<()> {
        while std::mem::replace(&mut listings, self.listings) != self.listings {
            let mut first = steps.start;
            while let Some(position) = self.next_step(first).filter(|position| steps.contains(position)) {
                self.step(position, true)?;
                first = position + 1;
            }
        }
        Ok(())
    }

    fn next_step(&mut self, first: usize) -> Option<usize> {
        if self.agenda.is_some() { self.agenda().next_step(first) } else { Some(first) }
    }

    fn step(&mut self, position: usize, is_in_group: bool) -> Result<()> {
        match self.inputs.steps[position] {
            Step::Object(file) if !self.taken[file.index()] => self.take(file, is_in_group)?,
            Step::Archive(archive) => self.search(archive)?,
            Step::Library { id, as_needed }
                if !self.is_needed[id.index()] && (!as_needed || self.is_wanted(id)) =>
            {
                self.add_library(id);
                self.needed.push((position, id));
            }
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, file: FileId) -> Result<Object<'a>> {
        let object = self.loaded.object(self.link, self.inputs, file).clone()?;
        self.seen.resize(self.loaded.reader.names.id_bound(), Seen::empty());
        Ok(object)
    }

    fn take(&mut self, file: FileId, is_searching: bool) -> Result<()> {
        let object = self.read(file)?;
        // Only a search of an archive or a group asks whether the list has grown.
        let mut has_grown = !is_searching;
        let mut mentions = object.mentions.iter();
        while let Some(common) = Seen::add_until_common(&mut self.seen, &mut mentions, &mut has_grown) {
            let index = (object.file.symbols.len() - mentions.len() - 1) as u32;
            self.contest_common(
                object,
                common,
                SymbolId { object: ObjectId(self.objects.len() as u32), index },
            );
        }
        let seen = &mut self.seen[..];
        self.listings += usize::from(has_grown);
        if file == FileId(0) {
            object.mentions.iter().for_each(|mention| seen[mention.name().index()] -= Seen::FROM_OBJECT);
        }
        for symbol in object.versioned.iter().filter(|symbol| symbol.is_default) {
            if let Some(explicit) = self.loaded.reader.names.find(&symbol.explicit_name()) {
                seen[explicit as usize] |= Seen::of(object.mentions[symbol.global]);
            }
        }
        self.taken[file.index()] = true;
        self.objects.push(object);
        Ok(())
    }

    /// A common symbol displaces a weak definition, and gives way to a library's initialised data. That in turn
    /// gives way to a weak definition, so among these three the order decides.
    #[cold]
    fn contest_common(&mut self, object: Object, mention: Mention, symbol: SymbolId) {
        let name = mention.name();
        let (before, more) = (self.seen[name.index()], Seen::of(mention));
        let mut after = before | more;
        // A hidden common symbol gives way to no library.
        if mention.usage() == Use::Common && is_excluded(self.link.options, object.file.origin) {
            after |= Seen::RESTRICTED;
        }
        match mention.usage() {
            Use::Common
                if after.has_from_library(Seen::LIBRARY_DATA) && !before.contains(Seen::WEAK_DEFINITION) =>
            {
                after -= Seen::COMMON;
                self.displaced_commons.entry(name).or_insert(Displacer::Library(None));
            }
            Use::Common => {
                after -= Seen::WEAK_DEFINITION | Seen::LIBRARY_DEFINITION | Seen::LIBRARY_DATA;
                self.displaced_commons.remove(&name);
                self.newly_common.extend(before.is_defined().then_some(name));
            }
            Use::WeakDefinition if before.contains(Seen::COMMON) => after -= Seen::WEAK_DEFINITION,
            Use::WeakDefinition if !before.contains(Seen::WEAK_DEFINITION) => {
                self.displaced_commons.insert(name, Displacer::Weak(symbol));
            }
            _ => {}
        }
        self.seen[name.index()] = after;
    }

    fn search(&mut self, archive: usize) -> Result<()> {
        self.newly_common.clear();
        let mut is_first_pass = true;
        while self.exhausted_at[archive] != self.progress() {
            self.exhausted_at[archive] = self.progress();
            let listings = self.listings;
            let index = &self.loaded.indexes[archive];
            self.patience = self.patience.saturating_sub(index.name_count());
            if self.patience > 0 {
                index
                    .members()
                    .try_for_each(|(member, names)| self.consider(member, names, is_first_pass))?;
            } else {
                self.pass_by_agenda(archive, is_first_pass)?;
            }
            if self.listings == listings {
                break;
            }
            is_first_pass = false;
        }
        Ok(())
    }

    /// Takes a member if it is wanted for one of these names.
    #[inline(always)]
    fn consider(&mut self, member: FileId, mut names: &[NameId], is_first_pass: bool) -> Result<()> {
        while !self.taken[member.index()]
            && let Some(position) = names.iter().position(|name| self.seen[name.index()].is_open())
        {
            let name = names[position];
            // GNU ld does not come back to a name that was defined when it first passed it.
            let is_due = is_first_pass || !self.newly_common.contains(&name);
            if self.seen[name.index()].is_undefined() || (is_due && self.initialises(member, name)?) {
                if self.link.options.report.why_extract.is_some() {
                    self.extractions.push((ObjectId(self.objects.len() as u32), name));
                }
                self.take(member, true)?;
            }
            names = &names[position + 1..];
        }
        Ok(())
    }

    #[cold]
    fn pass_by_agenda(&mut self, archive: usize, is_first_pass: bool) -> Result<()> {
        let mut first = 0;
        while let Some(run) = self.agenda().next(archive, first) {
            let (member, names) = self.loaded.indexes[archive].run(run as usize);
            self.consider(member, names, is_first_pass)?;
            // The next search will come back to such a name.
            if !self.taken[member.index()] && names.iter().any(|name| self.newly_common.contains(name)) {
                self.agenda().add(archive, run);
            }
            first = run + 1;
        }
        Ok(())
    }

    /// Brings the agenda up to date with the objects and libraries that have joined the link since it last was.
    fn agenda(&mut self) -> &mut Agenda {
        let (steps, loaded, now) = (&self.inputs.steps, self.loaded, (self.objects.len(), self.needed.len()));
        let (agenda, then) =
            self.agenda.get_or_insert_with(|| (Agenda::new(steps, &loaded.indexes, &self.seen), now));
        let (objects, needed) = std::mem::replace(then, now);
        for object in &self.objects[objects..] {
            let explicit = object
                .versioned
                .iter()
                .filter_map(|symbol| loaded.reader.names.find(&symbol.explicit_name()));
            let names = object.mentions.iter().map(|mention| mention.name()).chain(explicit.map(NameId));
            names.for_each(|name| agenda.note(name, &self.seen));
        }
        for (_, library) in &self.needed[needed..] {
            let defined = self.answers[library.index()].definitions.iter().map(|definition| &definition.name);
            defined
                .chain(&loaded.library_wants[library.index()])
                .for_each(|&name| agenda.note(name, &self.seen));
        }
        agenda
    }

    /// A common symbol pulls in a member only if the member has a real definition of the data.
    fn initialises(&mut self, member: FileId, name: NameId) -> Result<bool> {
        if self.link.options.symbols.commons_take_no_members {
            return Ok(false);
        }
        let object = self.read(member)?;
        Ok(object.mentions.iter().zip(object.file.globals()).any(|(mention, symbol)| {
            mention.name() == name
                && mention.usage() == Use::Definition
                && !matches!(elf::st_type(symbol.get().st_info), elf::STT_FUNC | elf::STT_GNU_IFUNC)
        }))
    }

    /// `--as-needed`: a library is needed if it defines a name that an object wants, or that a library wants
    /// without depending on it already. Weak references do not count.
    fn is_wanted(&self, id: LibraryId) -> bool {
        let library = &self.inputs.libraries[id.index()];
        let comes_anyway = self.needed_by_libraries.contains(library.name);
        self.answers[id.index()].definitions.iter().any(|definition| {
            let seen = self.seen[definition.name.index()];
            if !seen.is_open() || seen.intersects(Seen::RESTRICTED | Seen::LIBRARY_DEFINITION) {
                false
            } else if seen.is_common() {
                library.file.beats_common(definition.index)
            } else {
                seen.contains(Seen::FROM_OBJECT) || (seen.contains(Seen::FROM_LIBRARY) && !comes_anyway)
            }
        })
    }

    fn add_library(&mut self, id: LibraryId) {
        let file = &self.inputs.libraries[id.index()].file;
        for definition in &self.answers[id.index()].definitions {
            let seen = &mut self.seen[definition.name.index()];
            if seen.contains(Seen::LIBRARY_DEFINITION) {
                continue;
            }
            let is_data = file.beats_common(definition.index);
            if seen.is_common() {
                if !is_data || seen.contains(Seen::RESTRICTED) {
                    continue;
                }
                seen.remove(Seen::COMMON);
                self.displaced_commons.insert(
                    definition.name,
                    Displacer::Library(Some(Import { library: id, index: definition.index })),
                );
            }
            seen.insert(Seen::LIBRARY_DEFINITION);
            seen.set(Seen::LIBRARY_DATA, is_data);
        }
        for name in &self.loaded.library_wants[id.index()] {
            self.listings += usize::from(self.seen[name.index()].is_listed_by(Seen::REFERENCE));
            self.seen[name.index()] |= Seen::REFERENCE | Seen::FROM_LIBRARY;
        }
        self.needed_by_libraries.extend(&file.needed);
        self.is_needed[id.index()] = true;
    }

    fn in_dropped_libraries(&self) -> Set<NameId> {
        let dropped = self.answers.iter().zip(&self.is_needed).filter(|(_, needed)| !**needed);
        let names = dropped.flat_map(|(answers, _)| &answers.definitions).map(|definition| definition.name);
        names.filter(|name| self.seen[name.index()].is_undefined()).collect()
    }
}
