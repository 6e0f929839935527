//! An object that stands for the command line, so that the names which options bring up are resolved by the
//! same code as any others.

use std::path::Path;

use super::mentions::{Mention, key_and_name};
use crate::context::Link;
use crate::elf::object::ObjectFile;
use crate::elf::{self, ElfFile, Origin, Sym, Unaligned};
use crate::ids::FileId;
use crate::lto::Pass;
use crate::open::{CUSTOMARY_NAMES, Inputs};
use crate::script::{Assignment, Pattern, PatternSet};

pub fn object<'a>(link: &Link<'a>, inputs: &Inputs<'a>) -> &'a ObjectFile<'a> {
    let directives = &inputs.directives;
    let mut symbols = vec![Unaligned(Sym::default())];
    let mut names = vec![0];
    let mut add = |name: &[u8], binding: u8, section: u32| {
        let (st_name, st_info, st_shndx) = (names.len() as u32, binding << 4, section as u16);
        symbols.push(Unaligned(Sym { st_name, st_info, st_shndx, ..Sym::default() }));
        names.extend([name, b"\0"].concat());
    };
    for name in directives.entry(link).into_iter().chain(directives.undefined.iter().map(Vec::as_slice)) {
        add(name, elf::STB_GLOBAL, elf::SHN_UNDEF);
    }
    for name in names_matching_patterns(link, inputs) {
        add(name, elf::STB_GLOBAL, elf::SHN_UNDEF);
    }
    // The value comes later. This keeps archives from being searched for the name.
    let assignments = directives.script.assignments.iter().filter(|assignment| !assignment.provide);
    assignments.filter_map(Assignment::symbol).for_each(|name| add(name, elf::STB_WEAK, elf::SHN_ABS));
    for name in directives.script.certain_formulas().flat_map(|formula| formula.expression.required_symbols())
    {
        add(name, elf::STB_GLOBAL, elf::SHN_UNDEF);
    }
    if !link.is_shared() && !link.options.is_partial() && !directives.script.lays_out {
        CUSTOMARY_NAMES.into_iter().for_each(|name| add(name, elf::STB_WEAK, elf::SHN_UNDEF));
    }
    // Debuggers look for it by name.
    if !link.options.is_partial()
        && (link.options.kind.is_position_independent() || !inputs.libraries.is_empty())
    {
        add(b"_DYNAMIC", elf::STB_WEAK, elf::SHN_UNDEF);
    }
    if let Pass::AfterCompiling(relink) = link.pass {
        // One hidden reference hides the definition too.
        relink.hidden.iter().for_each(|name| add(name, elf::STB_WEAK, elf::SHN_UNDEF));
        symbols
            .iter_mut()
            .rev()
            .take(relink.hidden.len())
            .for_each(|symbol| symbol.0.st_other = elf::STV_HIDDEN);
    }
    &link.arena().copy(&[ObjectFile {
        origin: Origin::file(Path::new("<command line>")),
        elf: ElfFile::default(),
        symbols: link.arena().copy(&symbols),
        symbol_names: link.arena().copy(&names),
        first_global: 1,
        wide_indexes: &[],
        relocation_data: &[],
    }])[0]
}

/// `--undefined-glob`: the matching names that some object or archive member defines.
fn names_matching_patterns<'a>(link: &Link<'a>, inputs: &Inputs<'a>) -> Vec<&'a [u8]> {
    let patterns = &link.options.symbols.undefined_patterns;
    if patterns.is_empty() {
        return Vec::new();
    }
    let (mut names, mut is_listed) = (Vec::new(), vec![false; inputs.files.len()]);
    for archive in &inputs.archives {
        if let (Some(index), Some(last)) = (archive.file.and_then(|file| file.index), archive.runs.last()) {
            names.extend(index.names.split_inclusive(|&byte| byte == 0).take(last.end as usize));
            archive.members.clone().for_each(|member| is_listed[member as usize] = true);
        }
    }
    // A file that cannot be read is reported when the link comes to it.
    let unlisted = (1..inputs.files.len() as u32).map(FileId).filter(|file| !is_listed[file.index()]);
    for file in unlisted.filter_map(|file| super::reader::parse(link, inputs, file).ok()) {
        let definitions =
            file.globals().iter().map(Unaligned::get).filter(|symbol| !Mention::of(symbol).is_reference());
        names.extend(definitions.filter_map(|symbol| file.symbol_names.get(symbol.st_name as usize..)));
    }
    let patterns =
        PatternSet::new(&patterns.iter().map(|text| Pattern::from_option(text)).collect::<Vec<_>>());
    names
        .into_iter()
        .filter_map(key_and_name)
        .map(|(key, _)| key)
        .filter(|key| patterns.matches(key))
        .collect()
}

pub fn is_origin_of(file: &ObjectFile) -> bool {
    file.elf.data.is_empty()
}
