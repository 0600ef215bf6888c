//! Contacts: stiff springs where the sides stay together, CalculiX's contact pairs where they can part.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::{
    constraints::dof,
    mortar::{Mortar, Tie},
    problem::{Contact, Grip, Space},
    supports::ROUGH_NORMAL,
    system::System,
};
use crate::{
    geometry::touching,
    math::{V3, axis},
};

/// A tie that earlier constraints imply this nearly would only lock the mesh.
const NEARLY_IMPLIED: f64 = 0.05;

/// A contact as it is solved.
pub struct Joint<'a> {
    /// The slave, then the master.
    pub sides: [&'a [i64]; 2],
    pub grip: Grip,
    /// At each node of the slave, to either side.
    pub normals: BTreeMap<u32, V3>,
    /// The slave's nodes that lie on the master before loading.
    pub touching: BTreeSet<u32>,
}

/// The nodes of the bonds so far.
#[derive(Default)]
struct Tied {
    slaves: BTreeSet<u32>,
    masters: BTreeSet<u32>,
}

impl Tied {
    /// Where three bodies meet, bonding a node twice or in a ring would lock their common line.
    fn admit(&mut self, node: u32, tie: &Tie) -> bool {
        let closes_ring = self.masters.contains(&node)
            && tie.masters().all(|master| self.slaves.contains(master));
        let admitted = !closes_ring && self.slaves.insert(node);
        self.masters.extend(tie.masters().filter(|_| admitted));
        admitted
    }
}

impl<'a> System<'a> {
    pub(super) fn connect(&mut self) -> Result<()> {
        let (mut mortar, mut tied) = (Mortar::new(self.mesh), Tied::default());
        for contact in &self.problem.contacts {
            let joined = self.join(contact, &mut mortar, &mut tied);
            joined.with_context(|| format!("{:?}", contact.name))?;
        }
        Ok(())
    }

    fn join(
        &mut self,
        contact: &'a Contact,
        mortar: &mut Mortar<'a>,
        tied: &mut Tied,
    ) -> Result<()> {
        let ([slave, master], ties) = self.ties(contact, mortar);
        let grip = self.effective_grip(contact);
        ensure!(
            !ties.is_empty() || matches!(contact.grip, Grip::Friction(_)),
            "its sides do not touch, and the local engine does not bond across a gap. Close the \
             gap in the geometry, or suppress the contact"
        );
        let touching = ties.keys().copied().collect();
        let mut joint = Joint { sides: [slave, master], grip, normals: BTreeMap::new(), touching };
        let slides = matches!(grip, Grip::NoSeparation | Grip::Friction(0.0));
        let on_face = |face: &'a i64| self.normals(*face).into_iter().map(|normal| (*face, normal));
        for (face, (node, rough)) in slave.iter().flat_map(on_face).collect::<Vec<_>>() {
            let (body, point) = (self.mesh.body_of(node), self.mesh.point(node));
            let exact = self.geometry[face].form.normal_at(&point);
            let is_new = joint.normals.insert(node, exact.unwrap_or(rough)).is_none();
            let Some(tie) = ties.get(&node).filter(|_| is_new) else { continue };
            if grip == Grip::Bonded && !tied.admit(node, tie) {
                continue;
            }
            let other = self.mesh.body_of(*tie.under.keys().next().expect("a cell has nodes"));
            let mut directions: Vec<_> = (0..self.problem.directions()).map(axis).collect();
            if slides {
                directions = vec![exact.unwrap_or(rough)];
                if exact.is_none() {
                    self.restraints.doubt(body, Some(other), point.into(), ROUGH_NORMAL);
                }
            }
            for direction in directions {
                self.restraints.link(body, other, point.into(), direction.into());
                if !matches!(grip, Grip::Friction(_)) {
                    self.tie(node, tie, direction)?;
                }
            }
        }
        self.joints.push(joint);
        Ok(())
    }

    /// The slave is the smaller side, so that it lies wholly on the other, or else the finer one.
    fn ties(
        &self,
        contact: &'a Contact,
        mortar: &mut Mortar<'a>,
    ) -> ([&'a [i64]; 2], BTreeMap<u32, Tie>) {
        let [one, other] = [0, 1].map(|side| contact.sides[side].as_slice());
        let ratio = self.geometry.measure(one) / self.geometry.measure(other);
        let finer = self.mesh.cells(one).count() >= self.mesh.cells(other).count();
        let first = if (ratio - 1.0).abs() < 0.01 { finer } else { ratio < 1.0 };
        let [slave, master] = if first { [one, other] } else { [other, one] };
        let [body, other_body] =
            [one, other].map(|side| &self.geometry[self.geometry[side[0]].body]);
        let gap = touching::tolerance(body, other_body);
        let round = self.problem.space == Space::Axisymmetric;
        let mut ties = |sides| (sides, mortar.ties(sides, gap, |p| if round { p.x } else { 1.0 }));
        let preferred = ties([slave, master]);
        if preferred.1.is_empty() { ties([master, slave]) } else { preferred }
    }

    /// Modes are linear, so a contact that could open keeps the state it starts in.
    fn effective_grip(&mut self, contact: &Contact) -> Grip {
        let (grip, state) = match contact.grip {
            Grip::Friction(0.0) if self.problem.is_modal() => {
                (Grip::NoSeparation, "slides without opening")
            }
            Grip::Friction(_) if self.problem.is_modal() => (Grip::Bonded, "is bonded"),
            grip => return grip,
        };
        let name = &contact.name;
        self.warnings.push(format!("In a modal analysis {name:?} {state} wherever it touches."));
        grip
    }

    fn tie(&mut self, node: u32, tie: &Tie, direction: V3) -> Result<()> {
        if let Some(cut) = tie.masters().chain([&node]).find_map(|node| self.cut_at(*node)) {
            bail!(
                "it holds the shank of {:?} where that is tightened. Make it frictionless, or \
                 suppress it",
                cut.bolt.name
            );
        }
        // A supported node is tied to the point under it, which the same support often holds.
        let supported = self.constraints.is_dependent(dof(node, direction.iamax()));
        let weights = if supported { tie.under.clone() } else { tie.weights() };
        let masters = weights.into_iter().map(|(master, weight)| (master, direction * -weight));
        let terms = self.terms(masters.chain([(node, direction)]));
        self.hold_by_spring(&terms, NEARLY_IMPLIED)
    }
}
