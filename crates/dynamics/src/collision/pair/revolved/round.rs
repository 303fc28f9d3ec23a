//! A solid of revolution against another.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::Vector2;

use super::features::{FeatureSearch, conforms, crossing, normals_at_angle};
use super::site::{Revolved, Site};
use super::trace::{Circle, Objective, Sample, Trace};
use crate::shape::{Rect, Rim, Wall};

/// A rim whose height varies by less than this share of its radius has no lowest point.
pub(super) const LEVEL: f64 = 1e-7;

/// The derivatives of half the squared distance from a curve to a point of its plane.
#[inline(always)]
pub(super) fn distance_slope(sample: &Sample, point: &Vector2<f64>) -> [f64; 2] {
    let offset = sample.at - point;
    let rate = sample.first.norm_squared() + offset.dot(&sample.second);
    [offset.dot(&sample.first), rate]
}

/// One rim of a solid, traced about another's axis.
struct TracedRim<'a> {
    solid: &'a Revolved<'a>,
    rim: &'a Rim,
    circle: Circle,
    /// It is made when a feature is first found to be near.
    trace: Option<Trace>,
}

impl TracedRim<'_> {
    fn trace(&mut self) -> &Trace {
        self.trace.get_or_insert_with(|| Trace::new(self.circle))
    }
}

impl FeatureSearch<'_> {
    /// Returns false if a plane parts the solids by more than the envelope.
    pub fn revolved_pair(&mut self, a: &Revolved, b: &Revolved) -> bool {
        let between = (b.at.origin - a.at.origin).try_normalize(0.0);
        let (mut gap, mut parting) = (f64::MIN, (a.axis, 0.0));
        for direction in self
            .scale
            .hint
            .into_iter()
            .chain(between)
            .chain([a.axis, b.axis])
        {
            let ([a_low, a_high], [b_low, b_high]) = (a.span(&direction), b.span(&direction));
            for (along, normal, top) in [
                (b_low - a_high, direction, a_high),
                (a_low - b_high, -direction, -a_low),
            ] {
                if along > gap {
                    (gap, parting) = (along, (normal, top));
                }
            }
            if gap > self.scale.envelope {
                return false;
            }
        }
        self.min_gap = self.min_gap.max(2.0 * gap.min(0.0) - self.scale.graze);
        // Whatever can touch reaches the other solid along the direction that parts them best.
        let ((normal, top), near) = (parting, self.scale.envelope.max(-self.min_gap));
        let (a, b) = (
            &a.facing(&normal, top + gap - near),
            &b.facing(&-normal, -top - near),
        );
        self.rims_and_tips(a, b);
        self.flip();
        self.rims_and_tips(b, a);
        self.flip();
        self.outer_walls(a, b);
        true
    }

    /// The second solid's rims and tips against the first.
    fn rims_and_tips(&mut self, a: &Revolved, b: &Revolved) {
        let view = b.seen_from([a.spokes[0], a.spokes[1], a.axis], &a.at.origin);
        let near = a.section.bounds.widened(self.scale.envelope);
        for rim in b.rims().filter(|rim| b.is_in_front(&rim.at)) {
            let circle = view.circle(rim);
            let bounds = circle.bounds();
            if !bounds.meets(&near) {
                continue;
            }
            let mut traced = TracedRim {
                solid: b,
                rim,
                circle,
                trace: None,
            };
            for wall in a.front_walls() {
                let region = self.region_of_wall(wall);
                if region.meets(&bounds) {
                    self.wall_and_rim(a, wall, region, &mut traced);
                }
            }
            // Of two rims, the smaller is traced. It varies the more slowly with its angle.
            let flipped = self.flipped;
            let is_larger = |own: &&Rim| own.at.x > rim.at.x || (own.at.x == rim.at.x && !flipped);
            for own in a.rims().filter(is_larger) {
                let region = self.region_of_rim(own);
                if a.is_in_front(&own.at) && region.meets(&bounds) {
                    self.rim_and_rim(a, own, region, &mut traced);
                }
            }
        }
        for tip in b
            .tips()
            .filter(|tip| view.circle(tip).bounds().meets(&near))
        {
            let exits = b.exits_of_tip(tip);
            self.at_corner(a, &b.at_tip(tip, &exits), |_| true);
        }
    }

    fn wall_and_rim(&mut self, a: &Revolved, wall: &Wall, region: Rect, traced: &mut TracedRim) {
        let (b, rim, circle, normal) = (traced.solid, traced.rim, traced.circle, wall.normal());
        let slant = circle.over(&normal);
        // An outer wall falls away from its tangent plane, and a bore rises from it.
        let rising = if normal.x < 0.0 {
            slant.bend / 2.0
        } else {
            0.0
        };
        if wall.coordinates(&slant.center).1 - slant.swing - rising > self.scale.envelope {
            return;
        }
        // On a wall that is not hollow, and reaches all under a flat face, that face's outer rim bears first.
        let along = wall.coordinates(&slant.center).0;
        let is_borne = |outer: &Rim| {
            let reach = outer.at.x + self.scale.envelope;
            outer.at.y == rim.at.y
                && outer.at.x > rim.at.x
                && (reach..wall.length - reach).contains(&along)
        };
        if normal.x >= 0.0
            && slant.center.x > 2.0 * b.section.bounds.high.x
            && b.section.rims.iter().any(is_borne)
        {
            return;
        }
        let objective = Objective {
            slope: |sample: &Sample| [normal.dot(&sample.first), normal.dot(&sample.second)],
            region,
            scale: wall.ends[0].x.max(wall.ends[1].x) / normal.x.abs(),
            level: LEVEL * circle.radius,
        };
        let contact = |search: &Self, sample: &Sample| {
            let edge = b.on_rim(rim, &b.radial(&sample.turn));
            search
                .on_wall(a, wall, &edge.site())
                .map(|point| (point, edge))
        };
        let mut add = |sample: &Sample| {
            if region.meets(&Rect::from_points([sample.at]))
                && let Some((point, _)) = contact(self, sample)
            {
                self.add(point, self.scale.size);
            }
        };
        match slant.bracket().filter(|_| slant.swing > objective.level) {
            Some(bracket) => add(&circle.refine(bracket, 0.5, objective.slope)),
            None => traced.trace().visit_minima(&objective, add),
        }
        if !conforms(
            [
                (slant.swing * FRAC_1_SQRT_2 - 2.0 * slant.bend).max(0.0),
                0.0,
            ],
            circle.radius,
        ) {
            return;
        }

        // A rim that conforms to the wall may come to bear anywhere around.
        let is_flat = normal.x == 0.0 && conforms([a.axis.cross(&b.axis).norm(), 0.0], 1.0);
        let lean = is_flat
            .then(|| b.turn(&self.travel, self.scale.noise()))
            .flatten();
        let lean = lean.map(|turn| circle.sample(turn));
        for sample in traced.trace().at_turns().chain(&lean) {
            if region.meets(&Rect::from_points([sample.at]))
                && wall.coordinates(&sample.at).1 <= self.scale.envelope
                && conforms((objective.slope)(sample), circle.radius)
                && let Some((point, edge)) = contact(self, sample)
                && !self
                    .scale
                    .is_closed_by_roll(b.at, &edge.point, &-point.normal, point.gap)
            {
                self.add(point, self.scale.size);
            }
        }
    }

    fn rim_and_rim(&mut self, a: &Revolved, own: &Rim, region: Rect, traced: &mut TracedRim) {
        let (b, rim, radius) = (traced.solid, traced.rim, traced.circle.radius);
        let objective = Objective {
            slope: |sample: &Sample| distance_slope(sample, &own.at),
            region,
            scale: f64::INFINITY,
            level: (LEVEL * radius).powi(2),
        };
        let contact = |search: &Self, sample: &Sample| {
            let second = b.on_rim(rim, &b.radial(&sample.turn));
            let first = a.on_rim(own, &a.locate(&second.point).0);
            search.between_edges([&first, &second], [&|p| a.distance(p), &|p| b.distance(p)])
        };
        let trace = traced.trace();
        // Rims on one axis are equally near all around.
        let is_level = |sample: &Sample| {
            let distance = (sample.at - own.at).norm();
            conforms((objective.slope)(sample), radius * distance / 4.0)
        };
        if trace.at_turns().all(is_level) {
            for sample in trace.at_turns() {
                if let Some((point, radius)) =
                    contact(self, sample).filter(|found| found.0.gap > 0.0)
                {
                    self.add(point, radius);
                }
            }
            return;
        }
        trace.visit_minima(&objective, |sample| {
            if let Some((point, radius)) = contact(self, sample) {
                self.add(point, radius);
            }
        });
    }

    /// Two outer walls touch away from their rims only where straight lines of theirs cross.
    fn outer_walls(&mut self, a: &Revolved, b: &Revolved) {
        let is_outer = |wall: &&Wall| wall.normal().x > 0.0;
        for other in b.front_walls().filter(is_outer) {
            let slope = other.normal();
            for wall in a.front_walls().filter(is_outer) {
                for (normal, radial) in normals_at_angle(a, wall, &b.axis, -slope.y) {
                    let its_radial = (-normal - b.axis * slope.y) / slope.x;
                    let line = other
                        .ends
                        .map(|end| b.at.origin + b.lift(&its_radial, &end));
                    let site = crossing(a, &radial, line).map(|point| Site {
                        point,
                        inward: normal,
                        exits: &[],
                    });
                    if let Some(point) = site.and_then(|site| self.on_wall(a, wall, &site)) {
                        self.add(point, self.scale.size);
                    }
                }
            }
        }
    }
}
