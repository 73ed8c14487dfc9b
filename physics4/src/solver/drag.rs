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
    /// The speed asked for, for each meter of stretch.
    rate: f32,
    /// How much speed the spring lets be, for each unit of its impulse.
    compliance: f32,
    max_impulse: f32,
}

impl Drag {
    pub(super) fn new(slot: usize, body: &Body, spring: Spring, time: f32) -> Self {
        let point = body.pose.transform_point(spring.local_point);
        let Softness { rate, firmness } = Softness::new(spring.frequency, 1.0, time);
        Self {
            slot,
            arm: point - body.center,
            stretch: point - spring.target,
            inverse_masses: body.free_axes * body.inverse_mass(),
            inverse_inertia: body.inverse_inertia(),
            rate,
            compliance: (1.0 - firmness) / firmness * body.inverse_mass(),
            max_impulse: spring.max_acceleration * body.mass * time,
        }
    }

    /// The inertia about the held point over that about the center, roughly. Damping acts on the second, and
    /// must be this much stronger to stop a swing about the first.
    pub(super) fn leverage(&self) -> f32 {
        let turning = Vec4::AXES
            .map(|axis| self.arm.wedge(axis))
            .map(|lever| lever.dot(apply(&self.inverse_inertia, lever)));
        1.0 + Vec4::from(turning).element_sum()
            / (3.0 * self.inverse_masses.max_element()).max(f32::MIN_POSITIVE)
    }

    /// The change of velocity that the spring makes in one substep.
    pub(super) fn pull(&self, velocity: Motion, moved: Motion) -> Motion {
        let stretch = self.stretch + moved.at(self.arm);
        let excess = velocity.at(self.arm) + stretch * self.rate;
        let responses = Vec4::AXES.map(|axis| self.answer(axis).at(self.arm));
        let mut impulse = Vec4::ZERO;
        for axis in (0..4).cycle().take(4 * SWEEPS) {
            let response = responses[axis];
            let others = response.dot(impulse) - response[axis] * impulse[axis];
            impulse[axis] = -(excess[axis] + others) / (response[axis] + self.compliance);
        }
        let direction = impulse.normalize_or_zero();
        self.answer(direction * direction.dot(impulse).min(self.max_impulse))
    }

    fn answer(&self, impulse: Vec4) -> Motion {
        Motion::new(
            impulse * self.inverse_masses,
            apply(&self.inverse_inertia, self.arm.wedge(impulse)),
        )
    }
}
