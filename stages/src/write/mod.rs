//! Write: produces the file in chunks. A worker copies, relocates and hashes a chunk while it is in the
//! cache, in a buffer that it reuses, and hands it to the kernel with one call.

mod filler;
pub mod headers;
mod plan;
mod queue;
mod sink;
mod slices;
mod text;

use std::path::Path;
use std::sync::Arc;

use plan::{Chunk, Piece, Work};
use queue::Queue;
pub use sink::{Sink, folder_of};
use slices::Slice;
use sluice_graphs::Sender;
pub use text::transcribe;

use crate::classify::Flags;
use crate::context::{Cx, Link, Remarks};
use crate::diagnostic::{Errors, Problem, Result, all};
use crate::elf::Cursor;
use crate::gather::Member;
use crate::locate::Image;
use crate::options::BuildId;
use crate::relocate::{Relocator, Window};
use crate::target::{Target, with_target};

/// The hash of one chunk, on its way to the build id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest {
    pub offset: u64,
    pub hash: [u8; 32],
}

pub fn write<'a>(
    cx: &Cx<'_, 'a>,
    image: Arc<Image<'_, 'a>>,
    digests: Sender<Digest>,
    remarks: Remarks,
) -> Result<Sink> {
    let send = |offset, bytes: &[u8]| Digest::send(cx, &digests, offset, bytes);
    let path = image.resolved.directives.output_path(cx.options);
    Ok(write_file(cx, &image, path, !cx.options.is_partial(), Some(&remarks), send)?.0)
}

/// Also returns what `inspect` makes of the offset and the bytes of each chunk. `--noinhibit-exec` applies only if
/// there are `remarks` to send its warnings to.
pub fn write_file<'a, R: Send>(
    cx: &Cx<'_, 'a>,
    image: &Image<'_, 'a>,
    path: &Path,
    is_executable: bool,
    remarks: Option<&Remarks>,
    inspect: impl Fn(u64, &[u8]) -> R + Sync,
) -> Result<(Sink, Vec<R>)> {
    let sink = match image.resolved.directives.is_text() {
        true => Sink::draft(path, image.layout.file_size())?,
        false => Sink::create(cx.store, path, image.layout.file_size(), is_executable)?,
    };
    let write_all = |chunks: &[Chunk]| {
        let usual_size = chunks
            .iter()
            .map(|chunk| chunk.size)
            .filter(|&size| size <= plan::LARGEST_USUAL_CHUNK)
            .max()
            .unwrap_or(0);
        let queue = Queue::new(&sink, cx.arena(), usual_size, chunks.len());
        let written = cx.for_each("write", chunks, |chunk| {
            cx.describe(|| chunk.describe());
            let mut excused = remarks.filter(|_| cx.options.tolerate_errors).map(|_| Errors::default());
            let result = queue.write(chunk.offset, chunk.size, |bytes| {
                let excused = excused.as_mut();
                with_target!(image.resolved.target.machine, T => fill::<T>(image, chunk, bytes, excused))?;
                Ok(inspect(chunk.offset, bytes))
            });
            result.map(|result| (result, excused))
        });
        all(written).and_then(|results| queue.flush().map(|()| results))
    };
    let results =
        with_plan(|may_slice| Ok(vec![plan::plan(cx, image, may_slice)?]), |file| write_all(&file[0]))?;
    let results = results.into_iter().map(|(result, excused)| {
        if let Some((errors, remarks)) = excused.zip(remarks) {
            errors.excuse_if(true, remarks);
        }
        result
    });
    Ok((sink, results.collect()))
}

/// For those who need the bytes of some output sections before the file is written. Calls `work` with a list
/// of chunks for each section, which together cover all of it.
pub fn with_chunks_of<'a, R>(
    cx: &Cx<'_, 'a>,
    image: &Image<'_, 'a>,
    outputs: &[usize],
    work: impl FnMut(&[Vec<Chunk<'a>>]) -> Result<R>,
) -> Result<R> {
    let outputs = || outputs.iter().map(|&index| &image.layout.outputs[index]);
    with_plan(|may_slice| all(outputs().map(|output| plan::plan_section(cx, image, output, may_slice))), work)
}

/// Slicing a huge section supposes that its relocations are in order, which nothing guarantees. If that fails,
/// the work is done again without slices.
fn with_plan<'a, R>(
    plan: impl Fn(bool) -> Result<Vec<Vec<Chunk<'a>>>>,
    mut work: impl FnMut(&[Vec<Chunk<'a>>]) -> Result<R>,
) -> Result<R> {
    let lists = plan(true)?;
    match work(&lists) {
        Err(_) if lists.iter().flatten().any(Chunk::has_slices) => work(&plan(false)?),
        done => done,
    }
}

impl Digest {
    pub fn send(link: &Link, digests: &Sender<Self>, offset: u64, bytes: &[u8]) {
        if let Some(hash) = digest(link.options.build_id.as_ref(), bytes) {
            digests.send(Self { offset, hash });
        }
    }
}

fn digest(style: Option<&BuildId>, bytes: &[u8]) -> Option<[u8; 32]> {
    match style? {
        BuildId::Fast => {
            let mut hash = [0; 32];
            hash[..16].copy_from_slice(&twox_hash::XxHash3_128::oneshot(bytes).to_le_bytes());
            Some(hash)
        }
        BuildId::Cryptographic(_) => Some(blake3::hash(bytes).into()),
        BuildId::Random | BuildId::Given(_) => None,
    }
}

/// Sets every byte of the buffer, which may still hold another chunk.
pub fn fill_chunk(image: &Image, chunk: &Chunk, buffer: &mut [u8]) -> Result<()> {
    with_target!(image.resolved.target.machine, T => fill::<T>(image, chunk, buffer, None))
}

fn fill<T: Target>(
    image: &Image,
    chunk: &Chunk,
    buffer: &mut [u8],
    mut excused: Option<&mut Errors>,
) -> Result<()> {
    let mut end = 0;
    let pieces = chunk.pieces.iter().map(|piece| {
        let start = (piece.offset - chunk.offset) as usize;
        pad::<T>(piece, &mut buffer[end..start]);
        end = start + piece.size as usize;
        let bytes = &mut buffer[start..end];
        let written = match &piece.work {
            Work::Inputs(members) => write_members::<T>(image, piece, members, bytes),
            Work::SpacedInputs(members, filler) => write_members::<T>(image, piece, members, bytes)
                .map(|()| filler::fill_gaps(image.resolved.target, *filler, members, piece.address, bytes)),
            Work::Filler(filler) => {
                filler::fill(image.resolved.target, *filler, bytes);
                Ok(())
            }
            Work::Slice(slice) => write_slice::<T>(image, piece, slice, bytes),
            Work::Generated(write, number) => {
                let mut out = Cursor::new(bytes);
                write(image, *number, &mut out)?;
                assert_eq!(out.remaining(), 0, "a table left some of its room unused");
                return Ok(());
            }
        };
        // Input sections are complete even so, but for the fields in question.
        let is_excusable = |errors: &Errors| {
            errors.0.iter().all(|error| matches!(error.problem, Problem::RelocationOverflow { .. }))
        };
        match (written, &mut excused) {
            (Err(errors), Some(excused)) if is_excusable(&errors) => excused.0.extend(errors.0),
            (written, _) => written?,
        }
        Ok(())
    });
    all(pieces)?;
    if T::DESCRIPTION.thunks.is_some() {
        for piece in chunk.pieces.iter().filter(|piece| piece.is_code) {
            image.thunks.overlay(
                piece.offset,
                &mut buffer[(piece.offset - chunk.offset) as usize..][..piece.size as usize],
            );
        }
    }
    Ok(())
}

#[inline(always)]
fn pad<T: Target>(piece: &Piece, gap: &mut [u8]) {
    if piece.has_nops { T::DESCRIPTION.pad_code(gap) } else { gap.fill(0) }
}

fn write_members<T: Target>(
    image: &Image,
    piece: &Piece,
    members: &[Member],
    bytes: &mut [u8],
) -> Result<()> {
    let mut errors = Errors::default();
    let mut end = 0;
    for (index, member) in members.iter().enumerate() {
        image.sections.prefetch_contents(&image.resolved, |steps| Some(members.get(index + steps)?.section));
        let start = (member.start(piece.address + end as u64) - piece.address) as usize;
        if start > end {
            pad::<T>(piece, &mut bytes[end..start]);
        }
        end = start + member.size as usize;
        let (view, bytes) = (image.sections.view(&image.resolved, member.section), &mut bytes[start..end]);
        match T::SHRINKING.map(|shrinking| (shrinking, image.edited.of(member.section))) {
            Some((shrinking, edits)) if !edits.is_empty() => edits.copy(&shrinking, view.contents()?, bytes),
            _ => copy(bytes, view.contents()?),
        }
        if view.section.relocations != 0 {
            let window = Window { bytes, input_offset: 0, address: piece.address + start as u64 };
            if let Err(more) = Relocator::new(image, member.section).apply::<T>(view.relocations()?, window) {
                errors.0.extend(more.0);
            }
        }
        if view.section.flags.contains(Flags::REVERSED) {
            bytes.reverse();
            bytes.chunks_mut(view.word_size() as usize).for_each(<[u8]>::reverse);
        }
    }
    errors.into_result()
}

fn write_slice<T: Target>(image: &Image, piece: &Piece, slice: &Slice, bytes: &mut [u8]) -> Result<()> {
    let contents = image.sections.view(&image.resolved, slice.section).contents()?;
    copy(
        bytes,
        contents.get(slice.start as usize..).map_or(&[], |rest| &rest[..rest.len().min(bytes.len())]),
    );
    let window = Window { bytes, input_offset: slice.start, address: piece.address };
    Relocator::new(image, slice.section).apply::<T>(slice.relocations, window)
}

/// A section that takes no room in its file is all zeros, and so is the room that one has been given for thunks.
#[inline]
fn copy(bytes: &mut [u8], contents: &[u8]) {
    let (copied, rest) = bytes.split_at_mut(contents.len());
    copied.copy_from_slice(contents);
    if !rest.is_empty() {
        rest.fill(0);
    }
}
