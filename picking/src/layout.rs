//! Where a grid's cells lie in space.

use crate::InputError;
use crate::error::{finite, positive};
use crate::track::Track;
use core::array::from_fn;

/// Where the cells of a grid lie. Every query is a method of this.
///
/// On each axis, plane k is at the real number `offset + k * size`, and cell k runs from plane k up to,
/// but not including, plane k + 1. `N` is 2, 3 or 4.
///
/// ```
/// let layout = picking::Layout::new(0.25)?.with_offset([1.0, 0.0])?;
/// assert_eq!(layout.cell_at([1.25, -0.1]), Some([1, -1]));
/// # Ok::<(), picking::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout<const N: usize> {
    size: f32,
    offset: [f32; N],
}

impl<const N: usize> Layout<N> {
    /// Cells of side 1, with a corner at the origin.
    pub const UNIT: Self = {
        assert!(2 <= N && N <= 4, "grids have 2, 3 or 4 dimensions");
        Self { size: 1.0, offset: [0.0; N] }
    };

    /// Cells of side `size`, with a corner at the origin. The size must be finite and positive.
    pub fn new(size: f32) -> Result<Self, InputError> {
        Ok(Self { size: positive(size)?, ..Self::UNIT })
    }

    /// The same cells, with the lowest corner of cell zero at `offset`, which must be finite.
    pub fn with_offset(self, offset: impl Into<[f32; N]>) -> Result<Self, InputError> {
        Ok(Self { offset: finite(offset.into(), InputError::Offset)?, ..self })
    }

    /// The side of a cell.
    #[inline]
    pub fn size(self) -> f32 {
        self.size
    }

    /// The lowest corner of cell zero.
    #[inline]
    pub fn offset(self) -> [f32; N] {
        self.offset
    }

    /// The cell that holds `point`, exactly. `None` if the point is not finite or the cell is no `i32`.
    pub fn cell_at(self, point: impl Into<[f32; N]>) -> Option<[i32; N]> {
        let point = finite(point.into(), InputError::Position).ok()?;
        let mut cell = [0; N];
        for (cell, track) in cell.iter_mut().zip(self.tracks(point, [0.0; N], [0.0; N])) {
            *cell = track.first_cell(true).try_into().ok()?;
        }
        Some(cell)
    }

    /// The coordinates of a point that starts at `origin` and moves by `head - tail`.
    #[inline]
    pub(crate) fn tracks(self, origin: [f32; N], head: [f32; N], tail: [f32; N]) -> [Track; N] {
        from_fn(|i| Track::new(self.offset[i], self.size, origin[i], head[i], tail[i]))
    }
}

impl<const N: usize> Default for Layout<N> {
    fn default() -> Self {
        Self::UNIT
    }
}
