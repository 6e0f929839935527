use crate::script::*;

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
    let assign = |provide, hidden| {
        Command::Assign(Assignment { name: "x".into(), value: Expression::Number(1), provide, hidden })
    };
    assert_eq!(
        parse_script(script).unwrap(),
        [
            Command::OutputFormat("elf64-x86-64".into()),
            Command::OutputArch("i386:x86-64".into()),
            Command::SearchDir("=/lib".into()),
            Command::Entry("a-b".into()),
            Command::Extern(vec!["a".into(), "b".into(), "c".into()]),
            Command::Version(parse_version_script(b"V { f; };").unwrap()),
            assign(false, false),
            assign(true, false),
            assign(false, true),
            assign(true, true),
        ]
    );
}

#[test]
fn errors_say_where_and_why() {
    for (script, expected) in [
        ("INPUT(a)\n  SECTIONS { }", "2:3: unsupported command `SECTIONS`"),
        ("INPUTS(a)", "1:1: unknown command `INPUTS`"),
        ("INPUT(a\n\n", "1:8: expected a file name or `)`, found the end of the text"),
        ("/* é */ /* a", "1:9: this comment is never closed"),
        ("INPUT(\"a)", "1:7: this quote is never closed"),
        ("x = 1 y = 2;", "1:7: expected `;`, found `y`"),
        (". = 1;", "1:1: unsupported use of the location counter"),
        ("x = ADDR(.text);", "1:5: unsupported function `ADDR`"),
        ("\x7fELF", "1:1: expected a command, found byte 0x7f"),
    ] {
        assert_eq!(parse_script(script.as_bytes()).unwrap_err().to_string(), expected);
    }
    assert_eq!(parse_script(b"INPUT(a)\r\n MEMORY {\r\n}").unwrap_err().text, " MEMORY {");
}

#[test]
fn nesting_has_a_limit() {
    for (start, open, middle, close, end) in [
        ("INPUT(", "AS_NEEDED(", "a", ")", ")"),
        ("x = ", "(", "1", ")", ";"),
        ("x = ", "-", "1", "", ";"),
        ("x = ", "1 ? 1 : ", "1", "", ";"),
        ("x = ", "1|1&1<1+1*ABSOLUTE(", "1", ")", ";"),
        ("VERSION { {", "extern \"C\" {", "a;", "};", "}; }"),
    ] {
        let parse = |depth| {
            parse_script([start, &open.repeat(depth), middle, &close.repeat(depth), end].concat().as_bytes())
        };
        assert!(parse(MAX_NESTING).is_ok(), "{open}");
        assert!(parse(MAX_NESTING + 1).unwrap_err().message.contains("nested"), "{open}");
    }
}

#[test]
fn a_script_cut_anywhere_parses_or_points_inside_itself() {
    let script = "/* é */ GROUP(a \"b\" AS_NEEDED(-lc))\r\nx += MAX(0x1K, ~y) ? 1 : 2;\nVERSION{V{extern \"C++\"{a::*;};};}";
    for end in 0..script.len() {
        if let Err(error) = parse_script(&script.as_bytes()[..end]) {
            assert!(error.line <= 3 && error.column <= error.text.chars().count() + 1, "{error:?}");
        }
    }
}
