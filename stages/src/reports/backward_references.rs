//! `--warn-backrefs`: the references that GNU ld would not resolve, because only an earlier input defines them.

use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use crate::bind::{Symbols, Traits};
use crate::context::{Cx, Link, Remarks};
use crate::diagnostic::{Diagnostic, Place, Problem, Result, Severity};
use crate::elf::Origin;
use crate::ids::NameId;
use crate::load::Use;
use crate::resolve::Resolved;
use crate::script::{Pattern, PatternSet};

pub fn warn_of_backward_references(
    cx: &Cx,
    resolved: Arc<Resolved>,
    symbols: Arc<Symbols>,
    remarks: Remarks,
) -> Result<String> {
    list_backward_references(cx, &resolved, &symbols).into_iter().for_each(|warning| remarks.send(warning));
    Ok(String::new())
}

/// A warning for each name, at the first object that uses it, or else at the first library.
pub fn list_backward_references(link: &Link, resolved: &Resolved, symbols: &Symbols) -> Vec<Diagnostic> {
    if !link.options.report.warn_backward_references || !link.reach_back {
        return Vec::new();
    }
    let allowed = link.options.report.allowed_backward_references.iter();
    let allowed = PatternSet::new(&allowed.map(|text| Pattern::from_option(text)).collect::<Vec<_>>());
    let definer = |name: NameId| -> Option<Place> {
        match symbols.defined(resolved, resolved.name(name)) {
            Some(_) if symbols.binding(name).traits.contains(Traits::PROVIDED) => None,
            Some(_) => Some(resolved.object(symbols.owner(name).object).file.origin.into()),
            None => Some(resolved.libraries[resolved.import(name)?.library.index()].path.into()),
        }
    };
    let of_objects = resolved.objects.iter().flat_map(|object| {
        let references = object.mentions.iter().filter(|mention| mention.usage() == Use::Reference);
        references.map(|mention| (mention.name(), object.file.origin))
    });
    let of_libraries = resolved.needed.iter().map(|id| &resolved.libraries[id.index()]).flat_map(|library| {
        let wants = library.file.wants().flatten().filter_map(|name| resolved.find(name));
        wants.map(|name| (name, Origin::file(library.path)))
    });
    let mut unreported = resolved.sought_backwards.clone();
    let firsts = of_objects.chain(of_libraries).filter(|(name, _)| unreported.remove(name));
    let warnings = firsts.filter_map(|(name, user)| {
        let definer = definer(name)?;
        let is_allowed = allowed.matches(definer.file.as_os_str().as_bytes())
            || allowed.matches(definer.to_string().as_bytes());
        let warning = Problem::BackwardReference(link.display(resolved.name(name))).at(user);
        let note = format!("defined in {definer}, which GNU ld would need later on the command line");
        (!is_allowed).then(|| warning.with_note(note).with_severity(Severity::Warning))
    });
    warnings.collect()
}
