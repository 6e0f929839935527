//! Splits classes of sections until the members of each refer, position by position, to the same classes.
//!
//! This is the minimisation of a finite automaton, and the method is Hopcroft's. Comparing all members again
//! after every split would take as many rounds as the longest chain of calls. Here only the smaller half of a
//! split is looked at again, so no edge is visited more than log n times.

use std::ops::Range;

/// The reference from one candidate to another that is at this position among the source's references.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub source: u32,
    pub position: u32,
    pub target: u32,
}

struct Partition {
    /// The members of a class are consecutive, and its marked ones come first.
    members: Vec<u32>,
    /// By node.
    nodes: Vec<Node>,
    classes: Vec<Class>,
    /// The classes that have marked members.
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    class: u32,
    index: u32,
}

#[derive(Clone, Copy)]
struct Class {
    start: u32,
    marked: u32,
    end: u32,
}

/// Takes and returns a class for each node, as a number below that of the nodes. The members of a class must
/// have edges at the same positions.
pub fn refine(classes: &[u32], edges: &[Vec<Edge>]) -> Vec<u32> {
    let mut partition = Partition::new(classes);
    let edges = edges.iter().flatten().filter(|edge| !partition.is_alone(edge.source));
    let (starts, incoming) =
        group(classes.len(), edges.map(|edge| (edge.target, (edge.position, edge.source))));

    // A class that splits off goes to the end of the list, so it gets its turn too.
    let (mut next, mut referrers) = (0, Vec::new());
    while let Some(class) = partition.classes.get(next) {
        referrers.clear();
        for &member in &partition.members[class.range()] {
            let edges = &incoming[starts[member as usize] as usize..starts[member as usize + 1] as usize];
            referrers.extend(edges.iter().filter(|(_, source)| !partition.is_alone(*source)));
        }
        referrers.sort_unstable_by_key(|&(position, _)| position);
        for alike in referrers.chunk_by(|a: &(u32, u32), b| a.0 == b.0) {
            alike.iter().for_each(|&(_, source)| partition.mark(source));
            partition.split_marked();
        }
        next += 1;
    }
    partition.nodes.iter().map(|node| node.class).collect()
}

/// Sorts values by keys below `bound`. Also returns where the values of each key start, and where the last end.
fn group<T: Copy + Default>(
    bound: usize,
    pairs: impl Iterator<Item = (u32, T)> + Clone,
) -> (Vec<u32>, Vec<T>) {
    let mut starts = vec![0; bound + 2];
    pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
    (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut values = vec![T::default(); starts[bound + 1] as usize];
    pairs.for_each(|(key, value)| {
        values[starts[key as usize + 1] as usize] = value;
        starts[key as usize + 1] += 1;
    });
    starts.pop();
    (starts, values)
}

impl Class {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Partition {
    fn new(classes: &[u32]) -> Self {
        let (starts, members) = group(classes.len(), classes.iter().copied().zip(0..));
        let nodes = vec![Node::default(); classes.len()];
        let mut partition = Self { members, nodes, classes: Vec::new(), touched: Vec::new() };
        starts.windows(2).filter(|ends| ends[0] < ends[1]).for_each(|ends| partition.add(ends[0]..ends[1]));
        partition
    }

    fn add(&mut self, members: Range<u32>) {
        let class = self.classes.len() as u32;
        self.classes.push(Class { start: members.start, marked: 0, end: members.end });
        members.for_each(|index| self.nodes[self.members[index as usize] as usize] = Node { class, index });
    }

    #[inline]
    fn is_alone(&self, node: u32) -> bool {
        self.classes[self.nodes[node as usize].class as usize].range().len() == 1
    }

    #[inline]
    fn mark(&mut self, node: u32) {
        let Node { class: number, index } = self.nodes[node as usize];
        let class = &mut self.classes[number as usize];
        self.touched.extend((class.marked == 0).then_some(number));
        let front = class.start + class.marked;
        class.marked += 1;
        self.members.swap(index as usize, front as usize);
        self.nodes[self.members[index as usize] as usize].index = index;
        self.nodes[node as usize].index = front;
    }

    fn split_marked(&mut self) {
        while let Some(number) = self.touched.pop() {
            let class = &mut self.classes[number as usize];
            let middle = class.start + std::mem::take(&mut class.marked);
            let smaller = match middle - class.start <= class.end - middle {
                true => std::mem::replace(&mut class.start, middle)..middle,
                false => middle..std::mem::replace(&mut class.end, middle),
            };
            if !smaller.is_empty() {
                self.add(smaller);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each node, the first that has the same key.
    fn firsts<K: PartialEq>(keys: &[K]) -> Vec<u32> {
        keys.iter().map(|key| keys.iter().position(|other| other == key).unwrap() as u32).collect()
    }

    #[test]
    fn the_result_is_that_of_comparing_in_rounds() {
        let mut draws = (0u32..).map(|draw| twox_hash::XxHash3_128::oneshot(&draw.to_le_bytes()) as u32);
        let mut random = |bound: u32| draws.next().unwrap() % bound;
        for _ in 0..500 {
            let count = 1 + random(40);
            let targets: Vec<Vec<u32>> =
                (0..count).map(|_| (0..=random(2)).map(|_| random(count)).collect()).collect();
            let initial = firsts(&targets.iter().map(Vec::len).collect::<Vec<_>>());
            let mut expected = initial.clone();
            for _ in 0..count {
                let classes_of = |nodes: &[u32]| nodes.iter().map(|&node| expected[node as usize]).collect();
                let keys: Vec<(u32, Vec<u32>)> = expected
                    .iter()
                    .zip(&targets)
                    .map(|(&class, targets)| (class, classes_of(targets)))
                    .collect();
                expected = firsts(&keys);
            }
            let edges = (0..).zip(&targets).map(|(source, targets)| {
                (0..).zip(targets).map(|(position, &target)| Edge { source, position, target }).collect()
            });
            assert_eq!(firsts(&refine(&initial, &edges.collect::<Vec<_>>())), expected);
        }
    }

    #[test]
    fn a_long_chain_comes_apart_quickly() {
        const LENGTH: u32 = 200_000;
        let classes: Vec<u32> = (0..LENGTH).map(|node| u32::from(node == 0)).collect();
        let edges = (1..LENGTH).map(|source| Edge { source, position: 0, target: source - 1 }).collect();
        let mut classes = refine(&classes, &[edges]);
        classes.sort_unstable();
        assert!(classes.into_iter().eq(0..LENGTH));
    }
}
