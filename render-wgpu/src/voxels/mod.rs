//! Voxel grids and loose voxels.

mod batch;
mod mesh;

pub(crate) use batch::{VoxelBatch, VoxelPipelines};
pub use mesh::VoxelMesh;
use voxel::{Face, Tint};

use crate::Color;

/// A voxel grid in a frame. Voxels are 3D objects: they are there at every w.
///
/// However large it is, it takes one draw call, one more for its shadow, and one for its glass.
#[derive(Clone, Copy, Debug)]
pub struct Voxels<'a> {
    /// Its faces.
    pub mesh: &'a VoxelMesh,
    /// The affine, column-major matrix from the grid, where a voxel is one unit, to the world's x, y and z.
    pub model: [[f32; 4]; 4],
    /// Whether it is drawn and casts a shadow.
    pub visible: bool,
    /// Scales the light that each voxel gives back by its height.
    pub tint: Option<Tint>,
    /// A face of a cell to light up, such as the one under the cursor.
    pub highlight: Option<([i32; 3], Face)>,
    /// How much the border of each voxel is darkened, from 0 to 1. It fades where voxels are small on the screen.
    pub outline: f32,
}

impl<'a> Voxels<'a> {
    /// Visible voxels of side 1, faintly outlined, with no tint or highlight.
    pub fn new(mesh: &'a VoxelMesh) -> Self {
        let model = glam::Mat4::IDENTITY.to_cols_array_2d();
        Self { mesh, model, visible: true, tint: None, highlight: None, outline: 0.1 }
    }
}

/// A single voxel with all six faces. All of a frame's take one draw call, and one for their shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseVoxel {
    /// The affine, column-major matrix from the cube between −½ and ½ to the world's x, y and z.
    pub model: [[f32; 4]; 4],
    /// In the order of [`Face::ALL`].
    pub colors: [Color; 6],
}
