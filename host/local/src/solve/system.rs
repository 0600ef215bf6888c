//! A problem on a mesh, as the constraints, nodal loads and extra elements that CalculiX takes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use gusset_restraint::Restraints;

use super::{
    bolt::Cut,
    constraints::{Constraints, Dof, Terms, dof},
    contacts::Joint,
    patch::{NodalForces, Patch},
    problem::{Action, Condition, Grip, Problem, Space},
    springs::Springs,
};
use crate::{
    geometry::Geometry,
    math::{V3, axis},
    mesh::Mesh,
};

const FREE_BODIES_NAMED: usize = 5;

pub struct System<'a> {
    pub problem: &'a Problem,
    pub mesh: &'a Mesh,
    pub geometry: &'a Geometry,
    /// Nodes beyond the mesh's, which carry the motions of remote points.
    pub extra_points: Vec<V3>,
    /// Those of them whose degrees of freedom are rotations or a bolt's adjustment.
    pub inner_nodes: BTreeSet<u32>,
    pub constraints: Constraints,
    pub loads: BTreeMap<Dof, f64>,
    /// Pressures that turn with their faces. Other loads are in `loads`.
    pub followers: Vec<(&'a [i64], f64)>,
    /// Mass elements, on extra nodes.
    pub masses: Vec<(u32, f64)>,
    /// How the point masses bear on the mesh, for each direction of motion.
    pub remote_masses: Vec<(usize, NodalForces)>,
    pub rigid_bodies: Vec<RigidBody>,
    pub springs: Springs,
    pub joints: Vec<Joint<'a>>,
    pub cuts: Vec<Cut<'a>>,
    /// For each split node, its position in `cuts`.
    pub cut_nodes: BTreeMap<u32, usize>,
    pub holds: Vec<Hold>,
    /// On the bodies, and after them on one stand-in body for each condition.
    pub restraints: Restraints,
    pub warnings: Vec<String>,
}

/// A scope that stays rigid through large rotations.
pub struct RigidBody {
    pub nodes: Vec<u32>,
    /// The node of its translations. The next has its rotations.
    pub centre: u32,
}

/// One direction in which a support holds a node.
pub struct Hold {
    pub support: i64,
    pub node: u32,
    /// One of these is zero. Only a remote point is held about an axis.
    pub along: V3,
    pub about: V3,
    /// Its constraint, unless others imply it.
    pub row: Option<usize>,
}

impl<'a> System<'a> {
    /// Earlier constraints take the force where later ones repeat them, hence the order.
    pub fn new(problem: &'a Problem, mesh: &'a Mesh, geometry: &'a Geometry) -> Result<Self> {
        let mut system = Self {
            problem,
            mesh,
            geometry,
            extra_points: Vec::new(),
            inner_nodes: BTreeSet::new(),
            constraints: Constraints::default(),
            loads: BTreeMap::new(),
            followers: Vec::new(),
            masses: Vec::new(),
            rigid_bodies: Vec::new(),
            springs: Springs::default(),
            joints: Vec::new(),
            cuts: Vec::new(),
            cut_nodes: BTreeMap::new(),
            remote_masses: Vec::new(),
            holds: Vec::new(),
            restraints: Restraints::new(mesh.bodies.len() + problem.conditions.len()),
            warnings: Vec::new(),
        };
        system.for_each_condition(Self::cut)?;
        system.for_each_condition(Self::displace)?;
        system.for_each_condition(Self::slide)?;
        system.for_each_condition(Self::load)?;
        system.hold_axis()?;
        for (index, condition) in problem.conditions.iter().enumerate() {
            if let Action::Remote(remote) = &condition.action {
                let attached = system.attach(condition, remote, mesh.bodies.len() + index);
                attached.with_context(|| format!("{:?}", condition.name))?;
            }
        }
        system.connect()?;
        system.check_rigid_bodies()?;
        if !problem.is_modal() {
            system.check_restraint()?;
        }
        Ok(system)
    }

    fn for_each_condition(
        &mut self,
        act: fn(&mut Self, &'a Condition) -> Result<()>,
    ) -> Result<()> {
        let mut conditions = self.problem.conditions.iter();
        conditions.try_for_each(|each| act(self, each).with_context(|| format!("{:?}", each.name)))
    }

    pub fn extra_node(&mut self, at: V3) -> u32 {
        self.extra_points.push(at);
        self.node_count() as u32 - 1
    }

    pub fn inner_node(&mut self, at: V3) -> u32 {
        let node = self.extra_node(at);
        self.inner_nodes.insert(node);
        node
    }

    pub fn node_count(&self) -> usize {
        self.mesh.points.len() + self.extra_points.len()
    }

    /// The origin stands for any node past the last.
    pub fn point(&self, node: u32) -> V3 {
        let extra = || self.extra_points.get(node as usize - self.mesh.points.len());
        self.mesh.points.get(node as usize).or_else(extra).copied().unwrap_or_default()
    }

    /// Whether a contact makes the problem nonlinear.
    pub fn can_open(&self) -> bool {
        self.joints.iter().any(|joint| matches!(joint.grip, Grip::Friction(_)))
    }

    pub fn terms(&self, forces: impl IntoIterator<Item = (u32, V3)>) -> Terms {
        let directions = self.problem.directions();
        let each =
            |(node, force): (u32, V3)| (0..directions).map(move |i| (dof(node, i), force[i]));
        forces.into_iter().flat_map(each).filter(|term| term.1 != 0.0).collect()
    }

    pub fn apply(&mut self, terms: Terms) {
        terms.into_iter().for_each(|(dof, force)| *self.loads.entry(dof).or_default() += force);
    }

    fn load(&mut self, condition: &'a Condition) -> Result<()> {
        let forces = match &condition.action {
            Action::Force(force) => {
                let patch = Patch::new(&condition.scope, self.mesh, self.problem)?;
                patch.carry(&patch.centroid, force, &V3::zeros())?
            }
            Action::Pressure(pressure) if self.problem.is_large_deflection() => {
                self.followers.push((&condition.scope, *pressure));
                Vec::new()
            }
            Action::Pressure(pressure) => {
                self.pressure(&condition.scope, *pressure, &self.mesh.points)
            }
            Action::Gravity(acceleration) => self.weight(acceleration),
            _ => Vec::new(),
        };
        self.apply(self.terms(forces));
        Ok(())
    }

    /// The nodal forces of a pressure, with the mesh's nodes at `points`.
    pub fn pressure(&self, scope: &[i64], pressure: f64, points: &[V3]) -> NodalForces {
        let mut forces = Vec::new();
        for cell in self.mesh.cells(scope) {
            let mut side = self.mesh.simplex(&cell.nodes);
            side.points = cell.nodes.iter().map(|node| points[*node as usize]).collect();
            let body = self.mesh.body_of(cell.nodes[0]);
            for at in side.samples() {
                let force =
                    at.normal * (-pressure * at.measure * self.problem.depth(body, &at.point));
                forces
                    .extend(cell.nodes.iter().zip(at.shares).map(|(n, share)| (*n, force * share)));
            }
        }
        forces
    }

    pub fn weight(&self, acceleration: &V3) -> NodalForces {
        let mut masses = vec![0.0; self.mesh.points.len()];
        for (index, body) in self.mesh.bodies.iter().enumerate() {
            for nodes in body.elements.clone().map(|element| self.mesh.element(element)) {
                for at in self.mesh.simplex(nodes).samples() {
                    let volume = at.measure * self.problem.depth(index, &at.point);
                    for (node, share) in nodes.iter().zip(at.shares) {
                        masses[*node as usize] +=
                            self.problem.bodies[index].density * volume * share;
                    }
                }
            }
        }
        (0..).zip(masses).map(|(node, mass)| (node, acceleration * mass)).collect()
    }

    /// CalculiX solves a model that is free to move without a word, and gives nonsense.
    fn check_restraint(&mut self) -> Result<()> {
        let count = self.mesh.bodies.len();
        for (index, body) in self.mesh.bodies.iter().enumerate() {
            let body = &self.geometry[body.id];
            let ruled_out: &[usize] = match self.problem.space {
                Space::Solid => &[],
                Space::PlaneStress | Space::PlaneStrain => &[2],
                Space::Axisymmetric => &[0, 2],
            };
            for arm in [V3::zeros(), V3::x(), V3::y()] {
                let point = body.centroid + arm * body.bounds.diagonal();
                ruled_out
                    .iter()
                    .for_each(|i| self.restraints.hold(index, point.into(), axis(*i).into()));
            }
        }
        let free: Vec<_> = self.restraints.free().into_iter().filter(|f| f.body < count).collect();
        let named = free.iter().take(FREE_BODIES_NAMED);
        let mut causes: Vec<_> = named
            .map(|free| format!("{:?} can {free}", self.problem.bodies[free.body].name))
            .collect();
        if free.len() > FREE_BODIES_NAMED {
            causes.push(format!("{} more bodies can move too", free.len() - FREE_BODIES_NAMED));
        }
        ensure!(
            free.is_empty(),
            "the model is free to move: {}. Add a support or a contact that stops this",
            causes.join("; ")
        );
        Ok(())
    }
}
