//! The commands at the top level of a linker script.

use super::Name;
use super::expression_syntax::label;
use super::parser::Parser;
use super::sections::{CrossReferenceBan, Step};
use super::syntax_error::{Failure, Parsed};
use super::token::{Spelling, accept, deeper, expect, parenthesized, word};
use super::version::{VersionNode, version_node};

/// A command that concerns the inputs or the link as a whole. The others go into the [`super::Script`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Input(Vec<ScriptInput>),
    Group(Vec<ScriptInput>),
    /// A file to link before all others.
    Startup(Name),
    /// A file that an input section description names without wildcards. It is linked if it exists.
    Mention(Name),
    /// The format of the files that are named after it.
    Target(Name),
    SearchDir(Name),
    Entry(Name),
    Extern(Vec<Name>),
    Output(Name),
    /// The default format, and those for big-endian and for little-endian output.
    OutputFormat([Name; 3]),
    OutputArch(Name),
    Version(Vec<VersionNode>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptInput {
    /// Without the `-l` of a library, but with any `=` or `$SYSROOT` prefix.
    pub name: Name,
    pub is_library: bool,
    pub as_needed: bool,
}

impl Parser<'_, '_> {
    pub(super) fn command(&mut self, input: &mut &[u8]) -> Parsed<()> {
        if let Some(index) = self.statement(input)? {
            self.steps.push(Step::Assign(index));
            return Ok(());
        }
        let start = *input;
        let command = match word(input, Spelling::Symbol, "a command")?.keyword() {
            "INPUT" => Command::Input(input_list(input, 0)?),
            "GROUP" => Command::Group(input_list(input, 0)?),
            "STARTUP" => Command::Startup(parenthesized(input, argument)?),
            "TARGET" => Command::Target(parenthesized(input, argument)?),
            "SEARCH_DIR" => Command::SearchDir(parenthesized(input, argument)?),
            "ENTRY" => Command::Entry(parenthesized(input, argument)?),
            "EXTERN" => Command::Extern(parenthesized(input, name_list)?),
            "OUTPUT" => Command::Output(parenthesized(input, argument)?),
            "OUTPUT_FORMAT" => Command::OutputFormat(parenthesized(input, formats)?),
            "OUTPUT_ARCH" => Command::OutputArch(parenthesized(input, argument)?),
            "VERSION" => Command::Version(version_block(input)?),
            keyword => return self.layout_command(input, keyword, start),
        };
        self.commands.push(command);
        Ok(())
    }

    fn layout_command(&mut self, input: &mut &[u8], keyword: &str, start: &[u8]) -> Parsed<()> {
        match keyword {
            "SECTIONS" => {
                (self.script.lays_out, self.has_sections) = (true, true);
                self.block(input, Self::sections_entry)?;
            }
            "OVERWRITE_SECTIONS" => {
                let first = self.steps.len();
                self.block(input, Self::output_section)?;
                self.script.lays_out = true;
                self.script.overwrites.extend(self.steps.drain(first..));
            }
            "MEMORY" => self.block(input, Self::region)?,
            "PHDRS" => self.block(input, Self::segment)?,
            "INSERT" => self.insert(input, start)?,
            "REGION_ALIAS" => match &parenthesized(input, name_list)?[..] {
                [alias, region] => {
                    let at = self.position(start);
                    self.script.aliases.push((alias.clone(), region.clone(), at));
                }
                _ => return Err(Failure::at(start, "`REGION_ALIAS` takes an alias and a region")),
            },
            "NOCROSSREFS" | "NOCROSSREFS_TO" => {
                let sections = parenthesized(input, name_list)?;
                self.script
                    .bans
                    .push(CrossReferenceBan { sections, only_to_first: keyword != "NOCROSSREFS" });
            }
            "LD_FEATURE" if parenthesized(input, argument)?.eq_ignore_ascii_case(b"SANE_EXPR") => {
                self.script.has_sane_expressions = true
            }
            "LD_FEATURE" => return Err(Failure::at(start, "the only feature is `SANE_EXPR`")),
            "FORCE_COMMON_ALLOCATION" => self.script.allocates_commons = true,
            "FORCE_GROUP_ALLOCATION" => self.script.allocates_groups = true,
            "MAP" | "INHIBIT_COMMON_ALLOCATION" => {
                return Err(Failure::at(start, format!("unsupported command `{keyword}`")));
            }
            _ if input.starts_with(b"(") || input.starts_with(b"{") => {
                return Err(Failure::at(start, format!("unknown command `{keyword}`")));
            }
            _ => return Err(Failure::expected(input, "`=`")),
        }
        Ok(())
    }

    /// `INSERT` takes the statements before it, which then add to the default script and do not replace it.
    fn insert(&mut self, input: &mut &[u8], start: &[u8]) -> Parsed<()> {
        let side = *input;
        let is_after = match word(input, Spelling::Symbol, "`AFTER` or `BEFORE`")?.keyword() {
            "AFTER" => true,
            "BEFORE" => false,
            _ => return Err(Failure::expected(side, "`AFTER` or `BEFORE`")),
        };
        let (steps, at) = (std::mem::take(&mut self.steps), self.position(start));
        self.script.insertions.push(super::joined::Insertion { steps, is_after, section: label(input)?, at });
        (self.script.lays_out, self.has_sections) = (true, false);
        Ok(())
    }
}

/// The files of `INPUT` or `GROUP` at depth 0, and of `AS_NEEDED` below that.
fn input_list(input: &mut &[u8], depth: usize) -> Parsed<Vec<ScriptInput>> {
    expect(input, "(")?;
    let mut files = Vec::new();
    while !accept(input, ")")? {
        let file = word(input, Spelling::File, "a file name or `)`")?;
        if file.is("AS_NEEDED") {
            files.extend(input_list(input, deeper(input, depth)?)?);
        } else {
            let library = file.text.strip_prefix(b"-l").filter(|_| !file.quoted);
            let name = library.unwrap_or(file.text).to_vec();
            files.push(ScriptInput { name, is_library: library.is_some(), as_needed: depth > 0 });
        }
        accept(input, ",")?;
    }
    Ok(files)
}

pub(super) fn argument(input: &mut &[u8]) -> Parsed<Name> {
    Ok(word(input, Spelling::Argument, "a name")?.to_name())
}

fn name_list(input: &mut &[u8]) -> Parsed<Vec<Name>> {
    let mut names = Vec::new();
    while names.is_empty() || !input.starts_with(b")") {
        names.push(argument(input)?);
        accept(input, ",")?;
    }
    Ok(names)
}

fn formats(input: &mut &[u8]) -> Parsed<[Name; 3]> {
    let default = argument(input)?;
    if !accept(input, ",")? {
        return Ok([default.clone(), default.clone(), default]);
    }
    let big = argument(input)?;
    expect(input, ",")?;
    Ok([default, big, argument(input)?])
}

fn version_block(input: &mut &[u8]) -> Parsed<Vec<VersionNode>> {
    expect(input, "{")?;
    let mut nodes = Vec::new();
    while !accept(input, "}")? {
        nodes.push(version_node(input)?);
    }
    Ok(nodes)
}
