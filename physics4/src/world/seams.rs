//! Lets a body cross seams without a bump: those between the parts of one body, and those between bodies of any kind.

use super::bodies::Bodies;
use super::graph::{Edge, Graph};
use super::shapes::Lookup;
use crate::contact::{Footing, Surface};
use crate::{BodyKind, Placed};
use alloc::vec::Vec;

/// Loose tiles never lie quite level. Normals within this cosine of each other are not ghosts of one another.
const LEVEL: f32 = 0.9998;

/// Only the planes of so many of a piece's nearest patches hide others. On fine terrain it may have thousands.
const MAX_COVERS: usize = 12;

/// A patch, as the footing of one of its pieces on the other.
#[derive(Clone, Copy, Debug)]
struct Stance {
    footing: Footing,
    pair: u32,
    patch: usize,
    /// The tile's body, and which side of the pair that is.
    tile: u32,
    side: usize,
    /// The first of the planes that hides it.
    cover: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Seams {
    /// The dynamic bodies that have new patches, and by body whether each is among them.
    movers: Vec<u32>,
    noted: Vec<bool>,
    /// The pairs in which the seams of a dynamic body, on this side, slide over one that is not.
    undersides: Vec<(u32, usize)>,
    stances: Vec<Stance>,
    /// The stances of one piece whose planes may hide the others.
    covers: Vec<usize>,
    /// The tile and the pair of each that was hidden.
    leveled: Vec<(u32, u32)>,
}

impl Seams {
    /// Takes in that a pair has `count` new patches.
    #[inline]
    pub(super) fn note(&mut self, bodies: &Bodies, pair: u32, ends: [u32; 2], count: usize) {
        self.noted.resize(bodies.tracks.len(), false);
        for (side, index) in ends.into_iter().enumerate() {
            if !bodies[index].is_dynamic() {
                self.undersides.extend((count > 1).then_some((pair, 1 - side)));
            } else if !core::mem::replace(&mut self.noted[index as usize], true) {
                self.movers.push(index);
            }
        }
    }

    /// Levels or drops the ghosts among the patches that were noted.
    pub(super) fn hide(&mut self, bodies: &Bodies, graph: &mut Graph, shapes: Lookup<'_>) {
        while let Some((pair, side)) = self.undersides.pop() {
            self.list_stances(bodies, graph, pair, side);
            self.hide_listed(bodies, graph, shapes);
        }
        while let Some(mover) = self.movers.pop() {
            self.noted[mover as usize] = false;
            for edge in graph.edges(mover).iter().filter(|edge| edge.idle_until == Edge::BUSY) {
                self.list_stances(
                    bodies,
                    graph,
                    edge.pair,
                    usize::from(graph.pairs[edge.pair].bodies[0] == mover),
                );
            }
            self.hide_listed(bodies, graph, shapes);
        }
    }

    #[inline]
    fn list_stances(&mut self, bodies: &Bodies, graph: &Graph, pair: u32, side: usize) {
        let tile = graph.pairs[pair].bodies[side];
        for (index, patch) in graph.pairs[pair].patches.iter().enumerate() {
            let nearest = patch.nearest();
            let footing = Footing {
                normal: patch.normal_from(side),
                point: bodies[tile].center + patch.arm(side, nearest),
                gap: nearest.gap,
                part: patch.parts[side],
                slider: patch.pieces[1 - side],
            };
            self.stances.push(Stance { footing, pair, patch: index, tile, side, cover: None });
        }
    }

    /// Levels those of `stances` that others cover, and empties it.
    fn hide_listed(&mut self, bodies: &Bodies, graph: &mut Graph, shapes: Lookup<'_>) {
        if self.stances.len() < 2 {
            self.stances.clear();
            return;
        }
        let tile = |stance: &Stance| Placed::new(shapes.of(stance.tile), bodies[stance.tile].pose);
        let covers = |cover: &Stance, stance: &Stance| {
            let is_rigid = || {
                cover.tile == stance.tile
                    || [cover, stance].iter().all(|own| bodies[own.tile].kind == BodyKind::Fixed)
            };
            stance.footing.is_under(&cover.footing)
                && (stance.footing.normal.dot(cover.footing.normal) < LEVEL || is_rigid())
                && stance.footing.is_covered(&tile(stance), &cover.footing, &tile(cover))
        };
        let stances = &mut self.stances;
        stances.sort_unstable_by(|a, b| {
            let (order, seat) = (
                |own: &Stance| (own.footing.slider.id, own.footing.gap),
                |own: &Stance| (own.tile, own.patch),
            );
            order(a)
                .0
                .cmp(&order(b).0)
                .then(order(a).1.total_cmp(&order(b).1))
                .then(seat(a).cmp(&seat(b)))
        });
        for stances in stances.chunk_by_mut(|a, b| a.footing.slider.id == b.footing.slider.id) {
            self.covers.clear();
            for (index, stance) in stances.iter().enumerate() {
                let is_like =
                    |&known: &usize| stances[known].footing.normal == stance.footing.normal;
                if self.covers.len() < MAX_COVERS
                    && (stances.len() <= MAX_COVERS || !self.covers.iter().any(is_like))
                {
                    self.covers.push(index);
                }
            }
            // A plane that is itself a ghost hides nothing, so those are found first.
            for index in 0..stances.len() {
                stances[index].cover = self
                    .covers
                    .iter()
                    .map(|&cover| &stances[cover])
                    .position(|cover| covers(cover, &stances[index]));
            }
            for stance in stances.iter().filter(|stance| stance.cover.is_some()) {
                let planes = self.covers.iter().map(|&cover| &stances[cover]).enumerate();
                let mut planes = planes.filter(|(_, cover)| cover.cover.is_none());
                if let Some((_, cover)) = planes
                    .find(|&(place, cover)| Some(place) == stance.cover || covers(cover, stance))
                {
                    level(
                        bodies,
                        graph,
                        stance,
                        cover,
                        stance.footing.rise(&tile(stance), &cover.footing),
                    );
                    self.leveled.push((stance.tile, stance.pair));
                }
            }
        }
        self.leveled.sort_unstable();
        self.leveled.dedup();
        for (_, id) in self.leveled.drain(..) {
            let pair = &mut graph.pairs[id];
            pair.patches.retain(|patch| patch.len > 0);
            if pair.patches.is_empty() {
                pair.force = 0.0;
                graph.expire(id);
                graph.set_touching(bodies, id, false);
            }
        }
        stances.clear();
    }
}

/// Turns a covered patch to face as the cover does if it bears on a flat side, and else empties it. Its tile stands
/// `top` in front of the cover's plane.
fn level(bodies: &Bodies, graph: &mut Graph, stance: &Stance, cover: &Stance, top: f32) {
    let least_cosine = match stance.footing.slider.surface {
        Surface::Flat => 0.7,
        Surface::Ball => f32::INFINITY,
        Surface::Convex | Surface::Any => LEVEL,
    };
    let (plane, pair) = (cover.footing, &mut graph.pairs[stance.pair]);
    if stance.footing.normal.dot(plane.normal) < least_cosine {
        pair.patches[stance.patch].len = 0;
    } else {
        let (patch, mover) = (&mut pair.patches[stance.patch], 1 - stance.side);
        let (before, center) = (*patch, bodies[pair.bodies[mover]].center);
        patch.normal = if patch.side_of(stance.side) == 0 { plane.normal } else { -plane.normal };
        (patch.apart, patch.curvature) = (patch.normal * before.nearest().gap, 0.0);
        for point in patch.points_mut() {
            // No point of a convex piece is nearer to the plane than the cover is, whatever the noise in its normal says.
            let height = plane.normal.dot(center - plane.point + before.arm(mover, point));
            point.gap = (height - top).max(point.gap.min(plane.gap - top));
            point.offset = point.offset.reject_from_normalized(plane.normal);
        }
    }
    // It was judged by its cover, which may be gone by the next step unless they expire together.
    if stance.pair != cover.pair {
        graph.expire(stance.pair);
    }
}
