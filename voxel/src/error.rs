//! Refused input.

use core::fmt;

use crate::Bounds;

/// Why a grid, a padded slice or a heightmap refused its input. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// This cell lies outside [`Bounds::LIMIT`].
    Range([i32; 3]),
    /// An array does not have one element for each cell.
    Length {
        /// The number of cells.
        expected: u64,
        /// The number of elements.
        found: usize,
    },
    /// A padded slice of this size has no inner cell, or more than 64 along an axis.
    PaddedSize([u32; 3]),
    /// A heightmap of this size has no column, or more than 2²⁸, or a side past [`Bounds::LIMIT`].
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
            Self::Length { expected, found } => {
                write!(f, "the array has {found} elements for {expected} cells")
            }
            Self::PaddedSize(size) => {
                write!(f, "a padded slice has 3 to 66 cells along each axis, not {size:?}")
            }
            Self::HeightmapSize([x, z]) => {
                write!(
                    f,
                    "terrain of {x} by {z} is outside the limits of 1 to {limit} a side and 268435456 columns"
                )
            }
            Self::MazeSize([x, z]) => {
                write!(f, "a maze needs at least 5 voxels a side, not {x} by {z}")
            }
        }
    }
}

impl core::error::Error for GridError {}
