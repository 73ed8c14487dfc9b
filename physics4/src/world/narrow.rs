//! The narrow phase: finds the contacts of a pair, piece by piece, and how long they will hold.

use super::couple::{Couple, IMPACT_TOLERANCE};
use super::patches::Touch;
use super::{MARGIN, Shapes, State};
use crate::body::Body;
use crate::contact::{Slider, Surface};
use crate::solver::Patch;
use crate::{BodyKind, Placed};
use core::cell::Cell;
use sdf4::{Extent, Sdf, Vec4};

/// A cheap lower bound on the distance between two bodies.
#[inline]
fn clearance([a, b]: [&Body; 2], shapes: [&dyn Sdf; 2]) -> f32 {
    let field = |endless: &Body, shape: &dyn Sdf, other: &Body| {
        // A 3D body is wherever along w the endless shape comes nearest.
        if matches!(other.outline.extent, Extent::Bounded(_))
            || shape.ignores_w() && endless.pose.rotation.to_3d().is_some()
        {
            shape.distance(endless.pose.inverse_transform_point(other.center))
                - other.outline.radius
        } else {
            0.0
        }
    };
    match (a.outline.extent, b.outline.extent) {
        (Extent::Endless, _) => field(a, shapes[0], b),
        (_, Extent::Endless) => field(b, shapes[1], a),
        (Extent::Bounded(_), Extent::Bounded(_)) => {
            a.center.distance(b.center) - a.outline.radius - b.outline.radius
        }
        _ => (b.center - a.center).with_w(0.0).length() - a.outline.radius - b.outline.radius,
    }
}

impl State {
    fn travel(&self, [a, b]: [u32; 2]) -> f64 {
        self.tracks[a as usize].travel + self.tracks[b as usize].travel
    }

    fn is_loaded(&self, id: u32) -> bool {
        let mut patches = self.patches.iter(self.pairs[id].patches);
        patches.any(|patch| self.patches.points_of(patch).iter().any(|point| point.force > 0.0))
    }

    /// Whether one of the pair is fixed, and the other leans on some fixed body.
    fn is_grounded(&self, id: u32) -> bool {
        let fixed = |index: u32| self.bodies[index].kind == BodyKind::Fixed;
        let grounded = |index: u32| {
            self.edges[index as usize]
                .iter()
                .any(|edge| fixed(edge.other) && self.is_loaded(edge.pair))
        };
        let [a, b] = self.pairs[id].bodies;
        fixed(a) && grounded(b) || fixed(b) && grounded(a)
    }

    /// Finds a pair's contacts anew, for all that may happen in a step of `step` seconds.
    pub(super) fn refresh(&mut self, id: u32, shapes: Shapes<'_>, step: f32) {
        let indices = self.pairs[id].bodies;
        let bodies @ [a, b] = indices.map(|index| &self.bodies[index]);
        let path = (b.velocity - a.velocity) * self.horizon(step);
        let stray = |side: usize| {
            let (body, other) = (bodies[side], bodies[1 - side]);
            let mut stray = self.tracks[indices[side] as usize].stray;
            if body.outline.extent == Extent::Endless {
                // Only the part of it that is near the other body matters.
                stray *= ((a.center.distance(b.center) + other.outline.radius)
                    / body.outline.radius)
                    .min(1.0);
            }
            stray
        };
        let margin = MARGIN + stray(0) + stray(1);
        let (reach, clearance) = (margin + path.length(), clearance(bodies, indices.map(shapes)));
        let lasting = if clearance > reach {
            clearance - 0.5 * MARGIN
        } else {
            self.draft(id, shapes, path, margin, step)
        };

        if self.pairs[id].patches.is_some() || !self.drafts.patches.is_empty() {
            self.misplaced += self.patches.replace(&mut self.pairs[id].patches, &mut self.drafts);
            if self.pairs[id].patches.is_none() {
                self.set_touching(id, false);
            }
        }
        self.set_expiry(
            id,
            if lasting > 0.0 {
                self.travel(indices) + f64::from(lasting)
            } else {
                f64::NEG_INFINITY
            },
        );
        self.hide_own_seams(id, shapes);
    }

    /// Drafts the contacts of a pair whose second body goes along `path`. Gives how far the two may move while they hold.
    fn draft(&mut self, id: u32, shapes: Shapes<'_>, path: Vec4, margin: f32, step: f32) -> f32 {
        let (indices, old) = (self.pairs[id].bodies, self.pairs[id].patches);
        let bodies = indices.map(|index| &self.bodies[index]);
        // `map` would copy them several times.
        let placed = [
            &Placed::new(shapes(indices[0]), bodies[0].pose),
            &Placed::new(shapes(indices[1]), bodies[1].pose),
        ];
        let curved = bodies[0].outline.surface.max(bodies[1].outline.surface) >= Surface::Convex;
        let (loaded, grounded) = (curved && self.is_loaded(id), curved && self.is_grounded(id));
        let (patches, drafts, manifold) = (&self.patches, &mut self.drafts, &mut self.manifold);
        let reach = margin + path.length();
        // What is not looked at is farther than this.
        let mut lasting =
            if placed.iter().all(|shape| shape.whole.is_some()) { reach } else { margin }
                - 0.5 * MARGIN;
        placed[0].piece_pairs(placed[1], path, &Cell::new(margin), &mut |a, b| {
            let before = patches
                .find(old, [a.id(), b.id()])
                .map_or(&[][..], |patch| patches.points_of(patch));
            let couple =
                Couple::new(bodies, placed, [a, b], before.first().map(|point| point.normal));
            // A slow body that leans on one tile glides onto the others too, so that all see it at the same moment.
            let leans = before.iter().any(|point| point.force > 0.0)
                || (loaded || grounded) && path.length() < couple.thickness;
            let start = drafts.points.len();
            let lasts = if couple.surface() >= Surface::Convex && leans {
                couple.glide(step, reach, manifold, &mut drafts.points);
                drafts.points.len() > start
            } else {
                couple.meet(path, margin, manifold, &mut drafts.points)
            };
            if !lasts {
                lasting = 0.0;
            }
            if drafts.points.len() > start {
                lasting = lasting.min(couple.reuse()).min(0.5 * MARGIN);
                let parts = [a.part(), b.part()];
                let material =
                    bodies[0].material_of(parts[0]).combine(bodies[1].material_of(parts[1]));
                let slider = |side: usize, id: u32| Slider {
                    id,
                    surface: couple.surfaces[side],
                    thickness: [a, b][side].thickness().min(bodies[side].outline.thickness),
                };
                let touch = Touch::new([slider(0, a.id()), slider(1, b.id())], parts);
                drafts.patches.push((
                    Patch { material, ..Patch::default() },
                    touch,
                    start..drafts.points.len(),
                ));
            }
        });
        lasting
    }

    /// Notes whether a sensor's pair overlaps now, or did on the way here.
    pub(super) fn sense(&mut self, id: u32, shapes: Shapes<'_>) {
        let indices = self.pairs[id].bodies;
        let bodies = indices.map(|index| &self.bodies[index]);
        let [first, second] = indices
            .map(|index| self.solver.moves[self.tracks[index as usize].slot as usize].parts().0);
        let back = if self.pairs[id].touching { Vec4::ZERO } else { first - second };
        let (mut touching, mut clearance) = (false, clearance(bodies, indices.map(shapes)));
        if clearance <= back.length() {
            let placed = [0, 1].map(|side| Placed::new(shapes(indices[side]), bodies[side].pose));
            let (manifold, mut nearest, mut earlier) = (&mut self.manifold, MARGIN, false);
            placed[0].piece_pairs(&placed[1], back, &Cell::new(MARGIN), &mut |a, b| {
                let couple = Couple::new(bodies, [&placed[0], &placed[1]], [a, b], None);
                earlier |= couple.approach(back, MARGIN, manifold) > 0.0;
                nearest =
                    manifold.deepest().map_or(nearest, |contact| contact.distance.min(nearest));
                touching |= nearest <= IMPACT_TOLERANCE * couple.thickness.min(1.0);
            });
            clearance = if earlier { 0.0 } else { nearest.abs() };
        }
        self.set_expiry(id, self.travel(indices) + f64::from(clearance.min(f32::MAX)));
        self.set_touching(id, touching);
    }
}
