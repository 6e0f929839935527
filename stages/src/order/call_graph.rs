//! Puts functions that call each other often side by side, and the busiest first, so that hot code takes few pages.
//!
//! The method is call-chain clustering, after Ottoni and Maher: each function in turn, hottest first, joins the
//! end of the cluster that holds its heaviest caller.

use std::path::Path;

use super::lists::{Definitions, Line, read_lines};
use super::{Orderer, Priorities, Source};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all};
use crate::elf::object::{Home, is_label};
use crate::elf::{self, Malformed, Parsed, RelocationInfo, SectionHeader};
use crate::ids::{Map, SectionId};
use crate::resolve::Object;

const SHT_LLVM_CALL_GRAPH_PROFILE: u32 = 0x6fff_4c09;
/// Functions that are further apart than this gain nothing from being in one cluster.
const MAX_CLUSTER_SIZE: f64 = (1 << 20) as f64;
/// A caller that makes less than this share of the calls is no reason to move.
const MIN_SHARE: f64 = 0.1;
/// A cluster takes no newcomer that would bring its density below this share of what it was.
const MAX_DILUTION: f64 = 0.125;

/// The caller, the callee, and how many calls there were.
type Call = (SectionId, SectionId, u64);

/// A section, and the cluster that it leads if it leads one.
struct Node {
    section: SectionId,
    /// How often the section is called.
    calls: f64,
    /// Who calls it most, and how often.
    caller: Option<(usize, f64)>,
    /// An earlier node of its cluster, or itself if it is the first.
    leader: usize,
    next: Option<usize>,
    last: usize,
    /// The size of the whole cluster, and the calls that it gets.
    size: f64,
    weight: f64,
}

impl<'a> Orderer<'_, 'a> {
    pub(super) fn follow_call_graph(&self, cx: &Cx<'_, 'a>, priorities: &Priorities) -> Result<()> {
        let calls = match &cx.options.order.call_graph {
            Some(path) => self.read_call_list(cx, path)?,
            None => self.read_profiles(cx)?,
        };
        let order = cluster(self.weigh(calls));
        order
            .iter()
            .enumerate()
            .for_each(|(rank, &section)| priorities.offer(section, Source::CallGraph, rank));
        cx.options
            .order
            .symbol_order_report
            .as_deref()
            .map_or(Ok(()), |path| self.save_symbols(cx, path, &order))
    }

    fn read_call_list(&self, cx: &Cx<'_, 'a>, path: &Path) -> Result<Vec<Call>> {
        let (mut names, mut counts) = (Vec::new(), Vec::new());
        for line in read_lines(cx, path)? {
            let mut words = line.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            if let [Some(caller), Some(callee), Some(count), None] = std::array::from_fn(|_| words.next())
                && let Some(count) = str::from_utf8(count).ok().and_then(|count| count.parse::<u64>().ok())
            {
                names.extend([caller, callee].map(|text| Line { text, ..line }));
                counts.push(count);
            } else {
                return Err(line.blame(path, Problem::Syntax("expected CALLER CALLEE COUNT".into())).into());
            }
        }
        let Definitions { firsts, sections } = self.find_definitions(cx, path, &names);
        let mut homes = vec![None; names.len()];
        for &(position, section) in sections.iter().flatten() {
            homes[position as usize].get_or_insert(section);
        }
        let home = |position: u32| homes[position as usize];
        let calls = firsts.chunks(2).zip(counts);
        Ok(calls.filter_map(|(ends, count)| Some((home(ends[0])?, home(ends[1])?, count))).collect())
    }

    /// clang records the calls that `-fprofile-use` has told it about.
    fn read_profiles(&self, cx: &Cx) -> Result<Vec<Call>> {
        let lists = cx.for_each("read call graphs", self.sections.batches.iter(), |spans| {
            let mut calls = Vec::new();
            for span in spans {
                let object = &self.resolved.objects[span.list];
                let headers = object.file.elf.headers;
                // The relocations lead to the counts, and not the other way round.
                for (index, header) in span.items.clone().map(|index| (index as u32, headers[index].get())) {
                    if matches!(header.sh_type, elf::SHT_REL | elf::SHT_RELA | elf::SHT_CREL)
                        && let Some(counts) = headers.get(header.sh_info as usize).map(|header| header.get())
                        && counts.sh_type == SHT_LLVM_CALL_GRAPH_PROFILE
                    {
                        self.read_profile(object, &counts, index, &mut calls)
                            .map_err(|cause| object.file.malformed(cause))?;
                    }
                }
            }
            Ok(calls)
        });
        Ok(all(lists)?.concat())
    }

    /// Each count has two relocations, which name the caller and the callee.
    fn read_profile(
        &self,
        object: &Object,
        counts: &SectionHeader,
        index: u32,
        calls: &mut Vec<Call>,
    ) -> Parsed<()> {
        let (counts, relocations) = (object.file.elf.table::<u64>(counts)?, object.file.elf.header(index)?);
        // A table that the link has no use for is still in the format that the file has it in.
        let mut entries = Vec::new();
        if relocations.sh_type != elf::SHT_RELA || relocations.sh_flags & u64::from(elf::SHF_EXCLUDE) != 0 {
            elf::relocations::read_table(&object.file.elf, &relocations, &mut entries)?;
        } else {
            entries.extend(object.file.relocations(index)?.iter().map(|entry| entry.get()));
        }
        if entries.len() != 2 * counts.len() {
            return Err(Malformed("a call graph does not have two relocations for each count"));
        }
        for (ends, count) in entries.chunks(2).zip(counts) {
            let home = |entry: elf::Rela| Ok(self.holder(self.symbols.node_of(object, entry.symbol())?));
            calls.extend(
                home(ends[0])?.zip(home(ends[1])?).map(|(caller, callee)| (caller, callee, count.get())),
            );
        }
        Ok(())
    }

    /// The sections in order of first mention, each as a cluster of its own.
    fn weigh(&self, calls: Vec<Call>) -> Vec<Node> {
        let (mut nodes, mut numbers) = (Vec::<Node>::new(), Map::default());
        let mut number = |section| {
            *numbers.entry(section).or_insert_with(|| {
                let (leader, size) = (nodes.len(), self.view(section).header().sh_size as f64);
                nodes.push(Node {
                    section,
                    calls: 0.0,
                    caller: None,
                    leader,
                    next: None,
                    last: leader,
                    size,
                    weight: 0.0,
                });
                leader
            })
        };
        let output = |section| self.sections.get(section).destination.output();
        let calls = calls.into_iter().filter(|&(caller, callee, _)| output(caller) == output(callee));
        let mut calls: Vec<_> =
            calls.map(|(caller, callee, count)| ([number(caller), number(callee)], count)).collect();
        calls.sort_unstable();
        for alike in calls.chunk_by(|a, b| a.0 == b.0) {
            let ([caller, callee], count) = (alike[0].0, alike.iter().map(|&(_, count)| count as f64).sum());
            let node = &mut nodes[callee];
            node.calls += count;
            node.weight = node.calls;
            if caller != callee && node.caller.is_none_or(|(_, most)| count > most) {
                node.caller = Some((caller, count));
            }
        }
        nodes
    }

    /// `--print-symbol-order`: a list for `--symbol-ordering-file` that gives the same order.
    fn save_symbols(&self, cx: &Cx, path: &Path, order: &[SectionId]) -> Result<()> {
        let ranks: Map<SectionId, usize> = order.iter().copied().zip(0..).collect();
        let mut names = Vec::new();
        for object in &self.resolved.objects {
            for (index, symbol) in (0..).zip(object.file.symbols.iter().map(|symbol| symbol.get())) {
                if let Ok(Home::Section(section)) = object.file.home(index, &symbol)
                    && let Some(&rank) = ranks.get(&object.section(section))
                    && elf::st_type(symbol.st_info) != elf::STT_SECTION
                {
                    let name = object.file.symbol_name(index).ok().filter(|name| !is_label(name));
                    names.extend(name.map(|name| (rank, name)));
                }
            }
        }
        names.sort_by_key(|&(rank, _)| rank);
        let lines: Vec<&[u8]> = names.into_iter().flat_map(|(_, name)| [name, b"\n"]).collect();
        cx.store.save_report(path, &[lines.concat()])
    }
}

fn cluster(mut nodes: Vec<Node>) -> Vec<SectionId> {
    for callee in densest_first(&nodes) {
        // Until a node has had its turn it leads its cluster, but others may have joined it.
        let Some((caller, _)) =
            nodes[callee].caller.filter(|&(_, count)| count > MIN_SHARE * nodes[callee].calls)
        else {
            continue;
        };
        let host = leader_of(&mut nodes, caller);
        let (size, weight) =
            (nodes[host].size + nodes[callee].size, nodes[host].weight + nodes[callee].weight);
        if host != callee
            && size <= MAX_CLUSTER_SIZE
            && density(weight, size) >= MAX_DILUTION * nodes[host].density()
        {
            let (end, last) = (nodes[host].last, nodes[callee].last);
            (nodes[end].next, nodes[callee].leader) = (Some(callee), host);
            nodes[host] = Node { size, weight, last, ..nodes[host] };
        }
    }
    let members = |leader| std::iter::successors(Some(leader), |&node: &usize| nodes[node].next);
    densest_first(&nodes).into_iter().flat_map(members).map(|node| nodes[node].section).collect()
}

/// The leaders of the clusters.
fn densest_first(nodes: &[Node]) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].leader == node).collect();
    // The bits of numbers that are not negative are in the order of the numbers.
    leaders.sort_by_cached_key(|&node| !nodes[node].density().to_bits());
    leaders
}

fn leader_of(nodes: &mut [Node], mut node: usize) -> usize {
    while nodes[node].leader != node {
        nodes[node].leader = nodes[nodes[node].leader].leader;
        node = nodes[node].leader;
    }
    node
}

fn density(weight: f64, size: f64) -> f64 {
    weight / size.max(1.0)
}

impl Node {
    fn density(&self) -> f64 {
        density(self.weight, self.size)
    }
}
