//! Symbol names as the programmer wrote them.
//!
//! The spelling matters beyond messages: `extern "C++"` patterns in version scripts are matched against
//! it, and they were written for GNU's demangler.

use std::fmt::{self, Write};

/// Back references let a short name stand for an exponentially long one, which then stays mangled.
const MAX_DEMANGLED_BYTES: usize = 1 << 16;

/// Demangles a C++ or Rust name and keeps its `@VERSION` suffix. Any other name becomes lossy UTF-8.
pub fn demangle(name: &[u8]) -> String {
    let (bare, version) = name.split_at(memchr::memchr(b'@', name).unwrap_or(name.len()));
    match try_demangle(bare) {
        Some(text) => text + &String::from_utf8_lossy(version),
        None => String::from_utf8_lossy(name).into_owned(),
    }
}

/// Demangles a name that has no version suffix; `None` if it is not mangled.
pub fn try_demangle(name: &[u8]) -> Option<String> {
    match name {
        [b'_', b'R', ..] => rust(name),
        [b'_', b'Z', ..] if ends_in_rust_hash(name) => rust(name).or_else(|| cxx(name)),
        [b'_', b'Z', ..] => cxx_table_or_thunk(name).or_else(|| cxx(name)),
        _ => None,
    }
}

/// Rust's legacy scheme is a C++ nested name whose last part is `h` and sixteen hexadecimal digits.
fn ends_in_rust_hash(name: &[u8]) -> bool {
    let mut parts = memchr::memchr_iter(b'h', name).filter_map(|at| name.get(at.checked_sub(2)?..at + 18));
    parts.any(|part| {
        part.starts_with(b"17") && part[19] == b'E' && part[3..19].iter().all(u8::is_ascii_hexdigit)
    })
}

fn rust(name: &[u8]) -> Option<String> {
    let symbol = rustc_demangle::try_demangle(str::from_utf8(name).ok()?).ok()?;
    let mut text = BoundedText::default();
    write!(text, "{symbol:#}").ok()?;
    Some(text.0)
}

fn cxx(name: &[u8]) -> Option<String> {
    let mut text = BoundedText(String::with_capacity(4 * name.len()));
    cpp_demangle::Symbol::new(name).ok()?.structured_demangle(&mut text, &Default::default()).ok()?;
    // cpp_demangle prints a comma before an empty parameter pack, and GNU does not.
    Some(if text.0.contains(", >") { text.0.replace(", >", ">") } else { text.0 })
}

/// cpp_demangle has a notation of its own for these, such as `{vtable(T)}`. We ask it only for the type
/// or function inside, and add GNU's words.
fn cxx_table_or_thunk(name: &[u8]) -> Option<String> {
    let (&kind, rest) = name.strip_prefix(b"_ZT")?.split_first()?;
    let table = |words: &str| {
        let typeinfo = cxx(&[b"_ZTI", rest].concat())?;
        Some(format!("{words} for {}", typeinfo.strip_prefix("typeinfo for ")?))
    };
    let thunk =
        |words: &str, function: &[u8]| Some(format!("{words} to {}", cxx(&[b"_Z", function].concat())?));
    match kind {
        b'V' => table("vtable"),
        b'T' => table("VTT"),
        b'h' => thunk("non-virtual thunk", after_call_offset(&name[3..])?),
        b'v' => thunk("virtual thunk", after_call_offset(&name[3..])?),
        b'c' => thunk("covariant return thunk", after_call_offset(after_call_offset(rest)?)?),
        _ => None,
    }
}

/// A call offset is `h` and one number or `v` and two, each ended by an underscore.
fn after_call_offset(text: &[u8]) -> Option<&[u8]> {
    let numbers = match text.first()? {
        b'h' => 1,
        b'v' => 2,
        _ => return None,
    };
    text.splitn(numbers + 1, |&byte| byte == b'_').nth(numbers)
}

#[derive(Default)]
struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn names_are_spelt_as_gnu_ld_spells_them() {
        for (name, expected) in [
            ("_ZN2ns1fEi", "ns::f(int)"),
            ("_ZN2ns1xE", "ns::x"),
            ("_ZN2ns1gERKSs", "ns::g(std::string const&)"),
            ("_ZN2ns1fEi@@V1", "ns::f(int)@@V1"),
            ("_Z1f1AIiJEE", "f(A<int>)"),
            ("_ZTVN2ns1AE", "vtable for ns::A"),
            ("_ZTTN2ns1AE", "VTT for ns::A"),
            ("_ZTIN2ns1AE", "typeinfo for ns::A"),
            ("_ZTSN2ns1AE", "typeinfo name for ns::A"),
            ("_ZThn8_N1A3a_bEv", "non-virtual thunk to A::a_b()"),
            ("_ZTv0_n24_N1AD1Ev", "virtual thunk to A::~A()"),
            ("_ZTch0_h8_N1A1fEv", "covariant return thunk to A::f()"),
            ("_ZN3std2io5stdio6_print17h0123456789abcdefE", "std::io::stdio::_print"),
            ("_RNvCs1234_5crate4main", "crate::main"),
        ] {
            assert_eq!(demangle(name.as_bytes()), expected);
        }
    }

    #[test]
    fn other_names_are_left_alone() {
        for name in ["", "i", "main@V1", "_Z", "_ZT", "_ZTh", "_Rubbish"] {
            assert_eq!(demangle(name.as_bytes()), name);
        }
        assert_eq!(demangle(b"a\xffb"), "a\u{fffd}b");
    }

    #[test]
    fn a_name_that_doubles_with_each_argument_stays_mangled() {
        let mut name = String::from("_Z1f1PIiiE");
        name.extend("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars().map(|id| format!("S_IS{id}_S{id}_E")));
        assert_eq!(demangle(name.as_bytes()), name);
    }
}
