//! Voxel grids and loose voxels.

mod batch;
mod mesh;
mod mesh4;
mod pages;
mod placed;

pub(crate) use batch::{VoxelBatch, VoxelPipelines};
pub use mesh::VoxelMesh;
pub use mesh4::{VoxelMesh4, VoxelSlice};
use voxel::{Face, Face4, Tint};

use crate::Color;

/// A voxel grid in a frame. Voxels are 3D objects: they are there at every w, and a turned slice cuts them as prisms.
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
    /// Whether it is ringed, as a selected [`Object`](crate::Object) is.
    pub selected: bool,
}

impl<'a> Voxels<'a> {
    /// Visible voxels of side 1, faintly outlined, with no tint or highlight.
    pub fn new(mesh: &'a VoxelMesh) -> Self {
        let model = glam::Mat4::IDENTITY.to_cols_array_2d();
        Self {
            mesh,
            model,
            visible: true,
            tint: None,
            highlight: None,
            outline: 0.1,
            selected: false,
        }
    }
}

/// The slice of a 4D voxel grid in a frame. It takes as many draw calls as [`Voxels`] do.
#[derive(Clone, Copy, Debug)]
pub struct Voxels4<'a> {
    /// Its faces, which must have been cut for the frame's camera.
    pub mesh: &'a VoxelSlice,
    /// Whether it is drawn and casts a shadow.
    pub visible: bool,
    /// Scales the light that each voxel gives back by its height.
    pub tint: Option<Tint>,
    /// A face of a cell to light up, such as the one under the cursor.
    pub highlight: Option<([i32; 4], Face4)>,
    /// How much the border of each cut voxel is darkened, from 0 to 1. These lines show how the slice is turned.
    pub outline: f32,
}

impl<'a> Voxels4<'a> {
    /// Visible voxels, outlined, with no tint or highlight.
    pub fn new<T>(mesh: &'a VoxelMesh4<T>) -> Self {
        Self { mesh: &mesh.cut, visible: true, tint: None, highlight: None, outline: 0.25 }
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
