//! Contact patches: the loaded points of a tread on one surface, and the rows of their grip.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::Vector3;
use trunnion_ccp::{Row, Spatial, Term, parts};

use super::points::{Point, friction_at, sign_of};
use crate::equation::Quantity;
use crate::inertia::turn;
use crate::ledger::Work;
use crate::modes::Laws;
use crate::rows::Solution;
use crate::state::State;
use crate::step::contacts::surfaces;
use crate::step::workspace::Workspace;
use crate::tyre::{Tread, TreadLaw, TyreState};

/// Cosine of 45°. Points whose normals differ by more are in different patches.
const SAME_PATCH: f64 = FRAC_1_SQRT_2;
/// Slips are read against at least this speed, in m/s, so that they stay finite at rest.
const MIN_READING_SPEED: f64 = 0.01;

/// What a patch keeps from one interval to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    tyre: u32,
    /// The ground, then the wheel.
    pub bodies: [u32; 2],
    normal: Vector3<f64>,
    /// The deflection along the ground, in the world, and that about the normal.
    shear: Vector3<f64>,
    twist: f64,
    /// Of the three slips.
    accelerations: Vector3<f64>,
    /// The forces of the four rows.
    forces: [f64; 4],
    pub is_sliding: bool,
    pub energy: f64,
    pub reading: TyreState,
}

/// The axes and arms of a patch at one instant.
#[derive(Clone, Copy, Debug)]
struct PatchFrame {
    /// Forward, sideways and the normal.
    axes: [Vector3<f64>; 3],
    /// From the ground's and the wheel's center of mass to one point on the ground's surface.
    arms: [Vector3<f64>; 2],
}

impl PatchFrame {
    fn new(axle: &Vector3<f64>, normal: &Vector3<f64>, arms: [Vector3<f64>; 2]) -> Self {
        let normal = normal.normalize();
        let forward = axle.cross(&normal).normalize();
        Self {
            axes: [forward, normal.cross(&forward), normal],
            arms,
        }
    }

    /// The terms of the wheel's slip over the ground on the three axes, and of its rolling.
    fn terms(&self, [ground, wheel]: [u32; 2], mean_radius: f64) -> [[Term; 2]; 4] {
        let [forward, sideways, normal] = self.axes;
        let along = |axis: Vector3<f64>| {
            [
                Term::at(ground, &self.arms[0], &-axis),
                Term::at(wheel, &self.arms[1], &axis),
            ]
        };
        let about = |axis: Vector3<f64>| [Term::about(ground, &-axis), Term::about(wheel, &axis)];
        [
            along(forward),
            along(sideways),
            about(normal * mean_radius),
            about(sideways),
        ]
    }
}

fn rate_of(terms: &[Term; 2], velocities: [&Spatial; 2]) -> f64 {
    terms[0].jacobian.dot(velocities[0]) + terms[1].jacobian.dot(velocities[1])
}

/// The means over a patch's points, weighted by their loads.
#[derive(Default)]
struct Means {
    /// At the start of the interval, and at the impulse.
    normals: [Vector3<f64>; 2],
    arms: [[Vector3<f64>; 2]; 2],
    deflection: f64,
    friction: f64,
    /// What belts add to the slip.
    belt: Vector3<f64>,
}

impl Means {
    fn add(&mut self, point: &Point, share: f64, state: &State, workspace: &Workspace) {
        let (side, interval) = (point.side, &workspace.interval);
        let contact = &state.collisions.contacts()[point.index];
        let row = &workspace.problem.contacts[point.index];
        let start = workspace.contact_at_start(contact).0;
        let gap = point.gap.at_impulse(interval);
        let instants = [
            (start.normal, start.arms, contact.gap),
            (row.normal, row.arms, gap),
        ];
        for (at, (normal, arms, gap)) in instants.into_iter().enumerate() {
            let normal = normal * sign_of(side);
            self.normals[at] += normal * share;
            self.arms[at][0] += arms[1 - side] * share;
            self.arms[at][1] += (arms[side] - normal * gap) * share;
        }
        self.deflection -= gap * share;
        let time = interval.length / 2.0;
        let belt = surfaces(contact, &row.normal, &state.bodies, workspace, time).1;
        self.belt += belt * (sign_of(side) * share);
    }
}

/// A patch through an interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    tyre: u32,
    /// The ground, then the wheel.
    pub bodies: [u32; 2],
    pub expected_load: f64,
    frame: PatchFrame,
    tread: Tread,
    belt: Vector3<f64>,
    deflection: f64,
    /// From the axle to the ground.
    loaded_radius: f64,
    normal_spin: Vector3<f64>,
    /// Its rows are the three of its tread, then that of rolling resistance if it has any.
    first_row: usize,
    row_count: usize,
}

/// The ground and the wheel of a point.
fn bodies_of(point: &Point, state: &State) -> [u32; 2] {
    let bodies = state.collisions.contacts()[point.index].bodies;
    [bodies[1 - point.side], bodies[point.side]]
}

/// Gathers one tyre's loaded points into patches, and adds the rows of each.
pub(super) fn push_patches(
    ring: &mut [Point],
    patches: &mut Vec<Patch>,
    footprints: &[Footprint],
    state: &State,
    workspace: &mut Workspace,
) {
    let is_free =
        |point: &Point| point.is_tread && point.expected_load > 0.0 && point.patch.is_none();
    let surface = |point: &Point| {
        let ground = bodies_of(point, state)[0];
        (!state.bodies[ground as usize].is_fixed()).then_some(ground)
    };
    while let Some(&first) = ring.iter().find(|point| is_free(point)) {
        for point in &mut *ring {
            let is_alike = point.ring.normal.dot(&first.ring.normal) > SAME_PATCH;
            if is_free(point) && is_alike && surface(point) == surface(&first) {
                point.patch = Some(patches.len());
            }
        }
        let (bodies, normal) = (bodies_of(&first, state), first.ring.normal);
        // The tread keeps its deflection as it rolls from one body onto the next.
        let likeness = |it: &Footprint| it.normal.dot(&normal) + f64::from(it.bodies == bodies);
        let earlier = footprints
            .iter()
            .filter(|it| it.tyre == first.tyre && it.normal.dot(&normal) > SAME_PATCH)
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let earlier = earlier.copied().unwrap_or_default();
        let patch = Patch::push(patches.len(), ring, &first, &earlier, state, workspace);
        patches.push(patch);
    }
}

impl Patch {
    /// Adds the rows of the patch with this `number`, of which `first` is a point.
    fn push(
        number: usize,
        ring: &[Point],
        first: &Point,
        earlier: &Footprint,
        state: &State,
        workspace: &mut Workspace,
    ) -> Self {
        let (tyre, bodies) = (&state.tyres[first.tyre], bodies_of(first, state));
        let (interval, h) = (workspace.interval, workspace.interval.length);
        let own = ring.iter().filter(|point| point.patch == Some(number));
        let load: f64 = own.clone().map(|point| point.expected_load).sum();
        let mut means = Means::default();
        for point in own {
            let (share, contact) = (
                point.expected_load / load,
                &state.collisions.contacts()[point.index],
            );
            means.add(point, share, state, workspace);
            means.friction += share * friction_at(contact, state, earlier.is_sliding);
        }
        let at_start = bodies.map(|body| &state.bodies[body as usize].velocity);
        let drifted = bodies.map(|body| &workspace.drifts[body as usize].velocity);
        let axle = first.axle + parts(at_start[1]).1.cross(&first.axle) * interval.before();
        let start = PatchFrame::new(&first.axle, &means.normals[0], means.arms[0]);
        let frame = PatchFrame::new(&axle, &means.normals[1], means.arms[1]);

        // It relaxes by the lesser of what its tread and its hub travel, so a locked or a spinning wheel slides.
        let loaded_radius = (tyre.radius - means.deflection).max(0.0);
        let slip = rate_of(&start.terms(bodies, 0.0)[0], at_start);
        // The tread passes through the patch as the wheel turns from the normal, which a drum's spin does not turn.
        let normal_spin = match interval.before() {
            0.0 => Vector3::zeros(),
            time => start.axes[2].cross(&frame.axes[2]) / time,
        };
        let tread_speed = (parts(at_start[1]).1 - normal_spin).dot(&start.axes[1]) * loaded_radius;
        let hub_speed = tread_speed + slip + means.belt.dot(&start.axes[0]);
        let speed = tread_speed.abs().min(hub_speed.abs());
        let treads = ring.iter().filter(|point| point.is_tread);
        let share = load / treads.map(|point| point.expected_load).sum::<f64>();
        let law = TreadLaw::new(tyre, share, means.deflection, speed, means.friction * load);

        let [starts, terms] = [start, frame].map(|at| at.terms(bodies, law.mean_radius));
        let in_axes = |vector: &Vector3<f64>, twist: f64| {
            Vector3::new(
                vector.dot(&frame.axes[0]),
                vector.dot(&frame.axes[1]),
                twist,
            )
        };
        let (deflections, belt) = (
            in_axes(&earlier.shear, earlier.twist),
            in_axes(&means.belt, 0.0),
        );
        let slips = [0, 1, 2].map(|axis| {
            let (rate, middle) = (
                rate_of(&starts[axis], at_start),
                rate_of(&terms[axis], drifted),
            );
            Quantity {
                value: deflections[axis],
                rate: rate + belt[axis],
                end: deflections[axis] + middle * interval.before() + belt[axis] * h,
                drift: middle - rate + belt[axis],
            }
        });
        let weights = [0, 1, 2].map(|axis| workspace.problem.weight(&terms[axis]));
        let tread = Tread::new(law, slips, &earlier.accelerations, weights, &interval);

        let most = tyre.rolling_resistance * load * loaded_radius * h;
        let resistance = (most > 0.0).then(|| Row::bounded(0.0, [-most, most]));
        let mut rows = workspace.rows();
        let first_row = rows.next;
        for (at, row) in tread.rows(h).into_iter().chain(resistance).enumerate() {
            let impulse = (earlier.forces[at] * h)
                .max(row.bounds[0])
                .min(row.bounds[1]);
            rows.push_force(Row { impulse, ..row }, terms[at]);
        }
        Self {
            tyre: first.tyre,
            bodies,
            expected_load: load,
            frame,
            tread,
            belt,
            deflection: means.deflection,
            loaded_radius,
            normal_spin,
            first_row,
            row_count: rows.next - first_row,
        }
    }

    /// In a small motion its tread is three springs, and its rolling resistance is overcome.
    pub fn report_laws(&self, laws: &mut Laws) {
        laws.rows.extend((self.first_row..).zip(self.tread.laws()));
        laws.constant
            .extend(self.first_row + 3..self.first_row + self.row_count);
    }

    /// Books the work of its rows as friction. Returns what it keeps, and the force on the wheel.
    pub fn commit(&self, solution: &Solution, work: &mut Work) -> (Footprint, Vector3<f64>) {
        let (problem, interval) = (solution.problem, &solution.interval);
        let (mut forces, mut is_sliding) = ([0.0; 4], false);
        let (mut solved_rates, mut slips) = (Vector3::zeros(), self.belt);
        for (at, index) in (self.first_row..).take(self.row_count).enumerate() {
            let (row, terms) = (&problem.rows()[index], problem.terms(index));
            forces[at] = row.impulse / interval.length;
            work.friction -= row.impulse * solution.mean_rate(terms);
            if at < 3 {
                solved_rates[at] = problem.rate(terms);
                slips[at] += solution.mean_rate(terms);
                is_sliding |= row.impulse.abs() >= row.bounds[1] * (1.0 - 1e-5);
            }
        }
        let grip = Vector3::new(forces[0], forces[1], forces[2]);
        let of_belts = -grip.dot(&self.belt) * interval.length;
        work.belts += of_belts;
        work.friction += of_belts;

        let [forward, sideways, normal] = self.frame.axes;
        let in_world = |vector: &Vector3<f64>| forward * vector.x + sideways * vector.y;
        let [ground_spin, spin] = self
            .bodies
            .map(|body| parts(&solution.means[body as usize]).1);
        let speed = (spin - self.normal_spin).dot(&sideways) * self.loaded_radius + slips.x;
        let way = if speed < -MIN_READING_SPEED {
            -1.0
        } else {
            1.0
        };
        let slip = slips * (-way / speed.abs().max(MIN_READING_SPEED));
        let deflections = self.tread.deflections(&solved_rates, interval);
        let footprint = Footprint {
            tyre: self.tyre,
            bodies: self.bodies,
            normal,
            shear: turn(&(ground_spin * interval.length)) * in_world(&deflections),
            twist: deflections.z,
            accelerations: self.tread.accelerations(&solved_rates, interval.length),
            forces,
            is_sliding,
            energy: self.tread.energy(&deflections),
            reading: TyreState {
                load: self.expected_load,
                deflection: self.deflection.max(0.0),
                slip_angle: slip.y.atan(),
                slip_ratio: slip.x,
                side_force: way * grip.y,
                drive_force: way * grip.x,
            },
        };
        (footprint, in_world(&grip))
    }
}
