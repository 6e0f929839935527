//! Options that choose the kind of output, what goes into it, and where.

use sluice_stages::options::{OutputKind, Strip};

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::values::{build_id, hexadecimal, number, package_metadata};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("-o, --output=FILE", "Write the output to FILE instead of a.out.",
        |s, v| s.link.output = Some(v.into())),
    flag("-shared, -Bshareable", "Make a shared library.",
        |s| s.link.kind = OutputKind::Shared),
    flag("-pie, --pic-executable", "Make a position-independent executable.",
        |s| s.link.kind = OutputKind::Pie),
    flag("-no-pie, +--no-pic-executable", "Make an executable at a fixed address (default).",
        |s| s.link.kind = OutputKind::Executable),
    flag("--gc-sections", "Leave out the sections that nothing refers to.",
        |s| s.link.gc_sections = true),
    flag("--no-gc-sections", "Keep unreferenced sections (default).",
        |s| s.link.gc_sections = false),
    flag("--relax", "Turn loads from the GOT into direct references where possible (default).",
        |s| s.link.no_relax = false),
    flag("--no-relax", "Leave loads from the GOT as they are.",
        |s| s.link.no_relax = true),
    flag("--eh-frame-hdr", "Add the table in which unwinders look up a function.",
        |s| s.link.eh_frame_hdr = true),
    flag("--no-eh-frame-hdr", "Add no such table (default).",
        |s| s.link.eh_frame_hdr = false),
    checked("--build-id[=STYLE]", "Add a build id: fast (if no style is given), md5, sha1, sha256, uuid, 0xHEX or none.",
        |s, v| build_id(v).map(|id| s.link.build_id = id)),
    flag("+--no-build-id", "Add no build id (default).",
        |s| s.link.build_id = None),
    checked("--package-metadata[=JSON]", "Put JSON in .note.package. It may have %XX escapes, and GNU ld's such as %[comma].",
        |s, v| package_metadata(v).map(|json| s.link.package_metadata = json)),
    flag("-s, --strip-all", "Leave out the symbol table and debug information.",
        |s| s.link.strip = Strip::All),
    flag("-S, --strip-debug", "Leave out debug information.",
        |s| s.link.strip = Strip::Debug),
    checked("+--image-base=ADDRESS", "Start the first segment at ADDRESS.",
        |s, v| number(v).map(|address| s.link.layout.image_base = Some(address))),
    checked("-Ttext-segment=HEX", "Like --image-base, but the address is hexadecimal even without 0x.",
        |s, v| hexadecimal(v).map(|address| s.link.layout.image_base = Some(address))),

    accepted("-O, +--optimize=LEVEL", "The level trades link time for size and never changes behaviour."),
    accepted("--sort-common[=ascending|descending]", "The order of common symbols changes only the padding between them."),
    accepted("--compress-debug-sections=none", "Debug sections are written uncompressed."),
    accepted("--oformat=elf64-x86-64|elf", "The output is always ELF."),
    accepted("--orphan-handling=place", "A section that no rule names is always placed."),
    accepted("+--call-graph-profile-sort=none", "Sections stay in input order."),
    accepted("--no-omagic, +--no-nmagic, +--no-execute-only, +--no-xosegment, +--no-gdb-index, +--no-debug-names, \
              +--no-separate-debug-file, +--no-incremental, +--no-call-graph-profile-sort, +--no-branch-to-branch, \
              +--no-optimize-bb-jumps, +--no-text-reorder, +--ctors-in-init-array, --no-ctf-variables",
        "Sluice writes its output this way in any case."),
    accepted("--check-sections, --no-check-sections", "Sluice never lays out sections that overlap."),
    accepted("+--rosegment, +--no-rosegment", "Whether constants share a segment with code is decided by -z separate-code."),
    accepted("+--branch-to-branch, +--optimize-bb-jumps, +--text-reorder, --traditional-format, +--strip-lto-sections, \
              --ld-generated-unwind-info, --no-ld-generated-unwind-info",
        "These allow or forbid an optimisation that a program cannot rely on."),
    accepted("-d, -dc, -dp, +--define-common, --force-group-allocation", "These matter only for relocatable output."),
    accepted("+--build-id-chunk-size-for-treehash, +--build-id-min-file-size-for-treehash=SIZE",
        "These tune how gold computes a build id."),
    accepted("-g, -p, -Qy, -qmagic", "GNU linkers ignore these too."),
    accepted("-assert, -fuse-ld=VALUE", "GNU linkers ignore these and their values too."),
    checked("-G, --gpsize=SIZE", "Ignored once SIZE is seen to be a number: x86-64 has no small-data section.",
        |_, v| number(v).map(drop)),

    refused("-r, -i, --relocatable, -Ur", "relocatable output"),
    refused("--task-link=SYMBOL", "relocatable output"),
    refused("-q, --emit-relocs", "keeping relocations in the output"),
    refused("--gc-keep-exported", "making every global symbol a root of --gc-sections"),
    refused("--compress-debug-sections=zlib|zlib-gnu|zlib-gabi|zstd", "compressing sections"),
    refused("+--compress-sections=RULE", "compressing sections"),
    refused("+--gdb-index, +--debug-names", "indexing debug information"),
    refused("+--separate-debug-file[=FILE]", "writing debug information to a file of its own"),
    refused("+--strip-debug-non-line, +--strip-debug-gdb", "leaving out part of the debug information"),
    refused("--ctf-variables, --ctf-share-types[=VALUE]", "merging CTF type information"),
    refused("--oformat=FORMAT", "output in formats other than 64-bit x86 ELF"),
    refused("-n, --nmagic, -N, --omagic", "segments that are not aligned to pages"),
    refused("+--execute-only, +--xosegment", "code that cannot be read"),
    refused("--section-start, -Ttext, -Tdata, -Tbss, -Trodata-segment, -Tldata-segment, +--rosegment-gap=ADDRESS",
        "placing a section or a later segment at a given address"),
    refused("--orphan-handling=warn|error|discard", "special handling of sections that no rule names"),
    refused("--enable-non-contiguous-regions, --enable-non-contiguous-regions-warnings, --print-memory-usage",
        "memory regions"),
    refused("--unique, --split-by-file, --split-by-reloc[=VALUE]", "splitting output sections"),
    refused("--sort-section, +--symbol-ordering-file, +--section-ordering-file, +--call-graph-ordering-file, \
             +--call-graph-profile-sort, +--print-symbol-order, +--bp-compression-sort, +--bp-startup-sort, \
             +--irpgo-profile, +--randomize-section-padding=VALUE", "reordering sections"),
    refused("+--shuffle-sections, +--reverse-sections, +--bp-compression-sort-startup-functions, \
             +--verbose-bp-section-orderer[=VALUE]", "reordering sections"),
    refused("+--no-ctors-in-init-array", "keeping .ctors apart from .init_array"),
    refused("+--spare-program-headers=COUNT", "reserving program headers"),
    refused("--noinhibit-exec", "writing an output in spite of errors"),
    refused("--force-exe-suffix", "adding .exe to the name of the output"),
    refused("+--incremental, +--incremental-full, +--incremental-update, +--incremental-changed, +--incremental-unchanged, \
             +--incremental-unknown, +--incremental-startup-unchanged, +--incremental-base, +--incremental-patch[=VALUE]",
        "incremental linking"),
];
