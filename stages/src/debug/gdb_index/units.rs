//! The units of the debug information: where each lies, and which code it covers.

use std::ops::Range;

use gimli::{AttributeValue, UnitHeader, UnitType};

use super::{Bytes, Fault};
use crate::batches::Batches;
use crate::context::Cx;
use crate::elf;
use crate::locate::Image;

pub const BYTES_PER_CHUNK: usize = 128 << 10;
/// A unit's number shares a word with the byte that says what a name is.
pub const UNIT_BITS: u32 = 24;

pub struct Units<'a> {
    /// Those that describe code in order of offset, and then those that describe a type. gdb numbers them so.
    pub list: Vec<Unit<'a>>,
    /// The ranges of addresses that the units cover, as the index has them.
    pub areas: Vec<&'a [u8]>,
}

pub struct Unit<'a> {
    pub dwarf: gimli::Unit<Bytes<'a>>,
    pub language: Option<gimli::DwLang>,
    /// Its entries are in a `.dwo` file.
    pub is_skeleton: bool,
    /// It lists its names itself.
    pub has_list: bool,
}

pub fn read<'a>(cx: &Cx<'_, 'a>, image: &Image, dwarf: &gimli::Dwarf<Bytes<'a>>) -> Result<Units<'a>, Fault> {
    let (mut info, mut types) = (dwarf.units(), dwarf.type_units());
    let mut headers = read_headers(".debug_info", || info.next())?;
    headers.extend(read_headers(".debug_types", || types.next())?);
    headers.sort_by_key(|header| type_of(header).is_some());
    if let Some(header) = headers.get(1 << UNIT_BITS) {
        return Err(fault(header, gimli::Error::UnsupportedOffset));
    }

    let code = image.layout.outputs.iter().filter(|output| output.has_flag(elf::SHF_EXECINSTR));
    let mut code: Vec<Range<u64>> = code.map(|output| output.address..output.address + output.size).collect();
    code.sort_by_key(|range| range.start);
    let batches =
        Batches::whole(headers.iter().map(|header| header.unit_length() + 4096), 4 * BYTES_PER_CHUNK);
    let parts = cx.for_each_with("read units", batches.iter(), Vec::<u8>::new, |areas, spans| {
        areas.clear();
        let units = spans.iter().map(|span| {
            let header = headers[span.list];
            let unit = Unit::read(dwarf, header, |Range { start, end }| {
                // Code that was not linked is still described, at an address near 0.
                let section = code.get(code.partition_point(|section| section.end <= start));
                if start < end && section.is_some_and(|section| section.start <= start) {
                    areas.extend([start, end].map(u64::to_le_bytes).as_flattened());
                    areas.extend((span.list as u32).to_le_bytes());
                }
            });
            unit.map_err(|cause| fault(&header, cause))
        });
        Ok((units.collect::<Result<Vec<_>, _>>()?, &*cx.arena().copy(areas)))
    });
    let (lists, areas): (Vec<_>, _) = parts.into_iter().collect::<Result<_, Fault>>()?;
    Ok(Units { list: lists.into_iter().flatten().collect(), areas })
}

fn read_headers<'a>(
    section: &'static str,
    mut next: impl FnMut() -> gimli::Result<Option<UnitHeader<Bytes<'a>>>>,
) -> Result<Vec<UnitHeader<Bytes<'a>>>, Fault> {
    let (mut headers, mut offset) = (Vec::new(), 0);
    while let Some(header) = next().map_err(|cause| Fault { section, offset, cause })? {
        offset += header.length_including_self() as u64;
        headers.push(header);
    }
    Ok(headers)
}

pub fn fault(header: &UnitHeader<Bytes>, cause: gimli::Error) -> Fault {
    Fault { section: header.section().name(), offset: header.offset().0 as u64, cause }
}

/// The signature of the type that a unit describes, and that type's offset in the unit.
pub fn type_of(header: &UnitHeader<Bytes>) -> Option<(u64, usize)> {
    match header.type_() {
        UnitType::Type { type_signature, type_offset } => Some((type_signature.0, type_offset.0)),
        _ => None,
    }
}

impl<'a> Unit<'a> {
    /// Reads the first entry. gimli's own constructor would also want the line table and the strings.
    fn read(
        dwarf: &gimli::Dwarf<Bytes<'a>>,
        header: UnitHeader<Bytes<'a>>,
        mut covers: impl FnMut(Range<u64>),
    ) -> gimli::Result<Self> {
        let abbreviations = dwarf.abbreviations(&header)?;
        let root = header.entry(&abbreviations, header.root_offset())?;
        let base = |name| root.attr(name).and_then(gimli::Attribute::offset_value).unwrap_or(0);
        let mut unit = gimli::Unit {
            header,
            abbreviations: abbreviations.clone(),
            name: None,
            comp_dir: None,
            low_pc: 0,
            str_offsets_base: gimli::DebugStrOffsetsBase(base(gimli::DW_AT_str_offsets_base)),
            addr_base: gimli::DebugAddrBase(
                base(gimli::DW_AT_addr_base).max(base(gimli::DW_AT_GNU_addr_base)),
            ),
            loclists_base: gimli::DebugLocListsBase(0),
            rnglists_base: gimli::DebugRngListsBase(base(gimli::DW_AT_rnglists_base)),
            line_program: None,
            dwo_id: None,
        };
        if let Some(low) = root.attr_value(gimli::DW_AT_low_pc) {
            unit.low_pc = dwarf.attr_address(&unit, low)?.unwrap_or(0);
        }
        let mut ranges = dwarf.die_ranges(&unit, &root)?;
        while let Some(range) = ranges.next()? {
            covers(range.begin..range.end);
        }
        let language = match root.attr_value(gimli::DW_AT_language) {
            Some(AttributeValue::Language(language)) => Some(language),
            _ => None,
        };
        let is_skeleton = root.has_attr(gimli::DW_AT_dwo_name) || root.has_attr(gimli::DW_AT_GNU_dwo_name);
        Ok(Self { dwarf: unit, language, is_skeleton, has_list: false })
    }

    pub fn offset(&self) -> u64 {
        self.dwarf.offset().0 as u64
    }
}

impl<'a> Units<'a> {
    /// Those that describe code, and those that describe a type.
    fn by_kind(&self) -> (&[Unit<'a>], &[Unit<'a>]) {
        self.list.split_at(self.list.partition_point(|unit| type_of(&unit.dwarf).is_none()))
    }

    /// The number of the unit of code that starts at an offset.
    pub fn at(&self, offset: u64) -> Option<usize> {
        self.by_kind().0.binary_search_by_key(&offset, Unit::offset).ok()
    }

    /// The index's list of each kind of unit.
    pub fn directory(&self, cx: &Cx<'_, 'a>) -> [&'a [u8]; 2] {
        let (of_code, of_types) = self.by_kind();
        let of_code =
            of_code.iter().flat_map(|unit| [unit.offset(), unit.dwarf.length_including_self() as u64]);
        let of_types = of_types.iter().flat_map(|unit| {
            let (signature, offset) = type_of(&unit.dwarf).unwrap_or_default();
            [unit.offset(), offset as u64, signature]
        });
        [of_code.collect::<Vec<u64>>(), of_types.collect()]
            .map(|words| bytemuck::cast_slice(cx.arena().copy(&words)))
    }
}
