//! `--cref`: each name with the file that defines it, and then the others that mention it.

use std::fmt::Write;

use crate::bind::Traits;
use crate::context::Cx;
use crate::diagnostic::Place;
use crate::ids::ObjectId;
use crate::locate::Image;

const FILE_COLUMN: usize = 50;
const NAMES_PER_CHUNK: usize = 1024;

pub fn cross_references(cx: &Cx, image: &Image) -> Vec<String> {
    let resolved = &image.resolved;
    let mut users: Vec<Vec<ObjectId>> = vec![Vec::new(); resolved.names.id_bound()];
    for object in &resolved.objects[1..] {
        object.mentions.iter().for_each(|mention| users[mention.name().index()].push(object.id));
    }
    let globals = image.symbols.globals.iter().copied().flatten();
    let mut table: Vec<_> = globals.map(|global| (resolved.name(global.name), global)).collect();
    table.sort_unstable_by_key(|(name, _)| *name);

    let mut parts = vec![format!("\nCross Reference Table\n\n{:FILE_COLUMN$}File\n", "Symbol")];
    parts.extend(cx.for_each("list references", table.chunks(NAMES_PER_CHUNK), |rows| {
        let mut lines = String::new();
        for (name, global) in rows.iter().filter(|(_, global)| !users[global.name.index()].is_empty()) {
            let mut objects = users[global.name.index()].clone();
            objects.dedup();
            objects.sort_by_key(|&object| object != global.owner.object);
            let import =
                resolved.import(global.name).filter(|_| global.binding.traits.contains(Traits::IMPORTED));
            let library = import.map(|import| Place::from(resolved.libraries[import.library.index()].path));
            let objects = objects.iter().map(|&id| resolved.object(id).file.origin.into());
            let mut label = cx.display(name) + " ";
            for file in library.into_iter().chain(objects) {
                let _ = writeln!(lines, "{:FILE_COLUMN$}{file}", std::mem::take(&mut label));
            }
        }
        lines
    }));
    parts
}
