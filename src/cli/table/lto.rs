//! Options for link-time optimisation. lld's own are passed on to LLVM's plugin in its words.

use std::ffi::OsStr;

use super::{Row, accepted, flag, refused, value};
use crate::cli::parse::State;
use crate::cli::values::name;

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    value("-plugin=FILE", "Compile inputs that hold IR with this plugin. It is loaded only if there are any.",
        |s, v| if s.link.lto.plugin.replace(v.into()).is_some_and(|earlier| earlier != v) {
            s.link.lto.unsupported = Some("more than one plugin");
        }),
    flag("+--eager-plugin", "Load the plugin in any case, and offer it every object and every file that might be a script.",
        |s| s.link.lto.is_eager = true),
    flag("+--no-eager-plugin", "Load it only for inputs that hold IR or are of no known kind (default).",
        |s| s.link.lto.is_eager = false),
    value("-plugin-opt=ARGUMENT", "Pass ARGUMENT to the plugin.",
        |s, v| s.link.lto.arguments.push(name(v))),
    value("+--mllvm=ARGUMENT", "Pass ARGUMENT to LLVM.",
        |s, v| s.link.lto.llvm_arguments.push(name(v))),
    flag("+--lto-O0", "LLVM: do not optimise.", |s| tell(s, "O0")),
    flag("+--lto-O1", "LLVM: optimise at level 1.", |s| tell(s, "O1")),
    flag("+--lto-O2", "LLVM: optimise at level 2.", |s| tell(s, "O2")),
    flag("+--lto-O3", "LLVM: optimise at level 3.", |s| tell(s, "O3")),
    value("+--lto-partitions=COUNT", "LLVM: generate the code of full LTO in COUNT parts.",
        |s, v| set(s, "lto-partitions", v)),
    value("+--lto-sample-profile=FILE", "LLVM: optimise by this sampled profile.",
        |s, v| set(s, "sample-profile", v)),
    value("+--lto-cs-profile-file=FILE", "LLVM: the context-sensitive profile.",
        |s, v| set(s, "cs-profile-path", v)),
    flag("+--lto-cs-profile-generate", "LLVM: instrument for a context-sensitive profile.",
        |s| tell(s, "cs-profile-generate")),
    flag("+--lto-whole-program-visibility", "LLVM: assume that no other module derives from the program's classes.",
        |s| tell(s, "whole-program-visibility")),
    flag("+--no-lto-whole-program-visibility", "LLVM: do not assume that (default).",
        |s| s.link.lto.llvm_arguments.retain(|argument| argument != b"whole-program-visibility")),
    flag("+--lto-emit-asm", "LLVM: write assembly instead of linking.", |s| tell(s, "emit-asm")),
    flag("+--lto-emit-llvm", "LLVM: write bitcode instead of linking.", |s| tell(s, "emit-llvm")),
    value("+--lto-obj-path=FILE", "LLVM: keep the generated object as FILE.", |s, v| set(s, "obj-path", v)),
    flag("+--save-temps[=STAGE]", "LLVM: keep the intermediate files of every stage.", |s| tell(s, "save-temps")),
    value("+--thinlto-jobs=COUNT", "ThinLTO: compile COUNT modules at a time.", |s, v| set(s, "jobs", v)),
    value("+--thinlto-cache-dir=DIR", "ThinLTO: cache compiled modules in DIR.", |s, v| set(s, "cache-dir", v)),
    value("+--thinlto-cache-policy=POLICY", "ThinLTO: prune the cache by POLICY.", |s, v| set(s, "cache-policy", v)),
    value("+--thinlto-index-only[=FILE]", "ThinLTO: write an index for each module instead of linking, and list the modules in FILE.",
        |s, v| if v.is_empty() { tell(s, "thinlto-index-only") } else { set(s, "thinlto-index-only", v) }),
    flag("+--thinlto-emit-imports-files", "ThinLTO: beside each index, list the modules that it imports from.",
        |s| tell(s, "thinlto-emit-imports-files")),
    value("+--thinlto-prefix-replace=OLD;NEW", "ThinLTO: write indexes under NEW in place of OLD.",
        |s, v| set(s, "thinlto-prefix-replace", v)),
    value("+--thinlto-object-suffix-replace=OLD;NEW", "ThinLTO: in indexes, end the names of modules with NEW in place of OLD.",
        |s, v| set(s, "thinlto-object-suffix-replace", v)),
    value("+--opt-remarks-filename=FILE", "LLVM: write optimisation remarks to FILE.",
        |s, v| set(s, "opt-remarks-filename", v)),
    value("+--opt-remarks-format=FORMAT", "LLVM: the format of the remarks.", |s, v| set(s, "opt-remarks-format", v)),
    value("+--opt-remarks-passes=PATTERN", "LLVM: the passes to take remarks from.", |s, v| set(s, "opt-remarks-passes", v)),
    flag("+--opt-remarks-with-hotness", "LLVM: add hotness to the remarks.", |s| tell(s, "opt-remarks-with-hotness")),
    value("+--opt-remarks-hotness-threshold=COUNT", "LLVM: leave out colder remarks.",
        |s, v| set(s, "opt-remarks-hotness-threshold", v)),
    flag("+--lto-aa-pipeline, +--lto-newpm-passes, +--load-pass-plugin, +--lto-basic-block-sections=VALUE",
        "An error if an input holds IR: LLVM's plugin has no such setting.",
        |s| s.link.lto.unsupported = Some("choosing LLVM's passes or basic-block sections in lld's words")),
    flag("+--lto-basic-block-address-map, +--lto-validate-all-vtables-have-type-infos",
        "An error if an input holds IR: only lld can do this.",
        |s| s.link.lto.unsupported = Some("lld's basic-block address map and its validation of vtables")),

    accepted("-flto[=VALUE]", "Whether there is IR to compile is seen from the inputs."),
    accepted("-flto-partition, +--lto, +--lto-known-safe-vtables=VALUE", "These tune the compiler, which decides for itself."),
    accepted("+--fat-lto-objects, +--no-fat-lto-objects", "An object with both IR and machine code is compiled if there is a plugin."),
    accepted("+--lto-CGO0, +--lto-CGO1, +--lto-CGO2, +--lto-CGO3, +--lto-debug-pass-manager, \
              +--lto-legacy-pass-manager, +--no-lto-legacy-pass-manager, +--disable-verify, \
              +--no-lto-basic-block-address-map, +--lto-pgo-warn-mismatch, +--no-lto-pgo-warn-mismatch, \
              +--lto-unique-basic-block-section-names, +--no-lto-unique-basic-block-section-names, \
              +--no-lto-validate-all-vtables-have-type-infos",
        "These tune lld's code generation and its messages, and not what the program does."),

    refused("+--thinlto-emit-index-files, +--thinlto-single-module, +--thinlto-distributor, +--thinlto-distributor-arg, \
             +--thinlto-remote-compiler, +--thinlto-remote-compiler-arg, +--thinlto-remote-compiler-prepend-arg[=VALUE]",
        "the ThinLTO modes that only lld has"),
];

fn tell(state: &mut State, argument: &str) {
    state.link.lto.llvm_arguments.push(argument.into());
}

fn set(state: &mut State, setting: &str, value: &OsStr) {
    state.link.lto.llvm_arguments.push([setting.as_bytes(), b"=", value.as_encoded_bytes()].concat());
}
