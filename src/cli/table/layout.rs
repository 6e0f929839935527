//! Options that place sections. Most of them are defined in terms of the default linker script.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use sluice_stages::options::{Name, Orphans, OutputFormat, Paging};
use sluice_stages::script::SortKey;

use super::{Row, checked, flag, value};
use crate::cli::error::Objection;
use crate::cli::values::{hexadecimal, is_elf_format, name};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("--default-script, -dT=FILE", "Lay out the output by the script FILE, unless -T gives one that does.",
        |s, v| s.link.layout.default_script = Some(v.into())),
    checked("--section-start=NAME=HEX", "Put the output section NAME at this address.",
        |s, v| section_start(v).map(|start| s.link.layout.section_starts.push(start))),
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
    checked("--oformat=FORMAT", "With binary, write an image of memory without headers. An ELF format's name changes nothing.",
        |s, v| is_elf_format(v).map(|is_elf| s.link.layout.format = Some(if is_elf { OutputFormat::Elf } else { OutputFormat::Binary }))),
    value("--orphan-handling=place|warn|error|discard", "What to do with a section that no rule of the script takes.",
        |s, v| s.link.layout.orphans = match v.as_bytes() {
            b"warn" => Orphans::Warn,
            b"error" => Orphans::Error,
            b"discard" => Orphans::Discard,
            _ => Orphans::Place,
        }),
    value("--sort-section=name|alignment", "Sort the sections that each wildcard of the script matches.",
        |s, v| s.link.layout.sort_sections = Some(if v == "name" { SortKey::Name } else { SortKey::Alignment })),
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

fn section_start(value: &OsStr) -> Result<(Name, u64), Objection> {
    let bytes = value.as_bytes();
    let equals = bytes.iter().rposition(|&byte| byte == b'=').filter(|&position| position > 0);
    let equals = equals.ok_or_else(|| Objection::Invalid("expected NAME=ADDRESS".into()))?;
    Ok((bytes[..equals].to_vec(), hexadecimal(OsStr::from_bytes(&bytes[equals + 1..]))?))
}
