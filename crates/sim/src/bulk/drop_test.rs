//! The drop test: the ways in which a part comes to rest on a floor, and how often.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rayon::prelude::*;
use trunnion_dynamics::{Body, Shape, World, shape::Geometry};
use trunnion_scene::{Model, Part, Problem};

use super::{Share, mould::Mould, random::Random};
use crate::Simulation;

const GRAVITY: f64 = 9.81;
/// Times are in units of `√(r/g)` for a part of radius `r`, so that every size takes as many steps.
const STEP: f64 = 0.04;
/// A part rests once its centre has kept its height for so long. It may still roll.
const PATIENCE: f64 = 8.0;
const LONGEST: f64 = 400.0;
/// The wobble, as a share of its radius, within which it keeps its height.
const STILL: f64 = 1e-4;
/// Resting poses that are nearer than this are one, in radians.
const SAME_POSE: f64 = 0.1;

/// Drops a part again and again, each time turned at random, on a floor of its own material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DropTest {
    pub drops: usize,
    /// Of its centre of mass. `None` is six times its radius.
    pub height: Option<f64>,
    pub seed: u64,
}

impl Default for DropTest {
    fn default() -> Self {
        Self {
            drops: 200,
            height: None,
            seed: 0,
        }
    }
}

/// What a [`DropTest`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct RestingPoses {
    /// The commonest first. Those that look the same are one.
    pub poses: Vec<RestingPose>,
    /// The drops after which the part did not come to rest.
    pub restless: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RestingPose {
    /// Roll and pitch, as a zone's pose takes them.
    pub rotation: [f64; 2],
    /// Of the centre of mass above the floor.
    pub height: f64,
    pub share: Share,
}

impl DropTest {
    /// Tests the body or component of this name, on the current `rayon` pool.
    pub fn run(&self, simulation: &Simulation, part: &str) -> Result<RestingPoses, Problem> {
        let mould = mould(simulation, part)?;
        let (machine, radius) = (&simulation.machine, mould.form.reach);
        let mut world = machine.world.with_materials_only();
        world.set_gravity(-GRAVITY * Vector3::z());
        world.set_settings(trunnion_dynamics::Settings {
            step: STEP * (radius / GRAVITY).sqrt(),
            ..Default::default()
        });
        let shapes = mould.bodies.iter().flat_map(|body| &body.shapes);
        let floor = shapes
            .take(1)
            .map(|own| Shape::new(Geometry::plane(), own.material));
        world.add_body(&Body::fixed(Isometry3::identity(), floor.collect()));

        let height = self.height.unwrap_or(6.0 * radius).max(radius);
        let drop = |index: usize| {
            let turn = Random::new(self.seed, &(index as u64).to_le_bytes()).rotation();
            let place = Isometry3::from_parts((Vector3::z() * height).into(), turn);
            rest(world.clone(), &mould, place)
        };
        let rests: Vec<_> = (0..self.drops).into_par_iter().filter_map(drop).collect();

        let mut found: Vec<(UnitQuaternion<f64>, f64, u64)> = Vec::new();
        for &(turn, height) in &rests {
            let angle = |known| mould.form.symmetry().angle([known, turn], false);
            match found.iter_mut().find(|known| angle(known.0) < SAME_POSE) {
                // Of poses that look the same, the one that is turned least stands for all.
                Some(known) => {
                    let up = |turn: &UnitQuaternion<f64>| (turn * Vector3::z()).z;
                    if up(&turn) > up(&known.0) + 1e-6 {
                        known.0 = turn;
                    }
                    known.2 += 1;
                }
                None => found.push((turn, height, 1)),
            }
        }
        found.sort_by_key(|known| std::cmp::Reverse(known.2));
        let pose = |(turn, height, count): (UnitQuaternion<f64>, f64, u64)| {
            let up = turn.inverse() * Vector3::z();
            let roll = if up.yz().norm() < 1e-4 {
                0.0
            } else {
                up.y.atan2(up.z)
            };
            RestingPose {
                rotation: [roll, (-up.x).atan2(up.yz().norm())],
                height,
                share: Share {
                    count,
                    of: rests.len() as u64,
                },
            }
        };
        Ok(RestingPoses {
            poses: found.into_iter().map(pose).collect(),
            restless: self.drops - rests.len(),
        })
    }
}

fn mould(simulation: &Simulation, name: &str) -> Result<Mould, Problem> {
    let model: &Model = simulation.model();
    let prefix = format!("{name}.");
    let bodies: Vec<_> = match model.find(name) {
        Some(Part::Body(id)) => vec![id],
        Some(Part::Component(_)) => {
            let all = model.bodies.entries();
            let own = all.filter(|(_, body)| body.name.starts_with(&prefix));
            own.map(|(id, _)| id).collect()
        }
        _ => {
            let problem = Problem::error(format!("there is no body or component `{name}`"));
            return Err(problem.suggest(name, model.bodies.iter().map(|body| &body.name)));
        }
    };
    let is_loose = bodies.iter().all(|&id| !model.bodies[id].fixed);
    Mould::new(&simulation.machine, model, &bodies)
        .filter(|mould| is_loose && mould.form.reach > 0.0)
        .ok_or_else(|| {
            Problem::error(format!("`{name}` cannot be dropped"))
                .advise("It needs a shape that collides, and may not be fixed.")
        })
}

/// How the part's first body is turned when it has come to rest, and the height of its centre.
fn rest(
    mut world: World,
    mould: &Mould,
    place: Isometry3<f64>,
) -> Option<(UnitQuaternion<f64>, f64)> {
    let (body, radius) = (
        mould.cast(&mut world, place, Vector3::zeros())[0],
        mould.form.reach,
    );
    let (mut height, mut kept_for) = (f64::INFINITY, 0.0);
    let fall = (2.0 * place.translation.z / radius).sqrt().min(LONGEST);
    for _ in 0..((fall + LONGEST) / STEP) as usize {
        world.step().ok()?;
        let state = world.body(body);
        kept_for += STEP;
        if (state.center_of_mass.z - height).abs() > STILL * radius {
            (height, kept_for) = (state.center_of_mass.z, 0.0);
        } else if kept_for > PATIENCE {
            return Some((state.pose.rotation, state.center_of_mass.z));
        }
    }
    None
}
