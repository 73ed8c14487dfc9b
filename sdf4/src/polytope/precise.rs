//! Double-precision points, for the geometry of polytopes that `f32` would blur.

use core::array::from_fn;
use core::ops::{Add, Mul, Sub};

use crate::Vec4;

/// A [`Vec4`] in `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DVec4(pub [f64; 4]);

impl DVec4 {
    pub(super) fn dot(self, other: Self) -> f64 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    pub(super) fn length(self) -> f64 {
        libm::sqrt(self.dot(self))
    }

    pub(super) fn normalize(self) -> Self {
        self * self.length().recip()
    }

    pub(super) fn mean(points: impl ExactSizeIterator<Item = Self>) -> Self {
        let weight = 1.0 / points.len() as f64;
        points.fold(Self::default(), Add::add) * weight
    }

    pub(super) fn round(self) -> Vec4 {
        self.0.map(|x| x as f32).into()
    }
}

impl From<Vec4> for DVec4 {
    fn from(v: Vec4) -> Self {
        Self(v.to_array().map(f64::from))
    }
}

impl Add for DVec4 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] + other.0[i]))
    }
}

impl Sub for DVec4 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] - other.0[i]))
    }
}

impl Mul<f64> for DVec4 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|x| x * factor))
    }
}
