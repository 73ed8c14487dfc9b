//! Reading and writing MagicaVoxel's `.vox` files.
//!
//! The files are z up, and grids are y up: a file's cell (x, y, z) is the grid's (x, z, −1 − y).
//!
//! ```
//! use voxel::{Grid, vox};
//!
//! let grid = Grid::from_voxels([([0, 0, 0], [255, 0, 0]), ([-300, 5, 7], [0, 0, 255])])?;
//! let bytes = vox::write(&grid, |color| color)?;
//! assert_eq!(vox::read(&bytes)?, grid);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod footprint;
mod graph;
mod parse;
mod write;

pub use error::VoxError;
pub use write::write;

use crate::Grid;

/// The largest file, in bytes: 256 MiB.
pub const MAX_BYTES: usize = 256 << 20;
/// The most voxels, counting a model's once for each time that it is shown.
pub const MAX_VOXELS: u64 = 1 << 30;
/// The most times that models are shown.
pub const MAX_INSTANCES: usize = 100_000;
/// The most models or nodes, counting a node once for each path that leads to it.
pub const MAX_NODES: usize = 1_000_000;
/// The most [memory](Grid::memory) that a scene's grid may need, in bytes: 2 GiB. A block of [`MAX_VOXELS`] in 255
/// colors needs less, so only voxels scattered thinly over a great many chunks reach it.
pub const MAX_MEMORY: u64 = 2 << 30;

/// What a `.vox` file shows in its first frame, as sRGB colors.
///
/// The scene graph places the models, turned and mirrored as it says, and hidden nodes and layers are left out.
/// Where models overlap, the later wins. A file with no graph is its first model, centered on the origin.
/// Materials, cameras and names are ignored, and so is the version number.
///
/// # Errors
/// If the file is cut off, damaged or of another format, if its models are in chunks that are not understood, or if
/// it is past one of this module's limits or [`Bounds::LIMIT`](crate::Bounds::LIMIT).
pub fn read(bytes: &[u8]) -> Result<Grid<[u8; 3]>, VoxError> {
    let file = parse::parse(bytes)?;
    let instances = graph::instances(&file)?;
    let voxels = instances.iter().flat_map(|(model, placement)| {
        // Index 0 stands for an empty cell.
        model.voxels.iter().filter_map(|&[x, y, z, index]| {
            Some((placement.cell(model, [x, y, z]).map(|c| c as i32), index.checked_sub(1)?))
        })
    });
    footprint::check(voxels.clone())?;
    let colored = voxels.map(|(cell, index)| (cell, file.palette[usize::from(index)]));
    Ok(Grid::from_voxels(colored).expect("each instance's corners are within the limit"))
}
