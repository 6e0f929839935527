//! Resolve: decides which archive members and shared libraries are part of the link, exactly as GNU ld would.

mod agenda;
mod ask;
mod extractions;
mod replay;
mod run_time;
mod seen;
mod versions;

use ask::{Answers, ask_libraries};
pub use extractions::list_extractions;
use replay::Replay;
use run_time::{Kinds, RunTime};

use crate::batches::Batches;
use crate::context::{Cx, Link, table};
use crate::diagnostic::{Place, Problem, Result};
use crate::elf::object::ObjectFile;
use crate::elf::{self, MAX_COUNT, Origin, Sym};
use crate::ids::{LibraryId, Map, NameId, ObjectId, Referent, SectionId, Set, SymbolId};
use crate::load::{self, Loaded, Mention, Versioned};
use crate::open::{Directives, Inputs, Library};
use crate::options::Options;
use crate::storage::Interner;
use crate::target::Description;

const LOCALS_PER_CHUNK: usize = 4096;

pub struct Resolved<'a> {
    pub target: &'static Description,
    pub directives: Directives,
    pub names: Interner<'a>,
    /// By `ObjectId`. The first stands for the command line.
    pub objects: Vec<Object<'a>>,
    /// Each member that an archive gave up, with the name that it was wanted for. Only for `--why-extract`.
    pub extractions: Vec<(ObjectId, NameId)>,
    pub section_count: usize,
    /// One more than the highest symbol number: see [`Numbering`].
    pub symbol_count: usize,
    /// How passes over all local symbols are split.
    pub local_batches: Batches,
    /// By `LibraryId`, needed or not.
    pub libraries: Vec<Library<'a>>,
    /// The libraries that the output depends on, in command-line order.
    pub needed: Vec<LibraryId>,
    /// Whether the output has a dynamic section.
    pub is_dynamic: bool,
    /// By name: the first definition in a needed library or, for some weak references, in one that it loads.
    imports: &'a [Import],
    pub run_time: RunTime<'a>,
    /// Common symbols that have lost their name to something other than an object's strong definition.
    pub displaced_commons: Map<NameId, Displacer>,
    /// Undefined names that a library defines which was not needed at its place on the command line.
    in_dropped_libraries: Set<NameId>,
    /// If archives may reach back: the names that were undefined at the end of the command line.
    pub sought_backwards: Set<NameId>,
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub file: &'a ObjectFile<'a>,
    /// One for each global symbol.
    pub mentions: &'a [Mention],
    pub versioned: &'a [Versioned<'a>],
    pub first_section: u32,
    first_local: u32,
    pub id: ObjectId,
}

/// Maps one object's symbol indexes into a numbering of the whole link's symbols: first every name, then every
/// local symbol. With it, one array can serve relocations against both.
#[derive(Clone, Copy)]
pub struct Numbering<'a> {
    mentions: &'a [Mention],
    first_global: usize,
    first_local: usize,
}

/// A definition in a shared library. Index 0, which is no symbol, means that there is none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub struct Import {
    pub library: LibraryId,
    pub index: u32,
}

#[derive(Clone, Copy)]
pub enum Displacer {
    /// Absent if it is the first library to define the name.
    Library(Option<Import>),
    Weak(SymbolId),
}

pub fn resolve<'a>(cx: &Cx<'_, 'a>, mut inputs: Inputs<'a>, loaded: Loaded<'a>) -> Result<Resolved<'a>> {
    let link = cx.shared();
    let mut answers = ask_libraries(cx, &inputs.libraries, &loaded)?;
    let outcome = loop {
        let asked_about = loaded.reader.names.id_bound();
        let outcome = Replay::run(link, &inputs, &loaded, &answers)?;
        if loaded.reader.names.id_bound() == asked_about {
            break outcome;
        }
        // A member that the guess missed brought new names, which a library may know.
        let earlier = std::mem::replace(&mut answers, ask_libraries(cx, &inputs.libraries, &loaded)?);
        if earlier.iter().map(Answers::definition_count).eq(answers.iter().map(Answers::definition_count)) {
            break outcome;
        }
    };

    let mut needed = outcome.needed.clone();
    needed.sort_unstable();
    let needed: Vec<LibraryId> = needed.into_iter().map(|(_, library)| library).collect();
    let run_time = run_time::survey(cx, &mut inputs, &loaded, &needed, &mut answers)?;
    let names = loaded.reader.names;
    let imports: &mut [Import] = table(cx, if outcome.needed.is_empty() { 0 } else { names.id_bound() });
    // A weak reference may be met by a library that only another library depends on. Position-independent code
    // leaves that to the loader. Code for a fixed address cannot, and would see null where its data sees an address.
    for &library in run_time.indirect.iter().rev().filter(|_| !link.is_position_independent()) {
        for definition in answers[library.index()].definitions.iter().rev() {
            if outcome.seen[definition.name.index()].is_weakly_wanted() {
                imports[definition.name.index()] = Import { library, index: definition.index };
            }
        }
    }
    for &(_, library) in outcome.needed.iter().rev() {
        for definition in answers[library.index()].definitions.iter().rev() {
            imports[definition.name.index()] = Import { library, index: definition.index };
        }
    }

    for (name, displacer) in &outcome.displaced_commons {
        if let Displacer::Library(Some(import)) = displacer {
            imports[name.index()] = *import;
        }
    }

    let (mut objects, section_count, symbol_count) = number(&outcome.objects, names.id_bound())?;
    let local_batches = Batches::new(
        objects.iter().map(|object| (object.file.first_global, object.file.first_global + 8)),
        LOCALS_PER_CHUNK,
    );
    versions::unify_names(link, &names, &inputs.directives.versions, &mut objects);
    Ok(Resolved {
        target: inputs.target,
        directives: inputs.directives,
        names,
        objects,
        extractions: outcome.extractions,
        section_count,
        symbol_count,
        local_batches,
        libraries: inputs.libraries,
        is_dynamic: link.is_position_independent()
            || !outcome.needed.is_empty()
            || link.options.exports_without_loader(),
        needed,
        imports,
        run_time,
        displaced_commons: outcome.displaced_commons,
        in_dropped_libraries: outcome.in_dropped_libraries,
        sought_backwards: outcome.sought_backwards,
    })
}

/// Whether `--exclude-libs` hides what an object defines.
pub fn is_excluded(options: &Options, origin: Origin) -> bool {
    options.symbols.exclude_libs.iter().any(|excluded| {
        let archive = origin.path.file_name().unwrap_or_default().as_encoded_bytes();
        let excluded = excluded.as_encoded_bytes();
        origin.member.is_some()
            && (excluded == b"ALL" || excluded == archive || Some(excluded) == archive.strip_suffix(b".a"))
    })
}

/// Also returns the number of sections and of symbols.
fn number<'a>(taken: &[load::Object<'a>], name_count: usize) -> Result<(Vec<Object<'a>>, usize, usize)> {
    let (mut sections, mut symbols) = (0, name_count);
    let objects = (0..).zip(taken).map(|(id, &load::Object { file, mentions, versioned })| {
        let (first_section, first_local) = (sections as u32, symbols as u32);
        sections += file.elf.headers.len();
        symbols += file.first_global;
        Object { file, mentions, versioned, first_section, first_local, id: ObjectId(id) }
    });
    let objects = objects.collect();
    if sections + name_count > MAX_COUNT || symbols > MAX_COUNT {
        return Err(Problem::Limit(format!("more than {MAX_COUNT} input sections or symbols")).into());
    }
    Ok((objects, sections, symbols))
}

impl<'a> Resolved<'a> {
    #[inline]
    pub fn object(&self, id: ObjectId) -> &Object<'a> {
        &self.objects[id.index()]
    }

    #[inline]
    pub fn name(&self, name: NameId) -> &'a [u8] {
        self.names.key(name.0)
    }

    pub fn find(&self, name: &[u8]) -> Option<NameId> {
        self.names.find(name).map(NameId)
    }

    #[inline]
    pub fn symbol(&self, id: SymbolId) -> Sym {
        self.object(id.object).file.symbols[id.index as usize].get()
    }

    #[inline]
    pub fn import(&self, name: NameId) -> Option<Import> {
        self.imports.get(name.index()).copied().filter(|import| import.index != 0)
    }

    pub fn library(&self, import: Import) -> &elf::library::LibraryFile<'a> {
        &self.libraries[import.library.index()].file
    }

    pub fn imported_symbol(&self, import: Import) -> Sym {
        self.library(import).symbol(import.index)
    }

    /// Whether a definition of this name and symbol type would be the one that some library uses.
    #[inline]
    pub fn is_known_to_libraries(&self, name: NameId, symbol_type: u8) -> bool {
        self.run_time.known.get(name.index()).is_some_and(|known| known.intersects(Kinds::of(symbol_type)))
    }

    /// The problem to report for an undefined name.
    pub fn undefined_symbol(&self, link: &Link, name: NameId) -> Problem {
        self.note_undefined(link, name);
        Problem::UndefinedSymbol(link.display(self.name(name)))
    }

    /// Notes whether another attempt could find the name.
    pub fn note_undefined(&self, link: &Link, name: NameId) {
        if self.in_dropped_libraries.contains(&name) || load::provider(&self.names, name).is_some() {
            link.should_reach_back.store(true, std::sync::atomic::Ordering::Relaxed);
        }
    }

    /// For a chunk's record: the object where it starts.
    pub fn describe(&self, object: usize) -> Place {
        self.objects[object].file.origin.into()
    }
}

impl Numbering<'_> {
    /// Locals and globals alternate at random in a relocation table, so this does not branch on which it is.
    #[inline(always)]
    pub fn of(self, index: u32) -> Option<usize> {
        let (index, last) = (index as usize, self.mentions.len().wrapping_sub(1));
        let mention = self.mentions.get(index.wrapping_sub(self.first_global).min(last));
        let name = mention.map_or(0, |mention| mention.name().index());
        let number =
            std::hint::select_unpredictable(index < self.first_global, self.first_local + index, name);
        (index < self.first_global + self.mentions.len()).then_some(number)
    }
}

impl<'a> Object<'a> {
    #[inline]
    pub fn numbering(&self) -> Numbering<'a> {
        Numbering {
            mentions: self.mentions,
            first_global: self.file.first_global,
            first_local: self.first_local as usize,
        }
    }

    #[inline]
    pub fn local_number(&self, index: u32) -> usize {
        self.first_local as usize + index as usize
    }

    #[inline]
    pub fn section(&self, index: u32) -> SectionId {
        SectionId(self.first_section + index)
    }

    #[inline]
    pub fn index_of(&self, section: SectionId) -> u32 {
        section.0 - self.first_section
    }

    /// What entry `index` of the symbol table stands for, if there is such an entry.
    #[inline]
    pub fn referent(&self, index: u32) -> elf::Parsed<Referent> {
        match (index as usize).checked_sub(self.file.first_global) {
            None => Ok(Referent::Local(SymbolId { object: self.id, index })),
            Some(global) => (self.mentions.get(global).map(|mention| Referent::Global(mention.name())))
                .ok_or(elf::Malformed("a symbol index is out of range")),
        }
    }
}
