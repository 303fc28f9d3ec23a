//! Turns a load case into forces on a mesh's nodes, and writes those as a step for CalculiX.

use std::collections::BTreeMap;
use std::io::Write;

use nalgebra::{Matrix3, Vector3};
use trunnion_scene::{Diagnostic, format_number};

use super::mesh::Node;
use super::{FeMesh, Load, LoadCase, LoadKind};
use crate::Error;

/// A load without a node set goes to so many nodes: enough to surround a point in any solid mesh.
const NEAREST_NODES: usize = 12;
/// Nodes this close to one line, as a share of their extent squared, cannot carry a torque about it.
const FLATNESS: f64 = 1e-9;
/// How far the mesh's centroid may be from the centre of mass, in the body's radii of gyration, and
/// the factor by which their two radii may differ.
const MAX_OFFSET: f64 = 0.2;
const MAX_RATIO: f64 = 1.5;

type Forces = BTreeMap<u64, Vector3<f64>>;

/// Nodes that share a load, each by its weight.
struct Patch {
    nodes: Vec<(u64, Vector3<f64>, f64)>,
    centroid: Vector3<f64>,
    /// Their inertia about that, for a mass of one.
    inertia: Matrix3<f64>,
}

impl Patch {
    fn new<'a>(nodes: impl Iterator<Item = (&'a u64, &'a Node)> + Clone) -> Self {
        let total: f64 = nodes.clone().map(|it| it.1.volume).sum();
        let centroid = nodes
            .clone()
            .map(|it| it.1.position * (it.1.volume / total))
            .sum();
        let nodes: Vec<(_, Vector3<f64>, _)> = nodes
            .map(|(&number, it)| (number, it.position - centroid, it.volume / total))
            .collect();
        let inertia = nodes
            .iter()
            .map(|(_, arm, weight)| -arm.cross_matrix() * arm.cross_matrix() * *weight)
            .sum();
        Self {
            nodes,
            centroid,
            inertia,
        }
    }

    /// Adds the least forces that are statically equivalent to a force at the centroid and a torque.
    /// They are those that would accelerate the nodes as one rigid body.
    fn spread(&self, force: Vector3<f64>, torque: Vector3<f64>, forces: &mut Forces) -> Option<()> {
        let is_spread_out = self.inertia.determinant() > FLATNESS * self.inertia.trace().powi(3);
        let turn = self.inertia.try_inverse().filter(|_| is_spread_out)? * torque;
        for (number, arm, weight) in &self.nodes {
            *forces.entry(*number).or_default() += (force + turn.cross(arm)) * *weight;
        }
        Some(())
    }
}

impl FeMesh {
    /// Writes a static step, whose nodal forces balance, in newtons.
    pub fn write_step(&self, sink: &mut dyn Write, case: &LoadCase) -> Result<(), Error> {
        let forces = self.nodal_forces(case)?;
        writeln!(
            sink,
            "** The loads at t = {} s\n*STEP\n*STATIC\n*CLOAD, OP=NEW",
            case.time
        )?;
        for (number, force) in forces {
            for (axis, value) in force.iter().enumerate() {
                // CalculiX reads no more than 20 characters of a number.
                writeln!(sink, "{number}, {}, {value:.11e}", axis + 1)?;
            }
        }
        Ok(writeln!(sink, "*NODE FILE\nU, RF\n*EL FILE\nS\n*END STEP")?)
    }

    /// A warning, if the mesh does not lie where the body's mass does.
    pub fn misfit(&self, case: &LoadCase) -> Option<String> {
        let whole = Patch::new(self.nodes.iter());
        let center = case
            .loads
            .iter()
            .find(|load| load.kind == LoadKind::Gravity)?
            .point;
        let (offset, radius) = (
            (whole.centroid - center).norm(),
            (whole.inertia.trace() / 2.0).sqrt(),
        );
        let is_wrong =
            offset > MAX_OFFSET * case.radius || (radius / case.radius).ln().abs() > MAX_RATIO.ln();
        let [offset, radius, own] =
            [offset, radius, case.radius].map(|length| format_number(length, 3));
        is_wrong.then(|| format!(
            "the mesh may have another unit or frame than the body: its centroid is {offset} m from the centre of \
             mass, and its radius of gyration is {radius} m against {own} m"
        ))
    }

    fn nodal_forces(&self, case: &LoadCase) -> Result<Forces, Diagnostic> {
        let (mut forces, whole) = (Forces::new(), Patch::new(self.nodes.iter()));
        // Centrifugal forces stress a body though they may sum to nothing, so they are added node by node.
        let mut lacking = Vector3::zeros();
        for (number, arm, weight) in &whole.nodes {
            let force = -case.spin.cross(&case.spin.cross(arm)) * (weight * case.mass);
            forces.insert(*number, force);
            lacking -= arm.cross(&force);
        }
        let flat = |name: &str| {
            Diagnostic::error(format!(
                "the nodes for `{name}` lie on one line, and cannot carry its torque"
            ))
            .with_help(
                "Give the mesh a node set of that name, over the face that carries the load.",
            )
        };
        whole
            .spread(Vector3::zeros(), lacking, &mut forces)
            .ok_or_else(|| flat("inertia"))?;
        for load in &case.loads {
            let near = (!load.kind.is_distributed()).then(|| self.patch_for(load));
            let patch = near.as_ref().unwrap_or(&whole);
            let spread = patch.spread(load.force, load.torque_about(&patch.centroid), &mut forces);
            spread.ok_or_else(|| flat(&load.name))?;
        }
        Ok(forces)
    }

    /// The node set that has the load's name, with `_` for each dot, or else the nodes nearest to it.
    fn patch_for(&self, load: &Load) -> Patch {
        if let Some(set) = self.sets.get(&load.name.to_uppercase().replace('.', "_")) {
            return Patch::new(
                set.iter()
                    .filter_map(|number| self.nodes.get_key_value(number)),
            );
        }
        let mut nodes: Vec<_> = self.nodes.iter().collect();
        let distance = |node: &Node| (node.position - load.point).norm_squared();
        nodes.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        Patch::new(nodes.into_iter().take(NEAREST_NODES))
    }
}
