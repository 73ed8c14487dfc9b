//! A stick and three buttons over the scene, by which fingers or the mouse walk the player.
//!
//! It follows each finger itself, because egui's buttons know only the first.

use std::collections::BTreeMap;

use egui::{
    Align2, Color32, Event, FontId, Painter, PointerButton, Pos2, Rect, Stroke, TouchPhase, Vec2,
    pos2, vec2,
};

use super::theme::{ACCENT, BACKGROUND, MARGIN, TEXT};

/// The radius of the stick's ring, and of a button, in points.
const STICK: f32 = 52.0;
const BUTTON: f32 = 26.0;
/// The share of the stick's way over which it does nothing.
const DEAD_ZONE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Stick,
    /// Along the hidden axis, and against it.
    Ana,
    Kata,
    Jump,
}

#[derive(Debug, Default)]
pub(super) struct Pad {
    /// The viewport, while the pad is shown.
    pub(super) area: Option<Rect>,
    /// What each finger holds, and where it is now. The mouse is `None`.
    held: BTreeMap<Option<u64>, (Control, Pos2)>,
}

impl Pad {
    /// How much of the bottom of the viewport it takes.
    pub(super) const HEIGHT: f32 = 2.0 * STICK + MARGIN;

    /// Each control with its label, its center and its radius.
    fn controls(&self) -> impl Iterator<Item = (Control, &'static str, Pos2, f32)> {
        self.area.into_iter().flat_map(|area| {
            let area = area.shrink(MARGIN);
            let button = |left: f32, up: f32| area.right_bottom() - vec2(left, up) * BUTTON;
            [
                (Control::Stick, "", pos2(area.left() + STICK, area.bottom() - STICK), STICK),
                (Control::Kata, "−w", button(3.3, 1.0), BUTTON),
                (Control::Ana, "+w", button(1.0, 1.0), BUTTON),
                (Control::Jump, "Jump", button(2.15, 3.0), BUTTON),
            ]
        })
    }

    /// Tells whether the event is the pad's, and not the scene's.
    pub(super) fn take(&mut self, event: &Event) -> bool {
        let (pointer, phase, position) = match *event {
            Event::Touch { id, phase, pos, .. } => (Some(id.0), phase, pos),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                (None, if pressed { TouchPhase::Start } else { TouchPhase::End }, pos)
            }
            Event::PointerMoved(position) => (None, TouchPhase::Move, position),
            Event::WindowFocused(false) => {
                self.held.clear();
                return false;
            }
            _ => return false,
        };
        match phase {
            TouchPhase::Start => {
                let under = self
                    .controls()
                    .find(|&(.., center, radius)| center.distance(position) <= radius + 4.0);
                under.map(|(control, ..)| self.held.insert(pointer, (control, position))).is_some()
            }
            TouchPhase::Move => self.held.get_mut(&pointer).map(|held| held.1 = position).is_some(),
            TouchPhase::End | TouchPhase::Cancel => self.held.remove(&pointer).is_some(),
        }
    }

    pub(super) fn is_held(&self, control: Control) -> bool {
        self.held.values().any(|held| held.0 == control)
    }

    /// How far the stick is pushed right and down, up to 1.
    pub(super) fn stick(&self) -> Vec2 {
        let finger = self.held.values().find(|held| held.0 == Control::Stick);
        let offset = finger
            .zip(self.controls().next())
            .map(|(held, (.., center, _))| (held.1 - center) / STICK);
        offset
            .filter(|offset| offset.length() > DEAD_ZONE)
            .map_or(Vec2::ZERO, |offset| offset / offset.length().max(1.0))
    }

    pub(super) fn paint(&self, painter: &Painter) {
        for (control, label, center, radius) in self.controls() {
            let fill = if self.is_held(control) && control != Control::Stick {
                ACCENT
            } else {
                BACKGROUND
            };
            painter.circle(
                center,
                radius,
                fill.gamma_multiply(0.6),
                Stroke::new(1.0, Color32::from_white_alpha(90)),
            );
            painter.text(center, Align2::CENTER_CENTER, label, FontId::proportional(14.0), TEXT);
            if control == Control::Stick {
                painter.circle_filled(
                    center + self.stick() * (STICK - 20.0),
                    20.0,
                    TEXT.gamma_multiply(0.7),
                );
            }
        }
    }
}
