//! The rows of contacts.

use nalgebra::{Rotation3, Vector3};
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{self as ccp, growth};

use super::contact_history::{ContactFrame, ContactHistory, history_of, relative_velocity};
use super::gaps::{ContactKind, ContactNote, GapRule, SLOP};
use super::manifolds::{Manifolds, Preload};
use super::workspace::Workspace;
use crate::body::RigidBody;
use crate::collision::Contact;
use crate::id::MaterialId;
use crate::state::{State, has_tyre};

/// A slip that changes by less than this share of what its friction alone would do will stick, and not reverse.
const MIN_REVERSAL: f64 = 0.1;
/// A look-ahead below this share of the smaller shape's radius is the solver's noise. It is left
/// out, as it would decide how redundant contacts share a load.
const MIN_LOOK_AHEAD: f64 = 1e-10;
/// Two balls that slide by less than this share of the smaller one's radius keep their normal. Its
/// lag then acts as a friction of half that at most.
const MIN_SLIDE: f64 = 1e-4;

/// A contact is followed from this many intervals before it could close, which gives its history
/// three points.
const INTERVALS_TO_FOLLOW: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    pub survey: Survey,
    pub manifolds: Manifolds,
}

/// What building the rows found. In most steps it spares a second look at each contact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// The deepest overlap, in metres and as a share of the smaller shape's radius.
    pub deepest: f64,
    pub deepest_share: f64,
    pub any_sunk: bool,
    pub any_second_order: bool,
    /// Whether any has a look-ahead beyond round-off.
    pub any_turning: bool,
    any_slipping: bool,
}

impl Survey {
    fn with(self, other: Self) -> Self {
        Self {
            deepest: self.deepest.max(other.deepest),
            deepest_share: self.deepest_share.max(other.deepest_share),
            any_sunk: self.any_sunk || other.any_sunk,
            any_second_order: self.any_second_order || other.any_second_order,
            any_turning: self.any_turning || other.any_turning,
            any_slipping: self.any_slipping || other.any_slipping,
        }
    }
}

#[inline]
pub(super) fn across(vector: Vector3<f64>, normal: &Vector3<f64>) -> Vector3<f64> {
    vector - normal * vector.dot(normal)
}

/// The material of one side of a contact, and if it is a belt, the velocity of that point of it after `time`.
#[inline(never)]
pub(crate) fn surface_at(
    contact: &Contact,
    side: usize,
    bodies: &[RigidBody],
    time: f64,
) -> (MaterialId, Vector3<f64>) {
    let body = &bodies[contact.bodies[side] as usize];
    let surface = &body.surfaces[contact.tags[side] as usize];
    let mut belt = surface.velocity;
    if surface.spin != 0.0 {
        let shape = body.frame() * surface.body_from_shape;
        let arm = shape.inverse_transform_point(&contact.point.into());
        let turn = Rotation3::from_axis_angle(&Vector3::z_axis(), surface.spin * time);
        belt += surface.body_from_shape * (turn * Vector3::new(-arm.y, arm.x, 0.0)) * surface.spin;
    }
    (surface.material, body.pose.rotation * belt)
}

/// A contact's two materials, and the slip that belts add to it across `normal`, `time` after the start.
#[inline(always)]
pub(super) fn surfaces(
    contact: &Contact,
    normal: &Vector3<f64>,
    bodies: &[RigidBody],
    workspace: &Workspace,
    time: f64,
) -> ([MaterialId; 2], Vector3<f64>) {
    let plain =
        |side: usize| workspace.contact_bodies[contact.bodies[side] as usize].plain_material;
    if let (Some(first), Some(second)) = (plain(0), plain(1)) {
        return ([first, second], Vector3::zeros());
    }
    let [first, second] = [0, 1].map(|side| surface_at(contact, side, bodies, time));
    ([first.0, second.0], across(second.1 - first.1, normal))
}

impl Contacts {
    pub fn build(
        &mut self,
        state: &State,
        workspace: &mut Workspace,
        histories: &[ContactHistory],
    ) {
        let contacts = state.collisions.contacts();
        let mut rows = std::mem::take(&mut workspace.problem.contacts);
        growth::resize(&mut rows, contacts.len());
        let mut notes = std::mem::take(&mut workspace.contact_notes);
        growth::resize(&mut notes, contacts.len());
        let build =
            |(contacts, (rows, notes)): (&[Contact], (&mut [ccp::Contact], &mut [ContactNote]))| {
                let mut survey = Survey::default();
                for (contact, (row, note)) in contacts.iter().zip(rows.iter_mut().zip(notes)) {
                    if workspace.paused.any_of(&contact.bodies) {
                        (*row, *note) = Default::default();
                        continue;
                    }
                    build_row(
                        contact,
                        state,
                        workspace,
                        histories,
                        (row, note, &mut survey),
                    );
                }
                survey
            };
        let tables = (contacts, (&mut rows[..], &mut notes[..]));
        self.survey = parallel::fold(tables, Grain::MEDIUM, build, Survey::with);
        (workspace.problem.contacts, workspace.contact_notes) = (rows, notes);
        self.manifolds.build(state, workspace, histories);
        if self.survey.any_slipping {
            self.reverse_slips(state, workspace);
        }
    }

    /// Where a slip will be undone within the share `θ` of the interval, friction opposes it for that
    /// long, and only the rest is left to the solve. Otherwise the whole interval would go to the
    /// new direction, which biases the speed of a vibrating feeder.
    fn reverse_slips(&mut self, state: &State, workspace: &mut Workspace) {
        let h = workspace.interval.length;
        for (index, contact) in state.collisions.contacts().iter().enumerate() {
            if !contact.cache.slipping
                || !workspace.contact_notes[index].has_steady_load
                || has_tyre(contact, &state.bodies)
            {
                continue;
            }
            let row = workspace.problem.contacts[index];
            let (_, belt) = surfaces(contact, &row.normal, &state.bodies, workspace, 0.0);
            let slip = across(workspace.contact_at_start(contact).1, &contact.normal) + belt;
            let trends = contact
                .bodies
                .map(|body| &state.bodies[body as usize].trend);
            let change = relative_velocity(&row.arms, trends) * h;
            let (undoing, grip) = (
                -slip.dot(&change),
                row.friction * row.impulse.dot(&row.normal),
            );
            if undoing <= slip.norm_squared() || slip == Vector3::zeros() {
                continue;
            }
            let weight = workspace.problem.weight(&row.terms(&slip.normalize()));
            if change.norm() > MIN_REVERSAL * grip * weight {
                let share = slip.norm_squared() / undoing;
                let impulse = across(slip.normalize(), &row.normal) * (-share * grip);
                workspace.problem.contacts[index].friction *= 1.0 - share;
                self.manifolds
                    .preload(Preload { index, impulse }, &mut workspace.problem);
            }
        }
    }
}

/// Where a contact's row is built.
type Place<'a> = (&'a mut ccp::Contact, &'a mut ContactNote, &'a mut Survey);

#[inline(always)]
fn build_row(
    contact: &Contact,
    state: &State,
    workspace: &Workspace,
    histories: &[ContactHistory],
    (row, note, survey): Place,
) {
    if let Some(velocity) = start_row(contact, workspace, (row, note, survey)) {
        let history = history_of(contact, histories);
        follow(
            contact,
            history,
            &velocity,
            state,
            workspace,
            (row, note, survey),
        );
    }
    // A body's velocity holds from this impulse to the next, so a belt's is taken halfway between them.
    let held = workspace.interval.before() + workspace.interval.length / 2.0;
    let (materials, belt) = surfaces(contact, &row.normal, &state.bodies, workspace, held);
    if belt != Vector3::zeros() {
        row.bias += belt;
    }
    row.friction = state.materials.friction(materials, contact.cache.slipping);
}

/// Builds a row without friction on the geometry at the start. If that geometry is to be followed,
/// it returns the contact's velocity then.
#[inline(always)]
fn start_row(
    contact: &Contact,
    workspace: &Workspace,
    (row, note, survey): Place,
) -> Option<Vector3<f64>> {
    let (cache, interval) = (&contact.cache, &workspace.interval);
    let rule = GapRule::new(contact, &workspace.classes, interval);
    let (mut frame, velocity) = workspace.contact_at_start(contact);
    let rate = velocity.dot(&frame.normal);
    let mut gap = contact.gap + rate * interval.before();
    let [first, second] = contact
        .bodies
        .map(|body| &workspace.contact_bodies[body as usize]);
    // A normal that lags acts as a viscosity. Two balls need no history to be rid of that.
    if first.is_ball & second.is_ball & !rule.is_second_order {
        let shift = (second.velocity.xyz() - first.velocity.xyz()) * interval.before();
        if shift.norm_squared() > (MIN_SLIDE * contact.size).powi(2) {
            gap += frame.slide_balls(
                &(second.position - first.position),
                &across(shift, &frame.normal),
            );
        }
    }
    (row.bodies, row.arms, row.normal) = (contact.bodies, frame.arms, frame.normal);
    (row.compliance, row.impulse) = (0.0, cache.force * interval.length);
    let is_loaded = cache.force.dot(&frame.normal) > 0.0;
    let mut opening = rule.opening(gap, rate, is_loaded, interval);
    if cache.rebound > 0.0 {
        opening = opening.min(-f64::from(cache.rebound));
    }
    row.bias = frame.normal * opening;
    *note = ContactNote {
        bodies: contact.bodies,
        gap,
        is_sunk: rule.is_sunk(gap),
        ..ContactNote::default()
    };
    if -contact.gap > survey.deepest {
        survey.deepest = -contact.gap;
    }
    if -contact.gap > survey.deepest_share * contact.size {
        survey.deepest_share = -contact.gap / contact.size;
    }
    survey.any_sunk |= note.is_sunk;
    if !rule.is_second_order {
        return None;
    }
    survey.any_second_order = true;
    note.kind = ContactKind::Jumped;
    note.is_far = !is_loaded && is_far(contact, &frame, &velocity, workspace);
    (!note.is_far).then_some(velocity)
}

/// Moves a row to the geometry in the middle of the interval. `velocity` is that at its start.
#[inline(never)]
fn follow(
    contact: &Contact,
    history: Option<&ContactHistory>,
    velocity: &Vector3<f64>,
    state: &State,
    workspace: &Workspace,
    (row, note, survey): Place,
) {
    let interval = &workspace.interval;
    let [first, second] = contact.bodies.map(|body| body as usize);
    let mut opening = row.bias.dot(&row.normal);
    survey.any_slipping |= contact.cache.slipping;
    if let Some(history) = history {
        let (normal, arms) = (row.normal, row.arms);
        let bodies = [&state.bodies[first], &state.bodies[second]];
        let start = ContactFrame { normal, arms };
        let forecast = history.forecast(&start, contact.size, interval.before(), bodies);
        (note.has_steady_load, note.is_erratic) = (history.has_steady_load, forecast.is_erratic);
        if let Some(middle) = forecast.frame {
            note.turn = 2.0 * (middle.normal - normal).abs().sum() as f32;
            (row.normal, row.arms, note.kind) = (middle.normal, middle.arms, ContactKind::Followed);
        }
    }
    // What the geometry and the free motion add to the velocity from the start to the
    // middle, they add once more from there to the end.
    let drifted = [
        &workspace.drifts[first].velocity,
        &workspace.drifts[second].velocity,
    ];
    let middle = relative_velocity(&row.arms, drifted);
    let look_ahead = middle.dot(&row.normal) - velocity.dot(&contact.normal);
    if look_ahead.abs() * interval.length > MIN_LOOK_AHEAD * contact.size {
        (opening, note.look_ahead) = (opening + look_ahead, look_ahead as f32);
        survey.any_turning = true;
    }
    row.bias = across(middle - velocity, &row.normal) + row.normal * opening;
}

/// Whether a contact is open by more than it could close for a while, at its `velocity` or at its free one.
#[inline(always)]
fn is_far(
    contact: &Contact,
    frame: &ContactFrame,
    velocity: &Vector3<f64>,
    workspace: &Workspace,
) -> bool {
    let room = (contact.gap - 0.1 * SLOP * contact.size) / INTERVALS_TO_FOLLOW;
    let stays_open = |velocity: &Vector3<f64>| {
        velocity.norm_squared() * workspace.interval.length.powi(2) < room * room
    };
    let free = |side: usize| &workspace.problem.bodies[contact.bodies[side] as usize].velocity;
    room > 0.0
        && stays_open(velocity)
        && stays_open(&relative_velocity(&frame.arms, [free(0), free(1)]))
}

/// Slower impacts do not rebound, or a resting body would hop on every step's gravity.
pub(super) fn min_impact_speed(gravity: &Vector3<f64>, step: f64) -> f64 {
    2.0 * gravity.norm() * step
}
