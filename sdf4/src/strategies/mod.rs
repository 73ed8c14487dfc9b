//! [`proptest`] strategies that favor the cases which break geometry code, and a check of your own [`Sdf`](crate::Sdf).
//!
//! Failures shrink toward zeros, quarters, quarter turns and single primitives. Shapes and points are a few units
//! across, so that they meet often: scale them to test other sizes.
//!
//! ```
//! use proptest::prelude::*;
//! use sdf4::strategies::{points, rotors};
//!
//! proptest!(|(rotor in rotors(), point in points())| {
//!     prop_assert!(((rotor * point).length() - point.length()).abs() < 1e-5);
//! });
//! ```

mod check;
mod shapes;

pub use check::{Flaw, check_sdf, check_sdf_between};
#[cfg(feature = "alloc")]
pub use shapes::{csg_trees, polytopes, shapes};
pub use shapes::{posed, primitives};

use crate::{Bivector, Plane, Pose, Ray, Rotor, Vec4};
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use proptest::array::{uniform4, uniform6};
use proptest::prelude::*;
use proptest::sample::select;

/// Numbers from −3 to 3: often zero, −0.0, subnormal or a multiple of a quarter.
pub fn coordinates() -> BoxedStrategy<f32> {
    prop_oneof![
        3 => Just(0.0),
        4 => (-8..=8_i8).prop_map(|quarters| f32::from(quarters) * 0.25),
        1 => select(&[-0.0, 1e-40, -1e-45, f32::MIN_POSITIVE, -1e-20, f32::EPSILON][..]),
        4 => -1.0..1.0_f32,
        2 => -3.0..3.0_f32,
    ]
    .boxed()
}

/// Points made of [`coordinates`], so that many lie on axes, diagonals and the cells of [`primitives`].
pub fn points() -> BoxedStrategy<Vec4> {
    uniform4(coordinates()).prop_map(Vec4::from).boxed()
}

/// Finite vectors of any size: [`points`], subnormal ones, and ones so long that their squared length overflows.
pub fn vectors() -> BoxedStrategy<Vec4> {
    let factors = || select(&[1.0, 1e3, 1e-3, 1e9, 1e-20, 1e20, 1e-41, 1e38_f32][..]);
    prop_oneof![
        2 => points(),
        1 => (points(), factors()).prop_map(|(point, factor)| point * factor),
        1 => (points(), uniform4(factors())).prop_map(|(point, factors)| point * Vec4::from(factors)),
    ]
    .boxed()
}

/// Unit vectors: axes, diagonals, those a hair off them, and any others.
pub fn directions() -> BoxedStrategy<Vec4> {
    let lattice = || uniform4((-1..=1_i8).prop_map(f32::from)).prop_map(Vec4::from);
    prop_oneof![
        2 => lattice(),
        1 => (lattice(), points()).prop_map(|(lattice, nudge)| lattice + nudge * 1e-5),
        4 => points(),
    ]
    .prop_map(|vector| vector.normalize_or(Vec4::X))
    .boxed()
}

/// Angles within a whole turn each way: often zero, tiny, a multiple of 45° or nearly a half turn.
pub fn angles() -> BoxedStrategy<f32> {
    prop_oneof![
        2 => select(&[0.0, FRAC_PI_2, PI, -FRAC_PI_2, FRAC_PI_4, 2.0 * PI][..]),
        1 => select(&[1e-4, -1e-7, PI - 1e-4, 1e-4 - PI][..]),
        2 => -PI..PI,
    ]
    .boxed()
}

/// Spins in one plane, isoclinic ones (alike in two planes at right angles), and any others.
pub fn bivectors() -> BoxedStrategy<Bivector> {
    let simple = || {
        let plane = prop_oneof![
            select(&Plane::ALL[..]).prop_map(Bivector::from),
            directions().prop_map(|axis| Vec4::W.wedge(axis.with_w(0.0).normalize_or(Vec4::X))),
        ];
        (plane, angles()).prop_map(|(plane, angle)| plane * angle)
    };
    prop_oneof![
        1 => Just(Bivector::ZERO),
        3 => simple(),
        2 => (simple(), select(&[1.0, -1.0_f32][..])).prop_map(|(b, hand)| b + b.dual() * hand),
        3 => uniform6(coordinates()).prop_map(Bivector::from),
    ]
    .boxed()
}

/// The identity, quarter and half turns, isoclinic turns (the one that negates every vector too), and any others.
pub fn rotors() -> BoxedStrategy<Rotor> {
    // Halves of these are exact, so their matrices hold only 0 and ±1, where a sine would leave rounding.
    let exact = || select([Vec4::W, Vec4::X, Vec4::Y, -Vec4::W, Vec4::splat(0.5)].to_vec());
    let pair = |(left, right)| Rotor::from_quaternions(left, right).unwrap_or_default();
    prop_oneof![
        1 => Just(Rotor::IDENTITY),
        1 => (exact(), exact()).prop_map(pair),
        5 => bivectors().prop_map(Rotor::exp),
        2 => (directions(), directions()).prop_map(pair),
    ]
    .boxed()
}

/// Turns that leave w alone, which are all that a 3D object takes.
pub fn rotors_3d() -> BoxedStrategy<Rotor> {
    rotors().prop_map(leave_w_alone).boxed()
}

/// One of [`points`] with one of [`rotors`].
pub fn poses() -> BoxedStrategy<Pose> {
    (points(), rotors()).prop_map(|(position, rotation)| Pose { position, rotation }).boxed()
}

/// Rays from among the [`shapes`] or from outside them, often aimed at their centers, corners and edges.
pub fn rays() -> BoxedStrategy<Ray> {
    let run_up = select(&[0.0, 8.0, 1.0, 50.0_f32][..]);
    (points(), directions(), run_up)
        .prop_map(|(target, direction, run_up)| Ray {
            origin: target - direction * run_up,
            direction,
        })
        .boxed()
}

fn leave_w_alone(rotor: Rotor) -> Rotor {
    let [left, _] = rotor.to_quaternions();
    Rotor::from_quaternions(left, left).unwrap_or_default()
}
