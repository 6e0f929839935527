//! Warnings and errors that distributions ask for, so that a build cannot lose a protection unnoticed.

use std::sync::Arc;

use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::elf::{PF_W, PF_X, PT_LOAD};
use crate::ids::{ObjectId, Set};
use crate::locate::Image;
use crate::options::Property;
use crate::synthetic::notes::bits_of;

pub fn check_protections<'a>(cx: &Cx<'_, 'a>, image: Arc<Image<'_, 'a>>, remarks: Remarks) -> Result<String> {
    let (options, asked) = (cx.options, &cx.options.report.cautions);
    let severity = |is_error| if is_error { Severity::Error } else { Severity::Warning };
    let mut found: Vec<Diagnostic> = Vec::new();
    for &(property, severity) in asked
        .missing
        .iter()
        .filter(|(property, _)| asked.despite_forcing || !options.layout.forces(*property))
    {
        found.extend(lacking(&image, property).map(|missing| missing.with_severity(severity)));
    }
    if asked.stack_option
        && options.layout.executable_stack == Some(true)
        && !options.report.no_warn_executable_stack
    {
        let problem = Problem::Unprotected("-z execstack makes the stack executable".into());
        found.push(Diagnostic::from(problem).with_severity(severity(asked.stack_is_error)));
    }
    let segments = image.layout.segments.iter().map(|segment| segment.header);
    let mut loaded = segments.filter(|header| header.p_type == PT_LOAD);
    if asked.checks_segments()
        && let Some(header) = loaded.find(|header| !header.p_flags & (PF_W | PF_X) == 0)
    {
        let problem = Problem::Unprotected(format!(
            "the segment at {:#x} is both writable and executable",
            header.p_vaddr
        ));
        found.push(Diagnostic::from(problem).with_severity(severity(asked.segment_is_error)));
    }
    let (errors, warnings): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|found| found.severity == Severity::Error);
    warnings.into_iter().for_each(|warning| remarks.send(warning));
    Errors(errors).into_result().map(|()| String::new())
}

/// The output has a protection only if every object has it. These are the ones that do not.
fn lacking<'i>(image: &'i Image, property: Property) -> impl Iterator<Item = Diagnostic> + 'i {
    let resolved = &image.resolved;
    let wanted = bits_of(resolved.target, property);
    let marked = image.sections.findings.properties.iter();
    let having: Set<ObjectId> = marked
        .filter(|(kind, _, value)| {
            wanted.is_some_and(|(wanted, bits)| *kind == wanted && *value as u32 & bits == bits)
        })
        .map(|&(_, object, _)| object)
        .collect();
    // An object that the linker made up has no sections.
    let objects = resolved.objects.iter().filter(move |object| {
        wanted.is_some() && object.file.elf.headers.len() > 1 && !having.contains(&object.id)
    });
    objects.map(move |object| {
        Problem::Unprotected(format!("missing the {property} property")).at(object.file.origin)
    })
}

/// Every linker passes over a keyword of `-z` that it does not know, so builds carry those of other systems.
pub fn warn_of_keywords(cx: &Cx, remarks: Remarks) -> Result<String> {
    for complaint in &cx.options.report.unknown_keywords {
        remarks.send(Diagnostic::from(Problem::Ignored(complaint.clone())).with_severity(Severity::Warning));
    }
    Ok(String::new())
}
