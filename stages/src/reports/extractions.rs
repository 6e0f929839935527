//! `--why-extract`: the reference for which each archive member was linked, in lld's format.

use std::sync::Arc;

use crate::context::Cx;
use crate::diagnostic::Result;
use crate::lto::Pass;
use crate::resolve::{Resolved, list_extractions};

pub fn explain_extractions(cx: &Cx, resolved: Arc<Resolved>) -> Result<String> {
    let Some(path) = &cx.options.report.why_extract else { return Ok(String::new()) };
    let earlier = if let Pass::AfterCompiling(relink) = cx.pass { &relink.extractions[..] } else { "" };
    super::deliver(
        cx,
        path,
        format!("reference\textracted\tsymbol\n{earlier}{}", list_extractions(cx, &resolved)),
    )
}
