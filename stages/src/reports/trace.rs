//! `--trace`, `-y` and `--warn-common`: which files took part, and what they said about a name.

use std::sync::Arc;

use crate::context::{Cx, Link, Remarks};
use crate::diagnostic::{Place, Problem, Result, Severity};
use crate::elf::{self, Origin};
use crate::ids::{Map, NameId, Set};
use crate::load::Use;
use crate::open::Inputs;
use crate::resolve::Resolved;

pub fn trace_files(_: &Cx, inputs: Arc<Inputs>) -> Result<String> {
    Ok(inputs.paths.iter().map(|path| format!("{}\n", path.display())).collect())
}

pub fn trace_members(_: &Cx, resolved: Arc<Resolved>) -> Result<String> {
    let members =
        resolved.objects.iter().map(|object| object.file.origin).filter(|origin| origin.member.is_some());
    Ok(members.map(|origin| format!("{}\n", Place::from(origin))).collect())
}

pub fn trace_symbols(cx: &Cx, resolved: Arc<Resolved>, remarks: Remarks) -> Result<String> {
    let traced = &cx.options.report.traced_symbols;
    let tell = |place: Place, role, name: &[u8]| {
        remarks
            .send(Problem::Traced { role, symbol: cx.display(name) }.at(place).with_severity(Severity::Note));
    };
    let names: Set<NameId> = traced.iter().filter_map(|name| resolved.find(name)).collect();
    for object in &resolved.objects[1..] {
        for mention in object.mentions.iter().filter(|mention| names.contains(&mention.name())) {
            let role = match mention.usage() {
                Use::Reference | Use::WeakReference => "reference to",
                Use::Definition | Use::WeakDefinition => "definition of",
                Use::Common => "common definition of",
            };
            tell(object.file.origin.into(), role, resolved.name(mention.name()));
        }
    }
    for library in &resolved.libraries {
        let file = &library.file;
        for name in traced {
            if file.find(name, elf::gnu_hash(name), |_| true).is_some() {
                tell(library.path.into(), "definition of", name);
            } else if file.references().any(|index| file.name(index).is_ok_and(|found| found == name)) {
                tell(library.path.into(), "reference to", name);
            }
        }
    }
    Ok(String::new())
}

/// Warns wherever a common symbol meets another of its name, or a real definition.
pub fn warn_of_commons(cx: &Cx, resolved: Arc<Resolved>, remarks: Remarks) -> Result<String> {
    let mut earlier: Map<NameId, (Use, Origin)> = Map::default();
    for object in &resolved.objects {
        let definitions =
            object.mentions.iter().filter(|mention| matches!(mention.usage(), Use::Common | Use::Definition));
        for mention in definitions {
            let this = (mention.usage(), object.file.origin);
            let Some(other) = earlier.get_mut(&mention.name()) else {
                earlier.insert(mention.name(), this);
                continue;
            };
            if let Some(problem) = meeting(cx, resolved.name(mention.name()), other.0, this.0) {
                let note = format!("the other is in {}", Place::from(other.1));
                remarks.send(problem.at(this.1).with_note(note).with_severity(Severity::Warning));
            }
            if other.0 == Use::Common {
                *other = this;
            }
        }
    }
    Ok(String::new())
}

fn meeting(link: &Link, name: &[u8], earlier: Use, later: Use) -> Option<Problem> {
    let name = || link.display(name);
    Some(Problem::Common(match (earlier, later) {
        (Use::Common, Use::Common) => format!("multiple common of {}", name()),
        (Use::Common, _) => format!("definition of {} overriding common", name()),
        (_, Use::Common) => format!("common of {} overridden by definition", name()),
        _ => return None,
    }))
}
