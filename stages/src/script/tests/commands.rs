use std::path::Path;

use crate::script::*;

/// An error comes as `LINE:COLUMN: MESSAGE`, and its source line. The one file to include includes itself.
pub(super) fn parse(text: &[u8]) -> Result<(Script, Vec<Command>), (String, String)> {
    let mut script = Script::default();
    let mut include = |_: &[u8], _: &[Command]| Ok((Path::new("loop"), &b"INCLUDE loop"[..]));
    let parsed = script.parse(Path::new("test"), text, Stage::Explicit, &mut include);
    let finished = parsed
        .and_then(|commands| script.finish().map(|()| commands).map_err(|errors| errors.0[0].clone().into()));
    finished.map(|commands| (script, commands)).map_err(|error| {
        let (line, column) = error.place.unwrap().position.unwrap();
        (format!("{line}:{column}: {}", error.problem), error.notes[0].clone())
    })
}

fn parse_script(text: &[u8]) -> Result<Vec<Command>, (String, String)> {
    parse(text).map(|(_, commands)| commands)
}

/// The files of a script's one `INPUT` or `GROUP`, with `?` after those that are as-needed.
fn files(script: &[u8]) -> Vec<String> {
    let commands = parse_script(script).unwrap();
    let [Command::Input(files) | Command::Group(files)] = &commands[..] else { panic!("{commands:?}") };
    let show = |file: &ScriptInput| {
        let library = if file.is_library { "lib " } else { "" };
        format!("{library}{}{}", file.name.escape_ascii(), if file.as_needed { "?" } else { "" })
    };
    files.iter().map(show).collect()
}

#[test]
fn file_lists() {
    assert_eq!(
        files(b"GROUP ( /lib/c.so.6 AS_NEEDED ( ld.so AS_NEEDED(-lm) ) z.a )"),
        ["/lib/c.so.6", "ld.so?", "lib m?", "z.a"]
    );
    assert_eq!(files(b"INPUT(a.o,b.o c.o, d.o ,e.o)"), ["a.o,b.o", "c.o", "d.o", "e.o"]);
    assert_eq!(files(b"INPUT(=/b+~-:[].o $SYSROOT/x -l:q.a)"), ["=/b+~-:[].o", "$SYSROOT/x", "lib :q.a"]);
    assert_eq!(files(br#"INPUT("-lz" "a (b).o" "AS_NEEDED")"#), ["-lz", "a (b).o", "AS_NEEDED"]);
}

#[test]
fn text_as_people_save_it() {
    let script = b"\xef\xbb\xbf/* caf\xe9 */\r\n# note\r\nINPUT(\r\n a\xff.o/* x */\r\n b.o\r\n) # end";
    assert_eq!(files(script), ["a\\xff.o", "b.o"]);
    assert_eq!(parse_script(b" /**/ ;"), Ok(Vec::new()));
}

#[test]
fn commands_keep_their_order() {
    let script = b"OUTPUT_FORMAT(elf64-x86-64, big, little) OUTPUT_ARCH(i386:x86-64); SEARCH_DIR(\"=/lib\")
        ENTRY(a-b) EXTERN(a,b c) VERSION { V { f; }; } x = 1, PROVIDE(x = 1); HIDDEN(x=1); PROVIDE_HIDDEN(x = 1);";
    let flags = parse(script).unwrap().0.assignments.into_iter().map(|it| (it.provide, it.hidden));
    assert!(flags.eq([(false, false), (true, false), (false, true), (true, true)]));
    assert_eq!(
        parse_script(script).unwrap(),
        [
            Command::OutputFormat(["elf64-x86-64".into(), "big".into(), "little".into()]),
            Command::OutputArch("i386:x86-64".into()),
            Command::SearchDir("=/lib".into()),
            Command::Entry("a-b".into()),
            Command::Extern(vec!["a".into(), "b".into(), "c".into()]),
            Command::Version(parse_version_script(b"V { f; };").unwrap()),
        ]
    );
}

#[test]
fn errors_say_where_and_why() {
    for (script, expected) in [
        ("INPUT(a)\n  MAP(x)", "2:3: unsupported command `MAP`"),
        ("SECTIONS { .a : { *(.a }", "1:24: expected a section name, found `}`"),
        ("SECTIONS { .a { } }", "1:15: expected an expression, found `{`"),
        ("SECTIONS { .a : { } > ROM }", "1:23: there is no memory region ROM"),
        ("SECTIONS { .a : { } :code }", "1:22: there is no segment code"),
        ("SECTIONS { } INSERT AFTER .a", "1:27: there is no output section .a"),
        ("MEMORY { a (rq) : o = 0, l = 1 }", "1:14: expected one of `rwxail!` or `)`, found `q`"),
        ("MEMORY { a : l = 1 }", "1:14: expected `ORIGIN`, found `l`"),
        ("PHDRS { a PT_CODE; }", "1:11: this is not a segment type"),
        ("INCLUDE loop", "1:9: more than 4096 files are included, or more than 32 deep"),
        ("INPUTS(a)", "1:1: unknown command `INPUTS`"),
        ("INPUT(a\n\n", "1:8: expected a file name or `)`, found the end of the text"),
        ("/* é */ /* a", "1:9: this comment is never closed"),
        ("INPUT(\"a)", "1:7: this quote is never closed"),
        ("x = 1 y = 2;", "1:7: expected `;`, found `y`"),
        ("PROVIDE(. = 1);", "1:1: `PROVIDE` needs a symbol, not the location counter"),
        ("x = ADRR(.text);", "1:5: unknown function `ADRR`"),
        ("\x7fELF", "1:1: expected a command, found byte 0x7f"),
    ] {
        assert_eq!(parse_script(script.as_bytes()).unwrap_err().0, expected);
    }
    assert_eq!(parse_script(b"INPUT(a)\r\n MEMORI {\r\n}").unwrap_err().1, " MEMORI {");
}

#[test]
fn nesting_has_a_limit() {
    for (start, open, middle, close, end) in [
        ("INPUT(", "AS_NEEDED(", "a", ")", ")"),
        ("x = ", "(", "1", ")", ";"),
        ("x = ", "-", "1", "", ";"),
        ("x = ", "1 ? 1 : ", "1", "", ";"),
        ("x = ", "1|1&1<1+1*ABSOLUTE(", "1", ")", ";"),
        ("SECTIONS { a : { *(", "SORT(", "a", ")", ") } }"),
        ("VERSION { {", "extern \"C\" {", "a;", "};", "}; }"),
    ] {
        let parse = |depth| {
            parse_script([start, &open.repeat(depth), middle, &close.repeat(depth), end].concat().as_bytes())
        };
        assert!(parse(MAX_NESTING).is_ok(), "{open}");
        assert!(parse(MAX_NESTING + 1).unwrap_err().0.contains("nested"), "{open}");
    }
}

#[test]
fn a_script_cut_anywhere_parses_or_points_inside_itself() {
    let script = r#"/* é */ GROUP(a "b" AS_NEEDED(-lc)) x += MAX(0x1K, ~y) ? 1 : 2; VERSION{V{extern "C++"{a::*;};};}
        MEMORY { R (r!w) : o = 0, l = 1K } PHDRS { p PT_LOAD FILEHDR AT(1) FLAGS(5); }
        SECTIONS { .a 1 (NOLOAD) : AT(2) { KEEP(*(SORT(EXCLUDE_FILE(b) c))) ASCIZ "\1" } >R :p =0x1 OVERLAY : { o { } } }"#;
    assert!(parse_script(script.as_bytes()).is_ok());
    for end in 0..script.len() {
        if let Err((_, line)) = parse_script(&script.as_bytes()[..end]) {
            assert!(script.contains(line.trim_end_matches('\u{fffd}')), "{line}");
        }
    }
}
