//! PNG pictures from triangles and numbers. Layout is in points of a page about 1280 by 800.

mod borders;
mod camera;
mod canvas;
mod chart;
mod contour;
mod model;
mod page;
mod render;

pub use borders::Borders;
pub use camera::View;
pub use canvas::{Align, Canvas, Colour, FAINT, INK, MUTED, Picture, Rect, Spot, WHITE};
pub use chart::{Curve, chart};
pub use contour::{Contour, contour};
use gusset_mesh::{Mesh, Point};
pub use model::{Arrow, Mark, geometry, loads, mesh};
pub use page::Page;

/// What is drawn of a model.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, its geometric face or element face. Those of a face follow one another.
    /// Lines are drawn between faces.
    pub faces: Vec<u32>,
    pub segments: Vec<[u32; 2]>,
}

impl From<&Mesh> for Surface {
    fn from(mesh: &Mesh) -> Self {
        let gusset_mesh::Skin { triangles, faces, segments } = mesh.skin();
        Self { points: mesh.points.clone(), triangles, faces, segments }
    }
}

/// A number to five significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    let round = |value: f64, decimals| format!("{value:.decimals$e}").parse().unwrap_or(value);
    // In two steps, so that the noise of a unit conversion never decides a tie.
    let short: f64 = round(round(value, 8), 4);
    if short == 0.0 || (1e-4..1e7).contains(&short.abs()) {
        (short + 0.0).to_string()
    } else {
        format!("{short:e}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_five_digits() {
        let shown = [67.123456, -0.0, 123456.0, 0.000012345678, 2e11].map(super::number);
        assert_eq!(shown, ["67.123", "0", "123460", "1.2346e-5", "2e11"]);
    }
}
