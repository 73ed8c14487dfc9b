//! The sparse grid: reading it. Its edits and its view box have their own files.

mod changes;
mod chunk;
mod cover;
mod edit;
mod fill;
mod halve;
mod paste;
mod pieces;
#[cfg(feature = "serde")]
mod stored;
mod streaming;
mod table;
mod view;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt;

pub use changes::ChangeTracker;
use changes::{Journal, Revision};
pub use chunk::{CHUNK_SIDE, Chunk, chunk_bounds, chunk_key};
pub(crate) use chunk::{child_bit, keys_of, local, local_range};
pub use streaming::Unloaded;
use table::Table;

use crate::bits::{ones, ranges};
use crate::voxel::covers;
use crate::{Bounds, FaceMask, GridError, Region, Voxel};

/// The number of levels of [`Grid::region_mask`].
pub const REGION_LEVELS: u32 = 9;

/// Voxels anywhere within [`Bounds::LIMIT`], in chunks of 64³.
///
/// Memory follows content. An empty chunk takes none and a uniform one about a kilobyte. The rest take at most two
/// bits a cell and log₂ of the number of different values in the chunk, plus those values, and never much more than an
/// array of values would. Empty rows take nothing, and neither do the bits in which a whole layer agrees.
///
/// A clone shares the chunks, and each grid copies one when it first changes it.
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
    chunks: Table<Slot<T>>,
    /// The chunks that are loaded but empty.
    vacant: Table<()>,
    unloaded: Unloaded,
    /// The masks that are not zero, from level 1 up.
    regions: [Table<u64>; REGION_LEVELS as usize],
    /// For each axis, how many chunks' bounds begin or end at each coordinate. It keeps `bounds` tight without a search.
    ends: [BTreeMap<i32, u32>; 3],
    bounds: Option<Bounds>,
    len: u64,
    view: Option<Bounds>,
    journal: Journal,
}

#[derive(Clone)]
struct Slot<T> {
    chunk: Chunk<T>,
    revision: Revision,
}

impl<T: Voxel> Grid<T> {
    /// An empty grid, with no view box.
    pub fn new() -> Self {
        Self {
            chunks: Table::new(),
            vacant: Table::new(),
            unloaded: Unloaded::Empty,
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

    /// The solids in a box or a ball, whether or not they are in the view box, chunk by chunk. Empty space is skipped.
    pub fn iter_within(
        &self,
        region: impl Into<Region>,
    ) -> impl Iterator<Item = ([i32; 3], T)> + Clone {
        let region = region.into();
        self.parts(region.bounds()).flat_map(move |(chunk, part)| chunk.solids(part, region))
    }

    /// Fills an array with an element for each cell of `bounds`, laid out as for [`from_dense`](Self::from_dense) and
    /// [`Padded`](crate::Padded). `element` is asked once for many equal cells.
    ///
    /// # Errors
    /// If the array has another length.
    pub fn copy_to<C: Copy>(
        &self,
        bounds: Bounds,
        array: &mut [C],
        mut element: impl FnMut(Option<T>) -> C,
    ) -> Result<(), GridError> {
        let place = dense_index(bounds, array.len())?;
        array.fill(element(None));
        for (chunk, part) in self.parts(bounds) {
            let rows = local_range(part, 2);
            let cells = [Region::Box(part).row(part, 0, 0); 64];
            for y in local_range(part, 1) {
                chunk.cells.classes(
                    y,
                    (rows.start, &cells[rows.clone()]),
                    |value, first, cells| {
                        let element = element(Some(value));
                        for (z, &row) in (first..).zip(cells) {
                            ranges(row).for_each(|run| {
                                array[place(chunk.cell([run.start, y, z]))..][..run.len()]
                                    .fill(element)
                            });
                        }
                    },
                );
            }
        }
        Ok(())
    }

    /// The visible faces of a cell. Cells outside the view box count as empty, so the faces that it cuts show.
    pub fn faces(&self, cell: impl Into<[i32; 3]>) -> FaceMask {
        let cell = cell.into();
        let Some(value) = self.shown(cell) else { return FaceMask::NONE };
        FaceMask::from_fn(|face| {
            let front = face.neighbor(cell);
            match self.shown(front) {
                Some(front) => !covers(front, value, face),
                None => {
                    !self.is_wall(chunk_key(front))
                        || self.view.is_some_and(|view| !view.contains(front))
                }
            }
        })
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
        self.chunks.get(key.into()).map(|slot| &slot.chunk)
    }

    /// The chunks that are not empty, in no particular order.
    pub fn chunks(&self) -> impl Iterator<Item = &Chunk<T>> + Clone {
        self.chunks.iter().map(|(_, slot)| &slot.chunk)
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

    /// The keys of the chunks whose solids' box meets `bounds`, sorted. Empty regions are skipped.
    fn keys_within(&self, bounds: Bounds) -> Vec<[i32; 3]> {
        let mut found = Vec::new();
        let Some(bounds) = self.bounds.and_then(|solids| solids.intersection(bounds)) else {
            return found;
        };
        let keys = |level: u32| {
            let [min, max] =
                [bounds.min, bounds.max].map(|cell| cell.map(|c| c >> (6 + 2 * level)));
            Bounds { min, max }
        };
        let top =
            (0..REGION_LEVELS).find(|&level| keys(level).volume() <= 27).unwrap_or(REGION_LEVELS);
        found.extend(keys(top).cells());
        for level in (0..top).rev() {
            let children = found.iter().flat_map(|&key| {
                let child = move |bit: usize| from_fn(|i| 4 * key[i] + (bit >> (2 * i) & 3) as i32);
                ones(self.region_mask(level + 1, key)).map(child)
            });
            let wanted = keys(level);
            found = children.filter(|&child| wanted.contains(child)).collect();
        }
        found.retain(|&key| {
            self.chunk(key).is_some_and(|chunk| chunk.bounds().intersection(bounds).is_some())
        });
        found.sort_unstable();
        found
    }

    /// Those chunks, each with the part of its solids' box that is in `bounds`.
    fn parts(&self, bounds: Bounds) -> impl Iterator<Item = (&Chunk<T>, Bounds)> + Clone {
        let chunks = self.keys_within(bounds).into_iter().filter_map(|key| self.chunk(key));
        chunks.filter_map(move |chunk| Some((chunk, chunk.bounds().intersection(bounds)?)))
    }
}

/// Where each cell of `bounds` is in an array of `length`, with x changing fastest and z slowest.
fn dense_index(bounds: Bounds, length: usize) -> Result<impl Fn([i32; 3]) -> usize, GridError> {
    if length as u64 != bounds.volume() {
        return Err(GridError::Length { expected: bounds.volume(), found: length });
    }
    let [width, height, _] = bounds.size().map(|side| side as usize);
    Ok(move |cell: [i32; 3]| {
        let offset = |axis: usize| cell[axis].abs_diff(bounds.min[axis]) as usize;
        offset(0) + width * (offset(1) + height * offset(2))
    })
}

impl<T: Voxel> Default for Grid<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Grids are equal if they hold the same voxels, whatever their view boxes.
impl<T: Voxel> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.chunks().all(|chunk| other.chunk(chunk.key()) == Some(chunk))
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
