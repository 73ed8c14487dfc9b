//! Lets a body cross the seams between abutting fixed bodies without a bump.
//!
//! Coming up to a seam, a body finds a contact with the edge of the next tile, whose normal leans against the
//! motion. But that tile lies wholly behind the plane of the body's contact with this one, and whatever keeps
//! in front of that plane cannot touch it.

use super::{Shapes, State};
use crate::body::Surface;
use crate::solver::Point;
use sdf4::Vec4;

/// A tile may stand this far proud of its neighbor's plane and still count as flush, in meters.
const FLUSH: f32 = 1e-3;

/// Normals that differ by less than this are the same.
const SAME_NORMAL: f32 = 1e-4;

/// A dynamic body's deepest contact with a fixed one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pair: u32,
    fixed: u32,
    /// Which side of the pair the fixed body is.
    side: usize,
    /// Out of the fixed body.
    normal: Vec4,
    /// On the fixed body.
    point: Vec4,
    gap: f32,
    covered: bool,
}

impl State {
    /// Mends the contacts of a dynamic body with the fixed bodies in `pairs`.
    pub(super) fn hide_seams(&mut self, mover: u32, shapes: Shapes<'_>) {
        let mut footings = core::mem::take(&mut self.footings);
        footings.clear();
        for &pair in &self.fixed_pairs {
            let side = usize::from(self.pairs[pair].bodies[0] == mover);
            let fixed = self.pairs[pair].bodies[side];
            let deepest =
                self.points.get(self.pairs[pair].run).iter().min_by(|a, b| a.gap.total_cmp(&b.gap));
            footings.extend(deepest.map(|&Point { normal, arms, gap, .. }| {
                let (normal, point) = (
                    if side == 0 { normal } else { -normal },
                    self.bodies[fixed].center + arms[side],
                );
                Footing { pair, fixed, side, normal, point, gap, covered: false }
            }));
        }
        // A plane that is itself an artifact of a seam hides nothing, so those are found first.
        for index in 0..footings.len() {
            footings[index].covered =
                footings.iter().any(|cover| self.covers(cover, &footings[index], mover, shapes));
        }
        for footing in footings.iter().filter(|footing| footing.covered) {
            if let Some(cover) = footings
                .iter()
                .find(|cover| !cover.covered && self.covers(cover, footing, mover, shapes))
            {
                self.level(footing, cover, mover, shapes);
            }
        }
        self.footings = footings;
    }

    /// How far a fixed body stands in front of a footing's plane.
    fn rise(&self, fixed: u32, plane: &Footing, shapes: Shapes<'_>) -> f32 {
        let body = &self.bodies[fixed];
        if body.outline.extent.aabb().is_none() {
            return f32::INFINITY;
        }
        let flat = body.outline.is_prism() && plane.normal.w.abs() < SAME_NORMAL;
        let normal = if flat { plane.normal.with_w(0.0) } else { plane.normal };
        shapes(fixed).reach(body.pose.inverse_transform_vector(normal), 0.0)
            + normal.dot(body.pose.position - plane.point)
    }

    fn covers(&self, cover: &Footing, footing: &Footing, mover: u32, shapes: Shapes<'_>) -> bool {
        let outline = &self.bodies[mover].outline;
        let flush = FLUSH.min(0.02 * outline.thickness);
        let height = cover.normal.dot(footing.point - cover.point);
        if height > flush
            || cover.normal.distance_squared(footing.normal) < SAME_NORMAL * SAME_NORMAL
        {
            return false;
        }
        // A body that is not convex can reach behind the plane, as a table's leg does over a ledge.
        if outline.surface == Surface::Any && height < cover.gap.min(0.0) - flush {
            return false;
        }
        let rise = self.rise(footing.fixed, cover, shapes);
        // The normals of curved shapes come from a search, whose noise must not decide which of two is the true one.
        let noise = if outline.surface >= Surface::Convex { 0.25 * flush } else { 0.0 };
        rise <= flush && rise + noise < self.rise(cover.fixed, footing, shapes)
    }

    /// Turns a covered pair's points to face as the cover does if they bear on a flat side, and else drops them.
    fn level(&mut self, footing: &Footing, cover: &Footing, mover: u32, shapes: Shapes<'_>) {
        let least_cosine = match self.bodies[mover].outline.surface {
            Surface::Flat => 0.7,
            Surface::Ball => f32::INFINITY,
            Surface::Convex | Surface::Any => 0.9998,
        };
        let top = self.rise(footing.fixed, cover, shapes);

        // It was judged by its cover, which may be gone by the next step.
        self.set_expiry(footing.pair, f64::NEG_INFINITY);
        let pair = &mut self.pairs[footing.pair];
        if footing.normal.dot(cover.normal) < least_cosine {
            self.points.replace(&mut pair.run, &[]);
            return self.forget(footing.pair);
        }
        for point in self.points.get_mut(pair.run) {
            point.normal = if footing.side == 0 { cover.normal } else { -cover.normal };
            point.gap = cover
                .normal
                .dot(self.bodies[mover].center - cover.point + point.arms[1 - footing.side])
                - top;
        }
    }
}
