use super::{BodyHandle, State};
use sdf4::Vec4;

/// Surfaces this near each other touch, in meters. They stop touching at twice this.
const TOUCH: f32 = 0.001;

/// Two bodies that touch, as the last step left them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPair {
    /// One body.
    pub a: BodyHandle,
    /// The other.
    pub b: BodyHandle,
    /// The middle of the contact.
    pub point: Vec4,
    /// The unit normal, from `a` to `b`.
    pub normal: Vec4,
    /// How hard they pushed each other apart over the step, in N·s.
    pub impulse: f32,
}

/// A change in what touches what. A handle in `Stopped` or `Left` may be of a body that was removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "CollisionEvent")]
pub enum ContactEvent {
    /// Two bodies came to touch, if only for part of the step.
    Started(ContactPair),
    /// Two bodies touch no longer.
    Stopped {
        /// As in the pair that started.
        a: BodyHandle,
        /// As in the pair that started.
        b: BodyHandle,
    },
    /// A body came to overlap a sensor, or passed right through it.
    Entered {
        /// The sensor.
        sensor: BodyHandle,
        /// The body, which may be another sensor.
        body: BodyHandle,
    },
    /// A body overlaps a sensor no longer.
    Left {
        /// The sensor.
        sensor: BodyHandle,
        /// The body.
        body: BodyHandle,
    },
}

impl State {
    pub(super) fn contact_pair(&self, id: u32) -> ContactPair {
        let pair = &self.pairs[id];
        let points = self.points.get(pair.run);
        let nearest = points.iter().map(|point| point.gap).fold(f32::MAX, f32::min);
        let touching = || points.iter().filter(|point| point.gap <= nearest + TOUCH);
        // The smaller body's arms are the better measure: it cannot have slid far from them.
        let radius = |side: usize| self.bodies[pair.bodies[side]].outline.radius;
        let side = usize::from(radius(1) < radius(0));
        let arm = touching().map(|point| point.arms[side]).sum::<Vec4>()
            / touching().count().max(1) as f32;
        ContactPair {
            a: self.handle(pair.bodies[0]),
            b: self.handle(pair.bodies[1]),
            point: self.bodies[pair.bodies[side]].center + arm,
            normal: touching().next().map_or(Vec4::Y, |point| point.normal),
            impulse: self.patches[id as usize].impulse,
        }
    }

    /// Notes which of the pairs that were solved touch.
    pub(super) fn report_contacts(&mut self) {
        for index in 0..self.links.len() {
            let link = self.links[index];
            let near = if self.pairs[link.pair].touching { 2.0 * TOUCH } else { TOUCH };
            let touching = self.patches[link.pair as usize].impulse > 0.0
                || self.points.get(link.run).iter().any(|point| point.gap <= near);
            self.set_touching(link.pair, touching);
        }
    }

    #[inline]
    pub(super) fn set_touching(&mut self, id: u32, touching: bool) {
        let pair = &mut self.pairs[id];
        if core::mem::replace(&mut pair.touching, touching) == touching {
            return;
        }
        let (sensor, [a, b]) = (pair.sensor, pair.bodies.map(|body| self.handle(body)));
        self.pending.push(match (sensor, touching) {
            (false, true) => ContactEvent::Started(self.contact_pair(id)),
            (false, false) => ContactEvent::Stopped { a, b },
            (true, true) => ContactEvent::Entered { sensor: a, body: b },
            (true, false) => ContactEvent::Left { sensor: a, body: b },
        });
    }
}
