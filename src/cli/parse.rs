//! ld's syntax: which option an argument is, where its value lies, and the state between arguments.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use sluice_stages::options::{Input, InputFlags, Interpreter, Options, OutputKind};

use super::error::{Objection, UsageError};
use super::index::{self, Entry, Kind};
use super::table::{Action, Arity, Row};
use super::{DriverOptions, Invocation, Rejected, Request, definitions, reproduce, response_file, values};

pub(super) fn read(arguments: impl Iterator<Item = OsString>) -> Result<Invocation, Rejected> {
    let mut state = State::default();
    match request(&mut state, arguments) {
        Ok(request) => Ok(Invocation { request, driver: state.driver }),
        Err(error) => Err(Rejected { error, driver: Box::new(state.driver) }),
    }
}

fn request(state: &mut State, arguments: impl Iterator<Item = OsString>) -> Result<Request, UsageError> {
    // The command of `--run` gets its arguments untouched, response files included.
    let mut arguments = arguments.peekable();
    if arguments.next_if(|first| first == "--run" || first == "-run").is_some() {
        let program = arguments.find(|argument| argument != "--");
        let program = program.ok_or_else(|| UsageError::MissingValue { option: "--run".into() })?;
        return Ok(Request::Run(program, arguments.collect()));
    }

    if let Some(emulation) = std::env::var_os("LDEMULATION").filter(|name| !name.is_empty()) {
        state.choose_machine("LDEMULATION=", &emulation);
    }
    let mut arguments = response_file::expand(arguments)?.into_iter();
    state.link.inputs.reserve(arguments.len());
    if reproduce::may_be_asked_for(arguments.as_slice()) {
        state.arguments = arguments.as_slice().to_vec();
    }
    while let Some(argument) = arguments.next() {
        match argument.as_bytes() {
            b"--" => arguments.by_ref().for_each(|path| state.add_file(path)),
            [b'-', _, ..] => read_option(state, &argument, &mut arguments)?,
            _ => state.add_file(argument),
        }
        // Meson puts `--version` in a whole link line. As in GNU ld, what follows is not looked at.
        if let Some(request) = state.request.take() {
            return match (state.unknown_machine.take(), request) {
                (Some(unknown), Request::Line(_)) => Err(unknown),
                (_, request) => Ok(request),
            };
        }
    }
    state.finish()
}

fn read_option(
    state: &mut State,
    argument: &OsStr,
    following: &mut impl Iterator<Item = OsString>,
) -> Result<(), UsageError> {
    let joined_keyword;
    let mut argument = argument.as_bytes();
    if argument == b"-z" {
        let keyword = following.next().ok_or_else(|| UsageError::MissingValue { option: "-z".into() })?;
        joined_keyword = [b"-z ", keyword.as_bytes()].concat();
        argument = &joined_keyword;
    }
    let written = || String::from_utf8_lossy(argument).into_owned();

    let Spelling { kind, entries, joined } = match recognise(argument) {
        Err(unknown @ UsageError::Unknown { .. }) if argument.starts_with(b"-z") => {
            state.link.report.unknown_keywords.push(unknown.to_string());
            state.first_unknown_keyword.get_or_insert(unknown);
            return Ok(());
        }
        recognised => recognised?,
    };
    let separate = match (entries[0].arity, joined) {
        (Arity::None, Some(_)) => return Err(UsageError::UnexpectedValue { option: written() }),
        (Arity::Required, None) => {
            let next = if kind == Kind::Keyword { None } else { following.next() };
            Some(next.ok_or_else(|| UsageError::MissingValue { option: written() })?)
        }
        _ => None,
    };
    let value = joined.map(OsStr::from_bytes).or(separate.as_deref());

    row_for(entries, value).and_then(|row| apply(row, state, value.unwrap_or_default())).map_err(
        |objection| {
            objection.about(match &separate {
                Some(value) => format!("{} {}", written(), value.display()),
                None => written(),
            })
        },
    )
}

/// An argument matched to a name in the table.
struct Spelling<'a> {
    kind: Kind,
    /// Never empty.
    entries: &'static [Entry],
    /// The value, if it is part of the same argument.
    joined: Option<&'a [u8]>,
}

/// With one dash, a word is tried before a letter with a joined value: `-export-dynamic` does not
/// name an entry point. The exceptions are GNU ld's: `-lfoo` is always a library, `-ofoo` the output.
/// Letters never cluster.
fn recognise(argument: &[u8]) -> Result<Spelling<'_>, UsageError> {
    let found = match argument {
        [b'-', b'-', text @ ..] => word(argument, text)?,
        [b'-', b'z', text @ ..] => keyword(text.trim_ascii_start()),
        [b'-', b'l' | b'L' | b'o', ..] | [b'-', _] => letter(&argument[1..]),
        _ => word(argument, &argument[1..])?.or_else(|| letter(&argument[1..])),
    };
    found.ok_or_else(|| {
        let option = String::from_utf8_lossy(argument).into_owned();
        UsageError::Unknown { suggestion: definitions::similar_option(&option), option }
    })
}

fn letter(text: &[u8]) -> Option<Spelling<'_>> {
    let (name, rest) = text.split_at(1);
    let entries = index::exact(Kind::Letter, name);
    let joined = (!rest.is_empty()).then_some(rest);
    let fits = entries.first()?.arity == Arity::Required || joined.is_none();
    fits.then_some(Spelling { kind: Kind::Letter, entries, joined })
}

fn word<'a>(argument: &[u8], text: &'a [u8]) -> Result<Option<Spelling<'a>>, UsageError> {
    let (name, joined) = split_value(text);
    let mut entries = index::exact(Kind::Word, name);
    if entries.is_empty() {
        let Some(first) = index::abbreviated(name).next().filter(|_| !name.is_empty()) else {
            return Ok(None);
        };
        let same_option = |other: &Entry| other.name() == first.name();
        if !index::abbreviated(name).all(same_option) {
            let mut candidates: Vec<_> =
                index::abbreviated(name).map(|entry| format!("--{}", entry.name().escape_ascii())).collect();
            candidates.dedup();
            return Err(UsageError::Ambiguous {
                option: String::from_utf8_lossy(argument).into(),
                candidates,
            });
        }
        entries = index::exact(Kind::Word, first.name());
    }
    Ok(Some(Spelling { kind: Kind::Word, entries, joined }))
}

fn keyword(text: &[u8]) -> Option<Spelling<'_>> {
    let (name, joined) = split_value(text);
    let entries = index::exact(Kind::Keyword, name);
    (!entries.is_empty()).then_some(Spelling { kind: Kind::Keyword, entries, joined })
}

fn split_value(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    match text.iter().position(|&byte| byte == b'=') {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// The first of a name's rows that lists this value among its choices, or that takes any value.
fn row_for(entries: &[Entry], value: Option<&OsStr>) -> Result<&'static Row, Objection> {
    let Some(value) = value else { return Ok(entries[0].row()) };
    let rows = entries.iter().map(Entry::row);
    rows.clone()
        .find(|row| row.choices().is_none_or(|mut choices| choices.any(|choice| value == choice)))
        .ok_or_else(|| Objection::Invalid(definitions::explain_choices(rows, value)))
}

fn apply(row: &Row, state: &mut State, value: &OsStr) -> Result<(), Objection> {
    match row.action {
        Action::Flag(set) => set(state),
        Action::Value(set) => set(state, value),
        Action::Checked(set) => set(state, value)?,
        Action::Accept => {}
        Action::Refuse => return Err(Objection::Unsupported(row.text)),
    }
    Ok(())
}

/// What the arguments so far have said. The rows of the table write to it, so the last one wins.
#[derive(Default)]
pub(super) struct State {
    pub link: Options,
    pub driver: DriverOptions,
    /// What the next input will be given.
    pub flags: InputFlags,
    /// Something to do instead of linking. It ends the reading.
    pub request: Option<Request>,
    /// `--reproduce`. An empty path asks for one beside the output.
    pub reproduce: Option<PathBuf>,
    pub warn_of_text_relocations: bool,
    /// `--pack-dyn-relocs=relr`.
    pub packs_relocations: bool,
    /// The whole command line, if that option may be in it.
    arguments: Vec<OsString>,
    saved_flags: Vec<InputFlags>,
    open_groups: usize,
    first_unknown_keyword: Option<UsageError>,
    unknown_machine: Option<UsageError>,
}

impl State {
    fn add_file(&mut self, path: OsString) {
        self.link.inputs.push(Input::File(path.into(), self.flags));
    }

    pub fn choose_archives(&mut self) {
        self.flags.static_only = true;
        self.link.search.is_static_program |= self.link.inputs.is_empty();
    }

    pub fn push_state(&mut self) {
        self.saved_flags.push(self.flags);
    }

    pub fn pop_state(&mut self) -> Result<(), Objection> {
        let saved = self.saved_flags.pop().ok_or(Objection::Misplaced("has no --push-state before it"))?;
        self.flags = InputFlags { lazy: self.flags.lazy, binary: self.flags.binary, ..saved };
        Ok(())
    }

    pub fn start_group(&mut self) {
        self.open_groups += 1;
        self.link.inputs.push(Input::StartGroup);
    }

    pub fn end_group(&mut self) -> Result<(), Objection> {
        let outer = self.open_groups.checked_sub(1);
        self.open_groups = outer.ok_or(Objection::Misplaced("has no --start-group before it"))?;
        self.link.inputs.push(Input::EndGroup);
        Ok(())
    }

    /// The last choice counts, but `-r` does not mix with position-independent output.
    pub fn choose_kind(&mut self, kind: OutputKind) -> Result<(), Objection> {
        match (self.link.kind, kind) {
            (OutputKind::Relocatable, OutputKind::Executable) => {}
            (OutputKind::Relocatable, other) | (other, OutputKind::Relocatable)
                if other.is_position_independent() =>
            {
                return Err(Objection::Misplaced("would combine -r with -shared or -pie"));
            }
            _ => self.link.kind = kind,
        }
        Ok(())
    }

    /// Only the last choice has to be one that exists: a build may override its compiler's.
    pub fn choose_machine(&mut self, origin: &str, emulation: &OsStr) {
        let machine = values::machine(emulation);
        self.link.machine = machine.as_ref().ok().copied();
        self.link.machines.is_for_linux = emulation.to_string_lossy().contains("linux");
        self.unknown_machine = machine.err().map(|it| it.about(format!("{origin}{}", emulation.display())));
    }

    pub fn start_lib(&mut self) -> Result<(), Objection> {
        let was_open = std::mem::replace(&mut self.flags.lazy, true);
        if was_open { Err(Objection::Misplaced("cannot be nested")) } else { Ok(()) }
    }

    pub fn end_lib(&mut self) -> Result<(), Objection> {
        let was_open = std::mem::replace(&mut self.flags.lazy, false);
        if was_open { Ok(()) } else { Err(Objection::Misplaced("has no --start-lib before it")) }
    }

    /// Applies the rules that need the whole command line.
    fn finish(&mut self) -> Result<Request, UsageError> {
        if let Some(unknown) = self.unknown_machine.take() {
            return Err(unknown);
        }
        let mut link = Box::new(std::mem::take(&mut self.link));
        let has_script = link.inputs.iter().any(|input| matches!(input, Input::Script(..)));
        let is_asked = self.driver.default_script.is_some() && !has_script;
        self.driver.default_script = is_asked.then(|| sluice_stages::script::default_script(&link));
        if link.inputs.iter().all(|input| matches!(input, Input::StartGroup | Input::EndGroup)) {
            // Linux probes for an option with `OPTION -v`, and takes success to mean that it exists.
            if let Some(unknown) = self.first_unknown_keyword.take() {
                return Err(unknown);
            }
            return self.driver.banner.map(Request::Version).ok_or(UsageError::NoInputs);
        }
        // GNU ld closes a group that is left open.
        link.inputs.extend(std::iter::repeat_n(Input::EndGroup, self.open_groups));

        // This also catches a compiler flag such as `-fPIC`, which reads as `-f PIC`.
        for (letter, libraries) in [("-f", &link.dynamic.auxiliaries), ("-F", &link.dynamic.filters)] {
            if let Some(library) = libraries.first().filter(|_| link.kind != OutputKind::Shared) {
                let option = format!("{letter} {}", library.display());
                return Err(UsageError::Misplaced { option, rule: "needs -shared" });
            }
        }

        if link.lto.plugin.is_none() && !link.lto.arguments.is_empty() {
            link.lto.plugin = plugin_of_caller();
        }
        link.search.loader_folders = std::env::var_os("LD_LIBRARY_PATH");
        if link.dynamic.run_paths.is_empty() {
            link.dynamic.run_paths.extend(std::env::var_os("LD_RUN_PATH").filter(|path| !path.is_empty()));
        }
        link.dynamic.allow_text_relocations.take_if(|&mut allowed| allowed && self.warn_of_text_relocations);
        link.dynamic.pack_relative_relocations |= self.packs_relocations;
        link.search.is_static_program &=
            link.kind != OutputKind::Shared && link.dynamic.interpreter == Interpreter::Usual;
        link.report.fatal_warnings &= !self.driver.no_warnings;
        let output = link.output.as_deref().unwrap_or(Path::new("a.out"));
        self.driver.print_dag_path = self.driver.dump_dag.as_deref() == Some(Path::new(""));
        name_after(output, "html", &mut self.driver.dump_dag);
        name_after(output, "time-trace", &mut self.driver.time_trace);
        name_after(output, "repro.tar", &mut self.reproduce);
        link.report.reproduction =
            self.reproduce.as_ref().map(|archive| reproduce::plan(archive, &self.arguments, &link));
        Ok(Request::Link(link))
    }
}

/// lld has LLVM built in, so a clang that takes us for lld passes the plugin's arguments but not the plugin. This is
/// the one that it names to other linkers.
fn plugin_of_caller() -> Option<PathBuf> {
    let caller = std::fs::read_link(format!("/proc/{}/exe", std::os::unix::process::parent_id())).ok()?;
    let is_clang = caller.file_name()?.as_bytes().starts_with(b"clang");
    let prefix = caller.parent()?.parent().filter(|_| is_clang)?;
    ["lib", "lib64"]
        .into_iter()
        .map(|folder| prefix.join(folder).join("LLVMgold.so"))
        .find(|path| path.is_file())
}

/// Puts a file that was asked for without a name beside the output.
fn name_after(output: &Path, extension: &str, file: &mut Option<PathBuf>) {
    if let Some(file) = file.as_mut().filter(|file| file.as_os_str().is_empty()) {
        *file = output.with_added_extension(extension);
    }
}
