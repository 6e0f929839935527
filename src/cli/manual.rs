//! The texts that are made from the option table.

use std::io::{self, Write};

use clap_complete::Shell;
use sluice_stages::options::Machine;

use super::definitions::command;
use super::table::{Action, Arity, Row, TOPICS};

/// The answer to `--help`, for a program that was called as `program`.
pub fn help(program: &str) -> String {
    let options = command().term_width(100).render_long_help();
    let formats = Machine::format_names().collect::<Vec<_>>().join(" ");
    let emulations = Machine::emulations().map(|(name, _)| name).collect::<Vec<_>>().join(" ");
    // libtool makes shared libraries only with a linker whose help has the first of these lines.
    format!(
        "{options}\n{program}: supported targets: {formats}\n{program}: supported emulations: {emulations}\n"
    )
}

/// `sluice(1)`, in roff.
pub fn man_page() -> Vec<u8> {
    let mut page = Vec::new();
    write_man_page(&mut page).expect("writing to memory cannot fail");
    page
}

fn write_man_page(out: &mut dyn Write) -> io::Result<()> {
    let page = clap_mangen::Man::new(command());
    page.render_title(out)?;
    page.render_name_section(out)?;
    // clap's own synopsis would list every option.
    writeln!(out, ".SH SYNOPSIS\n.B sluice\n[OPTIONS] FILE...\n.br\n.B sluice \\-\\-run\nCOMMAND...")?;
    page.render_options_section(out)?;
    page.render_version_section(out)
}

/// A script that teaches `shell` the options.
pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "sluice", &mut script);
    script
}

/// The manual's page of options, in Markdown. Unlike the help, it lists the refused ones too.
pub fn reference() -> String {
    let mut page = String::from(include_str!("reference_introduction.md"));
    for topic in &TOPICS {
        page += &format!("\n## {}\n", topic.title);
        let rows = || topic.rows.iter();
        let implemented = rows().filter(|row| !matches!(row.action, Action::Accept | Action::Refuse));
        page += &table("Option | Effect", implemented);
        page += &table(
            "Accepted without effect | Why",
            rows().filter(|row| matches!(row.action, Action::Accept)),
        );
        page += &table("Refused | Sluice does not support", rows().filter(|row| row.is_refused()));
    }
    page
}

fn table<'a>(heading: &str, rows: impl Iterator<Item = &'a Row>) -> String {
    let line = |row: &Row| {
        let spellings: Vec<_> =
            row.spellings().map(|spelling| format!("`{}`", with_value(spelling, row))).collect();
        format!("| {} | {} |\n", spellings.join(", ").replace('|', "\\|"), row.text.replace("__", "\\_\\_"))
    };
    let body: String = rows.map(line).collect();
    if body.is_empty() { body } else { format!("\n| {heading} |\n|---|---|\n{body}") }
}

fn with_value(spelling: &str, row: &Row) -> String {
    let placeholder = row.placeholder().unwrap_or_default();
    match (row.arity(), spelling.len() == "-x".len()) {
        (Arity::None, _) | (Arity::Optional, true) => spelling.into(),
        (Arity::Optional, false) => format!("{spelling}[={placeholder}]"),
        (Arity::Required, true) => format!("{spelling} {placeholder}"),
        (Arity::Required, false) => format!("{spelling}={placeholder}"),
    }
}
