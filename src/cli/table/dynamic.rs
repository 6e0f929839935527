//! Options that leave instructions for the dynamic loader.

use std::path::Path;

use sluice_stages::options::{HashStyle, Input, Interpreter, LoaderFlag};

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::values::{name, small_count};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("-I, --dynamic-linker=FILE", "Have FILE load the program.",
        |s, v| s.link.dynamic.interpreter = Interpreter::Path(v.into())),
    flag("--no-dynamic-linker", "Name no loader, as for a static PIE.",
        |s| s.link.dynamic.interpreter = Interpreter::None),
    value("-h, -soname=NAME", "Set the name under which programs will depend on this library.",
        |s, v| s.link.dynamic.soname = Some(v.into())),
    value("-rpath=DIR", "Have the loader look for libraries in DIR.",
        |s, v| s.link.dynamic.run_paths.push(v.into())),
    value("-rpath-link=DIR", "Look in DIR first for the libraries that shared libraries depend on.",
        |s, v| s.link.search.dependency_folders.push(v.into())),
    value("-R=PATH", "Like --just-symbols if PATH is a file, and otherwise like -rpath.",
        |s, v| match s.link.search.view.locate(Path::new(v)).metadata() {
            Ok(found) if !found.is_dir() => s.link.inputs.push(Input::Symbols(v.into())),
            _ => s.link.dynamic.run_paths.push(v.into()),
        }),
    flag("--enable-new-dtags", "Record the run path as DT_RUNPATH (default).",
        |s| s.link.dynamic.old_tags = false),
    flag("--disable-new-dtags", "Record the run path as DT_RPATH, and flags as the tags that came before DT_FLAGS.",
        |s| s.link.dynamic.old_tags = true),
    value("--hash-style=sysv|gnu|both|none", "Choose the hash tables for dynamic symbols. The default is both.",
        |s, v| s.link.dynamic.hash_style = match v.to_str() {
            Some("sysv") => HashStyle::Sysv,
            Some("gnu") => HashStyle::Gnu,
            Some("none") => HashStyle::None,
            _ => HashStyle::Both,
        }),
    value("-init=SYMBOL", "Call SYMBOL instead of _init on loading.",
        |s, v| s.link.dynamic.init = Some(name(v))),
    value("-fini=SYMBOL", "Call SYMBOL instead of _fini on unloading.",
        |s, v| s.link.dynamic.fini = Some(name(v))),
    value("-F, --filter=LIBRARY", "Have the loader take this library's symbols from LIBRARY.",
        |s, v| s.link.dynamic.filters.push(v.into())),
    value("-f, --auxiliary=LIBRARY", "Have the loader prefer LIBRARY's definitions of this library's symbols.",
        |s, v| s.link.dynamic.auxiliaries.push(v.into())),
    value("--audit=LIBRARY", "Have the loader report to the audit library LIBRARY (DT_AUDIT).",
        |s, v| s.link.dynamic.auditors.push(v.into())),
    value("-P, --depaudit=LIBRARY", "Like --audit, on behalf of the output's dependencies (DT_DEPAUDIT).",
        |s, v| s.link.dynamic.dependency_auditors.push(v.into())),
    flag("-Bgroup", "Mark a library as looking up names only in itself and its dependencies, and allow no undefined ones.",
        |s| {
            s.link.dynamic.flags.push(LoaderFlag::Group);
            (s.link.symbols.allow_undefined, s.link.symbols.allow_shlib_undefined) = (Some(false), Some(false));
        }),
    value("+--pack-dyn-relocs=relr|none", "Like -z pack-relative-relocs, or not. Neither option undoes the other.",
        |s, v| s.packs_relocations = v == "relr"),
    flag("+--use-android-relr-tags", "Give packed relocations the tags and the section type that Android had before version 11.",
        |s| s.link.dynamic.has_android_tags = true),
    flag("+--no-use-android-relr-tags", "Give them the standard ones (default).",
        |s| s.link.dynamic.has_android_tags = false),
    checked("--spare-dynamic-tags=COUNT", "Add COUNT unused entries to .dynamic, for tools that add tags later. The default is 0.",
        |s, v| small_count(v).map(|count| s.link.dynamic.spare_tags = count)),

    accepted("+--apply-dynamic-relocs, +--no-apply-dynamic-relocs",
        "The loader overwrites these fields. As in GNU ld, one with a relative relocation holds its link-time address."),
    accepted("+--hash-bucket-empty-fraction=NUMBER", "Unused room in a table does not affect the loader."),

    refused("+--pack-dyn-relocs=android|android+relr", "Android's relocation formats"),
];
