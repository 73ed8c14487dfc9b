//! Two boxes, 3D or 4D: the best of 56 separating axes, then one cell clipped by another.

use super::clip::Cell;
use super::{Contact, Manifold, Placed, convex, near_origin};
use sdf4::{Mat4, Vec4};

/// A 3D box's half size in w. It rules out every axis that leans along w, and its square is still finite.
const ENDLESS: f32 = 1e15;

/// How far a corner may overhang and stay whole, as a part of the smaller box's longest half edge.
const SLOP: f32 = 1e-4;

/// The squared sine under which an edge lies along a face. Their axis would be rounding, and others stand in for it.
const ALONG: f32 = 1e-6;

/// The six planes, of which the first three are those of 3D.
const PLANES: [(usize, usize); 6] = [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)];

/// Two boxes in the frame of the first.
struct Pair {
    half_a: Vec4,
    half_b: Vec4,
    /// The second's axes.
    axes: Mat4,
    /// The second's center.
    offset: Vec4,
    slop: f32,
}

/// `half_a` and `half_b` are zero in w for a 3D box.
#[inline]
pub(super) fn collide(
    a: &Placed<'_>,
    half_a: Vec4,
    b: &Placed<'_>,
    half_b: Vec4,
    margin: f32,
    out: &mut Manifold,
) {
    // The smaller cell is the one to cut: it often needs no cut at all, and its corners keep their digits.
    let swap = match (half_a.w == 0.0, half_b.w == 0.0) {
        (true, false) => false,
        (false, true) => true,
        _ => half_b.element_sum() > half_a.element_sum(),
    };
    let (a, half_a, b, half_b) = if swap { (b, half_b, a, half_a) } else { (a, half_a, b, half_b) };
    if half_b.w > 0.0 {
        collide_in::<4>(a, half_a, b, half_b, margin, out);
    } else if a.ignores(b.w_axis()) {
        collide_in::<3>(a, half_a, b, half_b, margin, out);
    } else {
        near_origin(a, b, out, |a, b, out| convex::collide(a, b, margin, out));
    }
    if swap {
        out.map(Contact::flipped);
    }
}

/// `D` is the dimension of the second box.
fn collide_in<const D: usize>(
    a: &Placed<'_>,
    half_a: Vec4,
    b: &Placed<'_>,
    half_b: Vec4,
    margin: f32,
    out: &mut Manifold,
) {
    let inverse = a.axes.transpose();
    let offset = inverse * (b.position - a.position);
    let pair = Pair {
        half_a: if half_a.w > 0.0 { half_a } else { half_a.with_w(ENDLESS) },
        half_b,
        axes: inverse * b.axes,
        offset: if D == 3 { offset.with_w(0.0) } else { offset },
        slop: SLOP * half_b.max_element(),
    };
    let Some((normal, separation)) = pair.separating_axis::<D>(margin) else { return };
    pair.clip::<D>(a, normal, separation, margin, out);
    // Boxes that are apart may be nearest along no separating axis, as two corners are. Then no point is that near.
    let reached = separation + 1e-3 * separation.abs() + pair.slop;
    if out.points().iter().all(|point| point.contact.distance > reached) {
        out.retain(|_| false);
        let guess = a.axes * normal;
        near_origin(a, b, out, |a, b, out| {
            if let Some(nearest) = convex::deepest(a, b, guess, margin) {
                let level = a.moved(a.w_axis() * a.to_local(b.position).w * f32::from(D == 3));
                let pair = Pair { offset: level.to_local(b.position), ..pair };
                let normal = inverse * nearest.normal;
                let mut corners = Manifold::new();
                pair.clip::<D>(&level, normal, nearest.distance, margin, &mut corners);
                // Cells that meet only at their rims overlap in something flat, whose corners come more than once.
                for point in corners.points() {
                    out.merge(point.contact, point.id, margin, 8.0 * pair.slop);
                }
                out.include(nearest, margin, pair.slop);
            }
        });
    }
    out.thin(1 << (D - 1), pair.slop);
}

impl Pair {
    /// The axis along which the boxes are farthest apart, and how far. `None` if that is over `margin`.
    #[inline]
    fn separating_axis<const D: usize>(&self, margin: f32) -> Option<(Vec4, f32)> {
        let Self { half_a, half_b, axes, offset, .. } = *self;
        let inverse = axes.transpose();
        let offset_in_b = inverse * offset;
        let cells_a = offset.abs() - half_a - axes.abs() * half_b;
        let half_a = if D == 3 { half_a.with_w(0.0) } else { half_a };
        let cells_b = offset_in_b.abs() - half_b - inverse.abs() * half_a;
        let cells_b = if D == 3 { cells_b.with_w(-ENDLESS) } else { cells_b };
        let (best_a, best_b) = (cells_a.max_element(), cells_b.max_element());
        if !(best_a <= margin && best_b <= margin) {
            return None;
        }
        // An axis must win by more than rounding, or flush boxes would take another at each step.
        let bias = 0.1 * self.slop;
        let (mut normal, mut best) = if best_b > best_a + bias {
            (axes.col(cells_b.max_position()), best_b)
        } else {
            (Vec4::AXES[cells_a.max_position()], best_a)
        };
        if let Some(found) = edge_axis::<D>(axes, half_a, half_b, offset_in_b, best + bias) {
            (normal, best) = (axes * found.0, found.1);
        }
        // In 3D a face with w in it is an edge, so the other way round would give the same nine axes.
        if D == 4
            && best <= margin
            && let Some(found) = edge_axis::<D>(inverse, half_b, half_a, offset, best + bias)
        {
            (normal, best) = found;
        }
        (best <= margin).then(|| (normal * 1.0_f32.copysign(normal.dot(offset)), best))
    }

    /// Adds the corners of the overlap of the two cells that face each other, seen along `normal`.
    #[inline]
    fn clip<const D: usize>(
        &self,
        a: &Placed<'_>,
        normal: Vec4,
        least: f32,
        margin: f32,
        out: &mut Manifold,
    ) {
        const BEYOND_MARGIN: u64 = 1 << 16;
        let half = self.half_a.to_array();
        let up = normal.abs().max_position();
        let rise = normal.to_array()[up];
        let top = half[up].copysign(rise);
        // A point becomes its foot on the first's cell, with its height over that in place of the fixed coordinate.
        let shear = (Vec4::AXES[up] - normal) / rise;
        let flatten = |vector: Vec4| vector + shear * vector.to_array()[up];

        let facing = self.axes.transpose() * normal;
        let down = facing.abs().max_position();
        let (lift, edges) = cell_of(self.axes, self.half_b, down, -facing.to_array()[down]);
        let center = flatten(self.offset - Vec4::AXES[up] * top + lift);
        let mut cell = Cell::<32>::new();
        for_corners::<D>(center, edges.map(flatten), |point, planes| {
            cell.push(point.to_array(), planes);
        });
        // Most contacts are a corner or two. Cutting at the margin first leaves little for the sides to cut.
        cell.cut(BEYOND_MARGIN, 0.0, |point| point[up] - margin);
        for side in (0..D).filter(|&side| side != up) {
            cell.cut(0x100 << side, self.slop, |point| point[side] - half[side]);
            cell.cut(0x1000 << side, self.slop, |point| -point[side] - half[side]);
        }

        let cells = up << 4 | usize::from(rise < 0.0) << 3 | down << 1;
        let cells = (cells as u32 | u32::from(facing.to_array()[down] < 0.0)) << 16;
        let normal = a.axes * normal;
        let base = a.position + a.axes.col(up) * top;
        let mut spans = a.axes;
        spans.columns[up] = Vec4::ZERO;
        for (point, planes) in cell.corners().filter(|(_, planes)| planes & BEYOND_MARGIN == 0) {
            // A corner that the slop spared can be lower than the boxes really go.
            let distance = point[up].max(least);
            let contact = Contact::from_a(base + spans * Vec4::from(point), normal, distance);
            out.push(contact, cells | planes as u32, margin);
        }
    }
}

/// The best axis across an edge of box p and a face of box q, in q's frame, if it parts them by more than `least`.
///
/// `axes` are q's, in p's frame, and `offset` joins the centers, in q's frame. With l and m the two axes of q that the
/// face lacks, the axis for edge i is `axes[m][i]` l − `axes[l][i]` m. The four edges take one lane each.
#[inline(always)]
fn edge_axis<const D: usize>(
    axes: Mat4,
    half_p: Vec4,
    half_q: Vec4,
    offset: Vec4,
    least: f32,
) -> Option<(Vec4, f32)> {
    let next = |v: Vec4| Vec4::new(v.y, v.z, v.w, v.x);
    let across = |v: Vec4| Vec4::new(v.z, v.w, v.x, v.y);
    let previous = |v: Vec4| Vec4::new(v.w, v.x, v.y, v.z);
    let (half_q, offset) = (half_q.to_array(), offset.to_array());
    // Each is a separation times its own magnitude, which orders them with no square root.
    let mut scores = [Vec4::splat(f32::NEG_INFINITY); 6];
    for (score, &(l, m)) in scores.iter_mut().zip(&PLANES[..3 * (D - 2)]) {
        let (u, v) = (axes.col(l), axes.col(m));
        let near = (v * next(u) - u * next(v)).abs();
        let far = (v * across(u) - u * across(v)).abs();
        let radius_p = near * next(half_p) + far * across(half_p) + previous(near * half_p);
        let radius_q = v.abs() * half_q[l] + u.abs() * half_q[m];
        let apart = (v * offset[l] - u * offset[m]).abs() - radius_p - radius_q;
        let squared = u * u + v * v;
        let penalty = squared.map(|squared| if squared > ALONG { 0.0 } else { f32::INFINITY });
        *score = apart * apart.abs() / squared.max(Vec4::splat(ALONG)) - penalty;
    }
    let best = scores.iter().fold(scores[0], |best, &score| best.max(score)).max_element();
    if best <= least * least.abs() {
        return None;
    }
    let plane = scores.iter().position(|score| score.max_element() == best)?;
    let ((l, m), edge) = (PLANES[plane], scores[plane].max_position());
    let entry = |column: usize| axes.col(column).to_array()[edge];
    let normal = Vec4::AXES[l] * entry(m) - Vec4::AXES[m] * entry(l);
    Some((normal / normal.length(), libm::sqrtf(best.abs()).copysign(best)))
}

/// The center of a box's cell on the side of `sign` along `axis`, and its half edges. The one along w comes last.
#[inline]
pub(super) fn cell_of(axes: Mat4, half: Vec4, axis: usize, sign: f32) -> (Vec4, [Vec4; 3]) {
    let half = half.to_array();
    let edge = |index: usize| axes.col(index) * half[index];
    let others = [0, 1, 2].map(|index| edge(index + usize::from(index >= axis)));
    (edge(axis) * 1.0_f32.copysign(sign), others)
}

/// Visits the corners of a cell of a `D`-dimensional box, each with the bits of the three faces that it lies on.
#[inline(always)]
pub(super) fn for_corners<const D: usize>(
    center: Vec4,
    [x, y, z]: [Vec4; 3],
    mut visit: impl FnMut(Vec4, u64),
) {
    let layers = if D == 3 { &[(center, 16)][..] } else { &[(center - z, 16), (center + z, 32)] };
    for &(middle, plane) in layers {
        visit(middle - y - x, plane | 4 | 1);
        visit(middle - y + x, plane | 4 | 2);
        visit(middle + y - x, plane | 8 | 1);
        visit(middle + y + x, plane | 8 | 2);
    }
}
