//! Spreads one contact into a patch, for shapes that meet across a plane.
//!
//! Points start around the smaller shape and are let down toward the plane: again and again, each becomes the point of
//! the shape nearest to a probe far below it. On a round surface that closes in on the lowest place by a steady ratio.
//! On a flat one the point stays, but for a slide in proportion to the tilt. So the points end at the corners of a flat
//! patch, at both ends of a line, or all together, and a cylinder both stands and rolls.

use super::refine::{Goal, refine};
use super::region::starts;
use super::{Contact, Manifold, Placed};
use sdf4::Vec4;

/// A point is the deepest if it is within this part of the smaller shape's radius of being so.
pub(super) const SLACK: f32 = 2e-5;

/// Points nearer than this part of the smaller shape's radius are one.
pub(super) const SPACING: f32 = 0.01;

/// The slope above which a point slides on, and is no corner of a patch.
pub(super) const LEVEL: f32 = 0.1;

/// How far below probes are, in radii. Farther settles round shapes sooner, and lets points on flat ones slide more.
const DROP: f32 = 4.0;

/// Adds the corners of the patch that has the normal of `middle`. `b` is the smaller shape, unless `out` is empty.
pub(super) fn spread(
    a: &Placed<'_>,
    b: &Placed<'_>,
    middle: Contact,
    margin: f32,
    out: &mut Manifold,
) {
    if a.radius() < b.radius() {
        spread(b, a, middle.flipped(), margin, out);
        return out.map(Contact::flipped);
    }
    let Some(bound) = b.extent().aabb() else { return };
    let (size, normal) = (b.radius(), middle.normal);
    let up = b.local_vector(normal).abs().max_position();
    let steep = (2.0 * (margin - middle.distance) / size).clamp(0.03, 0.4);
    // From twice as far out, a corner is found even if the patch lies askew in the bound.
    let mut half = bound.size();
    let mut center = bound.center() - b.to_local(middle.point_b);
    if b.is_prism() && a.is_bounded() {
        let [high, low] = [a.reach(b.w_axis()), -a.reach(-b.w_axis())];
        (half.w, center.w) =
            (0.5 * (high - low), high.midpoint(low) - middle.point_b.dot(b.w_axis()));
    }
    for (index, axis) in b.axes.columns.into_iter().enumerate() {
        let across = axis.reject_from_normalized(normal).normalize_or_zero();
        // A ball passes this test, and so does a corner with no other corner nearly as low.
        let narrow = |slope| width(a, b, middle, across * slope) < slope * slope * half[index];
        if index == up || half[index] == 0.0 || narrow(0.03) && narrow(steep) {
            (half[index], center[index]) = (0.0, 0.0);
        }
    }
    let least = a.gap_along(b, normal) - 10.0 * SLACK * size;
    let aside = |offset: Vec4| middle.point_b + offset.reject_from_normalized(normal);
    let corners = starts(half, false)
        .map(|(id, offset)| (id, let_down(b, aside(b.axes * (center + offset)), normal, size)));
    // A ring or a disc that is falling flat is about to land on its far side, from which every point slides away.
    let opposite = aside((b.center() - middle.point_b) * 2.0);
    let far = opposite.distance(middle.point_b) > 0.5 * size && steep > 0.1;
    let far = far.then(|| b.nearest(opposite - normal * (0.5 * size), size)).flatten();
    let far = far.filter(|foot| foot.normal.dot(normal) < -0.9).map(|foot| foot.point);
    for (id, point) in corners.chain([(16, far)]) {
        let Some(point) = point else { continue };
        let contact = Contact::from_b(point, normal, (point - middle.point_a).dot(normal));
        if contact.distance > margin {
            continue;
        }
        // In the corner of a room, the foot on one wall may be a little way into the next.
        let carried = (-SPACING * size..SLACK * size).contains(&a.distance(contact.point_a))
            && contact.is_real(a, b, SPACING * size);
        let overhanging = || refine(a, b, contact, size, Goal::Corner(out));
        if let Some(contact) = if carried { Some(contact) } else { overhanging() }
            && contact.normal.dot(normal) > 0.99
            && contact.distance >= least
        {
            out.merge(contact, id, margin, SPACING * size);
        }
    }
}

/// A bound on the patch's width along `lean`, times the length of that. It is how much farther the shapes reach when
/// the normal leans each way.
fn width(a: &Placed<'_>, b: &Placed<'_>, middle: Contact, lean: Vec4) -> f32 {
    let beyond = |shape: &Placed<'_>, point: Vec4, way: Vec4| shape.reach(way) - point.dot(way);
    let side = |lean: Vec4| {
        let of_a = beyond(a, middle.point_a, lean + middle.normal);
        of_a.min(beyond(b, middle.point_b, lean - middle.normal))
    };
    side(lean) + side(-lean)
}

/// The lowest place of `shape` near `point`, or on a flat side the nearest.
pub(super) fn let_down(shape: &Placed<'_>, mut point: Vec4, up: Vec4, size: f32) -> Option<Vec4> {
    let mut last_step = f32::INFINITY;
    for _ in 0..16 {
        let foot = shape.nearest(point - up * (DROP * size), size)?;
        let step = foot.point.distance(point);
        let sliding = (step - last_step).abs() < 0.1 * last_step && step < LEVEL * DROP * size;
        (point, last_step) = (foot.point, step);
        if sliding || step < 1e-4 * size {
            break;
        }
    }
    Some(point)
}
