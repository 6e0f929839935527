//! `--out-implib`: an object of absolute symbols, through which another image can call into this one.

use std::sync::Arc;

use crate::bind::Traits;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf::SHT_PROGBITS;
use crate::elf::builder::ObjectBuilder;
use crate::elf::object::Home;
use crate::locate::Image;
use crate::synthetic::symbol_table::is_in_output;

/// The linker's own symbols would clash with those of the other image, and a thread-local one has no address.
const LEFT_OUT: Traits = Traits::UNDEFINED
    .union(Traits::IMPORTED)
    .union(Traits::LOCALIZED)
    .union(Traits::PROVIDED)
    .union(Traits::THREAD_LOCAL);

pub fn write_import_library(cx: &Cx, image: Arc<Image>) -> Result<String> {
    let Some(path) = &cx.options.report.import_library else { return Ok(String::new()) };
    let mut globals = Vec::new();
    for global in image.symbols.globals.iter().copied().flatten() {
        let node = global.binding.node;
        let is_folded = image.live.folded.binary_search_by_key(&node, |(section, _)| section.0).is_ok();
        if !global.binding.traits.intersects(LEFT_OUT)
            && (is_folded || is_in_output(node, image.symbols.nodes, &image.sections, &image.live))
        {
            globals.push((image.resolved.name(global.name), image.describe_export(global)?.entry));
        }
    }
    if globals.is_empty() {
        return Err(Problem::Conflict("the output has no symbol for an import library".into())
            .at(&**path)
            .into());
    }
    globals.sort_unstable_by_key(|&(name, _)| name);

    let mut object = ObjectBuilder::new();
    object.flags = image.notes.abi.flags;
    object.section(b".note.GNU-stack", SHT_PROGBITS, 0, &[]);
    globals.into_iter().for_each(|(name, entry)| object.global(name, Home::Absolute, entry));
    super::save(cx, path, &[object.finish(image.resolved.target)])
}
