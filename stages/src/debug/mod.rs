//! Debug output: indexes the debug information, compresses it, or moves it to a file of its own.
//!
//! All of that needs the relocated bytes, so it comes after every address is known. It can, because debug
//! sections are never loaded: they lie at the end of the file, and no address depends on their size.

mod compress;
mod gdb_index;
mod separate;

use parking_lot::Mutex;
pub use separate::{DebugFile, keep_only_debug, separate_debug_file};

use crate::context::{Cx, Remarks};
use crate::diagnostic::Result;
use crate::elf;
use crate::layout::{Output, Part, Source};
use crate::locate::Image;

const PIECE_SIZE: usize = 256 << 10;

/// What this phase leaves in the image for the later ones.
#[derive(Default)]
pub struct DebugOutput<'a> {
    /// Bytes of the output that have been made already.
    held: Vec<&'a [u8]>,
    /// Strings of the output that lie scattered, and have no terminator yet.
    held_strings: Vec<&'a [&'a [u8]]>,
    pub file: Mutex<Option<DebugFile>>,
}

pub fn rewrite_debug_sections<'r, 'a>(
    cx: &Cx<'r, 'a>,
    mut image: Image<'r, 'a>,
    remarks: Remarks,
) -> Result<Image<'r, 'a>> {
    if image.layout.is_flat() {
        return Ok(image);
    }
    let start = image.layout.unloaded_offset();
    if cx.options.debug.gdb_index {
        gdb_index::add(cx, &mut image, &remarks)?;
    }
    if cx.options.debug.compresses() {
        compress::compress(cx, &mut image)?;
    }
    image.layout.reflow(start)?;
    Ok(image)
}

/// Makes these bytes the contents of an output section.
fn hold<'a>(image: &mut Image<'_, 'a>, output: usize, contents: impl IntoIterator<Item = &'a [u8]>) {
    let (output, held) = (&mut image.layout.outputs[output], &mut image.debug.held);
    output.parts.clear();
    output.size = 0;
    for piece in contents.into_iter().flat_map(|bytes| bytes.chunks(PIECE_SIZE)) {
        add_piece(output, piece.len(), Source::Generated(write_held, held.len()));
        held.push(piece);
    }
}

/// Adds strings to the end of an output section.
fn hold_strings<'a>(image: &mut Image<'_, 'a>, output: usize, strings: &'a [&'a [u8]]) {
    let (output, held) = (&mut image.layout.outputs[output], &mut image.debug.held_strings);
    let size = strings.iter().map(|string| string.len() + 1).sum();
    add_piece(output, size, Source::Generated(write_held_strings, held.len()));
    held.push(strings);
}

fn add_piece<'a>(output: &mut Output<'a>, size: usize, source: Source<'a>) {
    output.parts.push(Part { filler: None, offset: output.size, size: size as u64, source });
    output.size += size as u64;
}

fn write_held(image: &Image, piece: usize, out: &mut elf::Cursor) -> Result<()> {
    out.put_bytes(image.debug.held[piece]);
    Ok(())
}

fn write_held_strings(image: &Image, piece: usize, out: &mut elf::Cursor) -> Result<()> {
    image.debug.held_strings[piece].iter().for_each(|string| out.put_string(string));
    Ok(())
}

/// The output sections that are not loaded, and pass a test.
fn unloaded(image: &Image, test: impl Fn(&Output) -> bool) -> Vec<usize> {
    let outputs = &image.layout.outputs;
    let is_wanted =
        |output: &Output| output.has_header && output.is_in_file() && !output.is_loaded() && test(output);
    (0..outputs.len()).filter(|&index| is_wanted(&outputs[index])).collect()
}
