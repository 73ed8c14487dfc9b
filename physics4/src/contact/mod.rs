//! Where two shapes touch. Nothing here needs a world or an allocator.
//!
//! | Pair | Deepest contact | Patch |
//! |---|---|---|
//! | a ball and a convex shape | the field at the center ([`ball`]) | one point |
//! | a ball and any other | the nearest real surface ([`surface`]) | one point a wall |
//! | two boxes | 56 separating axes ([`boxes`]) | a cell clipped by a cell ([`clip`]) |
//! | polytopes and boxes | support functions ([`convex`]) | the same ([`polytope`]) |
//! | other convex shapes | support functions | points let down toward the plane ([`spread`]) |
//! | a half-space and any shape | the lowest point ([`half_space`]) | the lowest cell, or points let down |
//! | the rest | descent on both fields ([`search`], [`refine`]) | points let down, or one a descent |

mod ball;
mod boxes;
mod clip;
mod convex;
mod escape;
mod expand;
mod half_space;
mod manifold;
mod nearest;
mod placed;
#[cfg(feature = "alloc")]
mod polytope;
mod refine;
mod region;
mod search;
mod spread;
mod surface;
#[cfg(test)]
mod tests;

pub use manifold::{Manifold, ManifoldPoint};
pub use placed::Placed;

use placed::Kind;
use sdf4::{Pose, Sdf, Vec4};

/// A point on each of two shapes, in the world's frame, and how far apart they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Contact {
    /// The point on the surface of the first shape.
    pub point_a: Vec4,
    /// The point on the surface of the second shape.
    pub point_b: Vec4,
    /// The unit normal out of the first shape, toward the second. The second's own normal is its negation.
    pub normal: Vec4,
    /// How far `point_b` is from `point_a` along the normal: negative where the shapes overlap.
    pub distance: f32,
}

impl Contact {
    /// The same contact, with the shapes in the other order.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { point_a: self.point_b, point_b: self.point_a, normal: -self.normal, ..self }
    }

    #[inline]
    fn between(point_a: Vec4, point_b: Vec4, normal: Vec4) -> Self {
        Self { point_a, point_b, normal, distance: (point_b - point_a).dot(normal) }
    }

    #[inline]
    fn from_a(point_a: Vec4, normal: Vec4, distance: f32) -> Self {
        Self { point_a, point_b: point_a + normal * distance, normal, distance }
    }

    #[inline]
    fn from_b(point_b: Vec4, normal: Vec4, distance: f32) -> Self {
        Self { point_a: point_b - normal * distance, point_b, normal, distance }
    }

    #[inline]
    fn moved(self, offset: Vec4) -> Self {
        Self { point_a: self.point_a + offset, point_b: self.point_b + offset, ..self }
    }

    /// Whether the shapes really overlap here if it says so. Those that are not convex can also be back to back.
    fn is_real(self, a: &Placed<'_>, b: &Placed<'_>, slack: f32) -> bool {
        let inside = |point: Vec4| [a, b].map(|shape| shape.distance(point) <= slack);
        let line = [self.point_b, self.point_a, self.point_a.midpoint(self.point_b)];
        self.distance >= -slack
            || inside(line[2]) != [false; 2]
                && line.into_iter().any(|point| inside(point) == [true; 2])
    }

    /// The part of the way from one point to the other that is not along the normal.
    fn slip(self) -> Vec4 {
        (self.point_b - self.point_a).reject_from_normalized(self.normal)
    }
}

#[cfg(any(test, feature = "approx"))]
impl approx::AbsDiffEq for Contact {
    type Epsilon = f32;

    fn default_epsilon() -> f32 {
        f32::EPSILON
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
        let vectors = |c: &Self| [c.point_a, c.point_b, c.normal].map(Vec4::to_array);
        vectors(self).as_flattened().abs_diff_eq(vectors(other).as_flattened(), epsilon)
            && self.distance.abs_diff_eq(&other.distance, epsilon)
    }
}

/// The closest points of two shapes or, if they overlap, their deepest contact.
///
/// For convex primitives and polytopes the depth is that of the shortest move that parts them. If round or many-sided
/// ones are deep in each other, it is that of a move up to about a tenth longer.
///
/// Other shapes get a search of bounded length on the two fields, which can overlook a feature much smaller than both
/// shapes. Its points are on the real surfaces even where a field is only a bound. If such shapes are deep in each
/// other, the depth is measured along one way out, and may not part them.
///
/// `None` if they overlap without limit, as two crossing half-spaces do, if a shape has no solid to be found, or if
/// a pose is not finite. Two 3D shapes touch at every w, and their points are given at the w of either.
///
/// ```
/// use sdf4::{Hypercube, Hypersphere, Pose, Vec4};
///
/// let (block, ball) = (Hypercube::new([2.0; 4])?, Hypersphere::new(0.5)?);
/// let along_w = Pose::from_position([0.0, 0.0, 0.0, 1.25]);
/// let contact = physics4::contact(&block, Pose::IDENTITY, &ball, along_w).unwrap();
/// assert_eq!((contact.distance, contact.normal), (-0.25, Vec4::W));
/// # Ok::<(), sdf4::ShapeError>(())
/// ```
pub fn contact(a: &dyn Sdf, pose_a: Pose, b: &dyn Sdf, pose_b: Pose) -> Option<Contact> {
    manifold(a, pose_a, b, pose_b, f32::INFINITY).deepest()
}

/// The signed distance between two shapes: that of their [`contact`].
pub fn distance(a: &dyn Sdf, pose_a: Pose, b: &dyn Sdf, pose_b: Pose) -> Option<f32> {
    contact(a, pose_a, b, pose_b).map(|contact| contact.distance)
}

/// The contacts that hold two shapes apart, of those whose distance is at most `margin`.
///
/// They are the corners of each patch where the shapes touch, and the deepest [`contact`].
/// Swapping the shapes only flips them. [`Manifold::update`] is for following a pair from step to step.
///
/// ```
/// use sdf4::{HalfSpace, Hypercube, Pose, Vec4};
///
/// let (floor, die) = (HalfSpace::new(Vec4::Y)?, Hypercube::new([1.0; 4])?);
/// let resting = Pose::from_position([0.0, 0.5, 0.0, 0.0]);
/// // A hypercube stands on a whole cube, which has eight corners.
/// assert_eq!(physics4::manifold(&floor, Pose::IDENTITY, &die, resting, 0.01).points().len(), 8);
/// # Ok::<(), sdf4::ShapeError>(())
/// ```
#[inline]
pub fn manifold(a: &dyn Sdf, pose_a: Pose, b: &dyn Sdf, pose_b: Pose, margin: f32) -> Manifold {
    let mut manifold = Manifold::new();
    let (a, b) = (Placed::new(a, pose_a), Placed::new(b, pose_b));
    if is_searched_before(&b, &a) {
        manifold.update(&b, &a, margin);
        manifold.map(Contact::flipped);
    } else {
        manifold.update(&a, &b, margin);
    }
    manifold
}

/// Where a bounded search ends depends on which shape it takes first. This settles that by the shapes themselves.
fn is_searched_before(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    // Directions that no symmetry favors, the first of them across 3D shapes.
    const PROBES: [Vec4; 2] = [Vec4::new(0.36, 0.48, 0.8, 0.0), Vec4::new(0.7, -0.1, 0.5, 0.5)];
    let key = |shape: &Placed<'_>| PROBES.map(|probe| shape.reach(probe));
    !matches!(a.kind(), Kind::Ball(_) | Kind::HalfSpace(_))
        && a.kind().rank() == b.kind().rank()
        && key(a) < key(b)
}

/// The pairs of `objects` whose distance is zero or less: both indices, the lower first, and the deepest contact.
///
/// It tries every pair, which suits some hundreds of objects. A world finds its own by a broad phase.
///
/// ```
/// use physics4::{Placed, touching_pairs};
/// use sdf4::{Hypersphere, Pose};
///
/// let ball = Hypersphere::new(1.0)?;
/// let row = [0.0, 2.0, 5.0].map(|w| Placed::new(&ball, Pose::from_position([0.0, 0.0, 0.0, w])));
/// assert!(touching_pairs(&row).map(|(a, b, _)| (a, b)).eq([(0, 1)]));
/// # Ok::<(), sdf4::ShapeError>(())
/// ```
pub fn touching_pairs(objects: &[Placed<'_>]) -> impl Iterator<Item = (usize, usize, Contact)> {
    let mut manifold = Manifold::new();
    let pairs = (0..objects.len()).flat_map(|a| (a + 1..objects.len()).map(move |b| (a, b)));
    pairs.filter_map(move |(a, b)| {
        manifold.update(&objects[a], &objects[b], 0.0);
        Some((a, b, manifold.deepest()?))
    })
}

/// Adds the contacts of two shapes, of which `a` is not of a later kind than `b`.
#[inline]
fn collide(a: &Placed<'_>, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    match (a.kind(), b.kind()) {
        (Kind::Ball(radius), Kind::Ball(other)) => {
            ball::with_ball(a, radius, b, other, margin, out);
        }
        (Kind::Ball(radius), _) if !a.is_prism() || b.ignores(a.w_axis()) => {
            ball::with_shape(a, radius, b, margin, out);
        }
        (Kind::HalfSpace(normal), _) => half_space::collide(a, normal, b, margin, out),
        // A 3D ball reaches into any half-space that leans along w.
        (_, Kind::HalfSpace(_)) => {}
        (Kind::Box(half_a), Kind::Box(half_b)) => boxes::collide(a, half_a, b, half_b, margin, out),
        (_, Kind::Field) => near_origin(a, b, out, |a, b, out| search::collide(a, b, margin, out)),
        _ => near_origin(a, b, out, |a, b, out| convex::collide(a, b, margin, out)),
    }
}

/// Runs an iterative routine with the smaller shape at the origin, where floats are finest, and with each prism slid
/// along itself to the other shape.
fn near_origin(
    a: &Placed<'_>,
    b: &Placed<'_>,
    out: &mut Manifold,
    routine: impl FnOnce(&Placed<'_>, &Placed<'_>, &mut Manifold),
) {
    if a.is_finite() && b.is_finite() {
        let (a, b) = if a.is_prism() && b.radius().is_finite() {
            let a = a.slid_to(b.center());
            (a, b.slid_to(a.position))
        } else if a.radius().is_finite() {
            (*a, b.slid_to(a.center()))
        } else {
            (*a, *b)
        };
        let origin = if a.radius() < b.radius() { a.position } else { b.position };
        routine(&a.moved(-origin), &b.moved(-origin), out);
        out.map(|contact| contact.moved(origin));
    }
}

/// How many corners a patch between the two keeps: a square's if both are the same at every w, else a cube's.
fn patch_corners(a: &Placed<'_>, b: &Placed<'_>) -> usize {
    if shared_axis(a, b).is_some() { 4 } else { 8 }
}

/// `normal` at unit length, less any part along a prism, which only rounding or an unfinished search puts there.
fn across_prisms(a: &Placed<'_>, b: &Placed<'_>, normal: Vec4) -> Vec4 {
    let axes = [a, b].into_iter().filter(|shape| shape.is_prism()).map(Placed::w_axis);
    axes.fold(normal, Vec4::reject_from_normalized).normalize_or(Vec4::Y)
}

/// The direction along which neither shape changes, if they meet as 3D shapes do.
fn shared_axis(a: &Placed<'_>, b: &Placed<'_>) -> Option<Vec4> {
    let axis = if a.is_prism() { a.w_axis() } else { b.w_axis() };
    ((a.is_prism() || b.is_prism()) && a.ignores(axis) && b.ignores(axis)).then_some(axis)
}
