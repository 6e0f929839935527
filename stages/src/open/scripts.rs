//! Carries out the commands of scripts that concern the inputs, and adds the default script where it is needed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::identify::{Kind, Opened};
use super::search::{Searcher, Wanted};
use super::{Directives, Node, Tree};
use crate::context::Cx;
use crate::diagnostic::{Errors, Problem, Result, text};
use crate::ids::Map;
use crate::options::{ByteOrder, InputFlags, OutputFormat};
use crate::script::{Command, ScriptInput, Stage, default_script_for, no_files};

impl<'a> Tree<'a> {
    /// Parses the script that a request turned out to be. Returns whether it added to the search path.
    pub(super) fn expand(
        &mut self,
        request: usize,
        (path, source): (&'a Path, &'a [u8]),
        searcher: &mut Searcher<'a>,
        directives: &mut Directives,
    ) -> Result<bool> {
        let asked = self.requests[request];
        let stage = match asked.wanted {
            _ if self.default_script == Some(request) => Stage::Default,
            Wanted::Script(_) => Stage::Explicit,
            _ => Stage::Implicit,
        };
        let mut includer = |name: &[u8], commands: &[Command]| {
            let found = searcher.find_included(name, commands)?;
            self.included.push(found.0);
            Ok(found)
        };
        let commands = directives.script.parse(path, source, stage, &mut includer).map_err(|error| *error)?;

        let (mut children, mut has_folders) = (Vec::new(), false);
        let mut flags = InputFlags {
            whole_archive: asked.whole_archive,
            static_only: asked.static_only,
            ..InputFlags::default()
        };
        for command in commands {
            let mut node = |input: &ScriptInput| {
                self.node(
                    searcher.wanted_by_script(path, input),
                    InputFlags { as_needed: input.as_needed, ..flags },
                )
            };
            let is_binary = |format: &[u8], command: &str| match format {
                b"binary" => Ok(true),
                _ if format == searcher.target.format_name.as_bytes() => Ok(false),
                _ => Err(Errors::from(
                    Problem::Incompatible(format!("{command} is {}", text(format))).at(path),
                )),
            };
            match command {
                Command::Input(inputs) => children.extend(inputs.iter().map(node)),
                Command::Group(inputs) => {
                    children.push(Node::StartGroup);
                    children.extend(inputs.iter().map(node));
                    children.push(Node::EndGroup);
                }
                Command::Startup(name) => {
                    let first = node(&ScriptInput { name, is_library: false, as_needed: false });
                    if self.startup.replace(first).is_some() {
                        return Err(Problem::Conflict("there is more than one STARTUP file".into())
                            .at(path)
                            .into());
                    }
                }
                Command::Mention(name) => {
                    self.mentioned.push((request, searcher.store.keep_path(as_path(&name))))
                }
                Command::Target(format) => flags.binary = is_binary(&format, "TARGET")?,
                Command::SearchDir(folder) => {
                    searcher.add_script_folder(&folder);
                    has_folders = true;
                }
                Command::Output(name) => _ = directives.output.get_or_insert_with(|| as_path(&name).into()),
                Command::OutputFormat([default, big, little]) => {
                    let named = |name: &[u8]| match OutputFormat::flat(name) {
                        Some(flat) => Ok(flat),
                        None => is_binary(name, "OUTPUT_FORMAT").map(|_| OutputFormat::Elf),
                    };
                    let format = match searcher.byte_order {
                        None => named(&default).or_else(|error| named(&little).or(Err(error)))?,
                        Some(ByteOrder::Little) => named(&little)?,
                        Some(ByteOrder::Big) => named(&big)?,
                    };
                    directives.has_big_endian_format |= big != little;
                    directives.format = directives.format.or((stage != Stage::Implicit).then_some(format));
                }
                Command::OutputArch(_) => {}
                Command::Entry(name) if !directives.has_entry_option => directives.entry = Some(name),
                Command::Entry(_) => {}
                Command::Extern(names) => directives.undefined.extend(names),
                Command::Version(nodes) => directives.versions.extend(nodes),
            }
        }
        self.children.insert(request, children);
        Ok(has_folders)
    }

    /// For when every script has been read. Returns the nodes that go after those of the command line.
    pub(super) fn finish_scripts(
        &mut self,
        cx: &Cx<'_, 'a>,
        searcher: &mut Searcher<'a>,
        directives: &mut Directives,
    ) -> Result<Option<Node>> {
        let options = cx.shared().options;
        let default =
            options.layout.default_script.as_deref().filter(|_| !directives.script.replaces_default());
        let last = default.map(|path| {
            self.default_script = Some(self.requests.len());
            self.node(Wanted::Script(path), InputFlags::default())
        });
        self.open_all(cx, searcher, directives)?;
        if !self.mentioned.is_empty() {
            self.add_mentioned_files(searcher);
            self.open_all(cx, searcher, directives)?;
        }

        directives.script.lays_out |= options.layout.needs_script() || directives.is_flat();
        let script = &mut directives.script;
        if script.lays_out && !script.replaces_default() {
            let source = default_script_for(options, searcher.target.machine);
            let path = Path::new("<default script>");
            script.parse(path, source.as_bytes(), Stage::Default, &mut no_files).map_err(|error| *error)?;
        }
        // A script that could not be read is reported with the other inputs, and would only confuse the checks.
        if self.opened.iter().all(Result::is_ok) {
            script.finish()?;
            directives.check_combinations(options)?;
        }
        Ok(last)
    }

    /// An object that `SECTIONS` names is linked where the script stands, whether or not it is named again.
    fn add_mentioned_files(&mut self, searcher: &Searcher) {
        let named =
            self.requests.iter().enumerate().rev().filter_map(|(index, request)| match request.wanted {
                Wanted::Path(path) | Wanted::InScript { name: path, .. } => Some((path, index)),
                _ => None,
            });
        let mut requests: Map<&Path, usize> = named.collect();
        for (script, path) in std::mem::take(&mut self.mentioned) {
            let request = match requests.get(path) {
                Some(&request)
                    if matches!(self.opened.get(request), Some(Ok(Opened { kind: Kind::Object(_), .. }))) =>
                {
                    request
                }
                None if searcher.store.has_file(path) => {
                    let Node::File(request, _) = self.node(Wanted::Path(path), InputFlags::default()) else {
                        continue;
                    };
                    *requests.entry(path).or_insert(request)
                }
                _ => continue,
            };
            self.linked_once.insert(request, false);
            self.children.entry(script).or_default().push(Node::File(request, InputFlags::default()));
        }
    }
}

impl<'a> Searcher<'a> {
    /// `INCLUDE` looks in the current folder, then along the search path as far as the script has made it.
    fn find_included(&self, name: &[u8], commands: &[Command]) -> Result<(&'a Path, &'a [u8]), String> {
        let mut searcher = self.clone();
        for command in commands {
            if let Command::SearchDir(folder) = command {
                searcher.add_script_folder(folder);
            }
        }
        let wanted = Wanted::Script(as_path(name));
        let request = super::Request { wanted, whole_archive: false, static_only: false, binary: false };
        let path = searcher.candidates(&request).find(|path| self.store.has_file(path));
        let path = self.store.keep_path(&path.ok_or_else(|| format!("cannot find {}", text(name)))?);
        Ok((path, self.store.read(path).map_err(|cause| format!("cannot open {}: {cause}", path.display()))?))
    }
}

fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}
