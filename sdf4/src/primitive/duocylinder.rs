use super::Solid;
use super::ball::{self, Ball, XY, ZW};
use crate::real::{Real, length, product};
use crate::span::Span;
use crate::{Moments, Ray, ShapeError, Vec4, error};

/// A disc in xy times a disc in zw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duocylinder {
    radii: [f32; 2],
}

impl Duocylinder {
    /// A duocylinder with these radii in xy and in zw.
    pub fn new(radii: impl Into<[f32; 2]>) -> Result<Self, ShapeError> {
        Ok(Self { radii: error::lengths("a radius", radii.into())? })
    }

    /// The radii in xy and in zw.
    #[inline]
    pub const fn radii(self) -> [f32; 2] {
        self.radii
    }

    #[inline]
    fn balls(&self) -> [Ball; 2] {
        [(XY, self.radii[0]), (ZW, self.radii[1])]
    }
}

impl Solid for Duocylinder {
    #[inline(always)]
    fn field<R: Real>(&self, [x, y, z, w]: [R; 4]) -> R {
        product([length([x, y]) - self.radii[0], length([z, w]) - self.radii[1]])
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
        Self::new(self.radii.map(|radius| radius * factor))
    }
}
