//! Refused input.

use core::fmt;

use crate::Bounds;

/// The most chunks that one fill may cover. That many take 4 GB even if each is uniform.
pub(crate) const MAX_FILL_CHUNKS: u64 = 1 << 22;
/// The most columns of a heightmap: 8192 by 8192.
pub(crate) const MAX_COLUMNS: u64 = 1 << 26;

/// Why a grid, a padded slice or a heightmap refused its input. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// This cell lies outside [`Bounds::LIMIT`].
    Range([i32; 3]),
    /// These cells are too many to fill at once: they cover more than 2²² chunks.
    FillSize(Bounds),
    /// An array does not have one element for each cell.
    Length {
        /// The number of cells.
        expected: u64,
        /// The number of elements.
        found: usize,
    },
    /// A padded slice of this size has no inner cell, or more than 64 along an axis.
    PaddedSize([u32; 3]),
    /// A heightmap of this size has no column, or more than 2²⁶, or a side past [`Bounds::LIMIT`].
    HeightmapSize([u32; 2]),
    /// A maze of this size has no room for a tunnel.
    MazeSize([u32; 2]),
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = Bounds::LIMIT.max[0];
        match self {
            Self::Range(cell) => {
                write!(f, "the voxel at {cell:?} is past the limit of ±{limit} on each axis")
            }
            Self::FillSize(Bounds { min, max }) => {
                write!(
                    f,
                    "filling from {min:?} to {max:?} is past the limit of {MAX_FILL_CHUNKS} chunks"
                )
            }
            Self::Length { expected, found } => {
                write!(f, "the array has {found} elements for {expected} cells")
            }
            Self::PaddedSize(size) => {
                write!(f, "a padded slice has 3 to 66 cells along each axis, not {size:?}")
            }
            Self::HeightmapSize([x, z]) => {
                write!(
                    f,
                    "terrain of {x} by {z} is outside the limits of 1 to {limit} a side and {MAX_COLUMNS} columns"
                )
            }
            Self::MazeSize([x, z]) => {
                write!(f, "a maze needs at least 5 voxels a side, not {x} by {z}")
            }
        }
    }
}

impl core::error::Error for GridError {}
