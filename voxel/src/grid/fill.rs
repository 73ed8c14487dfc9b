//! Changing boxes and balls of cells, a layer of a chunk at a time.

use alloc::vec;
use alloc::vec::Vec;

use super::edit::check;
use super::{Chunk, Grid, chunk_bounds, dense_index, keys_of, local, local_range};
use crate::bits::{Page, extent, pack, runs};
use crate::cells::{Cells, Changes, Patch};
use crate::error::MAX_FILL_CHUNKS;
use crate::{Ball, Bounds, GridError, Region, Voxel};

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
        let place = dense_index(bounds, cells.len())?;
        Self::from_fn(bounds, |cell| voxel(cells[place(cell)]))
    }

    /// Sets every cell of `bounds`. A chunk that is covered whole takes constant time, and `None` visits only the
    /// chunks that exist.
    ///
    /// # Errors
    /// If the solids would reach past [`Bounds::LIMIT`] or over more than 2²² chunks.
    pub fn fill(&mut self, bounds: Bounds, value: Option<T>) -> Result<(), GridError> {
        self.fill_region(bounds.into(), value)
    }

    /// [`fill`](Self::fill), for a ball.
    ///
    /// ```
    /// use voxel::{Ball, Bounds, Grid};
    ///
    /// let mut grid = Grid::from_fn(Bounds::new([-9; 3], [9; 3]), |_| Some(()))?;
    /// grid.fill_ball(Ball::new([0, 0, 0], 1.0), None)?;
    /// assert_eq!(grid.len(), 19 * 19 * 19 - 7);
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    ///
    /// # Errors
    /// As for `fill`, with the ball's bounds.
    pub fn fill_ball(&mut self, ball: Ball, value: Option<T>) -> Result<(), GridError> {
        self.fill_region(ball.into(), value)
    }

    /// Sets every cell of `bounds` to what `voxel` returns. It is called once for each, chunk by chunk.
    /// If it panics, the grid is whole and holds some of its answers.
    ///
    /// # Errors
    /// If `bounds` reaches past [`Bounds::LIMIT`] or over more than 2²² chunks.
    pub fn fill_with(
        &mut self,
        bounds: Bounds,
        mut voxel: impl FnMut([i32; 3]) -> Option<T>,
    ) -> Result<(), GridError> {
        self.write_cells(bounds.into(), |_, cell| voxel(cell))
    }

    /// [`fill_with`](Self::fill_with) for a box or a ball, with a closure that also gets what the cell holds.
    /// If the cell makes no difference to it, [`replace`](Self::replace) is far quicker.
    ///
    /// # Errors
    /// As for `fill_with`.
    pub fn update(
        &mut self,
        region: impl Into<Region>,
        mut voxel: impl FnMut([i32; 3], Option<T>) -> Option<T>,
    ) -> Result<(), GridError> {
        self.write_cells(region.into(), |cells, cell| voxel(cell, cells.get(local(cell))))
    }

    /// Gives each cell of a box or a ball what `new` returns for what it holds. That is asked once for many equal cells.
    /// If empty cells stay empty, only the chunks that exist are visited.
    ///
    /// ```
    /// use voxel::{Ball, Bounds, Grid};
    ///
    /// // A blast that spares bedrock.
    /// let mut grid = Grid::from_fn(Bounds::new([-9, 0, -9], [9, 9, 9]), |[_, y, _]| Some(if y == 0 { 'b' } else { 's' }))?;
    /// grid.replace(Ball::new([0, 1, 0], 3.0), |old| old.filter(|&block| block == 'b'))?;
    /// assert_eq!([0, 1, 5].map(|y| grid.get([0, y, 0])), [Some('b'), None, Some('s')]);
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`fill`](Self::fill) with what empty cells get.
    pub fn replace(
        &mut self,
        region: impl Into<Region>,
        mut new: impl FnMut(Option<T>) -> Option<T>,
    ) -> Result<(), GridError> {
        let (region, air) = (region.into(), new(None));
        let (mut patch, mut answers, mut words) = (Patch::new(), Vec::new(), Vec::new());
        for key in self.keys_to_fill(region, air.is_some())? {
            self.edit_layers(key, region, |cells, changes, y, (first, rows)| {
                // All the answers come first, so that a panic leaves nothing half written.
                answers.clear();
                words.clear();
                cells.classes(y, (first, rows), |old, first, rows| {
                    if let Some(value) = new(Some(old)) {
                        answers.push((value, first, words.len()..words.len() + rows.len()));
                        words.extend_from_slice(rows);
                    }
                });
                if let Some(value) = air {
                    answers.push((value, first, words.len()..words.len() + rows.len()));
                    words
                        .extend((first..).zip(rows).map(|(z, row)| row & !cells.layer(y).solid(z)));
                }
                patch.begin(y, first..first + rows.len());
                for (value, first, rows) in answers.drain(..) {
                    cells.stage(&mut patch, value, (first, &words[rows]));
                }
                cells.write(&mut patch, rows, changes);
            });
        }
        Ok(())
    }

    fn fill_region(&mut self, region: Region, value: Option<T>) -> Result<(), GridError> {
        let keys = self.keys_to_fill(region, value.is_some())?;
        let Some(value) = value else {
            for key in keys {
                if self.chunk(key).is_some_and(|chunk| region.encloses(chunk.bounds())) {
                    self.swap(Chunk::new(key, Cells::new()));
                } else {
                    self.edit_layers(key, region, |cells, changes, y, rows| {
                        cells.remove(y, rows, changes)
                    });
                }
            }
            return Ok(());
        };
        let mut patch = Patch::new();
        for key in keys {
            if self.chunk(key).is_some_and(|chunk| chunk.cells.uniform() == Some(value)) {
                continue;
            } else if region.encloses(chunk_bounds(key)) {
                self.swap(Chunk::new(key, Cells::full(value)));
                continue;
            }
            self.edit_layers(key, region, |cells, changes, y, (first, rows)| {
                patch.begin(y, first..first + rows.len());
                cells.stage(&mut patch, value, (first, rows));
                cells.write(&mut patch, &[], changes);
            });
        }
        Ok(())
    }

    fn write_cells(
        &mut self,
        region: Region,
        mut voxel: impl FnMut(&Cells<T>, [i32; 3]) -> Option<T>,
    ) -> Result<(), GridError> {
        let keys = self.keys_to_fill(region, true)?;
        let [width, _, depth] = region.bounds().size().map(|side| side.min(64) as usize);
        let (mut patch, mut answers) = (Patch::new(), vec![None; width * depth]);
        for key in keys {
            let origin = chunk_bounds(key).min;
            self.edit_layers(key, region, |cells, changes, y, (first, rows)| {
                // A region is convex, so each row is one stretch.
                let stretches = (first..)
                    .zip(rows)
                    .filter(|(_, row)| **row != 0)
                    .map(|(z, &row)| (z, extent(row)));
                // All the answers come first, so that a panic leaves nothing half written.
                for ((z, xs), answers) in stretches.clone().zip(answers.chunks_exact_mut(width)) {
                    for (answer, x) in
                        answers[..xs.len()].iter_mut().zip(origin[0] + xs.start as i32..)
                    {
                        *answer = voxel(cells, [x, origin[1] + y as i32, origin[2] + z as i32]);
                    }
                }
                patch.begin(y, first..first + rows.len());
                for ((z, xs), answers) in stretches.zip(answers.chunks_exact(width)) {
                    let ends = pack(answers.iter().zip(&answers[1..xs.len()]).map(|(a, b)| a != b));
                    for (run, last) in runs(ends, xs.len() - 1) {
                        if let Some(value) = answers[last] {
                            cells.stage(&mut patch, value, (z, &[run << xs.start]));
                        }
                    }
                }
                cells.write(&mut patch, rows, changes);
            });
        }
        Ok(())
    }

    /// The chunks that `region` may reach. If it gets no new solids, only those that exist.
    fn keys_to_fill(&self, region: Region, adds: bool) -> Result<Vec<[i32; 3]>, GridError> {
        let bounds = region.bounds();
        if !adds || bounds.is_empty() {
            return Ok(self.keys_within(bounds));
        }
        check(bounds)?;
        if keys_of(bounds).volume() > MAX_FILL_CHUNKS {
            return Err(GridError::FillSize(bounds));
        }
        Ok(keys_of(bounds).cells().filter(|&key| region.meets(chunk_bounds(key))).collect())
    }

    /// Calls `write` with the cells of `region` in each layer of one chunk.
    #[inline]
    fn edit_layers(
        &mut self,
        key: [i32; 3],
        region: Region,
        mut write: impl FnMut(&mut Cells<T>, &mut Changes, usize, (usize, &[u64])),
    ) {
        let Some(part) = chunk_bounds(key).intersection(region.bounds()) else { return };
        let mut editing = self.edit(key);
        let (cells, changes) = editing.cells();
        let (zs, mut rows): (_, Page) = (local_range(part, 2), [0; 64]);
        let rows = &mut rows[..zs.len()];
        for (y, local_y) in (part.min[1]..).zip(local_range(part, 1)) {
            rows.iter_mut().zip(part.min[2]..).for_each(|(row, z)| *row = region.row(part, y, z));
            write(cells, changes, local_y, (zs.start, rows));
        }
    }
}
