//! The nearest point of a shape's real surface, even where its field is only a bound.
//!
//! Over a cup cut from a floor, the field still measures to the floor that is gone. But each sample of a field gives a
//! plane that the solid lies behind, at least nearby. The nearest point behind all of them is sampled next, until it
//! is on the surface.

use super::Placed;
use super::nearest::{Nearest, dot, narrow, widen};
use sdf4::{Sdf, Vec4};

/// The most samples for one point. A flat corner needs 5, and a curved crease about 20.
const SAMPLES: usize = 40;

/// How often the planes of a hollow are taken anew. Each time squares the error.
const RENEWALS: u32 = 3;

/// A point of a surface, and the outward direction in which it was seen.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub(super) point: Vec4,
    pub(super) normal: Vec4,
}

/// A field's tangent plane: the field as it would be if it went on as at `point`.
#[derive(Clone, Copy, Default)]
pub(super) struct Tangent {
    pub(super) point: Vec4,
    pub(super) value: f32,
    pub(super) normal: Vec4,
}

impl Tangent {
    pub(super) fn at(self, point: Vec4) -> f32 {
        self.value + self.normal.dot(point - self.point)
    }

    /// [`Self::at`], with every digit.
    pub(super) fn precisely_at(self, point: Vec4) -> f64 {
        let normal = widen(self.normal);
        f64::from(self.value) + dot(normal, widen(point)) - dot(normal, widen(self.point))
    }
}

impl Placed<'_> {
    /// The field's plane at `point`. In a blend its normal is shorter than 1.
    pub(super) fn tangent(&self, point: Vec4) -> Tangent {
        let (value, gradient) = self.field().distance_and_gradient(self.to_local(point));
        Tangent { point, value, normal: self.axes * gradient }
    }

    /// The point of the surface nearest to `point`, or from inside a bound field a near one.
    ///
    /// `size` is the length that matters to the caller. `None` if no surface is found.
    #[inline]
    pub(super) fn nearest(&self, point: Vec4, size: f32) -> Option<Foot> {
        let (field, local) = (self.field(), self.to_local(point));
        let sample = tangent(field, local);
        let foot = if field.is_exact() {
            sample.foot()
        } else if sample.value <= 0.0 {
            walk_out(field, sample, size)?
        } else {
            self.look_in(sample, size)?
        };
        Some(Foot { point: self.to_world(foot.point), normal: self.axes * foot.normal })
    }

    fn look_in(&self, from: Tangent, size: f32) -> Option<Foot> {
        #[cfg(feature = "alloc")]
        if let Some(polytope) = self.polytope() {
            return Some(from.toward(polytope.closest_point(from.point), size));
        }
        close_in(self.field(), from, size)
    }
}

impl Tangent {
    pub(super) fn foot(self) -> Foot {
        Foot { point: self.point - self.normal * self.value, normal: self.normal }
    }

    /// The foot at `point`, seen from here. The field's own normal is the finer if it leads there too.
    fn toward(self, point: Vec4, size: f32) -> Foot {
        let straight = self.foot().point.distance(point) <= 4.0 * rounding(point, size);
        let seen = (self.point - point).normalize_or(self.normal);
        Foot { point, normal: if straight { self.normal } else { seen } }
    }
}

fn tangent(field: &dyn Sdf, point: Vec4) -> Tangent {
    let (value, gradient) = field.distance_and_gradient(point);
    Tangent { point, value, normal: gradient.normalize_or(Vec4::Y) }
}

/// The error to expect in a field's value at `point`.
pub(super) fn rounding(point: Vec4, size: f32) -> f32 {
    5e-7 * (point.abs().max_element() + size)
}

/// Follows the field to zero.
fn walk_out(field: &dyn Sdf, mut sample: Tangent, size: f32) -> Option<Foot> {
    for _ in 0..SAMPLES {
        if sample.value.abs() <= rounding(sample.point, size) {
            break;
        }
        sample = tangent(field, sample.foot().point);
    }
    (sample.value.abs() <= 1e-3 * size).then(|| sample.foot())
}

/// The nearest point of the solid from outside.
fn close_in(field: &dyn Sdf, from: Tangent, size: f32) -> Option<Foot> {
    let add = |planes: &mut Nearest<4, Tangent>, plane: Tangent| {
        planes.add(widen(-plane.normal), plane.precisely_at(from.point), plane)
    };
    let mut planes = Nearest::new();
    let mut sample = from;
    let mut found = None;
    let mut renewals = 0;
    for count in 0..SAMPLES {
        let slack = rounding(sample.point, size);
        // A plane that claims more than the field belongs to a hollow, or to another part of a union.
        planes.retain(|plane: Tangent| plane.at(sample.point) <= sample.value + slack);
        if !add(&mut planes, sample) {
            break;
        }
        let way = narrow(core::array::from_fn::<_, 4, _>(|i| {
            planes.point[i] + f64::from(from.point[i]) - f64::from(sample.point[i])
        }));
        // Planes that nearly face each other meet far away, where neither holds.
        let trusted = (4.0 * sample.value.abs()).max(0.25 * size) / way.length();
        let point = sample.point + way * trusted.min(1.0);
        sample = tangent(field, point);
        if trusted >= 1.0 && sample.value.abs() <= slack {
            found = Some(point);
            // No bound is more than the distance, so a surface that is just that far is the nearest.
            if count == 0 || renewals == RENEWALS {
                break;
            }
            // A hollow's plane lies inside the solid, and can keep the point from the rim with no sample showing it.
            let stale = planes.active().iter().find_map(|plane| {
                let probe = point + plane.tag.normal * (0.02 * size);
                (plane.tag.at(probe) > field.distance(probe) + 2.0 * slack).then_some(probe)
            });
            let Some(probe) = stale else { break };
            renewals += 1;
            sample = tangent(field, probe);
        }
    }
    let near = (sample.value.abs() <= 1e-3 * size).then(|| sample.foot().point);
    found.or(near).map(|point| from.toward(point, size))
}
