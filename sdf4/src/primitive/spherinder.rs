use super::Solid;
use super::ball::{self, Ball, XYZ};
use crate::real::{Real, length, product};
use crate::span::Span;
use crate::{Moments, Ray, ShapeError, Vec4, error};

/// A ball in xyz times a segment in w.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spherinder {
    radius: f32,
    length: f32,
}

impl Spherinder {
    /// A spherinder of this radius and whole length.
    pub fn new(radius: f32, length: f32) -> Result<Self, ShapeError> {
        Ok(Self {
            radius: error::length("a radius", radius)?,
            length: error::length("a length", length)?,
        })
    }

    /// The radius.
    #[inline]
    pub const fn radius(self) -> f32 {
        self.radius
    }

    /// The whole length, along w.
    #[inline]
    pub const fn length(self) -> f32 {
        self.length
    }

    #[inline]
    fn balls(&self) -> [Ball; 2] {
        [(XYZ, self.radius), (Vec4::W, 0.5 * self.length)]
    }
}

impl Solid for Spherinder {
    #[inline(always)]
    fn field<R: Real>(&self, [x, y, z, w]: [R; 4]) -> R {
        product([length([x, y, z]) - self.radius, w.magnitude() - 0.5 * self.length])
    }

    #[inline]
    fn gradient(&self, point: Vec4) -> Vec4 {
        ball::gradient(self.balls(), point)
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
        Self::new(self.radius * factor, self.length * factor)
    }
}
