//! Expresses the nodes of one side of a contact by those of the other, whose mesh differs.
//!
//! Each slave element takes the least-squares fit of the master's motion, and a node takes the mean
//! of its elements' fits by area. Unlike tying each node to the point under it, this passes a
//! uniform stress through unchanged.

use std::collections::{BTreeMap, HashMap};

use nalgebra::DMatrix;

use crate::{
    box_tree::BoxTree,
    math::{Bounds, V3},
    mesh::{
        Cell, Mesh,
        simplex::{Local, Sample, Simplex, gauss},
    },
};

/// The share of their size by which the elements of two curved faces may miss each other.
const MISMATCH: f64 = 0.01;

/// Master nodes and their weights.
pub type Weights = BTreeMap<u32, f64>;

/// A slave node that lies on the master.
#[derive(Default)]
pub struct Tie {
    /// The point under it.
    pub under: Weights,
    /// The sum of its elements' fits, each times its area. Empty if none is wholly on the master.
    fitted: Weights,
    area: f64,
}

impl Tie {
    /// The master nodes that the point under it depends on much.
    pub fn masters(&self) -> impl Iterator<Item = &u32> {
        self.under.iter().filter(|(_, weight)| **weight > 0.01).map(|(node, _)| node)
    }

    pub fn weights(&self) -> Weights {
        let mean = self.fitted.iter().map(|(node, weight)| (*node, weight / self.area));
        if self.fitted.is_empty() { self.under.clone() } else { mean.collect() }
    }
}

struct Side<'a> {
    nodes: &'a [u32],
    simplex: Simplex,
    size: f64,
    /// How far away a point still lies on it.
    reach: f64,
    bounds: Bounds,
}

impl<'a> Side<'a> {
    fn new(cell: &'a Cell, mesh: &Mesh, gap: f64) -> Self {
        let simplex = mesh.simplex(&cell.nodes);
        let bounds = Bounds::of(simplex.points.iter().copied());
        let (size, reach) = (bounds.diagonal(), gap.max(MISMATCH * bounds.diagonal()));
        Self { nodes: &cell.nodes, simplex, size, reach, bounds: bounds.grown(reach + 0.03 * size) }
    }
}

pub struct Mortar<'a> {
    mesh: &'a Mesh,
    /// The cells of each master so far, as one face can carry thousands of contacts.
    masters: HashMap<&'a [i64], (Vec<&'a Cell>, BoxTree)>,
}

impl<'a> Mortar<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        Self { mesh, masters: HashMap::new() }
    }

    /// The slave nodes that lie on the master, within `gap`. `depth` weighs an axisymmetric edge.
    pub fn ties(
        &mut self,
        [slave, master]: [&'a [i64]; 2],
        gap: f64,
        depth: impl Fn(&V3) -> f64,
    ) -> BTreeMap<u32, Tie> {
        let mesh = self.mesh;
        let (cells, tree) = self.masters.entry(master).or_insert_with(|| {
            let boxes = mesh.cells(master).map(|cell| Side::new(cell, mesh, 0.0).bounds);
            (mesh.cells(master).collect(), BoxTree::new(boxes))
        });
        let mut ties: BTreeMap<u32, Tie> = BTreeMap::new();
        for side in mesh.cells(slave).map(|cell| Side::new(cell, mesh, gap)) {
            let near = tree.meeting(&side.bounds.grown(gap)).into_iter();
            let near = near.map(|position| Side::new(cells[position], mesh, gap));
            let near: Vec<_> = near.filter(|master| master.bounds.meets(&side.bounds)).collect();
            let under = |sample: &Sample| under(sample, &near, side.reach);
            for (index, node) in side.nodes.iter().enumerate() {
                if let Some(weights) = under(&side.simplex.at(side.simplex.node(index))) {
                    ties.entry(*node).or_default().under = weights.collect();
                }
            }
            let finest = near.iter().map(|master| master.size).fold(side.size, f64::min);
            let divisions = (3.0 * side.size / finest).clamp(4.0, 16.0) as u32;
            let samples = subdivided(side.simplex.dimension, divisions).map(|(local, weight)| {
                let mut sample = side.simplex.weighted(local, weight);
                sample.measure *= depth(&sample.point);
                Some((under(&sample)?, sample))
            });
            if side.nodes.iter().all(|node| ties.contains_key(node))
                && let Some(samples) = samples.collect::<Option<Vec<_>>>()
            {
                add_fit(side.nodes, samples, &mut ties);
            }
        }
        ties
    }
}

/// The shape functions of the master at the point that faces a point of the slave.
fn under<'a>(
    sample: &Sample,
    masters: &[Side<'a>],
    reach: f64,
) -> Option<impl Iterator<Item = (u32, f64)> + use<'a>> {
    let at = Bounds::of([sample.point]).grown(reach);
    let feet = masters.iter().filter(|master| master.bounds.meets(&at)).filter_map(|master| {
        let foot = master.simplex.at(master.simplex.nearest(&sample.point));
        let distance = (foot.point - sample.point).norm();
        let faces = distance <= reach.max(master.reach) && foot.normal.dot(&sample.normal) < -0.7;
        faces.then_some((distance, master.nodes, foot.shares))
    });
    let (_, nodes, shares) = feet.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(nodes.iter().copied().zip(shares))
}

fn add_fit(
    nodes: &[u32],
    samples: Vec<(impl Iterator<Item = (u32, f64)>, Sample)>,
    ties: &mut BTreeMap<u32, Tie>,
) {
    let count = nodes.len();
    let overlap = |i: usize, j: usize| {
        samples.iter().map(|(_, s)| s.shares[i] * s.shares[j] * s.measure).sum()
    };
    let overlaps: DMatrix<f64> = DMatrix::from_fn(count, count, overlap);
    let area = overlaps.sum();
    let Some(inverse) = overlaps.try_inverse() else { return };
    let mut moments: BTreeMap<u32, [f64; 6]> = BTreeMap::new();
    for (weights, sample) in samples {
        for (master, weight) in weights {
            let moment = moments.entry(master).or_default();
            moment
                .iter_mut()
                .zip(sample.shares)
                .for_each(|(m, share)| *m += share * weight * sample.measure);
        }
    }
    for (row, node) in nodes.iter().enumerate() {
        let tie = ties.entry(*node).or_default();
        tie.area += area;
        for (master, moment) in &moments {
            let fit: f64 = (0..count).map(|column| inverse[(row, column)] * moment[column]).sum();
            *tie.fitted.entry(*master).or_default() += fit * area;
        }
    }
}

/// Gauss points in each part of a line or triangle whose sides are cut into equal lengths.
fn subdivided(dimension: usize, divisions: u32) -> impl Iterator<Item = (Local, f64)> {
    let rows = if dimension == 1 { 1 } else { divisions };
    let cells = (0..rows).flat_map(move |j| (0..divisions - j).map(move |i| (i, j)));
    // A triangle is cut into ones like itself, and between them ones turned half round.
    let parts = cells.flat_map(move |(i, j)| {
        let turned = (dimension == 2 && i + j + 1 < divisions).then_some((i + 1, j + 1, -1.0));
        [Some((i, j, 1.0)), turned].into_iter().flatten()
    });
    let divisions = f64::from(divisions);
    parts.flat_map(move |(i, j, sign)| {
        gauss(dimension).into_iter().map(move |(local, weight)| {
            let s = (f64::from(i) + sign * local[1]) / divisions;
            let t = (f64::from(j) + sign * local[2]) / divisions;
            ([1.0 - s - t, s, t, 0.0], weight / divisions.powi(dimension as i32))
        })
    })
}
