//! Walks the command line from left to right, with one byte of state for each name.
//!
//! An archive gives up a member if the member defines a name that is undefined at that moment, and is
//! searched again until it has nothing more to give. A group repeats that for all of its archives. Later
//! references do not look back.

use super::ask::Answers;
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf;
use crate::ids::{FileId, LibraryId, Map, NameId, Set};
use crate::load::{Loaded, Mention, Object, Use};
use crate::open::{Inputs, Step};

pub struct Outcome<'a> {
    /// In the order that they were taken.
    pub objects: Vec<Object<'a>>,
    pub needed: Vec<LibraryId>,
    /// The needed libraries, and the libraries on the command line that those need.
    pub present_at_run_time: Vec<LibraryId>,
    pub unmet_library_needs: Vec<(LibraryId, NameId)>,
    pub defined_too_early: Set<NameId>,
}

bitflags::bitflags! {
    /// What has been seen of a name. Bits are only ever added.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    struct Seen: u8 {
        const REFERENCE = 1;
        const LIBRARY_REFERENCE = 1 << 1;
        const WEAK_DEFINITION = 1 << 2;
        const DEFINITION = 1 << 3;
        const COMMON = 1 << 4;
        const LIBRARY_DEFINITION = 1 << 5;
        /// The library's definition is one that replaces a common symbol.
        const LIBRARY_DATA = 1 << 6;
        /// A visibility that rules out a library's definition.
        const RESTRICTED = 1 << 7;
    }
}

impl Seen {
    #[inline]
    fn of(mention: Mention) -> Self {
        let usage = match mention.usage() {
            Use::WeakReference => Self::empty(),
            Use::Reference => Self::REFERENCE,
            Use::WeakDefinition => Self::WEAK_DEFINITION,
            Use::Definition => Self::DEFINITION,
            Use::Common => Self::COMMON,
        };
        if mention.is_restricted() { usage | Self::RESTRICTED } else { usage }
    }

    const fn has_from_library(self, bit: Self) -> bool {
        self.contains(bit) && !self.contains(Self::RESTRICTED)
    }

    const fn is_undefined(self) -> bool {
        self.intersects(Self::REFERENCE.union(Self::LIBRARY_REFERENCE))
            && !self.intersects(Self::DEFINITION.union(Self::WEAK_DEFINITION).union(Self::COMMON))
            && !self.has_from_library(Self::LIBRARY_DEFINITION)
    }

    const fn is_common(self) -> bool {
        self.contains(Self::COMMON)
            && !self.contains(Self::DEFINITION)
            && !self.has_from_library(Self::LIBRARY_DATA)
    }

    /// Whether an archive member that defines the name is worth a look.
    #[inline]
    fn is_open(self) -> bool {
        const OPEN: [bool; 256] = {
            let (mut table, mut bits) = ([false; 256], 0);
            while bits < table.len() {
                let seen = Seen::from_bits_retain(bits as u8);
                table[bits] = seen.is_undefined() || seen.is_common();
                bits += 1;
            }
            table
        };
        OPEN[usize::from(self.bits())]
    }
}

pub struct Replay<'r, 'a> {
    link: &'r Link<'a>,
    inputs: &'r Inputs<'a>,
    loaded: &'r Loaded<'a>,
    answers: &'r [Answers],
    seen: Vec<Seen>,
    taken: Vec<bool>,
    objects: Vec<Object<'a>>,
    is_needed: Vec<bool>,
    needed: Vec<LibraryId>,
    /// The names in the `DT_NEEDED` entries of the needed libraries.
    needed_by_libraries: Set<&'a [u8]>,
    /// By archive, the progress at which it was last found to have nothing to give.
    exhausted_at: Vec<usize>,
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
            is_needed: vec![false; inputs.libraries.len()],
            needed: Vec::new(),
            needed_by_libraries: Set::default(),
            exhausted_at: vec![0; inputs.archives.len()],
        };
        let mut groups = Vec::new();
        for (position, &step) in inputs.steps.iter().enumerate() {
            match step {
                Step::StartGroup => groups.push(position),
                Step::EndGroup => replay.repeat(&inputs.steps[groups.pop().unwrap_or(position)..position])?,
                _ => replay.step(step)?,
            }
        }
        if let Some(&start) = groups.first() {
            replay.repeat(&inputs.steps[start..])?;
        }
        if link.reach_back {
            replay.repeat(&inputs.steps)?;
        }
        let present_at_run_time = replay.with_dependencies(replay.needed.clone()).0;
        Ok(Outcome {
            unmet_library_needs: replay.unmet_library_needs(),
            defined_too_early: replay.defined_too_early(),
            present_at_run_time,
            objects: replay.objects,
            needed: replay.needed,
        })
    }

    fn progress(&self) -> usize {
        self.objects.len() + self.needed.len()
    }

    fn repeat(&mut self, steps: &[Step]) -> Result<()> {
        loop {
            let before = self.progress();
            steps.iter().try_for_each(|&step| self.step(step))?;
            if self.progress() == before {
                return Ok(());
            }
        }
    }

    fn step(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Object(file) if !self.taken[file.index()] => self.take(file)?,
            Step::Archive(archive) => self.search(archive)?,
            Step::Library { id, as_needed }
                if !self.is_needed[id.index()] && (!as_needed || self.is_wanted(id)) =>
            {
                self.add_library(id);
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

    fn take(&mut self, file: FileId) -> Result<()> {
        let object = self.read(file)?;
        let seen = &mut self.seen[..];
        for &mention in object.mentions {
            seen[mention.name().index()] |= Seen::of(mention);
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

    fn search(&mut self, archive: usize) -> Result<()> {
        while self.exhausted_at[archive] != self.progress() {
            self.exhausted_at[archive] = self.progress();
            for (member, mut names) in self.loaded.indexes[archive].members() {
                while !self.taken[member.index()]
                    && let Some(position) = names.iter().position(|name| self.seen[name.index()].is_open())
                {
                    let name = names[position];
                    if self.seen[name.index()].is_undefined() || self.initialises(member, name)? {
                        self.take(member)?;
                    }
                    names = &names[position + 1..];
                }
            }
        }
        Ok(())
    }

    /// A common symbol pulls in a member only if the member has a real definition of the data.
    fn initialises(&mut self, member: FileId, name: NameId) -> Result<bool> {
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
                seen.contains(Seen::REFERENCE) || !comes_anyway
            }
        })
    }

    fn add_library(&mut self, id: LibraryId) {
        let file = &self.inputs.libraries[id.index()].file;
        for definition in &self.answers[id.index()].definitions {
            let seen = &mut self.seen[definition.name.index()];
            if !seen.contains(Seen::LIBRARY_DEFINITION) {
                seen.insert(Seen::LIBRARY_DEFINITION);
                seen.set(Seen::LIBRARY_DATA, file.beats_common(definition.index));
            }
        }
        for name in &self.loaded.library_wants[id.index()] {
            self.seen[name.index()] |= Seen::LIBRARY_REFERENCE;
        }
        self.needed_by_libraries.extend(&file.needed);
        self.is_needed[id.index()] = true;
        self.needed.push(id);
    }

    /// Adds the libraries of the command line that these depend on, and says if there are no others.
    fn with_dependencies(&self, mut libraries: Vec<LibraryId>) -> (Vec<LibraryId>, bool) {
        let mut unlisted: Map<&[u8], Option<LibraryId>> = (0..)
            .zip(&self.inputs.libraries)
            .map(|(id, library)| (library.name, Some(LibraryId(id))))
            .collect();
        for library in &libraries {
            unlisted.insert(self.inputs.libraries[library.index()].name, None);
        }
        let (mut next, mut complete) = (0, true);
        while let Some(library) = libraries.get(next) {
            for name in &self.inputs.libraries[library.index()].file.needed {
                match unlisted.get_mut(name) {
                    Some(dependency) => libraries.extend(dependency.take()),
                    None => complete = false,
                }
            }
            next += 1;
        }
        (libraries, complete)
    }

    /// A library whose own dependencies we have not all seen may find a name among them.
    fn unmet_library_needs(&self) -> Vec<(LibraryId, NameId)> {
        let mut unmet = Vec::new();
        if self.link.options.symbols.allow_shlib_undefined.unwrap_or(self.link.is_shared()) {
            return unmet;
        }
        let mut defined_by_dependencies: Option<Set<NameId>> = None;
        for &library in &self.needed {
            let wants = self.loaded.library_wants[library.index()].iter();
            let mut undefined: Vec<_> = wants.filter(|name| self.seen[name.index()].is_undefined()).collect();
            undefined.retain(|name| {
                let defined = defined_by_dependencies.get_or_insert_with(|| {
                    let present = self.with_dependencies(self.needed.clone()).0.into_iter();
                    present
                        .flat_map(|id| &self.answers[id.index()].definitions)
                        .map(|found| found.name)
                        .collect()
                });
                !defined.contains(*name)
            });
            if !undefined.is_empty() && self.with_dependencies(vec![library]).1 {
                unmet.extend(undefined.into_iter().map(|&name| (library, name)));
            }
        }
        unmet
    }

    fn defined_too_early(&self) -> Set<NameId> {
        let stale =
            (0..self.exhausted_at.len()).filter(|&archive| self.exhausted_at[archive] != self.progress());
        let members = stale.flat_map(|archive| self.loaded.indexes[archive].members());
        let in_archives =
            members.filter(|(member, _)| !self.taken[member.index()]).flat_map(|(_, names)| names);
        let dropped = self.answers.iter().zip(&self.is_needed).filter(|(_, needed)| !**needed);
        let in_libraries =
            dropped.flat_map(|(answers, _)| &answers.definitions).map(|definition| &definition.name);
        in_archives
            .chain(in_libraries)
            .copied()
            .filter(|name| self.seen[name.index()].is_undefined())
            .collect()
    }
}
