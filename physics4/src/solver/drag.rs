use super::Motion;
use super::batch::Softness;
use crate::body::{Body, Spring, Tensor, apply};
use sdf4::Vec4;

/// Sweeps over the four axes, which the turning of the body couples.
const SWEEPS: usize = 4;

/// A [`Spring`] for the length of one step.
#[derive(Clone, Debug)]
pub(super) struct Drag {
    pub(super) slot: usize,
    arm: Vec4,
    /// From the target to the held point, before the step.
    stretch: Vec4,
    inverse_masses: Vec4,
    inverse_inertia: Tensor,
    softness: Softness,
    max_impulse: f32,
}

impl Drag {
    pub(super) fn new(slot: usize, body: &Body, spring: Spring, time: f32) -> Self {
        let point = body.pose.transform_point(spring.local_point);
        Self {
            slot,
            arm: point - body.center,
            stretch: point - spring.target,
            inverse_masses: body.free_axes * body.inverse_mass(),
            inverse_inertia: body.inverse_inertia(),
            softness: Softness::new(spring.frequency, 1.0, time),
            max_impulse: spring.max_acceleration * body.mass * time,
        }
    }

    /// The change of velocity that the spring makes in one substep.
    pub(super) fn pull(&self, velocity: Motion, moved: Motion) -> Motion {
        let stretch = self.stretch + moved.at(self.arm);
        let excess = velocity.at(self.arm) + stretch * self.softness.rate;
        let responses = Vec4::AXES.map(|axis| self.answer(axis).at(self.arm));
        let mut impulse = Vec4::ZERO;
        for axis in (0..4).cycle().take(4 * SWEEPS) {
            let response = responses[axis];
            if response[axis] > 1e-4 * self.inverse_masses.max_element() {
                impulse[axis] -= (excess[axis] + response.dot(impulse)) / response[axis];
            }
        }
        let direction = impulse.normalize_or_zero();
        self.answer(
            direction * (direction.dot(impulse) * self.softness.firmness).min(self.max_impulse),
        )
    }

    fn answer(&self, impulse: Vec4) -> Motion {
        Motion::new(
            impulse * self.inverse_masses,
            apply(&self.inverse_inertia, self.arm.wedge(impulse)),
        )
    }
}
