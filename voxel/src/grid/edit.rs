//! Changing single cells, and the bookkeeping after any change.

use alloc::collections::btree_map::Entry;
use alloc::sync::Arc;

use super::{
    Chunk, Grid, Revision, Slot, Unloaded, child_bit, chunk_bounds, chunk_key, keys_of, local,
};
use crate::cells::{Cells, Changes};
use crate::{Bounds, GridError, Voxel};

/// A chunk that is being changed. Dropping it brings the grid up to date, even when a caller's closure has panicked.
pub(super) struct Editing<'a, T: Voxel> {
    grid: &'a mut Grid<T>,
    key: [i32; 3],
    before: State,
    changes: Changes,
}

/// A chunk's number of solids, and their bounds in the grid.
pub(super) type State = (u32, Bounds);

pub(super) fn state<T: Voxel>(chunk: Option<&Chunk<T>>) -> State {
    chunk.map_or((0, Bounds::EMPTY), |chunk| (chunk.len(), chunk.bounds()))
}

impl<T: Voxel> Editing<'_, T> {
    pub(super) fn cells(&mut self) -> (&mut Cells<T>, &mut Changes) {
        let slot = self.grid.chunks.get_or_insert_with(self.key, || Slot::new(self.key));
        (Arc::make_mut(&mut slot.chunk.cells), &mut self.changes)
    }
}

impl<T: Voxel> Drop for Editing<'_, T> {
    fn drop(&mut self) {
        let (cells, changes) = self.cells();
        cells.settle(*changes);
        let changed =
            self.changes.bounds().map(|changed| changed.translate(chunk_bounds(self.key).min));
        self.grid.account(self.key, self.before, changed);
    }
}

impl<T: Voxel> Slot<T> {
    fn new(key: [i32; 3]) -> Self {
        Self { chunk: Chunk::new(key, Cells::new()), revision: Revision::NONE }
    }
}

impl<T: Voxel> Grid<T> {
    /// A grid of the listed voxels. Of two in one cell, the later stays.
    ///
    /// # Errors
    /// If a cell is past [`Bounds::LIMIT`].
    pub fn from_voxels<C: Into<[i32; 3]>>(
        voxels: impl IntoIterator<Item = (C, T)>,
    ) -> Result<Self, GridError> {
        let mut grid = Self::new();
        voxels.into_iter().try_for_each(|(cell, value)| grid.insert(cell, value).map(drop))?;
        Ok(grid)
    }

    /// Makes a cell solid, and returns what it held.
    ///
    /// # Errors
    /// If the cell is past [`Bounds::LIMIT`].
    #[inline]
    pub fn insert(&mut self, cell: impl Into<[i32; 3]>, value: T) -> Result<Option<T>, GridError> {
        self.set(cell, Some(value))
    }

    /// Empties a cell, and returns what it held.
    #[inline]
    pub fn remove(&mut self, cell: impl Into<[i32; 3]>) -> Option<T> {
        self.exchange(cell.into(), None)
    }

    /// Inserts or removes, and returns what the cell held: setting that again undoes the edit.
    ///
    /// # Errors
    /// If a solid would lie past [`Bounds::LIMIT`].
    #[inline]
    pub fn set(
        &mut self,
        cell: impl Into<[i32; 3]>,
        value: Option<T>,
    ) -> Result<Option<T>, GridError> {
        let cell = cell.into();
        if value.is_some() {
            check(Bounds::new(cell, cell))?;
        }
        Ok(self.exchange(cell, value))
    }

    fn exchange(&mut self, cell: [i32; 3], new: Option<T>) -> Option<T> {
        let (key, place, chunks) = (chunk_key(cell), local(cell), self.chunks.len());
        let slot = match self.chunks.get_mut(key) {
            Some(slot) => slot,
            None if new.is_none() => return None,
            None => self.chunks.get_or_insert_with(key, || Slot::new(key)),
        };
        let old = slot.chunk.cells.get(place);
        if old == new {
            return old;
        }
        let cells = Arc::make_mut(&mut slot.chunk.cells);
        let (len, bounds) = (cells.len(), cells.bounds());
        cells.set(place, old, new);
        if cells.bounds() != bounds {
            self.account(
                key,
                (len, bounds.translate(chunk_bounds(key).min)),
                Some(Bounds::new(cell, cell)),
            );
            return old;
        }
        self.len = self.len + u64::from(cells.len()) - u64::from(len);
        self.journal.record(key, &mut slot.revision, chunks);
        if place.iter().any(|&c| c == 0 || c == 63) {
            self.mark_neighbors(key, Bounds::new(cell, cell));
        }
        old
    }

    pub(super) fn edit(&mut self, key: [i32; 3]) -> Editing<'_, T> {
        Editing { before: state(self.chunk(key)), grid: self, key, changes: Changes::default() }
    }

    /// Puts a chunk, which may be empty, in the place of another, which it returns.
    pub(super) fn swap(&mut self, chunk: Chunk<T>) -> Option<Chunk<T>> {
        let (key, before) = (chunk.key(), state(self.chunk(chunk.key())));
        let changed = Some(before.1.union(chunk.bounds())).filter(|bounds| !bounds.is_empty());
        let old = match self.chunks.get_mut(key) {
            Some(slot) => Some(core::mem::replace(&mut slot.chunk, chunk)),
            None => {
                self.chunks.get_or_insert_with(key, || Slot { chunk, revision: Revision::NONE });
                None
            }
        };
        self.account(key, before, changed);
        old
    }

    /// Adds a chunk with solids to a new grid that has none with its key. No reader has seen that grid, so nothing goes stale.
    pub(super) fn adopt(&mut self, chunk: Chunk<T>) {
        let (key, revision) = (chunk.key(), self.journal.look());
        self.chunks.get_or_insert_with(key, || Slot { chunk, revision });
        self.account(key, state::<T>(None), None);
    }

    /// Every change ends here, with its chunk in the table and a box around the cells that it changed.
    fn account(
        &mut self,
        key: [i32; 3],
        (old_len, old_bounds): State,
        mut changed: Option<Bounds>,
    ) {
        let (len, bounds) = state(self.chunk(key));
        let was_vacant = old_len == 0 && self.vacant.remove(key).is_some();
        if old_len == 0 && !was_vacant && self.unloaded == Unloaded::Solid {
            changed = Some(chunk_bounds(key));
        }
        if let Some(changed) = changed {
            self.mark_stale(key);
            self.mark_neighbors(key, changed);
        }
        if len == 0 {
            self.chunks.remove(key);
            if was_vacant || self.unloaded == Unloaded::Solid {
                self.vacant.get_or_insert_with(key, || ());
            }
        }
        if (len == 0) != (old_len == 0) {
            self.mark_regions(key, len > 0);
        }
        self.len = self.len + u64::from(len) - u64::from(old_len);
        if bounds != old_bounds {
            self.move_ends(old_bounds, bounds);
        }
    }

    /// Faces depend on the six neighbors of a cell, and corner occlusion on all twenty-six.
    pub(super) fn mark_neighbors(&mut self, key: [i32; 3], changed: Bounds) {
        let (reach, chunks) = (changed.grow(1), self.chunks.len());
        for other in keys_of(reach).cells().filter(|&other| other != key) {
            if let Some(slot) = self.chunks.get_mut(other)
                && slot.chunk.bounds().intersection(reach).is_some()
            {
                self.journal.record(other, &mut slot.revision, chunks);
            }
        }
    }

    pub(super) fn mark_stale(&mut self, key: [i32; 3]) {
        let chunks = self.chunks.len();
        if let Some(slot) = self.chunks.get_mut(key) {
            self.journal.record(key, &mut slot.revision, chunks);
        }
    }

    /// Enters a chunk in the regions above it, or takes it out.
    fn mark_regions(&mut self, mut key: [i32; 3], present: bool) {
        for level in &mut self.regions {
            let bit = 1 << child_bit(key);
            key = key.map(|k| k >> 2);
            let mask = level.get_or_insert_with(key, || 0);
            *mask ^= bit;
            if *mask != if present { bit } else { 0 } {
                return;
            } else if !present {
                level.remove(key);
            }
        }
    }

    /// Takes note that a chunk's bounds have changed.
    fn move_ends(&mut self, old: Bounds, new: Bounds) {
        for (axis, ends) in self.ends.iter_mut().enumerate() {
            let of = |bounds: Bounds| {
                (!bounds.is_empty()).then_some([bounds.min[axis], bounds.max[axis]])
            };
            for end in of(new).into_iter().flatten() {
                *ends.entry(end).or_default() += 1;
            }
            for end in of(old).into_iter().flatten() {
                if let Entry::Occupied(count) = ends.entry(end).and_modify(|count| *count -= 1)
                    && *count.get() == 0
                {
                    count.remove();
                }
            }
        }
        let extremes = self
            .ends
            .each_ref()
            .map(|ends| Some((*ends.first_key_value()?.0, *ends.last_key_value()?.0)));
        self.bounds = match extremes {
            [Some(x), Some(y), Some(z)] => Some(Bounds::new([x.0, y.0, z.0], [x.1, y.1, z.1])),
            _ => None,
        };
    }
}

pub(super) fn check(bounds: Bounds) -> Result<(), GridError> {
    let outside =
        [bounds.min, bounds.max].into_iter().find(|&corner| !Bounds::LIMIT.contains(corner));
    outside.map_or(Ok(()), |corner| Err(GridError::Range(corner)))
}
