//! The keys and the pad walk the player.

use egui::{Key, Ui};
use sdf4::Vec4;

use super::pad::Control;
use super::play::Play;

/// How fast the slice comes back to a player who starts to walk, in e-foldings a second.
const RETURN_RATE: f32 = 12.0;

pub(super) const WALKING_CONTROLS: [(&str, &str); 4] = [
    ("W A S D", "walk"),
    ("Q  E", "walk along w"),
    ("Space", "jump"),
    ("Shift+Space  .", "pause, step"),
];

/// The controls of other scenes whose keys those take.
pub(super) const TAKEN_CONTROLS: [&str; 3] = ["Q  E", "Space  .", "S  Shift+S"];

impl Play {
    /// Whether `key` is the player's, and so does not do what it does in other scenes.
    pub(super) fn walks_by(&self, key: Key) -> bool {
        matches!(key, Key::W | Key::A | Key::S | Key::D | Key::Q | Key::E)
            && self.scene.player().is_some()
    }

    /// Gives the player the pace that the keys and the pad ask for, as the camera sees it.
    pub(super) fn steer(&mut self, ui: &Ui, seconds: f32) {
        let key = |key| f32::from(self.keys_down.contains(&key));
        let button = |control| f32::from(self.pad.is_held(control));
        let (right, back) = (
            key(Key::D) - key(Key::A) + self.pad.stick().x,
            key(Key::S) - key(Key::W) + self.pad.stick().y,
        );
        let ana = key(Key::E) - key(Key::Q) + button(Control::Ana) - button(Control::Kata);
        let is_asked = [right, back, ana] != [0.0; 3];
        let (view, jumps) = (self.rig.view(), self.pad.is_held(Control::Jump));
        let Some(walker) = self.scene.player_mut() else { return };
        if jumps {
            walker.leap();
        }
        if is_asked || self.is_steering {
            // Looking straight down, the top of the screen is ahead.
            let (turn, up) = (view.orbit.pose().rotation, walker.character.settings().up);
            let level = |way: Vec4| way.reject_from_normalized(up).normalize_or_zero();
            let behind = Vec4::Z * view.orbit.pitch.cos() - Vec4::Y * view.orbit.pitch.sin();
            let pace = level(turn * Vec4::X) * right
                + level(turn * behind) * back
                + level(view.hidden_axis()) * ana;
            if let Err(error) = walker.steer(pace / pace.length().max(1.0), view.hidden_axis()) {
                log::warn!("the player is not steered: {error}");
            }
        }
        if is_asked {
            let off = self
                .rig
                .followed
                .map_or(0.0, |player| (player - view.orbit.target).dot(view.hidden_axis()));
            self.rig.slide(off * (RETURN_RATE * seconds).min(1.0));
        }
        self.is_steering = is_asked;
        if is_asked || jumps {
            ui.ctx().request_repaint();
        }
    }
}
