//! Options that make the output smaller, or change the order of its sections.

use sluice_stages::options::Folding;

use super::{Row, accepted, flag, value};
use crate::cli::values::name;

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("+--icf=all|safe|none", "Keep one copy of identical functions: of all, of those whose address is never compared, or of none (default).",
        |s, v| s.link.fold.mode = (v != "none").then(|| if v == "all" { Folding::All } else { Folding::Safe })),
    flag("+--no-icf", "Fold nothing (default).",
        |s| s.link.fold.mode = None),
    value("+--keep-unique=SYMBOL", "Do not fold the section that defines SYMBOL.",
        |s, v| s.link.fold.keep_unique.push(name(v))),
    flag("+--ignore-data-address-equality", "With --icf=all, also fold constants whose address may be compared.",
        |s| s.link.fold.ignore_data_addresses = true),
    flag("+--print-icf-sections", "List the folded sections on standard output.",
        |s| s.link.fold.print = true),
    flag("+--no-print-icf-sections", "Do not list them (default).",
        |s| s.link.fold.print = false),

    accepted("+--ignore-function-address-equality", "It permits what --icf=all does in any case."),
    accepted("+--icf-iterations=COUNT", "Sluice compares sections until nothing changes."),
];
