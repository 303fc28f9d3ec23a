//! What surfaces are made of, and the law that two of them make when they touch.

use std::collections::BTreeMap;

use crate::id::MaterialId;

/// How a surface behaves in contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Coulomb's coefficient while sliding. The lower of two counts.
    pub friction: f64,
    /// The coefficient while stuck, if it differs. The lower of two counts.
    pub static_friction: Option<f64>,
    /// Newton's coefficient. The higher of two counts.
    pub restitution: f64,
    /// Of one touching pair of shapes in N/m, or rigid. Two act in series.
    pub stiffness: Option<f64>,
    /// Beside the stiffness, in N·s/m.
    pub damping: f64,
    /// The torque against rolling over the normal force, in metres. The higher of two counts.
    pub rolling_resistance: f64,
    /// The same against spinning about the normal.
    pub spinning_resistance: f64,
    /// The pull in newtons that parts one touching pair of shapes. The higher of two counts.
    pub adhesion: f64,
    /// The pull across a gap. Of two, that with the higher force counts.
    pub cohesion: Cohesion,
}

/// A pull between two surfaces, which falls evenly with their gap. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Cohesion {
    /// The pull in newtons while they touch.
    pub force: f64,
    /// The gap in metres at which it ends.
    pub range: f64,
}

impl Cohesion {
    /// The pull at a gap.
    pub fn pull(&self, gap: f64) -> f64 {
        match gap < self.range {
            true => self.force * (1.0 - gap.max(0.0) / self.range),
            false => 0.0,
        }
    }

    /// The mean pull between two gaps. A pair that crosses the whole range in one step still feels all its work.
    pub fn mean_pull(&self, from: f64, to: f64) -> f64 {
        if from == to {
            return self.pull(from);
        }
        let [near, far] = [from, to].map(|gap| gap.clamp(0.0, self.range));
        let closed = self.force * (to.min(0.0) - from.min(0.0));
        (closed + (far - near) * self.pull((near + far) / 2.0)) / (to - from)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.5,
            static_friction: None,
            restitution: 0.0,
            stiffness: None,
            damping: 0.0,
            rolling_resistance: 0.0,
            spinning_resistance: 0.0,
            adhesion: 0.0,
            cohesion: Cohesion::default(),
        }
    }
}

impl Material {
    fn grip(&self) -> f64 {
        self.static_friction.unwrap_or(self.friction)
    }

    fn against(&self, other: &Self) -> Self {
        let (stiffness, damping) = match (self.stiffness, other.stiffness) {
            // Each takes a share of the deflection, and dissipates by the square of that share.
            (Some(a), Some(b)) => (
                Some(a * b / (a + b)),
                (self.damping * b * b + other.damping * a * a) / (a + b).powi(2),
            ),
            (Some(_), None) => (self.stiffness, self.damping),
            (None, _) => (other.stiffness, other.damping),
        };
        Self {
            friction: self.friction.min(other.friction),
            static_friction: self
                .static_friction
                .or(other.static_friction)
                .map(|_| self.grip().min(other.grip())),
            restitution: self.restitution.max(other.restitution),
            stiffness,
            damping,
            rolling_resistance: self.rolling_resistance.max(other.rolling_resistance),
            spinning_resistance: self.spinning_resistance.max(other.spinning_resistance),
            adhesion: self.adhesion.max(other.adhesion),
            cohesion: match other.cohesion > self.cohesion {
                true => other.cohesion,
                false => self.cohesion,
            },
        }
    }

    /// Whether contacts need more than friction and restitution.
    fn is_elaborate(&self) -> bool {
        self.acts_by_area() || self.rolling_resistance + self.spinning_resistance > 0.0
    }

    /// Whether it has a law that belongs to an area of contact, and not to each point.
    pub(crate) fn acts_by_area(&self) -> bool {
        self.stiffness.is_some() || self.adhesion + self.cohesion.force > 0.0
    }
}

/// Values that two particular materials take in place of the mixed ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MaterialPair {
    /// Coulomb's coefficient while sliding, and while stuck unless that is given too.
    pub friction: Option<f64>,
    /// The coefficient while stuck.
    pub static_friction: Option<f64>,
    /// Newton's coefficient.
    pub restitution: Option<f64>,
    /// The pull across a gap.
    pub cohesion: Option<Cohesion>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Materials {
    pub list: Vec<Material>,
    pairs: BTreeMap<[MaterialId; 2], MaterialPair>,
}

impl Materials {
    pub fn set_pairs(&mut self, pairs: impl IntoIterator<Item = ([MaterialId; 2], MaterialPair)>) {
        self.pairs = pairs
            .into_iter()
            .map(|([a, b], pair)| ([a.min(b), a.max(b)], pair))
            .collect();
    }

    pub fn any_restitution(&self) -> bool {
        self.list.iter().any(|material| material.restitution > 0.0)
            || self.pairs.values().any(|pair| pair.restitution.is_some())
    }

    pub fn least_friction(&self) -> f64 {
        let own = self.list.iter().map(|material| material.friction);
        own.chain(self.pairs.values().filter_map(|pair| pair.friction))
            .fold(f64::INFINITY, f64::min)
    }

    pub fn any_elaborate(&self) -> bool {
        self.list.iter().any(Material::is_elaborate) || self.cohesion_range() > 0.0
    }

    /// The widest gap across which any two materials pull.
    pub fn cohesion_range(&self) -> f64 {
        let own = self.list.iter().map(|material| material.cohesion);
        own.chain(self.pairs.values().filter_map(|pair| pair.cohesion))
            .filter(|cohesion| cohesion.force > 0.0)
            .fold(0.0, |widest, cohesion| cohesion.range.max(widest))
    }

    /// The coefficient of friction in [`Self::mix`], which every contact needs in every step.
    #[inline(always)]
    pub fn friction(&self, materials @ [a, b]: [MaterialId; 2], is_slipping: bool) -> f64 {
        if !self.pairs.is_empty() {
            let law = self.mix(materials);
            return if is_slipping {
                law.friction
            } else {
                law.grip()
            };
        }
        let (a, b) = (&self.list[a.index()], &self.list[b.index()]);
        if is_slipping {
            a.friction.min(b.friction)
        } else {
            a.grip().min(b.grip())
        }
    }

    /// The law of a contact between two materials.
    #[inline]
    pub fn mix(&self, [a, b]: [MaterialId; 2]) -> Material {
        let mut law = self.list[a.index()].against(&self.list[b.index()]);
        if let Some(pair) = self.pairs.get(&[a.min(b), a.max(b)]) {
            law.static_friction = pair
                .static_friction
                .or(pair.friction)
                .or(law.static_friction);
            law.friction = pair.friction.unwrap_or(law.friction);
            law.restitution = pair.restitution.unwrap_or(law.restitution);
            law.cohesion = pair.cohesion.unwrap_or(law.cohesion);
        }
        law
    }
}
