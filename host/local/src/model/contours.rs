//! The nodal values of result objects, in SI units.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::{Model, class::Class, values::axis_in};
use crate::{
    math::{M3, MM_PER_M, PA_PER_MPA, tensor},
    solve::ResultSet,
};

/// Mechanical shows no safety factor above this.
const MAX_SAFETY_FACTOR: f64 = 15.0;

impl Model {
    /// The object whose `Location` scopes a result. Without a scope it covers everything.
    pub(super) fn scope_holder(&self, result: i64) -> i64 {
        self.tree.ancestor(result, Class::PostContactTool).unwrap_or(result)
    }

    pub(super) fn nodal_values(&self, id: i64, set: &ResultSet) -> Result<Vec<(u32, f64)>> {
        let (mesh, class) = (self.mesh()?, self.tree[id].class);
        let scope = self.scope(self.scope_holder(id), "Location");
        let nodes = if scope.is_empty() {
            (0..mesh.points.len() as u32).collect()
        } else {
            mesh.nodes(&scope)
        };
        if self.scope_holder(id) != id {
            return contact_values(class, set, &BTreeSet::from_iter(scope), &nodes);
        }
        let frame = self.frame(self.system_of(id))?;
        let along = axis_in(&self.choice(id, "NormalOrientation"));
        let plane = self.choice(id, "ShearOrientation");
        let plane = (axis_in(&plane), axis_in(&plane[1..]));
        let value = |node: u32| {
            let axes = frame.axes_at(&mesh.point(node));
            let moved = set.displacements[node as usize] / MM_PER_M;
            let stress = tensor(set.stresses[node as usize]) * PA_PER_MPA;
            let component = |(i, j)| axes.column(i).dot(&(stress * axes.column(j)));
            Ok(match class {
                Class::TotalDeformation => moved.norm(),
                Class::DirectionalDeformation => axes.column(along).dot(&moved),
                Class::NormalStress => component((along, along)),
                Class::ShearStress => component(plane),
                Class::EquivalentStress => von_mises(stress),
                Class::MinimumPrincipalStress => stress.symmetric_eigenvalues().min(),
                Class::MiddlePrincipalStress => principal(stress)[1],
                Class::MaximumPrincipalStress => stress.symmetric_eigenvalues().max(),
                Class::StressIntensity => {
                    let [least, _, most] = principal(stress);
                    most - least
                }
                _ => {
                    let body = self.bodies[&mesh.bodies[mesh.body_of(node)].id];
                    let strength = self.constant(body, "yield strength", |m| m.yield_strength)?;
                    (strength / von_mises(stress)).min(MAX_SAFETY_FACTOR)
                }
            })
        };
        nodes.into_iter().map(|node| value(node).map(|value| (node, value))).collect()
    }
}

/// A contact has its values on one side, which also answers for the other.
fn contact_values(
    class: Class,
    set: &ResultSet,
    scope: &BTreeSet<i64>,
    nodes: &[u32],
) -> Result<Vec<(u32, f64)>> {
    let mut values = Vec::new();
    for contact in &set.contacts {
        let [own, other] =
            contact.sides.each_ref().map(|side| side.iter().any(|id| scope.contains(id)));
        let chosen = |node: &u32| {
            if own { nodes.binary_search(node).is_ok() } else { other || scope.is_empty() }
        };
        values.extend(contact.nodes.iter().filter(|at| chosen(&at.0)).map(
            |(node, pressure, status)| {
                (
                    *node,
                    if class == Class::ContactStatus {
                        f64::from(*status as u8)
                    } else {
                        pressure * PA_PER_MPA
                    },
                )
            },
        ));
    }
    ensure!(!values.is_empty(), "no contact lies in its scope. Scope it to a contact's faces");
    Ok(values)
}

fn von_mises(stress: M3) -> f64 {
    1.5_f64.sqrt() * (stress - M3::identity() * stress.trace() / 3.0).norm()
}

/// In rising order.
pub fn principal(tensor: M3) -> [f64; 3] {
    let mut values: [f64; 3] = tensor.symmetric_eigenvalues().into();
    values.sort_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use nalgebra::Rotation3;
    use proptest::prelude::*;

    use super::*;
    use crate::math::V3;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn invariants_do_not_turn_with_the_axes(
            turn in [-3.0..3.0, -3.0..3.0, -3.0..3.0], low in -9.0..0.0_f64, high in 1.0..9.0_f64,
        ) {
            let rotation = Rotation3::new(V3::from(turn)).into_inner();
            let s = rotation * M3::from_diagonal(&V3::new(0.0, high, low)) * rotation.transpose();
            let stress = tensor([s.m11, s.m22, s.m33, s.m12, s.m23, s.m31]);
            prop_assert!((V3::from(principal(stress)) - V3::new(low, 0.0, high)).norm() < 1e-7);
            prop_assert!((von_mises(stress) - (low * low - low * high + high * high).sqrt()).abs() < 1e-9);
        }
    }
}
