//! `--gdb-index`: a table of which unit of the debug information has each name and each address, so that gdb
//! starts without reading them all.
//!
//! gdb believes the table: a name that it lacks cannot be found. A unit compiled with `-ggnu-pubnames` brings a
//! list of its names. For any other unit we read the entries themselves.

mod entries;
mod lists;
mod symbols;
mod units;

use gimli::{EndianSlice, LittleEndian, SectionId as Dwarf};

use super::{hold, hold_strings, unloaded};
use crate::batches::cut;
use crate::classify::Standard;
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Place, Problem, Result, Severity, all};
use crate::locate::Image;
use crate::write::{fill_chunk, with_chunks_of};

const VERSION: u32 = 7;
const HEADER_WORDS: usize = 6;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

/// Debug information that cannot be read, and where in the output it is.
struct Fault {
    section: &'static str,
    offset: u64,
    cause: gimli::Error,
}

/// A name, and a word that has the number of its unit below the byte that says what it names.
type Mention<'a> = (&'a [u8], u32);

pub fn add<'a>(cx: &Cx<'_, 'a>, image: &mut Image<'_, 'a>, remarks: &Remarks) -> Result<()> {
    let mut dwarf = gimli::Dwarf::default();
    let needed = [
        Dwarf::DebugInfo,
        Dwarf::DebugTypes,
        Dwarf::DebugAbbrev,
        Dwarf::DebugAddr,
        Dwarf::DebugRanges,
        Dwarf::DebugRngLists,
    ];
    let [info, types, abbreviations, addresses, ranges, range_lists] =
        render(cx, image, needed.map(Dwarf::name))?;
    (dwarf.debug_info, dwarf.debug_types) = (info.into(), types.into());
    (dwarf.debug_abbrev, dwarf.debug_addr) = (abbreviations.into(), addresses.into());
    dwarf.ranges = gimli::RangeLists::new(ranges.into(), range_lists.into());

    let mut units = units::read(cx, image, &dwarf).map_err(|fault| fault.explain(image))?;
    if units.list.is_empty() {
        return Ok(());
    }
    let mut mentions = lists::names(cx, image, &mut units)?;
    if let Some(unit) = units.list.iter().find(|unit| unit.is_skeleton && !unit.has_list) {
        let why = "the names of this unit are in its .dwo file";
        let warning = Problem::Ineffective { what: "--gdb-index".into(), why };
        let warning = warning.at(place(image, Dwarf::DebugInfo.name(), unit.offset()));
        remarks.send(warning.with_note("recompile with -ggnu-pubnames").with_severity(Severity::Warning));
        return Ok(());
    }
    if units.list.iter().any(|unit| !unit.has_list) {
        let needed = [Dwarf::DebugStr, Dwarf::DebugStrOffsets, Dwarf::DebugLineStr];
        let [strings, offsets, line_strings] = render(cx, image, needed.map(Dwarf::name))?;
        let strings = entries::Strings { strings, offsets: offsets.into(), line_strings };
        mentions.extend(entries::names(cx, &units, &strings).map_err(|fault| fault.explain(image))?);
    }
    let (table, pool) = symbols::build(cx, &mentions)?;

    let [of_code, of_types] = units.directory(cx);
    let parts = [of_code, of_types, cx.arena().concat(&units.areas), table];
    let mut header = vec![VERSION];
    let mut offset = HEADER_WORDS * size_of::<u32>();
    for size in parts.iter().map(|part| part.len()).chain([0]) {
        header.push(u32::try_from(offset).map_err(|_| too_large())?);
        offset += size;
    }
    let header: &[u8] = bytemuck::cast_slice(cx.arena().copy(&header));

    let is_replaced =
        |name: &[u8]| lists::SECTIONS.iter().chain(&[".gdb_index"]).any(|old| old.as_bytes() == name);
    unloaded(image, |output| is_replaced(output.name))
        .into_iter()
        .for_each(|old| image.layout.outputs[old].omit());
    let index = image.layout.append(Standard::DebugIndex, 4);
    hold(image, index, [header].into_iter().chain(parts).chain(pool.lists));
    pool.names.into_iter().for_each(|names| hold_strings(image, index, names));
    Ok(())
}

fn too_large() -> Problem {
    Problem::Limit(".gdb_index exceeds 4 GiB".into())
}

fn find(image: &Image, name: &str) -> Option<usize> {
    unloaded(image, |output| output.name == name.as_bytes()).first().copied()
}

/// Makes the bytes of some output sections now. The writer then only has to copy them.
fn render<'a, const N: usize>(
    cx: &Cx<'_, 'a>,
    image: &mut Image<'_, 'a>,
    names: [&str; N],
) -> Result<[Bytes<'a>; N]> {
    let found = names.map(|name| find(image, name));
    let outputs: Vec<usize> = found.into_iter().flatten().collect();
    let room = |&output: &usize| cx.arena().unbacked(image.layout.outputs[output].size as usize);
    let mut buffers: Vec<&'a mut [u8]> = outputs.iter().map(room).collect();
    with_chunks_of(cx, image, &outputs, |sections| {
        let chunks = sections.iter().zip(&mut buffers).flat_map(|(chunks, buffer)| {
            let mut rest = &mut **buffer;
            chunks.iter().map(move |chunk| (chunk, cut(&mut rest, chunk.size)))
        });
        all(cx.for_each("relocate", chunks, |(chunk, bytes)| {
            cx.arena().back(bytes);
            fill_chunk(image, chunk, bytes)
        }))
    })?;
    let mut buffers = buffers.into_iter();
    Ok(found.map(|output| {
        let Some(output) = output else { return Bytes::default() };
        let bytes = &*buffers.next().expect("each section that was found has a buffer");
        hold(image, output, [bytes]);
        Bytes::new(bytes, LittleEndian)
    }))
}

/// The input that a byte of an output section came from.
fn place(image: &Image, name: &str, offset: u64) -> Place {
    let runs = image.gathered.runs.iter().flatten();
    let views =
        runs.flat_map(|run| run.members).map(|member| image.sections.view(&image.resolved, member.section));
    let output = find(image, name);
    let starts = views.filter_map(|view| {
        let placement = image.layout.placements.of_plain(view.id);
        (Some(placement.output()) == output && placement.offset() <= offset)
            .then_some((placement.offset(), view))
    });
    let input = starts.max_by_key(|(start, _)| *start);
    input.map_or_else(
        || image.link.options.output_path().into(),
        |(start, view)| view.place(Some(offset - start)),
    )
}

impl Fault {
    fn explain(&self, image: &Image) -> Diagnostic {
        unreadable(place(image, self.section, self.offset), self.cause)
    }
}

fn unreadable(place: Place, cause: gimli::Error) -> Diagnostic {
    Problem::Malformed("--gdb-index cannot read its debug information").at(place).with_note(cause.to_string())
}
