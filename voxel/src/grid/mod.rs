//! The sparse grid: reading it. Its edits and its view box have their own files.

mod cells;
mod changes;
mod chunk;
mod cover;
mod edit;
mod table;
mod view;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use cells::Cells;
pub use changes::ChangeTracker;
use changes::Journal;
pub use chunk::{CHUNK_SIDE, Chunk, chunk_bounds, chunk_key};
pub(crate) use chunk::{child_bit, local};
use table::Table;

use crate::bits::ones;
use crate::{Bounds, FaceMask, Voxel, visible_faces};

/// The number of levels of [`Grid::region_mask`].
pub const REGION_LEVELS: u32 = 9;

/// Voxels anywhere within [`Bounds::LIMIT`], in chunks of 64³.
///
/// Memory follows content. An empty chunk takes none and a uniform one about a kilobyte. The rest take two bits a
/// cell, and log₂ of the number of different values in the chunk, except in layers where those bits are all alike.
///
/// ```
/// use voxel::{Bounds, Face, Grid};
///
/// let mut grid = Grid::new();
/// grid.fill(Bounds::new([-8, -2, -8], [7, -1, 7]), Some(1_u8))?;
/// assert_eq!(grid.faces([0, -2, 0]), Face::Bottom.into());
///
/// // Digging brings back the face of the voxel below.
/// assert_eq!(grid.remove([0, -1, 0]), Some(1));
/// assert!(grid.faces([0, -2, 0]).contains(Face::Top));
/// # Ok::<(), voxel::GridError>(())
/// ```
#[derive(Clone)]
pub struct Grid<T> {
    chunks: Table<Box<Chunk<T>>>,
    /// The masks that are not zero, from level 1 up.
    regions: [Table<u64>; REGION_LEVELS as usize],
    /// For each axis, how many chunks' bounds begin or end at each coordinate. It keeps `bounds` tight without a search.
    ends: [BTreeMap<i32, u32>; 3],
    bounds: Option<Bounds>,
    len: u64,
    view: Option<Bounds>,
    journal: Journal,
}

impl<T: Voxel> Grid<T> {
    /// An empty grid, with no view box.
    pub fn new() -> Self {
        Self {
            chunks: Table::new(),
            regions: [const { Table::new() }; _],
            ends: [const { BTreeMap::new() }; 3],
            bounds: None,
            len: 0,
            view: None,
            journal: Journal::new(),
        }
    }

    /// What a cell holds, whether or not it is in the view box.
    #[inline]
    pub fn get(&self, cell: impl Into<[i32; 3]>) -> Option<T> {
        let cell = cell.into();
        self.chunk(chunk_key(cell))?.get(cell)
    }

    /// The number of solids.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether it has no solid.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The tight box around all solids, in constant time.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Every solid, whether or not it is in the view box, chunk by chunk.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 3], T)> + Clone {
        self.chunks().flat_map(Chunk::iter)
    }

    /// The visible faces of a cell. Cells outside the view box count as empty, so the faces that it cuts show.
    pub fn faces(&self, cell: impl Into<[i32; 3]>) -> FaceMask {
        visible_faces(cell, |cell| self.shown(cell))
    }

    /// Each solid that has a visible face, with its value and those [`faces`](Self::faces).
    pub fn visible_faces(&self) -> impl Iterator<Item = ([i32; 3], T, FaceMask)> + Clone {
        let parts = self.chunks().filter_map(|chunk| Some((chunk, self.clip(chunk.bounds())?)));
        let exposed = parts.flat_map(move |(chunk, part)| {
            chunk.rows(part).filter(|&(_, _, row)| row != 0).flat_map(move |(y, z, row)| {
                let [x, cell_y, cell_z] = chunk.cell([0, y, z]);
                let opaque = |[dx, dy, dz]: [i32; 3]| {
                    self.opaque_row([x + CHUNK_SIDE * dx, cell_y + dy, cell_z + dz])
                };
                let own = opaque([0; 3]);
                let along_x =
                    (own << 1 | opaque([-1, 0, 0]) >> 63) & (own >> 1 | opaque([1, 0, 0]) << 63);
                let buried = along_x
                    & opaque([0, -1, 0])
                    & opaque([0, 1, 0])
                    & opaque([0, 0, -1])
                    & opaque([0, 0, 1]);
                ones(row & !buried)
                    .map(move |x| (chunk.cell([x, y, z]), chunk.cells.value([x, y, z])))
            })
        });
        exposed
            .map(|(cell, value)| (cell, value, self.faces(cell)))
            .filter(|(_, _, faces)| !faces.is_empty())
    }

    /// The chunk with this [key](chunk_key), unless it is empty.
    #[inline]
    pub fn chunk(&self, key: impl Into<[i32; 3]>) -> Option<&Chunk<T>> {
        self.chunks.get(key.into()).map(|chunk| &**chunk)
    }

    /// The chunks that are not empty, in no particular order.
    pub fn chunks(&self) -> impl Iterator<Item = &Chunk<T>> + Clone {
        self.chunks.values().map(|chunk| &**chunk)
    }

    /// The number of chunks that are not empty.
    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// About how many bytes its chunks take.
    pub fn memory(&self) -> usize {
        self.chunks().map(Chunk::memory).sum()
    }

    /// Continues a [`Chunk`]'s masks upward: which of a region's 4³ children hold a solid.
    ///
    /// A region of `level` has the key `cell >> (6 + 2 * level)`, and the children of level 1 are chunks.
    ///
    /// # Panics
    /// Unless `level` is from 1 to [`REGION_LEVELS`].
    #[inline]
    pub fn region_mask(&self, level: u32, key: [i32; 3]) -> u64 {
        self.regions[level as usize - 1].get(key).copied().unwrap_or(0)
    }

    /// For the key of an empty chunk, log₂ of the side of the largest empty region around it: 6, 8, … or 24.
    #[inline]
    pub fn empty_shift(&self, key: [i32; 3]) -> u32 {
        let is_empty = |&level: &u32| self.region_mask(level, key.map(|k| k >> (2 * level))) == 0;
        6 + 2 * (1..=REGION_LEVELS).take_while(is_empty).count() as u32
    }

    /// The keys of the chunks whose solids' box meets `bounds`, sorted.
    fn keys_within(&self, bounds: Bounds) -> Vec<[i32; 3]> {
        let keys = Bounds::new(chunk_key(bounds.min), chunk_key(bounds.max));
        let meets = |chunk: &&Chunk<T>| chunk.bounds().intersection(bounds).is_some();
        let mut found: Vec<_> = if keys.volume() < self.chunks.len() as u64 {
            keys.cells().filter_map(|key| self.chunk(key)).filter(meets).map(Chunk::key).collect()
        } else {
            self.chunks().filter(meets).map(Chunk::key).collect()
        };
        found.sort_unstable();
        found
    }

    /// Those chunks, each with the part of its solids' box that is in `bounds`.
    fn parts(&self, bounds: Bounds) -> impl Iterator<Item = (&Chunk<T>, Bounds)> {
        let chunks = self.keys_within(bounds).into_iter().filter_map(|key| self.chunk(key));
        chunks.filter_map(move |chunk| Some((chunk, chunk.bounds().intersection(bounds)?)))
    }

    /// Enters a chunk in the regions above it, or takes it out.
    fn mark_regions(&mut self, mut key: [i32; 3], present: bool) {
        for level in &mut self.regions {
            let bit = 1 << child_bit(key);
            key = key.map(|k| k >> 2);
            match level.get_mut(key) {
                None => level.insert(key, bit),
                Some(mask) if !present && *mask == bit => level.remove(key),
                Some(mask) => return *mask ^= bit,
            }
        }
    }
}

impl<T: Voxel> Default for Grid<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Grids are equal if they hold the same voxels, whatever their view boxes.
impl<T: Voxel> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().all(|(cell, value)| other.get(cell) == Some(value))
    }
}

impl<T: Voxel> Eq for Grid<T> {}

/// Lists the solids of a small grid, so that a failed test shows them.
impl<T: Voxel + fmt::Debug> fmt::Debug for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Grid");
        fields.field("len", &self.len).field("bounds", &self.bounds).field("view", &self.view);
        if self.len > 64 {
            return fields.finish_non_exhaustive();
        }
        fields
            .field("solids", &format_args!("{:?}", self.iter().collect::<BTreeMap<_, _>>()))
            .finish()
    }
}
