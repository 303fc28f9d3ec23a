//! An island's Jacobian `J = Dᵀ` in the form that Newton's method needs: its products with
//! velocities and with impulses, and `Jᵀ K J`.

use std::ops::Range;

use fearless_simd::{Simd, f64x4, f64x8, prelude::*};

use crate::block_lu::BlockLu;
use crate::lanes::contacts::ContactBatch;
use crate::lanes::octet::{Octet, sum};
use crate::lanes::vectors::{Side, Tensor, Vectors};
use crate::lanes::wide::Wide;

/// The contacts in a batch: those of one box on another. More lanes would mostly stay empty.
pub const LANES: usize = 4;

/// A value for each constraint, such as its impulse: a vector for a contact, and a number for a row.
pub struct ByConstraint<S: Simd> {
    pub contacts: Vec<Vectors<f64x4<S>>>,
    pub rows: Vec<f64>,
}

impl<S: Simd> ByConstraint<S> {
    pub fn new() -> Self {
        Self {
            contacts: Vec::new(),
            rows: Vec::new(),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.rows.clear();
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.contacts.clone_from(&other.contacts);
        self.rows.clone_from(&other.rows);
    }
}

/// Consecutive rows on the same movable bodies, as those of a joint are.
struct Link {
    rows: Range<usize>,
    /// Its range in [`Jacobian::members`].
    members: Range<usize>,
    /// The first of its terms, of which each row has one for each member.
    first_term: usize,
}

pub struct Jacobian<S: Simd> {
    simd: S,
    pub batches: Vec<ContactBatch<f64x4<S>>>,
    links: Vec<Link>,
    /// Local ids.
    members: Vec<u32>,
    terms: Vec<Octet>,
}

impl<S: Simd> Jacobian<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            batches: Vec::new(),
            links: Vec::new(),
            members: Vec::new(),
            terms: Vec::new(),
        }
    }

    pub fn clear_rows(&mut self) {
        self.links.clear();
        self.members.clear();
        self.terms.clear();
    }

    /// Adds a term to the row that [`Self::end_row`] will end.
    #[inline(always)]
    pub fn push_term(&mut self, body: u32, term: f64x8<S>) {
        self.members.push(body);
        self.terms.push(Octet(term.to_array()));
    }

    #[inline(always)]
    pub fn end_row(&mut self) {
        let (row, start) = match self.links.last_mut() {
            Some(link) => {
                let (known, new) = self.members[link.members.start..].split_at(link.members.len());
                if known.iter().eq(new) {
                    link.rows.end += 1;
                    return self.members.truncate(link.members.end);
                }
                (link.rows.end, link.members.end)
            }
            None => (0, 0),
        };
        self.links.push(Link {
            rows: row..row + 1,
            members: start..self.members.len(),
            first_term: self.terms.len() - (self.members.len() - start),
        });
    }

    /// A link's bodies, and the terms of its rows.
    #[inline(always)]
    fn parts(&self, link: &Link) -> (&[u32], &[Octet]) {
        let members = &self.members[link.members.clone()];
        let count = members.len() * link.rows.len();
        (members, &self.terms[link.first_term..][..count])
    }

    /// Tells the factors which bodies interact.
    pub fn link(&self, factors: &mut BlockLu) {
        for batch in &self.batches {
            for (&a, &b) in batch.bodies[0].iter().zip(&batch.bodies[1]) {
                if a > 0 && b > 0 {
                    factors.pattern.link(a - 1, b - 1);
                }
            }
        }
        for (members, _) in self.links.iter().map(|link| self.parts(link)) {
            for (index, &a) in members.iter().enumerate() {
                for &b in &members[..index] {
                    factors.pattern.link(a - 1, b - 1);
                }
            }
        }
    }

    /// `rates = J v`.
    pub fn times(&self, velocities: &[Octet], rates: &mut ByConstraint<S>) {
        let simd = self.simd;
        rates.clear();
        simd.vectorize(
            #[inline(always)]
            || {
                for batch in &self.batches {
                    let mut points = [Vectors::zeros(simd); 2];
                    for (side, point) in points.iter_mut().enumerate() {
                        if moves(batch, side) {
                            *point =
                                batch.velocity(side, &Side::new(batch.gather(side, velocities)));
                        }
                    }
                    rates.contacts.push(points[1] - points[0]);
                }
                for link in &self.links {
                    let (members, terms) = self.parts(link);
                    for row in 0..link.rows.len() {
                        let mut products = f64x8::splat(simd, 0.0);
                        for (term, &body) in terms[row * members.len()..].iter().zip(members) {
                            products += term.load(simd) * velocities[body as usize].load(simd);
                        }
                        rates.rows.push(sum(products));
                    }
                }
            },
        );
    }

    /// `sums = Jᵀ γ`. The immovable body's entry is left at zero.
    pub fn transpose_times(&self, impulses: &ByConstraint<S>, sums: &mut [Octet]) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                sums.fill(Octet::ZERO);
                for (batch, impulse) in self.batches.iter().zip(&impulses.contacts) {
                    for (side, sign) in [(0, -1.0), (1, 1.0)] {
                        if !moves(batch, side) {
                            continue;
                        }
                        let impulse = impulse.scaled(sign);
                        let ([x, y, z], [p, q, r]) = (impulse.0, batch.arms[side].cross(impulse).0);
                        f64x4::scatter(
                            [x, y, z, p, q, r],
                            #[inline(always)]
                            |lane, head, tail| {
                                sums[batch.bodies[side][lane] as usize].add_six(head, tail)
                            },
                        );
                    }
                }
                for link in &self.links {
                    let (members, terms) = self.parts(link);
                    for (member, &body) in members.iter().enumerate() {
                        let mut own = f64x8::splat(simd, 0.0);
                        for (row, &impulse) in impulses.rows[link.rows.clone()].iter().enumerate() {
                            own += terms[row * members.len() + member].load(simd) * impulse;
                        }
                        sums[body as usize].add(own);
                    }
                }
                sums[0] = Octet::ZERO;
            },
        );
    }

    /// Adds `Jᵀ K J` to the matrix, from each batch's and each row's `K`.
    pub fn assemble(&self, contacts: &[Tensor<f64x4<S>>], rows: &[f64], matrix: &mut BlockLu) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (batch, gains) in self.batches.iter().zip(contacts) {
                    let [x, y, z] = gains.0;
                    let is_slack = (x.dot(x) + y.dot(y) + z.dot(z)).simd_eq(0.0).to_bitmask();
                    for lane in 0..LANES {
                        if is_slack >> lane & 1 == 0 {
                            self.assemble_contact(batch, gains, lane, matrix);
                        }
                    }
                }
                for link in &self.links {
                    self.assemble_link(link, &rows[link.rows.clone()], matrix);
                }
            },
        );
    }

    /// Each side's Jacobian is `±[1, −[r]×]`.
    #[inline(always)]
    fn assemble_contact(
        &self,
        batch: &ContactBatch<f64x4<S>>,
        gains: &Tensor<f64x4<S>>,
        lane: usize,
        matrix: &mut BlockLu,
    ) {
        let (simd, bodies) = (self.simd, [batch.bodies[0][lane], batch.bodies[1][lane]]);
        for left in 0..2 {
            if bodies[left] == 0 {
                continue;
            }
            let [x, y, z] = batch.arms[left].get(lane).data.0[0];
            let axes = [
                unit(simd, 0) + unit(simd, 4) * z - unit(simd, 5) * y,
                unit(simd, 1) + unit(simd, 5) * x - unit(simd, 3) * z,
                unit(simd, 2) + unit(simd, 3) * y - unit(simd, 4) * x,
            ];
            let mut responses = axes;
            for (response, gains) in responses.iter_mut().zip(&gains.0) {
                let gain = gains.get(lane);
                *response = axes[0] * gain.x + axes[1] * gain.y + axes[2] * gain.z;
            }
            for right in 0..2 {
                if bodies[right] == 0 {
                    continue;
                }
                let [a, b, c] = responses;
                let [x, y, z] = batch.arms[right].get(lane).data.0[0];
                let columns = [a, b, c, c * y - b * z, a * z - c * x, b * x - a * y];
                let block = matrix.block(bodies[left] as usize - 1, bodies[right] as usize - 1);
                for (target, column) in block.iter_mut().zip(columns) {
                    target.add(if left == right { column } else { -column });
                }
            }
        }
    }

    #[inline(always)]
    fn assemble_link(&self, link: &Link, gains: &[f64], matrix: &mut BlockLu) {
        let (simd, (members, terms)) = (self.simd, self.parts(link));
        for (left, &first) in members.iter().enumerate() {
            for (right, &second) in members.iter().enumerate() {
                let mut columns = [f64x8::splat(simd, 0.0); 6];
                for (row, &gain) in gains.iter().enumerate() {
                    let terms = &terms[row * members.len()..];
                    let stiff = terms[left].load(simd) * gain;
                    for (column, &factor) in columns.iter_mut().zip(&terms[right].0) {
                        *column += stiff * factor;
                    }
                }
                let block = matrix.block(first as usize - 1, second as usize - 1);
                for (target, column) in block.iter_mut().zip(columns) {
                    target.add(column);
                }
            }
        }
    }
}

/// Whether any of one side's bodies is movable.
#[inline(always)]
fn moves<S: Simd>(batch: &ContactBatch<f64x4<S>>, side: usize) -> bool {
    batch.bodies[side] != [0; LANES]
}

#[inline(always)]
fn unit<S: Simd>(simd: S, axis: usize) -> f64x8<S> {
    let mut numbers = Octet::ZERO;
    numbers.0[axis] = 1.0;
    numbers.load(simd)
}
