//! `-Map`: where everything went, in the columns that lld uses.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cross_references::cross_references;
use crate::batches::Batches;
use crate::bind::Traits;
use crate::context::Cx;
use crate::diagnostic::{Place, Result, text};
use crate::elf::{self, object::Home};
use crate::gather::Member;
use crate::layout::{Output, Source};
use crate::locate::Image;
use crate::resolve::Object;

const HEADING: &str = "             VMA              LMA     Size Align Out     In      Symbol\n";
const SYMBOLS_PER_CHUNK: usize = 8 << 10;
const SECTIONS_PER_CHUNK: usize = 512;

pub fn write_map(cx: &Cx, image: Arc<Image>) -> Result<String> {
    let asked = &cx.options.report;
    let mut parts = Vec::new();
    if asked.map.is_some() {
        parts.push(HEADING.into());
        parts.extend(describe_sections(cx, &image));
    }
    if asked.cross_references {
        parts.extend(cross_references(cx, &image).into_iter().map(String::into_bytes));
    }
    match asked.map.as_deref().filter(|path| path.as_os_str() != "-") {
        Some(path) => {
            super::save(cx, &map_path(path, image.resolved.directives.output_path(cx.options)), &parts)
        }
        None => Ok(String::from_utf8_lossy_owned(parts.concat())),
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

/// What an output section is shown as, in order.
enum Row<'r> {
    Heading,
    /// Something that the linker has made, with its offset and size.
    Generated(u64, u64),
    Inputs(&'r [Member]),
}

fn describe_sections(cx: &Cx, image: &Image) -> Vec<Vec<u8>> {
    let objects = &image.resolved.objects;
    let batches = Batches::whole(objects.iter().map(|object| object.file.symbols.len()), SYMBOLS_PER_CHUNK);
    let files = cx.for_each("sort symbols", batches.iter(), |spans| {
        spans.iter().map(|span| File::new(image, &objects[span.list])).collect::<Vec<_>>()
    });
    let files: Vec<File> = files.into_iter().flatten().collect();

    let mut rows = Vec::new();
    let is_generated = |source| !matches!(source, Source::Inputs(_));
    for output in image.layout.outputs.iter().filter(|output| output.has_header) {
        rows.push((output, Row::Heading));
        for parts in output.parts.chunk_by(|a, b| is_generated(a.source) && is_generated(b.source)) {
            let (first, last) = (parts[0], parts[parts.len() - 1]);
            match first.source {
                Source::Inputs(members) => rows
                    .extend(members.chunks(SECTIONS_PER_CHUNK).map(|members| (output, Row::Inputs(members)))),
                _ => {
                    rows.push((output, Row::Generated(first.offset, last.offset + last.size - first.offset)))
                }
            }
        }
    }
    let costs = rows.iter().map(|(_, row)| if let Row::Inputs(members) = row { members.len() } else { 1 });
    let batches = Batches::whole(costs, SECTIONS_PER_CHUNK / 2);
    cx.for_each_with("map sections", batches.iter(), Vec::new, |lines, spans| {
        lines.clear();
        for (output, row) in spans.iter().map(|span| &rows[span.list]) {
            let name = || text(output.name);
            match *row {
                Row::Heading => {
                    line(lines, output, [output.address, output.size, output.alignment], 0, &[&name()])
                }
                Row::Generated(offset, size) => line(
                    lines,
                    output,
                    [output.address + offset, size, 1],
                    1,
                    &["<internal>:(", &name(), ")"],
                ),
                Row::Inputs(members) => describe_inputs(image, &files, output, members, lines),
            }
        }
        lines.clone()
    })
}

fn describe_inputs(image: &Image, files: &[File], output: &Output, members: &[Member], lines: &mut Vec<u8>) {
    for member in members {
        let view = image.sections.view(&image.resolved, member.section);
        let (file, start) = (&files[view.object.id.index()], image.section_address(member.section));
        let name = text(view.name());
        let label = [&file.name, ":(", &name, ")"];
        line(lines, output, [start, member.size, 1 << member.alignment_log2], 1, &label);
        let first = file.symbols.partition_point(|&(section, ..)| section < view.index());
        for &(_, value, index) in file.symbols[first..].iter().take_while(|symbol| symbol.0 == view.index()) {
            let name = image.link.display(view.object.file.symbol_name(index).unwrap_or_default());
            let size = view.object.file.symbols[index as usize].get().st_size;
            let size = image.edited.of(member.section).size(value, size);
            line(lines, output, [image.address_in(member.section, value), size, 1], 2, &[&name]);
        }
    }
}

/// What the map says about an object.
struct File {
    name: String,
    /// The section, value and index of each named symbol, in that order, without the global ones that lost.
    symbols: Vec<(u32, u64, u32)>,
}

impl File {
    fn new(image: &Image, object: &Object) -> Self {
        let file = object.file;
        let has_won = |index: u32| {
            let Some(global) = (index as usize).checked_sub(file.first_global) else { return true };
            let name = object.mentions[global].name();
            let owner = image.symbols.owner(name);
            (owner.object, owner.index) == (object.id, index)
                && !image.symbols.binding(name).traits.contains(Traits::PROVIDED)
        };
        let listed =
            (0..).zip(file.symbols.iter().map(|symbol| symbol.get())).filter_map(|(index, symbol)| {
                let Ok(Home::Section(section)) = file.home(index, &symbol) else { return None };
                (elf::st_type(symbol.st_info) != elf::STT_SECTION && has_won(index)).then_some((
                    section,
                    symbol.st_value,
                    index,
                ))
            });
        let mut symbols: Vec<_> = listed.collect();
        symbols.sort_unstable();
        Self { name: Place::from(file.origin).to_string(), symbols }
    }
}

/// A large map has a million lines, and `format!` would take longer over their padding than the link takes.
fn line(
    lines: &mut Vec<u8>,
    output: &Output,
    [address, size, alignment]: [u64; 3],
    depth: usize,
    label: &[&str],
) {
    column::<16>(lines, address, 16);
    column::<16>(lines, address.wrapping_add(output.load_offset), 16);
    column::<16>(lines, size, 8);
    column::<10>(lines, alignment, 5);
    lines.resize(lines.len() + 8 * depth, b' ');
    label.iter().for_each(|part| lines.extend(part.as_bytes()));
    lines.push(b'\n');
}

/// A number aligned to the right, and a space.
fn column<const RADIX: u64>(lines: &mut Vec<u8>, value: u64, width: usize) {
    let mut field = [b' '; 21];
    let digits = std::iter::successors(Some(value), |rest| Some(rest / RADIX).filter(|&rest| rest > 0));
    let placed = field[..20].iter_mut().rev().zip(digits);
    let count = placed.map(|(place, rest)| *place = b"0123456789abcdef"[(rest % RADIX) as usize]).count();
    lines.extend(&field[20 - count.max(width)..]);
}
