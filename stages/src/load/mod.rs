//! Load: gives every global name a number, and reads the archive members that look wanted.
//!
//! Nothing is decided here. The next phase replays the command line in order, and reads any member that
//! the guess missed. So a member that fails to load keeps its error until the link turns out to need it.

mod bounds;
mod command_line;
mod guess;
mod index;
mod mentions;
mod reader;

use std::sync::{Arc, OnceLock};

pub use guess::provider;
pub use index::Index;
pub use mentions::{Mention, Use, Versioned};
pub use reader::Reader;

use crate::batches::{Batches, cut};
use crate::context::{Cx, Link, table};
use crate::diagnostic::{Place, Result, all};
use crate::elf::object::ObjectFile;
use crate::elf::{self, Origin};
use crate::ids::{FileId, NameId};
use crate::open::{Inputs, Library, Step};
use crate::storage::Interner;

const FILES_PER_CHUNK: usize = 32;
const NAMES_PER_CHUNK: usize = 2048;

pub struct Loaded<'a> {
    pub reader: Reader<'a>,
    /// By `FileId`, filled in when first wanted.
    objects: Vec<OnceLock<Result<Object<'a>>>>,
    /// By archive.
    pub indexes: Vec<Index<'a>>,
    /// By library, the names that it must find in some other module, in whatever version.
    pub library_wants: Vec<Vec<NameId>>,
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub file: &'a ObjectFile<'a>,
    /// One for each global symbol.
    pub mentions: &'a [Mention],
    pub versioned: &'a [Versioned<'a>],
}

pub fn load<'a>(cx: &Cx<'_, 'a>, inputs: Arc<Inputs<'a>>) -> Result<Loaded<'a>> {
    let link = cx.shared();
    let certain: Vec<FileId> = inputs
        .steps
        .iter()
        .filter_map(|step| if let Step::Object(file) = step { Some(*file) } else { None })
        .collect();
    let parsed = cx.for_each("parse objects", certain.chunks(FILES_PER_CHUNK), |files| {
        all(files.iter().map(|&file| reader::parse(link, &inputs, file)))
    });
    let files = all(parsed)?.concat();

    let symbol_count: usize = files.iter().map(|file| file.globals().len()).sum();
    let index_count: usize = inputs.archives.iter().map(index::expected_names).sum();
    let names =
        Interner::with_slots(link.arena(), symbol_count + index_count + 256, |count| table(cx, count));
    let mut loaded = Loaded {
        reader: Reader::new(link, names),
        objects: inputs.files.iter().map(|_| OnceLock::new()).collect(),
        indexes: Vec::new(),
        library_wants: Vec::new(),
    };

    loaded.indexes = index::read_all(cx, &inputs, &loaded)?;

    let objects = read_symbols(cx, &loaded.reader, &files, symbol_count)?;
    for (file, object) in certain.iter().zip(&objects) {
        loaded.objects[file.index()] = Ok(*object).into();
    }

    let wants = cx.for_each("list library needs", inputs.libraries.chunks(FILES_PER_CHUNK), |libraries| {
        all(libraries.iter().map(|library| wants_of(library, &loaded.reader.names)))
    });
    inputs
        .libraries
        .iter()
        .for_each(|library| bounds::note_section_bounds(link, library, &loaded.reader.names));
    loaded.library_wants = all(wants)?.into_iter().flatten().collect();

    guess::load_likely_members(cx, &inputs, &loaded, &objects);
    Ok(loaded)
}

impl<'a> Loaded<'a> {
    /// Reads an object if that has not been done.
    pub fn object(&self, link: &Link<'a>, inputs: &Inputs<'a>, file: FileId) -> &Result<Object<'a>> {
        self.objects[file.index()].get_or_init(|| {
            let file = reader::parse(link, inputs, file)?;
            let mentions = link.arena().zeroed(file.globals().len());
            let versioned = self.reader.read_mentions(file, 0, mentions)?;
            Ok(Object { file, mentions, versioned: link.arena().copy(&versioned) })
        })
    }

    /// Each name of the form `foo@V` that an object read so far refers to, sorted by `foo` and then `V`.
    pub fn versioned_references(&self) -> Vec<(NameId, Versioned<'a>)> {
        let objects = self.objects.iter().filter_map(|object| object.get()?.as_ref().ok());
        let mut references: Vec<_> = objects
            .flat_map(|object| {
                object.versioned.iter().map(|symbol| (object.mentions[symbol.global], *symbol))
            })
            .filter(|(mention, symbol)| mention.is_reference() && !symbol.is_default)
            .map(|(mention, symbol)| (mention.name(), symbol))
            .collect();
        references.sort_unstable_by_key(|(_, symbol)| (symbol.base, symbol.version));
        references.dedup_by_key(|(name, _)| *name);
        references
    }
}

/// Reads the symbols of the objects that are linked whatever happens. These can be huge, so they are split.
fn read_symbols<'a>(
    cx: &Cx<'_, 'a>,
    reader: &Reader<'a>,
    files: &[&'a ObjectFile<'a>],
    symbol_count: usize,
) -> Result<Vec<Object<'a>>> {
    let mut mentions: &'a mut [Mention] = table(cx, symbol_count);
    let batches = Batches::new(
        files.iter().map(|file| (file.globals().len(), file.globals().len() + 8)),
        NAMES_PER_CHUNK,
    );
    let found = cx.for_each("read symbols", batches.with(mentions), |(spans, mut mentions)| {
        cx.describe(|| Place::from(files[spans[0].list].origin));
        let mut versioned = Vec::new();
        for span in spans {
            let mentions = cut(&mut mentions, span.items.len());
            let more = reader.read_mentions(files[span.list], span.items.start, mentions)?;
            versioned.extend(more.into_iter().map(|symbol| (span.list, symbol)));
            guess::note_certain_definitions(&reader.names, mentions);
        }
        Ok(versioned)
    });
    let mut objects: Vec<Object> = (files.iter())
        .map(|&file| Object { file, mentions: cut(&mut mentions, file.globals().len()), versioned: &[] })
        .collect();
    for symbols in all(found)?.concat().chunk_by(|a, b| a.0 == b.0) {
        let versioned: Vec<_> = symbols.iter().map(|(_, symbol)| *symbol).collect();
        objects[symbols[0].0].versioned = cx.arena().copy(&versioned);
    }
    Ok(objects)
}

fn wants_of<'a>(library: &Library<'a>, names: &Interner<'a>) -> Result<Vec<NameId>> {
    (library.file.wants().map(|name| Ok(NameId(names.intern(name?)))))
        .collect::<elf::Parsed<_>>()
        .map_err(|cause| Origin::file(library.path).malformed(cause))
}
