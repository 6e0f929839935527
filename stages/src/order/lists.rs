//! Files that list symbols (`--symbol-ordering-file`) or sections (`--section-ordering-file`), one to a line.

use std::path::Path;

use super::{Orderer, Priorities, Source};
use crate::context::Cx;
use crate::diagnostic::{Diagnostic, Place, Problem, Result, Severity};
use crate::elf;
use crate::elf::object::Home;
use crate::ids::{Map, SectionId};
use crate::resolve::Object;
use crate::script::{Pattern, PatternSet};
use crate::storage::Interner;

const NAMES_PER_CHUNK: usize = 2048;

/// A line of a file, or a word of one, without the space around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
}

/// The sections that define some names. Names are known by their position in the list that was asked about.
pub struct Definitions {
    /// For each name, where it first appears.
    pub firsts: Vec<u32>,
    /// Global definitions, and then local ones in input order. Of those a name can have several.
    pub sections: Vec<Vec<(u32, SectionId)>>,
}

/// The lines that are neither empty nor comments.
pub fn read_lines<'a>(cx: &Cx<'_, 'a>, path: &Path) -> Result<Vec<Line<'a>>> {
    let text = cx.shared().store.read(path).map_err(|cause| Problem::io("open", &cause).at(path))?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut start = 0;
    let lines = (1..).zip(memchr::memchr_iter(b'\n', text).chain([text.len()])).map(|(number, end)| Line {
        number,
        text: text[std::mem::replace(&mut start, end + 1)..end].trim_ascii(),
    });
    Ok(lines.filter(|line| !matches!(line.text, [] | [b'#', ..])).collect())
}

impl Line<'_> {
    pub fn blame(&self, path: &Path, problem: Problem) -> Diagnostic {
        problem.at(Place { position: Some((self.number, 1)), ..path.into() })
    }
}

impl<'a> Orderer<'_, 'a> {
    pub(super) fn follow_symbol_list(
        &self,
        cx: &Cx<'_, 'a>,
        path: &Path,
        priorities: &Priorities,
    ) -> Result<()> {
        let lines = read_lines(cx, path)?;
        let Definitions { firsts, sections } = self.find_definitions(cx, path, &lines);
        for &(position, section) in sections.iter().flatten() {
            priorities.offer(section, Source::SymbolList, position as usize);
        }
        for (_, (_, line)) in (0..).zip(firsts.into_iter().zip(&lines)).filter(|(at, (first, _))| at != first)
        {
            self.warn(cx, path, line, "it is listed earlier too");
        }
        Ok(())
    }

    /// A section goes by its exact name if that is listed, and otherwise by the first pattern that matches.
    pub(super) fn follow_section_list(
        &self,
        cx: &Cx<'_, 'a>,
        path: &Path,
        priorities: &Priorities,
    ) -> Result<()> {
        let lines = read_lines(cx, path)?;
        if let Some(line) = lines.iter().find(|line| line.text.ends_with(b"{") || line.text.ends_with(b"}")) {
            let problem = Problem::Unsupported("a section ordering file in GNU ld's script syntax".into());
            return Err(line
                .blame(path, problem)
                .with_note("list one section name or pattern to a line")
                .into());
        }
        let patterns: Vec<Pattern> = lines.iter().map(|line| Pattern::from_option(line.text)).collect();
        let set = PatternSet::new(&patterns);
        self.for_each_movable(cx, |view| {
            if let Some(position) = set.best_match(view.name(), |position| !patterns[position].literal) {
                priorities.offer(view.id, Source::SectionList, position);
            }
        });
        Ok(())
    }

    pub(super) fn follow_plugin(&self, order: &[(Place, u32)], priorities: &Priorities) {
        let named = |object: &Object| (Place::from(object.file.origin).to_string(), object.id);
        let objects: Map<_, _> = self.resolved.objects.iter().map(named).collect();
        for (position, (file, index)) in order.iter().enumerate() {
            if let Some(object) = objects.get(&file.to_string()).map(|&id| self.resolved.object(id))
                && (*index as usize) < object.file.elf.headers.len()
                && let Some(section) = self.holder(object.section(*index).0)
            {
                priorities.offer(section, Source::SectionList, position);
            }
        }
    }

    /// Also warns of the names that are in no section that can be moved.
    pub(super) fn find_definitions(&self, cx: &Cx<'_, 'a>, path: &Path, names: &[Line<'a>]) -> Definitions {
        let Self { resolved, symbols, .. } = *self;
        let table = Interner::new(cx.arena(), names.len());
        let chunks = (0..).step_by(NAMES_PER_CHUNK).zip(names.chunks(NAMES_PER_CHUNK));
        let listed = cx.for_each("look up names", chunks, |(first, names): (u32, _)| {
            let mut listed = Vec::with_capacity(names.len());
            table.intern_all(names.iter().map(|name| name.text), |name, id| {
                table.claim(id, first + listed.len() as u32);
                listed
                    .push((id, resolved.find(name).and_then(|name| self.holder(symbols.binding(name).node))));
            });
            listed
        });
        let first_of = |id| table.claimant(id).expect("every name was claimed");
        let listed = || listed.iter().flatten();
        let firsts: Vec<u32> = listed().map(|&(id, _)| first_of(id)).collect();
        let globals =
            firsts.iter().zip(listed()).filter_map(|(&first, &(_, section))| Some((first, section?)));

        let mut sections = vec![globals.collect()];
        sections.extend(cx.for_each("look up locals", resolved.local_batches.iter(), |spans| {
            let locals =
                spans.iter().flat_map(|span| span.items.clone().map(|index| (span.list, index as u32)));
            let listed = locals.filter_map(|(object, index)| {
                let object = &resolved.objects[object];
                let symbol = object.file.symbol(index).ok().filter(|symbol| symbol.st_name != 0)?;
                let Ok(Home::Section(section)) = object.file.home(index, &symbol) else { return None };
                let section = self.holder(object.section(section).0)?;
                let id = table.find(elf::string_at(object.file.symbol_names, symbol.st_name).ok()?)?;
                Some((first_of(id), section))
            });
            listed.collect::<Vec<_>>()
        }));

        let mut is_found = vec![false; names.len()];
        sections.iter().flatten().for_each(|&(position, _)| is_found[position as usize] = true);
        for (position, name) in names.iter().enumerate() {
            if firsts[position] as usize == position && !is_found[position] {
                let why = match symbols.defined(resolved, name.text) {
                    Some(_) => "it is in no section that is linked and can be moved",
                    None => "no such symbol is defined in the output",
                };
                self.warn(cx, path, name, why);
            }
        }
        Definitions { firsts, sections }
    }

    fn warn(&self, cx: &Cx, path: &Path, name: &Line, why: &'static str) {
        if !cx.options.order.is_quiet {
            let problem = Problem::Ineffective { what: cx.display(name.text), why };
            self.remarks.send(name.blame(path, problem).with_severity(Severity::Warning));
        }
    }
}
