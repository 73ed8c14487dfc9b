//! What a ray has met, before it is lit.

use glam::Vec3;
use sdf4::{Primitive, Ray, Sdf, Vec4};
use voxel::Face;

use super::from_color;
use crate::Terrain;
use crate::picture::Picture;
use crate::trace::Sight;

/// The share of the sky that each voxel at a face's corner hides.
const OCCLUSION: f32 = 0.22;

pub(super) struct Surface {
    pub(super) distance: f32,
    pub(super) point: Vec4,
    /// Within the slice.
    pub(super) normal: Vec4,
    /// In sRGB.
    pub(super) color: Vec3,
    /// The share of the sky that it sees.
    pub(super) openness: f32,
    pub(super) is_glossy: bool,
}

impl Surface {
    /// `next` is the ray of the pixel below. `None` for a ray that starts in a voxel.
    pub(super) fn new(picture: &Picture, sight: Sight, ray: Ray, next: Ray) -> Option<Self> {
        let distance = sight.distance();
        let point = ray.at(distance);
        let (normal, color, openness, is_glossy) = match sight {
            Sight::Voxel(hit) => {
                let (terrain, face) = (picture.scene.terrain()?, Face::from(hit.face()?));
                let [x, y, z] = face.normal().map(|component| component as f32);
                let color = from_color(terrain.tinted_color(hit.value, face, hit.cell[1]));
                (
                    Vec4::new(x, y, z, 0.0),
                    color,
                    openness(terrain, face.neighbor(hit.cell), face, hit.point),
                    false,
                )
            }
            Sight::Object(hit) => {
                let (object, normal) = (hit.object, picture.camera.slice_normal(hit.normal));
                let is_floor = matches!(object.shape.as_primitive(), Some(Primitive::HalfSpace(_)));
                let color = if is_floor {
                    let pixel = point.distance(next.at(distance))
                        / normal.dot(ray.direction()).abs().max(1e-4);
                    from_color(object.color) * floor_pattern(point, normal, pixel)
                } else if object.tint_cells {
                    let rotation = picture.scene.pose(object, picture.blend).rotation;
                    cell_color(rotation.inverse() * hit.normal)
                } else {
                    from_color(object.color)
                };
                (normal, color, 1.0, !is_floor)
            }
        };
        Some(Self { distance, point, normal, color, openness, is_glossy })
    }
}

/// The color of the cell that faces along `normal` in its object's frame, as in the renderer's `surface.wgsl`.
fn cell_color(normal: Vec4) -> Vec3 {
    const COLORS: [[[f32; 3]; 2]; 4] = [
        [[0.20, 0.78, 0.80], [0.93, 0.30, 0.30]],
        [[0.93, 0.42, 0.72], [0.45, 0.80, 0.36]],
        [[0.98, 0.83, 0.27], [0.26, 0.50, 0.93]],
        [[0.58, 0.42, 0.92], [0.99, 0.57, 0.20]],
    ];
    let weights = normal.to_array().map(|component| component.powi(4));
    let colors = (0..4)
        .map(|axis| Vec3::from(COLORS[axis][usize::from(normal[axis] > 0.0)]) * weights[axis]);
    let total: f32 = weights.iter().sum();
    let mean = colors.sum::<Vec3>() / total;
    // A cell between the axes gets the hue of a mixture, which itself would be muddy.
    let vivid = 0.27
        + 0.57 * (mean - mean.min_element()) / (mean.max_element() - mean.min_element()).max(0.02);
    mean.lerp(vivid, (3.0 - 3.0 * Vec4::from(weights).max_element() / total).min(1.0))
}

/// Ambient occlusion at a point of a face, from the voxels around the empty `cell` in front of it.
fn openness(terrain: &Terrain, cell: [i32; 3], face: Face, point: [f32; 3]) -> f32 {
    let axes = [1, 2].map(|offset| (face.axis() + offset) % 3);
    let is_solid = |steps: [i32; 2]| {
        let mut neighbor = cell;
        (0..2).for_each(|i| neighbor[axes[i]] += steps[i]);
        terrain.grid.shown(neighbor).is_some()
    };
    let hidden = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|[u, v]| {
        let sides = [is_solid([u, 0]), is_solid([0, v])];
        let corner = is_solid([u, v]) || sides == [true; 2];
        let nearness = [(axes[0], u), (axes[1], v)].map(|(axis, sign)| {
            0.5 + sign as f32
                * (point[axis] / terrain.layout.size() - cell[axis] as f32 - 0.5).clamp(-0.5, 0.5)
        });
        (f32::from(sides[0]) + f32::from(sides[1]) + f32::from(corner)) * nearness[0] * nearness[1]
    });
    1.0 - OCCLUSION * hidden.iter().sum::<f32>()
}

/// A floor's checkers, which change along w as they do along the floor, and its tint by w. They fade where a
/// `pixel` covers much of one.
fn floor_pattern(point: Vec4, normal: Vec4, pixel: f32) -> Vec3 {
    let along = (0..4).filter(|&axis| axis == 3 || normal[axis].abs() <= 0.7);
    let parity: f32 =
        along.clone().map(|axis| (point + Vec4::new(1e-3, 1e-3, 1e-3, 0.5))[axis].floor()).sum();
    let from_ball: f32 = along.map(|axis| (point[axis].rem_euclid(1.0) - 0.5).powi(2)).sum();
    let is_light = (parity.rem_euclid(2.0) == 0.0) != (from_ball < 0.4 * 0.4);
    let contrast = 0.036 * (1.0 - pixel).max(0.0) / (1.0 + 14.0 * pixel);
    let side = from_color(render_wgpu::GHOST_COLORS[usize::from(point.w > 0.0)]);
    Vec3::ONE.lerp(side + 0.45, 0.4 * point.w.abs() / (point.w.abs() + 1.5))
        * (1.0 + if is_light { contrast } else { -contrast })
}
