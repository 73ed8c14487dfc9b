//! What a character can climb, and how strong it is.

use crate::error::{MAX_INPUT, PhysicsError, number, vector};
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use sdf4::Vec4;

/// How a [`Character`](crate::Character) moves. The defaults suit a person, in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct CharacterSettings {
    /// Against which it falls. By default y. Any length but zero will do.
    pub up: Vec4,
    /// The normal of the slice that it keeps to, at right angles to `up`. By default there is none.
    ///
    /// It still goes that way when it is told to or is carried, but never by sliding along a wall or down a slope.
    pub slice: Option<Vec4>,
    /// The steepest slope that it stands on and climbs, in radians. By default 45°.
    pub max_slope: f32,
    /// The highest stair that it climbs. By default 0.35.
    pub step: f32,
    /// The deepest drop over which it keeps to the ground. By default 0.35.
    pub snap: f32,
    /// The gap that it keeps to everything. By default 0.01, and never more than a twentieth of its width.
    pub skin: f32,
    /// It falls with this many times the strength of the world's gravity. By default 1.
    pub gravity_scale: f32,
    /// The most force with which it pushes a dynamic body, in newtons. By default 500.
    pub strength: f32,
    /// What it weighs on a dynamic body, in kilograms, but no more than twice that body's mass. By default 70.
    pub mass: f32,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            up: Vec4::Y,
            slice: None,
            max_slope: FRAC_PI_4,
            step: 0.35,
            snap: 0.35,
            skin: 0.01,
            gravity_scale: 1.0,
            strength: 500.0,
            mass: 70.0,
        }
    }
}

impl CharacterSettings {
    /// The same with directions of unit length, if all is in range.
    pub(super) fn checked(self) -> Result<Self, PhysicsError> {
        number("the steepest slope", self.max_slope, [0.0, FRAC_PI_2])?;
        number("a step's height", self.step, [0.0, 1e6])?;
        number("the snap distance", self.snap, [0.0, 1e6])?;
        number("the skin", self.skin, [1e-5, 1e6])?;
        number("the gravity scale", self.gravity_scale, [0.0, 1e6])?;
        number("strength", self.strength, [0.0, MAX_INPUT])?;
        number("mass", self.mass, [0.0, MAX_INPUT])?;
        let up = direction("up", self.up)?;
        let slice = self.slice.map(|normal| direction("the slice's normal", normal)).transpose()?;
        let lean = slice.map_or(0.0, |normal| normal.dot(up));
        number("the cosine between up and the slice's normal", lean, [-1e-3, 1e-3])?;
        let slice = slice.map(|normal| {
            if lean.abs() > 8.0 * f32::EPSILON {
                normal.reject_from_normalized(up).normalize()
            } else {
                normal
            }
        });
        Ok(Self { up, slice, ..self })
    }
}

fn direction(name: &'static str, value: Vec4) -> Result<Vec4, PhysicsError> {
    // One of unit length keeps its bits, so that settings can be read, stored and set again.
    match vector(name, value)? {
        unit if (unit.length_squared() - 1.0).abs() <= 8.0 * f32::EPSILON => Ok(unit),
        other => other.try_normalize().ok_or(PhysicsError::Zero(name)),
    }
}
