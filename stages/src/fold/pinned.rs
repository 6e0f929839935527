//! The sections that have to keep an address of their own.
//!
//! C and C++ promise that distinct functions and objects have distinct addresses. `--icf=all` breaks that promise
//! for functions. `--icf=safe` keeps it, by folding only what the program never compares. clang lists the symbols
//! whose address may be compared in `.llvm_addrsig`. For other objects, we go by what their relocations show.

use sluice_graphs::AtomicBitSet;

use super::Program;
use super::candidates::{Kind, kind_of};
use crate::batches::Span;
use crate::bind::{Nodes, Traits};
use crate::classify::{Flags, Role, Standard, View};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Problem, Result, Severity, all};
use crate::elf::object::Home;
use crate::elf::{self, Malformed, Parsed, RelocationInfo};
use crate::ids::{ObjectId, SectionId};
use crate::options::Folding;
use crate::resolve::Object;
use crate::target::{Formula, Target, with_target};

const SHT_LLVM_ADDRSIG: u32 = 0x6fff_4c03;

pub struct Pinned {
    /// By node: something may compare its address.
    compared: AtomicBitSet,
    /// By node: it stays in any case.
    unique: AtomicBitSet,
    /// By object: whether it lists the addresses that it compares.
    has_list: AtomicBitSet,
    spares_code: bool,
    spares_data: bool,
}

pub fn find(cx: &Cx, program: Program, remarks: &Remarks) -> Result<Pinned> {
    let (Program { resolved, sections, symbols, .. }, asked) = (program, &cx.options.fold);
    let is_safe = asked.mode == Some(Folding::Safe);
    let pinned = Pinned {
        compared: AtomicBitSet::new(symbols.nodes.count as usize),
        unique: AtomicBitSet::new(symbols.nodes.count as usize),
        has_list: AtomicBitSet::new(resolved.objects.len()),
        spares_code: is_safe,
        spares_data: is_safe || !asked.ignore_data_addresses,
    };
    for name in &asked.keep_unique {
        match symbols.defined(resolved, name) {
            Some(name) => pin(&pinned.unique, symbols.binding(name).node),
            None => remarks.send(
                Diagnostic::from(Problem::Ineffective {
                    what: cx.display(name),
                    why: "no object defines it",
                })
                .with_note("named by --keep-unique")
                .with_severity(Severity::Warning),
            ),
        }
    }
    all(cx.for_each("read address lists", sections.batches.iter(), |spans| {
        spans.iter().try_for_each(|span| {
            let object = &resolved.objects[span.list];
            pinned.read_headers(program, object, span).map_err(|cause| object.file.malformed(cause))
        })
    }))?;

    // Without a list, an object's data is never folded. Without any, only code is left to protect.
    if pinned.spares_code || (pinned.spares_data && pinned.has_list.count_ones() > 0) {
        cx.for_each("pin exports", symbols.globals.chunks(8), |chunks| {
            let bindings = chunks.iter().copied().flatten().map(|global| global.binding);
            let exported = bindings.filter(|binding| binding.traits.contains(Traits::EXPORTED));
            exported.for_each(|binding| pin(&pinned.compared, binding.node));
        });
        // The program may know these under the names that a script or `--defsym` gives them.
        symbols.script.used.iter().for_each(|&(_, node)| pin(&pinned.compared, node));
        let is_unlisted = |span: &&Span| !pinned.has_list.contains(span.list);
        all(cx.for_each("find taken addresses", sections.batches.iter(), |spans| {
            spans.iter().filter(is_unlisted).try_for_each(
                |span| with_target!(resolved.target.machine, T => pinned.read_relocations::<T>(program, span)),
            )
        }))?;
        cx.for_each("pin local functions", resolved.local_batches.iter(), |spans| {
            spans.iter().filter(is_unlisted).for_each(|span| pinned.read_locals(program, span));
        });
    }
    Ok(pinned)
}

fn pin(set: &AtomicBitSet, node: u32) {
    if node != Nodes::NONE {
        set.insert(node as usize);
    }
}

impl Pinned {
    #[inline]
    pub fn contains(&self, section: SectionId, object: ObjectId, kind: Kind) -> bool {
        let is_compared = self.compared.contains(section.index());
        self.unique.contains(section.index())
            || match kind {
                Kind::Code => self.spares_code && is_compared,
                Kind::Data => self.spares_data && (is_compared || !self.has_list.contains(object.index())),
                Kind::ExceptionTable => false,
            }
    }

    fn read_headers(&self, program: Program, object: &Object, span: &Span) -> Parsed<()> {
        let headers = &object.file.elf.headers[span.items.clone()];
        for (index, header) in (span.items.start as u32..).zip(headers.iter().map(|header| header.get())) {
            // A tool that renumbers the symbols without understanding the list clears its link to them.
            if header.sh_type == SHT_LLVM_ADDRSIG && header.sh_link != 0 {
                self.has_list.insert(object.id.index());
                let mut list =
                    gimli::EndianSlice::new(object.file.elf.contents(&header)?, gimli::LittleEndian);
                while !list.is_empty() {
                    let symbol = gimli::Reader::read_uleb128_u32(&mut list)
                        .map_err(|_| Malformed(".llvm_addrsig is not a list of numbers"))?;
                    pin(&self.compared, program.symbols.node_of(object, symbol)?);
                }
            } else if header.sh_flags & u64::from(elf::SHF_LINK_ORDER) != 0 {
                // The program reads this section to learn about another one, which is then more than its bytes.
                let view = program.view(object.section(index));
                if is_loaded(program, view) && kind_of(view) != Some(Kind::ExceptionTable) {
                    pin(&self.unique, view.id.0);
                    pin(&self.unique, object.section(header.sh_link).0);
                }
            }
        }
        Ok(())
    }

    /// Whatever is used in any other way than by calling it may have its address compared.
    fn read_relocations<T: Target>(&self, program: Program, span: &Span) -> Result<()> {
        let object = &program.resolved.objects[span.list];
        let sections = program.sections.of(object);
        for index in span.items.clone() {
            if let Some(later) = sections.get(index + 16) {
                later.prefetch_relocations(object);
            }
            let view = program.view(object.section(index as u32));
            if !is_loaded(program, view) {
                continue;
            }
            for entry in view.relocations()?.iter().map(|entry| entry.get()) {
                let code = || view.contents().unwrap_or_default();
                let formula =
                    T::howto(entry.kind()).map(|howto| T::refine(howto, &entry, true, code).formula);
                if !matches!(formula, Some(Formula::Call | Formula::None)) {
                    let node = program.symbols.node_of(object, entry.symbol());
                    pin(&self.compared, node.map_err(|cause| object.file.malformed(cause))?);
                }
            }
        }
        Ok(())
    }

    /// Code can take the address of a local function in its own section without leaving a relocation.
    fn read_locals(&self, program: Program, span: &Span) {
        let object = &program.resolved.objects[span.list];
        for (index, symbol) in (span.items.start as u32..).zip(&object.file.symbols[span.items.clone()]) {
            if elf::st_type(symbol.get().st_info) == elf::STT_FUNC
                && let Ok(Home::Section(section)) = object.file.home(index, &symbol.get())
            {
                pin(&self.compared, object.section(section).0);
            }
        }
    }
}

/// An index for the unwinder does not count: it is a part of its code.
#[inline]
fn is_loaded(program: Program, View { id, section, .. }: View) -> bool {
    section.destination != Standard::UnwindIndex.into()
        && section.role == Role::Plain
        && section.flags.contains(Flags::LOADED)
        && program.live.has(id, section)
}
