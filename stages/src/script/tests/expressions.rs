use crate::script::*;

fn parse(text: &str) -> Result<Expression, String> {
    let (script, _) = super::commands::parse(format!("x = {text};").as_bytes()).map_err(|error| error.0)?;
    Ok(script.assignments[0].value.expression.clone())
}

/// The last assignment's value, and whether it moves. `foo` is absolute, and `p` and `q` are in two sections.
fn assigned(text: &str) -> Result<(Value, bool), String> {
    let (script, _) = super::commands::parse(text.as_bytes()).map_err(|error| error.0)?;
    let symbol = |name: &[u8]| match name {
        b"foo" => Some(Value::absolute(0x1000)),
        b"p" | b"q" => Some(Value::in_section(usize::from(name == b"q"), 4)),
        _ => None,
    };
    let definitions = Definitions::new(&script, |_| true, |_| Interest::None);
    let guess = Guess { script: &script, pages: (0x1000, 0x1000), symbol: &symbol };
    let (mut evaluator, next) = (guess.evaluate_all(&definitions), script.assignments.len() - 1);
    let context = Context { dot: 1 << 20, section: script.assignments[next].section, next };
    let value = evaluator.assign(&guess, context).map_err(|fault| format!("{fault:?}"))?;
    Ok((value, evaluator.assigned[next].unwrap().moves()))
}

fn value(text: &str) -> Result<u64, String> {
    assigned(&format!("x = {text};")).map(|(value, _)| value.offset)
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
    assert_eq!(assigned("foo <<= 1+1;").unwrap().0.offset, 0x4000);
}

#[test]
fn errors() {
    for (text, expected) in [
        ("1/0", "DivisionByZero"),
        ("0&&m", "Undefined([109])"),
        ("09", "1:5: `09` is not a number"),
        ("0x10000000000000000", "1:5: `0x10000000000000000` does not fit in 64 bits"),
        ("", "1:5: expected an expression, found `;`"),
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
fn what_moves_with_the_load_address() {
    let moves = |text: &str| assigned(&format!("x = {text};")).unwrap().1;
    for text in ["p", "4+p-2*3", "p+q-q", "(q-p)+p", "ALIGN(p,8)", "1?p:0", "ABSOLUTE(p)", ".", "LOADADDR(a)"]
    {
        assert!(moves(text), "{text}");
    }
    for text in ["1", "p-q", "p-p", "foo", "DEFINED(r) ? r : 0", "SIZEOF(a)", "p<q"] {
        assert!(!moves(text), "{text}");
    }
}

#[test]
fn a_number_inside_a_section_is_an_offset() {
    let base = |text: &str| assigned(&format!("SECTIONS {{ a : {{ x = {text}; }} }}")).unwrap().0.base;
    assert_eq!(["8", "foo", "p - p", "q + 1", "q - p", "ABSOLUTE(8)"].map(base), {
        use Base::{Absolute, Section};
        [Section(0), Section(0), Section(0), Section(1), Section(0), Absolute]
    });
}

#[test]
fn a_long_chain_of_forward_references() {
    let chain: String = (0..50_000).map(|link| format!("s{link} = s{} + 1;", link + 1)).collect();
    assert_eq!(assigned(&format!("{chain} s50000 = 0; x = s0;")).unwrap().0.offset, 50_000);
}
