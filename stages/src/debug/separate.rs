//! `--separate-debug-file`: the debug information and the symbol table go to a file that only debuggers read.
//!
//! That file has all of the section headers, so that addresses keep their meaning, but of the loaded bytes only
//! the notes. A debugger finds it by the build id, or by the name and the checksum in `.gnu_debuglink`.

use std::path::PathBuf;

use sluice_graphs::Sender;
use zlib_rs::crc32::{crc32, crc32_combine};

use super::{hold, unloaded};
use crate::classify::{Standard, is_debug};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf;
use crate::layout::{Layout, Output};
use crate::locate::Image;
use crate::write::{Digest, Sink, folder_of, write_file};

/// Keeps the digests of the two files apart. The one build id covers both.
const IN_DEBUG_FILE: u64 = 1 << 63;
const CHECKSUM_SIZE: u64 = 4;

/// Written, but without its build id or its name.
pub struct DebugFile {
    sink: Sink,
    size: u64,
    /// The sum of the [`share`]s of what has been written.
    shares: u32,
}

/// Writes the debug file, and returns the image of what is left.
pub fn separate_debug_file<'r, 'a>(
    cx: &Cx<'r, 'a>,
    mut image: Image<'r, 'a>,
    digests: Sender<Digest>,
) -> Result<Image<'r, 'a>> {
    let Some(path) = path(cx, &image)? else { return Ok(image) };
    if image.layout.is_flat() {
        return Err(Problem::Conflict("--separate-debug-file needs an ELF output".into()).into());
    }
    let layout = &mut image.layout;
    let (start, outputs, segments) =
        (layout.unloaded_offset(), layout.outputs.clone(), layout.segments.clone());
    hollow_out(layout)?;
    let size = layout.file_size();
    let (sink, shares) = write_file(cx, &image, &path, false, None, |offset, bytes| {
        Digest::send(cx, &digests, offset | IN_DEBUG_FILE, bytes);
        share(bytes, offset, size)
    })?;
    let shares = shares.into_iter().fold(0, |sum, share| sum ^ share);
    *image.debug.file.get_mut() = Some(DebugFile { sink, size, shares });

    (image.layout.outputs, image.layout.segments) = (outputs, segments);
    let is_for_debuggers = |output: &Output| {
        is_debug(output.name)
            || matches!(
                output.destination.standard(),
                Some(Standard::Symbols | Standard::WideIndexes | Standard::Strings)
            )
    };
    unloaded(&image, is_for_debuggers).into_iter().for_each(|index| image.layout.outputs[index].omit());
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let link = cx.arena().zeroed((name.len() + 1).next_multiple_of(4) + CHECKSUM_SIZE as usize);
    link[..name.len()].copy_from_slice(name);
    let index = image.layout.append(Standard::DebugLink, 4);
    hold(&mut image, index, [&*link]);
    image.layout.reflow(start)?;
    Ok(image)
}

/// `--only-keep-debug`: such a file is all that the link writes.
pub fn keep_only_debug<'r, 'a>(_: &Cx<'r, 'a>, mut image: Image<'r, 'a>) -> Result<Image<'r, 'a>> {
    hollow_out(&mut image.layout).map(|()| image)
}

/// An output such as `/dev/null` is no place to put another file beside.
fn path(cx: &Cx, image: &Image) -> Result<Option<PathBuf>> {
    if cx.options.keeps_relocations() {
        let conflict = "--emit-relocs needs the symbol table that --separate-debug-file takes away";
        return Err(Problem::Conflict(conflict.into()).into());
    }
    let output = image.resolved.directives.output_path(cx.options);
    let Some(path) = cx.options.debug.separate_file.as_deref().filter(|path| !path.as_os_str().is_empty())
    else {
        let is_file = output.metadata().ok().is_none_or(|old| old.is_file());
        return Ok(is_file.then(|| output.with_added_extension("dbg")));
    };
    let folder = |path| folder_of(path).canonicalize().ok();
    if path.file_name() == output.file_name() && folder(path) == folder(output) {
        return Err(Problem::Conflict("the debug file is also the output".into()).at(path).into());
    }
    Ok(Some(path.into()))
}

/// Takes the loaded bytes other than notes out of the file, as `objcopy --only-keep-debug` would.
fn hollow_out(layout: &mut Layout) -> Result<()> {
    let is_note =
        |output: &&Output| output.attributes.kind == elf::SHT_NOTE && output.has_header && output.is_loaded();
    let ends = layout.outputs.iter().filter(is_note).map(|note| note.offset + note.size);
    let end = ends.fold(layout.headers_size(layout.segments.len()), u64::max);
    for output in layout.outputs.iter_mut().filter(|output| output.is_loaded() && !is_note(&&**output)) {
        (output.attributes.kind, output.offset) = (elf::SHT_NOBITS, output.offset.min(end));
    }
    for header in layout.segments.iter_mut().map(|segment| &mut segment.header) {
        header.p_filesz = header.p_filesz.min(end.saturating_sub(header.p_offset));
        if header.p_offset > end {
            header.p_offset %= header.p_align.max(1);
        }
    }
    layout.reflow(end)
}

/// A CRC is linear: that of a file is that of as many zeros, plus a share for each run of bytes that depends only
/// on those bytes and on how far they are from the end. So chunks can be summed in any order.
fn share(bytes: &[u8], offset: u64, file_size: u64) -> u32 {
    crc32_combine(!crc32(!0, bytes), 0, file_size - offset - bytes.len() as u64)
}

impl DebugFile {
    /// Fills in the build id, puts the checksum in the output, and gives this file its name.
    pub fn commit(
        mut self,
        cx: &Cx,
        layout: &Layout,
        id: Option<&(Vec<u8>, u64)>,
        output: &Sink,
    ) -> Result<()> {
        if let Some((id, offset)) = id {
            self.sink.write_at(id, *offset)?;
            self.shares ^= share(id, *offset, self.size);
        }
        let checksum = !crc32_combine(!0, 0, self.size) ^ self.shares;
        if let Some(link) = layout.find(Standard::DebugLink) {
            output.write_at(&checksum.to_le_bytes(), link.offset + link.size - CHECKSUM_SIZE)?;
        }
        self.sink.publish(cx.store)
    }
}
