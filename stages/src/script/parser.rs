//! The state of one script's parse, and what every level of the grammar has: blocks, `INCLUDE` and assignments.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::expression_syntax::{assigned_value, expression, starts_with_assignment_operator};
use super::position::Source;
use super::sections::{Assignment, Step, Target};
use super::syntax_error::{Failure, Parsed};
use super::token::{
    Spelling, Word, accept, accept_keyword, expect, parenthesized, parse_all, without_byte_order_mark, word,
};
use super::{Command, Expression, Formula, Position, Script, Stage};
use crate::diagnostic::Diagnostic;

const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 4096;

/// Finds and reads the file of an `INCLUDE`, given the commands so far for the sake of their `SEARCH_DIR`s.
pub type Includer<'r, 't> = &'r mut dyn FnMut(&[u8], &[Command]) -> Result<(&'t Path, &'t [u8]), String>;

pub(super) struct Parser<'r, 't> {
    pub script: &'r mut Script,
    pub commands: Vec<Command>,
    /// The statements that no `INSERT` has taken, and whether `SECTIONS` is among them.
    pub steps: Vec<Step>,
    pub has_sections: bool,
    file: File<'t>,
    includer: Includer<'r, 't>,
    includes: usize,
    /// An error inside an included file, which the failure of the outer parse stands for.
    inner_error: Option<Diagnostic>,
}

struct File<'t> {
    path: &'t Path,
    text: &'t [u8],
    depth: usize,
    /// Most scripts only name libraries, and are not worth a copy.
    kept: OnceCell<Arc<Source>>,
}

type Entry<'e, P> = &'e mut dyn FnMut(&mut P, &mut &[u8]) -> Parsed<()>;

/// The commands of a script that is only looked at, and takes no part in the link.
pub fn parse_script(text: &[u8]) -> Result<Vec<Command>, Box<Diagnostic>> {
    Script::default().parse(Path::new(""), text, Stage::Implicit, &mut no_files)
}

/// The [`Includer`] of a text that has no `INCLUDE`.
pub fn no_files<'t>(_: &[u8], _: &[Command]) -> Result<(&'t Path, &'t [u8]), String> {
    Err("nothing can be included here".into())
}

impl Script {
    /// Adds what a script says about symbols and layout, and returns its other commands.
    pub fn parse<'r, 't>(
        &'r mut self,
        path: &'t Path,
        text: &'t [u8],
        stage: Stage,
        includer: Includer<'r, 't>,
    ) -> Result<Vec<Command>, Box<Diagnostic>> {
        let mut parser = Parser::new(self, path, text, includer);
        let parsed = parse_all(text, |input| parser.entries(input, &mut Parser::command));
        parsed.map_err(|error| parser.inner_error.take().unwrap_or_else(|| error.in_file(path)))?;
        let Parser { commands, steps, has_sections, .. } = parser;
        self.add_steps(stage, steps, has_sections);
        Ok(commands)
    }

    /// Adds the `name=expression` of `--defsym`.
    pub fn parse_definition(&mut self, text: &[u8]) -> Result<(), Box<Diagnostic>> {
        let (path, mut no_files) = (Path::new("--defsym"), no_files);
        let mut parser = Parser::new(self, path, text, &mut no_files);
        let assignment =
            parse_all(text, |input| parser.assignment(input)).map_err(|error| error.in_file(path))?;
        let step = Step::Assign(parser.add(assignment));
        self.add_steps(Stage::Explicit, vec![step], false);
        Ok(())
    }
}

impl<'r, 't> Parser<'r, 't> {
    fn new(script: &'r mut Script, path: &'t Path, text: &'t [u8], includer: Includer<'r, 't>) -> Self {
        let file = File { path, text, depth: 0, kept: OnceCell::new() };
        let (commands, steps) = (Vec::new(), Vec::new());
        Self { script, commands, steps, has_sections: false, file, includer, includes: 0, inner_error: None }
    }

    pub fn position(&self, rest: &[u8]) -> Position {
        let File { path, text, kept, .. } = &self.file;
        let keep = || Arc::new(Source { path: path.into(), text: without_byte_order_mark(text).to_vec() });
        Position { source: kept.get_or_init(keep).clone(), bytes_left: rest.len() }
    }

    pub fn formula(&self, input: &mut &[u8]) -> Parsed<Formula> {
        Ok(Formula { at: self.position(input), expression: expression(input)? })
    }

    /// `KEYWORD(expression)`, if that comes next.
    pub fn clause(&self, input: &mut &[u8], keyword: &str) -> Parsed<Option<Formula>> {
        let is_present = accept_keyword(input, keyword)?;
        is_present.then(|| parenthesized(input, |input| self.formula(input))).transpose()
    }

    /// `{ entry... }`, where an entry can also be the `INCLUDE` of a file of more entries.
    pub fn block(
        &mut self,
        input: &mut &[u8],
        mut entry: impl FnMut(&mut Self, &mut &[u8]) -> Parsed<()>,
    ) -> Parsed<()> {
        expect(input, "{")?;
        self.entries(input, &mut entry)?;
        expect(input, "}")
    }

    fn entries(&mut self, input: &mut &[u8], entry: Entry<Self>) -> Parsed<()> {
        while !input.is_empty() && !input.starts_with(b"}") {
            if accept_keyword(input, "INCLUDE")? {
                self.include(input, entry)?;
            } else if !accept(input, ";")? {
                entry(self, input)?;
            }
        }
        Ok(())
    }

    fn include(&mut self, input: &mut &[u8], entry: Entry<Self>) -> Parsed<()> {
        let start = *input;
        let name = word(input, Spelling::Argument, "a file name")?;
        self.includes += 1;
        if self.file.depth == MAX_INCLUDE_DEPTH || self.includes > MAX_INCLUDES {
            let limit =
                format!("more than {MAX_INCLUDES} files are included, or more than {MAX_INCLUDE_DEPTH} deep");
            return Err(Failure::at(start, limit));
        }
        let (path, text) =
            (self.includer)(name.text, &self.commands).map_err(|why| Failure::at(start, why))?;
        let inner = File { path, text, depth: self.file.depth + 1, kept: OnceCell::new() };
        let outer = std::mem::replace(&mut self.file, inner);
        let parsed = parse_all(text, |input| self.entries(input, entry));
        self.file = outer;
        parsed.map_err(|error| {
            self.inner_error.get_or_insert_with(|| error.in_file(path));
            Failure::at(start, "")
        })
    }

    /// An assignment of any form or an `ASSERT`, if one comes next. Returns its index in the script.
    pub fn statement(&mut self, input: &mut &[u8]) -> Parsed<Option<usize>> {
        let mut after = *input;
        let Ok(first) = assigned_name(&mut after) else { return Ok(None) };
        let assignment = match first.keyword() {
            keyword @ ("PROVIDE" | "HIDDEN" | "PROVIDE_HIDDEN") => {
                let plain = parenthesized(&mut after, |input| self.assignment(input))?;
                if plain.target == Target::Dot {
                    return Err(Failure::at(
                        input,
                        format!("`{keyword}` needs a symbol, not the location counter"),
                    ));
                }
                *input = after;
                Assignment { provide: keyword != "HIDDEN", hidden: keyword != "PROVIDE", ..plain }
            }
            "ASSERT" => {
                let at = self.position(input);
                Assignment::new(Target::Nothing, super::expression_syntax::operand(input)?, at)
            }
            _ if starts_with_assignment_operator(after) => {
                let assignment = self.assignment(input)?;
                if !input.starts_with(b",") {
                    expect(input, ";")?;
                }
                assignment
            }
            _ => return Ok(None),
        };
        accept(input, ",")?;
        Ok(Some(self.add(assignment)))
    }

    fn assignment(&self, input: &mut &[u8]) -> Parsed<Assignment> {
        let at = self.position(input);
        let (target, old) = match assigned_name(input)? {
            name if name.is(".") => (Target::Dot, Expression::Dot),
            name => (Target::Symbol(name.to_name()), Expression::Symbol(name.to_name())),
        };
        Ok(Assignment::new(target, assigned_value(input, old)?, at))
    }

    pub fn add(&mut self, assignment: Assignment) -> usize {
        self.script.assignments.push(assignment);
        self.script.assignments.len() - 1
    }
}

/// Outside an expression, `a-b` is one name. But `a-=1` subtracts.
fn assigned_name<'a>(input: &mut &'a [u8]) -> Parsed<Word<'a>> {
    let mut after = *input;
    let name = word(&mut after, Spelling::Symbol, "a symbol")?;
    if !starts_with_assignment_operator(after) && !name.quoted && input[name.text.len()..].starts_with(b"-") {
        return word(input, Spelling::Label, "a symbol");
    }
    *input = after;
    Ok(name)
}

impl Assignment {
    pub(super) fn new(target: Target, expression: Expression, at: Position) -> Self {
        Self { target, value: Formula { expression, at }, provide: false, hidden: false, section: None }
    }
}
