//! `--dependent-libraries`: the libraries that objects ask for with `#pragma comment(lib, ...)`.
//!
//! Which objects are linked is known only after the libraries have been searched. So a request that is not on the
//! command line ends the link, which runs again with it.

use std::path::Path;

use crate::context::Link;
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, text};
use crate::options::{Input, Options};
use crate::resolve::Resolved;

pub const SHT_LLVM_DEPENDENT_LIBRARIES: u32 = 0x6fff_4c04;

pub fn check(link: &Link, resolved: &Resolved) -> Result<()> {
    let mut errors = Errors::default();
    for file in resolved.objects.iter().map(|object| object.file) {
        let headers = file.elf.headers.iter().map(|header| header.get());
        for header in headers.filter(|header| header.sh_type == SHT_LLVM_DEPENDENT_LIBRARIES) {
            let names = file.elf.contents(&header).map_err(|cause| file.malformed(cause))?;
            let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(text);
            let missing = names.filter(|name| !is_named(link.options, name));
            errors.0.extend(missing.map(|name| Problem::NeedsLibrary(name).at(file.origin)));
        }
    }
    errors.into_result()
}

/// The options for another attempt, if these messages ask for libraries.
pub fn with_requested_libraries(options: &Options, diagnostics: &[Diagnostic]) -> Option<Options> {
    let mut more: Option<Options> = None;
    for diagnostic in diagnostics {
        if let Problem::NeedsLibrary(name) = &diagnostic.problem
            && !is_named(more.as_ref().unwrap_or(options), name)
        {
            more.get_or_insert_with(|| options.clone()).inputs.push(input_for(options, name));
        }
    }
    more
}

/// A request is what `-l` takes, the whole name of a file on the search path, or a path.
fn input_for(options: &Options, name: &str) -> Input {
    let flags = options.flags_for_late_library();
    match Path::new(name).extension() {
        _ if name.contains('/') => Input::File(name.into(), flags),
        Some(end) if end == "a" || end == "so" => Input::Library(format!(":{name}").into(), flags),
        _ => Input::Library(name.into(), flags),
    }
}

fn is_named(options: &Options, name: &str) -> bool {
    let wanted = input_for(options, name);
    options.inputs.iter().any(|input| match (input, &wanted) {
        (Input::File(one, _), Input::File(other, _)) => one == other,
        (Input::Library(one, _), Input::Library(other, _)) => one == other,
        _ => false,
    })
}
