//! `--compress-debug-sections` and `--compress-sections`. Each chunk is relocated and compressed on its own, while it is in the cache.
//!
//! A zstd stream may be any number of frames. A zlib stream has to be one, but deflate blocks that end on a byte
//! boundary and refer to nothing before them can be strung together, and their checksums can be combined.

use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush};

use super::{hold, unloaded};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all, text};
use crate::elf::compressed::{ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD};
use crate::elf::{self, Cursor};
use crate::layout::Output;
use crate::locate::Image;
use crate::options::{Compression, Compressor};
use crate::write::{fill_chunk, with_chunks_of};

const ZLIB_WINDOW_LOG2: u8 = 15;
/// Deflate, with that window. Nothing reads the level that it claims.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// An empty block that is marked as the last.
const ZLIB_END: [u8; 2] = [0x03, 0x00];

#[derive(Default)]
struct Scratch {
    plain: Vec<u8>,
    packed: Vec<u8>,
    zstd: Option<zstd_safe::CCtx<'static>>,
}

struct Packed<'a> {
    bytes: &'a [u8],
    plain_size: u64,
    checksum: u32,
}

pub fn compress<'a>(cx: &Cx<'_, 'a>, image: &mut Image<'_, 'a>) -> Result<()> {
    let compressor_for = |output: &Output| cx.options.debug.compressor_for(output.name);
    let by_rule = |output: &&Output| !output.name.starts_with(b".debug_") && compressor_for(output).is_some();
    for output in image.layout.outputs.iter().filter(|output| output.has_header).filter(by_rule) {
        let name = text(output.name);
        if output.is_loaded() {
            return Err(Problem::Conflict(format!("{name} is loaded, so it cannot be compressed")).into());
        } else if compressor_for(output).is_some_and(|it| it.method == Compression::GnuZlib) {
            return Err(Problem::Conflict(format!(
                "zlib-gnu is only for debug sections, and {name} is none"
            ))
            .into());
        }
    }
    // Symbol tables and groups are read by tools that expect them as they are.
    let is_data =
        |output: &Output| output.attributes.kind == elf::SHT_PROGBITS || output.name.starts_with(b".debug_");
    let outputs =
        unloaded(image, |output| is_data(output) && output.size > 0 && compressor_for(output).is_some());
    let compressors: Vec<_> =
        outputs.iter().filter_map(|&index| compressor_for(&image.layout.outputs[index])).collect();
    let sections = with_chunks_of(cx, image, &outputs, |sections| {
        let chunks = sections
            .iter()
            .zip(&compressors)
            .flat_map(|(chunks, &it)| chunks.iter().map(move |chunk| (chunk, it)));
        let packed =
            cx.for_each_with("compress", chunks, Scratch::default, |scratch, (chunk, compressor)| {
                cx.describe(|| chunk.describe());
                fill_chunk(image, chunk, room(&mut scratch.plain, chunk.size))?;
                let (bytes, checksum) = scratch.pack(compressor, chunk.size).ok_or_else(|| Problem::Io {
                    action: "compress the debug information",
                    cause: "the compressor failed".into(),
                })?;
                Ok(Packed { bytes: cx.arena().copy(bytes), plain_size: chunk.size as u64, checksum })
            });
        let mut packed = all(packed)?.into_iter();
        Ok(sections
            .iter()
            .map(|chunks| packed.by_ref().take(chunks.len()).collect())
            .collect::<Vec<Vec<_>>>())
    })?;
    for ((output, compressor), chunks) in outputs.into_iter().zip(compressors).zip(sections) {
        replace(cx, image, output, compressor.method, &chunks);
    }
    Ok(())
}

/// A section that would not shrink stays as it is.
fn replace<'a>(
    cx: &Cx<'_, 'a>,
    image: &mut Image<'_, 'a>,
    index: usize,
    method: Compression,
    chunks: &[Packed<'a>],
) {
    let (format, arena) = (image.format(), cx.arena());
    let output = &mut image.layout.outputs[index];
    let header = if method == Compression::GnuZlib {
        arena.concat(&[b"ZLIB", &output.size.to_be_bytes()])
    } else {
        let kind = if method == Compression::Zstd { ELFCOMPRESS_ZSTD } else { ELFCOMPRESS_ZLIB };
        let header = arena.zeroed(3 * format.word_size() as usize);
        let mut out = Cursor::new(header);
        [kind.into(), output.size, output.alignment]
            .into_iter()
            .for_each(|word: u64| format.put(&mut out, word));
        header
    };
    let mut contents: Vec<&[u8]> = vec![header];
    contents.extend(chunks.iter().map(|chunk| chunk.bytes));
    if method != Compression::Zstd {
        let checksum =
            chunks.iter().fold(1, |sum, chunk| adler32_combine(sum, chunk.checksum, chunk.plain_size));
        contents.insert(1, &ZLIB_HEADER);
        contents.push(arena.concat(&[&ZLIB_END, &checksum.to_be_bytes()]));
    }
    if contents.iter().map(|bytes| bytes.len() as u64).sum::<u64>() >= output.size {
        return;
    }
    if method == Compression::GnuZlib {
        (output.name, output.alignment) = (arena.concat(&[b".z", &output.name[1..]]), 1);
    } else {
        output.attributes.flags |= elf::SHF_COMPRESSED;
        output.alignment = format.word_size();
    }
    hold(image, index, contents);
}

impl Scratch {
    /// Compresses the first `size` plain bytes. Also returns their checksum, if the method has one.
    fn pack(&mut self, Compressor { method, level }: Compressor, size: usize) -> Option<(&[u8], u32)> {
        let plain = &self.plain[..size];
        if method == Compression::Zstd {
            let packed = room(&mut self.packed, zstd_safe::compress_bound(size));
            let size = self.zstd.get_or_insert_default().compress(packed, plain, level.into()).ok()?;
            return Some((&packed[..size], 0));
        }
        // The flush is complete if it leaves room unused.
        let packed = room(&mut self.packed, zlib_rs::compress_bound(size) + 16);
        let mut stream = Deflate::new(level.into(), false, ZLIB_WINDOW_LOG2);
        stream.compress(plain, packed, DeflateFlush::SyncFlush).ok()?;
        let is_complete = stream.total_in() == size as u64 && stream.total_out() < packed.len() as u64;
        is_complete.then(|| (&packed[..stream.total_out() as usize], adler32(1, plain)))
    }
}

fn room(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    buffer.resize(size.max(buffer.len()), 0);
    &mut buffer[..size]
}
