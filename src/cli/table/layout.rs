//! Options that place sections. Most of them are defined in terms of the default linker script.

use std::os::unix::ffi::OsStrExt;

use sluice_stages::options::{Direction, Orphans, Paging};
use sluice_stages::script::SortKey;

use super::{Row, checked, flag, value};
use crate::cli::values::{hexadecimal, name, output_format, rule, small_count};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("--default-script, -dT=FILE", "Lay out the output by the script FILE, unless -T gives one that does.",
        |s, v| s.link.layout.default_script = Some(v.into())),
    checked("--section-start=NAME=HEX", "Put the output section NAME at this address.",
        |s, v| rule(v, hexadecimal).map(|start| s.link.layout.section_starts.push(start))),
    checked("-Ttext=HEX", "Put .text at this address.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.section_starts.push((".text".into(), address)))),
    checked("-Tdata=HEX", "Put .data at this address.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.section_starts.push((".data".into(), address)))),
    checked("-Tbss=HEX", "Put .bss at this address.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.section_starts.push((".bss".into(), address)))),
    checked("-Trodata-segment=HEX", "Start the segment of constants at this address.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.read_only_base = Some(address))),
    checked("-Tldata-segment=HEX", "Start the large code model's data at this address.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.large_data_base = Some(address))),
    flag("-n, --nmagic", "Do not align segments to pages in the file, and use no shared libraries from here on.",
        |s| (s.link.layout.paging, s.flags.static_only) = (Paging::Nmagic, true)),
    flag("-N, --omagic", "Like -n, but data follows code at once, and .text is writable.",
        |s| (s.link.layout.paging, s.flags.static_only) = (Paging::Omagic, true)),
    flag("--no-omagic, +--no-nmagic", "Align segments to pages (default).",
        |s| s.link.layout.paging = Paging::OnDemand),
    checked("--oformat=FORMAT", "Write an image of memory without headers: binary, or as text ihex or srec. An ELF format's name changes nothing.",
        |s, v| output_format(v).map(|format| s.link.layout.format = Some(format))),
    value("--orphan-handling=place|warn|error|discard", "What to do with a section that no rule of the script takes.",
        |s, v| s.link.layout.orphans = match v.as_bytes() {
            b"warn" => Orphans::Warn,
            b"error" => Orphans::Error,
            b"discard" => Orphans::Discard,
            _ => Orphans::Place,
        }),
    value("--sort-section=name|alignment", "Sort the sections that each wildcard of the script matches.",
        |s, v| s.link.layout.sort_sections = Some(if v == "name" { SortKey::Name } else { SortKey::Alignment })),
    value("--sort-common[=ascending|descending]", "Sort common symbols by alignment, which saves padding. The default order is descending.",
        |s, v| s.link.layout.sort_commons = Some(if v == "ascending" { Direction::Ascending } else { Direction::Descending })),
    flag("+--execute-only, +--xosegment", "Mark the segments that hold only code as not readable.",
        |s| s.link.layout.execute_only = true),
    flag("+--no-execute-only, +--no-xosegment", "Let code be read (default).",
        |s| s.link.layout.execute_only = false),
    checked("+--spare-program-headers=COUNT", "Add COUNT unused program headers, for tools that add segments later.",
        |s, v| small_count(v).map(|count| s.link.layout.spare_segments = count)),
    value("--unique[=PATTERN]", "Give each section that matches, or else each orphan, an output section of its own.",
        |s, v| match v.is_empty() {
            true => s.link.layout.unique_orphans = true,
            false => s.link.layout.unique_sections.push(name(v)),
        }),
    flag("--check-sections", "Fail if sections overlap (default).",
        |s| s.link.layout.no_overlap_check = false),
    flag("--no-check-sections", "Let sections overlap in memory.",
        |s| s.link.layout.no_overlap_check = true),
    flag("--print-memory-usage", "Print how full each region of the script's MEMORY is.",
        |s| s.link.report.memory_usage = true),
];
