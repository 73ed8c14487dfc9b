use super::Solid;
use super::ball::{self, Ball, XZ};
use crate::real::{Real, length, product};
use crate::span::Span;
use crate::{Moments, Ray, ShapeError, Vec4, error};

/// An upright 3D cylinder, endless along w: a disc in xz times a segment in y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    radius: f32,
    height: f32,
}

impl Cylinder {
    /// A cylinder of this radius and whole height.
    pub fn new(radius: f32, height: f32) -> Result<Self, ShapeError> {
        Ok(Self {
            radius: error::length("a radius", radius)?,
            height: error::length("a height", height)?,
        })
    }

    /// The radius.
    #[inline]
    pub const fn radius(self) -> f32 {
        self.radius
    }

    /// The whole height, along y.
    #[inline]
    pub const fn height(self) -> f32 {
        self.height
    }

    #[inline]
    fn balls(&self) -> [Ball; 2] {
        [(XZ, self.radius), (Vec4::Y, 0.5 * self.height)]
    }
}

impl Solid for Cylinder {
    const IS_3D: bool = true;

    #[inline(always)]
    fn field<R: Real>(&self, [x, y, z, _]: [R; 4]) -> R {
        product([length([x, z]) - self.radius, y.magnitude() - 0.5 * self.height])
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
        Self::new(self.radius * factor, self.height * factor)
    }
}
