//! Link-time optimisation: some inputs hold a compiler's IR, which its plugin turns into machine code.
//!
//! An ordinary link stops when it meets IR, or a file of no known kind, which may be another compiler's IR. Only then
//! is the plugin loaded, unless `--eager-plugin` has it loaded at once. The link then takes two passes through the
//! same pipeline. The first ends once names are bound, and tells the compiler which of its definitions won and who
//! uses them. The second links what the compiler made.

mod interface;
mod judge;
mod plugin;
mod relink;
mod slim;
mod survey;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use judge::{Judgement, judge};
pub use plugin::{Extent, is_in_plugin};
use plugin::{Plugin, Products};
pub use relink::Relink;
pub use slim::{SLIM_MARK, keeps_ir, may_pass_on_ir};
use sluice_graphs::Settings;
pub use survey::{Survey, is_bitcode, is_ir_section};

use crate::context::Link;
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::elf::NOT_AN_OBJECT;
use crate::options::{Input, Name, Options, OutputKind};
use crate::storage::Store;
use crate::{Linked, run_pass};

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    Only,
    BeforeCompiling(&'a Survey),
    AfterCompiling(&'a Relink),
}

impl Pass<'_> {
    /// Whether the plugin takes a text file, which would otherwise be read as a script.
    pub fn claims_text(self, link: &Link, path: &Path, size: usize) -> Result<bool> {
        match self {
            Self::Only => Ok(false),
            Self::BeforeCompiling(survey) => survey.claims_text(link, path, size),
            Self::AfterCompiling(relink) => Ok(relink.texts.contains(path)),
        }
    }
}

/// Takes over from an ordinary link, if that stopped at IR.
pub fn take_over(options: &Options, store: &Store, settings: &Settings, mut linked: Linked) -> Linked {
    match &options.lto.plugin {
        Some(plugin) if linked.diagnostics.iter().any(|found| is_of_unknown_kind(found, options)) => {
            let mut options = options.clone();
            options.lto.is_eager = true;
            try_link(plugin, &options, store, settings).unwrap_or_else(|errors| {
                linked.diagnostics.extend(errors.0);
                linked
            })
        }
        _ if linked.diagnostics.iter().all(|found| found.problem != Problem::NeedsPlugin) => linked,
        Some(plugin) => link(plugin, options, store, settings),
        None => {
            advise(linked, "link with gcc -flto or clang -flto, or name the compiler's plugin with -plugin")
        }
    }
}

/// Whether the complaint is of a file that stands for an object, and is neither that nor a script.
fn is_of_unknown_kind(found: &Diagnostic, options: &Options) -> bool {
    match (&found.problem, &found.place) {
        (Problem::Syntax(_), Some(place)) => {
            options.inputs.iter().any(|input| matches!(input, Input::File(path, _) if *path == place.file))
        }
        (problem, _) => *problem == Problem::Malformed(NOT_AN_OBJECT.0),
    }
}

/// Links with the plugin at `path`.
pub fn link(path: &Path, options: &Options, store: &Store, settings: &Settings) -> Linked {
    try_link(path, options, store, settings)
        .unwrap_or_else(|errors| Linked { diagnostics: errors.0, ..Linked::default() })
}

/// Fails if the trouble is with the plugin, and not with the link.
fn try_link(path: &Path, options: &Options, store: &Store, settings: &Settings) -> Result<Linked> {
    check(options)?;
    let arguments = arguments(options, path);
    let plugin = Plugin::load(path, &arguments, options)?;
    let linked = Survey::new(path, &arguments, options)
        .and_then(|survey| link_twice(&plugin, &survey, options, store, settings));
    // The output does not depend on this, so trouble with it is only worth a warning.
    let tidied = plugin.clean_up().unwrap_or_else(|errors| errors.0);
    let mut linked = linked?;
    let softened =
        tidied.into_iter().map(|said| Diagnostic { severity: said.severity.min(Severity::Warning), ..said });
    linked.diagnostics.extend(softened);
    Ok(linked)
}

fn link_twice(
    plugin: &Plugin,
    survey: &Survey,
    options: &Options,
    store: &Store,
    settings: &Settings,
) -> Result<Linked> {
    let first = before_compiling(options);
    let (linked, judgement) = run_pass(&first, store, settings, Pass::BeforeCompiling(survey));
    let Some(Judgement { files, mut relink, native, warnings }) = judgement else {
        return Ok(advise(linked, "the plugin does not recognise it: link with the compiler that made it"));
    };

    // With `-r`, GCC makes IR again unless it is offered a file that it cannot claim. Native code in one object
    // with IR would be lost in the final link.
    if let Some(path) = native.filter(|_| files.iter().any(|(file, _)| !file.is_bitcode)) {
        plugin.claim(&Extent::of_file(store, &path, 0), None)?;
    }
    let is_idle = files.is_empty() && !options.lto.is_eager;
    let mut files = files.into_iter();
    for id in &relink.taken {
        if let Some(extent) = survey.declined.lock().get(id) {
            if plugin.claim(extent, None)?.is_some() {
                let problem = Problem::Plugin("the plugin claims a file that it declined at first".into());
                return Err(problem.at(&*extent.path).into());
            }
        } else if survey.claimed.lock().contains_key(id)
            && let Some((file, verdicts)) = files.next()
            && plugin.claim(&file.extent, Some(verdicts))?.is_none()
        {
            return Err(Problem::NeedsPlugin.at(&*file.extent.path).into());
        }
    }
    // A distributed ThinLTO build expects an index for each object that it named, even for those of a
    // `--start-lib` list that are not linked.
    let mut unused: Vec<_> = survey.claimed.lock().clone().into_iter().collect();
    unused.retain(|(id, file)| {
        file.is_bitcode && file.is_unindexed && file.extent.offset == 0 && !relink.taken.contains(id)
    });
    unused.sort_by_key(|(id, _)| *id);
    unused.iter().try_for_each(|(_, file)| plugin.claim(&file.extent, None).map(drop))?;

    let (products, mut remarks) =
        if is_idle && unused.is_empty() { Default::default() } else { plugin.compile()? };
    remarks.splice(..0, warnings);
    if options.report.fatal_warnings && remarks.iter().any(|remark| remark.severity == Severity::Warning) {
        remarks.push(Problem::FatalWarnings.into());
        return Err(Errors(remarks));
    }
    store.note_products(&products.files);
    let second = after_compiling(options, products, &mut relink);
    let (mut linked, _) = run_pass(&second, store, settings, Pass::AfterCompiling(&relink));
    linked.diagnostics.splice(..0, remarks);
    Ok(advise(
        linked,
        "the compiler added a use of it too late for it to be compiled: ask for its symbol with -u",
    ))
}

fn check(options: &Options) -> Result<()> {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    let obstacle = match options.lto.unsupported {
        Some(feature) => feature,
        // Plugins keep their state in globals, and cannot be reset.
        None if HAS_RUN.swap(true, Relaxed) => "a second link with link-time optimisation in one process",
        None => return Ok(()),
    };
    Err(Problem::Unsupported(obstacle.into()).into())
}

fn arguments(options: &Options, plugin: &Path) -> Vec<Name> {
    let is_llvm = plugin.file_name().is_some_and(|name| name.as_bytes().starts_with(b"LLVM"));
    let for_llvm = options.lto.llvm_arguments.iter().filter(|_| is_llvm);
    options.lto.arguments.iter().chain(for_llvm).cloned().collect()
}

/// GCC does not list what top-level assembly defines, so whether a name exists is left to the second pass.
fn before_compiling(options: &Options) -> Options {
    let mut options = options.clone();
    let symbols = &mut options.symbols;
    symbols.undefined.append(&mut symbols.require_defined);
    symbols.allow_shlib_undefined = Some(true);
    symbols.no_undefined_version &= options.kind != OutputKind::Shared;
    options.lto.plugin = None;
    options.report.dependency_file = None;
    options
}

fn after_compiling(options: &Options, products: Products, relink: &mut Relink) -> Options {
    let mut options = options.clone();
    options.lto.plugin = None;
    // An executable's definitions may have been optimised away since the first pass saw them.
    options.symbols.no_undefined_version &= options.kind == OutputKind::Shared;
    options.search.folders.extend(products.folders);
    options.order.from_plugin = products.order;

    // GCC names its runtime libraries again, to be searched as those at the end of the command line are.
    let flags = options.flags_for_late_library();
    let is_library = |path: &PathBuf| path.extension().is_some_and(|end| end == "a" || end == "so");
    let (libraries, objects): (Vec<_>, Vec<_>) = products.files.into_iter().partition(is_library);
    relink.product_count = objects.len();
    // They are for the final link: an object cannot depend on a shared library.
    let runtime = if options.is_partial() { Vec::new() } else { products.libraries };
    options.inputs.extend(runtime.into_iter().map(|name| Input::Library(name.into(), flags)));
    options.inputs.extend(libraries.into_iter().chain(objects).map(|path| Input::File(path, flags)));
    options
}

/// Says what to do about each input whose IR was not compiled.
fn advise(mut linked: Linked, advice: &str) -> Linked {
    let stuck = linked.diagnostics.iter_mut().filter(|found| found.problem == Problem::NeedsPlugin);
    stuck.for_each(|found| found.notes.push(advice.into()));
    linked
}
