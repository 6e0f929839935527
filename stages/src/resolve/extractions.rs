//! The reference for which each archive member was linked, as `--why-extract` shows it.

use sluice_graphs::render::printable;

use super::Resolved;
use crate::context::Link;
use crate::diagnostic::Place;
use crate::ids::{Map, NameId, ObjectId};
use crate::load::Use;

/// A line for each member, in the order that they were taken.
pub fn list_extractions(link: &Link, resolved: &Resolved) -> String {
    if resolved.extractions.is_empty() {
        return String::new();
    }
    let mut first_users: Vec<Option<ObjectId>> = vec![None; resolved.names.id_bound()];
    for object in resolved.objects.iter().rev() {
        let uses =
            object.mentions.iter().filter(|mention| matches!(mention.usage(), Use::Reference | Use::Common));
        uses.for_each(|mention| first_users[mention.name().index()] = Some(object.id));
    }
    let mut library_users = Map::default();
    for library in resolved.needed.iter().rev().map(|library| &resolved.libraries[library.index()]) {
        library_users.extend(library.file.wants().flatten().map(|name| (name, library.path)));
    }

    let user = |member: ObjectId, name: NameId| {
        let spelling = resolved.name(name);
        // A reference to `foo@V` has been renamed if the member turned out to define `foo@@V`.
        let bare = spelling.split(|&byte| byte == b'@').next().and_then(|bare| resolved.find(bare));
        let users = [Some(name), bare].into_iter().flatten().filter_map(|name| first_users[name.index()]);
        match (users.min().filter(|&user| user < member), library_users.get(spelling)) {
            (Some(ObjectId(0)), _) if resolved.directives.entry(link) == Some(spelling) => "--entry".into(),
            (Some(ObjectId(0)), _) | (None, None) => "<internal>".into(),
            (Some(user), _) => Place::from(resolved.object(user).file.origin).to_string(),
            (None, Some(library)) => library.display().to_string(),
        }
    };
    let lines = resolved.extractions.iter().map(|&(member, name)| {
        let extracted = Place::from(resolved.object(member).file.origin).to_string();
        let fields = [user(member, name), extracted, link.display(resolved.name(name))];
        fields.map(|field| printable(&field)).join("\t") + "\n"
    });
    lines.collect()
}
