//! Fits the shadow map to what casts shadows into the picture.

use glam::{Mat3, Vec2, Vec3};
use sdf4::{Camera, Vec4};

use crate::view::{Hull, Lens, View};

/// Shadows end at this many times the depth of a typical caster. One stray object far away then costs no sharpness.
const REACH: f32 = 4.0;

/// The map's width changes in steps of this many to an octave, so that shadows keep still while things move.
const SIZES_PER_OCTAVE: f32 = 4.0;

/// The share of the map kept free on each side of the casters, for their soft borders and for snapping.
const BORDER: f32 = 0.025;

/// The part of a world direction that lies in the slice, as a unit vector in eye space.
pub(crate) fn eye_direction(camera: &Camera, direction: Vec4) -> Option<Vec3> {
    let within =
        Vec3::from(camera.pose.inverse_transform_vector(direction.try_normalize()?).truncate());
    (within.length() > 1e-3).then(|| within.normalize())
}

/// The view from the sun.
pub(crate) struct Sun {
    pub view: View,
    /// The depth from the eye at which shadows end.
    pub reach: f32,
}

impl Sun {
    /// `None` if no caster can throw a shadow into the `eye`'s view. The map is `size` texels wide.
    pub(crate) fn fit(
        camera: &Camera,
        eye: &View,
        toward_sun: Vec3,
        casters: &[&Hull],
        size: u32,
    ) -> Option<Self> {
        // Axes that are fixed in the world keep the texels in place while the camera turns.
        let across = |axis| {
            Some(eye_direction(camera, axis)?.cross(toward_sun)).filter(|v| v.length() > 0.1)
        };
        let right = Vec4::AXES.into_iter().find_map(across)?.normalize();
        let axes = Mat3::from_cols(right, toward_sun.cross(right), toward_sun);
        let to_sun = axes.transpose();

        let depth = |hull: &&Hull| -hull.span(Mat3::IDENTITY)[0].z;
        let mut depths: Vec<f32> =
            casters.iter().filter(|hull| eye.rect(hull).is_some()).map(depth).collect();
        if depths.is_empty() {
            depths.extend(casters.iter().map(|hull| {
                hull.span(Mat3::IDENTITY).map(Vec3::length).into_iter().fold(0.0, f32::max)
            }));
        }
        depths.sort_unstable_by(f32::total_cmp);
        let reach = (REACH * depths.get(depths.len() / 2)?).min(eye.range);

        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|corner| Vec2::from(corner) * eye.lens.half_size);
        let section = |depth: f32| {
            corners.map(|c| (c * if eye.lens.is_perspective { depth } else { 1.0 }).extend(-depth))
        };
        let [low, high] =
            Hull { points: [section(0.0), section(reach)].concat(), radius: 0.0 }.span(to_sun);
        // A caster counts however far toward the sun it is.
        let high = high.with_z(f32::INFINITY);
        let [min, max] = casters
            .iter()
            .map(|hull| hull.span(to_sun))
            .map(|[min, max]| [min.max(low), max.min(high)])
            .filter(|[min, max]| min.cmple(*max).all())
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;

        let needed = (max - min).truncate().max_element() / (1.0 - 2.0 * BORDER);
        let width = ((needed.log2() * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE).exp2();
        let texel = width / size as f32;
        let world_origin =
            (to_sun * Vec3::from(camera.pose.inverse().position.truncate())).truncate();
        let center =
            ((min.midpoint(max).truncate() - world_origin) / texel).round() * texel + world_origin;
        let margin = 0.05 * width;
        let lens = Lens { half_size: Vec2::splat(0.5 * width), is_perspective: false };
        let view = View {
            axes,
            position: axes * center.extend(max.z + margin),
            is_sun: true,
            ..View::eye(lens, [size; 2], max.z - min.z + 2.0 * margin)
        };
        (texel.is_normal() && view.position.is_finite()).then_some(Self { view, reach })
    }
}
