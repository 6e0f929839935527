//! Finds the symbols that a user's globs name, in their mangled or their demangled form.
//!
//! Demangling every name of a large program takes several times as long as linking it. But mangling keeps
//! identifiers whole, so a name is demangled only if it holds each identifier that the pattern spells out.

use memchr::memmem::Finder;

use super::Liveness;
use super::definitions::Definition;
use crate::batches::Batches;
use crate::context::Cx;
use crate::demangle::try_demangle;
use crate::options::Name;
use crate::script::{Pattern, PatternSet};

const NAMES_PER_CHUNK: usize = 4096;

/// The words that a demangler writes although the mangled name does not have them.
const DEMANGLERS_WORDS: &str = "\
    _Accum _BitInt _Complex _Float _Fract _Imaginary _Sat __float __int __vector abi alignof allocator anonymous \
    auto basic_iostream basic_istream basic_ostream basic_string bfloat block bool char_traits class clone closure \
    complex const_cast construction constructors covariant decimal decltype default delete destructors double \
    dyn dynamic_cast enum extern false for friend function global guard half imaginary init invalid invocation \
    isize java keyed lambda limit literal long mut name namespace new noexcept non nullptr_t offset operator parm \
    punycode reached recursion reference reinterpret_cast resource restrict return shim short sizeof splat \
    static_cast std str syntax template temporary this throw thunk TLS transaction true typeid typeinfo \
    typename ull union unnamed unsafe unsigned usize variable virtual void volatile vtable VTT wchar_t wrapper";

pub struct Patterns(Vec<(PatternSet, Vec<Finder<'static>>)>);

impl Patterns {
    pub fn new(globs: &[Name]) -> Self {
        let with_identifiers = |text: &Name| {
            // What stands in brackets is a choice of letters, and no word.
            let outside =
                [text.split(|&byte| byte == b'[').next(), text.rsplit(|&byte| b"[]".contains(&byte)).next()];
            let is_separator = |byte: &u8| !byte.is_ascii_alphabetic() && *byte != b'_';
            let words = outside.into_iter().flatten().flat_map(|part| part.split(is_separator));
            let finders = words.filter(|word| word.len() > 2).map(|word| Finder::new(word).into_owned());
            let finders = finders.filter(|word| word.find(DEMANGLERS_WORDS.as_bytes()).is_none());
            (PatternSet::new(&[Pattern::from_option(text)]), finders.collect())
        };
        Self(globs.iter().map(with_identifiers).collect())
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        let demangled = std::cell::LazyCell::new(|| try_demangle(name));
        self.0.iter().any(|(glob, identifiers)| {
            identifiers.iter().all(|word| word.find(name).is_some())
                && (glob.matches(name)
                    || demangled.as_ref().is_some_and(|text| glob.matches(text.as_bytes())))
        })
    }

    /// The matching definitions, live or not, in input order.
    pub fn find<'a>(&self, cx: &Cx, liveness: &Liveness<'_, 'a>) -> Vec<Definition<'a>> {
        let lists = &liveness.definitions.lists;
        let batches = Batches::new(lists.iter().map(|list| (list.len(), list.len())), NAMES_PER_CHUNK);
        let found = cx.for_each("match definitions", batches.iter(), |spans| {
            let definitions = spans.iter().flat_map(|span| &lists[span.list][span.items.clone()]);
            definitions.filter(|symbol| self.matches(symbol.name)).copied().collect::<Vec<_>>()
        });
        found.concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word missing from the list would make a pattern miss its symbol.
    #[test]
    fn every_name_in_the_cxx_library_is_matched_by_its_demangled_form() {
        let asked = std::process::Command::new("g++").arg("-print-file-name=libstdc++.so").output().unwrap();
        let bytes = std::fs::read(String::from_utf8(asked.stdout).unwrap().trim()).unwrap();
        let names = bytes.split(|&byte| byte == 0).filter_map(|name| Some((name, try_demangle(name)?)));
        let mut count = 0;
        for (name, text) in names {
            let pattern = text.replace(['[', '*'], "?").into_bytes();
            assert!(Patterns::new(&[pattern]).matches(name), "{text}");
            count += 1;
        }
        assert!(count > 1000);
    }
}
