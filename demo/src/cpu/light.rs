//! The sun, the sky and the haze, after the renderer's `light.wgsl`.

use glam::Vec3;
use render_wgpu::Light;
use sdf4::{Camera, Vec4};

use super::from_color;
use super::surface::Surface;

/// A [`Light`] within the slice. The sky's colors are sRGB, and the others linear light.
pub(super) struct Lighting {
    pub(super) sun: Vec4,
    up: Vec4,
    backward: Vec4,
    sun_color: Vec3,
    ambient: Vec3,
    zenith: Vec3,
    horizon: Vec3,
}

impl Lighting {
    pub(super) fn new(light: Light, camera: Camera) -> Self {
        let in_slice =
            |direction: Vec4| direction - camera.off_slice() * direction.dot(camera.off_slice());
        let up = in_slice(Vec4::Y).normalize_or(camera.pose.rotation * Vec4::Y);
        let [sun_color, ambient] =
            [light.sun_color, light.ambient].map(|color| to_linear(from_color(color)));
        let [zenith, horizon] = [light.zenith, light.horizon].map(from_color);
        let (sun, backward) =
            (in_slice(light.sun).normalize_or(up), camera.pose.rotation * Vec4::Z);
        Self { sun, up, backward, sun_color, ambient, zenith, horizon }
    }

    pub(super) fn sky(&self, direction: Vec4) -> Vec3 {
        let height = direction.dot(self.up);
        let below = self
            .horizon
            .lerp(0.5 * self.zenith + 0.3 * self.horizon, smoothstep(0.0, 1.2, -height));
        self.zenith.lerp(below, (1.0 - height.max(0.0)).powi(4))
    }

    /// The sRGB color of a surface to an eye that looks along `heading`.
    pub(super) fn shade(&self, surface: &Surface, heading: Vec4, is_sunlit: bool) -> Vec3 {
        let Surface { normal, openness, .. } = *surface;
        let sun =
            if is_sunlit { self.sun_color * normal.dot(self.sun).max(0.0) } else { Vec3::ZERO };
        let height = normal.dot(self.up);
        let dome = 0.8 + 0.2 * height + 0.14 * normal.dot(self.backward) * (1.0 - height.abs());
        let sky = self.ambient * dome + self.sun_color * 0.07 * (1.0 - height);
        let mut light = to_linear(surface.color) * (sun * (0.6 + 0.4 * openness) + sky * openness);
        if surface.is_glossy {
            let miss = 1.0 - normal.dot((self.sun - heading).normalize_or(normal));
            let slant = 1.0 - (-normal.dot(heading)).clamp(0.2, 1.0);
            light +=
                sun * (0.9 / (1.0 + 60_000.0 * miss * miss) + 0.06 / (1.0 + 300.0 * miss * miss));
            light += self.sky(physics4::reflect(heading, normal)).powf(2.0)
                * (0.012 + 0.3 * slant.powi(4));
        }
        // What is brighter than white pales toward it, and keeps its hue.
        let peak = light.max_element().max(1.0);
        Vec3::ONE.lerp(light / peak, peak.sqrt().recip()).map(egui::ecolor::gamma_from_linear)
    }
}

/// How much the sky hides of what lies this share of the range away.
pub(super) fn haze(share: f32) -> f32 {
    let haze = smoothstep(0.1, 1.0, share);
    haze * (2.0 - haze)
}

pub(super) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn to_linear(srgb: Vec3) -> Vec3 {
    srgb.map(egui::ecolor::linear_from_gamma)
}
