//! Two pieces of two moving bodies: when they meet, and their patches as they will be then.
//!
//! Times are shares of the step. The search is conservative advancement: go on by the gap over the speed at which it closes.

use crate::body::Body;
use crate::contact::{Slider, Surface, collide};
use crate::solver::{Motion, Patch, Point};
use crate::{Contact, Manifold, ManifoldPoint, Placed};
use alloc::vec::Vec;
use sdf4::{Bivector, Frame, Mat4, Piece, PieceKind, Rotor, Sdf, Vec4};

/// Pieces touch when they are this share of their thickness apart, or of a decimeter if they are thicker.
const TOUCH: f32 = 1e-3;

/// The most manifolds computed in the search for the time of impact.
const IMPACT_STEPS: usize = 24;

/// The search follows the turning of bodies whose surfaces that takes farther than this share of their thickness.
/// For less, the patches of the start will do, as the solver turns them with their bodies.
const WHIRL: f32 = 0.5;

/// Normals whose difference has a smaller square are those of one patch.
const SAME_NORMAL: f32 = 1e-5;

/// A normal is that of a box's side if it is within this cosine of one.
const ON_A_SIDE: f32 = 0.9999;

/// A surface's curvature is measured over this share of the thickness.
const PROBE: f32 = 0.05;

pub(super) struct Couple<'a> {
    bodies: [&'a Body; 2],
    shapes: [&'a Placed<'a>; 2],
    pieces: [&'a Piece<'a>; 2],
    /// How far the second goes over the first, and how far each turns if that moves its surface.
    path: Vec4,
    turns: [Bivector; 2],
    /// The farthest that those turns move the surfaces.
    pub(super) sweep: f32,
    pub(super) sliders: [Slider; 2],
    /// That of the thinner.
    pub(super) thickness: f32,
}

/// The distance from a body's center of mass to the farthest of its surface that is near `other`.
pub(super) fn swing_near(body: &Body, other: &Body) -> f32 {
    let swing = body.outline.swing();
    let alike = body.outline.is_prism() == other.outline.is_prism() || body.outline.is_prism();
    if swing > other.outline.radius && alike {
        swing.min(body.center.distance(other.center) + other.outline.radius)
    } else {
        swing
    }
}

impl<'a> Couple<'a> {
    /// `moves` are those of the bodies over the step.
    #[inline]
    pub(super) fn new(
        bodies: [&'a Body; 2],
        shapes: [&'a Placed<'a>; 2],
        pieces: [&'a Piece<'a>; 2],
        moves: [Motion; 2],
        sweep: f32,
    ) -> Self {
        let slider = |side: usize| {
            let (outline, piece) = (&bodies[side].outline, pieces[side]);
            let surface = match shapes[side].whole {
                Some(_) => outline.surface,
                // Turning moves a ball that is only a part.
                None if piece.kind() == PieceKind::Ball => Surface::Convex,
                None => Surface::of(piece),
            };
            Slider { id: piece.id(), surface, thickness: outline.thickness.min(piece.thickness()) }
        };
        let turn = |side: usize| {
            if bodies[side].outline.swing() > 0.0 { moves[side].angular() } else { Bivector::ZERO }
        };
        let sliders = [slider(0), slider(1)];
        Self {
            bodies,
            shapes,
            pieces,
            path: moves[1].linear() - moves[0].linear(),
            turns: [turn(0), turn(1)],
            sweep,
            sliders,
            thickness: sliders[0].thickness.min(sliders[1].thickness),
        }
    }

    /// The less regular of the two surfaces.
    pub(super) fn surface(&self) -> Surface {
        self.sliders[0].surface.max(self.sliders[1].surface)
    }

    /// The gap at which they touch.
    pub(super) fn tolerance(&self) -> f32 {
        TOUCH * self.thickness.min(0.1)
    }

    /// The thickness of the thinner one that can be pushed.
    pub(super) fn moving_thickness(&self) -> f32 {
        let own = |side: usize| {
            if self.bodies[side].is_dynamic() { self.sliders[side].thickness } else { f32::MAX }
        };
        own(0).min(own(1))
    }

    #[inline]
    pub(super) fn whirls(&self) -> bool {
        self.sweep > WHIRL * self.moving_thickness()
    }

    /// The second body's center, less where it starts, and each body's turn, with the first center held still.
    fn frames(&self, time: f32, turning: bool) -> (Vec4, Option<[Mat4; 2]>) {
        (
            self.path * time,
            (turning && time > 0.0)
                .then(|| self.turns.map(|turn| Rotor::exp(turn * time).to_matrix())),
        )
    }

    fn pieces_at(&self, time: f32, turning: bool) -> [Piece<'a>; 2] {
        let (mut pieces, (shift, turns)) =
            (self.pieces.map(|piece| *piece), self.frames(time, turning));
        for ((piece, body), turn) in
            pieces.iter_mut().zip(self.bodies).zip(turns.into_iter().flatten())
        {
            let arm = piece.frame.position - body.center;
            piece.frame = Frame {
                axes: turn * piece.frame.axes,
                position: piece.frame.position + (turn * arm - arm),
            };
        }
        pieces[1].frame.position += shift;
        pieces
    }

    /// Replaces `manifold` by the contacts at `time` that are within `margin`.
    #[inline]
    pub(super) fn collide(
        &self,
        time: f32,
        turning: bool,
        margin: f32,
        hint: Option<Vec4>,
        manifold: &mut Manifold,
    ) {
        if time == 0.0 {
            // The shapes' fields can mend the contacts only while the pieces are in place.
            manifold.update_pieces(self.shapes, self.pieces, margin, hint);
        } else {
            let [a, b] = self.pieces_at(time, turning);
            collide(&a, &b, margin, hint, manifold);
        }
    }

    /// The fastest that the gap can close, given the normal of the deepest contact.
    pub(super) fn closing_bound(&self, normal: Vec4) -> f32 {
        let convex = self.surface() < Surface::Any;
        self.sweep + if convex { (-normal.dot(self.path)).max(0.0) } else { self.path.length() }
    }

    /// Moves the two until they are about to touch, or it is clear that they will not, and leaves the contacts there in
    /// `manifold`. Gives the time.
    ///
    /// Contacts taken at the start would do to stop a fast body, but their planes lie across paths that miss.
    #[inline]
    pub(super) fn approach(&self, margin: f32, hint: Option<Vec4>, manifold: &mut Manifold) -> f32 {
        let (length, turning, tolerance) = (self.path.length(), self.whirls(), self.tolerance());
        self.collide(0.0, turning, margin + length, hint, manifold);
        if length <= 2.0 * tolerance && !turning {
            return 0.0;
        }
        let mut time = 0.0;
        for _ in 0..IMPACT_STEPS {
            let Some(deepest) = manifold.deepest().filter(|contact| contact.distance > tolerance)
            else {
                return time;
            };
            let mut advance = f32::MAX;
            for ManifoldPoint { contact, .. } in manifold.points() {
                let mut closing = -contact.normal.dot(self.path);
                if turning {
                    let [a, b] = self.arms(*contact, self.path * time);
                    closing -= contact
                        .normal
                        .dot(self.turns[1].velocity_at(b) - self.turns[0].velocity_at(a));
                }
                if closing > 0.0 {
                    advance = advance.min(contact.distance / closing);
                }
            }
            if turning || self.surface() == Surface::Any {
                // A hollow can curve up to meet the body, or a corner swing down on it, before any of the planes does.
                let speed = length + if turning { self.sweep } else { 0.0 };
                advance = advance.min((deepest.distance + self.moving_thickness()) / speed);
            }
            // A plane that is only just out of reach would catch a body that is a little faster than foreseen.
            if time + advance > if turning { 1.0 } else { 1.25 } {
                break;
            }
            time += advance;
            self.collide(
                time,
                turning,
                margin + length * (1.0 - time).max(0.0),
                Some(deepest.normal),
                manifold,
            );
        }
        if turning && time > 0.0 {
            // The planes of a miss would sweep through what the bodies themselves pass by.
            self.collide(0.0, turning, 0.25 * self.moving_thickness(), hint, manifold);
            return 0.0;
        }
        time
    }

    /// From each center of mass to its side of a contact that was found with the second body moved by `shift`.
    #[inline]
    fn arms(&self, contact: Contact, shift: Vec4) -> [Vec4; 2] {
        [contact.point_a - self.bodies[0].center, contact.point_b - shift - self.bodies[1].center]
    }

    /// Which of the two `normal` turns with, and whether it is that of a flat side.
    fn carrier(&self, normal: Vec4) -> (usize, bool) {
        let rank = |piece: &Piece<'_>| {
            let on_a_side = match piece.kind() {
                PieceKind::HalfSpace => true,
                PieceKind::Box => piece.frame.local_vector(normal).abs().max_element() > ON_A_SIDE,
                _ => false,
            };
            (piece.kind() != PieceKind::Ball, on_a_side)
        };
        let (a, b) = (rank(self.pieces[0]), rank(self.pieces[1]));
        if b > a || b == a && self.pieces[1].size() > self.pieces[0].size() {
            (1, b.1)
        } else {
            (0, a.1)
        }
    }

    /// Adds the patches of `manifold`, which was found at `time`, as they are at the start.
    pub(super) fn add_patches(&self, manifold: &Manifold, time: f32, patches: &mut Vec<Patch>) {
        let (first, turning) = (patches.len(), self.whirls());
        let (shift, turns) = self.frames(time, turning);
        let moved = (time > 0.0).then(|| self.pieces_at(time, turning));
        let pieces = moved.as_ref().map_or(self.pieces, |[a, b]| [a, b]);
        // Each patch's normal at `time`.
        let mut normals = [Vec4::ZERO; Manifold::CAPACITY];
        for &ManifoldPoint { contact, id } in manifold.points() {
            let has_room = |(patch, normal): (&Patch, &Vec4)| {
                normal.distance_squared(contact.normal) < SAME_NORMAL
                    && usize::from(patch.len) < Patch::CAPACITY
            };
            let index =
                patches[first..].iter().zip(&normals).position(has_room).unwrap_or_else(|| {
                    normals[patches.len() - first] = contact.normal;
                    patches.push(self.empty_patch(pieces, contact));
                    patches.len() - first - 1
                });
            let patch = &mut patches[first + index];
            let [mut normal, mut shift] = [normals[index], shift];
            let mut arms = self.arms(contact, shift);
            if patch.flipped {
                (normal, shift, arms) = (-normal, -shift, [arms[1], arms[0]]);
            }
            let mut apart = normal * contact.distance - shift;
            if let Some(turns) = turns {
                let back = [0, 1].map(|side| turns[patch.side_of(side)].transpose());
                let (core, found) = (arms[1] + normal * patch.radius, arms);
                normal = back[0] * normal;
                arms = [back[0] * arms[0], back[1] * core - normal * patch.radius];
                apart += (arms[1] - found[1]) - (arms[0] - found[0]);
            }
            let gap = if time > 0.0 { normal.dot(apart) } else { contact.distance };
            if gap < contact.distance.min(0.0) || !(arms[0] + arms[1] + apart).is_finite() {
                continue;
            }
            if patch.len == 0 {
                (patch.normal, patch.arms, patch.apart) = (normal, arms, apart);
            }
            let offset = (arms[1] - patch.arms[1]).reject_from_normalized(normal);
            patch.points[usize::from(patch.len)] = Point { offset, gap, force: 0.0, id };
            patch.len += 1;
        }
        for index in (first..patches.len()).rev() {
            if patches[index].len == 0 {
                patches.swap_remove(index);
            } else {
                self.flatten(&mut patches[index]);
            }
        }
    }

    /// A 3D body is at every w, so it has no lever along w.
    #[inline]
    fn flatten(&self, patch: &mut Patch) {
        let prisms = self.bodies.map(|body| body.outline.is_prism());
        for body in (0..2).filter(|&body| prisms[body]) {
            patch.arms[patch.side_of(body)].w = 0.0;
        }
        if (0..2).all(|body| prisms[body] || !self.bodies[body].is_dynamic())
            && patch.normal.w == 0.0
        {
            patch.apart.w = 0.0;
            patch.points_mut().iter_mut().for_each(|point| point.offset.w = 0.0);
        }
    }

    /// A patch with all but its place and its points, for `contact` between `pieces`.
    #[inline]
    fn empty_patch(&self, pieces: [&Piece<'_>; 2], contact: Contact) -> Patch {
        let (carrier, on_a_side) = self.carrier(contact.normal);
        let Contact { point_b, normal, .. } =
            if carrier == 1 { contact.flipped() } else { contact };
        let (ground, rider) = (pieces[carrier], pieces[1 - carrier]);
        let radius = if self.sliders[1 - carrier].surface == Surface::Flat {
            0.0
        } else if rider.has_flat_core() {
            rider.radius()
        } else {
            (rider.center() - point_b).dot(normal).max(0.0)
        };
        let curvature = if on_a_side || self.surface() == Surface::Flat {
            0.0
        } else if ground.kind() == PieceKind::Ball && ground.is_prism() == rider.is_prism() {
            1.0 / (ground.radius() + radius)
        } else {
            let core = point_b + normal * radius;
            let [a, b] =
                [0, 1].map(|side| self.turns[side].velocity_at(core - self.bodies[side].center));
            let slide = (self.path + b - a).reject_from_normalized(normal)
                * if carrier == 1 { -1.0 } else { 1.0 };
            self.curvature(ground, core, normal, slide)
        };
        // The plane of a bar that whirls would go on flinging what has slid off its end.
        let [own, other] = [carrier, 1 - carrier].map(|side| &self.bodies[side].outline);
        let reach = if !self.whirls() || own.is_prism() && !other.is_prism() {
            f32::INFINITY
        } else {
            own.radius + other.radius - radius.min(other.radius) + 0.1 * self.thickness
        };
        let parts = self.pieces.map(Piece::part);
        Patch {
            flipped: carrier == 1,
            material: self.bodies[0]
                .material_of(parts[0])
                .combine(self.bodies[1].material_of(parts[1])),
            thickness: self.moving_thickness(),
            radius,
            curvature,
            reach,
            pieces: self.sliders,
            parts,
            ..Patch::default()
        }
    }

    /// How fast the normal of `ground` turns under a point that goes from `core` along `slide`.
    fn curvature(&self, ground: &Piece<'_>, core: Vec4, normal: Vec4, slide: Vec4) -> f32 {
        let Some(direction) = slide.try_normalize() else { return 0.0 };
        let probe = PROBE * self.thickness;
        let [here, ahead] = [core, core + direction * probe].map(|point| ground.normal(point));
        // Where another side of the piece is as near, its field says nothing of this one.
        let smooth = here.dot(normal) > 0.99 && ahead.dot(here) > 1.0 - 2.0 * PROBE * PROBE * 4.0;
        if smooth { (ahead - here).dot(direction) / probe } else { 0.0 }
    }
}
