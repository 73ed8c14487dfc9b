//! One step, from finding pairs to putting islands to sleep.

use super::pairs::Edge;
use super::{MARGIN, Shapes, State};
use crate::BodyKind;
use crate::body::capped;
use crate::solver::{Contacts, Link};
use sdf4::Vec4;

/// How far a body has gone, and is about to go. Pairs are looked at again only when this calls for it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    /// The length of the path of whichever point of its surface has moved most, or more.
    pub(super) travel: f64,
    /// What `travel` should be after this step.
    pub(super) foreseen: f64,
    /// Until `travel` passes this, it stays well within its bound.
    pub(super) roomy: f64,
    /// How far forces and turning may take it from a straight path in this step.
    pub(super) stray: f32,
    /// Its place among the awake bodies, from 1, or 0.
    pub(super) slot: u32,
}

impl State {
    pub(super) fn step(&mut self, time: f32, shapes: Shapes<'_>) {
        self.settle_edits();
        if !self.awake.is_empty() {
            let substep = time / self.substeps as f32;
            self.predict_bounds(self.horizon(time));
            self.tidy();
            self.collide(shapes, time);
            let awake = self.awake.iter().map(|&index| &self.bodies[index]);
            let contacts = Contacts {
                links: &self.links,
                patches: self.patches.slab.as_mut_slice(),
                points: &mut self.patches.points,
            };
            self.solver.solve(awake, contacts, self.gravity, (self.substeps, substep));
            self.guard(shapes);
            self.advance(time);
            self.report_contacts();
            for index in 0..self.sensor_pairs.len() {
                let id = self.sensor_pairs[index];
                let [a, b] = self.pairs[id].bodies.map(|body| self.tracks[body as usize].travel);
                if a + b >= self.pairs[id].expiry {
                    self.sense(id, shapes);
                }
            }
            self.update_sleep(time);
            self.follow_strays();
        }
        self.events.clear();
        self.events.append(&mut self.pending);
    }

    /// How far a step must look ahead: the solver ends by stopping what would meet in the substep after.
    pub(super) fn horizon(&self, step: f32) -> f32 {
        step + step / self.substeps as f32
    }

    /// Bounds where each awake body may go within `horizon` seconds.
    fn predict_bounds(&mut self, horizon: f32) {
        let mut place = 0;
        while let Some(&index) = self.awake.get(place) {
            place += 1;
            let (body, track) = (&self.bodies[index], &mut self.tracks[index as usize]);
            let shift = body.velocity * horizon;
            let fall = 0.5
                * horizon
                * Vec4::from(capped((body.acceleration(self.gravity) * horizon).into())).length();
            let swing = (body.spin.length() * horizon).min(2.0) * body.outline.swing();
            // The margin has room for a step of ordinary gravity, which a resting body never really falls.
            let stray = swing + (fall - 0.25 * MARGIN).max(0.0);
            (track.stray, track.foreseen) =
                (stray, track.travel + f64::from(shift.length() + stray));
            if track.foreseen < track.roomy {
                continue;
            }
            let room = self.broad.room(
                index,
                body.outline.swept(body.pose, body.center, shift, 0.5 * MARGIN + stray),
            );
            track.roomy = track.travel + f64::from(room);
            if room < 0.0 {
                self.update_bound(index, self.loose_bound(index, shift, stray));
            }
        }
    }

    /// Brings the awake bodies' contacts up to date and lists them. What they reach wakes, and is gone through too.
    fn collide(&mut self, shapes: Shapes<'_>, step: f32) {
        self.links.clear();
        self.sensor_pairs.clear();
        let mut slot = 0;
        while let Some(&index) = self.awake.get(slot as usize) {
            slot += 1;
            let foreseen = self.tracks[index as usize].foreseen;
            let mut refreshed = false;
            self.fixed_pairs.clear();
            for place in 0..self.sift_edges(index, slot) {
                let Edge { other, pair: id, .. } = self.sifted[place];
                let (track, pair) = (self.tracks[other as usize], &self.pairs[id]);
                if pair.sensor {
                    self.sensor_pairs.push(id);
                    continue;
                }
                let stale = foreseen + track.foreseen > pair.expiry;
                if stale {
                    self.refresh(id, shapes, step);
                }
                if self.pairs[id].patches.is_none() {
                    continue;
                }
                if track.slot == 0 {
                    match self.bodies[other].kind {
                        BodyKind::Dynamic => self.wake(other),
                        BodyKind::Kinematic => {}
                        BodyKind::Fixed => {
                            self.fixed_pairs.push(id);
                            refreshed |= stale;
                            continue;
                        }
                    }
                }
                self.link(id);
            }
            let tiles = || {
                self.fixed_pairs.iter().flat_map(|&id| self.patches.iter(self.pairs[id].patches))
            };
            if refreshed && tiles().nth(1).is_some() {
                self.hide_fixed_seams(index, shapes);
            }
            for place in 0..self.fixed_pairs.len() {
                self.link(self.fixed_pairs[place]);
            }
        }
    }

    /// Copies to the start of `sifted`, and counts, those of a body's edges that need work and that no body
    /// before it has seen to. There is no pattern in which they are, so this does not branch.
    #[inline]
    fn sift_edges(&mut self, index: u32, slot: u32) -> usize {
        let (edges, foreseen) = (&self.edges[index as usize], self.tracks[index as usize].foreseen);
        if self.sifted.len() < edges.len() {
            self.sifted.resize(edges.capacity(), edges[0]);
        }
        let mut count = 0;
        for &edge in edges {
            let track = &self.tracks[edge.other as usize];
            let busy = foreseen + track.foreseen > edge.idle_until;
            self.sifted[count] = edge;
            count += usize::from(busy & (track.slot.wrapping_sub(1) >= slot));
        }
        count
    }

    #[inline]
    fn link(&mut self, id: u32) {
        let pair = &self.pairs[id];
        let (slots, mut next) =
            (pair.bodies.map(|body| self.tracks[body as usize].slot), pair.patches);
        while let Some(patch) = next {
            let run = self.patches.slab[patch].run;
            self.links.push(Link {
                pair: id,
                patch,
                slots,
                run,
                loaded: self.patches.points.put_loaded_first(run),
            });
            next = self.patches.next(patch);
        }
    }

    fn advance(&mut self, time: f32) {
        let motions = self.solver.moves.iter().zip(&self.solver.velocities).skip(1);
        for (&index, (moved, velocity)) in self.awake.iter().zip(motions) {
            let (body, track) = (&mut self.bodies[index], &mut self.tracks[index as usize]);
            let (shift, turn) = moved.parts();
            body.advance((shift, turn), velocity.parts(), time);
            track.travel += f64::from(shift.length() + turn.length() * body.outline.swing());
        }
    }

    /// Queries go by the bounds, which a body that was struck within the step may have left.
    fn follow_strays(&mut self) {
        for place in 0..self.awake.len() {
            let index = self.awake[place];
            let (body, track) = (&self.bodies[index], &self.tracks[index as usize]);
            let strayed = track.travel > track.foreseen + f64::from(0.5 * MARGIN);
            if strayed
                && self
                    .broad
                    .room(index, body.outline.swept(body.pose, body.center, Vec4::ZERO, 0.0))
                    < 0.0
            {
                self.update_bound(index, self.loose_bound(index, Vec4::ZERO, 0.0));
            }
        }
    }
}
