//! The keywords of `-z`.

use std::ffi::OsStr;

use sluice_stages::Severity;
use sluice_stages::options::Property::{self, *};
use sluice_stages::options::{LoaderFlag, Visibility};

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::parse::State;
use crate::cli::values::{number, page_size, rule};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    flag("-z defs", "Like --no-undefined.",
        |s| s.link.symbols.allow_undefined = Some(false)),
    flag("-z undefs, -z nodefs", "Let objects use undefined names.",
        |s| s.link.symbols.allow_undefined = Some(true)),
    flag("-z muldefs", "Like --allow-multiple-definition.",
        |s| s.link.symbols.allow_multiple_definition = true),

    flag("-z unique-symbol", "Add a number to the name of each local symbol, so that no two are alike.",
        |s| s.link.symbols.number_locals = true),
    flag("-z nounique-symbol", "Leave the names of local symbols alone (default).",
        |s| s.link.symbols.number_locals = false),

    flag("-z now", "Have the loader bind every function at start-up.",
        |s| s.link.dynamic.bind_now = true),
    flag("-z lazy", "Have the loader bind a function on its first call (default).",
        |s| s.link.dynamic.bind_now = false),
    flag("-z text", "Fail if the loader would have to write to a read-only segment.",
        |s| s.link.dynamic.allow_text_relocations = Some(false)),
    flag("-z notext, -z textoff", "Let the loader write to read-only segments, without a warning.",
        |s| s.link.dynamic.allow_text_relocations = Some(true)),
    flag("-z copyreloc", "Copy a library's variable into the executable where its code needs that (default).",
        |s| s.link.dynamic.no_copy_relocations = false),
    flag("-z nocopyreloc", "Make no copy relocations.",
        |s| s.link.dynamic.no_copy_relocations = true),
    flag("-z dynamic-undefined-weak", "Leave undefined weak names for the loader to look up.",
        |s| s.link.dynamic.dynamic_undefined_weak = Some(true)),
    flag("-z nodynamic-undefined-weak", "Resolve undefined weak names to zero.",
        |s| s.link.dynamic.dynamic_undefined_weak = Some(false)),
    flag("-z pack-relative-relocs", "Store relative relocations in the compact RELR format.",
        |s| s.link.dynamic.pack_relative_relocations = true),
    flag("-z nopack-relative-relocs", "Store relative relocations like any others (default).",
        |s| s.link.dynamic.pack_relative_relocations = false),

    flag("-z global", "Offer this library's symbols to libraries that are loaded later.",
        |s| s.link.dynamic.flags.push(LoaderFlag::Global)),
    flag("-z globalaudit", "Apply the program's audit libraries to the whole process.",
        |s| s.link.dynamic.flags.push(LoaderFlag::GlobalAudit)),
    flag("-z initfirst", "Initialise this library before all others.",
        |s| s.link.dynamic.flags.push(LoaderFlag::InitFirst)),
    flag("-z interpose", "Put this library's symbols ahead of those of other libraries.",
        |s| s.link.dynamic.flags.push(LoaderFlag::Interpose)),
    flag("-z loadfltr", "Load this library's filters at once.",
        |s| s.link.dynamic.flags.push(LoaderFlag::LoadFilters)),
    flag("-z nodefaultlib", "Keep the loader from searching its default folders.",
        |s| s.link.dynamic.flags.push(LoaderFlag::NoDefaultLib)),
    flag("-z nodelete", "Never unload this library.",
        |s| s.link.dynamic.flags.push(LoaderFlag::NoDelete)),
    flag("-z nodlopen", "Forbid dlopen of this library.",
        |s| s.link.dynamic.flags.push(LoaderFlag::NoDlopen)),
    flag("-z nodump", "Forbid dldump of this library.",
        |s| s.link.dynamic.flags.push(LoaderFlag::NoDump)),
    flag("-z unique", "Load this library only once, whatever the namespace.",
        |s| s.link.dynamic.is_unique = true),
    flag("-z nounique", "Let each namespace load this library (default).",
        |s| s.link.dynamic.is_unique = false),
    flag("-z origin", "Tell the loader that a path uses $ORIGIN.",
        |s| s.link.dynamic.flags.push(LoaderFlag::Origin)),

    flag("-z relro", "Have the loader write-protect data once it is relocated (default).",
        |s| s.link.layout.no_relro = false),
    flag("-z norelro", "Leave relocated data writable.",
        |s| s.link.layout.no_relro = true),
    flag("-z separate-code", "Let code share no page of the file with anything else (default under a script).",
        |s| (s.link.layout.separate_code, s.link.layout.separate_segments) = (Some(true), false)),
    flag("-z noseparate-code", "Let code share pages of the file with data (default without a script).",
        |s| (s.link.layout.separate_code, s.link.layout.separate_segments) = (Some(false), false)),
    flag("-z separate-loadable-segments", "Let no two segments share a page of the file. Under a script, like -z separate-code.",
        |s| (s.link.layout.separate_code, s.link.layout.separate_segments) = (Some(true), true)),
    flag("-z keep-text-section-prefix", "Make output sections of .text.hot, .text.unlikely, .text.startup, .text.exit, .text.split and .text.unknown.",
        |s| s.link.layout.keep_text_prefixes = true),
    flag("-z nokeep-text-section-prefix", "Put those in .text (default).",
        |s| s.link.layout.keep_text_prefixes = false),
    flag("-z rodynamic", "Make .dynamic read-only, and leave out DT_DEBUG.",
        |s| s.link.dynamic.is_read_only = true),
    flag("-z nosectionheader", "Leave out the section headers, and every section that is not loaded.",
        |s| s.link.layout.no_section_headers = true),
    flag("-z sectionheader", "Keep them (default).",
        |s| s.link.layout.no_section_headers = false),
    checked("-z dead-reloc-in-nonalloc=PATTERN=NUMBER", "In the matching sections that are not loaded, write NUMBER for the address of dead code.",
        |s, v| rule(v, number).map(|rule| s.link.debug.tombstones.push(rule))),
    flag("-z nognustack", "Make no PT_GNU_STACK segment.",
        |s| s.link.layout.no_stack_segment = true),
    flag("-z gnustack", "Make one (default).",
        |s| s.link.layout.no_stack_segment = false),
    flag("-z execstack", "Make the stack executable.",
        |s| s.link.layout.executable_stack = Some(true)),
    flag("-z noexecstack", "Never make the stack executable.",
        |s| s.link.layout.executable_stack = Some(false)),
    flag("-z execstack-if-needed", "Make the stack executable if an object asks for that (default).",
        |s| s.link.layout.executable_stack = None),
    checked("-z stack-size=SIZE", "Ask for a stack of SIZE bytes.",
        |s, v| number(v).map(|size| s.link.layout.stack_size = Some(size))),
    checked("-z max-page-size=SIZE", "Align segments for pages of up to SIZE bytes.",
        |s, v| page_size(v).map(|size| s.link.layout.max_page_size = Some(size))),
    checked("-z common-page-size=SIZE", "Expect pages of SIZE bytes.",
        |s, v| page_size(v).map(|size| s.link.layout.common_page_size = Some(size))),
    flag("-z ibt, -z force-bti", "Mark the output as ready for indirect branch tracking or BTI, whatever the inputs say.",
        |s| s.link.layout.force_ibt = true),
    flag("-z force-ibt", "Like -z ibt, and warn of each object that lacks the property.",
        |s| {
            (s.link.layout.force_ibt, s.link.report.cautions.despite_forcing) = (true, true);
            if !s.link.report.cautions.missing.iter().any(|(property, _)| *property == MarkedBranches) {
                report_missing(s, "warning".as_ref(), &[MarkedBranches]);
            }
        }),
    flag("-z shstk", "Mark the output as ready for a shadow stack, whatever the inputs say.",
        |s| s.link.layout.force_shadow_stack = true),
    flag("-z ibtplt", "Make a PLT that works with indirect branch tracking.",
        |s| s.link.layout.ibt_plt = true),
    flag("-z pac-plt", "On AArch64, make a PLT that authenticates the addresses that the loader gives it.",
        |s| s.link.layout.signed_plt = true),
    flag("-z lam-u48", "Mark the output as ready for linear address masking above bit 48, and so above bit 57.",
        |s| s.link.layout.properties.extend([Masking48, Masking57])),
    flag("-z lam-u57", "Mark the output as ready for linear address masking above bit 57.",
        |s| s.link.layout.properties.push(Masking57)),
    value("-z cet-report=none|warning|error", "Name each object that lacks the IBT or the SHSTK property.",
        |s, v| report_missing(s, v, &[MarkedBranches, ShadowStack])),
    value("-z lam-report=none|warning|error", "Name each object that lacks the LAM_U48 or the LAM_U57 property.",
        |s, v| report_missing(s, v, &[Masking48, Masking57])),
    value("-z lam-u48-report=none|warning|error", "Name each object that lacks the LAM_U48 property.",
        |s, v| report_missing(s, v, &[Masking48])),
    value("-z lam-u57-report=none|warning|error", "Name each object that lacks the LAM_U57 property.",
        |s, v| report_missing(s, v, &[Masking57])),
    flag("-z x86-64-baseline", "Mark the output as needing the first level of the x86-64 instruction set.",
        |s| s.link.layout.properties.push(Level(1))),
    flag("-z x86-64-v2", "Mark it as needing the second level.", |s| s.link.layout.properties.push(Level(2))),
    flag("-z x86-64-v3", "Mark it as needing the third level.", |s| s.link.layout.properties.push(Level(3))),
    flag("-z x86-64-v4", "Mark it as needing the fourth level.", |s| s.link.layout.properties.push(Level(4))),
    flag("-z indirect-extern-access", "Mark the output as needing other modules to reach its symbols through their GOT. Implies -z nocopyreloc.",
        |s| {
            s.link.layout.properties.push(IndirectExternAccess);
            s.link.dynamic.no_copy_relocations = true;
        }),
    flag("-z noindirect-extern-access", "Undo -z indirect-extern-access.",
        |s| if s.link.layout.properties.extract_if(.., |property| *property == IndirectExternAccess).count() > 0 {
            s.link.dynamic.no_copy_relocations = false;
        }),
    value("-z start-stop-visibility, -z start_stop_visibility=default|protected|hidden|internal",
        "Choose the visibility of __start_X and __stop_X. Without this option it is protected.",
        |s, v| s.link.symbols.start_stop_visibility = match v.to_str() {
            Some("default") => Visibility::Default,
            Some("protected") => Visibility::Protected,
            _ => Visibility::Hidden,
        }),
    flag("-z start-stop-gc", "Let --gc-sections drop sections X even if __start_X or __stop_X is used.",
        |s| s.link.layout.start_stop_gc = true),
    flag("-z nostart-stop-gc", "Keep sections X if __start_X or __stop_X is used (default).",
        |s| s.link.layout.start_stop_gc = false),

    accepted("-z combreloc, -z nocombreloc", "The loader does not care how dynamic relocations are grouped."),
    accepted("-z nocommon, -z notext-unlikely-segment, -z norewrite-endbr, -z nomemory-seal, -z nolrodata-after-bss, \
              -z noextern-protected-data, -z rela",
        "Sluice writes its output this way in any case."),
    accepted("-z mark-plt, -z nomark-plt", "The marks only let the loader make the PLT faster."),
    accepted("-z bndplt, -z nobndplt", "No processor has Intel MPX any more, and GNU ld ignores these too."),
    accepted("-z sort-thunks, -z nosort-thunks", "The order of thunks does not affect what they do."),
    accepted("-z isa-level-report, -z execute-only-report=LEVEL", "These only choose among another linker's messages."),
    accepted("-z call-nop=PADDING", "The padding of a relaxed call does nothing when it runs."),
    accepted("-z buildd", "This only silences a warning in Debian's gold."),

    refused("-z memory-seal", "adding this property to the output"),
    refused("-z common", "the STT_COMMON symbol type"),
    refused("-z text-unlikely-segment", "a segment of its own for cold code"),
    refused("-z lrodata-after-bss, -z wxneeded", "this change to the layout"),
    refused("-z noreloc-overflow", "relocations that overflow"),
    refused("-z report-relative-reloc", "listing relative relocations"),
    refused("-z rewrite-endbr", "removing unused branch targets"),
    refused("-z retpolineplt, -z hazardplt, -z ifunc-noplt", "this form of PLT"),
    refused("-z rel", "dynamic relocations without addends"),
];

fn report_missing(state: &mut State, level: &OsStr, properties: &[Property]) {
    let missing = &mut state.link.report.cautions.missing;
    missing.retain(|(property, _)| !properties.contains(property));
    let severity = if level == "error" { Severity::Error } else { Severity::Warning };
    missing.extend(properties.iter().filter(|_| level != "none").map(|&property| (property, severity)));
}
