//! Warnings that an object or a shared library plants for those who link it.
//!
//! The text of a section `.gnu.warning.NAME` is shown for each object that refers to NAME, and that of
//! `.gnu.warning` whenever its object is linked. This is how glibc warns of `gets`.

use std::sync::Arc;

use crate::classify::Sections;
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Problem, Result, Severity, text};
use crate::elf::ElfFile;
use crate::ids::Map;
use crate::resolve::{Object, Resolved};

pub fn show_planted_warnings(
    _: &Cx,
    resolved: Arc<Resolved>,
    sections: Arc<Sections>,
    remarks: Remarks,
) -> Result<String> {
    let warn = |object: &Object, message: &[u8]| {
        let message = text(message.split(|&byte| byte == 0).next().unwrap_or_default());
        remarks.send(Problem::Planted(message).at(object.file.origin).with_severity(Severity::Warning));
    };
    // Each with whether a library planted it.
    let mut by_name = Map::default();
    for &id in &resolved.needed {
        for (name, message) in warnings_in(&resolved.libraries[id.index()].file.elf) {
            let name = name.and_then(|name| resolved.find(name));
            let is_imported = |&name: &_| resolved.import(name).is_some_and(|import| import.library == id);
            by_name.extend(name.filter(is_imported).map(|name| (name, (message, true))));
        }
    }
    for planter in sections.findings.warning.chunk_by(|a, b| a == b).map(|same| resolved.object(same[0])) {
        for (name, message) in warnings_in(&planter.file.elf) {
            match name {
                None => warn(planter, message),
                Some(name) => by_name.extend(resolved.find(name).map(|name| (name, (message, false)))),
            }
        }
    }
    if by_name.is_empty() {
        return Ok(String::new());
    }
    let mut is_marked = vec![false; resolved.names.id_bound()];
    by_name.keys().for_each(|name| is_marked[name.index()] = true);
    let mut uses = Vec::new();
    for object in &resolved.objects[1..] {
        for mention in object.mentions.iter().filter(|mention| is_marked[mention.name().index()]) {
            if mention.is_reference() {
                uses.push((object, mention.name()));
            } else if let Some((_, true)) = by_name.get(&mention.name()) {
                // The library's warning is about its own definition, which this one replaces.
                by_name.remove(&mention.name());
            }
        }
    }
    for (object, name) in uses {
        by_name.get(&name).inspect(|(message, _)| warn(object, message));
    }
    Ok(String::new())
}

/// The name, if there is one, and the text of each warning.
fn warnings_in<'a>(file: &ElfFile<'a>) -> impl Iterator<Item = (Option<&'a [u8]>, &'a [u8])> {
    file.headers.iter().map(|header| header.get()).filter_map(|header| {
        let name = match file.section_name(&header).ok()?.strip_prefix(b".gnu.warning")? {
            [] => None,
            suffix => Some(suffix.strip_prefix(b".")?),
        };
        Some((name, file.contents(&header).ok()?))
    })
}
