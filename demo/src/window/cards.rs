//! What floats over the scene: the selection, the name under the pointer, and notices.

use egui::{Align2, Area, Color32, Id, Order, Rect, RichText, Ui, vec2};
use physics4::BodyKind;

use super::play::Play;
use super::pointer::Aim;
use super::theme::{self, faint, row};
use crate::PLANE_NAMES;
use crate::picture::has_cells;

const MARGIN: f32 = 14.0;
const SELECTION_WIDTH: f32 = 236.0;

/// A card in a corner of the viewport.
fn card(ui: &Ui, name: &str, viewport: Rect, align: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique(name))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&viewport.shrink(MARGIN)));
    area.fade_in(false).show(ui.ctx(), |ui| theme::card().show(ui, contents));
}

impl Play {
    pub(super) fn cards(&mut self, ui: &Ui, viewport: Rect) {
        let room = viewport.width() - 4.0 * MARGIN;
        if let Some((notice, _)) = &self.notice {
            card(ui, "notice", viewport, Align2::LEFT_TOP, |ui| {
                ui.set_max_width(room.clamp(0.0, 600.0));
                ui.label(notice);
            });
        }
        if self.selected.is_some() {
            card(ui, "selection", viewport, Align2::RIGHT_TOP, |ui| self.selection(ui));
        }
        self.name_tag(ui);
    }

    fn selection(&mut self, ui: &mut Ui) {
        let Some(object) =
            self.scene.objects.iter_mut().find(|object| Some(object.handle) == self.selected)
        else {
            return;
        };
        let body = &self.scene.world[object.handle];
        ui.set_width(SELECTION_WIDTH);
        ui.horizontal(|ui| {
            let (dot, _) = ui.allocate_exact_size(vec2(14.0, 14.0), egui::Sense::hover());
            ui.painter().circle_filled(dot.center(), 5.5, theme::rgb(object.color));
            ui.add(
                egui::Label::new(RichText::new(&object.name).size(16.0).color(Color32::WHITE))
                    .truncate(),
            );
        });
        ui.label(faint(match body.kind() {
            BodyKind::Fixed => "Fixed".to_owned(),
            BodyKind::Kinematic => "Keeps to its own motion".to_owned(),
            BodyKind::Dynamic if body.is_asleep() => format!("{:.2} kg, asleep", body.mass()),
            BodyKind::Dynamic => {
                format!("{:.2} kg, at {:.1} m/s", body.mass(), body.velocity().length())
            }
        }));
        let position = body.position().to_array().map(|x| format!("{:.2}", tidy(x, 100.0)));
        table(ui, &["x", "y", "z", "w"], &position);
        let angles = body
            .rotation()
            .log()
            .to_array()
            .map(|angle| format!("{}°", tidy(angle.to_degrees(), 1.0)));
        table(ui, &PLANE_NAMES, &angles);

        if has_cells(object) {
            row(ui, 2, |row| {
                let tinted =
                    row.toggle("Tint cells", &mut object.tint_cells, "A color for each cell");
                let edged = row.toggle(
                    "Edges",
                    &mut object.edges,
                    "All its edges, projected onto the slice",
                );
                self.revision += u64::from(tinted || edged);
            });
        }
        row(ui, 2, |row| {
            if row.button("Slide to it", "Move the slice through its middle (F)") {
                self.slide_to_selected();
            }
            if row.button("Delete", "Delete") {
                self.delete_selected();
            }
        });
    }

    fn name_tag(&self, ui: &Ui) {
        let object = self.pointer.hovered_body().and_then(|handle| self.scene.get(handle));
        let object = object.filter(|object| !object.is_scenery());
        let (Some(object), Some(pointer)) = (object, ui.ctx().pointer_hover_pos()) else { return };
        let name = match self.pointer.hover {
            Some(Aim::Ghost(_)) => format!("{}, off the slice: click to go there", object.name),
            _ => object.name.clone(),
        };
        let painter =
            ui.ctx().layer_painter(egui::LayerId::new(Order::Tooltip, Id::unique("name")));
        let text = painter.layout_no_wrap(name, egui::FontId::proportional(13.0), theme::TEXT);
        let last_corner = ui.ctx().content_rect().shrink(MARGIN).max - text.size();
        let rect = Rect::from_min_size((pointer + vec2(22.0, 18.0)).min(last_corner), text.size());
        painter.rect_filled(rect.expand2(vec2(7.0, 4.0)), 5, theme::card().fill);
        painter.galley(rect.min, text, theme::TEXT);
    }
}

/// Rounds to a multiple of 1 / `scale`, and drops the sign of a zero.
pub(super) fn tidy(value: f32, scale: f32) -> f32 {
    (value * scale).round() / scale + 0.0
}

fn table(ui: &mut Ui, heads: &[&str], values: &[String]) {
    ui.columns(heads.len(), |columns| {
        for (ui, (head, value)) in columns.iter_mut().zip(heads.iter().zip(values)) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(faint(*head));
            ui.add(egui::Label::new(RichText::new(value).monospace()).truncate());
        }
    });
}
