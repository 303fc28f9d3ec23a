//! Seeded random scenes.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use proptest::prelude::*;
use trunnion_dynamics::shape::Geometry;
use trunnion_dynamics::{Body, BodyId, Friction, Joint, JointKind, Method, SolverSettings};

use crate::{Bench, v};

#[derive(Clone, Debug)]
struct Piece {
    form: u8,
    mass: f64,
    turn: [f64; 3],
    velocity: [f64; 3],
    spin: [f64; 3],
    joint: u8,
}

fn pieces() -> impl Strategy<Value = Vec<Piece>> {
    let three = |size: f64| [-size..size, -size..size, -size..size];
    let piece = (
        0..4_u8,
        0.5..20.0,
        three(3.0),
        three(0.3),
        three(3.0),
        0..8_u8,
    );
    prop::collection::vec(
        piece.prop_map(|(form, mass, turn, velocity, spin, joint)| Piece {
            form,
            mass,
            turn,
            velocity,
            spin,
            joint,
        }),
        3..8,
    )
}

/// The pieces start apart at the corners of a cube, and fly at its middle. Some are joined to the one before.
fn scatter(pieces: &[Piece], view: UnitQuaternion<f64>) -> (Bench, Vec<(BodyId, Body)>) {
    let (mut bench, mut bodies) = (Bench::new(), Vec::<(BodyId, Body)>::new());
    for (index, piece) in pieces.iter().enumerate() {
        let geometry = match piece.form {
            0 => Geometry::sphere(0.2),
            1 => Geometry::cuboid(v(0.3, 0.2, 0.25)),
            2 => Geometry::cylinder(0.15, 0.3),
            _ => Geometry::capsule(0.1, 0.2),
        };
        let corner = Vector3::from_fn(|axis, _| if index >> axis & 1 == 1 { 0.25 } else { -0.25 });
        let body = Body {
            velocity: view * (Vector3::from(piece.velocity) - corner * 4.0),
            angular_velocity: view * Vector3::from(piece.spin),
            ..bench.solid(
                geometry.unwrap(),
                piece.mass,
                view * Isometry3::new(corner, piece.turn.into()),
            )
        };
        let id = bench.world.add_body(&body);
        if let (Some(kind), Some((base, _))) = (
            [JointKind::Spherical, JointKind::Revolute].get(piece.joint as usize),
            bodies.last(),
        ) {
            let frame = Joint::frame(
                (bench.at(*base) + bench.at(id)) / 2.0,
                view * v(0.6, 0.0, 0.8),
                Some(view * Vector3::y()),
            );
            let base = (*base, &bench.world.body(*base).pose);
            bench.world.add_joint(Joint::as_drawn(
                *kind,
                base,
                (id, &body.pose),
                body.pose.inv_mul(&frame),
            ));
        }
        bodies.push((id, body));
    }
    bench.world.set_gravity(Vector3::zeros());
    (bench, bodies)
}

fn momenta(bench: &Bench, bodies: &[(BodyId, Body)]) -> [Vector3<f64>; 2] {
    bodies
        .iter()
        .fold([Vector3::zeros(); 2], |[linear, angular], (id, body)| {
            let (state, mass) = (bench.world.body(*id), body.mass.as_ref().unwrap());
            let (momentum, axes) = (state.velocity * mass.mass, state.pose.rotation);
            [
                linear + momentum,
                angular
                    + state.center_of_mass.cross(&momentum)
                    + axes * (mass.inertia * (axes.inverse() * state.angular_velocity)),
            ]
        })
}

/// The greatest rise of the energy above its least value so far.
fn energy_gain(pieces: &[Piece], step: f64) -> f64 {
    let (mut bench, _) = scatter(pieces, UnitQuaternion::identity());
    bench.fixed(Geometry::plane(), v(0.0, 0.0, -0.5));
    bench.world.set_gravity(v(0.0, 0.0, -9.81));
    bench.configure(|settings| settings.step = step);
    let (mut least, mut gain) = (f64::INFINITY, 0.0_f64);
    for _ in 0..(0.6 / step) as usize {
        bench.world.step().unwrap();
        let energy = bench.world.energy();
        least = least.min(energy.kinetic + energy.potential);
        gain = gain.max(energy.kinetic + energy.potential - least);
    }
    gain / pieces.iter().map(|piece| piece.mass).sum::<f64>()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn momentum_is_kept(pieces in pieces()) {
        let (mut bench, bodies) = scatter(&pieces, UnitQuaternion::identity());
        bench.configure(|settings| settings.step = 0.001);
        let (before, mass) = (momenta(&bench, &bodies), pieces.iter().map(|piece| piece.mass).sum::<f64>());
        bench.run(0.4);
        let after = momenta(&bench, &bodies);
        prop_assert!((after[0] - before[0]).norm() < 1e-12 * mass);
        // Friction acts across the gap that closes in the step, so angular momentum is kept to first order.
        prop_assert!((after[1] - before[1]).norm() < 1e-3 * mass);
    }

    #[test]
    fn any_gain_in_energy_shrinks_with_the_step(pieces in pieces()) {
        // In J/kg, of some 10 at the start.
        for step in [0.004, 0.0005] {
            let gain = energy_gain(&pieces, step);
            prop_assert!(gain < 2.0 * step, "{gain} J/kg at a step of {step} s");
        }
    }

    #[test]
    fn turning_the_scene_turns_the_velocities(pieces in pieces(), method in 0..5_usize, exact: bool) {
        // Balls and boxes, whose contacts are exact to round-off.
        let pieces: Vec<_> = pieces.into_iter().map(|piece| Piece { form: piece.form % 2, ..piece }).collect();
        let view = UnitQuaternion::from_euler_angles(0.4, -1.1, 2.3);
        let method = [Method::Auto, Method::GaussSeidel, Method::Jacobi, Method::Apgd, Method::Newton][method];
        let friction = if exact { Friction::Exact } else { Friction::Relaxed };
        let iterations = if method == Method::Auto { 20 } else { 20_000 };
        let [(plain, bodies), (turned, _)] = [UnitQuaternion::identity(), view].map(|view| {
            let (mut bench, bodies) = scatter(&pieces, view);
            bench.configure(|settings| settings.solver = SolverSettings { friction, iterations, tolerance: 1e-10, ..SolverSettings::of(method) });
            bench.run(0.12);
            (bench, bodies)
        });
        for (id, _) in bodies {
            let miss = (view * plain.world.body(id).velocity - turned.world.body(id).velocity).norm();
            prop_assert!(miss < 1e-5, "{method:?}, {friction:?}: {miss} m/s");
        }
    }
}
