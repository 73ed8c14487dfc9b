//! The narrow phase against closed forms and brute force.

mod boxes;
mod convex;
mod faults;
mod fields;
#[cfg(feature = "alloc")]
mod laws;
mod oracle;
mod patches;
mod reflect;
mod search;

use crate::{Contact, Manifold};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sdf4::strategies::{directions, primitives, rotors};
use sdf4::*;
use std::vec::Vec;

/// The same `cases` cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
fn config(cases: u32) -> Config {
    let config = Config::default();
    let rng_seed =
        if config.rng_seed == RngSeed::Random { RngSeed::Fixed(4) } else { config.rng_seed };
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 32,
        max_global_rejects: u32::MAX,
        ..config
    }
}

fn at(x: f32, y: f32, z: f32, w: f32) -> Pose {
    Pose::from_position([x, y, z, w])
}

fn turned(pose: Pose, plane: Plane, angle: f32) -> Pose {
    Pose::new(pose.position, Rotor::from_plane_angle(plane, angle) * pose.rotation)
}

fn floor() -> HalfSpace {
    HalfSpace::new(Vec4::Y).unwrap()
}

fn block(size: [f32; 4]) -> Hypercube {
    Hypercube::new(size).unwrap()
}

fn ball(radius: f32) -> Hypersphere {
    Hypersphere::new(radius).unwrap()
}

fn convex() -> impl Strategy<Value = Primitive> + Clone {
    primitives().prop_filter("convex and bounded", |shape| shape.support(Vec4::X).is_some())
}

fn size(shape: &dyn Sdf) -> f32 {
    shape.extent().aabb().map_or(1.0, |aabb| aabb.half_size().length())
}

fn contacts(manifold: &Manifold) -> Vec<Contact> {
    assert!(manifold.points().len() <= Manifold::CAPACITY);
    manifold.points().iter().map(|point| point.contact).collect()
}

/// A shape that gives only its field and its extent, as a user's own does.
#[derive(Clone, Debug)]
struct Opaque<S>(S);

impl<S: Sdf> Sdf for Opaque<S> {
    fn distance(&self, point: Vec4) -> f32 {
        self.0.distance(point)
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.0.normal(point)
    }

    fn extent(&self) -> Extent {
        self.0.extent()
    }
}

/// Checks what holds of every contact: both points are on their surfaces, and face each other along a unit normal.
#[track_caller]
fn assert_sound(contact: Contact, a: (&dyn Sdf, Pose), b: (&dyn Sdf, Pose), tolerance: f32) {
    assert!(contact.normal.is_normalized(), "{contact:?}");
    for ((shape, pose), point) in [(a, contact.point_a), (b, contact.point_b)] {
        let off = shape.distance(pose.inverse_transform_point(point));
        assert!(off.abs() <= tolerance, "{point} is {off} off its surface in {contact:?}");
    }
    let along = (contact.point_b - contact.point_a).dot(contact.normal);
    assert!((along - contact.distance).abs() <= tolerance, "{contact:?}");
    let slip = contact.point_b.distance(contact.point_a + contact.normal * along);
    assert!(slip <= 5.0 * tolerance, "askew: {contact:?}");
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

/// A rotation that leaves w alone.
fn flattened(rotation: Rotor) -> Rotor {
    let [left, _] = rotation.to_quaternions();
    Rotor::from_quaternions(left, left).unwrap()
}
