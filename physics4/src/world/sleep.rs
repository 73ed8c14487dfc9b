use super::State;
use crate::BodyKind;
use sdf4::{Bivector, Vec4};

/// A body rests while no part of it is faster than this, in m/s, or moves by more than `REST_RATE` of its radius.
const REST_SPEED: f32 = 0.02;
const REST_RATE: f32 = 0.1;

/// Seconds that every body of an island must have rested before it sleeps.
const REST_TIME: f32 = 0.5;

/// A body in a union-find forest of islands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Islander {
    parent: u32,
    /// Whether it has contacts.
    leaning: bool,
    /// At a root, whether anything on the island is astir.
    restless: bool,
}

fn root(islands: &mut [Islander], mut slot: u32) -> usize {
    while islands[slot as usize].parent != slot {
        let grandparent = islands[islands[slot as usize].parent as usize].parent;
        (islands[slot as usize].parent, slot) = (grandparent, grandparent);
    }
    slot as usize
}

impl State {
    /// Adds a body to the awake ones. The rest of its island follows when its pairs are looked at.
    pub(super) fn wake(&mut self, index: u32) {
        let (body, track) = (&mut self.bodies[index], &mut self.tracks[index as usize]);
        if track.slot == 0 && body.kind != BodyKind::Fixed {
            body.wake_up();
            self.awake.push(index);
            track.slot = self.awake.len() as u32;
        }
    }

    pub(super) fn wake_all(&mut self) {
        for index in 0..self.tracks.len() as u32 {
            if self.is_present(index) {
                self.wake(index);
                self.bodies[index].wake_up();
            }
        }
    }

    /// Puts to sleep each island that has come to rest, and each kinematic body that stands still.
    pub(super) fn update_sleep(&mut self, time: f32) {
        let mut drowsy = false;
        for &index in &self.awake {
            let body = &mut self.bodies[index];
            let radius = body.outline.radius;
            body.rest_time = if !body.is_dynamic() {
                if (body.velocity, body.spin) == (Vec4::ZERO, Bivector::ZERO) {
                    REST_TIME
                } else {
                    0.0
                }
            } else if self.sleeping
                && body.spring.is_none()
                && body.velocity.length() + body.spin.length() * radius
                    < REST_SPEED.min(REST_RATE * radius)
            {
                body.rest_time + time
            } else {
                0.0
            };
            drowsy |= body.rest_time >= REST_TIME;
        }
        if !drowsy {
            return;
        }

        self.islands.clear();
        self.islands.extend((0..=self.awake.len() as u32).map(|parent| Islander {
            parent,
            leaning: false,
            restless: false,
        }));
        let rested = |slot: u32| {
            slot == 0 || self.bodies[self.awake[slot as usize - 1]].rest_time >= REST_TIME
        };
        for link in &self.links {
            let [a, b] = link.slots.map(|slot| {
                self.islands[slot as usize].leaning = true;
                root(&mut self.islands, slot)
            });
            if a != 0 && b != 0 {
                self.islands[a.max(b)].parent = a.min(b) as u32;
            }
        }
        for (slot, &index) in (1..).zip(&self.awake) {
            // Nothing will stop a body that drifts free, however slowly.
            let body = &self.bodies[index];
            let drifting = !self.islands[slot as usize].leaning
                && body.velocity.length() + body.spin.length() > 1e-6;
            let root = root(&mut self.islands, slot);
            self.islands[root].restless |= drifting || !rested(slot);
        }

        let (mut slot, mut kept) = (0, 0);
        self.awake.retain(|&index| {
            slot += 1;
            let (body, track) = (&mut self.bodies[index], &mut self.tracks[index as usize]);
            let root = root(&mut self.islands, slot);
            body.asleep = !self.islands[root].restless;
            if body.asleep {
                (body.velocity, body.spin) = (Vec4::ZERO, Bivector::ZERO);
                (track.slot, track.foreseen, track.stray) = (0, track.travel, 0.0);
            } else {
                kept += 1;
                track.slot = kept;
            }
            !body.asleep
        });
    }
}
