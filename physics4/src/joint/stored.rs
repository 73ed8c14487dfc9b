//! A joint as a saved world holds it. Its fields are part of that stored form.

use super::{Joint, JointKind, Strain, Tuning};
use crate::BodyHandle;
use crate::error::{MAX_INPUT, PhysicsError, number, vector};
use sdf4::{Bivector, Pose, Vec4};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredJoint {
    kind: JointKind,
    bodies: (BodyHandle, Option<BodyHandle>),
    frames: [Pose; 2],
    tuning: Tuning,
    position: f32,
    speed: f32,
    force: Vec4,
    torque: Bivector,
}

impl StoredJoint {
    pub(crate) fn new(joint: &Joint) -> Self {
        let Joint { kind, bodies, frames, tuning, position, speed, force, torque, .. } = *joint;
        Self { kind, bodies, frames, tuning, position, speed, force, torque }
    }

    /// What fills a place that no joint has.
    pub(crate) fn blank() -> Self {
        let (bodies, frames, tuning) = ((0.into(), None), [Pose::IDENTITY; 2], Tuning::default());
        Self {
            kind: JointKind::Ball,
            bodies,
            frames,
            tuning,
            position: 0.0,
            speed: 0.0,
            force: Vec4::ZERO,
            torque: Bivector::ZERO,
        }
    }

    pub(crate) fn load(self) -> Result<Joint, PhysicsError> {
        let Self { kind, bodies, frames, tuning, position, speed, force, torque } = self;
        frames.iter().try_for_each(|frame| vector("an anchor", frame.position).map(drop))?;
        number("a joint's position", position, [-MAX_INPUT, MAX_INPUT])?;
        Ok(Joint {
            kind,
            bodies,
            frames,
            tuning: tuning.checked(kind)?,
            position,
            speed,
            force,
            torque,
            strain: Strain::default(),
        })
    }
}
