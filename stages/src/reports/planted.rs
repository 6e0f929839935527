//! Warnings that an object plants for those who link it.
//!
//! The text of a section `.gnu.warning.NAME` is shown for each object that refers to NAME, and that of
//! `.gnu.warning` whenever its object is linked. This is how glibc warns of `gets`.

use crate::context::Remarks;
use crate::diagnostic::{Problem, Severity, text};
use crate::ids::{Map, ObjectId};
use crate::resolve::{Object, Resolved};

/// `planters` are the objects that have such sections, in order.
pub fn show_planted_warnings(resolved: &Resolved, planters: &[ObjectId], remarks: &Remarks) {
    let warn = |object: &Object, message: &[u8]| {
        let message = text(message.split(|&byte| byte == 0).next().unwrap_or_default());
        remarks.send(Problem::Planted(message).at(object.file.origin).with_severity(Severity::Warning));
    };
    let mut by_name = Map::default();
    for planter in planters.chunk_by(|a, b| a == b).map(|same| resolved.object(same[0])) {
        let file = &planter.file.elf;
        for header in file.headers.iter().map(|header| header.get()) {
            let suffix = file.section_name(&header).unwrap_or_default().strip_prefix(b".gnu.warning");
            match (suffix, file.contents(&header)) {
                (Some([]), Ok(message)) => warn(planter, message),
                (Some([b'.', name @ ..]), Ok(message)) => {
                    by_name.extend(resolved.find(name).map(|id| (id, message)))
                }
                _ => {}
            }
        }
    }
    if by_name.is_empty() {
        return;
    }
    let mut is_marked = vec![false; resolved.names.id_bound()];
    by_name.keys().for_each(|name| is_marked[name.index()] = true);
    for object in &resolved.objects[1..] {
        let uses = object
            .mentions
            .iter()
            .filter(|mention| is_marked[mention.name().index()] && mention.is_reference());
        uses.for_each(|mention| warn(object, by_name[&mention.name()]));
    }
}
