//! Colors, type sizes, and the few widgets that the panel and the cards share.

use egui::{
    Button, Color32, CornerRadius, FontId, Frame, Margin, Response, RichText, Stroke, TextStyle,
    Ui, vec2,
};

use crate::Color;

pub(super) const BACKGROUND: Color32 = Color32::from_rgb(0x1a, 0x1e, 0x27);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x3d, 0x6f, 0xd9);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe9, 0xf0);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x9a, 0xa3, 0xb6);
pub(super) const ERROR: Color32 = Color32::from_rgb(0x6b, 0x24, 0x2b);
/// Between a card and the edge of the scene.
pub(super) const MARGIN: f32 = 12.0;
const GAP: f32 = 4.0;

/// How the window is shared out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// The panel is beside the scene from the start.
    Roomy,
    /// A phone on its side: the panel starts folded.
    Low,
    /// An upright phone: the panel starts folded, and unfolds under the scene.
    Narrow,
}

impl Layout {
    pub(super) fn of(size: egui::Vec2) -> Self {
        match () {
            () if size.x >= 720.0 && size.y >= 480.0 => Self::Roomy,
            () if size.x > size.y => Self::Low,
            () => Self::Narrow,
        }
    }

    /// Makes the buttons of `ui` high enough for a finger, where one is likely.
    pub(super) fn size_buttons(self, ui: &mut Ui) {
        if self != Self::Roomy {
            ui.spacing_mut().interact_size.y = 36.0;
        }
    }
}

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.0),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 19.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.spacing.item_spacing = vec2(GAP, GAP);
        style.spacing.button_padding.x = 1.0;
        style.spacing.interact_size.y = 24.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.window_fill = BACKGROUND;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(0x2b, 0x31, 0x3f)),
            (&mut widgets.hovered, Color32::from_rgb(0x3b, 0x44, 0x57)),
            (&mut widgets.active, ACCENT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke.color, widget.corner_radius, widget.expansion) =
                (TEXT, CornerRadius::same(5), 0.0);
        }
    });
    // On a slow adapter a press and its release can be frames, and so seconds, apart.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
}

pub(super) fn rgb([r, g, b]: Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// A panel at a side of the scene.
pub(super) fn dock(panel: egui::Panel) -> egui::Panel {
    let frame = Frame::new().fill(BACKGROUND).inner_margin(Margin::symmetric(12, 10));
    panel.frame(frame).resizable(false).show_separator_line(false)
}

/// The frame of what floats over the scene.
pub(super) fn card() -> Frame {
    Frame::new().fill(BACKGROUND).corner_radius(10).inner_margin(Margin::symmetric(14, 10))
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}

/// Rounds to a multiple of 1 / `scale`, and drops the sign of a zero.
pub(super) fn tidy(value: f32, scale: f32) -> f32 {
    (value * scale).round() / scale + 0.0
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(9.0);
    ui.label(faint(title.to_uppercase()).size(10.5).extra_letter_spacing(1.2));
}

/// Lays out a row of `count` equal buttons, which `fill` adds.
pub(super) fn row(ui: &mut Ui, count: usize, fill: impl FnOnce(&mut Row)) {
    let width = (ui.available_width() - GAP * (count - 1) as f32) / count as f32;
    ui.horizontal(|ui| fill(&mut Row { ui, width: width.floor().max(0.0) }));
}

pub(super) struct Row<'a> {
    ui: &'a mut Ui,
    width: f32,
}

impl Row<'_> {
    pub(super) fn add(&mut self, button: Button, enabled: bool) -> Response {
        let size = vec2(self.width, self.ui.spacing().interact_size.y);
        self.ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, button.truncate())).inner
    }

    /// Whether the button was clicked.
    pub(super) fn button(&mut self, label: &str, hint: &str) -> bool {
        self.choice(label, false, hint)
    }

    /// Whether the button, which is lit if `chosen`, was clicked.
    pub(super) fn choice(&mut self, label: &str, chosen: bool, hint: &str) -> bool {
        self.add(Button::new(label).selected(chosen), true).on_hover_text(hint).clicked()
    }

    /// Whether the button, which is grayed unless `enabled`, was clicked.
    pub(super) fn button_if(&mut self, enabled: bool, label: &str, hint: &str) -> bool {
        self.add(Button::new(label), enabled).on_hover_text(hint).clicked()
    }

    /// Whether `flag` was flipped.
    pub(super) fn toggle(&mut self, label: &str, flag: &mut bool, hint: &str) -> bool {
        let clicked = self.choice(label, *flag, hint);
        *flag ^= clicked;
        clicked
    }
}

/// `big-maze` as `Big maze`.
pub(super) fn title(name: &str) -> String {
    let mut letters = name.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect::<String>()
        .replace('-', " ")
}
