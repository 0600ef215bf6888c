//! Hands bodies to Gmsh in batches, which run side by side.

use std::{path::Path, thread};

use anyhow::Result;
use gusset_engine::Control;

use super::assemble::Piece;
use crate::{
    child,
    geometry::{Entity, Shape},
    gmsh,
    msh::{self, Msh},
};

/// For each volume that it fills, Gmsh goes through the triangles of all that it has meshed.
const BATCH: usize = 64;

pub struct Mesher<'a> {
    pub shape: &'a Shape,
    pub step: &'a Path,
    pub control: &'a Control,
}

impl Mesher<'_> {
    pub fn edges(&self, bodies: &[&Entity], settings: &str) -> Result<Msh> {
        let script = format!("{settings}{}Mesh 1;\nSave \"edges.msh\";", self.only(bodies));
        msh::parse_cells(&gmsh::run(self.step, &script, self.control)?.text("edges.msh")?)
    }

    /// In the order of the bodies.
    pub fn pieces(&self, bodies: &[&Entity], settings: &str) -> Result<Vec<Piece>> {
        let shares = bodies.chunks(bodies.len().div_ceil(child::cores()).next_multiple_of(BATCH));
        thread::scope(|scope| {
            let runs: Vec<_> =
                shares.map(|share| scope.spawn(|| self.in_one_run(share, settings))).collect();
            let mut pieces = Vec::new();
            for run in runs {
                pieces.extend(run.join().expect("meshing does not panic")?);
            }
            Ok(pieces)
        })
    }

    fn in_one_run(&self, bodies: &[&Entity], settings: &str) -> Result<Vec<Piece>> {
        let dimension = if self.shape.two_d { 2 } else { 3 };
        let batches = || bodies.chunks(BATCH).enumerate();
        let scripts = batches().map(|(number, batch)| {
            format!("{}Mesh {dimension};\nSave \"{number}.msh\";\n", self.only(batch))
        });
        let script = settings.to_owned() + &Vec::from_iter(scripts).join("Delete Meshes;\n");
        let (output, mut pieces) = (gmsh::run(self.step, &script, self.control)?, Vec::new());
        for (number, batch) in batches() {
            let msh = msh::parse_cells(&output.text(&format!("{number}.msh"))?)?;
            for body in batch {
                pieces.push(Piece::cut(&msh, self.shape, body)?);
            }
        }
        Ok(pieces)
    }

    fn only(&self, bodies: &[&Entity]) -> String {
        let word = if self.shape.two_d { "Surface" } else { "Volume" };
        let shown = gmsh::list(bodies.iter().flat_map(|body| &body.keys).map(|key| key.1));
        format!("Hide {{:}}\nRecursive Show {{{word}{{{shown}}};}}\nMesh.MeshOnlyVisible = 1;\n")
    }
}
