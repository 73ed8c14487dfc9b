//! A half-space against any shape but a ball.

use super::boxes::{cell_of, for_corners};
use super::placed::{Kind, PARALLEL};
use super::refine::{Goal, refine};
use super::spread::{SLACK, let_down, spread};
use super::{Contact, Manifold, Placed, convex, near_origin, patch_corners, search};
use sdf4::Vec4;

#[inline]
pub(super) fn collide(
    a: &Placed<'_>,
    local_normal: Vec4,
    b: &Placed<'_>,
    margin: f32,
    out: &mut Manifold,
) {
    let normal = a.axes * local_normal;
    if b.is_prism() && normal.dot(b.w_axis()).abs() > PARALLEL {
        return;
    }
    match b.kind() {
        Kind::HalfSpace(other) => {
            if (normal + b.axes * other).length() <= PARALLEL {
                out.push(over(a, normal, b.position), 0, margin);
            }
        }
        Kind::Box(half) => with_box(a, normal, b, half, margin, out),
        _ => near_origin(a, b, out, |a, b, out| with_shape(a, normal, b, margin, out)),
    }
}

/// The contact of a point of the other shape.
#[inline]
fn over(plane: &Placed<'_>, normal: Vec4, point: Vec4) -> Contact {
    Contact::from_b(point, normal, (point - plane.position).dot(normal))
}

fn with_box(
    a: &Placed<'_>,
    normal: Vec4,
    b: &Placed<'_>,
    half: Vec4,
    margin: f32,
    out: &mut Manifold,
) {
    let facing = b.local_vector(normal);
    let height = (b.position - a.position).dot(normal);
    if height - facing.abs().dot(half) > margin {
        return;
    }
    let down = facing.abs().max_position();
    let (center, edges) = cell_of(b.axes, half, down, -facing.to_array()[down]);
    let visit = |corner: Vec4, _| {
        let distance = height + corner.dot(normal);
        if distance <= margin {
            // A vertex keeps its number when the box tips onto another cell.
            let local = b.local_vector(corner).to_array();
            let id = (0..3 + usize::from(half.w > 0.0)).map(|i| u32::from(local[i] > 0.0) << i);
            out.push(Contact::from_b(b.position + corner, normal, distance), id.sum(), margin);
        }
    };
    if half.w > 0.0 {
        for_corners::<4>(center, edges, visit);
    } else {
        for_corners::<3>(center, edges, visit);
    }
}

fn with_shape(a: &Placed<'_>, normal: Vec4, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    let bound = -b.reach(-normal) - a.position.dot(normal);
    if bound > margin {
        return;
    }
    let Kind::Field = b.kind() else {
        return convex::patch(a, b, over(a, normal, b.support(-normal, 0.0)), margin, out);
    };
    // The point nearest to somewhere far below is nearly the lowest, whichever lobe of the shape it is on.
    let size = b.radius();
    let lowest = size.is_finite().then(|| b.nearest(b.center() - normal * (256.0 * size), size));
    let lowest = lowest.flatten().and_then(|foot| let_down(b, foot.point, normal, size));
    let Some(lowest) = lowest.map(|point| over(a, normal, point)) else {
        return search::collide(a, b, margin, out);
    };
    spread(a, b, lowest, margin, out);
    out.thin(patch_corners(a, b), SLACK * size);
    let mut best = out.deepest().filter(|best| best.distance < lowest.distance).unwrap_or(lowest);
    if best.distance > bound + SLACK * size {
        best = refine(a, b, best, size, Goal::Deepest).unwrap_or(best);
    }
    out.include(over(a, normal, best.point_b), margin, SLACK * size);
}
