//! Names that `.symver` has made into other names for one definition.

use super::Object;
use crate::context::Link;
use crate::ids::{Map, NameId, ObjectId};
use crate::load::Use;
use crate::lto::Pass;
use crate::storage::Interner;

/// Renames the objects' mentions, so that later phases see one name for each definition.
pub fn unify_names<'a>(link: &Link<'a>, names: &Interner<'a>, objects: &mut [Object<'a>]) {
    // Symbols in IR have no places to compare, and a partial link keeps both symbols for the final one.
    if !link.options.is_partial() && !matches!(link.pass, Pass::BeforeCompiling(_)) {
        retire_plain_names(link, names, objects);
    }
    redirect_to_default_versions(link, names, objects);
}

/// A reference to `foo@V` means the definition `foo@@V`, which goes by the name `foo`.
fn redirect_to_default_versions<'a>(link: &Link<'a>, names: &Interner<'a>, objects: &mut [Object<'a>]) {
    let mut defaults: Map<NameId, NameId> = Map::default();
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
                Some(heir) if heir.object != object.id => heir.is_private = true,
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
            object.mentions = mentions;
        }
    }
}

/// The `foo@V` that takes over from a `foo`.
struct Heir {
    name: NameId,
    object: ObjectId,
    is_weak: bool,
    /// Whether it does so only within its object.
    is_private: bool,
}

fn find_heirs(names: &Interner, object: &Object, heirs: &mut Map<NameId, Heir>) {
    let place = |global: usize| {
        let symbol = object.file.globals()[global].get();
        (object.file.home((object.file.first_global + global) as u32, &symbol).ok(), symbol.st_value)
    };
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
                is_weak,
                is_private: false,
            });
        }
    }
}
