//! Any two convex shapes, by their support functions.
//!
//! The differences of a point of `b` and a point of `a` form a convex set. The shapes' distance is that of the origin
//! from it (Gilbert, Johnson and Keerthi), and their depth that of the origin within it ([`expand`]).

use super::nearest::{Nearest, add_scaled, dot, narrow, widen};
use super::spread::{SLACK, spread};
use super::{Contact, Manifold, Placed, across_prisms, expand, patch_corners, shared_axis};
use sdf4::Vec4;

/// The most support points tried for one distance. Flat shapes need about 8, round ones up to 40.
const STEPS: usize = 64;

/// Distances are good to this part of the smaller shape's radius.
const TOLERANCE: f32 = 1e-6;

/// The set of differences.
pub(super) struct Differences<'a> {
    a: &'a Placed<'a>,
    b: &'a Placed<'a>,
    /// Where prisms are cut off: so far out that their ends are never the nearest way out.
    length: f32,
    /// The smaller shape's radius.
    pub(super) size: f32,
}

enum Outcome {
    Apart(Contact),
    BeyondMargin,
    /// Overlapping, or too near for the normal to be trusted. With the best direction that was tried.
    Touching(Vec4),
}

pub(super) fn collide(a: &Placed<'_>, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    let Some(mut deepest) = deepest(a, b, b.center() - a.center(), margin) else { return };
    let set = Differences::new(a, b);
    // On a round shape the distance converges long before the normal, which rolling needs to the last digits.
    // A flat side has it.
    let mut best = set.separation(deepest.normal) - set.noise();
    for normal in [a.normal(deepest.point_a), -b.normal(deepest.point_b)] {
        let separation = set.separation(normal);
        if separation >= best && normal.distance(deepest.normal) < 0.01 {
            (deepest.normal, best) = (normal, separation);
        }
    }
    patch(a, b, deepest, margin, out);
}

/// Adds the patch around the `deepest` contact of two shapes that meet across a plane.
pub(super) fn patch(
    a: &Placed<'_>,
    b: &Placed<'_>,
    deepest: Contact,
    margin: f32,
    out: &mut Manifold,
) {
    #[cfg(feature = "alloc")]
    super::polytope::clip(a, b, deepest, margin, out);
    if out.is_empty() {
        spread(a, b, deepest, margin, out);
    }
    let slack = SLACK * a.radius().min(b.radius());
    out.thin(patch_corners(a, b), slack);
    out.include(deepest, margin, slack);
}

/// The closest or deepest contact, unless it is farther than `margin`. `guess` is roughly its normal.
pub(super) fn deepest(a: &Placed<'_>, b: &Placed<'_>, guess: Vec4, margin: f32) -> Option<Contact> {
    let set = Differences::new(a, b);
    let guess = guess.normalize_or(Vec4::Y);
    let contact = match set.closest(Vec4::ZERO, guess, margin) {
        Outcome::Apart(contact) => contact,
        Outcome::BeyondMargin => return None,
        Outcome::Touching(best) => set.contact_near(expand::shallowest(&set, best)),
    };
    let axis = shared_axis(a, b).unwrap_or(Vec4::ZERO);
    let level = |point: Vec4| point - axis * (point - a.position).dot(axis);
    Some(Contact::between(
        level(contact.point_a),
        level(contact.point_b),
        across_prisms(a, b, contact.normal),
    ))
}

impl<'a> Differences<'a> {
    fn new(a: &'a Placed<'a>, b: &'a Placed<'a>) -> Self {
        let (radius_a, radius_b) = (a.radius(), b.radius());
        let length = match (a.is_prism(), b.is_prism()) {
            (true, false) => 2.0 * radius_b + radius_a,
            (false, true) => 2.0 * radius_a + radius_b,
            _ => radius_a + radius_b,
        };
        Self { a, b, length, size: radius_a.min(radius_b) }
    }

    /// The points of `a` and `b` that are farthest into each other along `normal`.
    fn extremes(&self, normal: Vec4) -> [Vec4; 2] {
        [self.a.support(normal, self.length), self.b.support(-normal, self.length)]
    }

    /// The difference that is least along `normal`.
    pub(super) fn lowest(&self, normal: Vec4) -> [f64; 4] {
        let [a, b] = self.extremes(normal);
        add_scaled(widen(b), widen(a), -1.0)
    }

    /// How far apart the shapes are along the unit vector `normal`.
    fn separation(&self, normal: Vec4) -> f32 {
        dot(self.lowest(normal), widen(normal)) as f32
    }

    /// The rounding in a separation.
    fn noise(&self) -> f32 {
        TOLERANCE * self.length
    }

    /// The closest points once `b` is moved by `shift`, as points of the unmoved shapes.
    fn closest(&self, shift: Vec4, mut normal: Vec4, margin: f32) -> Outcome {
        // The least y with y·d ≥ 1 for all differences d points at the nearest of them, and is 1/distance long.
        let mut simplex = Nearest::<4, [Vec4; 2]>::new();
        let mut direction = widen(normal);
        let (mut distance, mut best) = (f64::INFINITY, (f64::NEG_INFINITY, normal));
        for _ in 0..STEPS {
            let [a, b] = self.extremes(normal);
            let difference = add_scaled(add_scaled(widen(b), widen(a), -1.0), widen(shift), 1.0);
            let separation = dot(difference, direction);
            if separation > f64::from(margin) + f64::from(self.noise()) {
                return Outcome::BeyondMargin;
            }
            if separation > best.0 {
                best = (separation, normal);
            }
            if distance - separation <= f64::from(TOLERANCE * self.size) {
                break;
            }
            if !simplex.add(difference, 1.0, [a, b]) {
                return Outcome::Touching(best.1);
            }
            distance = 1.0 / libm::sqrt(dot(simplex.point, simplex.point));
            if distance < f64::from(1e-4 * self.size) {
                return Outcome::Touching(best.1);
            }
            direction = simplex.point.map(|part| part * distance);
            normal = narrow(direction);
        }
        let [a, b] = [0, 1].map(|side| simplex.blend(|points| points[side]));
        let distance = (distance - dot(widen(shift), direction)) as f32;
        Outcome::Apart(Contact { point_a: a, point_b: b, normal, distance })
    }

    /// The contact of overlapping shapes whose way out is near `normal`.
    ///
    /// With `b` drawn clear along the normal, the closest points give a normal that is no worse, and the same one if
    /// it was the best nearby.
    fn contact_near(&self, mut normal: Vec4) -> Contact {
        let [a, b] = self.extremes(normal);
        let mut contact = Contact::between(a, b, normal);
        for _ in 0..12 {
            let before = self.separation(normal);
            let shift = normal * (0.02 * self.size - before);
            let Outcome::Apart(found) = self.closest(shift, normal, f32::INFINITY) else { break };
            (contact, normal) = (found, found.normal);
            if found.distance < before + 10.0 * TOLERANCE * self.size {
                break;
            }
        }
        contact
    }
}
