//! Options that name inputs, find them, or change how the following ones are read.

use sluice_stages::options::{Input, Remapping};

use super::{Row, accepted, checked, flag, refused, value};
use crate::cli::values::{is_elf_format, name, rule};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("-l, --library=NAME", "Link libNAME.so or libNAME.a from the search path. :FILE names the file exactly.",
        |s, v| s.link.inputs.push(Input::Library(v.into(), s.flags))),
    value("-L, --library-path=DIR", "Add DIR to the search path. A leading = or $SYSROOT stands for the sysroot.",
        |s, v| s.link.search.folders.push(v.into())),
    value("--sysroot=DIR", "Treat DIR as the root of the system that the output is for.",
        |s, v| s.link.search.sysroot = (!v.is_empty()).then(|| v.into())),
    value("+--chroot=DIR", "Read each input that has an absolute path from under DIR.",
        |s, v| s.link.search.view.root = Some(v.into())),
    value("+--input-directory=DIR", "Read each input that has a relative path from DIR, before --chroot applies.",
        |s, v| s.link.search.view.folder = Some(v.into())),
    flag("-nostdlib", "Search only the folders that the command line names.",
        |s| s.link.search.no_default_folders = true),
    value("--just-symbols=FILE", "Define the global symbols of FILE at the addresses that they have there, and link nothing of it.",
        |s, v| s.link.inputs.push(Input::Symbols(v.into()))),
    value("-T, --script=FILE", "Read the linker script FILE.",
        |s, v| s.link.inputs.push(Input::Script(v.into(), s.flags))),
    checked("+--remap-inputs=PATTERN=FILE", "Read FILE in place of each input whose path matches. /dev/null leaves the input out.",
        |s, v| rule(v, |_| Ok(())).map(|_| s.link.search.remappings.push(Remapping::Rule(name(v))))),
    value("+--remap-inputs-file=FILE", "Apply --remap-inputs to each line of FILE. # starts a comment.",
        |s, v| s.link.search.remappings.push(Remapping::List(v.into()))),
    value("-m=EMULATION", "Link for this machine; -V lists them. By default LDEMULATION decides, or else the first input.",
        |s, v| s.choose_machine("-m ", v)),
    flag("+--fortran-common", "Link an archive member that initialises a common symbol (default).",
        |s| s.link.symbols.commons_take_no_members = false),
    flag("+--no-fortran-common", "Link no archive member for a common symbol.",
        |s| s.link.symbols.commons_take_no_members = true),

    flag("+--fix-cortex-a53-843419", "On AArch64, break up the sequences that a Cortex-A53 can get wrong at the end of a page.",
        |s| s.link.layout.fix_erratum = true),
    flag("+--no-fix-cortex-a53-843419", "Leave those sequences (default).",
        |s| s.link.layout.fix_erratum = false),
    accepted("+--fix-cortex-a53-835769, +--no-fix-cortex-a53-835769",
        "The compiler option that passes this on has already fixed the code that it compiled."),

    flag("--as-needed", "Depend on the following shared libraries only if they are used.",
        |s| s.flags.as_needed = true),
    flag("--no-as-needed", "Depend on every following shared library (default).",
        |s| s.flags.as_needed = false),
    flag("--copy-dt-needed-entries, +--add-needed", "Let the dependencies of the following shared libraries define names, and depend on those that do.",
        |s| s.flags.with_dependencies = true),
    flag("--no-copy-dt-needed-entries, +--no-add-needed", "Take definitions only from the libraries that are named (default).",
        |s| s.flags.with_dependencies = false),
    flag("--whole-archive", "Link every member of the following archives.",
        |s| s.flags.whole_archive = true),
    flag("--no-whole-archive", "Link only the needed members of the following archives (default).",
        |s| s.flags.whole_archive = false),
    flag("-Bstatic, -static, -dn, -non_shared", "Use no shared libraries from here on.",
        |s| s.flags.static_only = true),
    flag("-Bdynamic, -dy, -call_shared", "Prefer shared libraries from here on (default).",
        |s| s.flags.static_only = false),
    checked("-b, --format=FORMAT", "With binary, link the following files as data, between _binary_NAME_start and _binary_NAME_end.",
        |s, v| is_elf_format(v).map(|is_elf| s.flags.binary = !is_elf)),
    flag("--push-state", "Save the settings of --as-needed, --whole-archive and -Bstatic.",
        |s| s.push_state()),
    checked("--pop-state", "Bring back the settings last saved.",
        |s, _| s.pop_state()),
    flag("-(, --start-group", "Start a group of archives that are searched until nothing more is needed.",
        |s| s.start_group()),
    checked("-), --end-group", "End the group.",
        |s, _| s.end_group()),
    checked("+--start-lib", "Treat the following objects as the members of an archive.",
        |s, _| s.start_lib()),
    checked("+--end-lib", "End the objects that --start-lib began.",
        |s, _| s.end_lib()),

    accepted("-EL, --no-accept-unknown-input-arch, +--no-dependent-libraries",
        "Sluice reads inputs this way in any case."),
    accepted("+--rsp-quoting=posix", "Response files are always quoted this way."),
    accepted("+--be8, +--fix-arm1176, +--no-fix-arm1176, +--fix-cortex-a8, +--no-fix-cortex-a8, +--fix-v4bx, \
              +--fix-v4bx-interworking, +--long-plt, +--no-long-plt, +--merge-exidx-entries, +--no-merge-exidx-entries, \
              +--pic-veneer, +--target1-abs, +--target1-rel, +--no-enum-size-warning, +--no-wchar-size-warning, \
              +--no-pipeline-knowledge, +--emit-stub-syms, +--no-emit-stub-syms, +--plt-localentry, +--no-plt-localentry, \
              +--plt-static-chain, +--no-plt-static-chain, +--plt-thread-safe, +--no-plt-thread-safe, +--secure-plt, \
              +--no-power10-stubs, +--pcrel-optimize, +--no-pcrel-optimize, +--stub-group-multi, +--no-stub-group-multi, \
              +--tls-optimize, +--no-tls-optimize, +--tls-get-addr-optimize, +--no-tls-get-addr-optimize, +--toc-optimize, \
              +--no-toc-optimize, +--toc-sort, +--no-toc-sort, --warn-multiple-gp",
        "These concern Arm, PowerPC, MIPS or RISC-V and mean nothing on x86-64."),
    accepted("+--target2, +--stub-group-size=VALUE", "These concern Arm or PowerPC."),
    accepted("+--plt-align, +--power10-stubs[=VALUE]", "These concern PowerPC."),

    refused("-A, --architecture, +--in-implib, --out-implib, +--android-memtag-mode=VALUE", "this machine or its features"),
    refused("-EB, --accept-unknown-input-arch, --embedded-relocs, +--cmse-implib, +--android-memtag-heap, \
             +--android-memtag-stack", "this machine or its features"),
    refused("-a, -Y, -c, --mri-script=VALUE", "the conventions of HP-UX, Solaris and MRI linkers"),
    refused("+--dependent-libraries", "libraries that an object asks for"),
    refused("-C, +--directory=DIR", "changing to another folder"),
    refused("+--rsp-quoting=windows", "Windows quoting in response files"),
    refused("+--split-stack-adjust-size=SIZE", "split stacks"),
];
