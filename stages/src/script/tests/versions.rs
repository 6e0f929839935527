use crate::script::Scope::{Global, Local};
use crate::script::*;

fn matcher(script: &str) -> Result<VersionMatcher, String> {
    VersionMatcher::new(&parse_version_script(script.as_bytes()).map_err(|error| error.message)?)
}

fn set<T: AsRef<[u8]>>(globs: impl IntoIterator<Item = T>) -> PatternSet {
    PatternSet::new(&globs.into_iter().map(|glob| Pattern::from_option(glob.as_ref())).collect::<Vec<_>>())
}

#[test]
fn precedence() {
    for (script, expected) in [
        ("A{foo;}; B{foo;};", Some(Global(0))),
        ("A{f*;}; B{fo*;};", Some(Global(1))),
        ("A{fo*;}; B{f*;};", Some(Global(1))),
        ("A{*;}; B{*;};", Some(Global(1))),
        ("A{f*;}; B{*;};", Some(Global(0))),
        ("A{**;}; B{*;};", Some(Global(0))),
        ("A{f*;}; B{local: fo*;};", Some(Global(0))),
        ("A{local: fo*;}; B{f*;};", Some(Global(1))),
        ("A{*;}; B{local: fo*;};", Some(Local)),
        ("A{local: fo*;}; B{*;};", Some(Local)),
        ("A{global: *; local: *;};", Some(Global(0))),
        ("A{global: foo; local: foo;};", Some(Global(0))),
        ("A{f*;}; B{local: foo;};", Some(Local)),
        (r#"A{local: foo;}; B{extern "C++" {foo;};};"#, Some(Local)),
        (r#"A{extern "C++" {foo;};}; B{foo;};"#, Some(Global(0))),
        (r#"A{extern "C++" {*;};}; B{*;};"#, Some(Global(1))),
        (r"A{f\oo;}; B{f*;};", Some(Global(0))),
        (r#"A{"f*"; "*";};"#, None),
        ("A{global; local; extern; foo/* x */; }; # y", Some(Global(0))),
        ("A{}; B{}; C{global:foo;local:*;} A B;", Some(Global(2))),
    ] {
        assert_eq!(matcher(script).unwrap().find(b"foo"), expected, "{script}");
    }
}

#[test]
fn a_versioned_name_asks_only_its_own_node() {
    let matcher = matcher("A{global: f*; local: foo; bar;}; B{baz;};").unwrap();
    assert_eq!(matcher.find_in(0, b"foo"), Some(Global(0)));
    assert_eq!(matcher.find_in(0, b"bar"), Some(Local));
    assert_eq!(matcher.find_in(0, b"baz"), None);
    assert_eq!(matcher.find_in(1, b"foo"), None);
}

#[test]
fn cxx_patterns_see_demangled_names() {
    for (pattern, name, expected) in [
        ("ns::*", "_ZN2ns1fEi", true),
        ("ns::f", "_ZN2ns1fEi", false),
        ("\"ns::f(int)\"", "_ZN2ns1fEi", true),
        ("_ZN2ns1fEi", "_ZN2ns1fEi", false),
        ("extern \"C\" { _ZN2ns1fEi }", "_ZN2ns1fEi", true),
        ("vtable?for?ns::*", "_ZTVN2ns1AE", true),
        ("std::io::stdio::_print", "_ZN3std2io5stdio6_print17h0123456789abcdefE", true),
    ] {
        let list = parse_dynamic_list(format!("{{ a; }}; {{ extern \"C++\" {{ {pattern} }}; }};").as_bytes());
        assert_eq!(PatternSet::new(&list.unwrap()).matches(name.as_bytes()), expected, "{pattern}");
    }
}

#[test]
fn bad_scripts_are_refused() {
    for (script, expected) in [
        ("A{}; A{};", "defined twice"),
        ("A{} B; B{};", "`B` is not defined before"),
        ("A{} A;", "`A` is not defined before"),
        ("{a;}; {b;};", "anonymous"),
        ("A{}; {b;};", "anonymous"),
        ("A{*;}; B{local: *;};", "`*` is global in one version and local in another"),
        ("A{local: a;}; B{}; C{a;};", "`a` is global in one"),
        ("A{a;}", "expected `;`"),
        ("A{a b;};", "expected `;`"),
        ("A{extern \"D\" {a;};};", "unsupported language `D`"),
    ] {
        assert!(matcher(script).is_err_and(|message| message.contains(expected)), "{script}");
    }
    assert!(parse_dynamic_list(b"{ local: a; };").is_err());
}

#[test]
fn classes_and_escapes() {
    for glob in ["f[!a]o", "f[^a]o", "f[a-p]o", "f[]o]o", "f[o-]o", r"\f*"] {
        assert!(set([glob]).matches(b"foo"), "{glob}");
    }
    for glob in ["f[!o]o", "f[a-n]o", "f[oo", r"f\*", r"f\**"] {
        assert!(!set([glob]).matches(b"foo"), "{glob}");
    }
    assert!(set(["f[oo"]).matches(b"f[oo"));
}

#[test]
fn every_short_glob_agrees_with_the_definition() {
    fn by_definition(glob: &[u8], name: &[u8]) -> bool {
        match (glob, name) {
            ([b'*', rest @ ..], _) => (0..=name.len()).any(|skip| by_definition(rest, &name[skip..])),
            ([step, rest @ ..], [byte, tail @ ..]) => {
                (step == byte || *step == b'?') && by_definition(rest, tail)
            }
            _ => glob.is_empty() && name.is_empty(),
        }
    }
    fn words(alphabet: &[u8]) -> Vec<Vec<u8>> {
        let base = alphabet.len();
        let word = |length, code: usize| (0..length).map(|at| alphabet[code / base.pow(at) % base]).collect();
        (0..=5).flat_map(|length| (0..base.pow(length)).map(move |code| word(length, code))).collect()
    }
    let names = words(b"ab");
    for glob in words(b"ab*?") {
        let set = set([&glob]);
        for name in &names {
            assert_eq!(set.matches(name), by_definition(&glob, name), "{glob:?} {name:?}");
        }
    }
}

#[test]
fn many_stars_and_many_globs() {
    assert!(!set(["*a".repeat(50) + "?b"]).matches(&[b'a'; 5000]));
    let shared_prefix = set((0..5000).map(|number| format!("_ZN*part{number}E*")));
    assert!((0..5000).all(|number| shared_prefix.matches(format!("_ZN2ns5part{number}Ev").as_bytes())));
    assert!(!shared_prefix.matches(b"_ZN2ns5part5000Ev"));
    assert!(!shared_prefix.matches(b"part7E"));
}
