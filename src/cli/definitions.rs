//! The option table as clap sees it, and the suggestions that clap makes from it.

use std::ffi::OsStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ContextKind;
use clap::{Arg, ArgAction, Command, ValueHint};

use super::error::did_you_mean;
use super::table::{Action, Arity, Row, TOPICS};

/// The options that work. Refused ones are left out, since build systems search `--help` for the
/// name of an option to learn whether they can use it.
pub(super) fn command() -> Command {
    let mut command = empty_command()
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .override_usage("sluice [OPTIONS] FILE...\n       sluice --run COMMAND...")
        .arg(Arg::new("FILE").num_args(1..).value_hint(ValueHint::FilePath).help(FILE_HELP));
    for topic in &TOPICS {
        for row in topic.rows.iter().filter(|row| !row.is_refused() && !is_keyword(row)) {
            let heading =
                if matches!(row.action, Action::Accept) { "Accepted without effect" } else { topic.title };
            command = command.arg(argument(row).help_heading(heading));
        }
    }
    let keywords = keyword_rows().flat_map(|row| {
        let equals = if row.arity() == Arity::None { "" } else { "=" };
        row.spellings().map(move |spelling| {
            clap::builder::PossibleValue::new(format!("{}{equals}", bare(spelling))).help(row.text)
        })
    });
    let z = Arg::new("z").short('z').value_name("KEYWORD").help("Apply a keyword.").help_heading("Keywords");
    command.arg(z.action(ArgAction::Append).value_parser(PossibleValuesParser::new(keywords)))
}

const FILE_HELP: &str =
    "An object, archive, shared library or linker script. @FILE reads more arguments from FILE.";

fn empty_command() -> Command {
    Command::new("sluice").disable_help_flag(true).disable_version_flag(true)
}

fn argument(row: &Row) -> Arg {
    let (letters, words): (Vec<_>, Vec<_>) = row.spellings().map(bare).partition(|name| name.len() == 1);
    let mut argument = Arg::new(*words.first().unwrap_or_else(|| &letters[0])).help(row.text);
    // `-(` and `-)` would break the completion scripts.
    let mut letters = letters.iter().flat_map(|name| name.chars()).filter(char::is_ascii_alphabetic);
    let mut words = words.into_iter();
    argument = argument.short(letters.next()).visible_short_aliases(letters);
    if let Some(word) = words.next() {
        argument = argument.long(word).visible_aliases(words);
    }
    argument = match row.arity() {
        Arity::None => return argument.action(ArgAction::SetTrue),
        Arity::Optional => argument.num_args(0..=1).require_equals(true),
        Arity::Required => argument.action(ArgAction::Append),
    };
    match (row.choices(), row.placeholder()) {
        (Some(choices), _) => argument.value_name("CHOICE").value_parser(PossibleValuesParser::new(choices)),
        (None, Some("FILE")) => argument.value_name("FILE").value_hint(ValueHint::FilePath),
        (None, Some("DIR")) => argument.value_name("DIR").value_hint(ValueHint::DirPath),
        (None, placeholder) => argument.value_name(placeholder.unwrap_or_default()),
    }
}

fn is_keyword(row: &Row) -> bool {
    row.syntax.starts_with("-z ")
}

fn keyword_rows() -> impl Iterator<Item = &'static Row> {
    TOPICS.iter().flat_map(|topic| topic.rows).filter(|row| is_keyword(row) && !row.is_refused())
}

/// A spelling without its dashes or its `-z`.
fn bare(spelling: &str) -> &str {
    spelling.strip_prefix("-z ").unwrap_or(spelling).trim_start_matches('-')
}

/// The working option or keyword that `unknown` most resembles.
pub(super) fn similar_option(unknown: &str) -> Option<String> {
    let unknown = unknown.split('=').next()?;
    if let Some(keyword) = unknown.strip_prefix("-z") {
        let keywords = keyword_rows().flat_map(Row::spellings).map(bare);
        return similar_value(keywords, keyword.trim_start().as_ref()).map(|keyword| format!("-z {keyword}"));
    }
    let error = command().try_get_matches_from(["sluice", &format!("--{}", bare(unknown))]).err()?;
    Some(error.get(ContextKind::SuggestedArg)?.to_string())
}

/// Says which values the rows of one option take, given one that they do not.
pub(super) fn explain_choices(rows: impl Iterator<Item = &'static Row>, value: &OsStr) -> String {
    let choices: Vec<_> = rows.filter(|row| !row.is_refused()).filter_map(Row::choices).flatten().collect();
    let suggestion = similar_value(choices.iter().copied(), value);
    format!("expected {}{}", choices.join(" or "), did_you_mean(&suggestion))
}

fn similar_value(choices: impl Iterator<Item = &'static str>, value: &OsStr) -> Option<String> {
    let error = PossibleValuesParser::new(choices).parse_ref(&empty_command(), None, value).err()?;
    Some(error.get(ContextKind::SuggestedValue)?.to_string())
}
