//! One way out for shapes that are deep in each other and not convex.
//!
//! Their contacts push to all sides. Left so, they would hold each other in, or shoot one shape out as a wedge does.

use super::nearest::{Nearest, narrow, widen};
use super::spread::SPACING;
use super::{Contact, Manifold, Placed};
use sdf4::Vec4;

/// Contacts deeper than this part of the smaller shape's radius are of shapes inside each other.
pub(super) const DEEP: f32 = 0.1;

/// Contacts less deep than this part of it are those of a body at rest, and are left alone.
const PRESSED: f32 = 0.01;

/// The cosine from the way out above which a contact keeps its own normal.
const ALIGNED: f32 = 0.85;

/// If the contacts of `a` and `b` work against each other, turns them all one way.
pub(super) fn align(a: &Placed<'_>, b: &Placed<'_>, size: f32, out: &mut Manifold) {
    let Some(deepest) = out.deepest().filter(|c| c.distance < -PRESSED * size) else { return };
    let before = out.clone();
    let pressed = before.points().iter().filter(|point| point.contact.distance < 0.0);
    let normals = pressed.clone().map(|point| point.contact.normal);
    // The shortest move that relieves each contact by 1.
    let mut relief = Nearest::<4, ()>::new();
    let possible = normals.clone().all(|normal| relief.add(widen(normal), 1.0, ()));
    let relief = Some(narrow(relief.point)).filter(|way| possible && way.length() < 20.0);
    let radii = [a.radius(), b.radius()];
    let alike = radii[0].max(radii[1]) < 2.0 * radii[0].min(radii[1]);
    let deep = deepest.distance < -DEEP * size;
    let way = if deep && alike || relief.is_none() && (deep || alike) {
        // The least overlap of the hulls only shrinks as they move that way, so the choice does not waver.
        let axes = a.axes.columns.into_iter().chain(b.axes.columns).flat_map(|axis| [axis, -axis]);
        let ways = axes.map(|way| (a.gap_along(b, way), way));
        let own = (a.gap_along(b, deepest.normal) + PRESSED * size, deepest.normal);
        ways.fold(own, |best, next| if next.0 > best.0 { next } else { best }).1
    } else if let Some(way) = relief {
        way.normalize()
    } else {
        return;
    };
    let least_cosine = |contact: &Contact| if contact.distance < 0.0 { ALIGNED } else { -0.1 };
    out.retain(|contact| contact.normal.dot(way) > least_cosine(contact));
    for point in pressed.filter(|point| point.contact.normal.dot(way) <= ALIGNED) {
        let Contact { point_a, point_b, .. } = point.contact;
        let shared = |point: &Vec4| a.distance(*point).max(b.distance(*point)) <= 1e-4 * size;
        let inside = [point_a.midpoint(point_b), point_a, point_b].into_iter().find(shared);
        if let Some(contact) = inside.and_then(|inside| along(a, b, inside, way, size)) {
            out.merge(contact, point.id, 0.0, SPACING * size);
        }
    }
    // Contacts at a rim may have nothing behind them that way, and would hide the overlap.
    if out.deepest().is_none_or(|contact| contact.distance > -0.5 * PRESSED * size) {
        out.clone_from(&before);
    }
}

/// The contact with the normal `way` on the line through `point`, which is inside both shapes.
pub(super) fn along(
    a: &Placed<'_>,
    b: &Placed<'_>,
    point: Vec4,
    way: Vec4,
    size: f32,
) -> Option<Contact> {
    Some(Contact::between(leave(a, point, way, size)?, leave(b, point, -way, size)?, way))
}

/// Where the line from `point` along `way` leaves the solid.
fn leave(shape: &Placed<'_>, point: Vec4, way: Vec4, size: f32) -> Option<Vec4> {
    let (mut inside, mut step) = (0.0, 1e-3 * size);
    let mut depth = -shape.distance(point);
    for _ in 0..64 {
        let mut outside = inside + depth.max(step);
        depth = -shape.distance(point + way * outside);
        if depth <= 0.0 {
            for _ in 0..14 {
                let middle = f32::midpoint(inside, outside);
                let within = shape.distance(point + way * middle) < 0.0;
                *(if within { &mut inside } else { &mut outside }) = middle;
            }
            return Some(point + way * outside);
        }
        (inside, step) = (outside, 1.3 * step);
    }
    None
}
