//! A shape at a pose, sorted by the routine that suits it.

use sdf4::{Extent, Mat4, Pose, Primitive, Sdf, Vec4};

/// The sine under which a direction counts as lying along a prism or a plane. Rotors round to a hundredth of it.
pub(super) const PARALLEL: f32 = 1e-5;

/// A shape at a pose, ready to be tested against many others.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    solid: Solid<'a>,
    pub(super) position: Vec4,
    pub(super) axes: Mat4,
}

#[derive(Clone, Copy)]
enum Solid<'a> {
    Primitive(Primitive),
    #[cfg(feature = "alloc")]
    Polytope(&'a sdf4::Polytope),
    Field(&'a dyn Sdf),
}

/// What the choice of routine needs to know.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A 3D or 4D ball, with its radius.
    Ball(f32),
    /// With its normal in its own frame.
    HalfSpace(Vec4),
    /// A 3D or 4D box, with its half size. A 3D one's is zero in w.
    Box(Vec4),
    /// Any other shape with a support function.
    Convex,
    Field,
}

impl Kind {
    /// Routines take the shape of lower rank first.
    #[inline]
    pub(super) fn rank(self) -> u8 {
        match self {
            Self::Ball(_) => 0,
            Self::HalfSpace(_) => 1,
            Self::Box(_) => 2,
            Self::Convex => 3,
            Self::Field => 4,
        }
    }
}

impl<'a> Placed<'a> {
    /// Puts `shape` at `pose`.
    #[inline]
    pub fn new(shape: &'a dyn Sdf, pose: Pose) -> Self {
        let (position, axes) = (pose.position, pose.rotation.to_matrix());
        match shape.as_primitive() {
            Some(primitive) => Self { solid: Solid::Primitive(primitive), position, axes },
            None => Self { solid: Solid::Field(shape), position, axes }.unwrapped(shape),
        }
    }

    /// The primitive or polytope itself, if `shape` is only one of them at a pose.
    fn unwrapped(self, shape: &'a dyn Sdf) -> Self {
        let inner = shape.as_posed_primitive().map(|(inner, pose)| (Solid::Primitive(inner), pose));
        #[cfg(feature = "alloc")]
        let inner = inner.or_else(|| {
            shape.as_posed_polytope().map(|(inner, pose)| (Solid::Polytope(inner), pose))
        });
        inner.map_or(self, |(solid, pose)| Self {
            solid,
            position: self.to_world(pose.position),
            axes: self.axes * pose.rotation.to_matrix(),
        })
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        match self.solid {
            Solid::Primitive(Primitive::Hypersphere(ball)) => Kind::Ball(ball.radius()),
            Solid::Primitive(Primitive::Sphere(ball)) => Kind::Ball(ball.radius()),
            Solid::Primitive(Primitive::HalfSpace(plane)) => Kind::HalfSpace(plane.outward()),
            Solid::Primitive(Primitive::Hypercube(block)) => Kind::Box(block.half_size()),
            Solid::Primitive(Primitive::Cube(block)) => Kind::Box(block.half_size().with_w(0.0)),
            Solid::Primitive(other) if other.is_convex() => Kind::Convex,
            #[cfg(feature = "alloc")]
            Solid::Polytope(_) => Kind::Convex,
            _ => Kind::Field,
        }
    }

    /// The shape, in its own frame.
    #[inline]
    pub(super) fn field(&self) -> &dyn Sdf {
        match &self.solid {
            Solid::Primitive(primitive) => primitive,
            #[cfg(feature = "alloc")]
            Solid::Polytope(polytope) => *polytope,
            Solid::Field(field) => *field,
        }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn polytope(&self) -> Option<&'a sdf4::Polytope> {
        if let Solid::Polytope(polytope) = self.solid { Some(polytope) } else { None }
    }

    pub(super) fn extent(&self) -> Extent {
        self.field().extent()
    }

    /// Whether it is the same all along its own w axis.
    #[inline]
    pub(super) fn is_prism(&self) -> bool {
        match self.solid {
            Solid::Primitive(Primitive::Sphere(_) | Primitive::Cube(_)) => true,
            Solid::Primitive(
                Primitive::Hypersphere(_) | Primitive::Hypercube(_) | Primitive::HalfSpace(_),
            ) => false,
            _ => self.field().ignores_w(),
        }
    }

    #[inline]
    pub(super) fn w_axis(&self) -> Vec4 {
        self.axes.col(3)
    }

    /// Whether it is the same all along the unit vector `direction`.
    #[inline]
    pub(super) fn ignores(&self, direction: Vec4) -> bool {
        if let Kind::HalfSpace(normal) = self.kind() {
            return (self.axes * normal).dot(direction).abs() <= PARALLEL;
        }
        let across = direction.reject_from_normalized(self.w_axis());
        self.is_prism() && across.length_squared() <= PARALLEL * PARALLEL
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.axes.columns.iter().all(|axis| axis.is_finite())
    }

    /// The middle of its bound, or its origin if it has none.
    pub(super) fn center(&self) -> Vec4 {
        self.extent().aabb().map_or(self.position, |aabb| self.to_world(aabb.center()))
    }

    /// How far its bound goes from the center, w aside for a prism. Infinite if it is endless.
    pub(super) fn radius(&self) -> f32 {
        match self.extent() {
            Extent::Bounded(aabb) => aabb.half_size().length(),
            Extent::Prism(aabb) if self.is_prism() => aabb.half_size().length(),
            _ => f32::INFINITY,
        }
    }

    pub(super) fn moved(&self, offset: Vec4) -> Self {
        Self { position: self.position + offset, ..*self }
    }

    /// The same solid, with a prism's origin slid along it to the level of `point`.
    pub(super) fn slid_to(&self, point: Vec4) -> Self {
        let along = if self.is_prism() { (point - self.position).dot(self.w_axis()) } else { 0.0 };
        self.moved(self.w_axis() * along)
    }

    #[inline]
    pub(super) fn to_world(self, local_point: Vec4) -> Vec4 {
        self.axes * local_point + self.position
    }

    #[inline]
    pub(super) fn to_local(self, point: Vec4) -> Vec4 {
        self.local_vector(point - self.position)
    }

    #[inline]
    pub(super) fn local_vector(&self, vector: Vec4) -> Vec4 {
        self.axes.transpose() * vector
    }

    pub(super) fn distance(&self, point: Vec4) -> f32 {
        self.field().distance(self.to_local(point))
    }

    pub(super) fn is_bounded(&self) -> bool {
        matches!(self.extent(), Extent::Bounded(_))
    }

    pub(super) fn normal(&self, point: Vec4) -> Vec4 {
        self.axes * self.field().normal(self.to_local(point))
    }

    /// An upper bound on `direction.dot(point)` over the solid, which may be infinite.
    pub(super) fn reach(&self, direction: Vec4) -> f32 {
        let mut local = self.local_vector(direction);
        if local.w.abs() <= PARALLEL && self.is_prism() {
            local.w = 0.0;
        }
        self.field().reach(local, 0.0) + direction.dot(self.position)
    }

    /// A lower bound on how far `other` lies beyond it along `normal`.
    pub(super) fn gap_along(&self, other: &Placed<'_>, normal: Vec4) -> f32 {
        -other.reach(-normal) - self.reach(normal)
    }

    /// A convex shape's farthest point along `direction`, with a prism cut off at `length` each way from its origin.
    pub(super) fn support(&self, direction: Vec4, length: f32) -> Vec4 {
        let local = self.local_vector(direction);
        let point = match self.solid {
            Solid::Primitive(primitive) => primitive.support(local),
            #[cfg(feature = "alloc")]
            Solid::Polytope(polytope) => Some(polytope.support(local)),
            Solid::Field(_) => None,
        };
        let point = point.expect("only convex shapes are asked for their support");
        self.to_world(if self.is_prism() { point.with_w(length.copysign(local.w)) } else { point })
    }
}

impl core::fmt::Debug for Placed<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Placed")
            .field("position", &self.position)
            .field("axes", &self.axes)
            .finish_non_exhaustive()
    }
}
