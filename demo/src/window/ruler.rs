//! The ruler along the axis that the slice hides: a bar for each object, and a line for the slice.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, Sense, Stroke, Ui, pos2, remap,
    remap_clamp, vec2,
};
use render_wgpu::GHOST_COLORS;
use sdf4::{Camera, Extent, Pose, Sdf, Vec4};

use super::play::Play;
use super::theme::{self, FAINT, Layout, tidy};
use crate::Object;

/// The heights of the caption, the bars and the numbers.
const HEIGHTS: [f32; 3] = [20.0, 46.0, 14.0];
const LOW_HEIGHTS: [f32; 3] = [20.0, 22.0, 12.0];
/// The least height of a lane. With too many objects for that, bars share lanes.
const MIN_PITCH: f32 = 2.05;

/// From where to where an object reaches on the ruler. A 3D object reaches all along w.
fn span(object: &Object, pose: Pose, camera: Camera) -> Rangef {
    let slice = camera.off_slice().dot(camera.pose.position);
    let [min, max] = camera.slice_range(&object.shape, pose);
    Rangef::new(slice + min, slice + max)
}

fn bounded(objects: &[Object]) -> impl Iterator<Item = &Object> {
    objects
        .iter()
        .filter(|object| object.visible && matches!(object.shape.extent(), Extent::Bounded(_)))
}

/// `w`, `−x` and so on, if `axis` is one of the world's.
fn axis_name(axis: Vec4) -> Option<String> {
    let index = axis.abs().max_position();
    let along = axis.to_array()[index];
    (along.abs() > 0.9999)
        .then(|| format!("{}{}", if along < 0.0 { "−" } else { "" }, ["x", "y", "z", "w"][index]))
}

impl Play {
    pub(super) fn ruler(&mut self, ui: &mut Ui, layout: Layout) {
        // 3D voxels are the same at every w.
        let is_turned = self.rig.view().hidden_axis().w.abs() < 0.9999;
        if (self.scene.terrain.is_some()
            && !is_turned
            && bounded(self.scene.objects()).next().is_none())
            || ui.available_width() < 160.0
        {
            return;
        }
        let heights = if layout == Layout::Roomy { HEIGHTS } else { LOW_HEIGHTS };
        theme::dock(egui::Panel::bottom("ruler")).show(ui, |ui| {
            let width = ui.available_width();
            let (rect, response) =
                ui.allocate_exact_size(vec2(width, heights.iter().sum()), Sense::click_and_drag());
            // It holds still while it is dragged.
            let held = ui.data(|data| data.get_temp(response.id));
            let range = held
                .filter(|_| response.interact_pointer_pos().is_some())
                .unwrap_or_else(|| self.ruler_range());
            ui.data_mut(|data| data.insert_temp(response.id, range));
            let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            // A cancelled touch is released far away.
            if let Some(pointer) =
                response.interact_pointer_pos().filter(|_| !response.drag_stopped())
            {
                // Within a few points of the middle it snaps there, so that the way back is easy.
                let x = if (pointer.x - rect.center().x).abs() < 4.0 {
                    rect.center().x
                } else {
                    pointer.x
                };
                let position = remap_clamp(x, rect.x_range(), range);
                self.rig.slide(position - self.rig.slice_position());
                log::debug!("slid to {position:.2}");
            }
            let bars =
                Rect::from_min_size(rect.min + vec2(0.0, heights[0]), vec2(width, heights[1]));
            paint_scale(ui.painter(), bars, range);
            self.paint_bars(ui.painter(), bars, range);
            self.paint_slice(ui.painter(), bars, range);
        });
    }

    /// It goes by the scene as it started, so that the scale holds still while bodies move. It doubles as often as it
    /// takes to reach a body or a slice that has gone farther.
    pub(super) fn ruler_range(&self) -> Rangef {
        let (start, camera) = (&self.history.start, self.rig.camera());
        let middle = start.view.orbit.target.dot(self.rig.view().hidden_axis());
        let reach = |objects, pose: &dyn Fn(&Object) -> Pose| {
            let spans = bounded(objects).map(|object| span(object, pose(object), camera));
            spans.map(|span| (span.max - middle).max(middle - span.min)).fold(0.0, f32::max)
        };
        let hidden = self.rig.view().hidden_axis();
        let voxels =
            self.scene.terrain4().and_then(|terrain| Some(terrain.aabb(terrain.grid.bounds()?)));
        let ends =
            voxels.into_iter().flat_map(|aabb| [hidden, -hidden].map(|way| aabb.support(way)));
        let least = (1.25 * reach(&start.objects, &|object| object.previous))
            .max(ends.map(|end| (end.dot(hidden) - middle).abs()).fold(0.0, f32::max))
            .max(start.view.height().min(12.0) / 4.0)
            .max(middle.abs() * 1e-3);
        let needed = reach(self.scene.objects(), &|object| self.scene.body(object).pose())
            .max(0.999 * (self.rig.slice_position() - middle).abs());
        let half = least * (needed / least).log2().ceil().max(0.0).exp2();
        Rangef::new(middle - half, middle + half)
    }

    fn paint_bars(&self, painter: &Painter, rect: Rect, range: Rangef) {
        let (camera, slice) = (self.rig.camera(), self.rig.slice_position());
        let objects =
            || self.scene.objects().iter().filter(|object| object.visible && !object.is_scenery());
        let lanes = objects().count().clamp(1, (rect.height() / MIN_PITCH) as usize);
        let pitch = (rect.height() / lanes as f32).min(9.0);
        let top = rect.center().y - pitch * (lanes - 1) as f32 / 2.0;
        for (index, object) in objects().enumerate().take(1000) {
            let span = span(object, self.scene.body(object).pose(), camera);
            let [left, right] =
                [span.min, span.max].map(|end| remap_clamp(end, range, rect.x_range().shrink(1.0)));
            let bar = Rect::from_x_y_ranges(
                left - 1.0..=right + 1.0,
                Rangef::point(top + pitch * (index % lanes) as f32).expand(pitch * 0.34),
            );
            let color = match () {
                () if [self.selected, self.hand.hovered_body()].contains(&Some(object.handle)) => {
                    Color32::WHITE
                }
                () if span.contains(slice) => theme::rgb(object.color),
                () => theme::rgb(object.color).gamma_multiply(0.4),
            };
            painter.rect_filled(bar, 3, color);
        }
    }

    fn paint_slice(&self, painter: &Painter, rect: Rect, range: Rangef) {
        let slice = self.rig.slice_position();
        let x = remap_clamp(slice, range, rect.x_range());
        let caption = rect.top() - HEIGHTS[0] / 2.0 - 3.0;
        let font = FontId::proportional(12.0);
        let name = axis_name(self.rig.view().hidden_axis()).unwrap_or("turned slice".to_owned());
        let text = painter.layout_no_wrap(
            format!("{name} = {:.2}", tidy(slice, 100.0)),
            font.clone(),
            theme::BACKGROUND,
        );
        let center = rect.x_range().shrink(text.size().x / 2.0).clamp(x);
        let pill = Rect::from_center_size(pos2(center, caption), text.size() + vec2(16.0, 5.0));

        let sides = [
            (rect.left(), Align2::LEFT_CENTER, "blue"),
            (rect.right(), Align2::RIGHT_CENTER, "orange"),
        ];
        for (((end, align, name), color), side) in
            sides.into_iter().zip(GHOST_COLORS).zip([rect.left()..=x, x..=rect.right()])
        {
            let color = theme::rgb(color);
            painter.hline(side, rect.bottom() + 1.0, Stroke::new(2.0, color));
            let legend =
                painter.layout_no_wrap(format!("{name} ghosts are this way"), font.clone(), color);
            let place = align.anchor_size(pos2(end, caption), legend.size());
            if !place.expand(4.0).intersects(pill) {
                painter.galley(place.min, legend, color);
            }
        }
        painter.vline(x, caption..=rect.bottom() + 2.0, Stroke::new(2.0, Color32::WHITE));
        painter.rect_filled(pill, 9, Color32::WHITE);
        painter.galley(pill.center() - text.size() / 2.0, text, theme::BACKGROUND);
    }
}

fn paint_scale(painter: &Painter, rect: Rect, range: Rangef) {
    // Ticks at 1, 2 or 5 times a power of ten, at least 60 points apart.
    let least = range.span() * 60.0 / rect.width();
    let power = 10f32.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power);
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    for tick in (range.min / step).ceil() as i32..=(range.max / step).floor() as i32 {
        let value = tick as f32 * step;
        let x = remap(value, range, rect.x_range());
        painter.vline(x, rect.y_range(), Stroke::new(1.0, FAINT.gamma_multiply(0.2)));
        painter.text(
            pos2(x, rect.bottom() + 5.0),
            Align2::CENTER_TOP,
            format!("{value:.decimals$}"),
            FontId::proportional(11.0),
            FAINT,
        );
    }
}
