//! Which machine the link is for. Compiler drivers always say, so only a link by hand has to look.

use std::path::Path;

use super::identify::first_elf_file;
use super::search::{Request, Searcher, Wanted};
use crate::context::Link;
use crate::elf;
use crate::options::{Input, Machine};
use crate::target::{Description, describe};

/// The target that `-m` names, or else that of the first ELF file that is named, or else of the first library found.
pub fn choose(link: &Link) -> &'static Description {
    let usual = describe(link.options.machine.unwrap_or(Machine::X86_64));
    if link.options.machine.is_some() {
        return usual;
    }
    // A pipe can be read only once. Whatever is wrong with a file is reported when it is opened for the link.
    let target_of = |path: &Path| {
        let data = first_elf_file(link.store.has_file(path).then(|| link.store.read(path).ok())??)?;
        Description::all().find(|target| elf::is_for(data, target))
    };
    let named = link.options.inputs.iter().find_map(|input| match input {
        Input::File(path, flags) if !flags.binary => target_of(path),
        _ => None,
    });
    let searched = || {
        let searcher = Searcher::new(link, usual);
        link.options.inputs.iter().find_map(|input| {
            let Input::Library(name, flags) = input else { return None };
            let (wanted, static_only) = (Wanted::Library(name), flags.static_only);
            let request = Request { wanted, static_only, whole_archive: false, binary: false };
            searcher.candidates(&request).find_map(|path| target_of(&path))
        })
    };
    named.or_else(searched).unwrap_or(usual)
}
