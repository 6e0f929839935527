//! The commands of a linker script.

use super::Name;
use super::expression::Expression;
use super::expression_syntax::{assigned_value, symbol};
use super::syntax_error::{Failure, Parsed, SyntaxError};
use super::token::{Spelling, accept, deeper, expect, parenthesized, parse_all, word};
use super::version::{VersionNode, version_node};

pub fn parse_script(text: &[u8]) -> Result<Vec<Command>, SyntaxError> {
    parse_all(text, |input| {
        let mut commands = Vec::new();
        while !input.is_empty() {
            if !accept(input, ";")? {
                commands.push(command(input)?);
            }
        }
        Ok(commands)
    })
}

/// Parses the `name=expression` of `--defsym`.
pub fn parse_assignment(text: &[u8]) -> Result<Assignment, SyntaxError> {
    parse_all(text, assignment)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Input(Vec<ScriptInput>),
    Group(Vec<ScriptInput>),
    SearchDir(Name),
    Entry(Name),
    Extern(Vec<Name>),
    /// The default format. The two that `-EB` and `-EL` would choose are dropped.
    OutputFormat(Name),
    OutputArch(Name),
    Version(Vec<VersionNode>),
    Assign(Assignment),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptInput {
    /// Without the `-l` of a library, but with any `=` or `$SYSROOT` prefix.
    pub name: Name,
    pub is_library: bool,
    pub as_needed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: Name,
    /// `x += 1` arrives as `x = x + 1`.
    pub value: Expression,
    /// Define the symbol only if something refers to it and no object defines it.
    pub provide: bool,
    pub hidden: bool,
}

fn command(input: &mut &[u8]) -> Parsed<Command> {
    let start = *input;
    Ok(match word(input, Spelling::Symbol, "a command")?.keyword() {
        "INPUT" => Command::Input(input_list(input, 0)?),
        "GROUP" => Command::Group(input_list(input, 0)?),
        "SEARCH_DIR" => Command::SearchDir(parenthesized(input, argument)?),
        "ENTRY" => Command::Entry(parenthesized(input, argument)?),
        "EXTERN" => Command::Extern(parenthesized(input, symbol_list)?),
        "OUTPUT_FORMAT" => Command::OutputFormat(parenthesized(input, default_format)?),
        "OUTPUT_ARCH" => Command::OutputArch(parenthesized(input, argument)?),
        "VERSION" => Command::Version(version_block(input)?),
        keyword @ ("PROVIDE" | "HIDDEN" | "PROVIDE_HIDDEN") => Command::Assign(Assignment {
            provide: keyword != "HIDDEN",
            hidden: keyword != "PROVIDE",
            ..parenthesized(input, assignment)?
        }),
        keyword @ ("SECTIONS"
        | "MEMORY"
        | "PHDRS"
        | "REGION_ALIAS"
        | "INCLUDE"
        | "INSERT"
        | "ASSERT"
        | "STARTUP"
        | "OUTPUT"
        | "TARGET"
        | "MAP"
        | "NOCROSSREFS"
        | "NOCROSSREFS_TO"
        | "LD_FEATURE"
        | "FORCE_COMMON_ALLOCATION"
        | "INHIBIT_COMMON_ALLOCATION"
        | "FORCE_GROUP_ALLOCATION") => {
            return Err(Failure::at(start, format!("unsupported command `{keyword}`")));
        }
        keyword if input.starts_with(b"(") || input.starts_with(b"{") => {
            return Err(Failure::at(start, format!("unknown command `{keyword}`")));
        }
        _ => {
            *input = start;
            let assignment = assignment(input)?;
            if !accept(input, ",")? {
                expect(input, ";")?;
            }
            Command::Assign(assignment)
        }
    })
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

fn argument(input: &mut &[u8]) -> Parsed<Name> {
    Ok(word(input, Spelling::Argument, "a name")?.to_name())
}

fn symbol_list(input: &mut &[u8]) -> Parsed<Vec<Name>> {
    let mut names = Vec::new();
    while names.is_empty() || !input.starts_with(b")") {
        names.push(argument(input)?);
        accept(input, ",")?;
    }
    Ok(names)
}

fn default_format(input: &mut &[u8]) -> Parsed<Name> {
    let default = argument(input)?;
    if accept(input, ",")? {
        argument(input)?;
        expect(input, ",")?;
        argument(input)?;
    }
    Ok(default)
}

fn version_block(input: &mut &[u8]) -> Parsed<Vec<VersionNode>> {
    expect(input, "{")?;
    let mut nodes = Vec::new();
    while !accept(input, "}")? {
        nodes.push(version_node(input)?);
    }
    Ok(nodes)
}

fn assignment(input: &mut &[u8]) -> Parsed<Assignment> {
    let name = symbol(input)?;
    let value = assigned_value(input, &name)?;
    Ok(Assignment { name, value, provide: false, hidden: false })
}
