//! The user's camera: moved at once by the pointer, or gliding to where a key or button sends it.

use std::f32::consts::FRAC_PI_2;

use sdf4::{Bivector, Camera, Orbit, Plane, Rotor, Vec4};

use crate::{Isometric, Scene, View};

/// Seconds for a glide to another viewpoint.
const GLIDE: f32 = 0.5;
/// Seconds for a quarter turn of the slice, which is there to be watched.
const QUARTER_TURN: f32 = 1.4;
/// How far in and out of the scene's own view the user can zoom.
const ZOOM: [f32; 2] = [1.0 / 200.0, 20.0];
/// The most radians that an upright window widens the field of view to.
const WIDEST: f32 = 1.9;

#[derive(Debug)]
pub(super) struct Rig {
    home: View,
    from: View,
    /// Where the glide under way ends.
    pub(super) goal: View,
    elapsed: f32,
    duration: f32,
    pub(super) sway_seconds: f64,
    /// The width of the picture over its height.
    pub(super) aspect: f32,
    /// Where the player was when the view last went with it.
    pub(super) followed: Option<Vec4>,
}

impl Rig {
    pub(super) fn new(home: View) -> Self {
        Self {
            home,
            from: home,
            goal: home,
            elapsed: 0.0,
            duration: 0.0,
            sway_seconds: 0.0,
            aspect: 1.0,
            followed: None,
        }
    }

    /// At the view of a scene that has just been read.
    pub(super) fn of(scene: &Scene) -> Self {
        Self {
            followed: scene.player().map(|player| scene.body(player).position()),
            ..Self::new(scene.view)
        }
    }

    /// The view as a file would have it, whatever the shape of the window.
    pub(super) fn plain_view(&self) -> View {
        if !self.is_gliding() {
            return self.goal;
        }
        let t = self.elapsed / self.duration;
        View { orbit: self.from.orbit.lerp(self.goal.orbit, t * t * (3.0 - 2.0 * t)), ..self.goal }
    }

    /// In an upright window the field of view goes across, or a phone would show only the middle of the scene.
    pub(super) fn view(&self) -> View {
        let view = self.plain_view();
        if self.aspect >= 1.0 {
            return view;
        }
        View {
            fov: (2.0 * ((view.fov / 2.0).tan() / self.aspect).atan()).min(view.fov.max(WIDEST)),
            ..view
        }
    }

    pub(super) fn camera(&self) -> Camera {
        self.view().camera(self.sway_seconds)
    }

    pub(super) fn is_gliding(&self) -> bool {
        self.elapsed < self.duration
    }

    pub(super) fn advance(&mut self, seconds: f32, paused: bool) {
        self.elapsed = (self.elapsed + seconds).min(self.duration);
        if self.goal.sway && !paused {
            self.sway_seconds += f64::from(seconds);
        }
    }

    /// Takes effect at once, and carries a glide along.
    fn change(&mut self, change: impl Fn(&mut Orbit)) {
        change(&mut self.from.orbit);
        change(&mut self.goal.orbit);
    }

    fn glide(&mut self, duration: f32, goal: View) {
        (self.from, self.goal, self.elapsed, self.duration) =
            (self.plain_view(), goal, 0.0, duration);
    }

    /// Glides back to the scene's own view. A sway that was stopped stays stopped.
    pub(super) fn reset(&mut self) {
        self.glide(GLIDE, View { sway: self.goal.sway, ..self.home });
        self.sway_seconds = 0.0;
    }

    pub(super) fn set_isometric(&mut self, view: Isometric) {
        self.glide(GLIDE, self.goal.isometric(view));
        self.sway_seconds = 0.0;
    }

    pub(super) fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.change(|orbit| {
            orbit.yaw += yaw;
            orbit.pitch = (orbit.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2);
        });
    }

    pub(super) fn zoom(&mut self, factor: f32) {
        let [nearest, farthest] = ZOOM.map(|limit| limit * self.home.orbit.distance);
        self.change(|orbit| orbit.distance = (orbit.distance / factor).clamp(nearest, farthest));
    }

    pub(super) fn pan(&mut self, offset: Vec4) {
        self.change(|orbit| orbit.target += offset);
    }

    /// Moves the view, and the place that it is reset to.
    pub(super) fn follow(&mut self, offset: Vec4) {
        self.pan(offset);
        self.home.orbit.target += offset;
    }

    /// Goes as far as the player has gone, who is now at `position`.
    pub(super) fn track(&mut self, position: Vec4) {
        if let Some(last) = self.followed.replace(position) {
            self.follow(position - last);
        }
    }

    /// Where the slice is along the axis that it hides.
    pub(super) fn slice_position(&self) -> f32 {
        let view = self.view();
        view.orbit.target.dot(view.hidden_axis())
    }

    /// Moves the slice along the axis that it hides.
    pub(super) fn slide(&mut self, distance: f32) {
        self.pan(self.view().hidden_axis() * distance);
    }

    /// Glides the slice to the one that holds `point`.
    pub(super) fn slide_to(&mut self, point: Vec4) {
        let (mut goal, axis) = (self.goal, self.goal.hidden_axis());
        goal.orbit.target += axis * axis.dot(point - goal.orbit.target);
        self.glide(GLIDE, goal);
    }

    /// Turns the slice by these angles in its own planes.
    pub(super) fn turn(&mut self, angles: Bivector) {
        self.change(|orbit| orbit.slice = (orbit.slice * Rotor::exp(angles)).normalize());
    }

    pub(super) fn quarter_turn(&mut self, plane: Plane, sign: f32) {
        let mut goal = self.goal;
        goal.orbit.turn_slice(plane, sign * FRAC_PI_2);
        self.glide(QUARTER_TURN, goal);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_passes_through_the_angles_between() {
        let mut rig = Rig::new(View::default());
        rig.quarter_turn(Plane::XW, 1.0);
        rig.advance(QUARTER_TURN / 2.0, false);
        assert!(rig.view().hidden_axis().distance((Vec4::W - Vec4::X).normalize()) < 1e-5);
        rig.advance(QUARTER_TURN, false);
        assert!(rig.view().hidden_axis().distance(-Vec4::X) < 1e-5);
    }

    #[test]
    fn reset_undoes_any_4d_drag_exactly() {
        let mut rig = Rig::new(View::default());
        for step in 0..1000 {
            rig.turn(Bivector::from([0.0, 0.0, 0.03, 0.0, (step as f32).sin(), 0.07]));
            rig.orbit(0.1, 0.01);
            rig.slide(0.02);
        }
        rig.reset();
        rig.advance(GLIDE, false);
        assert_eq!(rig.camera(), View::default().camera(0.0));
    }
}
