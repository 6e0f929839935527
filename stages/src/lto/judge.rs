//! Judge: ends the first pass with a verdict on each symbol of each IR file.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Pass;
use super::interface::{Kind, Verdict};
use super::plugin::Symbol;
use super::relink::Relink;
use super::slim::would_be_lost;
use super::survey::IrFile;
use crate::bind::{Global, Symbols, Traits};
use crate::context::{Cx, Link};
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::{Map, NameId, Set, SymbolId};
use crate::load::Use;
use crate::resolve::{Object, Resolved};

pub struct Judgement {
    /// The IR files of the link, in the order that it took them.
    pub files: Vec<(Arc<IrFile>, Vec<Verdict>)>,
    pub relink: Relink,
    /// With `-r`: a file that has native objects in the link.
    pub native: Option<PathBuf>,
    /// The warnings about this pass's search of the archives, which the next does not repeat.
    pub warnings: Vec<Diagnostic>,
}

pub fn judge(cx: &Cx, resolved: Arc<Resolved>, symbols: Arc<Symbols>) -> Result<Judgement> {
    let Pass::BeforeCompiling(survey) = cx.pass else { unreachable!("no other pass has this actor") };
    let resolved = &*resolved;
    let globals = || symbols.globals.iter().copied().flatten();
    // The compiler runs once, so whether archives are to be searched again cannot wait for a failed link.
    for global in globals().filter(|global| {
        global.binding.traits.contains(Traits::MISSING) && !cx.reach_back && !cx.options.is_partial()
    }) {
        let problem = resolved.undefined_symbol(cx, global.name);
        if cx.should_reach_back.load(Relaxed) {
            return Err(problem.into());
        }
    }

    let taken: Vec<_> = resolved.objects.iter().map(|object| survey.source(object.file)).collect();
    let claimed = survey.claimed.lock();
    let ir: Vec<_> = taken.iter().map(|file| claimed.get(file)).collect();
    let mut court = Court {
        resolved,
        is_ir: ir.iter().map(Option::is_some).collect(),
        globals: globals().map(|global| (global.name, global)).collect(),
        used: symbols.script.used.iter().map(|&(name, _)| name).collect(),
        wrappers: Set::default(),
        largest_commons: Map::default(),
    };
    court.hear_uses(cx);

    let native = resolved
        .objects
        .iter()
        .zip(&ir)
        .skip(1)
        .find(|(object, ir)| cx.options.is_partial() && ir.is_none() && would_be_lost(object));
    let native = native.map(|(object, _)| object.file.origin.path.into());
    let (mut files, mut hidden, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for (object, file) in resolved.objects.iter().zip(ir).filter_map(|(object, file)| Some((object, file?))) {
        let verdicts: Vec<_> = file
            .symbols
            .iter()
            .enumerate()
            .map(|(index, symbol)| court.verdict(object, index, symbol))
            .collect();
        // The compiler's objects are in no archive, and `--exclude-libs` would miss what they define.
        if object.file.origin.member.is_some() && !cx.options.symbols.exclude_libs.is_empty() {
            let kept =
                object.mentions.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Verdict::Used);
            let local = |name: &NameId| symbols.binding(*name).traits.contains(Traits::LOCALIZED);
            hidden.extend(
                kept.map(|kept| kept.0.name()).filter(local).map(|name| resolved.name(name).to_vec()),
            );
        }
        let used = file.symbols.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Verdict::Used);
        groups.extend(used.filter_map(|(symbol, _)| symbol.comdat_key.clone()));
        files.push((Arc::clone(file), verdicts));
    }
    let is_compiled = |file| claimed.contains_key(file);
    let unindexed = claimed.iter().filter(|(_, ir)| ir.is_unindexed).map(|(file, _)| file);
    let relink = Relink {
        spent: taken.iter().filter(|file| is_compiled(*file)).chain(unindexed).copied().collect(),
        needed: resolved.needed.clone(),
        taken,
        texts: survey.texts.lock().clone(),
        groups,
        hidden,
        extractions: crate::resolve::list_extractions(cx, resolved),
        product_count: 0,
    };
    let warnings = crate::reports::list_backward_references(cx, resolved, &symbols);
    Ok(Judgement { files, relink, native, warnings })
}

struct Court<'r, 'a> {
    resolved: &'r Resolved<'a>,
    /// By object.
    is_ir: Vec<bool>,
    globals: Map<NameId, &'r Global>,
    /// The names that matter to something other than IR.
    used: Set<NameId>,
    /// The names on either side of a `--wrap`.
    wrappers: Set<NameId>,
    /// The IR symbol that is to supply each common variable, and its size.
    largest_commons: Map<NameId, (SymbolId, u64)>,
}

impl Court<'_, '_> {
    fn hear_uses(&mut self, link: &Link) {
        let resolved = self.resolved;
        for object in &resolved.objects {
            // Even a native definition that lost counts: the code beside it will use the winner.
            if !self.is_ir[object.id.index()] {
                self.used.extend(object.mentions.iter().map(|mention| mention.name()));
                continue;
            }
            for (index, mention) in object.mentions.iter().enumerate() {
                if mention.usage() == Use::Common {
                    let id = symbol_id(object, index);
                    let common = (id, resolved.symbol(id).st_size);
                    let largest = self.largest_commons.entry(mention.name()).or_insert(common);
                    *largest = if common.1 > largest.1 { common } else { *largest };
                }
            }
        }
        for name in &link.options.symbols.wrap {
            let both = [resolved.find(name), resolved.find(&[b"__wrap_", &name[..]].concat())];
            self.wrappers.extend(both.into_iter().flatten());
        }
        self.used.extend(&self.wrappers);
        if link.options.is_partial() {
            self.used.extend(self.globals.keys());
        }
        self.used.extend(link.options.dynamic.hooks().into_iter().filter_map(|name| resolved.find(name)));
    }

    fn verdict(&self, object: &Object, index: usize, symbol: &Symbol) -> Verdict {
        let name = object.mentions[index].name();
        let Global { mut owner, binding, .. } = *self.globals[&name];
        let has = |traits| binding.traits.intersects(traits);
        // Common symbols merge, so the IR's largest goes on to the second pass to meet any native ones.
        if has(Traits::COMMON) {
            owner = self.largest_commons.get(&name).map_or(owner, |largest| largest.0);
        }
        let is_in_ir =
            self.is_ir[owner.object.index()] && !has(Traits::PROVIDED | Traits::IMPORTED | Traits::UNDEFINED);
        match symbol.kind {
            Kind::Reference | Kind::WeakReference => match () {
                () if has(Traits::UNDEFINED) => Verdict::Undefined,
                () if has(Traits::IMPORTED) => Verdict::FoundInLibrary,
                () if is_in_ir && !self.wrappers.contains(&name) => Verdict::FoundInIr,
                () => Verdict::FoundInNative,
            },
            _ if !is_in_ir => Verdict::LostToNative,
            _ if owner != symbol_id(object, index) => Verdict::LostToIr,
            _ if self.used.contains(&name) || has(Traits::VERSIONED) => Verdict::Used,
            _ if !has(Traits::EXPORTED) => Verdict::Internal,
            _ if self.resolved.is_known_to_libraries(name, crate::elf::STT_NOTYPE) => Verdict::Used,
            _ => Verdict::Exported,
        }
    }
}

fn symbol_id(object: &Object, global: usize) -> SymbolId {
    SymbolId { object: object.id, index: (object.file.first_global + global) as u32 }
}
