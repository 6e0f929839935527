//! Every option in the `--help` of GNU ld, gold, lld and mold is implemented, accepted, or refused with a reason.

use std::process::Command;

use sluice::cli::{UsageError, parse};

#[test]
fn no_option_of_another_linker_is_unknown() {
    let mut unknown = Vec::new();
    for linker in ["ld.bfd", "ld.gold", "ld.lld", "mold"] {
        let help = Command::new(linker).arg("--help").output().expect("the linker is installed").stdout;
        let help = String::from_utf8(help).unwrap();
        // GNU ld goes on to the options for Windows.
        let lines = help.lines().take_while(|line| !line.starts_with("i386pe"));
        let options: Vec<String> = lines.flat_map(options_in).collect();
        assert!(options.len() > 100, "{linker} --help has only {options:?}");
        unknown.extend(
            options.iter().filter(|option| is_unknown(option)).map(|option| format!("{linker} {option}")),
        );
    }
    assert_eq!(unknown, [""; 0]);
}

/// The names in a line such as `  -o FILE, --output FILE      Set output file name`.
fn options_in(line: &str) -> Vec<String> {
    let Some(line) = line.strip_prefix("  ").filter(|line| line.starts_with('-')) else { return Vec::new() };
    let spellings = line.split("  ").next().unwrap().split(", ").filter(|spelling| spelling.starts_with('-'));
    spellings.filter_map(name_in).collect()
}

fn name_in(spelling: &str) -> Option<String> {
    let (prefix, rest) = spelling.strip_prefix("-z ").map_or(("", spelling), |keyword| ("-z ", keyword));
    let name = rest.split([' ', '=', '[', '<', '{']).next().unwrap();
    // These end where the help offers a choice.
    let ending = match name {
        "x86-64-" => "v2",
        "--lto-O" | "--lto-CGO" => "2",
        _ => "",
    };
    (!matches!(name, "" | "-z" | "KEYWORD")).then(|| format!("{prefix}{name}{ending}"))
}

fn is_unknown(option: &str) -> bool {
    let error = parse(option.split(' ')).err().map(|rejected| rejected.error);
    matches!(error, Some(UsageError::Unknown { .. } | UsageError::Ambiguous { .. }))
}
