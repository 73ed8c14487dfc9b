//! A cube of 64³ cells, with the summaries that let rays skip its empty parts.

use core::fmt;

use super::cells::Cells;
use super::changes::Revision;
use crate::bits::{Page, Pages, ones, span};
use crate::{Bounds, Voxel};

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

/// A cube of 64³ cells of a [`Grid`](crate::Grid), at least one of them solid.
///
/// It is divided into 4³ *blocks* of 16³ cells, each of those into 4³ *bricks*, and each brick into 4³ cells.
/// At each level a mask has bit `x + 4y + 16z` set if that child holds a solid, and children are numbered by their bit.
/// A chunk knows nothing of the view box.
#[derive(Clone)]
pub struct Chunk<T> {
    mask64: u64,
    masks16: Page,
    masks4: Pages,
    pub(crate) cells: Cells<T>,
    key: [i32; 3],
    bounds: Bounds,
    pub(super) revision: Revision,
}

const NOTHING: Bounds = Bounds { min: [0; 3], max: [-1; 3] };

impl<T: Voxel> Chunk<T> {
    pub(super) fn new(key: [i32; 3], revision: Revision) -> Self {
        Self {
            mask64: 0,
            masks16: [0; 64],
            masks4: Pages::EMPTY,
            cells: Cells::new(),
            key,
            bounds: NOTHING,
            revision,
        }
    }

    /// Its place among the chunks: any of its cells divided by 64, rounding down.
    #[inline]
    pub fn key(&self) -> [i32; 3] {
        self.key
    }

    /// The tight box around its solids, in the grid's cells.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What a cell holds. Only the low six bits of each coordinate count.
    #[inline]
    pub fn get(&self, cell: [i32; 3]) -> Option<T> {
        self.cells.get(local(cell))
    }

    /// The blocks that hold a solid.
    #[inline]
    pub fn mask64(&self) -> u64 {
        self.mask64
    }

    /// The bricks of one block that hold a solid. Only the low six bits of `block` count.
    #[inline]
    pub fn mask16(&self, block: usize) -> u64 {
        self.masks16[block % 64]
    }

    /// The solid cells of each brick of one block. Only the low six bits of `block` count.
    #[inline]
    pub fn masks4(&self, block: usize) -> &[u64; 64] {
        self.masks4.page(block)
    }

    /// Each solid, in the grid's cells.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 3], T)> + Clone {
        self.rows(self.bounds).flat_map(move |(y, z, row)| {
            ones(row).map(move |x| (self.cell([x, y, z]), self.cells.value([x, y, z])))
        })
    }

    /// The different values that it holds, in no particular order.
    pub fn values(&self) -> impl Iterator<Item = T> + Clone {
        self.cells.palette.iter().filter(|(_, count)| *count > 0).map(|&(value, _)| value)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let Cells { solid, glass, planes, .. } = &mut self.cells;
        planes.iter_mut().chain([solid, glass, &mut self.masks4]).for_each(Pages::shrink_to_fit);
    }

    /// In bytes.
    pub(super) fn memory(&self) -> usize {
        size_of::<Self>() + self.masks4.heap_bytes() + self.cells.heap_bytes()
    }

    /// The solids of each row of `part`, which lies in this chunk, with the row's y and z.
    pub(crate) fn rows(&self, part: Bounds) -> impl Iterator<Item = (usize, usize, u64)> + Clone {
        let (min, max) = (local(part.min), local(part.max));
        let mask = span(min[0], max[0]);
        (min[1]..max[1] + 1).flat_map(move |y| {
            (min[2]..max[2] + 1).map(move |z| (y, z, self.cells.solid.word(y, z) & mask))
        })
    }

    /// The grid's cell for a place in this chunk.
    #[inline]
    pub(crate) fn cell(&self, place: [usize; 3]) -> [i32; 3] {
        core::array::from_fn(|i| self.key[i] * CHUNK_SIDE + place[i] as i32)
    }

    /// Calls `write` with the y and z of each row of `part`, to change it and return the cells changed.
    /// Returns the box around all of those.
    #[inline]
    pub(super) fn write_rows(
        &mut self,
        part: Bounds,
        mut write: impl FnMut(&mut Cells<T>, usize, usize) -> u64,
    ) -> Option<Bounds> {
        let (min, max) = (local(part.min), local(part.max));
        let (mut changed, mut removed) = ([0; 3], 0);
        for y in min[1]..max[1] + 1 {
            for z in min[2]..max[2] + 1 {
                let row = write(&mut self.cells, y, z);
                mark(&mut changed, y, z, row);
                removed |= row & !self.cells.solid.word(y, z);
            }
        }
        let changed = self.around(changed)?;
        self.summarize(changed);
        if removed == 0 {
            self.bounds = self.bounds.union(changed);
        } else if self.bounds.grow(-1).intersection(changed) != Some(changed) {
            let mut solid = [0; 3];
            self.rows(self.bounds.union(changed))
                .for_each(|(y, z, row)| mark(&mut solid, y, z, row));
            self.bounds = self.around(solid).unwrap_or(NOTHING);
        }
        Some(changed)
    }

    /// Inserts voxels that lie in this chunk, and returns a box around what that changed.
    pub(super) fn insert_all(
        &mut self,
        voxels: impl Iterator<Item = ([i32; 3], T)>,
    ) -> Option<Bounds> {
        let mut changed = [0; 3];
        for (cell, value) in voxels {
            let [x, y, z] = local(cell);
            mark(&mut changed, y, z, self.cells.write(y, z, 1 << x, Some(value)));
            let [block, brick, bit] = [4, 2, 0].map(|shift| child_bit(cell.map(|c| c >> shift)));
            self.masks4.assign(block, brick, 1 << bit, true);
            self.masks16[block] |= 1 << brick;
            self.mask64 |= 1 << block;
        }
        self.around(changed).inspect(|&changed| self.bounds = self.bounds.union(changed))
    }

    /// Writes `value` all over `part`, and returns a box around what that changed.
    pub(super) fn fill(&mut self, part: Bounds, value: Option<T>) -> Option<Bounds> {
        match value {
            None if part.intersection(self.bounds) == Some(self.bounds) => {
                Some(core::mem::replace(self, Self::new(self.key, self.revision)).bounds)
            }
            Some(value) if part == chunk_bounds(self.key) => {
                let full = Cells::full(value);
                let changed = self.cells.palette != full.palette;
                (self.mask64, self.masks16, self.masks4) = (u64::MAX, [u64::MAX; 64], Pages::FULL);
                (self.cells, self.bounds) = (full, part);
                changed.then_some(part)
            }
            _ => {
                let mask = span(local(part.min)[0], local(part.max)[0]);
                self.write_rows(part, |cells, y, z| cells.write(y, z, mask, value))
            }
        }
    }

    /// The box that spans the set bits of a word for each axis.
    fn around(&self, axes: [u64; 3]) -> Option<Bounds> {
        (axes[0] != 0).then(|| Bounds {
            min: self.cell(axes.map(|bits| bits.trailing_zeros() as usize)),
            max: self.cell(axes.map(|bits| bits.ilog2() as usize)),
        })
    }

    /// Brings the masks of the bricks that touch `part` up to date.
    fn summarize(&mut self, part: Bounds) {
        let bricks = |cell: [i32; 3]| cell.map(|c| (c & 63) / 4);
        for brick in Bounds::new(bricks(part.min), bricks(part.max)).cells() {
            let [x, y, z] = brick.map(|c| 4 * c as usize);
            let mut mask = 0;
            for dy in 0..4 {
                let layer = self.cells.solid.page(y + dy);
                for dz in 0..4 {
                    mask |= (layer[(z + dz) % 64] >> x & 0xf) << (4 * dy + 16 * dz);
                }
            }
            let (block, brick) = (child_bit(brick.map(|c| c / 4)), child_bit(brick));
            self.masks4.write(block, brick, mask);
            self.masks16[block] =
                self.masks16[block] & !(1 << brick) | u64::from(mask != 0) << brick;
            self.mask64 =
                self.mask64 & !(1 << block) | u64::from(self.masks16[block] != 0) << block;
        }
    }
}

/// Adds the cells of a row to a word for each axis.
#[inline]
fn mark(axes: &mut [u64; 3], y: usize, z: usize, row: u64) {
    let any = u64::from(row != 0);
    *axes = [axes[0] | row, axes[1] | any << y, axes[2] | any << z];
}

impl<T> fmt::Debug for Chunk<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk")
            .field("key", &self.key)
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}
