//! Covering the solids with few boxes.

use alloc::vec;
use alloc::vec::Vec;

use super::{Chunk, Grid, local};
use crate::bits::span;
use crate::{Bounds, Voxel};

impl<T: Voxel> Grid<T> {
    /// Few boxes that do not overlap and together are exactly the solids in `bounds`, for a physics engine's colliders.
    ///
    /// Values and the view box make no difference. Pass [`Bounds::LIMIT`] for the whole grid, or
    /// [`chunk_bounds`](crate::chunk_bounds) to renew the colliders of one stale chunk. The cover is greedy: finding
    /// the very fewest boxes is NP-hard.
    ///
    /// ```
    /// use voxel::{Bounds, Grid};
    ///
    /// let floor = Bounds::new([-100, -1, -100], [99, -1, 99]);
    /// let mut grid = Grid::from_fn(floor, |[x, _, z]| Some((x + z) as u8))?;
    /// assert_eq!(grid.boxes(Bounds::LIMIT), [floor]);
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    pub fn boxes(&self, bounds: Bounds) -> Vec<Bounds> {
        let mut boxes = Vec::new();
        for (chunk, part) in self.parts(bounds) {
            cover(chunk, part, &mut boxes);
        }
        for axis in [0, 2, 1] {
            join(&mut boxes, axis);
        }
        boxes
    }
}

/// Grows each box from the first cell that is left: along x, then z, then y.
fn cover<T: Voxel>(chunk: &Chunk<T>, part: Bounds, boxes: &mut Vec<Bounds>) {
    let base = local(part.min)[1];
    let mut left = vec![[0; 64]; part.size()[1] as usize];
    chunk.rows(part).for_each(|(y, z, row)| left[y - base][z] = row);
    for y in 0..left.len() {
        for z in 0..64 {
            while left[y][z] != 0 {
                let x = left[y][z].trailing_zeros() as usize;
                let last_x = x + (left[y][z] >> x).trailing_ones() as usize - 1;
                let run = span(x, last_x);
                let holds_run = |row: &u64| row & run == run;
                let last_z = z + left[y][z + 1..].iter().take_while(|row| holds_run(row)).count();
                let last_y = y + left[y + 1..]
                    .iter()
                    .take_while(|layer| layer[z..=last_z].iter().all(holds_run))
                    .count();
                left[y..=last_y]
                    .iter_mut()
                    .flat_map(|layer| &mut layer[z..=last_z])
                    .for_each(|row| *row &= !run);
                boxes.push(Bounds::new(
                    chunk.cell([x, base + y, z]),
                    chunk.cell([last_x, base + last_y, last_z]),
                ));
            }
        }
    }
}

/// Joins the boxes that meet end to end along `axis`, as those do that a chunk's border cut.
fn join(boxes: &mut Vec<Bounds>, axis: usize) {
    let section =
        |b: &Bounds| [1, 2].map(|turn| (b.min[(axis + turn) % 3], b.max[(axis + turn) % 3]));
    boxes.sort_unstable_by_key(|b| (section(b), b.min[axis]));
    boxes.dedup_by(|next, kept| {
        let meet = section(next) == section(kept) && kept.max[axis] + 1 == next.min[axis];
        if meet {
            kept.max[axis] = next.max[axis];
        }
        meet
    });
}
