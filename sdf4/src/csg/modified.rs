use super::Modifier;
use crate::error::MAX_REACH;
use crate::sdf::descend;
use crate::{Aabb, Cast, Extent, March, Pose, Primitive, Ray, Sdf, ShapeError, Vec4};

/// A shape that has been posed, scaled, rounded, hollowed, mirrored, repeated or extruded by [`Csg`](crate::Csg).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modified<S> {
    shape: S,
    modifier: Modifier,
}

impl<S> Modified<S> {
    pub(crate) fn new(shape: S, modifier: Modifier) -> Self {
        Self { shape, modifier }
    }
}

impl<S: Sdf> Modified<S> {
    /// Each modifier's numbers are in range, but nested ones multiply.
    pub(super) fn within_range(shape: S, modifier: Modifier) -> Result<Self, ShapeError> {
        let (modified, far) = (Self::new(shape, modifier), Vec4::splat(1e9));
        let reach = modified.extent().aabb().map_or(0.0, Aabb::magnitude);
        match modifier {
            _ if reach > MAX_REACH => Err(ShapeError::TooLarge(reach)),
            Modifier::Scale(factor)
                if !modified.distance(far).is_finite()
                    && modified.shape.distance(far).is_finite() =>
            {
                Err(ShapeError::TooSmall(factor))
            }
            _ => Ok(modified),
        }
    }
}

impl Modifier {
    /// The cast of the modified shape by way of `inner`'s own, if the modifier takes rays to rays.
    #[inline]
    pub(crate) fn cast(&self, inner: &impl Sdf, ray: Ray, march: March) -> Option<Cast> {
        let origin = self.local_point(ray.origin);
        match *self {
            Self::Pose { to_local, .. } => {
                let cast = inner.cast(Ray { origin, direction: to_local * ray.direction }, march);
                Some(cast.leave(ray, 1.0, |normal| to_local.transpose() * normal, ()))
            }
            Self::Scale(factor) => {
                let cast = inner.cast(Ray { origin, ..ray }, march.scaled(1.0 / factor));
                Some(cast.leave(ray, factor, |normal| normal, ()))
            }
            _ => None,
        }
    }

    /// Likewise for the closest point.
    pub(crate) fn closest_point(&self, inner: &impl Sdf, point: Vec4) -> Option<Vec4> {
        match *self {
            Self::Pose { pose, .. } => {
                Some(pose.transform_point(inner.closest_point(self.local_point(point))))
            }
            Self::Scale(factor) => Some(inner.closest_point(self.local_point(point)) * factor),
            _ => None,
        }
    }

    /// The posed primitive that a posed primitive becomes.
    pub(crate) fn posed_primitive(
        &self,
        (primitive, inner): (Primitive, Pose),
    ) -> Option<(Primitive, Pose)> {
        match *self {
            Self::Pose { pose, .. } => Some((primitive, pose * inner)),
            Self::Scale(factor) => Some((
                primitive.resized(factor).ok()?,
                Pose { position: inner.position * factor, ..inner },
            )),
            _ => None,
        }
    }
}

impl<S: Sdf> Sdf for Modified<S> {
    #[inline]
    fn distance(&self, point: Vec4) -> f32 {
        self.modifier.leave(point.to_array(), self.shape.distance(self.modifier.local_point(point)))
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.distance_and_gradient(point).1.normalize_or(Vec4::Y)
    }

    fn distance_and_gradient(&self, point: Vec4) -> (f32, Vec4) {
        self.modifier
            .gradient(point, self.shape.distance_and_gradient(self.modifier.local_point(point)))
    }

    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        let inner = self
            .shape
            .distance_bounds(self.modifier.local_point(from), self.modifier.local_point(to));
        self.modifier.bounds([from, to], inner)
    }

    fn closest_point(&self, point: Vec4) -> Vec4 {
        self.modifier.closest_point(&self.shape, point).unwrap_or_else(|| descend(self, point))
    }

    fn cast(&self, ray: Ray, march: March) -> Cast {
        self.modifier.cast(&self.shape, ray, march).unwrap_or_else(|| march.trace(self, ray))
    }

    fn extent(&self) -> Extent {
        self.modifier.kind(self.shape.extent()).measure(|axis| self.reach(axis, 0.0))
    }

    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        self.modifier
            .reach(direction, margin, |direction, margin| self.shape.reach(direction, margin))
    }

    fn is_exact(&self) -> bool {
        self.shape.is_exact() && self.modifier.keeps_exact(&self.shape)
    }

    fn ignores_w(&self) -> bool {
        self.shape.ignores_w() && self.modifier.keeps_ignoring_w()
    }

    fn as_primitive(&self) -> Option<Primitive> {
        self.as_posed_primitive()
            .filter(|(_, pose)| *pose == Pose::IDENTITY)
            .map(|(primitive, _)| primitive)
    }

    fn as_posed_primitive(&self) -> Option<(Primitive, Pose)> {
        self.modifier.posed_primitive(self.shape.as_posed_primitive()?)
    }

    #[cfg(feature = "alloc")]
    fn as_posed_polytope(&self) -> Option<(&crate::Polytope, Pose)> {
        let Modifier::Pose { pose, .. } = self.modifier else { return None };
        self.shape.as_posed_polytope().map(|(polytope, inner)| (polytope, pose * inner))
    }
}

#[cfg(feature = "alloc")]
impl<S: crate::IntoShape> crate::IntoShape for Modified<S> {
    fn build(self) -> Result<crate::Shape, ShapeError> {
        self.shape.build()?.modify(self.modifier)
    }
}
