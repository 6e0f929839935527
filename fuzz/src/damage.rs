//! Chooses what to change in a link. Changing bytes at random would mostly hit padding, code and the framing.

use std::ops::Range;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as Le, elf};

use crate::bundle::{Bundle, File};
use crate::options;

/// How many bytes one change may add to a text.
const GROWTH: usize = 128;
const MEMBER_HEADER: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Object,
    Archive,
    Library,
    UnwindTable,
    LinkerScript,
    VersionScript,
    CommandLine,
    Anything,
}

impl Aim {
    pub fn is_in(self, bundle: &Bundle) -> bool {
        self == Self::CommandLine || bundle.files.iter().any(|file| self.covers(bundle, file))
    }

    fn covers(self, bundle: &Bundle, file: &File) -> bool {
        match self {
            Self::Object => file.is_elf() && !file.is_library(),
            Self::Archive => file.is_archive(),
            Self::Library => file.is_library(),
            Self::UnwindTable => !file.is_library() && !regions(&file.bytes, self).is_empty(),
            Self::LinkerScript => file.is_text() && !bundle.is_list(file),
            Self::VersionScript => bundle.is_list(file),
            Self::CommandLine => bundle.is_response_file(file),
            Self::Anything => true,
        }
    }
}

/// libFuzzer's custom mutator: `data` holds `size` bytes, and may come to hold `room`.
pub fn mutate(aim: Aim, data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let Some(mut bundle) = Bundle::decode(&data[..size]) else { return fuzzer_mutate(data, size, room) };
    let aimed_at: Vec<_> =
        (0..bundle.files.len()).filter(|&at| aim.covers(&bundle, &bundle.files[at])).collect();
    match (rng.choice(aimed_at), aim, rng.u8(..8)) {
        (_, _, 0) => options::vary(&mut bundle, rng),
        (None, ..) | (_, Aim::CommandLine, 1..4) | (_, Aim::Anything, 1) => edit_text(&mut bundle.arguments),
        (Some(at), ..) => match &mut bundle.files[at] {
            file if file.is_text() => edit_text(&mut file.bytes),
            file if rng.u8(..100) == 0 => file.bytes.truncate(rng.usize(..file.bytes.len())),
            file if file.is_archive() => damage_archive(&mut file.bytes, rng),
            file => damage_elf(&mut file.bytes, aim, rng),
        },
    }
    let encoded = bundle.encode();
    if encoded.len() > room {
        return size;
    }
    data[..encoded.len()].copy_from_slice(&encoded);
    encoded.len()
}

fn edit_text(text: &mut Vec<u8>) {
    let size = text.len();
    text.resize(size + GROWTH, 0);
    let size = fuzzer_mutate(text, size, size + GROWTH);
    text.truncate(size);
}

fn damage_archive(bytes: &mut [u8], rng: &mut Rng) {
    let members =
        ArchiveFile::parse(&*bytes).into_iter().flat_map(|archive| archive.members().map_while(Result::ok));
    let ranges = members.map(|member| member.file_range());
    let bodies: Vec<_> =
        ranges.filter_map(|(start, size)| inside(bytes, start, size)).filter(|body| body.start > 0).collect();
    // The index and the long names come before the first member. A thin archive has only headers.
    let front = 0..bodies.first().map_or(bytes.len(), |body| body.start);
    match (rng.choice(bodies), rng.u8(..4)) {
        (Some(body), 0) => damage_elf(&mut bytes[body], Aim::Object, rng),
        (Some(body), 1) => damage(&mut bytes[body.start.saturating_sub(MEMBER_HEADER)..body.start], rng),
        _ => damage(&mut bytes[front], rng),
    }
}

fn damage_elf(bytes: &mut [u8], aim: Aim, rng: &mut Rng) {
    let region = rng.choice(regions(bytes, aim)).unwrap_or(0..bytes.len());
    damage(&mut bytes[region], rng);
}

/// The headers and tables of an ELF file. A table that the linker interprets is listed several times.
fn regions(bytes: &[u8], aim: Aim) -> Vec<Range<usize>> {
    let wide = || regions_in::<elf::FileHeader64<Le>>(bytes, aim);
    wide().or_else(|| regions_in::<elf::FileHeader32<Le>>(bytes, aim)).unwrap_or_default()
}

fn regions_in<H: FileHeader<Endian = Le>>(bytes: &[u8], aim: Aim) -> Option<Vec<Range<usize>>> {
    let header = H::parse(bytes).ok()?;
    let sections = header.sections(Le, bytes).ok()?;
    let mut regions = Vec::new();
    if aim != Aim::UnwindTable {
        regions.push(0..size_of::<H>());
        let segments = u64::from(header.e_phnum(Le)) * size_of::<H::ProgramHeader>() as u64;
        regions.extend(inside(bytes, header.e_phoff(Le).into(), segments).filter(|range| !range.is_empty()));
    }
    for (index, section) in (0..).zip(sections.iter()) {
        let name = sections.section_name(Le, section).unwrap_or_default();
        if aim == Aim::UnwindTable && !name.ends_with(b".eh_frame") {
            continue;
        }
        let size = size_of::<H::SectionHeader>() as u64;
        regions.extend(inside(bytes, header.e_shoff(Le).into() + index * size, size));
        let is_table = ![elf::SHT_PROGBITS, elf::SHT_STRTAB].contains(&section.sh_type(Le));
        let contents = section.file_range(Le).and_then(|(start, size)| inside(bytes, start, size));
        let weight = if is_table || aim == Aim::UnwindTable { 4 } else { 1 };
        regions.extend(
            contents.into_iter().filter(|range| !range.is_empty()).flat_map(|range| vec![range; weight]),
        );
    }
    Some(regions)
}

fn inside(bytes: &[u8], start: u64, size: u64) -> Option<Range<usize>> {
    let range = start as usize..start.checked_add(size)? as usize;
    bytes.get(range.clone()).map(|_| range)
}

/// Changes a region without moving anything: one field to a likely value, or a few bytes as libFuzzer sees fit.
fn damage(region: &mut [u8], rng: &mut Rng) {
    let width = 1 << rng.u8(..4);
    let fields = region.len() / width;
    if fields == 0 {
        return;
    }
    let start = rng.usize(..fields) * width;
    if rng.u8(..3) == 0 {
        let window = &mut region[start..];
        let size = window.len().min(24);
        fuzzer_mutate(window, size, size);
        return;
    }
    let read =
        |at: usize| region[at..][..width].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    let (bit, near) = (1u64 << rng.usize(..8 * width), rng.i64(-8..=8));
    let value = match rng.u8(..7) {
        0 => near as u64,
        1 => rng.u64(..64),
        2 => bit,
        3 => bit.wrapping_add_signed(near),
        4 => read(start) ^ bit,
        5 => read(start).wrapping_add_signed(near),
        _ => read(rng.usize(..fields) * width),
    };
    region[start..][..width].copy_from_slice(&value.to_le_bytes()[..width]);
}
