//! `NOCROSSREFS`: output sections that must not refer to each other, because they are never in memory together.

use super::Image;
use crate::context::Cx;
use crate::diagnostic::{Errors, Problem, Result, all, text};
use crate::elf::RelocationInfo;
use crate::gather::Member;
use crate::ids::Referent;
use crate::layout::Source;
use crate::script::CrossReferenceBan;

pub fn check(cx: &Cx, image: &Image, bans: &[CrossReferenceBan]) -> Result<()> {
    let outputs = &image.layout.outputs;
    let banned_from = |from: &[u8]| -> Vec<&[u8]> {
        let bans = bans.iter().filter(|ban| ban.sections.iter().any(|name| name == from));
        let targets =
            bans.flat_map(|ban| &ban.sections[..if ban.only_to_first { 1 } else { ban.sections.len() }]);
        targets.map(Vec::as_slice).filter(|&to| to != from).collect()
    };
    let banned: Vec<Vec<&[u8]>> = outputs.iter().map(|output| banned_from(output.name)).collect();
    let suspects = outputs.iter().zip(&banned).filter(|(_, banned)| !banned.is_empty());
    let runs = suspects.flat_map(|(output, banned)| {
        output.parts.iter().filter_map(move |part| match part.source {
            Source::Inputs(members) => Some((output.name, banned, members)),
            _ => None,
        })
    });
    let checked = cx.for_each("check cross references", runs, |(from, banned, members)| {
        all(members.iter().map(|member| check_member(image, member, from, banned)))
    });
    all(checked).map(drop)
}

fn check_member(image: &Image, member: &Member, from: &[u8], banned: &[&[u8]]) -> Result<()> {
    let view = image.sections.view(&image.resolved, member.section);
    let mut errors = Errors::default();
    for entry in view.relocations()?.iter().map(|entry| entry.get()) {
        let referent =
            view.object.referent(entry.symbol()).map_err(|cause| view.object.file.malformed(cause))?;
        let target = image.layout.outputs.get(image.definition_of(referent)?.output as usize);
        if let Some(to) = target.map(|output| output.name).filter(|name| banned.contains(name)) {
            let symbol = image.link.display(match referent {
                Referent::Global(name) => image.resolved.name(name),
                Referent::Local(_) => view.object.file.symbol_name(entry.symbol()).unwrap_or_default(),
            });
            let message =
                format!("prohibited cross reference from {} to {symbol} in {}", text(from), text(to));
            errors.0.push(Problem::Conflict(message).at(view.place(Some(entry.r_offset))));
        }
    }
    errors.into_result()
}
