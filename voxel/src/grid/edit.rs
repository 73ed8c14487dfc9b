//! Building and changing a grid.

use alloc::boxed::Box;
use alloc::collections::btree_map::Entry;

use super::{Chunk, Grid, chunk_bounds, chunk_key, local};
use crate::bits::runs;
use crate::error::MAX_FILL_CHUNKS;
use crate::{Bounds, GridError, Voxel};

impl<T: Voxel> Grid<T> {
    /// A grid with what `voxel` returns for each cell of `bounds`.
    ///
    /// # Errors
    /// If `bounds` reaches past [`Bounds::LIMIT`] or over more than 2²² chunks.
    pub fn from_fn(
        bounds: Bounds,
        voxel: impl FnMut([i32; 3]) -> Option<T>,
    ) -> Result<Self, GridError> {
        let mut grid = Self::new();
        grid.fill_with(bounds, voxel)?;
        Ok(grid)
    }

    /// A grid from an array with an element for each cell of `bounds`, x changing fastest and z slowest.
    /// `voxel` says what an element holds.
    ///
    /// # Errors
    /// If the array has another length, or [`from_fn`](Self::from_fn) refuses `bounds`.
    pub fn from_dense<C: Copy>(
        bounds: Bounds,
        cells: &[C],
        mut voxel: impl FnMut(C) -> Option<T>,
    ) -> Result<Self, GridError> {
        if cells.len() as u64 != bounds.volume() {
            return Err(GridError::Length { expected: bounds.volume(), found: cells.len() });
        }
        let [width, height, _] = bounds.size().map(|side| side as usize);
        Self::from_fn(bounds, |cell| {
            let offset = |axis: usize| (cell[axis] - bounds.min[axis]) as usize;
            voxel(cells[offset(0) + width * (offset(1) + height * offset(2))])
        })
    }

    /// A grid of the listed voxels. Of two in one cell, the later stays.
    ///
    /// # Errors
    /// If a cell is past [`Bounds::LIMIT`].
    pub fn from_voxels<C: Into<[i32; 3]>>(
        voxels: impl IntoIterator<Item = (C, T)>,
    ) -> Result<Self, GridError> {
        let mut grid = Self::new();
        let mut voxels = voxels.into_iter().map(|(cell, value)| (cell.into(), value)).peekable();
        while let Some(&(first, _)) = voxels.peek() {
            check(Bounds::new(first, first))?;
            // Voxels that follow each other in one chunk are one edit.
            let key = chunk_key(first);
            let room = chunk_bounds(key).intersection(Bounds::LIMIT).expect("both hold the first");
            let run = core::iter::from_fn(|| voxels.next_if(|&(cell, _)| room.contains(cell)));
            grid.edit(key, |chunk| chunk.insert_all(run));
        }
        Ok(grid)
    }

    /// Makes a cell solid, and returns what it held.
    ///
    /// # Errors
    /// If the cell is past [`Bounds::LIMIT`].
    pub fn insert(&mut self, cell: impl Into<[i32; 3]>, value: T) -> Result<Option<T>, GridError> {
        self.set(cell, Some(value))
    }

    /// Empties a cell, and returns what it held.
    pub fn remove(&mut self, cell: impl Into<[i32; 3]>) -> Option<T> {
        self.replace(cell.into(), None)
    }

    /// Inserts or removes, and returns what the cell held: setting that again undoes the edit.
    ///
    /// # Errors
    /// If a solid would lie past [`Bounds::LIMIT`].
    pub fn set(
        &mut self,
        cell: impl Into<[i32; 3]>,
        value: Option<T>,
    ) -> Result<Option<T>, GridError> {
        let cell = cell.into();
        if value.is_some() {
            check(Bounds::new(cell, cell))?;
        }
        Ok(self.replace(cell, value))
    }

    /// Sets every cell of `bounds`. A chunk that is covered whole takes constant time, and `None` visits only the
    /// chunks that exist.
    ///
    /// # Errors
    /// If the solids would reach past [`Bounds::LIMIT`] or over more than 2²² chunks.
    pub fn fill(&mut self, bounds: Bounds, value: Option<T>) -> Result<(), GridError> {
        if value.is_some() {
            return self.edit_parts(bounds, |chunk, part| chunk.fill(part, value));
        }
        for key in self.keys_within(bounds) {
            self.edit(key, |chunk| chunk.fill(chunk.bounds().intersection(bounds)?, None));
        }
        Ok(())
    }

    /// Sets every cell of `bounds` to what `voxel` returns. It is called once for each, chunk by chunk.
    ///
    /// # Errors
    /// If `bounds` reaches past [`Bounds::LIMIT`] or over more than 2²² chunks.
    pub fn fill_with(
        &mut self,
        bounds: Bounds,
        mut voxel: impl FnMut([i32; 3]) -> Option<T>,
    ) -> Result<(), GridError> {
        self.edit_parts(bounds, |chunk, part| {
            let (origin, first) = (chunk.cell([0; 3]), local(part.min)[0]);
            let row = &mut [None; 64][..part.size()[0] as usize];
            chunk.write_rows(part, |cells, y, z| {
                for (value, x) in row.iter_mut().zip(part.min[0]..) {
                    *value = voxel([x, origin[1] + y as i32, origin[2] + z as i32]);
                }
                runs(row, |value| value).fold(0, |changed, (run, value)| {
                    changed | cells.write(y, z, run << first, value)
                })
            })
        })
    }

    fn replace(&mut self, cell: [i32; 3], value: Option<T>) -> Option<T> {
        let old = self.get(cell);
        if old != value {
            let bit = 1 << local(cell)[0];
            let part = Bounds::new(cell, cell);
            self.edit(chunk_key(cell), |chunk| {
                chunk.write_rows(part, |cells, y, z| cells.write(y, z, bit, value))
            });
        }
        old
    }

    /// Edits each chunk's part of `bounds`.
    fn edit_parts(
        &mut self,
        bounds: Bounds,
        mut change: impl FnMut(&mut Chunk<T>, Bounds) -> Option<Bounds>,
    ) -> Result<(), GridError> {
        if bounds.is_empty() {
            return Ok(());
        }
        check(bounds)?;
        let keys = Bounds::new(chunk_key(bounds.min), chunk_key(bounds.max));
        if keys.volume() > MAX_FILL_CHUNKS {
            return Err(GridError::FillSize(bounds));
        }
        for key in keys.cells() {
            self.edit(key, |chunk| {
                change(chunk, chunk_bounds(key).intersection(bounds)?)
                    .inspect(|_| chunk.shrink_to_fit())
            });
        }
        Ok(())
    }

    /// Every edit comes through here. `change` returns a box around the cells that it changed.
    fn edit(&mut self, key: [i32; 3], change: impl FnOnce(&mut Chunk<T>) -> Option<Bounds>) {
        let state = |chunk: &Chunk<T>| (chunk.cells.len(), chunk.bounds());
        let mut new = None;
        let chunk = match self.chunks.get_mut(key) {
            Some(chunk) => &mut **chunk,
            None => new.insert(Chunk::new(key, self.journal.now())),
        };
        let (old_len, old_bounds) = state(chunk);
        let Some(changed) = change(chunk) else { return };
        let (len, bounds) = state(chunk);
        if let Some(chunk) = new {
            self.chunks.insert(key, Box::new(chunk));
            self.mark_regions(key, true);
        } else if len == 0 {
            self.chunks.remove(key);
            self.mark_regions(key, false);
        }
        self.len = self.len + u64::from(len) - u64::from(old_len);
        if bounds != old_bounds {
            self.move_ends(old_bounds, bounds);
        }

        self.mark_stale(key);
        // Faces depend on the six neighbors of a cell, and corner occlusion on all twenty-six.
        let reach = changed.grow(1);
        for other in Bounds::new(chunk_key(reach.min), chunk_key(reach.max)).cells() {
            if other != key
                && self
                    .chunk(other)
                    .is_some_and(|chunk| chunk.bounds().intersection(reach).is_some())
            {
                self.mark_stale(other);
            }
        }
    }

    pub(super) fn mark_stale(&mut self, key: [i32; 3]) {
        let revision = self.journal.record(key);
        if let Some(chunk) = self.chunks.get_mut(key) {
            chunk.revision = revision;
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

fn check(bounds: Bounds) -> Result<(), GridError> {
    let outside =
        [bounds.min, bounds.max].into_iter().find(|&corner| !Bounds::LIMIT.contains(corner));
    outside.map_or(Ok(()), |corner| Err(GridError::Range(corner)))
}
