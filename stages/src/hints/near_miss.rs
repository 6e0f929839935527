//! Finds the definition that an undefined name was probably meant to reach.

use crate::batches::{Batches, Span};
use crate::context::{Cx, Link};
use crate::demangle::try_demangle;
use crate::diagnostic::{Place, text};
use crate::elf::object::Home;
use crate::elf::{self, Origin};
use crate::ids::LibraryId;
use crate::resolve::Resolved;
use crate::storage::prefetch_at;

/// Among short names, nearly every one is a letter away from another.
const SHORTEST_MISSPELLED: usize = 4;
/// Finding a stem takes time with the square of its length.
const LONGEST_STEM: usize = 512;
const SYMBOLS_PER_CHUNK: usize = 4096;

pub struct NearMiss {
    pub note: String,
    pub is_same_name: bool,
}

/// How a definition misses. The earlier kinds are the surer explanations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    /// A library has it, but the reference is hidden or protected, or the command line does not name the library.
    Restricted,
    Version,
    Local,
    DefinedAsCxx,
    DefinedAsC,
    Signature,
    Spelling,
}

#[derive(Clone, Copy)]
struct Definition<'a> {
    name: &'a [u8],
    origin: Origin<'a>,
    scope: Scope<'a>,
}

#[derive(Clone, Copy)]
enum Scope<'a> {
    Local,
    Global,
    /// Exported by a library, perhaps with a version and whether that is the default.
    Library(Option<(&'a [u8], bool)>),
}

struct Wanted<'n> {
    /// Without any version.
    name: &'n [u8],
    is_versioned: bool,
    /// For a C++ function, its qualified name without the parameters.
    function: Option<String>,
    /// How the mangled name of every C++ function of that name goes on after [`after_qualifiers`].
    stem: Vec<u8>,
}

struct Search<'n> {
    wanted: Vec<Wanted<'n>>,
    /// By length: whether a definition could be one of the names, give or take a letter.
    lengths: Vec<bool>,
}

pub fn find(cx: &Cx, resolved: &Resolved, names: &[&[u8]]) -> Vec<Option<NearMiss>> {
    let mut best: Vec<Option<(Miss, Definition)>> = vec![None; names.len()];
    let search = Search::new(names);
    let objects = resolved.objects.iter().map(|object| object.file.symbols.len());
    let counts = objects.chain(resolved.libraries.iter().map(|library| library.file.symbols.len()));
    let batches = Batches::new(counts.map(|count| (count, count)), SYMBOLS_PER_CHUNK);
    let found = cx.for_each("find near misses", batches.iter(), |spans| {
        let mut found = Vec::new();
        for span in spans.iter().filter(|span| span.list > 0) {
            for_each_definition(resolved, span, |definition| search.compare(definition, &mut found));
        }
        found
    });
    for (position, miss, definition) in found.into_iter().flatten() {
        if best[position].is_none_or(|(known, _)| miss < known) {
            best[position] = Some((miss, definition));
        }
    }
    let describe = |(miss, definition)| NearMiss {
        note: note(cx, resolved, miss, definition),
        is_same_name: miss < Miss::Spelling,
    };
    best.into_iter().map(|best| best.map(describe)).collect()
}

/// The span counts the objects, and then the libraries.
fn for_each_definition<'a>(resolved: &Resolved<'a>, span: &Span, mut visit: impl FnMut(Definition<'a>)) {
    let indexes = span.items.start as u32..span.items.end as u32;
    let Some(file) = resolved.objects.get(span.list).map(|object| object.file) else {
        let library = &resolved.libraries[span.list - resolved.objects.len()];
        let (file, origin) = (&library.file, Origin::file(library.path));
        for index in indexes.filter(|&index| file.is_definition(index)) {
            let is_default = file.version(index) & elf::VERSYM_HIDDEN == 0;
            let scope = Scope::Library(file.version_name(index).map(|version| (version, is_default)));
            visit(Definition { name: file.name(index).unwrap_or_default(), origin, scope });
        }
        return;
    };
    for (index, symbol) in indexes.zip(file.symbols[span.items.clone()].iter().map(|symbol| symbol.get())) {
        if let Some(later) = file.symbols.get(index as usize + 16) {
            prefetch_at::<2>(file.symbol_names, later.get().st_name.into());
        }
        if !matches!(elf::st_type(symbol.st_info), elf::STT_SECTION | elf::STT_FILE)
            && file.home(index, &symbol).is_ok_and(|home| home != Home::Undefined)
            && let Ok(name) = file.symbol_name(index)
        {
            let scope = if (index as usize) < file.first_global { Scope::Local } else { Scope::Global };
            visit(Definition { name, origin: file.origin, scope });
        }
    }
}

impl<'n> Search<'n> {
    fn new(names: &[&'n [u8]]) -> Self {
        let wanted: Vec<_> = names.iter().map(|name| Wanted::new(name)).collect();
        let mut lengths = Vec::new();
        for length in wanted.iter().flat_map(|wanted| [wanted.name.len(), wanted.plain_name().len()]) {
            lengths.resize(lengths.len().max(length + 2), false);
            lengths[length.saturating_sub(1)..=length + 1].fill(true);
        }
        Self { wanted, lengths }
    }

    /// Lists each name that a definition misses, by its position.
    #[inline]
    fn compare<'a>(&self, definition: Definition<'a>, found: &mut Vec<(usize, Miss, Definition<'a>)>) {
        let has_near_length = self.lengths.get(without_version(definition.name).len()) == Some(&true);
        let body = after_qualifiers(definition.name).filter(|_| !matches!(definition.scope, Scope::Local));
        for (position, wanted) in self.wanted.iter().enumerate() {
            let has_stem = body.is_some_and(|body| body.iter().take(wanted.stem.len()).eq(&wanted.stem));
            if has_stem || has_near_length {
                found.extend(wanted.compare(&definition, has_stem).map(|miss| (position, miss, definition)));
            }
        }
    }
}

impl<'n> Wanted<'n> {
    fn new(whole: &'n [u8]) -> Self {
        let name = without_version(whole);
        let function = function_name(name);
        let stem = match function.as_ref().zip(after_qualifiers(name)) {
            // Overloads differ only in their parameters. Those start where `v`, for none, can stand instead.
            Some((function, body)) => {
                let (start, is_nested) = (name.len() - body.len(), name.starts_with(b"_ZN"));
                let mut ends =
                    (1..body.len().min(LONGEST_STEM)).filter(|&end| !is_nested || body[end - 1] == b'E');
                let end = ends.find(|end| {
                    function_name(&[&name[..start + end], b"v"].concat()).as_ref() == Some(function)
                });
                body[..end.unwrap_or(body.len())].to_vec()
            }
            None => [name.len().to_string().as_bytes(), name].concat(),
        };
        Self { name, is_versioned: name != whole, function, stem }
    }

    /// What the name would be with C linkage.
    fn plain_name(&self) -> &[u8] {
        self.function.as_ref().map_or(self.name, String::as_bytes)
    }

    fn compare(&self, definition: &Definition, has_stem: bool) -> Option<Miss> {
        let name = definition.name;
        if let Some([] | [b'@', ..]) = name.strip_prefix(self.name) {
            return Some(match definition.scope {
                Scope::Local => Miss::Local,
                Scope::Library(None | Some((_, true))) if !self.is_versioned => Miss::Restricted,
                Scope::Global if name == self.name && !self.is_versioned => return None,
                _ => Miss::Version,
            });
        }
        if matches!(definition.scope, Scope::Local) {
            None
        } else if name == self.plain_name() {
            Some(Miss::DefinedAsC)
        } else if has_stem
            && function_name(name).is_some_and(|function| function.as_bytes() == self.plain_name())
        {
            Some(if self.function.is_some() { Miss::Signature } else { Miss::DefinedAsCxx })
        } else {
            (self.name.len() >= SHORTEST_MISSPELLED && is_misspelling(self.name, name))
                .then_some(Miss::Spelling)
        }
    }
}

fn note(link: &Link, resolved: &Resolved, miss: Miss, definition: Definition) -> String {
    let (mut name, place) = (link.display(definition.name), Place::from(definition.origin));
    if let (Miss::Version, Scope::Library(Some((version, _)))) = (miss, definition.scope) {
        name = format!("{name}@{}", text(version));
    }
    let is_indirect = |id: &LibraryId| resolved.libraries[id.index()].path == definition.origin.path;
    match miss {
        Miss::Restricted if resolved.run_time.indirect.iter().any(is_indirect) => {
            format!(
                "{place} defines it, but only another library depends on that: add it to the command line"
            )
        }
        Miss::Restricted => {
            format!("{place} defines it, but a hidden or protected reference cannot bind to a library")
        }
        Miss::Version => format!("{place} defines {name}, which is not the version asked for"),
        Miss::Local => format!("{place} defines it, but only for itself: is it static?"),
        Miss::DefinedAsCxx => format!("{place} defines {name} with C++ linkage: define it as extern \"C\""),
        Miss::DefinedAsC => format!("{place} defines {name} with C linkage: declare it as extern \"C\""),
        Miss::Signature => format!("{place} defines {name}, which has another signature"),
        Miss::Spelling => format!("did you mean {name}, which {place} defines?"),
    }
}

fn without_version(name: &[u8]) -> &[u8] {
    &name[..memchr::memchr(b'@', name).unwrap_or(name.len())]
}

/// A C++ name without its opening, and without the marks of a `const` or `&` member function.
fn after_qualifiers(mangled: &[u8]) -> Option<&[u8]> {
    let rest = mangled.strip_prefix(b"_Z")?;
    let Some(nested) = rest.strip_prefix(b"N") else { return Some(rest) };
    Some(&nested[nested.iter().position(|byte| !b"rVKRO".contains(byte))?..])
}

fn function_name(mangled: &[u8]) -> Option<String> {
    Some(try_demangle(mangled)?.split_once('(')?.0.to_owned())
}

/// Whether two names differ only in case, by one letter, or by two neighbours that are swapped.
fn is_misspelling(a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > 1 {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    let is_swap = matches!((a, b), ([a0, a1, a @ ..], [b0, b1, b @ ..]) if (a0, a1, a) == (b1, b0, b));
    let (rest_of_a, rest_of_b) = (a.get(1..), b.get(1..));
    is_swap
        || a.eq_ignore_ascii_case(b)
        || rest_of_a == rest_of_b
        || rest_of_a == Some(b)
        || rest_of_b == Some(a)
}
