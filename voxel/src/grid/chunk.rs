//! A cube of 64³ cells, with the summaries that let rays skip its empty parts.

use alloc::sync::Arc;
use core::array::from_fn;
use core::fmt;
use core::ops::Range;

use crate::bits::{mask, ones};
use crate::cells::Cells;
use crate::{Bounds, Grid, GridError, Region, Voxel};

/// The number of cells along a chunk's edge.
pub const CHUNK_SIDE: i32 = 64;

/// The key of the chunk that holds `cell`.
#[inline]
pub fn chunk_key(cell: impl Into<[i32; 3]>) -> [i32; 3] {
    let [x, y, z] = cell.into();
    [x >> 6, y >> 6, z >> 6]
}

/// The cells of the chunk with this key.
#[inline]
pub fn chunk_bounds(key: impl Into<[i32; 3]>) -> Bounds {
    let min = key.into().map(|k| k.saturating_mul(CHUNK_SIDE));
    Bounds { min, max: min.map(|c| c.saturating_add(CHUNK_SIDE - 1)) }
}

/// The keys of the chunks that hold a box of cells.
#[inline]
pub(crate) fn keys_of(bounds: Bounds) -> Bounds {
    Bounds::new(chunk_key(bounds.min), chunk_key(bounds.max))
}

/// A cell's place within its chunk.
#[inline]
pub(crate) fn local([x, y, z]: [i32; 3]) -> [usize; 3] {
    [(x & 63) as usize, (y & 63) as usize, (z & 63) as usize]
}

/// The bit of a mask that stands for a child, from the two low bits of each of its coordinates.
#[inline]
pub(crate) fn child_bit([x, y, z]: [i32; 3]) -> usize {
    ((x & 3) + 4 * (y & 3) + 16 * (z & 3)) as usize
}

/// The places along one axis of a box that lies within a chunk.
#[inline]
pub(crate) fn local_range(part: Bounds, axis: usize) -> Range<usize> {
    (part.min[axis] & 63) as usize..(part.max[axis] & 63) as usize + 1
}

/// A cube of 64³ cells. Those of a [`Grid`] have at least one solid.
///
/// It is divided into 4³ *blocks* of 16³ cells, each of those into 4³ *bricks*, and each brick into 4³ cells.
/// At each level a mask has bit `x + 4y + 16z` set if that child holds a solid, and children are numbered by their bit.
/// A chunk knows nothing of the view box.
///
/// A clone takes constant time: it shares the cells, and a grid copies them before it changes them.
#[derive(Clone)]
pub struct Chunk<T> {
    pub(crate) cells: Arc<Cells<T>>,
    key: [i32; 3],
}

impl<T: Voxel> Chunk<T> {
    pub(super) fn new(key: [i32; 3], cells: Cells<T>) -> Self {
        Self { cells: Arc::new(cells), key }
    }

    /// The chunk with this [key](chunk_key) and what `voxel` returns for each of its cells, to build on any thread and
    /// [hand over](Grid::insert_chunk). It may be empty. For other ways to build one, edit a grid of your own and
    /// [take](Grid::take_chunk) the chunk out.
    ///
    /// # Errors
    /// If none of its cells is within [`Bounds::LIMIT`].
    pub fn from_fn(
        key: impl Into<[i32; 3]>,
        voxel: impl FnMut([i32; 3]) -> Option<T>,
    ) -> Result<Self, GridError> {
        let key = key.into();
        let chunk = Grid::from_fn(room(key)?, voxel)?.take_chunk(key);
        chunk.map_or_else(|| Self::empty(key), Ok)
    }

    /// A chunk of nothing but air.
    ///
    /// # Errors
    /// If none of its cells is within [`Bounds::LIMIT`].
    pub fn empty(key: impl Into<[i32; 3]>) -> Result<Self, GridError> {
        let key = key.into();
        room(key).map(|_| Self::new(key, Cells::new()))
    }

    /// Its place among the chunks: any of its cells divided by 64, rounding down.
    #[inline]
    pub fn key(&self) -> [i32; 3] {
        self.key
    }

    /// The number of solids.
    pub fn len(&self) -> u32 {
        self.cells.len()
    }

    /// Whether it has no solid.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The tight box around its solids, in the grid's cells. It is empty if the chunk is.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.cells.bounds();
        let place = |cell: [i32; 3]| from_fn(|i| self.key[i] * CHUNK_SIDE + cell[i]);
        Bounds { min: place(min), max: place(max) }
    }

    /// What a cell holds. Only the low six bits of each coordinate count.
    #[inline]
    pub fn get(&self, cell: [i32; 3]) -> Option<T> {
        self.cells.get(local(cell))
    }

    /// Whether a cell holds anything, which is quicker to tell than what. Only the low six bits of each coordinate count.
    #[inline]
    pub fn is_solid(&self, cell: [i32; 3]) -> bool {
        self.cells.is_solid(local(cell))
    }

    /// The blocks that hold a solid.
    #[inline]
    pub fn mask64(&self) -> u64 {
        self.cells.mask64
    }

    /// The bricks of one block that hold a solid. Only the low six bits of `block` count.
    #[inline]
    pub fn mask16(&self, block: usize) -> u64 {
        self.cells.masks16[block % 64]
    }

    /// The solid cells of one brick of one block, gathered from its sixteen rows. Only the low six bits of each count.
    #[inline]
    pub fn mask4(&self, block: usize, brick: usize) -> u64 {
        let [x, y, z] = [0, 2, 4].map(|shift| 16 * (block >> shift & 3) + 4 * (brick >> shift & 3));
        let row = |n: usize| (self.cells.layer(y + n % 4).solid(z + n / 4) >> x & 15) << (4 * n);
        (0..16).map(row).sum()
    }

    /// The [`mask4`](Self::mask4) of each brick of one block.
    pub fn masks4(&self, block: usize) -> [u64; 64] {
        let mut masks = [0; 64];
        ones(self.mask16(block)).for_each(|brick| masks[brick] = self.mask4(block, brick));
        masks
    }

    /// Each solid, in the grid's cells.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 3], T)> + Clone {
        let bounds = (!self.is_empty()).then(|| self.bounds());
        bounds.into_iter().flat_map(|bounds| self.solids(bounds, bounds.into()))
    }

    /// The different values that it holds, in order.
    pub fn values(&self) -> impl Iterator<Item = T> + Clone + use<T> {
        self.cells.distinct().into_iter()
    }

    /// About how many bytes it takes, whether or not it shares them.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + self.cells.memory()
    }

    /// The solids that are in `region` and in `part`, which lies in this chunk and in the region's bounds.
    pub(super) fn solids(
        &self,
        part: Bounds,
        region: Region,
    ) -> impl Iterator<Item = ([i32; 3], T)> + Clone {
        self.rows(part).flat_map(move |(y, z, row)| {
            let [_, cell_y, cell_z] = self.cell([0, y, z]);
            let row = row & region.row(part, cell_y, cell_z);
            ones(row).map(move |x| (self.cell([x, y, z]), self.cells.value([x, y, z])))
        })
    }

    /// The rows of `part` that may have solids: their y and z, and those solids. `part` lies in this chunk.
    pub(crate) fn rows(&self, part: Bounds) -> impl Iterator<Item = (usize, usize, u64)> + Clone {
        let [xs, zs] = [0, 2].map(|axis| mask(&local_range(part, axis)));
        local_range(part, 1).flat_map(move |y| {
            let layer = self.cells.layer(y);
            let rows = if layer.used[0] & xs == 0 { 0 } else { layer.used[1] & zs };
            ones(rows).map(move |z| (y, z, layer.solid(z) & xs))
        })
    }

    /// The grid's cell for a place in this chunk.
    #[inline]
    pub(crate) fn cell(&self, place: [usize; 3]) -> [i32; 3] {
        from_fn(|i| self.key[i] * CHUNK_SIDE + place[i] as i32)
    }
}

/// The cells of a chunk that are within the limit.
pub(super) fn room(key: [i32; 3]) -> Result<Bounds, GridError> {
    let bounds = chunk_bounds(key);
    bounds.intersection(Bounds::LIMIT).ok_or(GridError::Range(bounds.min))
}

/// Chunks are equal if they have the same key and hold the same voxels.
impl<T: Voxel> PartialEq for Chunk<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.len()) == (other.key, other.len())
            && (Arc::ptr_eq(&self.cells, &other.cells) || self.iter().eq(other.iter()))
    }
}

impl<T: Voxel> Eq for Chunk<T> {}

impl<T> fmt::Debug for Chunk<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk").field("key", &self.key).finish_non_exhaustive()
    }
}
