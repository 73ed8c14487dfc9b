//! Lets a pair of points down onto two surfaces, until they face each other.
//!
//! Each point in turn becomes the nearest to a probe, which stands over the other point, well clear of the surface.
//! On a round surface that closes in on the lowest place by a steady ratio. On a flat one the point stays where it
//! was put, but for a slide in proportion to the tilt. So points that start far out end at the corners of a flat patch,
//! at both ends of a line, or all together at a single point, and a cylinder both stands and rolls.

use super::placed::Kind;
use super::{Contact, Manifold, Placed, shared_axis};
use sdf4::Vec4;

/// A point is the deepest if it is within this part of the smaller shape's radius of being so.
pub(super) const SLACK: f32 = 2e-5;

/// Points nearer than this part of the smaller shape's radius are one.
pub(super) const SPACING: f32 = 0.01;

/// The angle between the two surfaces above which a point is on a slope, and no corner of a patch.
pub(super) const LEVEL: f32 = 0.1;

/// How high probes stand, in radii. Higher settles round shapes sooner, and lets points on flat ones slide farther.
const LIFT: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// A corner of the patch that has the given normal.
    Corner,
    /// A corner of a patch, and its normal.
    Site,
    /// The lowest place nearby, and its normal, however far the points must slide.
    Deepest,
}

pub(super) struct Settled {
    pub(super) contact: Contact,
    /// The angle that is left between the two surfaces.
    pub(super) tilt: f32,
}

/// `size` is the smaller shape's radius. `None` if the surfaces near `start` do not face each other.
pub(super) fn settle(
    a: &Placed<'_>,
    b: &Placed<'_>,
    start: Contact,
    size: f32,
    goal: Goal,
) -> Option<Settled> {
    let on_plane = matches!(a.kind(), Kind::HalfSpace(_));
    let steer = goal != Goal::Corner && !on_plane;
    let mut lift = (LIFT * size).max(start.distance);
    if steer {
        lift = headroom(a, start.point_a, start.normal, lift);
        lift = headroom(b, start.point_b, -start.normal, lift);
    }
    let mut settled = None;
    let (mut contact, mut last_step) = (start, f32::INFINITY);
    for _ in 0..if goal == Goal::Deepest { 32 } else { 12 } {
        let Some(Settled { contact: mut next, tilt }) = round(a, b, contact, lift, size) else {
            break;
        };
        let slip = next.slip();
        if steer {
            // Probes that pass each other show which way the normal is off.
            let normal = (next.normal * lift.max(next.distance) + slip).normalize_or(next.normal);
            next = Contact::between(next.point_a, next.point_b, normal);
        }
        let step = next.point_b.distance(contact.point_b);
        let sliding = goal != Goal::Deepest && (step - last_step).abs() < 0.1 * last_step;
        let still = step < 1e-5 * size && (!steer || slip.length() < 1e-5 * size);
        settled = Some(Settled { contact: next, tilt });
        if sliding || still {
            break;
        }
        (contact, last_step) = (next, step);
    }
    let Settled { mut contact, tilt } = settled?;
    if on_plane {
        let height = (contact.point_b - a.position).dot(contact.normal);
        contact = Contact::from_b(contact.point_b, contact.normal, height);
    } else if contact.slip().length() > 1e-5 * size {
        // High probes leave the points of tilted surfaces askew. Low ones bring them into line.
        contact = round(a, b, contact, lift / 256.0, size).map_or(contact, |low| low.contact);
    }
    Some(Settled { contact, tilt })
}

/// Moves each point once.
fn round(a: &Placed<'_>, b: &Placed<'_>, from: Contact, lift: f32, size: f32) -> Option<Settled> {
    let normal = from.normal;
    let on_a = a.nearest(from.point_b + normal * (lift - from.distance), size)?;
    let distance = (from.point_b - on_a.point).dot(normal);
    let on_b = b.nearest(on_a.point - normal * (lift - distance), size)?;
    // A foot that faces another way is on another wall of a hollow.
    (on_a.normal.dot(normal) > 0.7 && on_b.normal.dot(normal) < -0.7).then(|| Settled {
        contact: Contact::between(on_a.point, on_b.point, normal),
        tilt: (on_a.normal + on_b.normal).length(),
    })
}

/// How high a probe can stand over `point`, up to `most`, before another part of the shape comes near it.
///
/// In a bowl this is under half the radius, beyond which the steering would overshoot.
fn headroom(shape: &Placed<'_>, point: Vec4, normal: Vec4, most: f32) -> f32 {
    if !matches!(shape.kind(), Kind::Field) {
        return most;
    }
    let mut lift = most / 256.0;
    // The field is compared with itself nearer in, since a bound may be any part of the distance.
    let mut below = shape.distance(point + normal * (3.0 * lift));
    while lift < most {
        let above = shape.distance(point + normal * (6.0 * lift));
        if above < 1.2 * below {
            break;
        }
        (lift, below) = (2.0 * lift, above);
    }
    lift
}

/// Adds the corners of the patch that has the normal of `middle`, and lies about as deep.
pub(super) fn spread(
    a: &Placed<'_>,
    b: &Placed<'_>,
    middle: Contact,
    margin: f32,
    out: &mut Manifold,
) {
    // A prism is longer than any bounded shape.
    let length = |shape: &Placed<'_>| (shape.is_prism(), shape.radius());
    let small = if length(a) < length(b) && a.radius().is_finite() { a } else { b };
    let Some(bound) = small.extent().aabb() else { return };
    let size = a.radius().min(b.radius());
    let up = small.local_vector(middle.normal).abs().max_position();
    let mut half = bound.half_size();
    half[up] = 0.0;
    let center = (small.center() - middle.point_a).reject_from_normalized(middle.normal);
    let center = shared_axis(a, b).map_or(center, |axis| center.reject_from_normalized(axis));
    let sides = matches!(b.kind(), Kind::Field);
    for (id, offset) in super::region::starts(half, sides) {
        // From twice as far out, a corner is found even if the patch lies askew in the bound.
        let offset = (small.axes * offset * 2.0).reject_from_normalized(middle.normal);
        let start = middle.moved(center + offset);
        let lifted = size.max(0.5 * (center + offset).length());
        if let Some(Settled { contact, tilt }) = settle(a, b, start, lifted, Goal::Corner)
            && tilt < LEVEL
            && contact.slip().length() < SPACING * size
        {
            out.merge(contact, id, margin, SPACING * size);
        }
    }
}
