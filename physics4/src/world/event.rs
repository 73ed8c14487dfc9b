//! What a caller is told of contacts.

use super::bodies::Bodies;
use crate::solver::Patch;
use crate::{BodyHandle, JointHandle};
use sdf4::{Bivector, Vec4};

/// Surfaces this near each other touch, in meters. They stop touching at twice this.
const TOUCH: f32 = 0.001;

/// Two bodies that touch, as the last step left them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

/// A joint that bore more than it could, and is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BrokenJoint {
    /// What named it.
    pub joint: JointHandle,
    /// Its first body, and its second unless that was the world.
    pub bodies: (BodyHandle, Option<BodyHandle>),
    /// Its last [force](crate::Joint::force).
    pub force: Vec4,
    /// Its last [torque](crate::Joint::torque).
    pub torque: Bivector,
    /// The caller's own number for it.
    pub user_data: u64,
}

/// Whether a pair touches whose least gap is `gap`, given whether it did before.
#[inline]
pub(super) fn is_in_touch(gap: f32, before: bool) -> bool {
    gap <= if before { 2.0 * TOUCH } else { TOUCH }
}

/// Each two parts of a pair that touch, once.
pub(super) fn touching_parts(patches: &[Patch]) -> impl Iterator<Item = [u32; 2]> {
    let touches = |patch: &&Patch| patch.impulse > 0.0 || is_in_touch(patch.nearest().gap, true);
    let all = patches.iter().filter(touches).map(|patch| patch.parts);
    all.clone()
        .enumerate()
        .filter(move |&(index, parts)| !all.clone().take(index).any(|other| other == parts))
        .map(|(_, parts)| parts)
}

/// The contact of the bodies `ends` by their `patches`, or of two of their parts alone.
pub(super) fn contact_pair(
    bodies: &Bodies,
    ends: [u32; 2],
    patches: &[Patch],
    only: Option<[u32; 2]>,
) -> ContactPair {
    let patches = patches.iter().filter(|patch| only.is_none_or(|only| patch.parts == only));
    let hardest = patches.clone().max_by(|a, b| {
        a.impulse.total_cmp(&b.impulse).then(b.nearest().gap.total_cmp(&a.nearest().gap))
    });
    let (parts, gap) =
        hardest.map_or(([0; 2], 0.0), |patch| (patch.parts, patch.nearest().gap + TOUCH));
    // The smaller body's arms are the better measure: it cannot have slid far from them.
    let [a, b] = ends.map(|body| &bodies[body]);
    let side = usize::from(b.outline.radius < a.outline.radius);
    let arms = patches.clone().filter(|patch| patch.parts == parts).flat_map(|patch| {
        patch.points().iter().filter(|point| point.gap <= gap).map(|point| patch.arm(side, point))
    });
    ContactPair {
        a: bodies.handle(ends[0]),
        b: bodies.handle(ends[1]),
        point: [a, b][side].center + arms.clone().sum::<Vec4>() / arms.count().max(1) as f32,
        normal: hardest.map_or(Vec4::Y, |patch| patch.normal_from(0)),
        impulse: patches.map(|patch| patch.impulse).sum(),
        parts,
    }
}
