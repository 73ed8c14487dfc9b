//! Refused input.

use core::fmt;

use crate::{Bounds, Bounds4};

/// The most chunks that one fill may cover. That many take 4 GB even if each is uniform.
pub(crate) const MAX_FILL_CHUNKS: u64 = 1 << 22;
/// The most columns of a heightmap: 8192 by 8192.
pub(crate) const MAX_COLUMNS: u64 = 1 << 26;

/// Why a grid, a padded slice, a heightmap or a slice refused its input. Nothing was changed.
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
    /// This cell lies outside [`Bounds4::LIMIT`].
    Range4([i32; 4]),
    /// These cells are too many to fill at once: they cover more than 2²² chunks.
    FillSize4(Bounds4),
    /// A 4D maze of this size has no room for a tunnel, or more than 2²⁶ columns.
    MazeSize4([u32; 3]),
    /// A slice's origin is past ±2³², or its axes are not finite or do not span three dimensions.
    Slice,
}

#[cfg(feature = "alloc")]
impl GridError {
    pub(crate) fn range<const N: usize>(cell: [i32; N]) -> Self {
        if N == 3 { Self::Range(resize(cell)) } else { Self::Range4(resize(cell)) }
    }

    pub(crate) fn fill_size<const N: usize>(
        crate::BoundsN { min, max }: crate::BoundsN<N>,
    ) -> Self {
        match N {
            3 => Self::FillSize(Bounds { min: resize(min), max: resize(max) }),
            _ => Self::FillSize4(Bounds4 { min: resize(min), max: resize(max) }),
        }
    }
}

/// For code that knows the two lengths to be equal where the compiler does not.
#[cfg(feature = "alloc")]
fn resize<const N: usize, const M: usize>(cell: [i32; N]) -> [i32; M] {
    core::array::from_fn(|i| cell[i % N])
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = Bounds::LIMIT.max[0];
        let range = |f: &mut fmt::Formatter<'_>, cell: &[i32]| {
            write!(f, "the voxel at {cell:?} is past the limit of ±{limit} on each axis")
        };
        let fill = |f: &mut fmt::Formatter<'_>, min: &[i32], max: &[i32]| {
            write!(
                f,
                "filling from {min:?} to {max:?} is past the limit of {MAX_FILL_CHUNKS} chunks"
            )
        };
        match self {
            Self::Range(cell) => range(f, cell),
            Self::Range4(cell) => range(f, cell),
            Self::FillSize(Bounds { min, max }) => fill(f, min, max),
            Self::FillSize4(Bounds4 { min, max }) => fill(f, min, max),
            Self::MazeSize4([x, z, w]) => write!(
                f,
                "a 4D maze has at least 5 voxels a side and at most {MAX_COLUMNS} columns, not {x} by {z} by {w}"
            ),
            Self::Slice => f.write_str(
                "a slice needs an origin within ±2^32 and three finite, independent axes",
            ),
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
