//! `--write-gc-stats`: how much code was compiled only to be left out, by input.

use std::cmp::Reverse;
use std::sync::Arc;

use sluice_graphs::render::printable;

use crate::classify::{Role, Sections};
use crate::context::Cx;
use crate::diagnostic::{Place, Result};
use crate::mark::Live;
use crate::resolve::{Object, Resolved};

pub fn write_collection_statistics<'a>(
    cx: &Cx,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    live: Arc<Live<'a>>,
) -> Result<String> {
    let Some(path) = &cx.options.report.collection_statistics else { return Ok(String::new()) };
    let measure = |object: &Object| {
        let views = (0..sections.of(object).len() as u32)
            .map(|index| sections.view(&resolved, object.section(index)));
        let code = views.filter(|view| view.section.role == Role::Plain && view.is_code());
        code.fold((0u64, 0u64), |(dropped, all), view| {
            let (size, is_live) = (view.header().sh_size, live.has(view.id, view.section));
            (dropped.saturating_add(if is_live { 0 } else { size }), all.saturating_add(size))
        })
    };
    let mut rows: Vec<_> =
        resolved.objects.iter().map(|object| (measure(object), object.file.origin)).collect();
    rows.sort_by_key(|&((dropped, _), _)| Reverse(dropped));

    let (dropped, all) = rows
        .iter()
        .fold((0, 0), |sum, &((dropped, all), _)| (sum.0 + u128::from(dropped), sum.1 + u128::from(all)));
    let mut text = format!("Discarded {dropped} of {all} bytes of executable code\n");
    for &((dropped, all), origin) in rows.iter().take_while(|((dropped, _), _)| *dropped > 0) {
        text += &format!("{dropped:12} of {all:<12} {}\n", printable(&Place::from(origin).to_string()));
    }
    super::deliver(cx, path, text)
}
