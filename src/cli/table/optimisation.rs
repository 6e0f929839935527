//! Options that make the output smaller, or change the order of its sections.

use sluice_stages::options::{Folding, Permutation, Shuffle};

use super::{Row, accepted, checked, flag, value};
use crate::cli::values::{name, number, shuffle};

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
    value("-O, +--optimize=LEVEL", "From level 2, let a string that ends another one share its bytes.",
        |s, v| s.link.merge_tails = number(v).is_ok_and(|level| level >= 2)),
    value("+--symbol-ordering-file=FILE", "Put first the sections of the symbols that FILE lists, in that order.",
        |s, v| s.link.order.symbol_list = Some(v.into())),
    flag("+--warn-symbol-ordering", "Warn of listed symbols that cannot be ordered (default).",
        |s| s.link.order.is_quiet = false),
    flag("+--no-warn-symbol-ordering", "Pass over them in silence.",
        |s| s.link.order.is_quiet = true),
    value("+--section-ordering-file=FILE", "Put last the sections whose names or patterns FILE lists, in that order, as gold does.",
        |s, v| s.link.order.section_list = Some(v.into())),
    value("+--call-graph-ordering-file=FILE", "Put callers beside their callees. Each line of FILE is CALLER CALLEE COUNT.",
        |s, v| s.link.order.call_graph = Some(v.into())),
    value("+--call-graph-profile-sort[=none|hfsort|cdsort]", "Do so with the calls that clang has recorded. cdsort means hfsort.",
        |s, v| s.link.order.sort_by_calls = Some(v != "none")),
    flag("+--no-call-graph-profile-sort", "Take no notice of call graphs (default).",
        |s| s.link.order.sort_by_calls = Some(false)),
    value("+--print-symbol-order=FILE", "List in FILE the symbols that a call graph has ordered.",
        |s, v| s.link.order.symbol_order_report = Some(v.into())),
    checked("+--shuffle-sections[=SEED]", "Shuffle the input sections. As PATTERN=SEED, those that match: 0 is a random seed, and -1 reverses them.",
        |s, v| shuffle(v).map(|shuffle| s.link.order.shuffles.push(shuffle))),
    flag("--reorder-data", "Put the most referenced small data where the target's base register, such as gp, reaches it.",
        |s| s.link.order.reorder_data = true),
    flag("--no-reorder-data", "Leave data in the order of the inputs (default).",
        |s| s.link.order.reorder_data = false),
    flag("+--reverse-sections", "Reverse the order of the input sections.",
        |s| s.link.order.shuffles.push(Shuffle { pattern: b"*".into(), permutation: Permutation::Reversed })),

    accepted("+--ignore-function-address-equality", "It permits what --icf=all does in any case."),
    accepted("+--icf-iterations=COUNT", "Sluice compares sections until nothing changes."),
];
