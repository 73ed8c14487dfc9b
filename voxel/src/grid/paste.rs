//! Copying cells from one grid to another.

use alloc::vec::Vec;
use core::array::from_fn;

use super::view::outside;
use super::{Chunk, Grid, chunk_bounds, chunk_key, keys_of, local_range};
use crate::bits::mask;
use crate::cells::{Cells, Patch};
use crate::{Bounds, GridError, Orientation, Region, Voxel};

impl<T: Voxel> Grid<T> {
    /// A grid of the solids in a box or a ball, in the same cells. Chunks that lie in it whole are shared.
    #[must_use]
    pub fn extract(&self, region: impl Into<Region>) -> Self {
        let (region, mut piece, mut patch) = (region.into(), Self::new(), Patch::new());
        for (chunk, part) in self.parts(region.bounds()) {
            if region.encloses(chunk.bounds()) {
                piece.adopt(chunk.clone());
                continue;
            }
            let (zs, mut rows) = (local_range(part, 2), [0; 64]);
            let layers = (part.min[1]..).zip(local_range(part, 1)).map(|(y, local_y)| {
                rows[zs.clone()]
                    .iter_mut()
                    .zip(part.min[2]..)
                    .for_each(|(row, z)| *row = region.row(part, y, z));
                (local_y, rows)
            });
            piece.copy_layers(chunk, layers, &mut patch);
        }
        piece
    }

    /// Writes the solids of `source`, turned about its origin and then moved by `offset`. Its empty cells change nothing.
    ///
    /// ```
    /// use voxel::{Face, Grid, Orientation};
    ///
    /// let tree = Grid::from_voxels([([0, 0, 0], 't'), ([0, 1, 0], 't'), ([0, 2, 0], 'l')])?;
    /// let mut world = Grid::new();
    /// // Felled toward +x.
    /// world.paste(&tree, Orientation::quarter_turn(Face::Back), [100, 1, 0])?;
    /// assert_eq!(world.get([102, 0, 0]), Some('l'));
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If a solid would lie past [`Bounds::LIMIT`].
    pub fn paste(
        &mut self,
        source: &Self,
        orientation: Orientation,
        offset: impl Into<[i32; 3]>,
    ) -> Result<(), GridError> {
        self.transfer(source, Bounds::LIMIT, orientation, offset.into(), false)
    }

    /// Like [`paste`](Self::paste), but for all the cells of `source` in `bounds`, empty ones too.
    /// To copy within one grid, [`extract`](Self::extract) the source first.
    ///
    /// # Errors
    /// If a solid would lie past [`Bounds::LIMIT`].
    pub fn copy_from(
        &mut self,
        source: &Self,
        bounds: Bounds,
        orientation: Orientation,
        offset: impl Into<[i32; 3]>,
    ) -> Result<(), GridError> {
        self.transfer(source, bounds, orientation, offset.into(), true)
    }

    fn transfer(
        &mut self,
        source: &Self,
        bounds: Bounds,
        orientation: Orientation,
        offset: [i32; 3],
        clears: bool,
    ) -> Result<(), GridError> {
        let place = |bounds: Bounds| orientation.bounds(bounds).translate(offset);
        let parts: Vec<_> = source.parts(bounds).collect();
        for &(chunk, part) in &parts {
            if place(part).intersection(Bounds::LIMIT) != Some(place(part))
                && let Some((cell, _)) = chunk
                    .solids(part, part.into())
                    .find(|&(cell, _)| !Bounds::LIMIT.contains(place(Bounds::new(cell, cell)).min))
            {
                return Err(GridError::Range(place(Bounds::new(cell, cell)).min));
            }
        }
        if clears && !bounds.is_empty() {
            // Only where no source chunk will land, so that cells which end up the same never count as changed.
            let (all, back) = (place(bounds), orientation.inverse());
            let from = |target: Bounds| {
                back.bounds(Bounds {
                    min: from_fn(|i| target.min[i].saturating_sub(offset[i])),
                    max: from_fn(|i| target.max[i].saturating_sub(offset[i])),
                })
            };
            let targets: Vec<_> = self.parts(all).map(|(_, target)| from(target)).collect();
            for target in targets {
                for key in keys_of(target).cells() {
                    let Some(gap) = chunk_bounds(key).intersection(target) else { continue };
                    let solids = source.chunk(key).map_or(Bounds::EMPTY, Chunk::bounds);
                    outside(gap, solids).try_for_each(|gap| self.fill(place(gap), None))?;
                }
            }
        }

        let mut patch = Patch::new();
        for (chunk, part) in parts {
            let turned =
                (orientation != Orientation::IDENTITY).then(|| chunk.cells.turned(orientation));
            let cells = turned.as_ref().unwrap_or(&chunk.cells);
            let Some(target) = place(part).intersection(Bounds::LIMIT) else { continue };
            for key in keys_of(target).cells() {
                let Some(target) = chunk_bounds(key).intersection(target) else { continue };
                self.copy_shifted(cells, target, offset, clears, &mut patch);
            }
        }
        Ok(())
    }

    /// Writes `target`, which lies in one chunk, from the cells `offset` before it, which all lie in `source`.
    fn copy_shifted(
        &mut self,
        source: &Cells<T>,
        target: Bounds,
        offset: [i32; 3],
        clears: bool,
        patch: &mut Patch,
    ) {
        let [dx, dy, dz] = offset.map(|c| (c & 63) as usize);
        let back = |c: usize, shift: usize| (c + 64 - shift) % 64;
        let (xs, zs) = (mask(&local_range(target, 0)), local_range(target, 2));
        let (wanted, cleared) = ([xs.rotate_right(dx as u32); 64], [xs; 64]);
        let cleared = &cleared[..if clears { zs.len() } else { 0 }];
        let mut editing = self.edit(chunk_key(target.min));
        let ((cells, changes), mut moved) = (editing.cells(), [0; 64]);
        for y in local_range(target, 1) {
            patch.begin(y, zs.clone());
            source.classes(
                back(y, dy),
                (back(zs.start, dz), &wanted[..zs.len()]),
                |value, first, rows| {
                    moved
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(moved, row)| *moved = row.rotate_left(dx as u32));
                    cells.stage(patch, value, ((first + dz) % 64, &moved[..rows.len()]));
                },
            );
            cells.write(patch, cleared, changes);
        }
    }

    /// Writes the solids among some cells of each of some layers of `source` to the same cells.
    pub(super) fn copy_layers(
        &mut self,
        source: &Chunk<T>,
        layers: impl Iterator<Item = (usize, [u64; 64])>,
        patch: &mut Patch,
    ) {
        let mut editing = self.edit(source.key());
        let (cells, changes) = editing.cells();
        for (y, rows) in layers {
            patch.begin(y, 0..64);
            source.cells.classes(y, (0, &rows), |value, first, rows| {
                cells.stage(patch, value, (first, rows))
            });
            cells.write(patch, &[], changes);
        }
    }
}
