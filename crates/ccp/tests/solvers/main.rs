//! The solvers, on small problems with known solutions and on seeded random ones.

mod auto;
mod known;
mod random;
mod simd;

use nalgebra::{Matrix3, Rotation3, Vector3};
use trunnion_ccp::{Body, Contact, Friction, Method, Problem, Settings, Solver, Spatial, spatial};

/// SplitMix64.
struct Rng(u64);

impl Rng {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn vector(&mut self, size: f64) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.between(-size, size))
    }

    fn body(&mut self, isotropic: bool) -> Body {
        let inverse_mass = self.between(0.3, 3.0);
        let inverse_inertia = if isotropic {
            Matrix3::identity() * 2.5 * inverse_mass
        } else {
            let axes = Rotation3::new(self.vector(3.0)).into_inner();
            axes * Matrix3::from_diagonal(&self.vector(1.0).add_scalar(2.0))
                * axes.transpose()
                * inverse_mass
        };
        Body {
            inverse_mass,
            inverse_inertia,
            velocity: spatial(self.vector(1.0), self.vector(1.0)),
        }
    }

    /// Bodies that each touch a few earlier ones, the first of which is the ground.
    fn heap(&mut self, bodies: u32, touches: u32, isotropic: bool) -> Problem {
        let mut problem = on_ground([]);
        for body in 1..=bodies {
            problem.bodies.push(self.body(isotropic));
            for _ in 0..touches {
                let other = body.saturating_sub(self.between(1.0, 12.0) as u32);
                let normal = self.vector(1.0).normalize();
                let skew = if isotropic { 0.0 } else { 0.5 };
                let arms = [normal + self.vector(skew), -normal + self.vector(skew)];
                let bias = normal * self.between(0.0, 0.2);
                problem.contacts.push(Contact {
                    arms,
                    bias,
                    ..touch([other, body], normal, self.between(0.0, 0.7))
                });
            }
        }
        problem
    }
}

fn on_ground(bodies: impl IntoIterator<Item = Body>) -> Problem {
    let mut problem = Problem::default();
    problem.bodies.push(Body::immovable(Spatial::zeros()));
    problem.bodies.extend(bodies);
    problem
}

/// A solid ball of unit radius.
fn ball(mass: f64, velocity: Vector3<f64>) -> Body {
    Body {
        inverse_mass: 1.0 / mass,
        inverse_inertia: Matrix3::identity() * 2.5 / mass,
        velocity: spatial(velocity, Vector3::zeros()),
    }
}

/// Between two balls of unit radius.
fn touch(bodies: [u32; 2], normal: Vector3<f64>, friction: f64) -> Contact {
    Contact {
        bodies,
        arms: [normal, -normal],
        normal,
        bias: Vector3::zeros(),
        friction,
        compliance: 0.0,
        impulse: Vector3::zeros(),
    }
}

/// Settings that run a method until it has converged.
fn thorough(method: Method, friction: Friction) -> Settings {
    let iterations = if method == Method::Auto { 20 } else { 200_000 };
    Settings {
        friction,
        iterations,
        tolerance: 1e-9,
        ..Settings::of(method)
    }
}

fn solve(problem: &Problem, settings: &Settings) -> (Problem, Solver) {
    let (mut problem, mut solver) = (problem.clone(), Solver::default());
    solver.solve(&mut problem, settings, true).unwrap();
    (problem, solver)
}

fn velocity_difference(a: &Problem, b: &Problem) -> f64 {
    let differences = a
        .bodies
        .iter()
        .zip(&b.bodies)
        .map(|(a, b)| (a.velocity - b.velocity).norm_squared());
    differences.sum::<f64>().sqrt()
}
