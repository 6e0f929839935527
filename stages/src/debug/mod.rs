//! Debug output: indexes the debug information, compresses it, or moves it to a file of its own.
//!
//! All of that needs the relocated bytes, so it comes after every address is known. It can, because debug
//! sections are never loaded: they lie at the end of the file, and no address depends on their size.

mod compress;
mod gdb_index;
mod separate;

use parking_lot::Mutex;
pub use separate::{DebugFile, separate_debug_file};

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
    pub file: Mutex<Option<DebugFile>>,
}

pub fn rewrite_debug_sections<'r, 'a>(
    cx: &Cx<'r, 'a>,
    mut image: Image<'r, 'a>,
    remarks: Remarks,
) -> Result<Image<'r, 'a>> {
    let start = image.layout.unloaded_offset();
    if cx.options.debug.gdb_index {
        gdb_index::add(cx, &mut image, &remarks)?;
    }
    if let Some(method) = cx.options.debug.compression {
        compress::compress(cx, &mut image, method)?;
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
        let source = Source::Generated(write_held, held.len());
        output.parts.push(Part { filler: None, offset: output.size, size: piece.len() as u64, source });
        output.size += piece.len() as u64;
        held.push(piece);
    }
}

fn write_held(image: &Image, piece: usize, out: &mut elf::Cursor) -> Result<()> {
    out.put_bytes(image.debug.held[piece]);
    Ok(())
}

/// The output sections that are not loaded, and pass a test.
fn unloaded(image: &Image, test: impl Fn(&Output) -> bool) -> Vec<usize> {
    let outputs = &image.layout.outputs;
    let is_wanted = |output: &Output| output.has_header && output.is_in_file() && test(output);
    (image.layout.first_unloaded()..outputs.len()).filter(|&index| is_wanted(&outputs[index])).collect()
}
