//! What the mouse or a finger does in the viewport.

use egui::{CursorIcon, Event, Modifiers, PointerButton, Pos2, Rect, Ui};
use physics4::{BodyHandle, BodyKind, Spring};
use render_wgpu::Line;
use sdf4::{Plane, Ray, Rotor, Vec4};
use voxel::Face;

use super::play::Play;
use crate::Color;
use crate::trace::{Precision, Sight, Tracer};

/// Points that a press may wander and still be a click.
const CLICK_SLACK: f32 = 5.0;
/// Radians for a point of dragging.
pub(super) const TURN_RATE: f32 = 0.006;
/// Radians from upright of the plane that a held body moves in.
const THROW_TILT: f32 = 1.0;

/// What is under the pointer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Object { handle: BodyHandle, point: Vec4, normal: Vec4 },
    Voxel { cell: [i32; 3], face: Face, color: Color },
    Ghost(BodyHandle),
}

#[derive(Clone, Copy, Debug)]
struct Press {
    button: PointerButton,
    modifiers: Modifiers,
    start: Pos2,
    last: Pos2,
    dragging: bool,
    aim: Option<Aim>,
}

/// A body held by one of its points.
#[derive(Clone, Copy, Debug)]
struct Grab {
    handle: BodyHandle,
    local_point: Vec4,
    /// Where the hand is on the screen, how far in front of the camera, and how far off the slice.
    position: Pos2,
    depth: f32,
    lift: f32,
    /// Whether a drag moves the hand off the slice, and not across the screen.
    lifting: bool,
}

#[derive(Debug, Default)]
pub(super) struct Pointer {
    pub(super) hover: Option<Aim>,
    press: Option<Press>,
    grab: Option<Grab>,
}

impl Pointer {
    pub(super) fn is_holding(&self) -> bool {
        self.grab.is_some()
    }

    pub(super) fn hovered_body(&self) -> Option<BodyHandle> {
        match self.hover? {
            Aim::Object { handle, .. } | Aim::Ghost(handle) => Some(handle),
            Aim::Voxel { .. } => None,
        }
    }
}

/// Whether `position` is over the scene, and not over a card.
fn is_over(ui: &Ui, rect: Rect, position: Pos2) -> bool {
    rect.is_positive()
        && rect.contains(position)
        && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
}

impl Play {
    pub(super) fn pointer_event(&mut self, ui: &Ui, rect: Rect, event: &Event) {
        match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if is_over(ui, rect, pos) =>
            {
                self.press(rect, pos, button, modifiers);
            }
            Event::PointerButton { button, pressed: false, .. } => self.release(button),
            Event::PointerMoved(position) if rect.is_positive() => self.drag(rect, position),
            Event::ModifiersChanged(modifiers) => {
                if let Some(grab) = &mut self.pointer.grab {
                    grab.lifting = modifiers.shift;
                }
            }
            Event::WindowFocused(false) => self.let_go(),
            _ => {}
        }
    }

    /// Takes the wheel, pulls at a held body, and finds what is under the pointer now.
    pub(super) fn point(&mut self, ui: &Ui, rect: Rect) {
        let hover = ui.ctx().pointer_hover_pos().filter(|&position| is_over(ui, rect, position));
        if hover.is_some() || self.pointer.is_holding() {
            // egui turns the wheel sideways under Shift, and into a zoom under Ctrl.
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let step = self.rig.view().orbit.distance / 4000.0;
            if let Some(grab) = &mut self.pointer.grab {
                grab.lift += (scroll.x + scroll.y) * step;
            } else if scroll != egui::Vec2::ZERO || pinch != 1.0 {
                self.rig.slide(scroll.x * step);
                self.rig.zoom(pinch * (scroll.y / 500.0).exp());
            }
        }
        self.pull(rect);

        let dragging = self.pointer.press.is_some_and(|press| press.dragging);
        self.pointer.hover =
            hover.filter(|_| !dragging).and_then(|position| self.aim(rect, position));
        if self.pointer.is_holding() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if let Some(Aim::Object { handle, .. }) = self.pointer.hover
            && self.scene.world[handle].kind() == BodyKind::Dynamic
        {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }

    fn ray(&self, rect: Rect, position: Pos2) -> Ray {
        self.rig.camera().ray((position - rect.min) / rect.size(), rect.aspect_ratio())
    }

    fn aim(&self, rect: Rect, position: Pos2) -> Option<Aim> {
        let (tracer, ray) = (Tracer::new(&self.picture()), self.ray(rect, position));
        let sight = tracer.cast(ray, Precision::Tolerant);
        // A body that can be seen through a ghost can be picked through it.
        if !matches!(sight, Some(Sight::Object(hit)) if !hit.object.is_scenery())
            && let Some(hit) = tracer.cast_ghosts(ray, sight)
        {
            return Some(Aim::Ghost(hit.object.0.handle));
        }
        Some(match sight? {
            Sight::Object(hit) => {
                Aim::Object { handle: hit.object.handle, point: hit.point, normal: hit.normal }
            }
            Sight::Voxel(hit) => {
                Aim::Voxel { cell: hit.cell, face: hit.face()?.into(), color: hit.value }
            }
        })
    }

    fn press(&mut self, rect: Rect, position: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.let_go();
        let aim = self.aim(rect, position);
        self.pointer.press = Some(Press {
            button,
            modifiers,
            start: position,
            last: position,
            dragging: false,
            aim,
        });
        if let Some(Aim::Object { handle, point, .. }) = aim
            && button == PointerButton::Primary
            && !modifiers.command
            && self.scene.world[handle].kind() == BodyKind::Dynamic
            && let Some(object) = self.scene.get(handle)
        {
            let local_point = self.scene.pose(object, self.blend()).inverse_transform_point(point);
            let depth = -self.rig.camera().pose.inverse_transform_point(point).z;
            self.pointer.grab = Some(Grab {
                handle,
                local_point,
                position,
                depth,
                lift: 0.0,
                lifting: modifiers.shift,
            });
            self.selected = Some(handle);
            log::info!("grabbed {}", object.name);
        }
    }

    fn drag(&mut self, rect: Rect, position: Pos2) {
        let Some(press) = &mut self.pointer.press else { return };
        press.dragging |= position.distance(press.start) > CLICK_SLACK;
        if !press.dragging {
            return;
        }
        let delta = position - std::mem::replace(&mut press.last, position);
        let view = self.rig.view();
        let meters = delta * view.height() / rect.height();
        if let Some(grab) = &mut self.pointer.grab {
            if grab.lifting {
                grab.lift += (meters.x - meters.y) / 2.0;
            } else {
                grab.position += delta;
                // Up the screen is also away, or nothing could be thrown into the scene. Seen from above, it is already.
                let slope = (THROW_TILT - view.orbit.pitch.abs()).max(0.0).tan();
                grab.depth *= (-meters.y * slope / view.orbit.distance).exp();
            }
        } else if press.button == PointerButton::Middle || press.modifiers.shift {
            let offset = self.rig.camera().pose.rotation * Vec4::new(-meters.x, meters.y, 0.0, 0.0);
            self.rig.pan(offset);
        } else if press.modifiers.command && self.scene.terrain.is_none() {
            // Across and along the floor as it is seen, so that the floor stays level.
            let along = Rotor::from_plane_angle(Plane::XZ, -view.orbit.yaw)
                * Vec4::new(delta.x, 0.0, delta.y, 0.0);
            self.rig.turn(along.wedge(Vec4::W) * (TURN_RATE / 2.0));
        } else {
            self.rig.orbit(-delta.x * TURN_RATE, delta.y * TURN_RATE);
        }
    }

    fn release(&mut self, button: PointerButton) {
        let Some(press) = self.pointer.press.filter(|press| press.button == button) else { return };
        self.let_go();
        if press.dragging || button == PointerButton::Middle {
            return;
        }
        let place =
            self.digging.placing != (button == PointerButton::Secondary || press.modifiers.shift);
        match press.aim {
            Some(Aim::Voxel { cell, face, color }) if place => {
                self.edit(|digging, terrain| digging.place(terrain, face.neighbor(cell), color));
            }
            Some(Aim::Voxel { cell, face, .. }) => {
                self.edit(|digging, terrain| digging.dig(terrain, cell, face))
            }
            Some(Aim::Object { handle, point, normal }) => match self.scene.get(handle) {
                Some(object) if !object.is_scenery() => {
                    log::info!("selected {}", object.name);
                    self.selected = Some(handle);
                }
                Some(&crate::Object { color, .. }) if place => self.edit(|digging, terrain| {
                    let above = point + normal * (terrain.layout.size() / 2.0);
                    if let Some(cell) = terrain.layout.cell_at(above.truncate()) {
                        digging.place(terrain, cell, color);
                    }
                }),
                _ => self.selected = None,
            },
            Some(Aim::Ghost(handle)) => {
                self.selected = Some(handle);
                self.slide_to_selected();
            }
            None => self.selected = None,
        }
    }

    /// Ends the press. A body that was held keeps its speed, which is how it is thrown.
    pub(super) fn let_go(&mut self) {
        self.pointer.press = None;
        if let Some(grab) = self.pointer.grab.take() {
            self.scene.world[grab.handle].remove_spring();
            self.revision += 1;
        }
    }

    /// Draws the held body to the hand. While time stands still, it is simply put there.
    fn pull(&mut self, rect: Rect) {
        let Some(grab) = self.pointer.grab.filter(|_| rect.is_positive()) else { return };
        let (ray, camera) = (self.ray(rect, grab.position), self.rig.camera().pose);
        let distance = grab.depth / ray.direction().dot(camera.rotation * -Vec4::Z);
        let target = ray.at(distance) + self.rig.view().hidden_axis() * grab.lift;
        let body = &mut self.scene.world[grab.handle];
        let pulled = if self.clock.paused {
            body.set_position(target - body.pose().transform_vector(grab.local_point))
        } else {
            body.set_spring(Spring::new(grab.local_point, target))
        };
        self.revision += 1;
        if let Err(error) = pulled {
            self.let_go();
            self.report(Err(error.into()));
        }
    }

    /// A line from the held point to the hand.
    pub(super) fn tether(&self) -> Option<Line> {
        let object = self.scene.get(self.pointer.grab?.handle)?;
        let spring = self.scene.body(object).spring()?;
        let held = self.scene.pose(object, self.blend()).transform_point(spring.local_point);
        Some(Line { width: 2.5, ..Line::new(held, spring.target, [255; 3]) })
    }
}
