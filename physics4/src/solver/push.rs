//! A velocity motor that only pushes, with a bounded force. It is how a character moves a body.

use super::region::Region;
use super::solver_body::Slots;
use sdf4::Vec4;

/// Brings a point of a body up to a speed, as far as its strength goes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Push {
    /// From the body's center to the point.
    pub(crate) arm: Vec4,
    /// A unit vector.
    pub(crate) way: Vec4,
    pub(crate) speed: f32,
    /// In newtons.
    pub(crate) strength: f32,
}

#[derive(Clone, Debug)]
pub(super) struct PushConstraint {
    pub(super) slot: usize,
    pub(super) push: Push,
    /// In this substep. It needs no warm start from the last step, since its first pass answers that of the contacts.
    pub(super) impulse: f32,
}

/// One pass. It comes before the joints and the contacts, so that they have the last word.
pub(super) fn solve_pushes(leaf: &mut Region, slots: &mut Slots<'_>, substep: f32) {
    for PushConstraint { slot, push, impulse } in &mut leaf.pushes {
        let (body, velocity) = (&slots.bodies[*slot], &mut slots.velocities[*slot]);
        let response = body.respond_at(push.arm, push.way);
        let mobility = response.at(push.arm).dot(push.way);
        if mobility > 0.0 {
            let wanted = *impulse + (push.speed - velocity.at(push.arm).dot(push.way)) / mobility;
            let total = wanted.min(push.strength.min(body.max_motor_force) * substep).max(0.0);
            *velocity = velocity.plus(response, total - core::mem::replace(impulse, total));
        }
    }
}
