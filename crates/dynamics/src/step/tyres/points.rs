//! The contacts of tyres, and their normal rows.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::Vector3;
use trunnion_ccp::{Problem, Term};

use crate::collision::Contact;
use crate::equation::{LinearForce, Quantity, SpringLaw};
use crate::modes::Laws;
use crate::state::{State, law_of, tyre_of};
use crate::step::contact_history::{ContactHistory, history_of};
use crate::step::gaps::{ContactKind, ContactNote, SLOP};
use crate::step::manifolds::{gap_of, soften_row};
use crate::step::workspace::Workspace;
use crate::tyre::{RingPoint, Tyre, load_ring, ring_compliance};

/// Points whose levers differ by less than this are at the same place across the tread.
const SAME_LEVER: f64 = 0.05;
/// Depths that differ by less than this share of the radius are the same but for round-off.
const SAME_DEPTH: f64 = 1e-9;
/// A point with less than this share of its compliance to itself only repeats the others.
const DEPENDENT: f64 = 1e-6;

/// One contact of a tyre.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// Among the contacts.
    pub index: usize,
    /// The tyre's slot, and which of the contact's two bodies has it.
    pub tyre: u32,
    pub side: usize,
    /// On the ground's surface, in the world.
    pub place: Vector3<f64>,
    pub axle: Vector3<f64>,
    /// Otherwise it is on a sidewall, which has plain friction.
    pub is_tread: bool,
    /// Whether it lies within the ground that other points bear on, and so takes no load.
    pub is_hidden: bool,
    pub ring: RingPoint,
    pub gap: Quantity,
    pub damper: LinearForce,
    /// The load that it is expected to take in the interval.
    pub expected_load: f64,
    /// The patch that it is part of.
    pub patch: Option<usize>,
}

impl AsMut<RingPoint> for Point {
    fn as_mut(&mut self) -> &mut RingPoint {
        &mut self.ring
    }
}

impl Point {
    /// `None` if the contact is not a tyre's.
    fn new(index: usize, contact: &Contact, state: &State) -> Option<Self> {
        let slots = [0, 1].map(|side| tyre_of(contact, side, &state.bodies));
        let side = slots.iter().position(Option::is_some)?;
        let (slot, wheel) = (slots[side]?, &state.bodies[contact.bodies[side] as usize]);
        let tyre = &state.tyres[slot];
        let shape = wheel.frame() * wheel.surfaces[tyre.shape].body_from_shape;
        let axle = shape * Vector3::z();
        let ends = [contact.point, contact.point + contact.normal * contact.gap];
        let arm = ends[side] - shape.translation.vector;
        let across = axle * arm.dot(&axle);
        let is_tread = contact.normal.dot(&axle).abs() < FRAC_1_SQRT_2;
        let lever = match is_tread {
            true => across * (2.0 / tyre.width),
            false => (arm - across) / tyre.radius,
        };
        let ground = &state.bodies[contact.bodies[1 - side] as usize];
        let material = ground.surfaces[contact.tags[1 - side] as usize].material;
        let ground_stiffness = match slots[1 - side] {
            Some(other) => Some(state.tyres[other].radial_stiffness),
            None => state.materials.list[material.index()].stiffness,
        };
        Some(Self {
            index,
            tyre: slot,
            side,
            place: ends[1 - side],
            axle,
            is_tread,
            // The faces between its slices are no sidewalls.
            is_hidden: !is_tread && across.norm() < tyre.width / 4.0,
            ring: RingPoint {
                normal: contact.normal * sign_of(side),
                lever: lever.cap_magnitude(1.0),
                ground_give: ground_stiffness.map_or(0.0, |stiffness| stiffness.recip().sqrt()),
                depth: 0.0,
                load: 0.0,
            },
            gap: Quantity {
                value: contact.gap,
                ..Quantity::default()
            },
            damper: LinearForce::default(),
            expected_load: 0.0,
            patch: None,
        })
    }

    /// Whether it is in or under the ground's surface at points to both sides of it, and no deeper in
    /// the tyre than they are. A tyre is sunk into the floor, and would otherwise strike the next slab.
    fn is_hidden_by(&self, ring: &[Self], tyre: &Tyre) -> bool {
        let mut covering = ring.iter().filter(|other| {
            other.is_tread
                && !other.is_hidden
                && other.index != self.index
                && other.ring.normal.dot(&(self.place - other.place)) < SLOP * tyre.radius
        });
        if !self.is_tread {
            return covering.any(|other| other.gap.value < 0.0);
        }
        let aside = |other: &Self| self.axle.dot(&(other.ring.lever - self.ring.lever));
        let is_between = |left: &Self, right: &Self| {
            let (from, to) = (aside(left), aside(right));
            let share = if from < to {
                (from / (from - to)).clamp(0.0, 1.0)
            } else {
                0.0
            };
            let gap = left.gap.value + (right.gap.value - left.gap.value) * share;
            to > -SAME_LEVER && self.gap.value > gap - SAME_DEPTH * tyre.radius
        };
        let mut lefts = covering.clone().filter(|left| aside(left) < SAME_LEVER);
        lefts.any(|left| covering.clone().any(|right| is_between(left, right)))
    }
}

/// What turns a contact's normal, velocity or force into that of the body on this side.
pub(super) fn sign_of(side: usize) -> f64 {
    if side == 1 { 1.0 } else { -1.0 }
}

/// Lists the wanted contacts of tyres, tyre by tyre.
pub(super) fn find_points(
    points: &mut Vec<Point>,
    contacts: &[Contact],
    state: &State,
    is_wanted: impl Fn(&Contact) -> bool,
) {
    let wanted = contacts.iter().enumerate().filter(|it| is_wanted(it.1));
    points.extend(wanted.filter_map(|(index, contact)| Point::new(index, contact, state)));
    points.sort_unstable_by_key(|point| (point.tyre, point.index));
    for ring in points.chunk_by_mut(|a, b| a.tyre == b.tyre) {
        for at in 0..ring.len() {
            ring[at].is_hidden |= ring[at].is_hidden_by(ring, &state.tyres[ring[at].tyre]);
        }
    }
}

/// Loads one tyre's points at these gaps.
fn load_at(ring: &mut [Point], tyre: &Tyre, gap: impl Fn(&Point) -> f64) {
    for point in &mut *ring {
        point.ring.depth = if point.is_hidden {
            -tyre.radius
        } else {
            -gap(point)
        };
    }
    load_ring(ring, tyre.radial_stiffness);
}

/// The energy that the tyres hold at these gaps, in the points that `counts` picks.
pub(super) fn radial_energy(
    points: &mut [Point],
    state: &State,
    gap: impl Fn(&Point) -> f64,
    counts: impl Fn(&Point) -> bool,
) -> f64 {
    for ring in points.chunk_by_mut(|a, b| a.tyre == b.tyre) {
        load_at(ring, &state.tyres[ring[0].tyre], &gap);
    }
    let counted = points.iter().filter(|point| counts(point));
    counted
        .map(|point| -0.5 * point.ring.load * gap(point))
        .sum()
}

/// Makes each normal row of one tyre a spring, moved by the loads that the others take at the impulse.
pub(super) fn soften_ring(
    ring: &mut [Point],
    state: &State,
    workspace: &mut Workspace,
    histories: &[ContactHistory],
) {
    let (tyre, interval) = (&state.tyres[ring[0].tyre], workspace.interval);
    let contacts = state.collisions.contacts();
    for point in &mut *ring {
        point.gap = gap_of(point.index, &contacts[point.index], workspace);
    }
    load_at(ring, tyre, |point| point.gap.at_impulse(&interval));
    let coupling = coupling(ring, state, interval.length);
    for at in 0..ring.len() {
        let (point, h) = (ring[at], interval.length);
        let (contact, row) = (
            &contacts[point.index],
            &mut workspace.problem.contacts[point.index],
        );
        if point.is_hidden {
            *row = Default::default();
            workspace.contact_notes[point.index] = ContactNote {
                kind: ContactKind::Soft,
                ..ContactNote::default()
            };
            continue;
        }
        let last_load = (row.impulse.dot(&row.normal) / h).max(0.0);
        if point.is_tread {
            (row.friction, row.impulse) = (0.0, row.normal * (last_load * h));
        }
        let terms = row.terms(&row.normal);

        let (law, shift) = spring_of(&point, ring, tyre);
        // A wheel is light, but moves with the mass that it carries.
        let carried = last_load.max(point.ring.load) / state.gravity.norm();
        let own = workspace.problem.weight(&terms);
        let weight = if carried.is_normal() {
            own.min(carried.recip())
        } else {
            own
        };
        let (gap, history) = (
            point.gap.affine(1.0, coupling * shift),
            history_of(contact, histories),
        );
        soften_row(point.index, &gap, law, weight, history, workspace);
        // Its points hop along the tread at seams, which the ring does not feel.
        workspace.contact_notes[point.index].is_erratic = false;

        let row = &workspace.problem.contacts[point.index];
        let rate = gap.rate - gap.drift + row.bias.dot(&row.normal);
        let load = (weight * last_load - rate / h) / (weight + row.compliance);
        ring[at].expected_load = load.max(0.0);
        ring[at].damper = law.viscous(&gap, weight, &interval);
    }
}

/// The share of the others' loads that moves each point. That is explicit, so it fades out for a tyre
/// that is too stiff for the step, and sinks by less than a body falls in it. Its points are then independent.
fn coupling(ring: &[Point], state: &State, h: f64) -> f64 {
    let depth = ring
        .iter()
        .map(|point| -point.gap.value)
        .fold(0.0, f64::max);
    let fall = state.gravity.norm() * h * h / 2.0;
    if depth > 0.0 {
        1.0 / (1.0 + (fall / depth).powi(4))
    } else {
        1.0
    }
}

/// A point's own spring, and how far the loads of the others move it out of the ground.
fn spring_of(point: &Point, ring: &[Point], tyre: &Tyre) -> (SpringLaw, f64) {
    let compliance =
        |other: &Point| ring_compliance(&point.ring, &other.ring, tyre.radial_stiffness);
    let others = ring
        .iter()
        .filter(|other| other.index != point.index && other.ring.load > 0.0);
    let (own, shared) = (
        compliance(point),
        others.clone().map(compliance).sum::<f64>(),
    );
    // The loaded points share the damping. One that they hold off the ground has none.
    let share = match point.ring.load > 0.0 {
        true => own / (own + shared),
        false => (1.0 - shared / own).max(0.0),
    };
    let law = SpringLaw {
        stiffness: own.recip(),
        damping: share / own * tyre.damping / tyre.radial_stiffness,
    };
    (
        law,
        others
            .map(|other| compliance(other) * other.ring.load)
            .sum(),
    )
}

/// The loaded points of one tyre give together, by the compliance `C = L Lᵀ`. So in a small motion
/// the rows of `L⁻¹` are springs of unit stiffness, in place of the contacts' own.
pub(super) fn report_ring(ring: &[Point], tyre: &Tyre, problem: &Problem, laws: &mut Laws) {
    laws.contacts
        .extend(ring.iter().map(|point| (point.index, SpringLaw::default())));
    let law = SpringLaw {
        stiffness: 1.0,
        damping: tyre.damping / tyre.radial_stiffness,
    };
    // Each earlier point, with its row of `L` and the terms of its spring.
    let mut earlier: Vec<(&Point, Vec<f64>, Vec<Term>)> = Vec::new();
    for point in ring.iter().filter(|point| point.ring.load > 0.0) {
        let compliance =
            |other: &Point| ring_compliance(&point.ring, &other.ring, tyre.radial_stiffness);
        let row = &problem.contacts[point.index];
        let (mut factors, mut terms) = (Vec::new(), Vec::from(row.terms(&row.normal)));
        for (other, theirs, spring) in &earlier {
            let shared: f64 = factors.iter().zip(theirs).map(|(a, b)| a * b).sum();
            let factor = (compliance(other) - shared) / theirs[factors.len()];
            terms.extend(spring.iter().map(|term| term.scaled(-factor)));
            factors.push(factor);
        }
        let left = compliance(point) - factors.iter().map(|it| it * it).sum::<f64>();
        if left > DEPENDENT * compliance(point) {
            factors.push(left.sqrt());
            let terms = terms.iter().map(|term| term.scaled(1.0 / left.sqrt()));
            earlier.push((point, factors, terms.collect()));
        }
    }
    laws.springs
        .extend(earlier.into_iter().map(|(.., terms)| (terms, law)));
}

/// The coefficient of friction at a point.
pub(super) fn friction_at(contact: &Contact, state: &State, is_sliding: bool) -> f64 {
    let law = law_of(contact, &state.bodies, &state.materials);
    let at_rest = law.static_friction.filter(|_| !is_sliding);
    at_rest.unwrap_or(law.friction)
}
