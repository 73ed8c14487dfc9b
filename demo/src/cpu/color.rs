//! Colors as bytes and as numbers from 0 to 1.

use glam::Vec3;

use crate::Color;

pub(super) fn from_color(color: Color) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}

pub(super) fn to_color(color: Vec3) -> Color {
    (color * 255.0).round().to_array().map(|channel| channel as u8)
}
