use crate::moments::scattered;
use sdf4::{Aabb, Extent, Pose, Primitive, Sdf, Vec4};

/// The radius that stands for an endless shape's, in meters.
const FAR: f32 = 1e6;

/// Places tried in search of the thickest part of a shape.
const CORE_SAMPLES: u32 = 512;

/// What kind of surface a shape is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Surface {
    /// Convex with flat sides.
    Flat,
    /// A sphere or a hypersphere, which turning does not move.
    Ball,
    Convex,
    Any,
}

/// What a world needs to know of a shape without evaluating it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub(crate) extent: Extent,
    pub(crate) surface: Surface,
    /// It lies within this distance of the center of mass; in x, y and z for a 3D body.
    pub(crate) radius: f32,
    /// The center of a large ball inside it, in its own frame.
    pub(crate) core: Vec4,
    /// That ball's radius. For a body that is not dynamic, an estimate.
    pub(crate) thickness: f32,
}

impl Outline {
    pub(crate) const ENDLESS: Self = Self {
        extent: Extent::Endless,
        surface: Surface::Any,
        radius: FAR,
        core: Vec4::ZERO,
        thickness: FAR,
    };

    pub(crate) fn new(shape: &dyn Sdf, center: Vec4) -> Self {
        // One that is endless along w but not the same all along it can be turned any way, and so has no bound.
        let extent = match shape.extent() {
            Extent::Prism(_) if !shape.ignores_w() => Extent::Endless,
            extent => extent,
        };
        let surface = match shape.as_posed_primitive() {
            Some((Primitive::Sphere(_) | Primitive::Hypersphere(_), pose))
                if pose.position == center =>
            {
                Surface::Ball
            }
            Some((Primitive::Cube(_) | Primitive::Hypercube(_) | Primitive::HalfSpace(_), _)) => {
                Surface::Flat
            }
            Some((primitive, _)) if primitive.is_convex() => Surface::Convex,
            None if shape.as_posed_polytope().is_some() => Surface::Flat,
            _ => Surface::Any,
        };
        let Some(aabb) = extent.aabb() else {
            return Self { surface, ..Self::ENDLESS };
        };
        let half = aabb.half_size();
        let radius = match shape.as_polytope() {
            Some(polytope) => {
                polytope.vertices().iter().map(|v| v.distance(center)).fold(0.0, f32::max)
            }
            None if surface == Surface::Ball => half.x,
            None => ((aabb.center() - center).abs() + half).length(),
        };
        let half = if matches!(extent, Extent::Prism(_)) { half.with_w(FAR) } else { half };
        Self { extent, surface, radius, core: center, thickness: half.min_element() }
    }

    /// The same with a core that is truly inside the shape, whose center of mass may lie in a hollow.
    pub(crate) fn with_core(self, shape: &dyn Sdf) -> Self {
        let aabb = self.extent.aabb().unwrap_or_default();
        let samples = if self.surface == Surface::Any { CORE_SAMPLES } else { 0 };
        let mut best = (self.core, -shape.distance(self.core));
        for point in (0..samples).map(|index| aabb.min + aabb.size() * scattered(index)) {
            let depth = -shape.distance(point);
            if depth > best.1 {
                best = (point, depth);
            }
        }
        Self { core: best.0, thickness: best.1.max(1e-3 * self.thickness), ..self }
    }

    pub(crate) fn is_prism(&self) -> bool {
        matches!(self.extent, Extent::Prism(_))
    }

    /// The farthest that a turn of one radian moves its surface.
    pub(crate) fn swing(&self) -> f32 {
        if self.surface == Surface::Ball { 0.0 } else { self.radius }
    }

    /// A bound on it at `pose`, where its center of mass is at `center`, all along a move by `shift`.
    pub(crate) fn swept(&self, pose: Pose, center: Vec4, shift: Vec4, margin: f32) -> Extent {
        let Some(local) = self.extent.aabb() else { return Extent::Endless };
        let mut aabb = Aabb::from_center(center, Vec4::splat(self.radius));
        if self.surface != Surface::Ball {
            let turned = local.transform(pose);
            aabb = Aabb { min: aabb.min.max(turned.min), max: aabb.max.min(turned.max) };
        }
        let aabb =
            Aabb { min: aabb.min + shift.min(Vec4::ZERO), max: aabb.max + shift.max(Vec4::ZERO) };
        if self.is_prism() { Extent::Prism(aabb) } else { Extent::Bounded(aabb) }.grow(margin)
    }
}
