//! Where a search for contacts starts.

use super::{Placed, shared_axis};
use sdf4::{Mat4, Vec4};

/// A box around the place where two shapes can meet.
pub(super) struct Region {
    pub(super) center: Vec4,
    pub(super) axes: Mat4,
    /// Zero along an axis on which the shapes barely overlap.
    pub(super) half: Vec4,
    /// The length that tolerances are parts of.
    pub(super) size: f32,
}

impl Region {
    /// The overlap of the shapes' bounds, along the axes of whichever makes it smaller.
    /// `None` if the bounds are farther apart than `margin`.
    pub(super) fn new(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Self> {
        let (first, second) = (Self::along(a, b, margin)?, Self::along(b, a, margin)?);
        let spread = |region: &Self| region.half.length() + region.size;
        // Shapes that are alike tie, and rounding must not swap their starting points about.
        Some(if spread(&second) < 0.99 * spread(&first) { second } else { first })
    }

    fn along(host: &Placed<'_>, other: &Placed<'_>, margin: f32) -> Option<Self> {
        let shared = shared_axis(host, other);
        let (mut center, mut half, mut widths) = (Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
        for (index, axis) in host.axes.columns.into_iter().enumerate() {
            let mut spans = [host, other].map(|shape| (-shape.reach(-axis), shape.reach(axis)));
            let width = |(low, high): (f32, f32)| high - low;
            let overlap = |[a, b]: [(f32, f32); 2]| (a.0.max(b.0), a.1.min(b.1));
            if -width(overlap(spans)) > margin {
                return None;
            }
            if shared.is_some_and(|shared| shared.dot(axis).abs() > 0.99) {
                center += axis * axis.dot(host.position);
                continue;
            }
            if !spans.iter().any(|&span| width(span).is_finite()) {
                spans = [host, other].map(|shape| apparent_span(shape, axis));
            }
            if !spans.iter().any(|&span| width(span).is_finite()) {
                // Both are endless this way: look around the origin of the one that has no other landmark.
                let middle = axis.dot(if host.is_prism() { host } else { other }.position);
                spans = [(middle - 1.0, middle + 1.0); 2];
            }
            let (low, high) = overlap(spans);
            widths[index] = width(spans[0]).min(width(spans[1]));
            center += axis * f32::midpoint(low, high);
            half[index] = if high - low > 0.1 * widths[index] { 0.5 * (high - low) } else { 0.0 };
        }
        let size = 0.5 * widths.length();
        (size > 0.0 && center.is_finite()).then_some(Self { center, axes: host.axes, half, size })
    }
}

/// How far a shape that states no bound seems to go along `axis`, seen from far out on each side.
fn apparent_span(shape: &Placed<'_>, axis: Vec4) -> (f32, f32) {
    const FAR: f32 = 1024.0;
    let reach = |way: Vec4| {
        let [near, far] = [FAR, 2.0 * FAR].map(|out| shape.distance(shape.position + way * out));
        // A bound may grow at any rate. Follow it back to zero at the rate that it has.
        let reach = FAR - near * FAR / (far - near);
        if near > 0.0 && far > near && reach < 0.5 * FAR { reach } else { f32::INFINITY }
    };
    let origin = axis.dot(shape.position);
    let (low, high) = (origin - reach(-axis), origin + reach(axis));
    if low < high { (low, high) } else { (f32::NEG_INFINITY, f32::INFINITY) }
}

/// The corners of the box with the half size `half`, each once and with a number of its own.
/// With `sides`, its center and the middles of its sides come first.
pub(super) fn starts(half: Vec4, sides: bool) -> impl Iterator<Item = (u32, Vec4)> {
    let flat = (0..4).map(|axis| u32::from(half[axis] == 0.0) << axis).sum::<u32>();
    let corners = (0..16).filter(move |id| id & flat == 0).map(move |id| {
        let sign = |axis: usize| if id >> axis & 1 == 0 { -1.0 } else { 1.0 };
        (id, half * Vec4::from(core::array::from_fn(sign)))
    });
    let middles = (0..8).filter(move |side| flat >> (side / 2) & 1 == 0).map(move |side| {
        let sign = if side % 2 == 0 { -1.0 } else { 1.0 };
        (16 + side, half * Vec4::AXES[side as usize / 2] * sign)
    });
    let center = (flat != 15).then_some((24, Vec4::ZERO));
    center.into_iter().chain(middles).filter(move |_| sides).chain(corners)
}
