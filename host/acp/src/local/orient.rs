//! The side and the reference direction of each element of an oriented selection set.

use std::collections::{BTreeSet, HashMap};

use gusset_acp_proto::{self as proto, RosetteType};
use gusset_cdb::{Axes, Facet, Vector};

use super::{Result, model::Model, refusal, shell::Shell, tree::Entry};

/// The rows of the shell's faces in element sets or oriented selection sets, ascending.
pub fn faces(model: &Model, user: &Entry, links: &[proto::Path]) -> Result<Vec<usize>> {
    let mut rows = BTreeSet::new();
    for link in links {
        let labels = ["element_sets", "oriented_selection_sets"];
        let set = model.linked(
            user,
            Some(link),
            &labels[..if user.is("solid_models") { 2 } else { 1 }],
        )?;
        if set.is("element_sets") {
            let ids = set.read::<proto::ElementSet>()?.element_labels.unwrap_or_default().data;
            rows.extend(
                ids.into_iter().filter_map(|id| model.shell.rows.get(&id.try_into().ok()?)),
            );
        } else {
            rows.extend(faces(
                model,
                set,
                &set.read::<proto::OrientedSelectionSet>()?.element_sets,
            )?);
        }
    }
    if rows.is_empty() {
        return Err(format!("{} has no elements", user.name));
    }
    Ok(rows.into_iter().collect())
}

/// Rows of the shell's faces, with axes: x is the reference direction, and plies stack along z.
pub fn orient(model: &Model, entry: &Entry) -> Result<Vec<(usize, Axes)>> {
    let (set, name) = (entry.read::<proto::OrientedSelectionSet>()?, &entry.name);
    let rosettes = set
        .rosettes
        .iter()
        .map(|link| Rosette::of(model.linked(entry, Some(link), &["rosettes"])?));
    let rosettes = rosettes.collect::<Result<Vec<_>>>()?;
    let (point, direction) = (vector(&set.orientation_point)?, vector(&set.orientation_direction)?);
    let sides = sides(&model.shell, &faces(model, entry, &set.element_sets)?, point, direction)
        .map_err(|cause| format!("{name} cannot be oriented. {cause}"))?;
    let axes = |(row, side): (usize, f64)| {
        let face = &model.shell.faces[row];
        let normal = face.facet.normal * side;
        let closeness = |rosette: &&Rosette| rosette.axes.z().dot(&normal);
        let rosette = rosettes.iter().rev().max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
        let direction =
            rosette.ok_or_else(|| format!("{name} has no rosette"))?.direction(face.facet.centre);
        Axes::on_plane(normal, direction).map(|axes| (row, axes)).ok_or_else(|| {
            format!(
                "The rosette of {name} gives element {} no reference direction, as it points along \
                 its normal. Use a rosette whose dir1 lies in the surface, or a cylindrical one",
                face.id
            )
        })
    };
    sides.into_iter().map(axes).collect()
}

/// 1 for each face whose plies lie along its normal, and -1 for the others. In each connected patch,
/// the face nearest `point` takes the side of `direction`, and the rest follow across their edges.
fn sides(
    shell: &Shell,
    rows: &[usize],
    point: Vector,
    direction: Vector,
) -> Result<Vec<(usize, f64)>> {
    let direction = direction.try_normalize(0.0).ok_or("Its orientation_direction is zero")?;
    let edges = shell.edges(rows);
    let (mut signs, mut sides) = (HashMap::new(), Vec::new());
    for &seed in rows {
        if signs.contains_key(&seed) {
            continue;
        }
        signs.insert(seed, 1.0);
        let (mut patch, mut next) = (vec![(seed, 1.0)], 0);
        while let Some(&(row, sign)) = patch.get(next) {
            next += 1;
            let face = &shell.faces[row];
            for [a, b] in face.edges().map(|[a, b, _]| [face.nodes[a], face.nodes[b]]) {
                let sharing = &edges[&[a.min(b), a.max(b)]];
                if sharing.len() > 2 {
                    return Err(refusal(&format!(
                        "lay plies across the T-joint at element {}",
                        face.id
                    )));
                }
                for &(other, ascends) in sharing.iter().filter(|(other, _)| *other != row) {
                    // Neighbours with the same side run along their edge in opposite senses.
                    let wanted = if ascends == (a < b) { -sign } else { sign };
                    match signs.insert(other, wanted) {
                        None => patch.push((other, wanted)),
                        Some(known) if known == wanted => {}
                        Some(_) => return Err("Its surface has only one side".into()),
                    }
                }
            }
        }
        let facets = patch.iter().map(|&(row, sign)| (shell.faces[row].facet, sign));
        let side = side(&facets.collect::<Vec<_>>(), point, direction)?;
        sides.extend(patch.into_iter().map(|(row, sign)| (row, sign * side)));
    }
    Ok(sides)
}

fn side(patch: &[(Facet, f64)], point: Vector, direction: Vector) -> Result<f64> {
    let distance = |facet: &Facet| (facet.centre - point).norm();
    let least = patch.iter().map(|(facet, _)| distance(facet)).fold(f64::INFINITY, f64::min);
    let nearest = patch.iter().filter(|(facet, _)| distance(facet) <= least * (1.0 + 1e-6));
    let cosines = nearest.map(|(facet, sign)| facet.normal.dot(&direction) * sign);
    [1.0, -1.0].into_iter().find(|side| cosines.clone().all(|cosine| cosine * side > 1e-3)).ok_or_else(|| {
        "Near its orientation_point, its orientation_direction picks no side of the shell. Put the \
         point on the shell, and let the direction leave the surface there"
            .into()
    })
}

struct Rosette {
    kind: RosetteType,
    origin: Vector,
    axes: Axes,
}

impl Rosette {
    fn of(entry: &Entry) -> Result<Self> {
        let rosette: proto::Rosette = entry.read()?;
        let (first, second) = (vector(&rosette.dir1)?, vector(&rosette.dir2)?);
        let axes = first.cross(&second).try_normalize(0.0).and_then(|z| Axes::on_plane(z, first));
        let axes = axes.ok_or_else(|| format!("The directions of {} span no plane", entry.name))?;
        Ok(Self { kind: rosette.rosette_type(), origin: vector(&rosette.origin)?, axes })
    }

    fn direction(&self, point: Vector) -> Vector {
        let (axis, arm) = (self.axes.z(), point - self.origin);
        match self.kind {
            RosetteType::Radial => arm - axis * axis.dot(&arm),
            RosetteType::Cylindrical => axis.cross(&arm),
            _ => self.axes.x(),
        }
    }
}

fn vector(array: &Option<proto::Doubles>) -> Result<Vector> {
    match array.as_ref().map(|array| &array.data[..]) {
        Some(&[x, y, z]) if (x + y + z).is_finite() => Ok(Vector::new(x, y, z)),
        _ => Err("A point or direction needs three finite numbers".into()),
    }
}
