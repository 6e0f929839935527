//! Names that `.symver` has made into other names for one definition.

use super::Object;
use crate::context::Link;
use crate::elf::object::Home;
use crate::ids::{Map, NameId, ObjectId, Set};
use crate::load::Use;
use crate::lto::Pass;
use crate::script::{Scope, VersionMatcher, VersionNode};
use crate::storage::Interner;

/// Renames the objects' mentions, so that later phases see one name for each definition.
pub fn unify_names<'a>(
    link: &Link<'a>,
    names: &Interner<'a>,
    script: &[VersionNode],
    objects: &mut [Object<'a>],
) {
    // Symbols in IR have no places to compare, and a partial link keeps both symbols for the final one.
    if !link.options.is_partial() && !matches!(link.pass, Pass::BeforeCompiling(_)) {
        retire_plain_names(link, names, objects);
    }
    redirect_to_default_versions(link, names, script, objects);
}

/// Each `foo@V` that is only referred to, with the `foo` that an object defines and the version script puts in `V`.
fn defaults_by_script(names: &Interner, script: &[VersionNode], objects: &[Object]) -> Map<NameId, NameId> {
    let versioned =
        objects.iter().flat_map(|object| object.versioned.iter().map(|it| (object.mentions[it.global], it)));
    let references: Vec<_> = versioned
        .filter(|(mention, it)| {
            mention.is_reference() && script.iter().any(|node| node.name.as_deref() == Some(it.version))
        })
        .collect();
    // A script that is at fault is reported when names are bound.
    let Some(Ok(matcher)) = (!references.is_empty()).then(|| VersionMatcher::new(script)) else {
        return Map::default();
    };
    let mut defined: Set<NameId> = Set::default();
    for object in objects {
        // A name that `.symver` has given a default version is not the script's to place.
        let placed: Set<usize> =
            object.versioned.iter().filter(|it| it.is_default).map(|it| it.global).collect();
        let definitions = object
            .mentions
            .iter()
            .enumerate()
            .filter(|(global, mention)| !mention.is_reference() && !placed.contains(global));
        defined.extend(definitions.map(|(_, mention)| mention.name()));
    }
    let pairs = references.into_iter().filter_map(|(mention, symbol)| {
        let plain = NameId(names.find(symbol.base)?);
        let Scope::Global(node) = matcher.find(symbol.base)? else { return None };
        let is_ours = script[node].name.as_deref() == Some(symbol.version) && defined.contains(&plain);
        (is_ours && !defined.contains(&mention.name())).then_some((mention.name(), plain))
    });
    pairs.collect()
}

/// A reference to `foo@V` means the definition `foo@@V`, which goes by the name `foo`.
fn redirect_to_default_versions<'a>(
    link: &Link<'a>,
    names: &Interner<'a>,
    script: &[VersionNode],
    objects: &mut [Object<'a>],
) {
    let mut defaults =
        if link.options.is_partial() { Map::default() } else { defaults_by_script(names, script, objects) };
    for object in &*objects {
        for symbol in object.versioned.iter().filter(|symbol| symbol.is_default) {
            let explicit = names.find(&symbol.explicit_name());
            defaults
                .extend(explicit.map(|explicit| (NameId(explicit), object.mentions[symbol.global].name())));
        }
    }
    for object in objects.iter_mut().filter(|object| !defaults.is_empty() && !object.versioned.is_empty()) {
        let mentions = link.arena().copy(object.mentions);
        for symbol in object.versioned {
            let mention = &mut mentions[symbol.global];
            if let (true, Some(&name)) = (mention.is_reference(), defaults.get(&mention.name())) {
                *mention = mention.with_name(name);
            }
        }
        object.mentions = mentions;
    }
}

/// `.symver foo, foo@V` leaves two symbols at one place. Only `foo@V` is to be exported, and the module's own uses
/// of `foo` go to it: an old program may have made its own copy of that variable.
fn retire_plain_names<'a>(link: &Link<'a>, names: &Interner<'a>, objects: &mut [Object<'a>]) {
    let mut heirs: Map<NameId, Heir> = Map::default();
    for object in objects.iter().filter(|object| !object.versioned.is_empty()) {
        find_heirs(names, object, &mut heirs);
    }
    if heirs.is_empty() {
        return;
    }
    // The plain name lives on if it has a default version, if an option names it, or if it may mean another definition.
    for object in &*objects {
        for symbol in object.versioned.iter().filter(|symbol| symbol.is_default) {
            let name = object.mentions[symbol.global].name();
            match heirs.get_mut(&name) {
                Some(heir) if heir.object != object.id || heir.place != place(object, symbol.global) => {
                    heir.is_private = true
                }
                _ => _ = heirs.remove(&name),
            }
        }
        for mention in object.mentions {
            let is_rival = |heir: &Heir| heir.is_weak && heir.object != object.id && !mention.is_reference();
            if object.id == ObjectId(0) || heirs.get(&mention.name()).is_some_and(is_rival) {
                heirs.remove(&mention.name());
            }
        }
    }
    for object in objects {
        let id = object.id;
        let heir = |name| heirs.get(&name).filter(|heir| !heir.is_private || heir.object == id);
        if object.mentions.iter().any(|mention| heir(mention.name()).is_some()) {
            let mentions = link.arena().copy(object.mentions);
            for mention in &mut *mentions {
                *mention = heir(mention.name()).map_or(*mention, |heir| mention.with_name(heir.name));
            }
            // `foo@@V` goes by the plain name too, and keeps it.
            for symbol in object.versioned.iter().filter(|symbol| symbol.is_default) {
                mentions[symbol.global] = object.mentions[symbol.global];
            }
            object.mentions = mentions;
        }
    }
}

/// The `foo@V` that takes over from a `foo`.
struct Heir {
    name: NameId,
    object: ObjectId,
    place: (Option<Home>, u64),
    is_weak: bool,
    /// Whether it does so only within its object.
    is_private: bool,
}

fn place(object: &Object, global: usize) -> (Option<Home>, u64) {
    let symbol = object.file.globals()[global].get();
    (object.file.home((object.file.first_global + global) as u32, &symbol).ok(), symbol.st_value)
}

fn find_heirs(names: &Interner, object: &Object, heirs: &mut Map<NameId, Heir>) {
    let place = |global| place(object, global);
    let mut old_versions: Map<NameId, Vec<usize>> = Map::default();
    for symbol in object.versioned.iter().filter(|symbol| !symbol.is_default) {
        if let (false, Some(plain)) = (object.mentions[symbol.global].is_reference(), names.find(symbol.base))
        {
            old_versions.entry(NameId(plain)).or_default().push(symbol.global);
        }
    }
    for (global, mention) in object.mentions.iter().enumerate().take_while(|_| !old_versions.is_empty()) {
        let mut candidates = old_versions.get(&mention.name()).into_iter().flatten();
        if matches!(mention.usage(), Use::Definition | Use::WeakDefinition)
            && let Some(&old) = candidates.find(|&&old| place(old) == place(global))
        {
            let (name, is_weak) = (object.mentions[old].name(), mention.usage() == Use::WeakDefinition);
            heirs.entry(mention.name()).or_insert(Heir {
                name,
                object: object.id,
                place: place(global),
                is_weak,
                is_private: false,
            });
        }
    }
}
