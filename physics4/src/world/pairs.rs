//! The graph of bodies whose loose bounds overlap.

use super::patches::{List, Patches};
use super::slab::Slab;
use super::{MARGIN, State};
use crate::BodyKind;
use crate::solver::{Patch, Run};
use sdf4::{Extent, Vec4};

/// How much larger than needed a moving body's bound is made, as a share of its radius.
const SLACK: f32 = 0.1;

/// For how many steps of its present velocity a bound is made.
const STEPS_AHEAD: f32 = 3.0;

/// Fewer misplaced pairs than this fit in the cache wherever they are.
const MIN_MISPLACED: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    /// A sensor comes first.
    pub(super) bodies: [u32; 2],
    /// Its place among each body's edges.
    places: [u32; 2],
    /// What is known of the pair holds until the sum of the two bodies' travel passes this.
    pub(super) expiry: f64,
    pub(super) patches: List,
    pub(super) sensor: bool,
    pub(super) touching: bool,
}

/// A pair, as one of its bodies sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) other: u32,
    pub(super) pair: u32,
    /// The pair needs no work until the two bodies' travel passes this. Most pairs are idle, and stay unread.
    pub(super) idle_until: f64,
}

/// The arrays that pairs are moved to when they are tidied.
#[derive(Clone, Debug, Default)]
pub(super) struct Spare {
    pairs: Slab<Pair>,
    patches: Patches,
}

impl State {
    /// Lays the pairs and their points out in the order of their bodies, once many are out of place. A large world
    /// would otherwise wait on memory at every pair.
    pub(super) fn tidy(&mut self) {
        if self.misplaced < MIN_MISPLACED.max(self.pairs.len().max(self.edges.len()) / 8) {
            return;
        }
        self.misplaced = 0;
        let Spare { pairs, patches } = &mut self.spare;
        for index in 0..self.edges.len() {
            for place in 0..self.edges[index].len() {
                let Edge { other, pair: old, .. } = self.edges[index][place];
                if other as usize > index {
                    let mut pair = self.pairs[old];
                    for patch in self.patches.iter(pair.patches.take()) {
                        let copy = Patch { run: Run::default(), ..self.patches.slab[patch] };
                        patches.push(
                            &mut pair.patches,
                            copy,
                            self.patches.touches[patch as usize],
                            self.patches.points_of(patch),
                        );
                    }
                    let new = pairs.insert(pair);
                    for (body, place) in pair.bodies.into_iter().zip(pair.places) {
                        self.edges[body as usize][place as usize].pair = new;
                    }
                }
            }
        }
        core::mem::swap(pairs, &mut self.pairs);
        core::mem::swap(patches, &mut self.patches);
        pairs.clear();
        patches.clear();
    }

    /// Whether the two can collide, or one can sense the other.
    pub(super) fn interact(&self, a: u32, b: u32) -> bool {
        let (first, second) = (&self.bodies[a], &self.bodies[b]);
        let either = |kind| first.kind == kind || second.kind == kind;
        let sensing = (first.sensor || second.sensor) && either(BodyKind::Kinematic);
        a != b && (either(BodyKind::Dynamic) || sensing) && first.layers.meets(second.layers)
    }

    /// A bound that will do for the body for some steps, if it moves by `shift` in each.
    pub(super) fn loose_bound(&self, index: u32, shift: Vec4, margin: f32) -> Extent {
        let body = &self.bodies[index];
        let slack = if body.kind == BodyKind::Fixed { 0.0 } else { SLACK * body.outline.radius };
        body.outline.swept(
            body.pose,
            body.center,
            shift * STEPS_AHEAD,
            0.5 * MARGIN + margin + slack,
        )
    }

    /// Gives a body another bound, and the pairs that go with it.
    pub(super) fn update_bound(&mut self, index: u32, bound: Extent) {
        self.broad.insert(index, bound);
        self.tracks[index as usize].roomy = f64::NEG_INFINITY;
        self.stamp += 1;
        for place in (0..self.edges[index as usize].len()).rev() {
            let Edge { other, pair, .. } = self.edges[index as usize][place];
            if bound.intersects(self.broad.bound(other)) {
                self.stamps[other as usize] = self.stamp;
            } else {
                self.unpair(pair);
            }
        }
        let mut found = core::mem::take(&mut self.found);
        self.broad.overlapping(bound, |other| {
            if self.stamps[other as usize] != self.stamp && self.interact(index, other) {
                found.push(other);
            }
        });
        found.drain(..).for_each(|other| self.pair(index, other));
        self.found = found;
    }

    fn pair(&mut self, a: u32, b: u32) {
        let key = |index: u32| (!self.bodies[index].sensor, index);
        let bodies = if key(a) < key(b) { [a, b] } else { [b, a] };
        let pair = self.pairs.insert(Pair {
            bodies,
            places: bodies.map(|body| self.edges[body as usize].len() as u32),
            expiry: f64::NEG_INFINITY,
            patches: None,
            sensor: self.bodies[bodies[0]].sensor,
            touching: false,
        });
        self.misplaced += 1;
        self.edges[a as usize].push(Edge { other: b, pair, idle_until: f64::NEG_INFINITY });
        self.edges[b as usize].push(Edge { other: a, pair, idle_until: f64::NEG_INFINITY });
    }

    /// Says for how long what is now known of a pair holds.
    pub(super) fn set_expiry(&mut self, id: u32, expiry: f64) {
        let pair = &mut self.pairs[id];
        pair.expiry = expiry;
        let idle_until =
            if pair.sensor || pair.patches.is_some() { f64::NEG_INFINITY } else { expiry };
        for (body, place) in pair.bodies.into_iter().zip(pair.places) {
            self.edges[body as usize][place as usize].idle_until = idle_until;
        }
    }

    /// Ends a pair, and wakes whichever of the two may have been leaning on the other.
    pub(super) fn unpair(&mut self, id: u32) {
        self.set_touching(id, false);
        let Pair { bodies, places, patches, .. } = self.pairs[id];
        self.patches.replace(&mut self.pairs[id].patches, &mut self.drafts);
        self.pairs.release(id);
        for (body, place) in bodies.into_iter().zip(places) {
            if patches.is_some() {
                self.wake(body);
            }
            let edges = &mut self.edges[body as usize];
            edges.swap_remove(place as usize);
            if let Some(moved) = edges.get(place as usize) {
                let pair = &mut self.pairs[moved.pair];
                pair.places[usize::from(pair.bodies[1] == body)] = place;
            }
        }
    }

    /// Takes in what the caller has done to the body that was last lent out.
    pub(super) fn settle_edits(&mut self) {
        let Some(index) = self.edited.take() else { return };
        if !self.bodies[index].asleep {
            self.wake(index);
        }
        if !core::mem::take(&mut self.bodies[index].displaced) {
            return;
        }
        self.update_bound(index, self.loose_bound(index, Vec4::ZERO, 0.0));
        for place in (0..self.edges[index as usize].len()).rev() {
            let Edge { other, pair, .. } = self.edges[index as usize][place];
            if self.interact(index, other) {
                self.set_expiry(pair, f64::NEG_INFINITY);
                // A fixed body is never awake to look at its own pairs.
                if self.pairs[pair].patches.is_some() || self.bodies[index].kind == BodyKind::Fixed
                {
                    self.wake(other);
                }
            } else {
                self.unpair(pair);
            }
        }
    }
}
