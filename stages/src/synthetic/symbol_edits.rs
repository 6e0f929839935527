//! Changes to the list of symbols that only an option asks for.

use sluice_graphs::AtomicBitSet;

use super::symbol_table::{Listed, Piece, Subject};
use crate::context::Cx;
use crate::elf;
use crate::ids::{Map, Set};
use crate::options::Name;
use crate::resolve::Resolved;

/// `--retain-symbols-file`. The names of files stay, and so do the symbols that kept relocations use.
pub fn retain<'a>(
    cx: &Cx<'_, 'a>,
    resolved: &Resolved,
    names: &[Name],
    used: Option<&AtomicBitSet>,
    pieces: &mut [Piece<'a>],
) {
    let names: Set<&[u8]> = names.iter().map(Vec::as_slice).collect();
    let is_used = |number| used.is_some_and(|used| used.contains(number));
    let stays = |listed: &&Listed| match listed.subject {
        _ if names.contains(listed.name) => true,
        Subject::Local(id) => {
            is_file(resolved, listed) || is_used(resolved.object(id.object).local_number(id.index))
        }
        Subject::Global(global) => is_used(global.name.index()),
        _ => true,
    };
    cx.for_each("retain", pieces, |piece| {
        *piece = Piece::new(cx, &piece.symbols.iter().filter(stays).copied().collect::<Vec<_>>());
    });
}

/// `-z unique-symbol`: each local symbol gets the number of earlier ones of its name as a suffix, in hexadecimal.
/// Live patching finds a static function by its name alone that way.
pub fn number_locals<'a>(cx: &Cx<'_, 'a>, resolved: &Resolved, pieces: &mut [Piece<'a>]) {
    let mut counts: Map<&[u8], usize> = Map::default();
    for piece in pieces {
        let mut symbols = piece.symbols.to_vec();
        for symbol in
            symbols.iter_mut().filter(|symbol| !symbol.name.is_empty() && !is_file(resolved, symbol))
        {
            let count = counts.entry(symbol.name).or_default();
            symbol.name = cx.arena().concat(&[symbol.name, format!(".{count:x}").as_bytes()]);
            *count += 1;
        }
        *piece = Piece::new(cx, &symbols);
    }
}

fn is_file(resolved: &Resolved, listed: &Listed) -> bool {
    matches!(listed.subject, Subject::Local(id) if elf::st_type(resolved.symbol(id).st_info) == elf::STT_FILE)
}
