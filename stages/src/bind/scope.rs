//! Who can see a definition, under which version, and whether another module can replace it.

use super::bids::{Bids, Class, Remark};
use super::{Symbols, Traits};
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, text};
use crate::elf::{self, Sym, VER_NDX_GLOBAL, VERSYM_HIDDEN};
use crate::ids::{Map, NameId, ObjectId, Set};
use crate::load::Versioned;
use crate::options::{Name, Options, OutputKind, Symbolic};
use crate::resolve::{Object, Resolved};
use crate::script::{Pattern, PatternSet, Scope, VersionMatcher};

const FIRST_VERSION: usize = 2;

pub struct Version {
    pub name: Name,
    pub parents: Vec<Name>,
}

pub struct Scopes<'a> {
    options: &'a Options,
    pub versions: Vec<Version>,
    script: Option<VersionMatcher>,
    /// The version of each node of the script.
    node_versions: Vec<u16>,
    /// The version of a symbol that nothing else gives one.
    default_version: u16,
    /// What `.symver` said. `None` means that the script makes the symbol local.
    explicit: Map<NameId, Option<u16>>,
    /// Each `foo` and `V` for which `foo@V` is defined.
    superseded: Set<(&'a [u8], u16)>,
    /// Exported even from an executable, and replaceable even under `-Bsymbolic`.
    listed: PatternSet,
    has_list: bool,
    symbolic: Symbolic,
}

impl<'a> Scopes<'a> {
    pub fn new(link: &Link<'a>, resolved: &Resolved<'a>, bids: &Bids) -> Result<Self> {
        let (options, directives) = (link.options, &resolved.directives);
        let script = (!directives.versions.is_empty() && !link.options.is_partial())
            .then(|| VersionMatcher::new(&directives.versions));
        let mut listed =
            [directives.dynamic_list.as_deref().unwrap_or_default(), &directives.exports].concat();
        // The loader sets the program's register for small data, because it may run the program's IFUNC resolvers.
        let window = resolved
            .target
            .window
            .filter(|window| !window.is_in_libraries && options.kind == OutputKind::Executable);
        listed.extend(window.map(|window| Pattern::from_option(window.symbol.as_bytes())));
        let mut scopes = Self {
            options,
            versions: Vec::new(),
            script: script.transpose().map_err(Problem::Conflict)?,
            node_versions: Vec::new(),
            default_version: VER_NDX_GLOBAL,
            explicit: Map::default(),
            superseded: Set::default(),
            listed: PatternSet::new(&listed),
            has_list: !listed.is_empty() || options.symbols.list_data,
            // A dynamic list says it all, even beside `-Bsymbolic-functions`.
            symbolic: if directives.dynamic_list.is_some() {
                Symbolic::All
            } else {
                options.symbols.symbolic
            },
        };
        if options.symbols.default_symver && resolved.is_dynamic {
            scopes.default_version = scopes.add_version(options.module_name(), &[])?;
        }
        for node in &directives.versions {
            let version =
                node.name.as_ref().map(|name| scopes.add_version(name, &node.parents)).transpose()?;
            scopes.node_versions.push(version.unwrap_or(scopes.default_version));
        }
        resolved.objects.iter().try_for_each(|object| scopes.read_symver(link, resolved, bids, object))?;
        Ok(scopes)
    }

    fn add_version(&mut self, name: &[u8], parents: &[Name]) -> Result<u16> {
        let index = FIRST_VERSION + self.versions.len();
        if index >= usize::from(VERSYM_HIDDEN) / 2 {
            return Err(Problem::Limit(format!("more than {} symbol versions", self.versions.len())).into());
        }
        self.versions.push(Version { name: name.to_vec(), parents: parents.to_vec() });
        Ok(index as u16)
    }

    fn read_symver(
        &mut self,
        link: &Link,
        resolved: &Resolved,
        bids: &Bids,
        object: &Object<'a>,
    ) -> Result<()> {
        for symbol in object.versioned {
            let mention = object.mentions[symbol.global];
            let winner = bids.winner(mention.name());
            // A script's assignment to `"foo@V"` defines it, whoever else does.
            let holds_name = object.id == ObjectId(0)
                || (winner.symbol().object == object.id && winner.class() >= Class::Weak);
            if mention.is_reference() || !holds_name {
                continue;
            }
            // What a program does not export needs no version.
            let is_exported = link.is_shared()
                || self.program_exports(resolved, mention.name(), &resolved.symbol(winner.symbol()));
            if !is_exported && !replaces_version_in_library(resolved, symbol) {
                continue;
            }
            let version = match self.versions.iter().position(|version| version.name == symbol.version) {
                Some(position) => (FIRST_VERSION + position) as u16,
                None if symbol.version.is_empty() => VER_NDX_GLOBAL,
                // An executable needs no script to define a version.
                None if !link.is_shared() => self.add_version(symbol.version, &[])?,
                None => {
                    let (symbol, version) = (link.display(symbol.base), text(symbol.version));
                    return Err(Problem::UndefinedVersion { symbol, version }.at(object.file.origin).into());
                }
            };
            let node = resolved
                .directives
                .versions
                .iter()
                .position(|node| node.name.as_deref() == Some(symbol.version));
            let scope =
                self.script.as_ref().zip(node).and_then(|(script, node)| script.find_in(node, symbol.base));
            let is_local = matches!(scope, Some(Scope::Local)) && !self.options.symbols.export_all;
            let hidden_bit = if symbol.is_default { 0 } else { VERSYM_HIDDEN };
            self.explicit.insert(mention.name(), (!is_local).then_some(version | hidden_bit));
            if !symbol.is_default {
                self.superseded.insert((symbol.base, version));
            }
        }
        Ok(())
    }

    /// Adds a definition's scope to its traits, and returns its version.
    #[inline]
    pub fn decide(
        &self,
        resolved: &Resolved<'a>,
        name: NameId,
        symbol: &Sym,
        remarks: Remark,
        traits: &mut Traits,
    ) -> u16 {
        traits.set(Traits::VERSIONED, remarks.contains(Remark::VERSIONED));
        let is_hidden = remarks.contains(Remark::HIDDEN);
        let Some(version) = (if is_hidden { None } else { self.version(resolved, name, remarks) }) else {
            *traits |= Traits::LOCALIZED;
            return elf::VER_NDX_LOCAL;
        };
        traits.set(Traits::PROTECTED, remarks.contains(Remark::PROTECTED));

        let is_shared = self.options.kind == OutputKind::Shared;
        let is_wanted =
            is_shared || version & VERSYM_HIDDEN != 0 || self.program_exports(resolved, name, symbol);
        if is_wanted && resolved.is_dynamic && !traits.contains(Traits::DISCARDED) {
            *traits |= Traits::EXPORTED;
            // The loader searches the executable first, so only a library's definition can be replaced.
            if is_shared
                && !traits.contains(Traits::PROTECTED)
                && !(traits.contains(Traits::PROVIDED)
                    && super::provided::is_section_bound(resolved.name(name)))
                && (!self.binds_to_itself(symbol) || self.is_listed(resolved, name, symbol))
            {
                traits.set(Traits::RUNS_RESOLVER, traits.contains(Traits::INDIRECT));
                *traits = (*traits | Traits::PREEMPTIBLE) - Traits::INDIRECT;
            }
        }
        version
    }

    #[inline]
    fn program_exports(&self, resolved: &Resolved, name: NameId, symbol: &Sym) -> bool {
        self.options.symbols.export_all
            || resolved.is_known_to_libraries(name, elf::st_type(symbol.st_info))
            || self.is_listed(resolved, name, symbol)
    }

    #[inline]
    fn is_listed(&self, resolved: &Resolved, name: NameId, symbol: &Sym) -> bool {
        self.has_list
            && (self.listed.matches(resolved.name(name))
                || (self.options.symbols.list_data
                    && matches!(elf::st_type(symbol.st_info), elf::STT_OBJECT | elf::STT_COMMON)))
    }

    /// `None` if the version script makes the name local.
    #[inline]
    fn version(&self, resolved: &Resolved<'a>, name: NameId, remarks: Remark) -> Option<u16> {
        if remarks.contains(Remark::VERSIONED)
            && let Some(&version) = self.explicit.get(&name)
        {
            return version;
        }
        let Some(script) = &self.script else { return Some(self.default_version) };
        match script.find(resolved.name(name)) {
            None => Some(self.default_version),
            Some(Scope::Local) => None,
            // `.symver foo, foo@V` leaves `foo` defined too. It must not become a second `foo` in `V`.
            Some(Scope::Global(node)) => Some(self.node_versions[node]).filter(|&version| {
                self.superseded.is_empty() || !self.superseded.contains(&(resolved.name(name), version))
            }),
        }
    }

    fn binds_to_itself(&self, symbol: &Sym) -> bool {
        let is_data =
            matches!(elf::st_type(symbol.st_info), elf::STT_OBJECT | elf::STT_COMMON | elf::STT_TLS);
        let binding = elf::st_bind(symbol.st_info);
        binding != elf::STB_GNU_UNIQUE
            && match self.symbolic {
                Symbolic::None => false,
                // GNU ld has the loader look up every exported thread-local variable. `-Bsymbolic` makes the loader
                // find the library's own, but a dynamic list does not.
                Symbolic::All => {
                    elf::st_type(symbol.st_info) != elf::STT_TLS
                        || self.options.symbols.symbolic == Symbolic::All
                }
                Symbolic::Functions => !is_data,
                Symbolic::NonWeak => binding != elf::STB_WEAK,
                Symbolic::NonWeakFunctions => !is_data && binding != elf::STB_WEAK,
            }
    }

    /// `--no-undefined-version`.
    pub fn check_named_symbols(&self, link: &Link, resolved: &Resolved, symbols: &Symbols) -> Result<()> {
        let mut errors = Errors::default();
        for node in resolved.directives.versions.iter().filter(|_| self.options.symbols.no_undefined_version)
        {
            let version = node.name.as_deref().unwrap_or(b"global");
            for pattern in node.globals.iter().filter(|pattern| pattern.literal && !pattern.cxx) {
                let explicit = [&pattern.text[..], b"@", version].concat();
                if symbols.defined(resolved, &pattern.text).or(symbols.defined(resolved, &explicit)).is_none()
                {
                    let problem = Diagnostic::from(Problem::UndefinedSymbol(link.display(&pattern.text)));
                    errors.0.push(
                        problem.with_note(format!("the version script lists it under {}", text(version))),
                    );
                }
            }
        }
        errors.into_result()
    }
}

fn replaces_version_in_library(resolved: &Resolved, symbol: &Versioned) -> bool {
    let (mut files, hash) =
        (resolved.libraries.iter().map(|library| &library.file), elf::gnu_hash(symbol.base));
    files.any(|file| {
        file.find(symbol.base, hash, |index| file.version_name(index).unwrap_or_default() == symbol.version)
            .is_some()
    })
}

impl Symbols<'_> {
    /// The strictest that any symbol of the name asks for, counting internal as hidden.
    pub fn visibility(&self, name: NameId) -> u8 {
        let remarks = self.bids.remarks(name);
        if remarks.contains(Remark::HIDDEN) || self.binding(name).traits.contains(Traits::LOCALIZED) {
            elf::STV_HIDDEN
        } else if remarks.contains(Remark::PROTECTED) {
            elf::STV_PROTECTED
        } else {
            elf::STV_DEFAULT
        }
    }
}
