//! Where a scene is seen from.

use std::f32::consts::{FRAC_PI_4, TAU};

use sdf4::{Aabb, Camera, March, Orbit, Rotor, Vec4};

/// The widest sway, in radians. Well short of 45°, where the right or the front faces would turn away.
const SWAY_ANGLE: f32 = 0.3;
/// Seconds for one sway there and back.
const SWAY_PERIOD: f64 = 14.0;

/// A camera on an orbit about its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The target, the camera's place around it, and the turn of the slice.
    pub orbit: Orbit,
    /// The vertical field of view, in radians.
    pub fov: f32,
    /// Whether the rays are parallel. The target's plane is then as large on screen as in perspective.
    pub orthographic: bool,
    /// Whether it sways about y as time passes.
    pub sway: bool,
}

/// The views of a voxel world that show its top, right and front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isometric {
    /// Along −(1, √2, 1), in perspective.
    Classic,
    /// Along −(3, 4, 3), orthographic.
    Lattice,
    /// Along −(1, 1, 1), orthographic.
    True,
}

impl Isometric {
    /// Each view with its name in scene files.
    pub const ALL: [(&str, Self); 3] =
        [("classic", Self::Classic), ("lattice", Self::Lattice), ("true", Self::True)];
}

impl Default for View {
    fn default() -> Self {
        let orbit =
            Orbit { target: Vec4::Y, distance: 8.0, yaw: 0.5, pitch: 0.35, slice: Rotor::IDENTITY };
        Self { orbit, fov: 60f32.to_radians(), orthographic: false, sway: false }
    }
}

impl View {
    /// The camera after `seconds` of swaying, if it sways.
    pub fn camera_at(self, seconds: f64) -> Camera {
        self.camera(if self.sway { seconds } else { 0.0 })
    }

    /// The camera after `sway_seconds` of swaying.
    pub fn camera(self, sway_seconds: f64) -> Camera {
        let camera = if self.orthographic {
            Camera::orthographic(self.height())
        } else {
            Camera::perspective(self.fov)
        };
        let mut camera = camera.expect("the field of view and the distance are kept in range");
        camera.pose = self.swayed(sway_seconds).orbit.pose();
        camera
    }

    /// This view turned to where it is after `seconds` of swaying.
    pub fn swayed(mut self, seconds: f64) -> Self {
        self.orbit.yaw += SWAY_ANGLE * (TAU * (seconds / SWAY_PERIOD).fract() as f32).sin();
        self
    }

    /// The height of what is seen at the target.
    pub fn height(self) -> f32 {
        2.0 * self.orbit.distance * (self.fov / 2.0).tan()
    }

    /// How far the camera sees, and how finely.
    pub fn march(self) -> March {
        let (default, scale) = (March::default(), self.orbit.distance / 10.0);
        March { range: default.range * scale.max(1.0), ..default.scaled(scale) }
    }

    /// The direction that the slice does not show: w, until the slice is turned.
    pub fn hidden_axis(self) -> Vec4 {
        self.orbit.slice * Vec4::W
    }

    /// This view turned to an isometric one.
    pub fn isometric(mut self, view: Isometric) -> Self {
        let (rise, run) = match view {
            Isometric::Classic => (1.0, 1.0),
            Isometric::Lattice => (4.0, 18f32.sqrt()),
            Isometric::True => (1.0, 2f32.sqrt()),
        };
        (self.orbit.yaw, self.orbit.pitch) = (FRAC_PI_4, f32::atan2(rise, run));
        self.orthographic = view != Isometric::Classic;
        self
    }

    /// This view moved toward or from its target, until `aabb` fits a 4:3 picture.
    pub fn fit(mut self, aabb: Aabb) -> Self {
        let with_margin = 2.0 * ((self.fov / 2.0).tan() / 1.05).atan();
        self.orbit = self.orbit.fit(aabb, with_margin, 4.0 / 3.0);
        self.orbit.distance = self.orbit.distance.max(1e-3);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forward(camera: Camera) -> Vec4 {
        camera.pose.rotation * -Vec4::Z
    }

    #[test]
    fn isometric_views_look_along_their_diagonals() {
        let diagonals = [[1.0, 2f32.sqrt(), 1.0, 0.0], [3.0, 4.0, 3.0, 0.0], [1.0, 1.0, 1.0, 0.0]];
        for ((name, view), diagonal) in Isometric::ALL.into_iter().zip(diagonals) {
            let along = forward(View::default().isometric(view).camera(0.0));
            assert!(
                along.distance(-Vec4::from(diagonal).normalize()) < 1e-6,
                "{name} looks along {along:?}"
            );
        }
    }

    #[test]
    fn the_sway_keeps_top_right_and_front_in_front() {
        let view = View::default().isometric(Isometric::Classic);
        let along: Vec<Vec4> =
            (0..200).map(|tenths| forward(view.camera(f64::from(tenths) / 10.0))).collect();
        assert!(along.iter().all(|along| along.x < -0.2 && along.y < -0.2 && along.z < -0.2));
        assert!(
            along.iter().any(|along| along.x > -0.35) && along.iter().any(|along| along.z > -0.35)
        );
    }
}
