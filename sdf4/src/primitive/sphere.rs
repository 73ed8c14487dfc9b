use super::Solid;
use super::ball::{self, Ball, XYZ};
use crate::real::{Real, length};
use crate::span::Span;
use crate::{Moments, Ray, ShapeError, Vec4, error};

/// A 3D ball, endless along w.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    radius: f32,
}

impl Sphere {
    /// A ball of this radius.
    pub fn new(radius: f32) -> Result<Self, ShapeError> {
        Ok(Self { radius: error::length("a radius", radius)? })
    }

    /// The radius.
    #[inline]
    pub const fn radius(self) -> f32 {
        self.radius
    }

    #[inline]
    fn balls(&self) -> [Ball; 1] {
        [(XYZ, self.radius)]
    }
}

impl Solid for Sphere {
    const IS_3D: bool = true;

    #[inline(always)]
    fn field<R: Real>(&self, [x, y, z, _]: [R; 4]) -> R {
        length([x, y, z]) - self.radius
    }

    #[inline]
    fn gradient(&self, point: Vec4) -> Vec4 {
        ball::outward(point, XYZ)
    }

    #[inline]
    fn farthest(&self, direction: Vec4) -> Option<Vec4> {
        ball::farthest(self.balls(), direction)
    }

    #[inline]
    fn span(&self, ray: Ray) -> Option<Span> {
        Some(ball::span(self.balls(), ray))
    }

    fn spread(&self) -> Option<Moments> {
        ball::spread(self.balls())
    }

    fn resized(&self, factor: f32) -> Result<Self, ShapeError> {
        Self::new(self.radius * factor)
    }
}
