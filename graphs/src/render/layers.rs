//! Placing a small DAG on the page, in layers from top to bottom.
//!
//! A node goes one layer below its lowest predecessor. An edge that skips layers gets a waypoint in
//! each, so that it passes between boxes and not through them. Then the layers are swept down and
//! up, moving everything towards the mean of its neighbours, which removes most crossings.

const SWEEPS: usize = 12;
const GAP: f64 = 18.0;

pub(super) struct Layout {
    pub(super) nodes: Vec<Point>,
    /// For each edge, its waypoints from top to bottom.
    pub(super) waypoints: Vec<Vec<Point>>,
    pub(super) width: f64,
    pub(super) layers: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// Of the centre.
    pub(super) x: f64,
    pub(super) layer: usize,
}

/// A node or a waypoint.
#[derive(Default)]
struct Item {
    x: f64,
    width: f64,
    layer: usize,
    above: Vec<usize>,
    below: Vec<usize>,
}

/// Lays out nodes of the given widths. `edges` must form no cycle.
pub(super) fn lay_out(widths: &[f64], edges: &[(usize, usize)]) -> Layout {
    let mut items: Vec<_> = widths.iter().map(|&width| Item { width, ..Item::default() }).collect();
    while let Some(&(from, to)) = edges.iter().find(|&&(from, to)| items[to].layer <= items[from].layer) {
        items[to].layer = items[from].layer + 1;
    }
    let routes: Vec<_> = edges.iter().map(|&(from, to)| route(&mut items, from, to)).collect();

    let mut layers = vec![Vec::new(); items.iter().map(|item| item.layer + 1).max().unwrap_or(0)];
    items.iter().enumerate().for_each(|(index, item)| layers[item.layer].push(index));
    for _ in 0..SWEEPS {
        layers.iter_mut().rev().for_each(|layer| settle(&mut items, layer, |item| &item.below));
        layers.iter_mut().for_each(|layer| settle(&mut items, layer, |item| &item.above));
    }

    let left = items.iter().map(|item| item.x - item.width / 2.0).fold(f64::INFINITY, f64::min);
    let point = |index: usize| Point { x: items[index].x - left, layer: items[index].layer };
    Layout {
        nodes: (0..widths.len()).map(point).collect(),
        waypoints: routes.into_iter().map(|route| route.map(point).collect()).collect(),
        width: items.iter().map(|item| item.x + item.width / 2.0 - left).fold(0.0, f64::max),
        layers: layers.len(),
    }
}

/// Links two nodes through new waypoints, and returns those.
fn route(items: &mut Vec<Item>, from: usize, to: usize) -> std::ops::Range<usize> {
    let first = items.len();
    items.extend((items[from].layer + 1..items[to].layer).map(|layer| Item { layer, ..Item::default() }));
    let waypoints = first..items.len();
    let mut previous = from;
    for next in waypoints.clone().chain([to]) {
        items[previous].below.push(next);
        items[next].above.push(previous);
        previous = next;
    }
    waypoints
}

/// Puts a layer's items as near to the means of their neighbours as they can be without touching.
fn settle(items: &mut [Item], layer: &mut [usize], neighbours: fn(&Item) -> &Vec<usize>) {
    for &index in &*layer {
        let pulls = neighbours(&items[index]);
        if !pulls.is_empty() {
            items[index].x = pulls.iter().map(|&other| items[other].x).sum::<f64>() / pulls.len() as f64;
        }
    }
    layer.sort_by(|&a, &b| items[a].x.total_cmp(&items[b].x));

    // Pack the layer tightly, and ask how far each item wants to shift from there. Shifts must not
    // fall from left to right, so a run of items that would collide moves by its mean.
    let mut edge = 0.0;
    let mut runs = Vec::<(f64, usize)>::new();
    for &index in &*layer {
        let packed = edge + items[index].width / 2.0;
        edge += items[index].width + GAP;
        let (mut sum, mut count) = (std::mem::replace(&mut items[index].x, packed) - packed, 1);
        while let Some(run) = runs.pop_if(|run| run.0 / run.1 as f64 > sum / count as f64) {
            (sum, count) = (sum + run.0, count + run.1);
        }
        runs.push((sum, count));
    }
    let shifts = runs.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    layer.iter().zip(shifts).for_each(|(&index, shift)| items[index].x += shift);
}
