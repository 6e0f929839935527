//! Options about the run itself. None of them changes a byte of the output.

use std::num::NonZeroUsize;

use sluice_stages::options::Machine;

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::error::Objection;
use crate::cli::values::{graph_file, parsed, thread_count};
use crate::cli::{Banner, Request};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    flag("--help, --target-help", "Print the options and exit.",
        |s| s.request = Some(Request::Help)),
    flag("--version", "Print the version and exit.",
        |s| s.request = Some(Request::Version(Banner::Version))),
    flag("--verbose[=LEVEL]", "Like -v, and print the default linker script unless -T is given.",
        |s| (s.driver.banner, s.driver.default_script) = (Some(Banner::Version), Some(String::new()))),
    flag("-v", "Print the version, then link if there are inputs.",
        |s| s.driver.banner = Some(Banner::Version)),
    flag("-V", "Like -v, and list the supported machines.",
        |s| s.driver.banner = Some(Banner::WithEmulations)),
    checked("+--run=COMMAND", "As the first option: run COMMAND and the arguments after it, with Sluice as the linker of every compiler.",
        |_, _| Err(Objection::Misplaced("must come first, followed by a space and the command"))),
    flag("+--print-ld-dir", "Print a folder in which ld is Sluice, for the -B option of gcc and clang, and exit.",
        |s| s.request = Some(Request::LdDir)),
    flag("--print-sysroot", "Print the sysroot, if one is set before this option, and exit.",
        |s| s.request = Some(Request::Line(s.link.search.sysroot.take().unwrap_or_default().into()))),
    flag("--print-output-format", "Print the name of the output's format, as objcopy knows it, for any -m before this option, and exit.",
        |s| s.request = Some(Request::Line(s.link.machine.unwrap_or(Machine::X86_64).format_name().into()))),
    flag("+--print-man-page", "Print the man page and exit.",
        |s| s.request = Some(Request::ManPage)),
    checked("+--print-completions=bash|zsh|fish|elvish|powershell", "Print a completion script for this shell and exit.",
        |s, v| parsed(v).map(|shell| s.request = Some(Request::Completions(shell)))),

    checked("+--threads[=COUNT]", "Use at most COUNT threads. The default is one for each available processor.",
        |s, v| thread_count(v).map(|count| s.driver.threads = count)),
    checked("+--thread-count=COUNT", "Like --threads=COUNT.",
        |s, v| thread_count(v).map(|count| s.driver.threads = count)),
    flag("+--no-threads", "Use one thread.",
        |s| s.driver.threads = Some(NonZeroUsize::MIN)),
    checked("+--schedule=POLICY", "Choose how tasks are ordered: stealing, fifo, critical-path[:FILE], random:SEED or replay:FILE.",
        |s, v| parsed(v).map(|schedule| s.driver.schedule = schedule)),
    checked("+--dump-dag[=FILE]", "Write the task graph that ran, in the format that FILE's extension names. Without FILE, write OUTPUT.html and print its path.",
        |s, v| graph_file(v).map(|path| s.driver.dump_dag = Some(path))),
    value("+--time-trace[=FILE]", "Write a trace that Perfetto opens. The default is OUTPUT.time-trace.",
        |s, v| s.driver.time_trace = Some(v.into())),
    value("+--time-trace-file=FILE", "Like --time-trace=FILE.",
        |s, v| s.driver.time_trace = Some(v.into())),
    flag("--stats, +--perf, +--time", "Print what each phase cost.",
        |s| s.driver.stats = true),
    flag("+--no-stats", "Do not print that (default).",
        |s| s.driver.stats = false),
    flag("+--fork", "After a large link, free memory and the old output in a helper process (default).",
        |s| s.driver.no_fork = false),
    flag("+--no-fork", "Leave no helper process behind.",
        |s| s.driver.no_fork = true),

    accepted("--no-keep-memory, --reduce-memory-overheads, --map-whole-files, --no-map-whole-files, +--keep-files-mapped, \
              +--no-keep-files-mapped, +--mmap-output-file, +--no-mmap-output-file, +--posix-fallocate, \
              +--no-posix-fallocate, +--preread-archive-symbols, +--quick-exit, +--no-quick-exit, +--detach, +--no-detach, \
              +--fallocate-output-file, +--no-fallocate-output-file, +--madvise-huge-pages, +--no-madvise-huge-pages, \
              +--update-in-place, +--no-update-in-place, +--prepopulate-maps",
        "These tune how another linker uses memory and files."),
    accepted("--hash-size, --max-cache-size, +--thread-count-initial, +--thread-count-middle, +--thread-count-final, \
              +--time-trace-granularity=NUMBER",
        "These size another linker's tables, threads and traces."),
    accepted("+--validate-output", "This has wild check its own work."),

    refused("+--write-layout, +--write-trace, +--debug-fuel, +--wild-experiments[=VALUE]", "the aids for debugging wild"),
];
