use super::Solid;
use super::ball::{self, Ball, XY};
use crate::real::{Real, length, product};
use crate::span::Span;
use crate::{Moments, Ray, ShapeError, Vec4, error};

/// A disc in xy times a rectangle in zw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cubinder {
    radius: f32,
    size: [f32; 2],
}

impl Cubinder {
    /// A cubinder of this radius, with these whole edge lengths in z and w.
    pub fn new(radius: f32, size: impl Into<[f32; 2]>) -> Result<Self, ShapeError> {
        Ok(Self {
            radius: error::length("a radius", radius)?,
            size: error::lengths("a size", size.into())?,
        })
    }

    /// The radius.
    #[inline]
    pub const fn radius(self) -> f32 {
        self.radius
    }

    /// The whole edge lengths in z and w.
    #[inline]
    pub const fn size(self) -> [f32; 2] {
        self.size
    }

    #[inline]
    fn balls(&self) -> [Ball; 3] {
        [(XY, self.radius), (Vec4::Z, 0.5 * self.size[0]), (Vec4::W, 0.5 * self.size[1])]
    }
}

impl Solid for Cubinder {
    #[inline(always)]
    fn field<R: Real>(&self, [x, y, z, w]: [R; 4]) -> R {
        product([
            length([x, y]) - self.radius,
            z.magnitude() - 0.5 * self.size[0],
            w.magnitude() - 0.5 * self.size[1],
        ])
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
        Self::new(self.radius * factor, self.size.map(|size| size * factor))
    }
}
