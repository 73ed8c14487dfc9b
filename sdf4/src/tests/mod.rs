//! Tests that go through the public API. They live here to share the strategies under every set of features.

mod algebra;
mod camera;
mod check;
mod csg;
mod extent;
mod interop;
mod march;
mod primitives;
mod rotor;
#[cfg(feature = "alloc")]
mod scene;
#[cfg(feature = "alloc")]
mod shape;
mod slices;

use crate::{Ray, Vec4};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed};

/// The same `cases` cases on every run, from a generator that is quick without optimization.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_algorithm: RngAlgorithm::XorShift,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn scales() -> impl Strategy<Value = f32> {
    proptest::sample::select(&[1.0, 1e-3, 1e3, 0.037, 41.0][..])
}

fn ray(origin: impl Into<[f32; 4]>, direction: impl Into<[f32; 4]>) -> Ray {
    Ray::new(origin, direction).unwrap()
}

const fn v(x: f32, y: f32, z: f32, w: f32) -> Vec4 {
    Vec4::new(x, y, z, w)
}
