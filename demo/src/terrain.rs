//! A scene's voxels: where they stand and how they are colored.

use std::collections::BTreeMap;

use picking::Layout;
use sdf4::{Aabb, Vec4};
use voxel::vox::{self, VoxError};
use voxel::{Bounds, Face, Grid, Tint};

use crate::Color;

/// A grid of colored voxels. Cell k of each axis spans k to k + 1 voxel sides from the world's origin.
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    /// The voxels, and the view box.
    pub grid: Grid<Color>,
    /// The side of a voxel.
    pub layout: Layout<3>,
    /// Brightening by height.
    pub tint: Option<Tint>,
    /// Whether each face has the color of its direction, in place of its voxel's.
    pub by_direction: bool,
}

/// An sRGB value with `factor` times the light, as the renderer tints it.
fn scale_light(channel: u8, factor: f32) -> u8 {
    (f32::from(channel) * factor.powf(1.0 / 2.2)).round() as u8
}

impl Terrain {
    /// The color of one face of a voxel, before the tint.
    pub fn color(&self, voxel: Color, face: Face) -> Color {
        if self.by_direction {
            voxel::maze_color(face).map(|share| scale_light(255, share))
        } else {
            voxel
        }
    }

    /// The color of one face of a voxel at height `y`.
    pub fn tinted_color(&self, voxel: Color, face: Face, y: i32) -> Color {
        let color = self.color(voxel, face);
        self.tint.map_or(color, |tint| color.map(|channel| scale_light(channel, tint.at(y))))
    }

    /// All the voxels as a `.vox` file, each in the color that its top face is drawn in.
    pub fn to_vox(&self) -> Result<Vec<u8>, VoxError> {
        let Some(Tint { lowest, highest }) = self.tint else {
            return vox::write(&self.grid, |voxel| self.color(voxel, Face::Top));
        };
        // A maze has few colors and few heights, and millions of voxels.
        let mut colors = BTreeMap::new();
        let tinted = self.grid.iter().map(|(cell, voxel)| {
            let y = cell[1].clamp(lowest, highest);
            (
                cell,
                *colors.entry((voxel, y)).or_insert_with(|| self.tinted_color(voxel, Face::Top, y)),
            )
        });
        vox::write(
            &Grid::from_voxels(tinted).expect("these cells are in a grid already"),
            |color| color,
        )
    }

    /// The space that `cells` fill, at w = 0.
    pub fn aabb(&self, cells: Bounds) -> Aabb {
        let corner =
            |[x, y, z]: [i32; 3]| Vec4::new(x as f32, y as f32, z as f32, 0.0) * self.layout.size();
        Aabb { min: corner(cells.min), max: corner(cells.max.map(|last| last + 1)) }
    }
}
