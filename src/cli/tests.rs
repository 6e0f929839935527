use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use sluice_stages::options::{BuildId, HashStyle, Input, InputFlags, OutputKind};

use super::index::{self, Kind};
use super::table::{Arity, Row, TOPICS};
use super::*;

fn invocation(line: &str) -> Invocation {
    parse(line.split_whitespace()).unwrap_or_else(|error| panic!("{line}: {error}"))
}

/// The options of `line`, with one more input at the end.
fn link(line: &str) -> Options {
    match invocation(&format!("{line} last.o")).request {
        Request::Link(options) => *options,
        other => panic!("{line}: {other:?}"),
    }
}

fn error(line: &str) -> String {
    parse(line.split_whitespace()).expect_err(line).to_string()
}

fn rows() -> impl Iterator<Item = &'static Row> {
    TOPICS.iter().flat_map(|topic| topic.rows)
}

/// A value that the option does not refuse as something that Sluice lacks.
fn example_for(spelling: &str) -> &'static str {
    match spelling {
        "-m" => "elf_i386",
        "-b" | "--format" | "--oformat" => "binary",
        _ => "4",
    }
}

#[test]
fn every_spelling_reaches_its_own_row() {
    for row in rows() {
        for spelling in row.spellings() {
            let values = row.choices().map_or_else(|| vec![example_for(spelling)], Iterator::collect);
            for value in values {
                let line = match (row.arity(), spelling.len()) {
                    (Arity::None, _) | (Arity::Optional, 2) => spelling.to_owned(),
                    (_, 2) => format!("{spelling} {value}"),
                    _ => format!("{spelling}={value}"),
                };
                let outcome =
                    parse(format!("-shared {line} a.o").split(' ')).map_err(|rejected| rejected.error);
                match outcome {
                    Err(UsageError::Unsupported { feature, .. }) => assert_eq!(feature, row.text, "{line}"),
                    Ok(_) => assert!(!row.is_refused(), "{line}"),
                    Err(UsageError::InvalidValue { .. } | UsageError::Misplaced { .. }) => {
                        assert!(matches!(row.action, table::Action::Checked(_)), "{line}")
                    }
                    Err(other) => panic!("{line}: {other}"),
                }
            }
        }
    }
}

#[test]
fn rows_share_a_name_only_to_divide_its_choices() {
    for spelling in rows().flat_map(Row::spellings) {
        let entries = match spelling.strip_prefix("-z ") {
            Some(keyword) => index::exact(Kind::Keyword, keyword.as_bytes()),
            None if spelling.len() == 2 => index::exact(Kind::Letter, &spelling.as_bytes()[1..]),
            None => index::exact(Kind::Word, spelling.trim_start_matches('-').as_bytes()),
        };
        let (last, earlier) = entries.split_last().expect(spelling);
        for entry in earlier {
            assert!(entry.row().choices().is_some() && entry.arity == last.arity, "{spelling}");
        }
    }
}

#[test]
fn clap_accepts_the_definitions() {
    definitions::command().debug_assert();
}

#[test]
fn a_value_is_joined_separate_or_after_equals() {
    for line in
        ["-hx.so", "-h x.so", "-soname x.so", "-soname=x.so", "--soname x.so", "--soname=x.so", "-son=x.so"]
    {
        assert_eq!(link(line).dynamic.soname, Some("x.so".into()), "{line}");
    }
    assert_eq!(
        link("-L=/a -L =/b --library-path==/c").search.folders,
        ["=/a", "=/b", "=/c"].map(PathBuf::from)
    );
    assert_eq!(link("--defsym=a=b+1 --defsym c=d").symbols.definitions, [&b"a=b+1"[..], b"c=d"]);
    assert_eq!(link("-o --shared").output, Some("--shared".into()));
    assert!(link("-znow").dynamic.bind_now && link("-z now").dynamic.bind_now);
}

#[test]
fn an_optional_value_never_takes_the_next_argument() {
    let options = link("--build-id md5");
    assert_eq!((options.build_id, options.inputs.len()), (Some(BuildId::Fast), 2));
}

#[test]
fn a_word_beats_a_letter_except_for_l_and_o() {
    let options = link("-export-dynamic -eh-frame-hdr -hash-style=gnu -emain -omagic -library");
    assert!(options.symbols.export_all && options.eh_frame_hdr);
    assert_eq!(options.dynamic.hash_style, HashStyle::Gnu);
    assert_eq!(options.symbols.entry.unwrap(), b"main");
    assert_eq!(options.output, Some("magic".into()));
    assert_eq!(options.inputs[0], Input::Library("ibrary".into(), InputFlags::default()));
    assert!(matches!(&link("-Tfoo.ld").inputs[0], Input::Script(path, _) if path == "foo.ld"));
    assert!(error("-sS a.o").starts_with("unknown option -sS"));
}

#[test]
fn only_the_words_of_gnu_ld_abbreviate() {
    assert!(link("--export-dyn").symbols.export_all);
    assert!(link("-gc-sec").gc_sections);
    assert_eq!(link("--start a.a --end").inputs[0], Input::StartGroup);
    assert_eq!(
        error("--no-undef"),
        "--no-undef is ambiguous: it could be --no-undefined or --no-undefined-version"
    );
    assert!(error("--start-l").starts_with("unknown option"));
}

#[test]
fn the_last_option_wins() {
    assert!(!link("--gc-sections --no-gc-sections").gc_sections);
    assert_eq!(link("-pie -shared").kind, OutputKind::Shared);
    assert_eq!(link("--build-id --build-id=none").build_id, None);
    assert_eq!(link("-z defs --unresolved-symbols=ignore-all").symbols.allow_undefined, Some(true));
    assert_eq!(invocation("--threads=3 --threads -v").driver.threads, None);
}

#[test]
fn each_input_has_the_state_at_its_place() {
    let options =
        link("a --as-needed --push-state -static --whole-archive b --start-lib --pop-state c --end-lib");
    let needed = InputFlags { as_needed: true, ..InputFlags::default() };
    let expected = [
        ("a", InputFlags::default()),
        ("b", InputFlags { static_only: true, whole_archive: true, ..needed }),
        ("c", InputFlags { lazy: true, ..needed }),
        ("last.o", needed),
    ];
    assert_eq!(options.inputs, expected.map(|(path, flags)| Input::File(path.into(), flags)));
}

#[test]
fn brackets_must_match_but_an_open_group_is_closed() {
    assert_eq!(link("-( -) -(").inputs.last(), Some(&Input::EndGroup));
    assert_eq!(error("a.o -)"), "-) has no --start-group before it");
    assert_eq!(error("--pop-state"), "--pop-state has no --push-state before it");
    assert_eq!(error("--end-lib"), "--end-lib has no --start-lib before it");
    assert_eq!(error("--start-lib --start-lib"), "--start-lib cannot be nested");
    assert_eq!(error("-( -)"), "no input files");
}

#[test]
fn numbers_follow_the_radix_of_their_option() {
    assert_eq!(link("-Ttext-segment=10000").layout.image_base, Some(0x10000));
    assert_eq!(link("--image-base=10000").layout.image_base, Some(10000));
    assert_eq!(link("-z stack-size=010").layout.stack_size, Some(8));
    assert_eq!(link("-z max-page-size=0x1000").layout.max_page_size, Some(4096));
    assert_eq!(link("--build-id=0x01-aB:ff").build_id, Some(BuildId::Given(vec![1, 0xab, 0xff])));
}

#[test]
fn mistakes_are_explained() {
    for (line, message) in [
        ("--gc-sectoins", "unknown option --gc-sectoins; did you mean --gc-sections?"),
        ("-z noexecstak", "unknown option -z noexecstak; did you mean -z noexecstack?"),
        ("--hash-style=gun", "--hash-style=gun: expected sysv or gnu or both or none"),
        (
            "--hash-style sysvv",
            "--hash-style sysvv: expected sysv or gnu or both or none; did you mean sysv?",
        ),
        ("--shared=yes", "--shared=yes: this option takes no value"),
        ("-o", "-o needs a value"),
        ("-z max-page-size 4096", "-z max-page-size needs a value"),
        ("-z max-page-size=3", "-z max-page-size=3: expected a power of two"),
        ("--build-id=0x123", "--build-id=0x123: expected pairs of hexadecimal digits"),
        ("--threads=0", "--threads=0: expected at least 1"),
        ("--incremental", "--incremental: Sluice does not support incremental linking"),
        ("-m elf64_s390", "-m elf64_s390: Sluice does not support this machine; -V lists those that it does"),
        ("-fPIC a.o", "-f PIC needs -shared"),
        ("--=x", "unknown option --=x"),
    ] {
        assert_eq!(error(line), message);
    }
}

#[test]
fn arguments_need_not_be_utf8() {
    let bytes = |text: &[u8]| OsString::from_vec(text.to_vec());
    let arguments = [&b"-o\xff"[..], b"--wrap=\xfe", b"\xfd.o"].map(bytes);
    let Request::Link(options) = parse(arguments).unwrap().request else { panic!() };
    assert_eq!(options.output, Some(bytes(b"\xff").into()));
    assert_eq!(options.symbols.wrap, [b"\xfe"]);
    assert_eq!(options.inputs, [Input::File(bytes(b"\xfd.o").into(), InputFlags::default())]);
    assert!(matches!(parse([bytes(b"--\xff")]).unwrap_err().error, UsageError::Unknown { .. }));
}

#[test]
fn records_without_a_name_go_beside_the_output() {
    let driver = invocation("--dump-dag --time-trace -o out/x.so a.o").driver;
    assert_eq!(driver.dump_dag, Some("out/x.so.html".into()));
    assert!(driver.print_dag_path && !invocation("--dump-dag=x.svg a.o").driver.print_dag_path);
    assert_eq!(driver.time_trace, Some("out/x.so.time-trace".into()));
    assert!(error("--dump-dag=graph.png").starts_with("--dump-dag=graph.png: "));
}

#[test]
fn response_files_follow_gnu_quoting() {
    let words = |text: &str| -> Vec<_> {
        response_file::words(text.as_bytes()).map(|word| String::from_utf8(word).unwrap()).collect()
    };
    assert_eq!(
        words(r#"a 'b c' "d'e" f\ g '' h"i j"k 'l\'m' #"#),
        ["a", "b c", "d'e", "f g", "", "hi jk", "l'm", "#"]
    );
    assert_eq!(words("\u{feff}a\r\n\tb\r\n\r\né"), ["a", "b", "é"]);
    assert_eq!(words("a\\\r\nb"), words("a\\\nb"));
    assert!(words(" \n").is_empty());
    for length in 1..50 {
        let plain = "x".repeat(length);
        assert_eq!(words(&format!("{plain}\\ {plain}\n{plain}")), [format!("{plain} {plain}"), plain]);
    }
}

#[test]
fn response_files_nest_up_to_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let at = |depth: usize| format!("@{}/{depth}", folder.path().display());
    std::fs::write(&at(1)[1..], "-o").unwrap();
    for depth in 2..=65 {
        std::fs::write(&at(depth)[1..], at(depth - 1)).unwrap();
    }
    assert_eq!(link(&format!("{} out", at(64))).output, Some("out".into()));
    assert!(error(&at(65)).contains("may nest 64 deep"));
    assert_eq!(link("-rpath @loader_path").dynamic.run_paths, ["@loader_path"]);
    assert!(error(&format!("@{}", folder.path().display())).starts_with("cannot read the response file"));
    std::fs::write(&at(1)[1..], b"\xff\xfea\0").unwrap();
    assert!(error(&at(1)).ends_with("save it as UTF-8"));
}
