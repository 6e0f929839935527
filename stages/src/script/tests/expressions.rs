use crate::script::*;

fn parse(text: &str) -> Result<Expression, SyntaxError> {
    Ok(parse_assignment(format!("x={text}").as_bytes())?.value)
}

fn only_foo(name: &[u8]) -> Option<u64> {
    (name == b"foo").then_some(0x1000)
}

fn value(text: &str) -> Result<u64, String> {
    parse(text).map_err(|error| error.message)?.evaluate(&mut only_foo)
}

#[test]
fn numbers() {
    let texts = ["0", "010", "10", "10h", "10d", "10o", "10b", "10X", "$10", "0x1b", "ffh", "0x10K", "1m"];
    assert_eq!(
        texts.map(|text| value(text).unwrap()),
        [0, 8, 10, 16, 10, 8, 2, 16, 16, 27, 255, 16 << 10, 1 << 20]
    );
    for name in ["add", "ffh_", "b", "k", "each.1", "a/2", "$x"] {
        assert_eq!(parse(name), Ok(Expression::Symbol(name.into())));
    }
}

#[test]
fn operators() {
    for (text, expected) in [
        ("1+2*3", 7),
        ("8-2-1", 5),
        ("1<<2+1", 8),
        ("1<<65", 2),
        ("-8/2", -4),
        ("-7%4", -3),
        ("-1>>1", i64::MAX),
        ("-1<1", 0),
        ("1==1&2", 0),
        ("1||0&&0", 1),
        ("!0 + ~0 + +2", 2),
        ("0?1:0?2:3", 3),
        ("1?1:missing", 1),
        ("foo-1", 0xfff),
        ("\"foo\" / 2", 0x800),
        ("ALIGN(5,3) + ALIGN(5,0)", 11),
        ("LOG2CEIL(5) + LOG2CEIL(0)", 3),
        ("MAX(-1,1)", -1),
        ("MIN(-1,1)", 1),
        ("DEFINED(foo) + DEFINED(missing)", 1),
    ] {
        assert_eq!(value(text), Ok(expected.cast_unsigned()), "{text}");
    }
    assert_eq!(parse_assignment(b"foo <<= 1+1").unwrap().value.evaluate(&mut only_foo), Ok(0x4000));
}

#[test]
fn errors() {
    for (text, expected) in [
        ("1/0", "division by zero"),
        ("0&&missing", "undefined symbol `missing` in expression"),
        ("09", "`09` is not a number"),
        ("0x10000000000000000", "`0x10000000000000000` does not fit in 64 bits"),
        ("1;", "expected the end of the text, found `;`"),
        ("", "expected an expression, found the end of the text"),
    ] {
        assert_eq!(value(text).unwrap_err(), expected);
    }
}

#[test]
fn length_has_a_limit() {
    assert_eq!(value(&["1"; MAX_OPERANDS].join("+")), Ok(MAX_OPERANDS as u64));
    assert!(value(&["1"; MAX_OPERANDS + 1].join("+")).unwrap_err().contains("operands"));
}

#[test]
fn symbols_and_bases() {
    assert_eq!(parse("DEFINED(p) ? q + r : -s").unwrap().symbols(), [b"q", b"r", b"s"]);
    for text in ["p", "4+p-2*3", "p+q-r", "(q-r)+p", "p-(q-r)", "ALIGN(p,8)", "1?p:q"] {
        assert_eq!(parse(text).unwrap().base_symbol(), Some(&b"p"[..]), "{text}");
    }
    for text in ["1", "p-q", "p+q", "1-p", "p*2", "ABSOLUTE(p)", "1?p:0"] {
        assert_eq!(parse(text).unwrap().base_symbol(), None, "{text}");
    }
    assert!(parse("1 + (DEFINED(foo) ? 1 : 0)").unwrap().is_conditional_on_symbols());
    assert!(parse("1 ? foo : 0").unwrap().is_conditional_on_symbols());
    assert!(!parse("foo + (1 ? 2 : 3)").unwrap().is_conditional_on_symbols());
}
