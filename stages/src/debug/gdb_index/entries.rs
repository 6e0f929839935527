//! Finds the names of a unit that brings no list of them, by reading its entries.
//!
//! gdb looks for qualified names, such as `std::string::size`. An entry has only its own part of that. The rest
//! comes from the entries around it or, if it completes a declaration made elsewhere, from those around that one.

use gimli::{Abbreviation, AttributeValue, DwTag, EntriesRaw, SectionId, UnitOffset, constants as dw};

use super::units::{BYTES_PER_CHUNK, UNIT_BITS, Unit, Units, fault, type_of};
use super::{Bytes, Fault, Mention};
use crate::batches::{Batches, cut};
use crate::context::Cx;
use crate::ids::Map;
use crate::storage::prefetch_at;

const ENTRIES_PER_CHUNK: usize = 4096;
/// A name that takes more steps than this to spell out is part of a cycle.
const MAX_STEPS: usize = 256;
const NO_SCOPE: u32 = u32::MAX;
/// Sets the offsets of `.debug_types` apart from those of `.debug_info`.
const IN_TYPES: u64 = 1 << 63;
const STATIC: u32 = 0x80;

pub struct Strings<'a> {
    pub strings: Bytes<'a>,
    pub offsets: gimli::DebugStrOffsets<Bytes<'a>>,
    pub line_strings: Bytes<'a>,
}

/// An entry that has a name or lends one.
#[derive(Clone, Copy)]
struct Entry<'a> {
    offset: u64,
    /// Where its name starts. Most are never needed, so the end is not looked for yet.
    name: &'a [u8],
    /// The offset of the entry that it completes, or 0.
    origin: u64,
    /// The entry of the same unit whose name goes before its own.
    scope: u32,
    tag: DwTag,
    is_declaration: bool,
    is_external: bool,
}

/// The values are those that the index uses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Type = 0x10,
    Variable = 0x20,
    Function = 0x30,
}

struct Reader<'r, 'a> {
    strings: &'r Strings<'a>,
    /// The offset of the type that each signature stands for.
    types: Map<u64, u64>,
}

pub fn names<'a>(
    cx: &Cx<'_, 'a>,
    units: &Units<'a>,
    strings: &Strings<'a>,
) -> Result<Vec<&'a [Mention<'a>]>, Fault> {
    let types = units.list.iter().filter_map(|unit| {
        type_of(&unit.dwarf)
            .map(|(signature, offset)| (signature, start_of(unit).wrapping_add(offset as u64)))
    });
    let reader = Reader { strings, types: types.collect() };
    let mut unlisted: Vec<(u32, &Unit)> = (0..).zip(&units.list).filter(|(_, unit)| !unit.has_list).collect();
    unlisted.sort_by_key(|(_, unit)| start_of(unit));
    let batches = Batches::whole(unlisted.iter().map(|(_, unit)| unit.dwarf.unit_length()), BYTES_PER_CHUNK);
    let lists = cx.for_each_with("read entries", batches.iter(), Vec::new, |entries, spans| {
        let lists = spans.iter().map(|span| unlisted[span.list].1).map(|unit| {
            entries.clear();
            reader.read(unit, entries).map_err(|cause| fault(&unit.dwarf, cause))?;
            Ok((start_of(unit), &*cx.arena().copy(entries)))
        });
        lists.collect::<Vec<_>>()
    });
    let lists: Vec<(u64, &[Entry])> = lists.into_iter().flatten().collect::<Result<_, _>>()?;

    // Any entry can complete one of another unit, so names are put together only once all have been read.
    let batches =
        Batches::new(lists.iter().map(|(_, entries)| (entries.len(), entries.len())), ENTRIES_PER_CHUNK);
    Ok(cx.for_each_with("qualify names", batches.iter(), Vec::new, |bytes, spans| {
        let (mut parts, mut found) = (Vec::new(), Vec::new());
        bytes.clear();
        for span in spans {
            let ((number, unit), entries) = (unlisted[span.list], lists[span.list].1);
            let separator: &[u8] = if unit.language == Some(dw::DW_LANG_D) { b"." } else { b"::" };
            for (index, entry) in span.items.clone().map(|index| (index, &entries[index])) {
                if let Some(later) = entries.get(index + 8).filter(|later| !later.is_declaration) {
                    prefetch_at::<3>(later.name, 0);
                }
                if entry.is_declaration {
                    continue;
                }
                if let Some(is_external) = spell(&lists, entries, entry, &mut parts) {
                    let start = bytes.len();
                    for part in parts.iter().rev() {
                        bytes.extend_from_slice(if bytes.len() > start { separator } else { b"" });
                        bytes.extend_from_slice(part);
                    }
                    found.push((
                        bytes.len() - start,
                        (describe(unit, entry.tag, is_external) << UNIT_BITS) | number,
                    ));
                }
            }
        }
        let mut bytes = cx.arena().copy(bytes);
        let mentions: Vec<Mention> =
            found.into_iter().map(|(size, word)| (&*cut(&mut bytes, size), word)).collect();
        &*cx.arena().copy(&mentions)
    }))
}

/// Collects the parts of an entry's name, innermost first, and returns whether it is visible outside its unit.
fn spell<'r, 'a>(
    lists: &[(u64, &'r [Entry<'a>])],
    mut entries: &'r [Entry<'a>],
    mut entry: &'r Entry<'a>,
    parts: &mut Vec<&'a [u8]>,
) -> Option<bool> {
    let mut is_external = false;
    parts.clear();
    for _ in 0..MAX_STEPS {
        is_external |= parts.is_empty() && entry.is_external;
        if entry.origin != 0 {
            let (_, others) = lists[..lists.partition_point(|&(start, _)| start <= entry.origin)].last()?;
            if let Ok(index) = others.binary_search_by_key(&entry.origin, |other| other.offset) {
                (entries, entry) = (others, &others[index]);
                continue;
            }
        }
        match &entry.name[..memchr::memchr(0, entry.name).unwrap_or(entry.name.len())] {
            b"" if entry.tag == dw::DW_TAG_namespace => parts.push(b"(anonymous namespace)"),
            b"" if parts.is_empty() => return None,
            b"" => {}
            name => parts.push(name),
        }
        let Some(scope) = entries.get(entry.scope as usize) else { return Some(is_external) };
        entry = scope;
    }
    None
}

/// The kind of a name, and whether gdb files it under its unit alone. C++ types are the same in every unit.
fn describe(unit: &Unit, tag: DwTag, is_external: bool) -> u32 {
    let is_global = match tag {
        dw::DW_TAG_namespace | dw::DW_TAG_module => true,
        dw::DW_TAG_typedef | dw::DW_TAG_base_type | dw::DW_TAG_subrange_type => false,
        _ if tag == dw::DW_TAG_enumerator || kind_of(tag) == Some(Kind::Type) => is_cxx(unit),
        _ => is_external,
    };
    kind_of(tag).map_or(0, |kind| kind as u32) | if is_global { 0 } else { STATIC }
}

#[inline]
fn kind_of(tag: DwTag) -> Option<Kind> {
    Some(match tag {
        dw::DW_TAG_subprogram | dw::DW_TAG_inlined_subroutine => Kind::Function,
        dw::DW_TAG_variable | dw::DW_TAG_constant | dw::DW_TAG_enumerator | dw::DW_TAG_member => {
            Kind::Variable
        }
        dw::DW_TAG_namespace
        | dw::DW_TAG_module
        | dw::DW_TAG_class_type
        | dw::DW_TAG_structure_type
        | dw::DW_TAG_union_type
        | dw::DW_TAG_interface_type
        | dw::DW_TAG_enumeration_type
        | dw::DW_TAG_typedef
        | dw::DW_TAG_base_type
        | dw::DW_TAG_subrange_type
        | dw::DW_TAG_unspecified_type => Kind::Type,
        _ => return None,
    })
}

fn is_cxx(unit: &Unit) -> bool {
    use dw::*;
    [
        DW_LANG_C_plus_plus,
        DW_LANG_C_plus_plus_03,
        DW_LANG_C_plus_plus_11,
        DW_LANG_C_plus_plus_14,
        DW_LANG_C_plus_plus_17,
        DW_LANG_C_plus_plus_20,
    ]
    .map(Some)
    .contains(&unit.language)
}

fn start_of(unit: &Unit) -> u64 {
    unit.offset() | if unit.dwarf.section() == SectionId::DebugTypes { IN_TYPES } else { 0 }
}

/// What an entry says about its children.
#[derive(Default)]
struct Children {
    /// Where they end.
    end: Option<UnitOffset>,
    /// They are enumerators that go by the name of their type.
    are_scoped: bool,
}

impl<'a> Reader<'_, 'a> {
    fn read(&self, unit: &Unit<'a>, found: &mut Vec<Entry<'a>>) -> gimli::Result<()> {
        let mut input = unit.dwarf.entries_raw(None)?;
        if let Some(root) = input.read_abbreviation()? {
            input.skip_attributes(root.attributes())?;
        }
        // The scope of the children of each open entry, and how deep we are in one whose children are local to it.
        let (mut scopes, mut hidden) = (Vec::new(), 0usize);
        while !input.is_empty() {
            let offset = start_of(unit) + input.next_offset().0 as u64;
            let Some(abbreviation) = input.read_abbreviation()? else {
                if hidden > 0 {
                    hidden -= 1
                } else {
                    _ = scopes.pop()
                }
                continue;
            };
            let (tag, scope) = (abbreviation.tag(), scopes.last().copied().unwrap_or(NO_SCOPE));
            let has =
                |test: fn(&gimli::AttributeSpecification) -> bool| abbreviation.attributes().iter().any(test);
            // Link-time optimisation inlines functions that the unit does not otherwise mention.
            let is_foreign = || has(|attribute| attribute.form() == dw::DW_FORM_ref_addr);
            let is_wanted = match tag {
                dw::DW_TAG_inlined_subroutine => is_foreign(),
                _ if hidden > 0 => false,
                dw::DW_TAG_member => has(|attribute| attribute.name() == dw::DW_AT_declaration),
                _ => kind_of(tag).is_some(),
            };
            if !is_wanted {
                input.skip_attributes(abbreviation.attributes())?;
                hidden += usize::from(abbreviation.has_children());
                continue;
            }
            let mut entry =
                Entry { offset, name: b"", origin: 0, scope, tag, is_declaration: false, is_external: false };
            let children = self.read_attributes(unit, &mut input, abbreviation, &mut entry)?;
            match (tag, children.end) {
                _ if !abbreviation.has_children() => {}
                (dw::DW_TAG_enumeration_type, _) if !children.are_scoped => scopes.push(scope),
                _ if kind_of(tag) == Some(Kind::Type) => scopes.push(found.len() as u32),
                (_, Some(end)) if end > input.next_offset() && !is_foreign() => {
                    input = unit.dwarf.entries_raw(Some(end))?
                }
                _ => hidden += 1,
            }
            found.push(entry);
        }
        Ok(())
    }

    #[inline]
    fn read_attributes(
        &self,
        unit: &Unit<'a>,
        input: &mut EntriesRaw<Bytes<'a>>,
        abbreviation: &Abbreviation,
        entry: &mut Entry<'a>,
    ) -> gimli::Result<Children> {
        let (mut children, mut unread) = (Children::default(), 0);
        let attributes = abbreviation.attributes();
        for (index, &attribute) in attributes.iter().enumerate() {
            let mut value = || {
                input.skip_attributes(&attributes[std::mem::replace(&mut unread, index + 1)..index])?;
                gimli::Result::Ok(input.read_attribute(attribute)?.raw_value())
            };
            match attribute.name() {
                dw::DW_AT_name => entry.name = self.string(unit, value()?)?,
                dw::DW_AT_declaration => entry.is_declaration = true,
                dw::DW_AT_external => entry.is_external = true,
                dw::DW_AT_enum_class => children.are_scoped = true,
                dw::DW_AT_sibling => {
                    children.end = if let AttributeValue::UnitRef(end) = value()? { Some(end) } else { None }
                }
                dw::DW_AT_specification | dw::DW_AT_abstract_origin | dw::DW_AT_signature => {
                    entry.origin = match value()? {
                        AttributeValue::UnitRef(offset) => start_of(unit).wrapping_add(offset.0 as u64),
                        AttributeValue::DebugInfoRef(offset) => offset.0 as u64,
                        AttributeValue::DebugTypesRef(signature) => {
                            self.types.get(&signature.0).copied().unwrap_or(0)
                        }
                        _ => 0,
                    }
                }
                _ => {}
            }
        }
        input.skip_attributes(&attributes[unread..])?;
        Ok(children)
    }

    #[inline]
    fn string(&self, unit: &Unit<'a>, value: AttributeValue<Bytes<'a>>) -> gimli::Result<&'a [u8]> {
        let Strings { strings, offsets, line_strings } = self.strings;
        let (section, offset) = match value {
            AttributeValue::String(bytes) => (bytes, 0),
            AttributeValue::DebugStrRef(offset) => (*strings, offset.0),
            AttributeValue::DebugLineStrRef(offset) => (*line_strings, offset.0),
            AttributeValue::DebugStrOffsetsIndex(index) => {
                (*strings, offsets.get_str_offset(unit.dwarf.format(), unit.dwarf.str_offsets_base, index)?.0)
            }
            _ => return Ok(b""),
        };
        section.slice().get(offset..).ok_or(gimli::Error::OffsetOutOfBounds(offset as u64))
    }
}
