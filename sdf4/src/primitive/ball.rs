//! Balls in some of the axes: segments, discs, spheres. Most primitives are a product or a sum of a few.

use crate::span::Span;
use crate::{Mat4, Moments, Ray, Vec4};
use core::f32::consts::PI;

pub(super) const XY: Vec4 = Vec4::new(1.0, 1.0, 0.0, 0.0);
pub(super) const XZ: Vec4 = Vec4::new(1.0, 0.0, 1.0, 0.0);
pub(super) const ZW: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);
pub(super) const XYZ: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.0);
pub(super) const XYZW: Vec4 = Vec4::ONE;

/// A mask that is 1 on the ball's axes, and its radius.
pub(super) type Ball = (Vec4, f32);

/// The direction of `point` within `axes`. The center favours none, and gets y or else the first of them.
#[inline]
pub(super) fn outward(point: Vec4, axes: Vec4) -> Vec4 {
    (point * axes)
        .try_normalize()
        .unwrap_or_else(|| Vec4::AXES[(axes * (Vec4::ONE + Vec4::Y)).max_position()])
}

/// The gradient at `point` of a tube around the ball's rim.
#[inline]
pub(super) fn away_from_rim(point: Vec4, (axes, radius): Ball) -> Vec4 {
    let outward = outward(point, axes);
    // Taken apart, so that a point on the rim gives zero and not rounding noise along it.
    (point * (Vec4::ONE - axes) + outward * (outward.dot(point) - radius)).normalize_or(outward)
}

/// The support point of the balls' product, or of their Minkowski sum.
#[inline]
pub(super) fn farthest<const N: usize>(balls: [Ball; N], direction: Vec4) -> Option<Vec4> {
    Some(balls.into_iter().map(|(axes, radius)| outward(direction, axes) * radius).sum())
}

/// The gradient of the distance to the balls' product.
#[inline]
pub(super) fn gradient<const N: usize>(balls: [Ball; N], point: Vec4) -> Vec4 {
    let (mut outside, mut nearest) = (Vec4::ZERO, (f32::NEG_INFINITY, Vec4::Y));
    for (axes, radius) in balls {
        let (distance, outward) = ((point * axes).length() - radius, outward(point, axes));
        outside += outward * distance.max(0.0);
        if distance > nearest.0 {
            nearest = (distance, outward);
        }
    }
    outside.normalize_or(nearest.1)
}

/// The ray's span through the balls' product.
#[inline]
pub(super) fn span<const N: usize>(balls: [Ball; N], ray: Ray) -> Span {
    balls
        .into_iter()
        .fold(Span::ALL, |span, (axes, radius)| span.intersect(Span::ball(axes, radius, ray)))
}

/// The moments of the balls' product. A ball of n dimensions has r²/(n + 2) along each.
pub(super) fn spread<const N: usize>(balls: [Ball; N]) -> Option<Moments> {
    let (mut volume, mut second) = (1.0, Vec4::ZERO);
    for (axes, r) in balls {
        let dimensions = axes.element_sum();
        volume *=
            [2.0 * r, PI * r * r, 4.0 / 3.0 * PI * r * r * r, 0.5 * PI * PI * (r * r) * (r * r)]
                [dimensions as usize - 1];
        second += axes * (r * r / (dimensions + 2.0));
    }
    centered(volume, second.to_array())
}

/// The moments of a solid that is symmetric in every axis.
pub(super) fn centered(volume: f32, second: [f32; 4]) -> Option<Moments> {
    Some(Moments { volume, centroid: Vec4::ZERO, covariance: Mat4::from_diagonal(second.into()) })
}
