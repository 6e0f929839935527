//! `--oformat=ihex` and `--oformat=srec`: the image of memory as lines of hexadecimal digits.
//!
//! In both formats a line is a record with a type, a length, an address, a few bytes and a checksum. Addresses have
//! at most 32 bits, and GNU ld uses the narrowest form that holds them, for the sake of old readers.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;

use super::Sink;
use crate::context::Link;
use crate::diagnostic::{Problem, Result, text};
use crate::locate::Image;
use crate::options::OutputFormat;

const BYTES_PER_RECORD: usize = 16;
const LONGEST_TITLE: usize = 40;
/// An 8086 reaches this far with a segment and an offset.
const SEGMENTED_END: u32 = 1 << 20;

/// The load address and the bytes of a section.
type Block<'b> = (u32, &'b [u8]);

/// Turns the draft, which has the sections one after another, into the output.
pub fn transcribe(link: &Link, image: &Image, draft: Sink) -> Result<Sink> {
    let (path, bytes) = draft.into_draft();
    let too_high =
        |what: String| Problem::Limit(format!("{what} lies beyond the 4 GiB that this format can address"));
    let mut blocks: Vec<Block> = Vec::new();
    for output in image.layout.outputs.iter().filter(|output| output.is_in_flat_image() && output.size > 0) {
        if output.load_address().saturating_add(output.size) > 1 << 32 {
            return Err(too_high(format!("the section {}", text(output.name))).into());
        }
        blocks.push((output.load_address() as u32, &bytes[output.offset as usize..][..output.size as usize]));
    }
    blocks.sort_by_key(|&(address, _)| address);
    let entry = u32::try_from(image.entry).map_err(|_| too_high("the entry point".into()))?;
    let lines = match image.resolved.directives.format {
        Some(OutputFormat::IntelHex) => intel_hex(&blocks, entry),
        _ => s_records(&blocks, entry, path.as_os_str().as_bytes()),
    };
    let sink = Sink::create(link.store, &path, lines.len() as u64, false)?;
    sink.write_at(lines.as_bytes(), 0)?;
    Ok(sink)
}

/// A record has 16 bits of its address. Others set a base for those that follow.
fn intel_hex(blocks: &[Block], entry: u32) -> String {
    const DATA: u8 = 0;
    const END: u8 = 1;
    const SEGMENT_BASE: u8 = 2;
    const SEGMENTED_ENTRY: u8 = 3;
    const LINEAR_BASE: u8 = 4;
    const LINEAR_ENTRY: u8 = 5;
    let mut lines = String::new();
    let mut record = |kind: u8, offset: u16, data: &[u8]| {
        let bytes = [&[data.len() as u8][..], &offset.to_be_bytes(), &[kind], data].concat();
        add_line(&mut lines, ":", &bytes, u8::wrapping_neg);
    };
    let segment_of = |address: u32| (((address >> 16) << 12) as u16).to_be_bytes();
    let mut base = 0;
    for &(mut address, mut rest) in blocks {
        while !rest.is_empty() {
            if address >> 16 != base >> 16 {
                if address < SEGMENTED_END {
                    record(SEGMENT_BASE, 0, &segment_of(address));
                } else {
                    // Some readers add the two kinds of base.
                    if (1..SEGMENTED_END).contains(&base) {
                        record(SEGMENT_BASE, 0, &[0, 0]);
                    }
                    record(LINEAR_BASE, 0, &address.to_be_bytes()[..2]);
                }
                base = address;
            }
            let room = (1 << 16) - usize::from(address as u16);
            let data;
            (data, rest) = rest.split_at(rest.len().min(BYTES_PER_RECORD).min(room));
            record(DATA, address as u16, data);
            address = address.wrapping_add(data.len() as u32);
        }
    }
    match entry {
        0 => {}
        1..SEGMENTED_END => {
            record(SEGMENTED_ENTRY, 0, &[segment_of(entry), (entry as u16).to_be_bytes()].concat())
        }
        _ => record(LINEAR_ENTRY, 0, &entry.to_be_bytes()),
    }
    record(END, 0, &[]);
    lines
}

/// The types 1 to 3 have data at addresses of 2 to 4 bytes, and the types 9 to 7 end such a file with its entry point.
fn s_records(blocks: &[Block], entry: u32, title: &[u8]) -> String {
    let highest =
        blocks.iter().map(|&(address, bytes)| address + (bytes.len() - 1) as u32).fold(entry, u32::max);
    let width = (4 - highest.leading_zeros() as usize / 8).max(2);
    let mut lines = String::new();
    let mut record = |kind: usize, width: usize, address: u32, data: &[u8]| {
        let bytes = [&[(width + data.len() + 1) as u8], &address.to_be_bytes()[4 - width..], data].concat();
        add_line(&mut lines, &format!("S{kind}"), &bytes, |sum| !sum);
    };
    record(0, 2, 0, &title[..title.len().min(LONGEST_TITLE)]);
    for &(address, bytes) in blocks {
        for (number, data) in bytes.chunks(BYTES_PER_RECORD).enumerate() {
            record(width - 1, width, address + (number * BYTES_PER_RECORD) as u32, data);
        }
    }
    record(11 - width, width, entry, &[]);
    lines
}

/// `checksum` is given the sum of the bytes.
fn add_line(lines: &mut String, start: &str, bytes: &[u8], checksum: fn(u8) -> u8) {
    lines.push_str(start);
    let sum = bytes.iter().copied().fold(0, u8::wrapping_add);
    for byte in bytes.iter().chain([&checksum(sum)]) {
        _ = write!(lines, "{byte:02X}");
    }
    lines.push_str("\r\n");
}
