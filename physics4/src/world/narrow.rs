//! Finds the contacts of a pair, as they will be when the two meet.

use super::slab::Slab;
use super::{MARGIN, Shapes, State};
use crate::body::{Body, Surface};
use crate::solver::Point;
use crate::{BodyKind, Contact, Manifold, ManifoldPoint, Placed};
use alloc::vec::Vec;
use sdf4::{Extent, Pose, Sdf, Vec4};

/// Contacts between flat-sided bodies are kept until the two have moved by this share of their thickness.
const FLAT_REUSE: f32 = 0.02;

/// The same for curved bodies, whose normals turn as they move.
const CURVED_REUSE: f32 = 0.0005;

/// The contacts of curved bodies that lean on each other are taken up to this share of their thickness ahead.
const MAX_LEAD: f32 = 0.5;

/// A search for the time of impact ends at this share of the thickness.
const IMPACT_TOLERANCE: f32 = 1e-3;

/// The most manifolds computed in that search.
const IMPACT_STEPS: usize = 12;

/// Two bodies with their shapes.
pub(super) struct Couple<'a> {
    pub(super) bodies: [&'a Body; 2],
    pub(super) shapes: [&'a dyn Sdf; 2],
}

impl Couple<'_> {
    fn thickness(&self) -> f32 {
        self.bodies[0].outline.thickness.min(self.bodies[1].outline.thickness)
    }

    /// The less regular of the two surfaces.
    fn surface(&self) -> Surface {
        self.bodies[0].outline.surface.max(self.bodies[1].outline.surface)
    }

    /// Lists the contacts as they will be when the two meet along `path`. Says whether that is now.
    fn meet(
        &self,
        path: Vec4,
        margin: f32,
        manifold: &mut Manifold,
        points: &mut Vec<Point>,
    ) -> bool {
        let time = self.approach(path, margin, manifold);
        for &ManifoldPoint { contact, id } in manifold.points() {
            // The plane is where they will meet, and the gap is what lies before it now.
            let gap = contact.distance - contact.normal.dot(path) * time;
            if gap >= contact.distance.min(0.0) {
                let arms = self.arms(contact, [Vec4::ZERO, path * time]);
                points.push(Point { normal: contact.normal, arms, gap, id, ..Point::default() });
            }
        }
        time == 0.0
    }

    /// Lists the contacts of two bodies that slide or roll on each other, as they will be in the middle of a `step`.
    ///
    /// Those of its start would lag behind the motion, and pump up a ball that swings in a bowl until it flew out.
    fn glide(&self, step: f32, margin: f32, manifold: &mut Manifold, points: &mut Vec<Point>) {
        let [a, b] = self.bodies;
        let swing = |body: &Body| body.spin.length() * body.outline.swing();
        let speed = a.velocity.distance(b.velocity) + swing(a) + swing(b);
        // Contacts that will last for several steps would go on leading, and keep a stack shivering.
        let lasting = speed * step < CURVED_REUSE * self.thickness();
        let lead =
            if lasting { 0.0 } else { (0.5 * step).min(MAX_LEAD * self.thickness() / speed) };
        let ahead =
            |side: usize| Placed::new(self.shapes[side], self.bodies[side].pose_after(lead));
        manifold.update(&ahead(0), &ahead(1), margin);
        for &ManifoldPoint { contact, id } in manifold.points() {
            let arms = self.arms(contact, self.bodies.map(|body| body.velocity * lead));
            let velocity = |side: usize| {
                self.bodies[side].velocity + self.bodies[side].spin.velocity_at(arms[side])
            };
            let gap = contact.distance - contact.normal.dot(velocity(1) - velocity(0)) * lead;
            let gap = gap.max(contact.distance.min(0.0));
            points.push(Point { normal: contact.normal, arms, gap, id, ..Point::default() });
        }
    }

    /// From each center of mass to its side of a contact that was found with the bodies moved by `shifts`.
    fn arms(&self, contact: Contact, shifts: [Vec4; 2]) -> [Vec4; 2] {
        [(0, contact.point_a), (1, contact.point_b)].map(|(side, point)| {
            let arm = point - shifts[side] - self.bodies[side].center;
            if self.bodies[side].outline.is_prism() { arm.with_w(0.0) } else { arm }
        })
    }

    /// A cheap lower bound on the distance between them.
    fn clearance(&self) -> f32 {
        let [a, b] = self.bodies;
        let field = |endless: usize, other: &Body| {
            let pose = self.bodies[endless].pose;
            let shape = self.shapes[endless];
            // A 3D body is wherever along w the endless shape comes nearest.
            if matches!(other.outline.extent, Extent::Bounded(_))
                || shape.ignores_w() && pose.rotation.to_3d().is_some()
            {
                shape.distance(pose.inverse_transform_point(other.center)) - other.outline.radius
            } else {
                0.0
            }
        };
        match (a.outline.extent, b.outline.extent) {
            (Extent::Endless, _) => field(0, b),
            (_, Extent::Endless) => field(1, a),
            (Extent::Bounded(_), Extent::Bounded(_)) => {
                a.center.distance(b.center) - a.outline.radius - b.outline.radius
            }
            _ => (b.center - a.center).with_w(0.0).length() - a.outline.radius - b.outline.radius,
        }
    }

    /// Moves the second body along `path` until they are about to touch, or it is clear that they will not, and
    /// leaves the contacts there in `manifold`. Gives the share of the path.
    ///
    /// Contacts taken at the start would do to stop a fast body, but their planes lie across paths that miss.
    fn approach(&self, path: Vec4, margin: f32, manifold: &mut Manifold) -> f32 {
        let [a, b] = self.bodies;
        let first = Placed::new(self.shapes[0], a.pose);
        let second = |time: f32| {
            Placed::new(self.shapes[1], Pose { position: b.pose.position + path * time, ..b.pose })
        };
        let (length, thickness) = (path.length(), self.thickness());
        manifold.update(&first, &second(0.0), margin + length);
        if length <= 2.0 * IMPACT_TOLERANCE * thickness {
            return 0.0;
        }
        let convex = self.surface() < Surface::Any;
        let mut time = 0.0;
        for _ in 0..IMPACT_STEPS {
            let (mut nearest, mut advance) = (f32::MAX, f32::MAX);
            for ManifoldPoint { contact, .. } in manifold.points() {
                nearest = nearest.min(contact.distance);
                let closing = -contact.normal.dot(path);
                if closing > 0.0 {
                    advance = advance.min(contact.distance / closing);
                }
            }
            if !convex {
                // A hollow surface can curve up to meet the body before any of its planes does.
                advance = advance.min((nearest + thickness) / length);
            }
            if nearest <= IMPACT_TOLERANCE * thickness || time + advance > 1.0 {
                break;
            }
            time += advance;
            manifold.update(&first, &second(time), margin + length * (1.0 - time));
        }
        time
    }
}

impl State {
    fn couple<'a, 's: 'a>(
        bodies: &'a Slab<Body>,
        indices: [u32; 2],
        shapes: Shapes<'s>,
    ) -> Couple<'a> {
        Couple {
            bodies: indices.map(|index| &bodies[index]),
            shapes: indices.map(|index| shapes(index) as _),
        }
    }

    fn travel(&self, [a, b]: [u32; 2]) -> f64 {
        self.tracks[a as usize].travel + self.tracks[b as usize].travel
    }

    /// Whether the two lean on each other. A `slow` body that leans on one fixed body glides onto the others too,
    /// so that all the tiles of a floor see it at the same moment.
    fn glides(&self, id: u32, slow: bool) -> bool {
        let loaded =
            |id: u32| self.points.get(self.pairs[id].run).iter().any(|point| point.force > 0.0);
        let fixed = |index: u32| self.bodies[index].kind == BodyKind::Fixed;
        let grounded = |index: u32| {
            self.edges[index as usize].iter().any(|edge| loaded(edge.pair) && fixed(edge.other))
        };
        let [a, b] = self.pairs[id].bodies;
        loaded(id) || slow && (fixed(a) && grounded(b) || fixed(b) && grounded(a))
    }

    /// Finds a pair's contacts anew, for all that may happen in a step of `step` seconds.
    pub(super) fn refresh(&mut self, id: u32, shapes: Shapes<'_>, step: f32) {
        let indices = self.pairs[id].bodies;
        let travel = self.travel(indices);
        let couple = Self::couple(&self.bodies, indices, shapes);
        let [a, b] = couple.bodies;
        let path = (b.velocity - a.velocity) * self.horizon(step);
        let stray = |side: usize| {
            let (body, other) = (couple.bodies[side], couple.bodies[1 - side]);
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
        let (reach, clearance) = (margin + path.length(), couple.clearance());

        self.fresh.clear();
        let lasting = if clearance > reach {
            clearance - 0.5 * MARGIN
        } else {
            let lasts = if couple.surface() >= Surface::Convex
                && self.glides(id, path.length() < couple.thickness())
            {
                couple.glide(step, reach, &mut self.manifold, &mut self.fresh);
                !self.fresh.is_empty()
            } else {
                couple.meet(path, margin, &mut self.manifold, &mut self.fresh)
            };
            self.fresh.retain(|point| {
                (point.arms[0] + point.arms[1] + point.normal * point.gap).is_finite()
            });
            if !lasts {
                0.0
            } else if self.fresh.is_empty() {
                reach - 0.5 * MARGIN
            } else {
                let flat = couple.surface() == Surface::Flat;
                (couple.thickness() * if flat { FLAT_REUSE } else { CURVED_REUSE })
                    .min(0.5 * MARGIN)
            }
        };

        let pair = &mut self.pairs[id];

        if pair.run.len > 0 || !self.fresh.is_empty() {
            self.misplaced += usize::from(pair.run.len as usize != self.fresh.len());
            inherit(self.points.get(pair.run), &mut self.fresh);
            self.points.replace(&mut pair.run, &self.fresh);
            if self.fresh.is_empty() {
                self.forget(id);
            }
        }
        self.set_expiry(
            id,
            if lasting > 0.0 { travel + f64::from(lasting) } else { f64::NEG_INFINITY },
        );
    }

    /// Clears what is left of a pair whose points have gone.
    pub(super) fn forget(&mut self, id: u32) {
        let patch = &mut self.patches[id as usize];
        (patch.rolling, patch.impulse) = Default::default();
        self.set_touching(id, false);
    }

    /// Notes whether a sensor's pair overlaps now, or did on the way here.
    pub(super) fn sense(&mut self, id: u32, shapes: Shapes<'_>) {
        let indices = self.pairs[id].bodies;
        let couple = Self::couple(&self.bodies, indices, shapes);
        let [first, second] = indices
            .map(|index| self.solver.moves[self.tracks[index as usize].slot as usize].parts().0);
        let back = if self.pairs[id].touching { Vec4::ZERO } else { first - second };
        let (mut touching, mut clearance) = (false, couple.clearance());
        if clearance <= back.length() {
            let time = couple.approach(back, MARGIN, &mut self.manifold);
            let nearest = self
                .manifold
                .points()
                .iter()
                .map(|point| point.contact.distance)
                .fold(MARGIN, f32::min);
            touching = nearest <= IMPACT_TOLERANCE * couple.thickness().min(1.0);
            clearance = if time > 0.0 { 0.0 } else { nearest.abs() };
        }
        self.set_expiry(id, self.travel(indices) + f64::from(clearance.min(f32::MAX)));
        self.set_touching(id, touching);
    }
}

/// Hands each old point's forces to the new point with the same features or, failing that, to the nearest.
fn inherit(old: &[Point], new: &mut [Point]) {
    for old in old.iter().filter(|old| old.force > 0.0) {
        let distance = |new: &Point| {
            if new.id == old.id {
                -1.0
            } else {
                new.arms[0]
                    .distance_squared(old.arms[0])
                    .min(new.arms[1].distance_squared(old.arms[1]))
            }
        };
        let heirs = new.iter_mut().filter(|new| new.normal.dot(old.normal) > 0.5);
        if let Some((_, heir)) =
            heirs.map(|new| (distance(new), new)).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            heir.force += old.force;
            heir.friction += old.friction;
        }
    }
}
