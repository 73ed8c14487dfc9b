//! Speculative contacts of two pieces, as they will be when the two meet.

use crate::body::Body;
use crate::contact::{Surface, moved};
use crate::solver::Point;
use crate::{Contact, Manifold, ManifoldPoint, Placed};
use alloc::vec::Vec;
use sdf4::{Frame, Piece, Rotor, Vec4};

/// Contacts between flat-sided pieces are kept until the two have moved by this share of their thickness.
const FLAT_REUSE: f32 = 0.02;

/// The same for curved pieces, whose normals turn as they move.
const CURVED_REUSE: f32 = 0.0005;

/// The contacts of curved pieces that lean on each other are taken up to this share of their thickness ahead.
const MAX_LEAD: f32 = 0.5;

/// A search for the time of impact ends at this share of the thickness.
pub(super) const IMPACT_TOLERANCE: f32 = 1e-3;

/// The most manifolds computed in that search.
const IMPACT_STEPS: usize = 12;

/// A piece of each of two bodies.
pub(super) struct Couple<'a> {
    bodies: [&'a Body; 2],
    shapes: [&'a Placed<'a>; 2],
    pieces: [&'a Piece<'a>; 2],
    /// Their normal at the last step.
    hint: Option<Vec4>,
    pub(super) surfaces: [Surface; 2],
    /// That of the thinner.
    pub(super) thickness: f32,
}

impl<'a> Couple<'a> {
    #[inline]
    pub(super) fn new(
        bodies: [&'a Body; 2],
        shapes: [&'a Placed<'a>; 2],
        pieces: [&'a Piece<'a>; 2],
        hint: Option<Vec4>,
    ) -> Self {
        let surface = |side: usize| match (shapes[side].whole.is_some(), Surface::of(pieces[side]))
        {
            (true, _) => bodies[side].outline.surface,
            // Turning moves a ball that is only a part.
            (false, Surface::Ball) => Surface::Convex,
            (false, surface) => surface,
        };
        let thickness = |side: usize| bodies[side].outline.thickness.min(pieces[side].thickness());
        Self {
            bodies,
            shapes,
            pieces,
            hint,
            surfaces: [0, 1].map(surface),
            thickness: thickness(0).min(thickness(1)),
        }
    }

    /// The less regular of the two surfaces.
    pub(super) fn surface(&self) -> Surface {
        self.surfaces[0].max(self.surfaces[1])
    }

    /// How far the two may move before their contacts must be found anew.
    pub(super) fn reuse(&self) -> f32 {
        self.thickness * if self.surface() == Surface::Flat { FLAT_REUSE } else { CURVED_REUSE }
    }

    /// Lists the contacts as they will be when the two meet along `path`. Says whether that is now.
    #[inline]
    pub(super) fn meet(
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
                push(
                    points,
                    contact.normal,
                    self.arms(contact, [Vec4::ZERO, path * time]),
                    gap,
                    id,
                );
            }
        }
        time == 0.0
    }

    /// Lists the contacts of two pieces that slide or roll on each other, as they will be in the middle of a `step`.
    ///
    /// Those of its start would lag behind the motion, and pump up a ball that swings in a bowl until it flew out.
    pub(super) fn glide(
        &self,
        step: f32,
        margin: f32,
        manifold: &mut Manifold,
        points: &mut Vec<Point>,
    ) {
        let [a, b] = self.bodies;
        let swing = |body: &Body| body.spin.length() * body.outline.swing();
        let speed = a.velocity.distance(b.velocity) + swing(a) + swing(b);
        // Contacts that will last for several steps would go on leading, and keep a stack shivering.
        let lasting = speed * step < CURVED_REUSE * self.thickness;
        let lead = if lasting { 0.0 } else { (0.5 * step).min(MAX_LEAD * self.thickness / speed) };
        let mut ahead = [*self.pieces[0], *self.pieces[1]];
        for (piece, body) in ahead.iter_mut().zip(self.bodies) {
            if swing(body) * lead > 0.0 {
                let turn = Rotor::exp(body.spin * lead).to_matrix();
                let arm = piece.frame.position - body.center;
                piece.frame = Frame {
                    axes: turn * piece.frame.axes,
                    position: piece.frame.position + (turn * arm - arm),
                };
            }
            piece.frame.position += body.velocity * lead;
        }
        self.collide([&ahead[0], &ahead[1]], margin, self.hint, lead == 0.0, manifold);
        for &ManifoldPoint { contact, id } in manifold.points() {
            let arms = self.arms(contact, self.bodies.map(|body| body.velocity * lead));
            let velocity = |side: usize| {
                self.bodies[side].velocity + self.bodies[side].spin.velocity_at(arms[side])
            };
            let gap = contact.distance - contact.normal.dot(velocity(1) - velocity(0)) * lead;
            push(points, contact.normal, arms, gap.max(contact.distance.min(0.0)), id);
        }
    }

    /// The shapes' fields can mend the contacts only while the pieces are `in_place`.
    #[inline]
    fn collide(
        &self,
        pieces: [&Piece<'_>; 2],
        margin: f32,
        hint: Option<Vec4>,
        in_place: bool,
        manifold: &mut Manifold,
    ) {
        if in_place {
            manifold.update_pieces(self.shapes, pieces, margin, hint);
        } else {
            crate::contact::collide(pieces[0], pieces[1], margin, hint, manifold);
        }
    }

    /// From each center of mass to its side of a contact that was found with the bodies moved by `shifts`.
    #[inline]
    fn arms(&self, contact: Contact, shifts: [Vec4; 2]) -> [Vec4; 2] {
        [(0, contact.point_a), (1, contact.point_b)].map(|(side, point)| {
            let arm = point - shifts[side] - self.bodies[side].center;
            if self.bodies[side].outline.is_prism() { arm.with_w(0.0) } else { arm }
        })
    }

    /// Moves the second piece along `path` until they are about to touch, or it is clear that they will not, and
    /// leaves the contacts there in `manifold`. Gives the share of the path.
    ///
    /// Contacts taken at the start would do to stop a fast body, but their planes lie across paths that miss.
    #[inline]
    pub(super) fn approach(&self, path: Vec4, margin: f32, manifold: &mut Manifold) -> f32 {
        let (length, thickness) = (path.length(), self.thickness);
        self.collide(self.pieces, margin + length, self.hint, true, manifold);
        if length <= 2.0 * IMPACT_TOLERANCE * thickness {
            return 0.0;
        }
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
            if self.surface() == Surface::Any {
                // A hollow surface can curve up to meet the body before any of its planes does.
                advance = advance.min((nearest + thickness) / length);
            }
            if nearest <= IMPACT_TOLERANCE * thickness || time + advance > 1.0 {
                break;
            }
            time += advance;
            let (second, hint) = (
                moved(self.pieces[1], path * time),
                manifold.deepest().map(|contact| contact.normal),
            );
            self.collide(
                [self.pieces[0], &second],
                margin + length * (1.0 - time),
                hint,
                false,
                manifold,
            );
        }
        time
    }
}

#[inline]
fn push(points: &mut Vec<Point>, normal: Vec4, arms: [Vec4; 2], gap: f32, id: u32) {
    if (arms[0] + arms[1] + normal * gap).is_finite() {
        points.push(Point { normal, arms, gap, id, ..Point::default() });
    }
}
