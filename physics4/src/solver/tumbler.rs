//! An uneven body on a joint, which tumbles in each substep.
//!
//! Any other keeps its inertia for the whole step, and tumbles once at its end. That would tear a thin limb from its joint.

use super::motion::{Motion, Mover};
use crate::body::{Body, apply};
use sdf4::Rotor;

/// A body that turns by less in a step, in radians, may as well tumble at its end.
const MIN_TURN: f32 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Tumbler {
    pub(super) slot: usize,
    pub(super) body: usize,
    pub(super) rotation: Rotor,
}

impl Tumbler {
    pub(super) fn is_needed(body: &Body, step: f32) -> bool {
        body.gyroscopic && (body.spin * step).length_squared() > MIN_TURN * MIN_TURN
    }

    /// Turns it by its `stride`, and brings that, its inertia, its velocity and its warm start up to date.
    pub(super) fn tumble(
        &mut self,
        body: &Body,
        mover: &mut Mover,
        [velocity, untouched, stride]: [&mut Motion; 3],
        substep: f32,
    ) {
        let (spin, carried) = (velocity.angular(), velocity.angular() - untouched.angular());
        let warm_start = body.inertia.momentum(self.rotation, carried);
        let (rotation, new_spin) =
            body.inertia.tumble(self.rotation, stride.angular() / substep, spin, substep);
        let inverse = body.inertia.inverse(rotation, body.free_planes);
        mover.set_inverse_inertia(&inverse);
        *stride = Motion::new(stride.linear(), (rotation * self.rotation.inverse()).log());
        *velocity = Motion::new(velocity.linear(), new_spin);
        *untouched = Motion::new(untouched.linear(), new_spin - apply(&inverse, warm_start));
        self.rotation = rotation;
    }
}
