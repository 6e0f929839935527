//! The default script: GNU ld's layout, for the links whose options or `INSERT`s are defined in terms of it.

use crate::classify::Standard;
use crate::diagnostic::{Diagnostic, Problem};
use crate::options::{Input, Machine, Options, OutputKind, Paging};
use crate::target::{GotBase, PltStyle, describe};

const LOADER_TABLES: &str =
    ".interp .note.gnu.build-id .hash .gnu.hash .dynsym .dynstr .gnu.version .gnu.version_d .gnu.version_r";
const UNLOADED: &str = ".stab .stabstr .comment .gnu.build.attributes .debug_aranges .debug_pubnames .debug_info \
    .debug_abbrev .debug_line .debug_frame .debug_str .debug_loc .debug_macinfo .debug_pubtypes .debug_ranges \
    .debug_addr .debug_line_str .debug_loclists .debug_macro .debug_names .debug_rnglists .debug_str_offsets";

/// The text of the default script for these options.
pub fn default_script(options: &Options) -> String {
    default_script_for(options, options.machine.unwrap_or(Machine::X86_64))
}

/// The options for another attempt, if sections overlap and `-Ttext` may be the cause. What precedes `.text` starts
/// at the usual base, and builds made for gold or lld name just that address for `.text`. So it moves further down.
pub(crate) fn with_room_below_text(options: &Options, diagnostics: &[Diagnostic]) -> Option<Options> {
    const ALIGNMENT: u64 = 0x1_0000;
    let layout = &options.layout;
    let (_, text) = layout.section_starts.iter().rfind(|(name, _)| **name == *b".text")?;
    let base = text / 2 / ALIGNMENT * ALIGNMENT;
    let has_script = layout.default_script.is_some()
        || options.inputs.iter().any(|input| matches!(input, Input::Script(..)));
    let has_overlap = diagnostics.iter().any(|found| matches!(found.problem, Problem::Overlap { .. }));
    (has_overlap && !has_script && layout.image_base.is_none() && base > 0).then(|| {
        let mut options = options.clone();
        options.layout.image_base = Some(base);
        options
    })
}

pub(crate) fn default_script_for(options: &Options, machine: Machine) -> String {
    let each = |names: &str, address: &str| -> String {
        names.split(' ').map(|name| format!("  {name} {address}: {{ *({name}) }}\n")).collect()
    };
    if options.is_partial() {
        return format!(
            "SECTIONS\n{{\n{}{}}}\n",
            each(".text .rodata .data .bss", "0 "),
            each(UNLOADED, "0 ")
        );
    }
    let (target, layout) = (describe(machine), &options.layout);
    let word = target.format.word_size();
    let base = if options.kind.is_position_independent() { 0 } else { target.image_base };
    let has_small_data = target.window.is_some_and(|window| (window.place_of)(b".sdata").is_some());
    let reserved_slots = (target.plt)(PltStyle::default()).reserved_slots as u64;
    let bind_now = options.dynamic.bind_now;
    let (has_toc, has_index) = (target.got_base == GotBase::Toc, target.customs.has_unwind_index);
    // A line that starts with the name of one of these conditions, in brackets, depends on it.
    let conditions = [
        ("program", options.kind != OutputKind::Shared),
        ("library", options.kind == OutputKind::Shared),
        ("fixed", options.kind == OutputKind::Executable),
        ("separate", layout.paging == Paging::OnDemand && layout.separate_code != Some(false)),
        ("paged", layout.paging != Paging::Omagic),
        ("paged now", layout.paging != Paging::Omagic && bind_now),
        ("paged lazy", layout.paging != Paging::Omagic && !bind_now),
        ("small", has_small_data),
        ("small program", has_small_data && options.kind != OutputKind::Shared),
        ("index", has_index),
        ("toc", has_toc),
        ("toc now", has_toc && bind_now),
        ("toc lazy", has_toc && !bind_now),
        ("no toc", !has_toc),
        ("now", bind_now),
        ("lazy", !bind_now),
    ];
    let lines = include_str!("default.ld").split_inclusive('\n').filter_map(|line| {
        let Some((name, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) else {
            return Some(line);
        };
        conditions.contains(&(name, true)).then_some(rest)
    });
    let prefixes = Standard::TEXT_PREFIXES.iter().filter(|_| layout.keep_text_prefixes);
    let values = [
        (
            "@TEXT_PREFIXES@\n",
            prefixes.map(|name| format!("  {name} : {{ *({name} {name}.*) }}\n")).collect(),
        ),
        ("@BASE@", format!("{base:#x}")),
        ("@WORD@", word.to_string()),
        ("@TOC@", if has_toc { " .toc" } else { "" }.into()),
        ("@RESERVED@", (reserved_slots * word).to_string()),
        ("@REL@", if target.format.has_addends { "rela" } else { "rel" }.into()),
        ("@LOADER_TABLES@\n", each(LOADER_TABLES, "")),
        ("@UNLOADED@\n", each(UNLOADED, "0 ")),
    ];
    values.iter().fold(lines.collect(), |text: String, (name, value)| text.replace(name, value))
}
