use crate::{Cast, Extent, March, Pose, Primitive, Ray, Vec4};
#[cfg(feature = "alloc")]
use {
    crate::Polytope,
    alloc::{boxed::Box, sync::Arc},
};

/// Most steps of the search for a surface point in a field that is not exact.
const CLOSEST_POINT_STEPS: usize = 64;

/// A solid, given by its signed distance field.
///
/// Only [`distance`](Self::distance) is required, and any `Fn(Vec4) -> f32` has that. The field must be
/// 1-Lipschitz: it may change no faster than the point moves. Give an [`extent`](Self::extent) too if there is one.
///
/// ```
/// use sdf4::{Aabb, Extent, Sdf, Vec4};
///
/// /// The 16-cell with its corners on the axes.
/// struct Diamond;
///
/// impl Sdf for Diamond {
///     fn distance(&self, point: Vec4) -> f32 {
///         (point.abs().element_sum() - 1.0) * 0.5
///     }
///
///     fn extent(&self) -> Extent {
///         Extent::Bounded(Aabb::from_center(Vec4::ZERO, Vec4::ONE))
///     }
/// }
///
/// assert!(Diamond.contains(Vec4::splat(0.2)));
/// assert!(Diamond.normal(Vec4::ONE).distance(Vec4::splat(0.5)) < 1e-3);
/// ```
pub trait Sdf {
    /// The distance from `point` to the surface, negative inside, or a lower bound on its magnitude.
    fn distance(&self, point: Vec4) -> f32;

    /// The distance at each of `points`, with the same bits as [`distance`](Self::distance) gives.
    ///
    /// A `Shape` uses SIMD for this. Panics if the two slices differ in length.
    fn distances(&self, points: &[Vec4], distances: &mut [f32]) {
        assert_eq!(points.len(), distances.len(), "there must be one distance for each point");
        for (point, distance) in points.iter().zip(distances) {
            *distance = self.distance(*point);
        }
    }

    /// The direction in which the field grows: always finite and of unit length.
    ///
    /// Where there are several, as at a center or on a ridge, it is one of them. The default takes differences.
    fn normal(&self, point: Vec4) -> Vec4 {
        numeric_normal(self, point)
    }

    /// The distance, and the field's gradient, which a blend makes shorter than 1.
    fn distance_and_gradient(&self, point: Vec4) -> (f32, Vec4) {
        (self.distance(point), self.normal(point))
    }

    /// A lower and an upper bound on the field between two points. They let a ray leap along a surface.
    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        lipschitz_bounds(self, from, to)
    }

    /// Whether `point` is inside or on the surface.
    fn contains(&self, point: Vec4) -> bool {
        self.distance(point) <= 0.0
    }

    /// The nearest point of the surface, for an exact field or a polytope.
    ///
    /// In other fields it is where a bounded walk along the gradient ends: as a rule a nearby surface point.
    fn closest_point(&self, point: Vec4) -> Vec4 {
        descend(self, point)
    }

    /// What `ray` meets first: in closed form for convex primitives and polytopes, and otherwise by marching.
    fn cast(&self, ray: Ray, march: March) -> Cast {
        march.trace(self, ray)
    }

    /// A bound on the solid. Endless by default.
    fn extent(&self) -> Extent {
        Extent::Endless
    }

    /// A bound on the solid when it is put at `pose`, tighter than the turned box of [`extent`](Self::extent).
    fn posed_extent(&self, pose: Pose) -> Extent {
        let extent = self.extent();
        let rotation = match (extent, pose.rotation.to_3d()) {
            (Extent::Prism(_), None) => return Extent::Endless,
            (Extent::Prism(_), Some(rotation)) => rotation,
            _ => pose.rotation,
        };
        let to_local = rotation.inverse().to_matrix();
        extent.measure(|axis| self.reach(to_local * axis, 0.0) + axis.dot(pose.position))
    }

    /// An upper bound on `direction.dot(point)` over the points where the field is at most `margin` ≥ 0.
    ///
    /// The default grows the extent by `margin`. Override it if the field is less than the distance to the extent,
    /// or rounding and blending will reach past their bounds.
    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        self.extent().grow(margin).reach(direction)
    }

    /// Whether the field is the true distance everywhere, and not only a bound on it.
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether the field is the same at every w. With [`Extent::Prism`] that makes it a 3D object.
    ///
    /// A cube with a hypersphere taken out has a prism's extent, but does depend on w.
    fn ignores_w(&self) -> bool {
        matches!(self.extent(), Extent::Prism(_))
    }

    /// The primitive that this is, if it is one, so that exact methods can be chosen.
    fn as_primitive(&self) -> Option<Primitive> {
        None
    }

    /// Like [`as_primitive`](Self::as_primitive), but also for a primitive that has been moved, turned and scaled.
    fn as_posed_primitive(&self) -> Option<(Primitive, Pose)> {
        Some((self.as_primitive()?, Pose::IDENTITY))
    }

    /// The polytope that this is, if it is one.
    #[cfg(feature = "alloc")]
    fn as_polytope(&self) -> Option<&Polytope> {
        None
    }

    /// Like [`as_polytope`](Self::as_polytope), but also for a polytope that has been moved and turned, though not scaled.
    #[cfg(feature = "alloc")]
    fn as_posed_polytope(&self) -> Option<(&Polytope, Pose)> {
        Some((self.as_polytope()?, Pose::IDENTITY))
    }
}

impl<F: Fn(Vec4) -> f32> Sdf for F {
    #[inline]
    fn distance(&self, point: Vec4) -> f32 {
        self(point)
    }
}

/// The methods of `Sdf`, each passed on to the value that the macro `$dispatch` finds in `self`.
macro_rules! forward_sdf {
    ($dispatch:ident) => {
        $crate::sdf::forward_sdf! { $dispatch:
            distance(point: $crate::Vec4) -> f32;
            distances(points: &[$crate::Vec4], distances: &mut [f32]) -> ();
            normal(point: $crate::Vec4) -> $crate::Vec4;
            distance_and_gradient(point: $crate::Vec4) -> (f32, $crate::Vec4);
            distance_bounds(from: $crate::Vec4, to: $crate::Vec4) -> [f32; 2];
            contains(point: $crate::Vec4) -> bool;
            closest_point(point: $crate::Vec4) -> $crate::Vec4;
            cast(ray: $crate::Ray, march: $crate::March) -> $crate::Cast;
            extent() -> $crate::Extent;
            posed_extent(pose: $crate::Pose) -> $crate::Extent;
            reach(direction: $crate::Vec4, margin: f32) -> f32;
            is_exact() -> bool;
            ignores_w() -> bool;
            as_primitive() -> Option<$crate::Primitive>;
            as_posed_primitive() -> Option<($crate::Primitive, $crate::Pose)>;
            #[cfg(feature = "alloc")]
            as_polytope() -> Option<&$crate::Polytope>;
            #[cfg(feature = "alloc")]
            as_posed_polytope() -> Option<(&$crate::Polytope, $crate::Pose)>;
        }
    };
    ($dispatch:ident: $($(#[$meta:meta])* $method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        $(#[$meta])*
        #[inline]
        fn $method(&self, $($name: $type),*) -> $result {
            $dispatch!(self, inner => $crate::Sdf::$method(inner, $($name),*))
        }
    )*};
}
pub(crate) use forward_sdf;

macro_rules! pointee {
    ($pointer:expr, $inner:ident => $body:expr) => {{
        let $inner = &**$pointer;
        $body
    }};
}

// `&T` and `Box<T>` cannot be covered for every `T`, because they may be closures too.
impl Sdf for &dyn Sdf {
    forward_sdf!(pointee);
}

#[cfg(feature = "alloc")]
impl Sdf for Box<dyn Sdf + '_> {
    forward_sdf!(pointee);
}

#[cfg(feature = "alloc")]
impl Sdf for Box<dyn Sdf + Send + Sync + '_> {
    forward_sdf!(pointee);
}

#[cfg(feature = "alloc")]
impl<T: Sdf + ?Sized> Sdf for Arc<T> {
    forward_sdf!(pointee);
}

pub(crate) fn lipschitz_bounds(sdf: &(impl Sdf + ?Sized), from: Vec4, to: Vec4) -> [f32; 2] {
    let (middle, half) = (sdf.distance(from.midpoint(to)), 0.5 * from.distance(to));
    [middle - half, middle + half]
}

/// A convex field is greatest at an end, and on each half it lies above the other half's chord.
pub(crate) fn convex_bounds(sdf: &impl Sdf, from: Vec4, to: Vec4) -> [f32; 2] {
    let (middle, greatest) =
        (sdf.distance(from.midpoint(to)), sdf.distance(from).max(sdf.distance(to)));
    [middle - (greatest - middle).abs(), greatest.max(middle)]
}

/// Walks from `point` to the surface, by steps that never pass it.
pub(crate) fn descend(sdf: &(impl Sdf + ?Sized), mut point: Vec4) -> Vec4 {
    for _ in 0..if sdf.is_exact() { 1 } else { CLOSEST_POINT_STEPS } {
        let (distance, gradient) = sdf.distance_and_gradient(point);
        let settled = distance.abs() <= f32::EPSILON * point.abs().max_element();
        point -= gradient.normalize_or(Vec4::Y) * distance;
        if settled {
            break;
        }
    }
    point
}

/// Central differences. The field's scale is unknown, so the step grows until rounding stops changing the answer.
fn numeric_normal(sdf: &(impl Sdf + ?Sized), point: Vec4) -> Vec4 {
    let estimate = |step: f32| {
        let slope = |axis: Vec4| {
            let (ahead, behind) = (point + axis * step, point - axis * step);
            (sdf.distance(ahead) - sdf.distance(behind)) / (ahead - behind).dot(axis)
        };
        Vec4::from(Vec4::AXES.map(slope))
    };
    let mut step = (point.abs().max_element().max(sdf.distance(point).abs()) * 5e-5).max(1e-9);
    let (mut previous, mut best) = (estimate(step), (f32::INFINITY, Vec4::Y));
    for _ in 0..12 {
        step *= 5.3;
        let gradient = estimate(step);
        let change = gradient.distance(previous) / gradient.length();
        if change < best.0 {
            best = (change, gradient);
        }
        if change < 0.01 {
            break;
        }
        previous = gradient;
    }
    best.1.normalize_or(Vec4::Y)
}
