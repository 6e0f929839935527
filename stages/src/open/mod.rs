//! Open: finds and maps the input files, and expands the scripts among them into a flat list of steps.

mod binary;
mod dependencies;
mod directives;
mod identify;
mod machine;
mod remap;
mod scripts;
mod search;
mod symbols_only;

use std::ops::Range;
use std::path::Path;

pub use directives::Directives;
use identify::{Kind, Opened, open_request};
pub use search::search_folders;
use search::{Request, Searcher, Wanted};

use crate::batches::Batches;
use crate::context::Cx;
use crate::diagnostic::{Errors, Problem, Result};
use crate::elf::archive::ArchiveFile;
use crate::elf::library::LibraryFile;
use crate::ids::{FileId, LibraryId, Map, Set};
use crate::lto::Pass;
use crate::options::{Input, InputFlags};
use crate::target::Description;

/// How deeply scripts may name other scripts.
const MAX_SCRIPT_DEPTH: usize = 32;
/// How often they may. This bounds the work of scripts that each name the next one several times.
const MAX_INNER_SCRIPTS: usize = 10_000;
const FILES_PER_CHUNK: usize = 16;
/// Names that every executable has, because old libraries expect it to export them.
pub const CUSTOMARY_NAMES: [&[u8]; 3] = [b"_end", b"_edata", b"__bss_start"];

pub struct Inputs<'a> {
    pub target: &'static Description,
    /// The command line, as symbol resolution walks it.
    pub steps: Vec<Step>,
    /// By `FileId`.
    pub files: Vec<Source<'a>>,
    pub archives: Vec<Archive<'a>>,
    /// By `LibraryId`.
    pub libraries: Vec<Library<'a>>,
    pub directives: Directives,
    /// Every file opened, scripts too. Empty unless a report needs it.
    pub paths: Vec<&'a Path>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Object(FileId),
    Archive(usize),
    Library { id: LibraryId, as_needed: bool },
    StartGroup,
    EndGroup,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Stands for the names that options such as `-u` bring up. It is the first file of every link.
    CommandLine,
    File {
        path: &'a Path,
        data: &'a [u8],
    },
    Member {
        archive: usize,
        offset: u64,
    },
}

/// Objects that are linked only if they are wanted: an archive, or a `--start-lib` list.
pub struct Archive<'a> {
    pub path: &'a Path,
    pub file: Option<ArchiveFile<'a>>,
    pub members: Range<u32>,
    /// The archive's own index, as runs of names that one member defines. Empty if it is not to be used.
    pub runs: Vec<IndexRun>,
}

#[derive(Clone, Copy)]
pub struct IndexRun {
    pub member: FileId,
    /// The number of names up to the end of this run.
    pub end: u32,
}

pub struct Library<'a> {
    pub path: &'a Path,
    /// What `DT_NEEDED` calls it.
    pub name: &'a [u8],
    pub file: LibraryFile<'a>,
}

pub fn open<'a>(cx: &Cx<'_, 'a>) -> Result<Inputs<'a>> {
    if cx.options.inputs.iter().all(|input| matches!(input, Input::StartGroup | Input::EndGroup)) {
        return Err(Problem::NoInputs.into());
    }
    // Every later phase may align to these.
    for size in [cx.options.layout.max_page_size, cx.options.layout.common_page_size].into_iter().flatten() {
        if !size.is_power_of_two() || size > 1 << 32 {
            return Err(Problem::Conflict(format!(
                "the page size {size:#x} is not a power of two up to 2^32"
            ))
            .into());
        }
    }
    machine::open_for_target(cx.shared(), |target| open_for(cx, target))
}

fn open_for<'a>(cx: &Cx<'_, 'a>, target: &'static Description) -> Result<Inputs<'a>> {
    let mut tree = Tree::default();
    let mut top: Vec<Node> = cx.options.inputs.iter().map(|input| tree.node_for_option(input)).collect();
    let mut directives = Directives::from_options(cx)?;
    let searcher = &mut Searcher::new(cx.shared(), target);
    searcher.substitutes = remap::Substitutes::new(cx.shared())?.into();
    tree.open_all(cx, searcher, &mut directives)?;
    top.extend(tree.finish_scripts(cx, searcher, &mut directives)?);
    top.splice(..0, tree.startup);

    let steps = vec![Step::Object(FileId(0))];
    let inputs = Inputs {
        target,
        steps,
        files: vec![Source::CommandLine],
        archives: Vec::new(),
        libraries: Vec::new(),
        directives,
        paths: match cx.options.report.dependency_file.is_some() || cx.options.report.trace > 0 {
            true => tree
                .opened
                .iter()
                .flatten()
                .map(|opened| opened.path)
                .chain(tree.included.iter().copied())
                .collect(),
            false => Vec::new(),
        },
    };
    let mut flat = Flattener {
        inputs,
        tree,
        placed: Map::default(),
        by_name: Map::default(),
        whole: Set::default(),
        inner_scripts: 0,
        is_static_program: cx.options.search.is_static_program,
        with_dependencies: Vec::new(),
    };
    let mut errors = Errors::default();
    flat.add_all(&top, 0, &mut errors);
    errors.0.dedup();
    errors.into_result()?;
    // As in GNU ld, they come after the whole command line, and are needed only if they are used.
    if !flat.with_dependencies.is_empty() {
        let closure = flat.inputs.open_dependencies(cx.shared(), &flat.with_dependencies);
        let dependencies = &closure.libraries[flat.with_dependencies.len()..];
        flat.inputs.steps.extend(dependencies.iter().map(|&id| Step::Library { id, as_needed: true }));
    }
    if let Pass::AfterCompiling(relink) = cx.pass {
        relink.rearrange(cx.shared(), &mut flat.inputs);
    }
    Ok(flat.inputs)
}

#[derive(Clone, Copy)]
enum Node {
    /// An index into the tree's requests.
    File(usize, InputFlags),
    StartGroup,
    EndGroup,
}

/// Every file that the command line or a script names, each opened once.
#[derive(Default)]
struct Tree<'a> {
    requests: Vec<Request<'a>>,
    known: Map<Request<'a>, usize>,
    opened: Vec<Result<Opened<'a>>>,
    /// What each script expands to, by request.
    children: Map<usize, Vec<Node>>,
    /// The request for `-dT`, the file of `STARTUP`, and those of `INCLUDE`.
    default_script: Option<usize>,
    startup: Option<Node>,
    included: Vec<&'a Path>,
    /// The files that input section descriptions name, each after its script's request.
    mentioned: Vec<(usize, &'a Path)>,
    /// The requests for those files, and whether each has been linked yet.
    linked_once: Map<usize, bool>,
}

impl<'a> Tree<'a> {
    fn node_for_option(&mut self, input: &'a Input) -> Node {
        match input {
            Input::File(path, flags) => self.node(Wanted::Path(path), *flags),
            Input::Library(name, flags) => self.node(Wanted::Library(name), *flags),
            Input::Script(path, flags) => {
                self.node(Wanted::Script(path), InputFlags { binary: false, ..*flags })
            }
            Input::Symbols(path) => self.node(Wanted::Symbols(path), InputFlags::default()),
            Input::StartGroup => Node::StartGroup,
            Input::EndGroup => Node::EndGroup,
        }
    }

    fn node(&mut self, wanted: Wanted<'a>, flags: InputFlags) -> Node {
        let InputFlags { whole_archive, static_only, binary, .. } = flags;
        let request = Request { wanted, whole_archive, static_only, binary };
        let next = self.requests.len();
        // Libraries are often named many times. Objects are many, and are not.
        let index = if wanted.is_object() { next } else { *self.known.entry(request).or_insert(next) };
        if index == next {
            self.requests.push(request);
        }
        Node::File(index, flags)
    }

    /// Opens what has been asked for, then what those scripts ask for, and so on.
    fn open_all(
        &mut self,
        cx: &Cx<'_, 'a>,
        searcher: &mut Searcher<'a>,
        directives: &mut Directives,
    ) -> Result<()> {
        self.opened.reserve(self.requests.len());
        let mut inner_scripts = 0;
        while self.opened.len() < self.requests.len() {
            let first = self.opened.len();
            let requests = &self.requests[first..];
            let batches = Batches::whole(requests.iter().map(Request::cost), FILES_PER_CHUNK);
            let chunks = cx.for_each("open files", batches.iter(), |spans| {
                cx.describe(|| requests[spans[0].list].wanted.to_string());
                spans.iter().map(|span| open_request(searcher, &requests[span.list])).collect::<Vec<_>>()
            });
            self.opened.extend(chunks.into_iter().flatten());
            let mut more_folders = false;
            for index in first..self.opened.len() {
                if more_folders && self.opened[index].is_err() {
                    self.opened[index] = open_request(searcher, &self.requests[index]);
                }
                if let Ok(Opened { path, kind: Kind::Script(source) }) = self.opened[index] {
                    let is_input = !matches!(self.requests[index].wanted, Wanted::Script(_));
                    if is_input && cx.pass.claims_text(cx, path, source.len())? {
                        self.opened[index] = Ok(Opened { path, kind: Kind::Object(source) });
                        continue;
                    }
                    inner_scripts += usize::from(first > 0);
                    if inner_scripts > MAX_INNER_SCRIPTS {
                        return Err(too_many_scripts(path));
                    }
                    match self.expand(index, (path, source), searcher, directives) {
                        Ok(has_folders) => more_folders |= has_folders,
                        Err(errors) => self.opened[index] = Err(errors),
                    }
                }
            }
        }
        Ok(())
    }
}

fn too_many_scripts(path: &Path) -> Errors {
    let limits = format!("more than {MAX_SCRIPT_DEPTH} deep, or more than {MAX_INNER_SCRIPTS} times");
    Problem::Limit(format!("scripts name each other in a loop, {limits}")).at(path).into()
}

/// Walks the tree in command-line order and numbers what it finds.
struct Flattener<'a> {
    inputs: Inputs<'a>,
    tree: Tree<'a>,
    /// The archive or library that a request has already become.
    placed: Map<usize, usize>,
    by_name: Map<&'a [u8], usize>,
    /// Archives that have been linked whole, and so have nothing more to give.
    whole: Set<&'a Path>,
    inner_scripts: usize,
    is_static_program: bool,
    /// The libraries whose dependencies may define names.
    with_dependencies: Vec<LibraryId>,
}

impl<'a> Flattener<'a> {
    fn add_all(&mut self, nodes: &[Node], depth: usize, errors: &mut Errors) {
        for node in nodes {
            match *node {
                Node::StartGroup => self.inputs.steps.push(Step::StartGroup),
                Node::EndGroup => self.inputs.steps.push(Step::EndGroup),
                Node::File(request, flags) => {
                    if let Err(more) = self.add_file(request, flags, depth, errors) {
                        errors.0.extend(more.0);
                    }
                }
            }
        }
    }

    fn add_file(
        &mut self,
        request: usize,
        flags: InputFlags,
        depth: usize,
        errors: &mut Errors,
    ) -> Result<()> {
        let Opened { path, kind } = self.tree.opened[request].as_mut().map_err(|errors| errors.clone())?;
        let (path, inputs) = (*path, &mut self.inputs);
        let first = inputs.files.len() as u32;
        match kind {
            Kind::Object(_)
                if self
                    .tree
                    .linked_once
                    .get_mut(&request)
                    .is_some_and(|done| std::mem::replace(done, true)) => {}
            Kind::Object(data) => {
                inputs.files.push(Source::File { path, data });
                if flags.lazy && !flags.whole_archive {
                    inputs.add_lazy_object(path)
                } else {
                    inputs.add_objects(first)
                }
            }
            Kind::Archive(..) if !flags.whole_archive && self.whole.contains(path) => {}
            Kind::Archive(_) if !flags.whole_archive && self.placed.contains_key(&request) => {
                inputs.steps.push(Step::Archive(self.placed[&request]));
            }
            Kind::Archive(contents) => {
                let archive = inputs.archives.len();
                inputs
                    .files
                    .extend(contents.offsets.iter().map(|&offset| Source::Member { archive, offset }));
                let runs =
                    contents.runs.iter().map(|run| IndexRun { member: FileId(first + run.member.0), ..*run });
                let mut members = first..inputs.files.len() as u32;
                if flags.whole_archive {
                    self.whole.insert(path);
                    inputs.add_objects(first);
                    members = first..first;
                } else {
                    self.placed.insert(request, archive);
                    inputs.steps.push(Step::Archive(archive));
                }
                inputs.archives.push(Archive {
                    path,
                    file: Some(contents.file),
                    members,
                    runs: runs.collect(),
                });
            }
            Kind::Library(_) if flags.static_only || self.is_static_program => {
                return Err(Problem::Conflict("attempted static link of a shared library".into())
                    .at(path)
                    .into());
            }
            Kind::Library(library) => {
                let id = *self.placed.entry(request).or_insert_with(|| {
                    // Two files with one soname are one library to the loader.
                    *self.by_name.entry(library.name).or_insert_with(|| {
                        inputs
                            .libraries
                            .push(Library { file: std::mem::take(&mut library.file), ..**library });
                        inputs.libraries.len() - 1
                    })
                });
                inputs.steps.push(Step::Library { id: LibraryId(id as u32), as_needed: flags.as_needed });
                self.with_dependencies.extend(flags.with_dependencies.then_some(LibraryId(id as u32)));
            }
            Kind::Script(_) => {
                self.inner_scripts += usize::from(depth > 0);
                // While a script is being walked its children are out of the map, which exposes a loop.
                let is_allowed = depth < MAX_SCRIPT_DEPTH && self.inner_scripts <= MAX_INNER_SCRIPTS;
                let children = is_allowed.then(|| self.tree.children.remove(&request)).flatten();
                let children = children.ok_or_else(|| too_many_scripts(path))?;
                let inherit = |node: &Node| match *node {
                    Node::File(child, own) => {
                        Node::File(child, InputFlags { as_needed: own.as_needed | flags.as_needed, ..flags })
                    }
                    mark => mark,
                };
                self.add_all(&children.iter().map(inherit).collect::<Vec<_>>(), depth + 1, errors);
                self.tree.children.insert(request, children);
            }
        }
        Ok(())
    }
}

impl<'a> Inputs<'a> {
    /// Links the files from `first` on unconditionally.
    fn add_objects(&mut self, first: u32) {
        self.steps.extend((first..self.files.len() as u32).map(|file| Step::Object(FileId(file))));
    }

    /// Adds the newest file to the `--start-lib` list before it, or starts a list.
    fn add_lazy_object(&mut self, path: &'a Path) {
        let end = self.files.len() as u32;
        match (self.steps.last(), self.archives.last_mut()) {
            (Some(Step::Archive(_)), Some(list)) if list.file.is_none() && list.members.end + 1 == end => {
                list.members.end = end;
            }
            _ => {
                self.steps.push(Step::Archive(self.archives.len()));
                self.archives.push(Archive { path, file: None, members: end - 1..end, runs: Vec::new() });
            }
        }
    }
}
