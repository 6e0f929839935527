//! Options that decide what Sluice says about a link.

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::values::{count, name, network_file};
use crate::cli::{Color, DiagnosticsFormat};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    flag("--demangle[=STYLE]", "Show C++ and Rust names as in the source (default). The style is detected.",
        |s| s.link.report.no_demangle = false),
    flag("--no-demangle", "Show names as they are in the symbol table.",
        |s| s.link.report.no_demangle = true),
    flag("--fatal-warnings", "Fail if there is a warning.",
        |s| s.link.report.fatal_warnings = true),
    flag("--no-fatal-warnings", "Succeed in spite of warnings (default).",
        |s| s.link.report.fatal_warnings = false),
    flag("-w, --no-warnings", "Print no warnings, and do not fail because of them.",
        |s| s.driver.no_warnings = true),
    checked("+--error-limit=COUNT", "Report at most COUNT errors, or all of them if it is 0. The default is 20.",
        |s, v| count(v).map(|limit| s.link.report.error_limit = Some(limit))),
    flag("--print-gc-sections", "List the sections that --gc-sections leaves out.",
        |s| s.link.report.print_gc_sections = true),
    flag("--no-print-gc-sections", "Do not list them (default).",
        |s| s.link.report.print_gc_sections = false),
    value("+--why-live=GLOB", "Print a shortest chain of references from a root to each symbol whose mangled or demangled name matches.",
        |s, v| s.link.report.liveness.why_live.push(name(v))),
    value("+--why-extract=FILE", "Write to FILE the reference for which each archive member was linked. - is standard output.",
        |s, v| s.link.report.why_extract = Some(v.into())),
    value("+--size-report=FILE", "Write own and retained sizes by symbol, object and library: .json, an .html treemap, or else text. - is standard output.",
        |s, v| s.link.report.liveness.size_report = Some(v.into())),
    checked("+--dump-gc-graph=FILE", "Write the graph of sections and references, as .dot, .graphml or .json.",
        |s, v| network_file(v).map(|file| s.link.report.liveness.graph_file = Some(file))),
    value("+--gc-graph-around=GLOB", "Cut that graph down to the matching symbols, what leads to them and what they lead to.",
        |s, v| s.link.report.liveness.graph_around.push(name(v))),
    checked("+--gc-graph-radius=COUNT", "Follow at most COUNT edges from those symbols. The default is 1.",
        |s, v| count(v).map(|radius| s.link.report.liveness.graph_radius = Some(radius))),
    value("-Map=FILE", "Write a map of sections and symbols to FILE. A folder gets OUTPUT.map, % stands for the output, and - for standard output.",
        |s, v| s.link.report.map = Some(v.into())),
    flag("-M, --print-map", "Print the map.",
        |s| s.link.report.map = Some("-".into())),
    flag("--cref", "List the files that define and use each global name, after the map or on standard output.",
        |s| s.link.report.cross_references = true),
    flag("+--no-cref", "Do not list them (default).",
        |s| s.link.report.cross_references = false),
    flag("-t, --trace", "Print each file that is opened. Given twice, also each archive member that is linked.",
        |s| s.link.report.trace += 1),
    value("-y, --trace-symbol=SYMBOL", "Name each linked object and each library that defines or uses SYMBOL.",
        |s, v| s.link.report.traced_symbols.push(name(v))),
    flag("--warn-common", "Warn when a common symbol meets another of its name, or a definition in an object.",
        |s| s.link.report.warn_common = true),
    flag("+--no-warn-common", "Do not warn of that (default).",
        |s| s.link.report.warn_common = false),
    flag("+--warn-backrefs", "Warn when the link needs a definition from an archive that comes before its use.",
        |s| s.link.report.warn_backward_references = true),
    flag("+--no-warn-backrefs", "Take such definitions silently (default).",
        |s| s.link.report.warn_backward_references = false),
    value("+--warn-backrefs-exclude=PATTERN", "Do not warn if the archive or its member matches PATTERN.",
        |s, v| s.link.report.allowed_backward_references.push(name(v))),
    value("--dependency-file=FILE", "Write to FILE a rule for make or ninja that names every file read.",
        |s, v| s.link.report.dependency_file = Some(v.into())),
    flag("--warn-execstack", "Warn when an object makes the stack executable (default).",
        |s| s.link.report.no_warn_executable_stack = false),
    flag("--no-warn-execstack", "Do not warn about an executable stack.",
        |s| s.link.report.no_warn_executable_stack = true),
    value("+--color-diagnostics[=auto|always|never]", "Colour messages. By default, only on a terminal and without NO_COLOR.",
        |s, v| s.driver.color = match v.to_str() {
            Some("auto") => Color::Auto,
            Some("never") => Color::Never,
            _ => Color::Always,
        }),
    flag("+--no-color-diagnostics", "Never colour messages.",
        |s| s.driver.color = Color::Never),
    value("+--diagnostics-format=text|json", "Print messages as text (default), or as one JSON object to a line.",
        |s, v| s.driver.format = if v == "json" { DiagnosticsFormat::Json } else { DiagnosticsFormat::Text }),

    accepted("--warn-constructors, +--no-warn-constructors, --warn-once, \
              --warn-rwx-segments, --no-warn-rwx-segments, --warn-section-align, --warn-alternate-em, --warn-textrel, \
              --warn-shared-textrel, +--no-warn-shared-textrel, +--warn-ifunc-textrel, +--no-warn-ifunc-textrel, \
              +--warn-drop-version, +--no-warn-drop-version, --no-warn-mismatch, \
              +--warn-search-mismatch, --no-warn-search-mismatch, \
              +--detect-odr-violations, +--no-detect-odr-violations, +--no-error-execstack, +--no-error-rwx-segments, \
              +--vs-diagnostics",
        "These only choose among another linker's messages."),
    accepted("+--debug=VALUE", "This only filters another linker's messages."),
    accepted("--print-map-discarded, --no-print-map-discarded, +--print-map-locals, +--no-print-map-locals",
        "These choose among the parts of GNU ld's map."),

    refused("+--print-archive-stats, +--print-symbol-counts=VALUE",
        "these reports on archives and symbols"),
    refused("+--reproduce, +--repro[=FILE]", "archiving the inputs of a link"),
    refused("--error-handling-script=FILE", "running a script on errors"),
    refused("+--error-execstack, +--error-rwx-segments", "turning a single warning into an error"),
    refused("--print-output-format, --print-sysroot", "queries about its configuration"),
];
