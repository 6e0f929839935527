//! Finds the definition that an undefined name was probably meant to reach.

use crate::context::Link;
use crate::demangle::try_demangle;
use crate::diagnostic::{Place, text};
use crate::elf::object::Home;
use crate::elf::{self, Origin};
use crate::resolve::Resolved;

/// Among short names, nearly every one is a letter away from another.
const SHORTEST_MISSPELLED: usize = 4;

pub struct NearMiss {
    pub note: String,
    pub is_same_name: bool,
}

/// How a definition misses. The earlier kinds are the surer explanations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    /// A library has it, but the reference is hidden or protected.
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
    /// The last identifier of that, which any mangling of the function has in it.
    identifier: memchr::memmem::Finder<'static>,
}

pub fn find(link: &Link, resolved: &Resolved, names: &[&[u8]]) -> Vec<Option<NearMiss>> {
    let wanted: Vec<_> = names.iter().map(|name| Wanted::new(name)).collect();
    let mut best: Vec<Option<(Miss, Definition)>> = vec![None; names.len()];
    for_each_definition(resolved, |definition| {
        for (wanted, best) in wanted.iter().zip(&mut best) {
            if let Some(miss) = wanted.compare(&definition)
                && best.is_none_or(|(known, _)| miss < known)
            {
                *best = Some((miss, definition));
            }
        }
    });
    let describe = |(miss, definition)| NearMiss {
        note: note(link, miss, definition),
        is_same_name: miss < Miss::Spelling,
    };
    best.into_iter().map(|best| best.map(describe)).collect()
}

fn for_each_definition<'a>(resolved: &Resolved<'a>, mut visit: impl FnMut(Definition<'a>)) {
    for file in resolved.objects[1..].iter().map(|object| object.file) {
        for (index, symbol) in (0..).zip(file.symbols.iter().map(|symbol| symbol.get())) {
            if !matches!(elf::st_type(symbol.st_info), elf::STT_SECTION | elf::STT_FILE)
                && file.home(index, &symbol).is_ok_and(|home| home != Home::Undefined)
                && let Ok(name) = file.symbol_name(index)
            {
                let scope = if (index as usize) < file.first_global { Scope::Local } else { Scope::Global };
                visit(Definition { name, origin: file.origin, scope });
            }
        }
    }
    for library in &resolved.libraries {
        let (file, origin) = (&library.file, Origin { path: library.path, member: None });
        for index in file.definitions() {
            let is_default = file.version(index) & elf::VERSYM_HIDDEN == 0;
            let scope = Scope::Library(file.version_name(index).map(|version| (version, is_default)));
            visit(Definition { name: file.name(index).unwrap_or_default(), origin, scope });
        }
    }
}

impl<'n> Wanted<'n> {
    fn new(whole: &'n [u8]) -> Self {
        let name = without_version(whole);
        let function = function_name(name);
        let identifier =
            function.as_ref().map_or(name, |path| path.rsplit("::").next().unwrap_or(path).as_bytes());
        let identifier = memchr::memmem::Finder::new(identifier).into_owned();
        Self { name, is_versioned: name != whole, function, identifier }
    }

    fn compare(&self, definition: &Definition) -> Option<Miss> {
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
            return None;
        }
        let wanted = self.function.as_ref().map_or(self.name, String::as_bytes);
        if name == wanted {
            Some(Miss::DefinedAsC)
        } else if name.starts_with(b"_Z")
            && self.identifier.find(name).is_some()
            && function_name(name).is_some_and(|function| function.as_bytes() == wanted)
        {
            Some(if self.function.is_some() { Miss::Signature } else { Miss::DefinedAsCxx })
        } else {
            (self.name.len() >= SHORTEST_MISSPELLED && is_misspelling(self.name, name))
                .then_some(Miss::Spelling)
        }
    }
}

fn note(link: &Link, miss: Miss, definition: Definition) -> String {
    let (mut name, place) = (link.display(definition.name), Place::from(definition.origin));
    if let (Miss::Version, Scope::Library(Some((version, _)))) = (miss, definition.scope) {
        name = format!("{name}@{}", text(version));
    }
    match miss {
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
