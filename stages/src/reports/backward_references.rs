//! `--warn-backrefs`: the references that GNU ld would not resolve, because only an earlier input defines them.

use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use crate::bind::{Symbols, Traits};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Place, Problem, Result, Severity};
use crate::ids::Map;
use crate::load::Use;
use crate::resolve::Resolved;
use crate::script::{Pattern, PatternSet};

pub fn warn_of_backward_references(
    cx: &Cx,
    resolved: Arc<Resolved>,
    symbols: Arc<Symbols>,
    remarks: Remarks,
) -> Result<String> {
    let excluded: Vec<_> =
        cx.options.report.allowed_backward_references.iter().map(|text| Pattern::from_option(text)).collect();
    let excluded = PatternSet::new(&excluded);
    let mut definers = Map::default();
    for global in symbols
        .globals
        .iter()
        .copied()
        .flatten()
        .filter(|global| resolved.sought_backwards.contains(&global.name))
    {
        let definer: Place = match resolved.import(global.name) {
            _ if global.binding.traits.intersects(Traits::UNDEFINED | Traits::PROVIDED) => continue,
            Some(import) if global.binding.traits.contains(Traits::IMPORTED) => {
                resolved.libraries[import.library.index()].path.into()
            }
            _ => resolved.object(global.owner.object).file.origin.into(),
        };
        if !excluded.matches(definer.file.as_os_str().as_bytes())
            && !excluded.matches(definer.to_string().as_bytes())
        {
            definers.insert(global.name, definer);
        }
    }
    for object in &resolved.objects {
        for mention in object.mentions.iter().filter(|mention| mention.usage() == Use::Reference) {
            let Some(definer) = definers.remove(&mention.name()) else { continue };
            let warning =
                Problem::BackwardReference(cx.display(resolved.name(mention.name()))).at(object.file.origin);
            let note = format!("defined in {definer}, which GNU ld would need later on the command line");
            remarks.send(warning.with_note(note).with_severity(Severity::Warning));
        }
    }
    Ok(String::new())
}
