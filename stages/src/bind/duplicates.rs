//! Two strong definitions of one name.

use super::bids::{Bids, Class, is_discarded};
use crate::classify::Sections;
use crate::context::{Link, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result};
use crate::elf::SHF_GROUP;
use crate::elf::object::Home;
use crate::hints::definition_line;
use crate::ids::{NameId, Set, SymbolId};
use crate::options::Input;
use crate::resolve::Resolved;

pub struct Duplicate {
    pub name: NameId,
    pub winner: SymbolId,
    pub loser: SymbolId,
}

impl Duplicate {
    /// Whether the loser counts as a second definition.
    pub fn is_real(&self, link: &Link, resolved: &Resolved, sections: &Sections) -> bool {
        let (object, ours) = (resolved.object(self.loser.object), resolved.symbol(self.loser));
        let Ok(home) = object.file.home(self.loser.index, &ours) else { return false };
        if is_discarded(home, sections.of(object)) || link.options.symbols.allow_multiple_definition {
            return false;
        }
        // `.symver foo, foo@@V` leaves two symbols for one definition, and headers repeat absolute ones.
        let theirs = resolved.symbol(self.winner);
        let are_two = (ours.st_shndx, ours.st_value) != (theirs.st_shndx, theirs.st_value)
            || (self.loser.object != self.winner.object && home != Home::Absolute);
        are_two && !self.mixes_styles_of_copy(resolved)
    }

    /// Before groups, a `.gnu.linkonce` section said that one copy is enough. Until glibc 2.32, the start files for
    /// i386 said so of a function that compilers put in a group.
    #[cold]
    fn mixes_styles_of_copy(&self, resolved: &Resolved) -> bool {
        let style = |symbol: SymbolId| {
            let file = resolved.object(symbol.object).file;
            let Ok(Home::Section(section)) = file.home(symbol.index, &resolved.symbol(symbol)) else {
                return None;
            };
            let header = file.elf.header(section).ok()?;
            let is_grouped = header.sh_flags & u64::from(SHF_GROUP) != 0;
            (is_grouped || file.elf.section_name_onwards(&header).starts_with(b".gnu.linkonce."))
                .then_some(is_grouped)
        };
        style(self.winner).zip(style(self.loser)).is_some_and(|(first, second)| first != second)
    }
}

/// `foo@V` and `foo@@V` go by different names here, but to the loader they are one.
pub fn twins<'r>(resolved: &'r Resolved, bids: &'r Bids) -> impl Iterator<Item = Duplicate> + 'r {
    resolved.objects.iter().flat_map(move |object| {
        object.versioned.iter().filter(|symbol| symbol.is_default).filter_map(move |symbol| {
            let name = resolved.find(&symbol.explicit_name())?;
            let loser =
                SymbolId { object: object.id, index: (object.file.first_global + symbol.global) as u32 };
            let (winner, default) = (bids.winner(name), bids.winner(object.mentions[symbol.global].name()));
            let are_strong = winner.class() == Class::Strong && default.class() == Class::Strong;
            (are_strong && default.symbol() == loser).then_some(Duplicate {
                name,
                winner: winner.symbol(),
                loser,
            })
        })
    })
}

#[cold]
pub fn report<'a>(
    link: &Link,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    mut duplicates: Vec<Duplicate>,
    remarks: &Remarks,
) -> Result<()> {
    // A patch may define again what the program under it has. The first definition counts.
    let symbol_files: Set<_> = (link.options.inputs.iter())
        .filter_map(|input| if let Input::Symbols(path) = input { Some(path.as_path()) } else { None })
        .filter(|_| !link.options.symbols.unique_absolute_definitions)
        .collect();
    let is_borrowed =
        |symbol: SymbolId| symbol_files.contains(resolved.object(symbol.object).file.origin.path);
    duplicates.retain(|duplicate| !is_borrowed(duplicate.winner) && !is_borrowed(duplicate.loser));

    let messages = duplicates.iter().enumerate().map(|(position, &Duplicate { name, winner, loser })| {
        let defined_at = |symbol: SymbolId| {
            let place = resolved.object(symbol.object).file.place_of_symbol(symbol.index);
            // Finding a line takes a search, which a message that is not shown does without.
            let is_shown = position < link.options.report.error_limit();
            match is_shown.then(|| definition_line(resolved, sections, symbol)).flatten() {
                Some(line) => format!("defined at {place}, in {line}"),
                None => format!("defined at {place}"),
            }
        };
        let problem = Problem::DuplicateSymbol(link.display(resolved.name(name)));
        Diagnostic::from(problem).with_note(defined_at(winner)).with_note(defined_at(loser))
    });
    Errors(messages.collect()).excuse_if(link.options.tolerate_errors, remarks).into_result()
}
