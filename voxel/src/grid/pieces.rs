//! The pieces that hang on nothing: a flood fill, a row of 64 cells at a time.

use alloc::vec::Vec;

use super::table::Table;
use super::{CHUNK_SIDE, Grid, chunk_key, local, local_range};
use crate::bits::{Page, ranges, span};
use crate::cells::Patch;
use crate::{Bounds, Voxel};

/// A row of a chunk, by its first cell.
type Row = [i32; 3];

impl<T: Voxel> Grid<T> {
    /// The pieces that a dig within `dug` may have left floating, each as a grid of the same cells.
    ///
    /// A piece is all the voxels that `connects` accepts and that hang together by their faces. Those that reach into
    /// `dug` or the cells around it are searched, and one floats if it lies wholly within `reach`. So `reach` bounds the
    /// work in an endless world, and for a model it should leave out the ground. While unloaded chunks
    /// [count as solid](Self::set_unloaded), they hold what touches them.
    pub fn floating(
        &self,
        dug: Bounds,
        reach: Bounds,
        mut connects: impl FnMut(T) -> bool,
    ) -> Vec<Self> {
        let pieces = self.search(dug, reach, &mut connects);
        pieces.iter().map(|rows| self.gather(rows)).collect()
    }

    /// Takes the [`floating`](Self::floating) pieces out of the grid.
    ///
    /// ```
    /// use voxel::{Bounds, Grid};
    ///
    /// let mut grid = Grid::from_fn(Bounds::new([-50, 0, -50], [50, 9, 50]), |[x, y, z]| (y == 0 || [x, z] == [0, 0]).then_some(()))?;
    /// let dug = Bounds::new([0, 3, 0], [0, 3, 0]);
    /// grid.fill(dug, None)?;
    /// let pieces = grid.split_floating(dug, dug.grow(20), |()| true);
    /// assert!(pieces.iter().map(Grid::bounds).eq([Some(Bounds::new([0, 4, 0], [0, 9, 0]))]));
    /// assert_eq!(grid.bounds().unwrap().max[1], 2);
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    pub fn split_floating(
        &mut self,
        dug: Bounds,
        reach: Bounds,
        connects: impl FnMut(T) -> bool,
    ) -> Vec<Self> {
        let pieces = self.floating(dug, reach, connects);
        for chunk in pieces.iter().flat_map(Self::chunks) {
            let mut editing = self.edit(chunk.key());
            let (cells, changes) = editing.cells();
            for y in local_range(chunk.bounds(), 1) {
                let layer = chunk.cells.layer(y);
                ranges(layer.stored())
                    .for_each(|run| cells.remove(y, (run.start, layer.plane(0, &run)), changes));
            }
        }
        pieces
    }

    /// The rows of each floating piece.
    fn search(
        &self,
        dug: Bounds,
        reach: Bounds,
        connects: &mut impl FnMut(T) -> bool,
    ) -> Vec<Vec<(Row, u64)>> {
        let mut pieces = Vec::new();
        let Some(near) = dug.grow(1).intersection(reach).filter(|_| !dug.is_empty()) else {
            return pieces;
        };
        let mut flood =
            Flood { grid: self, reach, connects, rows: Table::new(), stack: Vec::new() };
        for (chunk, part) in self.parts(near) {
            for (y, z, solids) in chunk.rows(part).filter(|&(_, _, solids)| solids != 0) {
                let row = chunk.cell([0, y, z]);
                while let seeds @ 1.. = solids & flood.marks(row).unvisited {
                    pieces.extend(flood.fill(row, seeds & seeds.wrapping_neg()));
                }
            }
        }
        pieces
    }

    /// A grid of these cells.
    fn gather(&self, rows: &[(Row, u64)]) -> Self {
        let (mut piece, mut patch, mut rows) = (Self::new(), Patch::new(), rows.to_vec());
        rows.sort_unstable_by_key(|&(row, _)| (chunk_key(row), row[1]));
        for rows in rows.chunk_by(|a, b| chunk_key(a.0) == chunk_key(b.0)) {
            let layers = rows.chunk_by(|a, b| a.0[1] == b.0[1]).map(|rows| {
                let mut layer: Page = [0; 64];
                rows.iter().for_each(|&(row, cells)| layer[local(row)[2]] |= cells);
                (local(rows[0].0)[1], layer)
            });
            let chunk = self.chunk(chunk_key(rows[0].0)).expect("a piece is made of solids");
            piece.copy_layers(chunk, layers, &mut patch);
        }
        piece
    }
}

/// What is known of the connecting cells of one row.
struct Marks {
    unvisited: u64,
    held: u64,
}

struct Flood<'a, T, F> {
    grid: &'a Grid<T>,
    reach: Bounds,
    connects: F,
    rows: Table<Marks>,
    stack: Vec<(Row, u64)>,
}

impl<T: Voxel, F: FnMut(T) -> bool> Flood<'_, T, F> {
    fn marks(&mut self, row: Row) -> &mut Marks {
        self.rows.get_or_insert_with(row, || {
            let (key, [_, y, z]) = (chunk_key(row), local(row));
            let mut cells = if self.grid.is_wall(key) { u64::MAX } else { 0 };
            let Some(chunk) = self.grid.chunk(key) else {
                return Marks { unvisited: 0, held: cells };
            };
            chunk.cells.classes(y, (z, &[u64::MAX]), |value, _, rows| {
                cells |= if (self.connects)(value) { rows[0] } else { 0 }
            });
            let within = Bounds::from_min_size(row, [64, 1, 1]).intersection(self.reach);
            let within =
                within.map_or(0, |within| span(local(within.min)[0], local(within.max)[0]));
            Marks { unvisited: cells & within, held: cells & !within }
        })
    }

    /// The piece that holds `seed`, unless it is held. It stops at the first sign of that, and goes down first to find one.
    fn fill(&mut self, start: Row, seed: u64) -> Option<Vec<(Row, u64)>> {
        let mut piece = Vec::new();
        self.stack.clear();
        self.stack.push((start, seed));
        while let Some((row @ [x, y, z], seeds)) = self.stack.pop() {
            let marks = self.marks(row);
            let stretches = ranges(marks.unvisited).map(|run| span(run.start, run.end - 1));
            let cells = stretches.filter(|run| run & seeds != 0).fold(0, |cells, run| cells | run);
            marks.unvisited &= !cells;
            let is_held = (seeds | cells << 1 | cells >> 1) & marks.held != 0;
            if cells != 0 {
                piece.push((row, cells));
                let beside =
                    [([x - CHUNK_SIDE, y, z], cells << 63), ([x + CHUNK_SIDE, y, z], cells >> 63)];
                self.stack.push(([x, y + 1, z], cells));
                self.stack.extend(beside.into_iter().filter(|&(_, seeds)| seeds != 0));
                self.stack
                    .extend([[x, y, z - 1], [x, y, z + 1], [x, y - 1, z]].map(|row| (row, cells)));
            }
            if is_held {
                piece.into_iter().for_each(|(row, cells)| self.marks(row).held |= cells);
                return None;
            }
        }
        Some(piece)
    }
}
