//! The panel beside the scene, and the description above it.

use std::path::Path;

use egui::{Button, Color32, CursorIcon, Frame, RichText, Sense, Stroke, StrokeKind, Ui, vec2};
use render_wgpu::Shading;
use sdf4::Bivector;

use super::Source;
use super::digging::Digging;
use super::keys::{CONTROLS, SLICE_CONTROLS, SLICE_PLANES, VOXEL_CONTROLS};
use super::pace::Pace;
use super::play::Play;
use super::pointer::TURN_RATE;
use super::theme::{self, faint, row, section, title};
use super::toys::TOYS;
use crate::{BUILT_IN, Color, Isometric};

const WIDTH: f32 = 284.0;
const SWATCHES: [Color; 8] = [
    [0xe8, 0x5d, 0x55],
    [0xf2, 0x94, 0x3f],
    [0xf2, 0xd0, 0x4f],
    [0x6f, 0xbf, 0x5a],
    [0x4f, 0x97, 0xe3],
    [0x8d, 0x76, 0xde],
    [0xf4, 0xf1, 0xea],
    [0x44, 0x48, 0x52],
];

/// What the lower part of the panel shows.
#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Controls,
    Add,
}

impl Play {
    pub(super) fn panel(&mut self, ui: &mut Ui, pace: &Pace) {
        theme::dock(egui::Panel::left("panel")).exact_size(WIDTH).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Anakata").size(22.0).color(Color32::WHITE));
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    self.times(ui, pace)
                });
            });
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.error_box(ui);
                self.scenes(ui);
                if self.scene.terrain.is_some() {
                    self.voxel_tools(ui);
                } else {
                    self.slice_tools(ui);
                }
                self.picture_tools(ui);
                self.tabs(ui);
            });
        });
    }

    pub(super) fn description(&self, ui: &mut Ui) {
        // In a small window it would leave no room for the scene.
        if !self.scene.description.is_empty() && ui.available_width() > 400.0 {
            theme::dock(egui::Panel::top("description")).show(ui, |ui| {
                let mut text = egui::text::LayoutJob::simple(
                    self.scene.description.clone(),
                    egui::FontId::proportional(14.5),
                    theme::TEXT,
                    ui.available_width(),
                );
                text.wrap.max_rows = 4;
                ui.label(text);
            });
        }
    }

    fn times(&self, ui: &mut Ui, pace: &Pace) {
        let (frame, step) = (1000.0 * pace.frame_time, 1000.0 * self.clock.step_time);
        ui.label(faint(format!("frame {frame:.0} ms · step {step:.2} ms"))).on_hover_text(format!(
            "While things move, the scene is drawn at {:.0}% of its width and height.",
            100.0 * pace.resolution
        ));
    }

    fn error_box(&mut self, ui: &mut Ui) {
        let Some(error) = self.error.clone() else { return };
        Frame::new().fill(theme::ERROR).corner_radius(6).inner_margin(8).show(ui, |ui| {
            ui.take_available_width();
            ui.label(error);
            if ui.add(Button::new("Dismiss").min_size(vec2(84.0, 0.0))).clicked() {
                self.error = None;
            }
        });
    }

    fn scenes(&mut self, ui: &mut Ui) {
        section(ui, "Scene");
        for scenes in BUILT_IN.chunks(3) {
            row(ui, 3, |row| {
                for (name, _) in scenes {
                    let hint = "You can also drop a .toml, .vox or .off file on the window";
                    if row.choice(&title(name), self.source.name == Path::new(name), hint) {
                        self.open(Source::new(name));
                    }
                }
            });
        }
        section(ui, "Time");
        row(ui, 3, |row| {
            row.toggle("Pause", &mut self.clock.paused, "Space");
            if row.button("Step", "One sixtieth of a second (.)") {
                self.step();
            }
            if row.button("Reset", "Restart the scene (Backspace)") {
                self.restart();
            }
        });
    }

    fn slice_tools(&mut self, ui: &mut Ui) {
        section(ui, "Turn the slice into w");
        for (name, plane) in SLICE_PLANES {
            row(ui, 3, |row| {
                let hint = format!("A quarter turn, which trades {} for w", &name[..1]);
                if row.button("−90°", &hint) {
                    self.rig.quarter_turn(plane, -1.0);
                }
                let dial = row.add(Button::new(format!("‹  {name}  ›")).sense(Sense::drag()), true);
                let dial = dial
                    .on_hover_text("Drag sideways")
                    .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
                if dial.drag_delta().x != 0.0 {
                    self.rig.turn(Bivector::from(plane) * (dial.drag_delta().x * TURN_RATE));
                }
                if row.button("+90°", &hint) {
                    self.rig.quarter_turn(plane, 1.0);
                }
            });
        }
        row(ui, 1, |row| {
            if row.button("Reset the view", "Back to where the scene began (R)") {
                self.rig.reset();
            }
        });
    }

    fn voxel_tools(&mut self, ui: &mut Ui) {
        section(ui, "View");
        row(ui, 3, |row| {
            for (index, (name, view)) in Isometric::ALL.into_iter().enumerate() {
                let chosen = self.rig.goal == self.rig.goal.isometric(view);
                if row.choice(&title(name), chosen, &format!("An isometric view ({})", index + 1)) {
                    self.rig.set_isometric(view);
                }
            }
        });
        row(ui, 3, |row| {
            row.toggle("Sway", &mut self.rig.goal.sway, "Start or stop the sway (S)");
            if row.button("Reset sway", "Shift+S") {
                self.rig.sway_seconds = 0.0;
            }
            if row.button("Reset view", "R") {
                self.rig.reset();
            }
        });

        section(ui, "Voxels");
        row(ui, 4, |row| {
            for (label, placing) in [("Dig", false), ("Place", true)] {
                if row.choice(
                    label,
                    self.digging.placing == placing,
                    "What a click does. A right-click does the other",
                ) {
                    self.digging.placing = placing;
                }
            }
            if row.add(Button::new("Undo"), self.digging.can_undo()).on_hover_text("Z").clicked() {
                self.edit(Digging::undo);
            }
            if row
                .add(Button::new("Redo"), self.digging.can_redo())
                .on_hover_text("Shift+Z")
                .clicked()
            {
                self.edit(Digging::redo);
            }
        });
        if self.scene.terrain.as_ref().is_some_and(|terrain| !terrain.by_direction) {
            ui.horizontal(|ui| SWATCHES.into_iter().for_each(|color| self.swatch(ui, color)));
        }
    }

    fn swatch(&mut self, ui: &mut Ui, color: Color) {
        let chosen = self.digging.color == Some(color);
        let (rect, response) = ui.allocate_exact_size(vec2(29.0, 20.0), Sense::click());
        let stroke = if chosen { Stroke::new(2.0, Color32::WHITE) } else { Stroke::NONE };
        ui.painter().rect(rect, 5, theme::rgb(color), stroke, StrokeKind::Inside);
        if response
            .on_hover_text("Place in this color. With none chosen, a voxel takes its neighbor's")
            .clicked()
        {
            self.digging.color = (!chosen).then_some(color);
            self.digging.placing |= !chosen;
        }
    }

    fn picture_tools(&mut self, ui: &mut Ui) {
        section(ui, "Picture");
        row(ui, 3, |row| {
            row.toggle("Ghosts", &mut self.look.ghosts, "Show what is off the slice (G)");
            row.toggle(
                "All edges",
                &mut self.look.all_edges,
                "Project the edges of hypercubes and polytopes (B)",
            );
            row.toggle("Shadows", &mut self.look.shadows, "Shadows from the sun");
        });
        row(ui, 3, |row| {
            for (label, shading) in
                [("Lit", Shading::Lit), ("Normals", Shading::Normals), ("Steps", Shading::Steps)]
            {
                if row.choice(label, self.look.shading == shading, "N") {
                    self.look.shading = shading;
                }
            }
        });
        let voxels = self.scene.terrain.is_some();
        row(ui, 1 + usize::from(voxels), |row| {
            if row.button("Screenshot", "Save a PNG of the scene (P)") {
                self.request_screenshot();
            }
            if voxels && row.button("Export .vox", "Save the voxels for MagicaVoxel (X)") {
                self.export_voxels();
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.add_space(12.0);
        let id = ui.scope_id().with("tab");
        let mut tab: Tab = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        row(ui, 2, |row| {
            for (label, choice) in [("Controls", Tab::Controls), ("Add a shape", Tab::Add)] {
                if row.add(Button::new(label).selected(tab == choice), true).clicked() {
                    tab = choice;
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(id, tab));
        ui.add_space(3.0);
        match tab {
            Tab::Controls => self.controls(ui),
            Tab::Add => self.toys(ui),
        }
    }

    fn controls(&self, ui: &mut Ui) {
        let own =
            if self.scene.terrain.is_some() { &VOXEL_CONTROLS[..] } else { &SLICE_CONTROLS[..] };
        egui::Grid::new("controls").spacing([12.0, 1.0]).min_row_height(0.0).show(ui, |ui| {
            let (first, rest) = CONTROLS.split_at(4);
            for (keys, effect) in first.iter().chain(own).chain(rest) {
                ui.label(RichText::new(*keys).small());
                ui.label(faint(*effect));
                ui.end_row();
            }
        });
    }

    fn toys(&mut self, ui: &mut Ui) {
        for toys in TOYS.chunks(3) {
            row(ui, 3, |row| {
                for &(name, toy) in toys {
                    if row.add(Button::new(name), true).clicked()
                        && let Err(error) = self.add(name, toy)
                    {
                        self.report(Err(error));
                    }
                }
            });
        }
    }
}
