//! `-Map` and `--cref`: where everything went, and who defines and uses each name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bind::Traits;
use crate::context::Cx;
use crate::diagnostic::{Place, Result, text};
use crate::elf::object::Home;
use crate::elf::{self, Sym};
use crate::ids::{Map, NameId, SectionId, SymbolId};
use crate::layout::{Output, Source};
use crate::locate::Image;

const CROSS_REFERENCE_COLUMN: usize = 50;

pub fn write_map(cx: &Cx, image: Arc<Image>) -> Result<String> {
    let asked = &cx.options.report;
    let mut report = String::new();
    if asked.map.is_some() {
        report += "             VMA              LMA     Size Align Out     In      Symbol\n";
        let symbols = symbols_by_section(&image);
        let outputs = image.layout.outputs.iter().filter(|output| output.has_header);
        report.extend(cx.for_each("map sections", outputs, |output| describe(&image, &symbols, output)));
    }
    if asked.cross_references {
        report += &cross_references(&image);
    }
    match asked.map.as_deref().filter(|path| path.as_os_str() != "-") {
        Some(path) => super::save(cx, &map_path(path, cx.options.output_path()), report.as_bytes()),
        None => Ok(report),
    }
}

/// A folder, or a `%` that stands for the output, lets one option serve every link of a build.
fn map_path(given: &Path, output: &Path) -> PathBuf {
    let bytes = given.as_os_str().as_bytes();
    if let Some(at) = memchr::memchr(b'%', bytes) {
        let suffix = if at + 1 == bytes.len() { b".map" } else { &bytes[at + 1..] };
        std::ffi::OsStr::from_bytes(&[&bytes[..at], output.as_os_str().as_bytes(), suffix].concat()).into()
    } else if given.is_dir() {
        given.join(output.file_name().unwrap_or_default()).with_added_extension("map")
    } else {
        given.into()
    }
}

/// The named symbols of each section in order of address, without the global ones that lost.
fn symbols_by_section(image: &Image) -> Map<SectionId, Vec<(Sym, SymbolId)>> {
    let locals = image.resolved.objects.iter().flat_map(|object| {
        (1..object.file.first_global as u32).map(|index| SymbolId { object: object.id, index })
    });
    let globals = image.symbols.globals.iter().copied().flatten();
    let owners =
        globals.filter(|global| !global.binding.traits.contains(Traits::PROVIDED)).map(|global| global.owner);
    let mut by_section: Map<_, Vec<_>> = Map::default();
    for id in locals.chain(owners) {
        let (object, symbol) = (image.resolved.object(id.object), image.resolved.symbol(id));
        if let Ok(Home::Section(section)) = object.file.home(id.index, &symbol)
            && elf::st_type(symbol.st_info) != elf::STT_SECTION
        {
            by_section.entry(object.section(section)).or_default().push((symbol, id));
        }
    }
    by_section.values_mut().for_each(|symbols| symbols.sort_by_key(|(symbol, _)| symbol.st_value));
    by_section
}

fn describe(image: &Image, symbols: &Map<SectionId, Vec<(Sym, SymbolId)>>, output: &Output) -> String {
    let mut lines = String::new();
    let mut line = |address: u64, size: u64, alignment: u64, depth: usize, label: &str| {
        let (indent, load_address) = (8 * depth, address.wrapping_add(output.load_offset));
        let _ =
            writeln!(lines, "{address:16x} {load_address:16x} {size:8x} {alignment:5} {:indent$}{label}", "");
    };
    line(output.address, output.size, output.alignment, 0, &text(output.name));
    let is_generated = |source| !matches!(source, Source::Inputs(_));
    for parts in output.parts.chunk_by(|a, b| is_generated(a.source) && is_generated(b.source)) {
        let (first, last) = (parts[0], parts[parts.len() - 1]);
        let Source::Inputs(members) = first.source else {
            let label = format!("<internal>:({})", text(output.name));
            line(output.address + first.offset, last.offset + last.size - first.offset, 1, 1, &label);
            continue;
        };
        for member in members {
            let view = image.sections.view(&image.resolved, member.section);
            let start = image.section_address(member.section);
            line(start, member.size, 1 << member.alignment_log2, 1, &view.place(None).to_string());
            for (symbol, id) in symbols.get(&member.section).into_iter().flatten() {
                let name = image.link.display(view.object.file.symbol_name(id.index).unwrap_or_default());
                let size = image.edited.of(member.section).size(symbol.st_value, symbol.st_size);
                line(image.address_in(member.section, symbol.st_value), size, 1, 2, &name);
            }
        }
    }
    lines
}

/// Each name with the file that defines it, and then the others that mention it.
fn cross_references(image: &Image) -> String {
    let resolved = &image.resolved;
    let mut users: Map<NameId, Vec<_>> = Map::default();
    for object in &resolved.objects[1..] {
        object.mentions.iter().for_each(|mention| users.entry(mention.name()).or_default().push(object.id));
    }
    let mut table = BTreeMap::new();
    for global in image.symbols.globals.iter().copied().flatten() {
        let Some(mut objects) = users.remove(&global.name) else { continue };
        objects.dedup();
        objects.sort_by_key(|&object| object != global.owner.object);
        let import =
            resolved.import(global.name).filter(|_| global.binding.traits.contains(Traits::IMPORTED));
        let library = import.map(|import| Place::from(resolved.libraries[import.library.index()].path));
        let files =
            library.into_iter().chain(objects.iter().map(|&id| resolved.object(id).file.origin.into()));
        table.insert(resolved.name(global.name), files.collect::<Vec<Place>>());
    }

    let mut lines = format!("\nCross Reference Table\n\n{:CROSS_REFERENCE_COLUMN$}File\n", "Symbol");
    for (name, files) in table {
        let mut label = image.link.display(name) + " ";
        for file in files {
            let _ = writeln!(lines, "{:CROSS_REFERENCE_COLUMN$}{file}", std::mem::take(&mut label));
        }
    }
    lines
}
