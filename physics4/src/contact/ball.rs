//! A ball against any shape: the surface nearest to its center.

use super::placed::Kind;
use super::surface::Foot;
use super::{Contact, Manifold, Placed, convex, escape, near_origin, search};
use sdf4::Vec4;

/// How far to look for further walls at most, in radii.
const HORIZON: f32 = 64.0;

/// The most samples in each direction of that look.
const SAMPLES: f32 = 32.0;

/// Two balls, of which either may be 3D.
#[inline]
pub(super) fn with_ball(
    a: &Placed<'_>,
    radius_a: f32,
    b: &Placed<'_>,
    radius_b: f32,
    margin: f32,
    out: &mut Manifold,
) {
    let (mut from, mut offset) = (a.position, b.position - a.position);
    // Coincident centers favor no direction: choose up.
    let mut up = Vec4::Y;
    if a.is_prism() {
        if b.is_prism() && !b.ignores(a.w_axis()) {
            return near_origin(a, b, out, |a, b, out| convex::collide(a, b, margin, out));
        }
        from += a.w_axis() * offset.dot(a.w_axis());
        (offset, up) = (offset.reject_from_normalized(a.w_axis()), across(a.w_axis()));
    } else if b.is_prism() {
        (offset, up) = (offset.reject_from_normalized(b.w_axis()), across(b.w_axis()));
    }
    let apart = offset.length();
    let distance = apart - radius_a - radius_b;
    if distance <= margin {
        let normal = if apart > 1e-6 * radius_a { offset / apart } else { up };
        out.push(Contact::from_a(from + normal * radius_a, normal, distance), 0, margin);
    }
}

/// Up, as near as it can be at right angles to `axis`.
fn across(axis: Vec4) -> Vec4 {
    if axis.y.abs() < 0.9 { Vec4::Y } else { Vec4::X }.reject_from_normalized(axis).normalize()
}

#[inline]
pub(super) fn with_shape(
    a: &Placed<'_>,
    radius: f32,
    b: &Placed<'_>,
    margin: f32,
    out: &mut Manifold,
) {
    let center = a.position;
    if let Kind::HalfSpace(normal) = b.kind() {
        let normal = -(b.axes * normal);
        let distance = (b.position - center).dot(normal) - radius;
        out.push(Contact::from_a(center + normal * radius, normal, distance), 0, margin);
    } else if b.distance(center) - radius <= margin {
        let near = b.moved(-center);
        let Some(nearest) = near.nearest(Vec4::ZERO, radius) else {
            return near_origin(a, b, out, |a, b, out| search::collide(a, b, margin, out));
        };
        out.push(touch(radius, nearest), 0, margin);
        if let Kind::Field = b.kind() {
            find_walls(radius, &near, nearest, margin, out);
            escape::align(&a.moved(-center), &near, 2.0 * radius, out);
        }
        out.map(|contact| contact.moved(center));
    }
}

/// The contact of a ball at the origin with the surface at `foot`.
fn touch(radius: f32, foot: Foot) -> Contact {
    Contact::between(foot.normal * -radius, foot.point, -foot.normal)
}

/// Adds the other places where the surface comes near a ball at the origin, as in a corner or a groove.
///
/// Along the nearest surface and away from it, the field falls only where there is another.
fn find_walls(radius: f32, b: &Placed<'_>, nearest: Foot, margin: f32, out: &mut Manifold) {
    let bound = b.distance(Vec4::ZERO);
    if bound <= 0.0 {
        return;
    }
    let (clear, up) = (nearest.point.length(), nearest.normal);
    // A wall leans by at most the cosine 1/√3 from one of the six directions.
    let range = (1.75 * (radius + margin)).min(HORIZON * radius + 2.0 * bound);
    let [x, y, z] = up.any_orthonormal_triple();
    for (id, direction) in (1..).zip([x, -x, y, -y, z, -z, up]) {
        let (mut along, mut value) = (0.0, bound);
        let mut lowest = (0.98 * clear, None);
        while along < range && value > 0.3 * bound {
            along += (0.5 * value).max(range / SAMPLES);
            value = b.distance(direction * along);
            if value < lowest.0 {
                lowest = (value, Some(direction * along));
            }
        }
        let start = lowest.1.and_then(|probe| b.nearest(probe, radius));
        if let Some(foot) = start.and_then(|foot| face_center(b, foot, clear, radius)) {
            let contact = touch(radius, foot);
            if out.points().iter().all(|old| old.contact.normal.dot(contact.normal) < 0.9995) {
                out.push(contact, id, margin);
            }
        }
    }
}

/// Slides `foot` over its own wall to where that is nearest to the origin. `None` if it does not come to rest.
///
/// `clear` is the distance of the nearest wall of all.
fn face_center(b: &Placed<'_>, mut foot: Foot, clear: f32, radius: f32) -> Option<Foot> {
    // The wall's own normal leads straight to the answer if it is flat.
    let mut normal = foot.normal;
    for _ in 0..12 {
        let apart = -foot.point.dot(normal);
        // Looking from a little way toward this wall keeps the others from being nearer.
        foot = b.nearest(normal * (0.8 * clear.min(apart) - apart), radius)?;
        normal = (-foot.point).try_normalize()?;
        if normal.distance(foot.normal) < 1e-4 {
            break;
        }
    }
    (normal.distance(foot.normal) < 0.02).then_some(Foot { normal, ..foot })
}
