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
    /// The [part](sdf4::Structure::part_count) of `a` and that of `b`. If several touch, the two that pushed hardest.
    pub parts: [u32; 2],
    /// The middle of the contact.
    pub point: Vec4,
    /// The unit normal, from `a` to `b`.
    pub normal: Vec4,
    /// How hard they pushed each other apart over the step, in N·s.
    pub impulse: f32,
}

impl ContactPair {
    /// The same, with `body` as `a`.
    pub(super) fn seen_from(self, body: BodyHandle) -> Self {
        let Self { a, b, parts: [first, second], normal, .. } = self;
        if a == body {
            self
        } else {
            Self { a: b, b: a, parts: [second, first], normal: -normal, ..self }
        }
    }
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
    fn touches(&self, patch: u32, within: f32) -> bool {
        self.patches.slab[patch].impulse > 0.0
            || self.patches.points_of(patch).iter().any(|point| point.gap <= within)
    }

    /// Each two parts of a pair that touch, once.
    pub(super) fn touching_parts(&self, id: u32) -> impl Iterator<Item = [u32; 2]> {
        let patches = self
            .patches
            .iter(self.pairs[id].patches)
            .filter(|&patch| self.touches(patch, 2.0 * TOUCH));
        let all = patches.map(|patch| self.patches.touches[patch as usize].parts);
        all.clone()
            .enumerate()
            .filter(move |&(index, parts)| !all.clone().take(index).any(|other| other == parts))
            .map(|(_, parts)| parts)
    }

    /// The contact of a pair, or of two of its parts alone.
    pub(super) fn contact_pair(&self, id: u32, only: Option<[u32; 2]>) -> ContactPair {
        let (pair, parts) =
            (&self.pairs[id], |patch: u32| self.patches.touches[patch as usize].parts);
        let patches = self
            .patches
            .iter(pair.patches)
            .filter(|&patch| only.is_none_or(|only| parts(patch) == only));
        let impulse = |patch: u32| self.patches.slab[patch].impulse;
        let nearest = |patch: u32| {
            self.patches.points_of(patch).iter().map(|point| point.gap).fold(f32::MAX, f32::min)
        };
        let hardest = patches.clone().max_by(|&a, &b| {
            impulse(a).total_cmp(&impulse(b)).then(nearest(b).total_cmp(&nearest(a)))
        });
        let gap = hardest.map_or(0.0, nearest) + TOUCH;
        let alike = patches.clone().filter(|&patch| Some(parts(patch)) == hardest.map(parts));
        let touching = || {
            hardest
                .into_iter()
                .chain(alike.clone().filter(|&patch| Some(patch) != hardest))
                .flat_map(|patch| self.patches.points_of(patch))
                .filter(|point| point.gap <= gap)
        };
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
            impulse: patches.map(impulse).sum(),
            parts: hardest.map_or([0; 2], parts),
        }
    }

    /// Notes which of the pairs that were solved touch.
    pub(super) fn report_contacts(&mut self) {
        // The patches of a pair are linked one after another.
        let links = core::mem::take(&mut self.links);
        for patches in links.chunk_by(|a, b| a.pair == b.pair) {
            let pair = patches[0].pair;
            let near = if self.pairs[pair].touching { 2.0 * TOUCH } else { TOUCH };
            self.set_touching(pair, patches.iter().any(|link| self.touches(link.patch, near)));
        }
        self.links = links;
    }

    #[inline]
    pub(super) fn set_touching(&mut self, id: u32, touching: bool) {
        let pair = &mut self.pairs[id];
        if core::mem::replace(&mut pair.touching, touching) == touching {
            return;
        }
        let (sensor, [a, b]) = (pair.sensor, pair.bodies.map(|body| self.handle(body)));
        self.pending.push(match (sensor, touching) {
            (false, true) => ContactEvent::Started(self.contact_pair(id, None)),
            (false, false) => ContactEvent::Stopped { a, b },
            (true, true) => ContactEvent::Entered { sensor: a, body: b },
            (true, false) => ContactEvent::Left { sensor: a, body: b },
        });
    }
}
