//! Reachability by squaring the Boolean adjacency matrix: slow, short, and independent of the walk.
//!
//! Let `A[i][j]` say that `j` is `i` or one of its neighbours. Then `A²` holds the paths of up to
//! two edges, `A⁴` those of up to four, and after at most log₂ n squarings nothing changes. Row `r`
//! then lists everything that `r` reaches.

use crate::bit_set::ones_of;
use crate::{AtomicBitSet, Context};
use petgraph::visit::{IntoNeighbors, NodeIndexable};
use std::fmt;

/// The most nodes that [`reach_by_matrix`] accepts. A matrix of this size takes 32 MiB, and one
/// squaring takes up to n³/64 operations.
pub const MATRIX_NODE_LIMIT: usize = 1 << 14;

const ROWS_PER_CHUNK: usize = 32;

/// Has the effect of [`reach`](crate::reach) on `seen`, and returns the added nodes by index.
///
/// Unlike the walk, it reads the neighbours of nodes that turn out not to be reached.
pub fn reach_by_matrix<S, G>(
    cx: &Context<'_, S>,
    label: &str,
    graph: G,
    roots: impl IntoIterator<Item = G::NodeId>,
    seen: &AtomicBitSet,
) -> Result<Vec<G::NodeId>, TooLarge>
where
    G: IntoNeighbors + NodeIndexable,
{
    let nodes = graph.node_bound();
    if nodes > MATRIX_NODE_LIMIT {
        return Err(TooLarge { nodes });
    }

    // A node that was seen before keeps an empty row, so no path goes on from it.
    let mut matrix = Matrix::empty(nodes);
    for from in (0..nodes).filter(|&node| !seen.contains(node)) {
        matrix.set(from, from);
        graph.neighbors(graph.from_index(from)).for_each(|to| matrix.set(from, graph.to_index(to)));
    }
    loop {
        let square = matrix.square(cx, label);
        if square.bits == matrix.bits {
            break;
        }
        matrix = square;
    }

    let mut reached = vec![0; matrix.row_words];
    roots.into_iter().for_each(|root| unite(&mut reached, matrix.row(graph.to_index(root))));
    Ok(ones(&reached).filter(|&node| seen.insert(node)).map(|node| graph.from_index(node)).collect())
}

struct Matrix {
    bits: Vec<u64>,
    row_words: usize,
}

impl Matrix {
    fn empty(nodes: usize) -> Self {
        let row_words = nodes.div_ceil(64).max(1);
        Matrix { bits: vec![0; nodes * row_words], row_words }
    }

    fn set(&mut self, row: usize, column: usize) {
        self.bits[row * self.row_words + column / 64] |= 1 << (column % 64);
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.row_words..][..self.row_words]
    }

    /// Row `i` of the square is the union of the rows that row `i` names.
    fn square<S>(&self, cx: &Context<'_, S>, label: &str) -> Matrix {
        let mut bits = vec![0; self.bits.len()];
        let band = ROWS_PER_CHUNK * self.row_words;
        cx.for_each(label, bits.chunks_mut(band).zip(self.bits.chunks(band)), |(new, old)| {
            for (new, old) in new.chunks_mut(self.row_words).zip(old.chunks(self.row_words)) {
                ones(old).for_each(|via| unite(new, self.row(via)));
            }
        });
        Matrix { bits, row_words: self.row_words }
    }
}

fn unite(row: &mut [u64], other: &[u64]) {
    row.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

fn ones(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter().enumerate().flat_map(|(at, &word)| ones_of(word, at * 64))
}

/// The graph has more than [`MATRIX_NODE_LIMIT`] nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge {
    pub nodes: usize,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the graph has {} nodes, and the matrix method takes at most {MATRIX_NODE_LIMIT}",
            self.nodes
        )
    }
}

impl std::error::Error for TooLarge {}
