//! Which islands get Newton's finish. This goes by count and never by the clock.

use crate::partition::Part;

/// The finish is affordable for any island with this many rows.
const FEW_ROWS: usize = 1000;
/// It is also affordable while the bodies form few loops, as the factors then stay sparse.
const FEW_LOOPS: usize = 150;
const MOST_BODIES: usize = 3000;
/// Beyond this many bodies, sweeps serve a heap of like grains better than Newton's method,
/// which needs dozens of steps to sort out their many sliding contacts.
const FEW_GRAINS: usize = 64;
/// Grains are alike while the heaviest is within this many times the lightest.
const ALIKE: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// It is finished at every step.
    Small,
    /// It gets sweeps, and the finish only once it is nearly at rest. A wall is like this: sweeps
    /// cannot see it lean, and one exact answer serves it for as long as it stands.
    Wall,
    /// It gets sweeps only.
    Large,
}

impl Size {
    /// Whether it is small by its counts alone.
    pub fn is_tiny(part: &Part) -> bool {
        part.bodies.len() <= FEW_GRAINS && part.size() <= FEW_ROWS
    }

    pub fn of(part: &Part) -> Self {
        let (bodies, rows) = (part.bodies.len(), part.size());
        if Self::is_tiny(part) {
            return Self::Small;
        }
        if bodies > MOST_BODIES || rows > 40 * MOST_BODIES {
            return Self::Large;
        }
        // A pair's constraints mostly stand together, so the changes of pair count the pairs.
        let (mut last, mut pairs, mut links) = ([u32::MAX; 2], 0, 0);
        let of_rows = part.rows.iter().map(|&row| part.row_places(row));
        let of_contacts = part.contacts.iter();
        let of_contacts = of_contacts.map(|&contact| part.contact_places(contact));
        for pair in of_contacts.chain(of_rows) {
            if std::mem::replace(&mut last, pair) != pair {
                pairs += 1;
                links += usize::from(!pair.contains(&0));
            }
        }
        let masses = part
            .bodies
            .iter()
            .map(|&body| part.problem.bodies[body as usize].inverse_mass);
        let (least, most) = masses.fold((f64::INFINITY, 0.0), |(least, most), mass| {
            (mass.min(least), mass.max(most))
        });
        let touches_at_points = 2 * (part.contacts.len() + part.rows.len()) < 3 * pairs;
        if touches_at_points && most < ALIKE * least && part.rows.is_empty() {
            Self::Large
        } else if rows <= FEW_ROWS || links <= bodies + FEW_LOOPS {
            Self::Small
        } else {
            Self::Wall
        }
    }
}
