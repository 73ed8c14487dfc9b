//! Any two convex shapes, by their support functions.
//!
//! The differences of a point of `b` and a point of `a` form a convex set. The shapes' distance is that of the origin
//! from it (Gilbert, Johnson and Keerthi), and their depth that of the origin within it ([`expand`]).

use super::nearest::{Nearest, add_scaled, dot, narrow, widen};
use super::placed::Kind;
use super::settle::{self, Goal};
use super::{Contact, Manifold, Placed, expand, patch_corners, shared_axis};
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
    /// Overlapping, or too near for the normal to be trusted.
    Touching,
}

pub(super) fn collide(a: &Placed<'_>, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    let Some(mut deepest) = deepest(a, b, b.center() - a.center(), margin) else { return };
    let set = Differences::new(a, b);
    if !(is_flat_sided(a) && is_flat_sided(b))
        && let Some(settled) = settle::settle(a, b, deepest, set.size, Goal::Deepest)
        && set.separation(settled.contact.normal) >= set.separation(deepest.normal) - set.noise()
    {
        // On a round shape the distance converges long before the normal, which rolling needs to the last digits.
        deepest = settled.contact;
    }
    #[cfg(feature = "alloc")]
    let clipped = super::polytope::clip(a, b, deepest, margin, out);
    #[cfg(not(feature = "alloc"))]
    let clipped = false;
    if !clipped {
        settle::spread(a, b, deepest, margin, out);
    }
    out.thin(patch_corners(a, b), settle::SLACK * set.size);
    out.include(deepest, margin, settle::SLACK * set.size);
}

fn is_flat_sided(shape: &Placed<'_>) -> bool {
    #[cfg(feature = "alloc")]
    if shape.polytope().is_some() {
        return true;
    }
    matches!(shape.kind(), Kind::Box(_))
}

/// The closest or deepest contact, unless it is farther than `margin`. `guess` is roughly its normal.
pub(super) fn deepest(a: &Placed<'_>, b: &Placed<'_>, guess: Vec4, margin: f32) -> Option<Contact> {
    let set = Differences::new(a, b);
    let guess = guess.normalize_or(Vec4::Y);
    let contact = match set.closest(Vec4::ZERO, guess, margin) {
        Outcome::Apart(contact) => contact,
        Outcome::BeyondMargin => return None,
        Outcome::Touching => set.contact_near(expand::shallowest(&set, guess)),
    };
    Some(shared_axis(a, b).map_or(contact, |axis| {
        let level = |point: Vec4| point - axis * (point - a.position).dot(axis);
        let normal = contact.normal.reject_from_normalized(axis).normalize_or(Vec4::Y);
        Contact::between(level(contact.point_a), level(contact.point_b), normal)
    }))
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
        let mut distance = f64::INFINITY;
        for _ in 0..STEPS {
            let [a, b] = self.extremes(normal);
            let difference = add_scaled(add_scaled(widen(b), widen(a), -1.0), widen(shift), 1.0);
            let separation = dot(difference, direction);
            if separation > f64::from(margin) + f64::from(self.noise()) {
                return Outcome::BeyondMargin;
            }
            if distance - separation <= f64::from(TOLERANCE * self.size) {
                break;
            }
            if !simplex.add(difference, 1.0, [a, b]) {
                return Outcome::Touching;
            }
            distance = 1.0 / libm::sqrt(dot(simplex.point, simplex.point));
            if distance < f64::from(1e-4 * self.size) {
                return Outcome::Touching;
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
        for _ in 0..8 {
            let shift = normal * (0.05 * self.size - self.separation(normal));
            let Outcome::Apart(found) = self.closest(shift, normal, f32::INFINITY) else { break };
            contact = found;
            if found.normal.distance(core::mem::replace(&mut normal, found.normal)) < 1e-2 {
                break;
            }
        }
        contact
    }
}
