//! The view box: the part of a grid that is shown.

use alloc::vec::Vec;

use super::chunk::keys_of;
use super::{Grid, chunk_key, local};
use crate::bits::span;
use crate::{Bounds, Voxel};

/// The cells that a solid can touch.
const REACH: Bounds =
    Bounds { min: [Bounds::LIMIT.min[0] - 1; 3], max: [Bounds::LIMIT.max[0] + 1; 3] };

impl<T: Voxel> Grid<T> {
    /// The view box. With none, everything is shown.
    #[inline]
    pub fn view(&self) -> Option<Bounds> {
        self.view
    }

    /// Shows only the cells in `view`, or all of them.
    ///
    /// To face masks and meshes, cells outside it are empty, so the faces that it cuts become visible.
    /// Only the chunks in which it shows something different go stale.
    ///
    /// ```
    /// use voxel::{Bounds, Face, Grid};
    ///
    /// let mut grid = Grid::from_fn(Bounds::new([0, 0, 0], [99, 2, 99]), |_| Some(()))?;
    /// grid.set_view(Some(Bounds::new([0, 0, 0], [9, 2, 9])));
    /// assert_eq!(grid.faces([9, 1, 5]), Face::Right.into());
    ///
    /// // It stops at the edge of the terrain.
    /// assert_eq!(grid.move_view([1000, 0, -1]), [90, 0, 0]);
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    pub fn set_view(&mut self, view: Option<Bounds>) {
        let [old, new] = [core::mem::replace(&mut self.view, view), view].map(|view| {
            view.map_or(Some(REACH), |view| view.intersection(REACH)).unwrap_or(Bounds::EMPTY)
        });
        if old == new {
            return;
        }
        let differences = || outside(old, new).chain(outside(new, old));
        let mut keys: Vec<_> =
            differences().flat_map(|slab| self.keys_within(slab.grow(1))).collect();
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let Some(reach) = self.chunk(key).map(|chunk| chunk.bounds().grow(1)) else { continue };
            if differences()
                .filter_map(|slab| slab.intersection(reach))
                .any(|part| self.any_solid(part))
            {
                self.mark_stale(key);
            }
        }
    }

    /// Moves the view box by `offset`, as far as the solids reach, and returns how far that was.
    ///
    /// On no axis does it move further out of [`bounds`](Self::bounds) than it is already. With no view box or no
    /// solid, nothing moves.
    pub fn move_view(&mut self, offset: impl Into<[i32; 3]>) -> [i32; 3] {
        let (Some(view), Some(solids)) = (self.view, self.bounds) else { return [0; 3] };
        let offset = offset.into();
        let moved = core::array::from_fn(|i| {
            let (down, up) = (
                solids.min[i].saturating_sub(view.min[i]),
                solids.max[i].saturating_sub(view.max[i]),
            );
            offset[i].clamp(down.min(0), up.max(0))
        });
        self.set_view(Some(view.translate(moved)));
        moved
    }

    /// What a cell holds, if it is in the view box.
    #[inline]
    pub fn shown(&self, cell: impl Into<[i32; 3]>) -> Option<T> {
        let cell = cell.into();
        if self.view.is_none_or(|view| view.contains(cell)) { self.get(cell) } else { None }
    }

    /// The part of [`bounds`](Self::bounds) that is in the view box, in constant time.
    #[inline]
    pub fn shown_bounds(&self) -> Option<Bounds> {
        self.clip(self.bounds?)
    }

    /// The part of `bounds` that is in the view box.
    #[inline]
    pub(crate) fn clip(&self, bounds: Bounds) -> Option<Bounds> {
        bounds.intersection(self.view.unwrap_or(REACH))
    }

    /// The opaque cells that are shown in the chunk's row that begins at `start`.
    pub(super) fn opaque_row(&self, start: [i32; 3]) -> u64 {
        let row = Bounds::new(start, [start[0] + 63, start[1], start[2]]);
        let (Some(row), Some(chunk)) = (self.clip(row), self.chunk(chunk_key(start))) else {
            return 0;
        };
        let [first, y, z] = local(row.min);
        chunk.cells.layer(y).opaque(z) & span(first, local(row.max)[0])
    }

    /// Whether `bounds`, which is small, has a solid or something that counts as one.
    fn any_solid(&self, bounds: Bounds) -> bool {
        keys_of(bounds).cells().any(|key| self.is_wall(key))
            || self.parts(bounds).any(|(chunk, part)| chunk.rows(part).any(|(_, _, row)| row != 0))
    }
}

/// Up to six boxes that together are the cells of `view` that are not in `other`.
pub(super) fn outside(view: Bounds, other: Bounds) -> impl Iterator<Item = Bounds> {
    let mut slabs = [Bounds::EMPTY; 6];
    let mut rest = view;
    match view.intersection(other) {
        None => slabs[0] = view,
        Some(both) => {
            for axis in 0..3 {
                let [mut below, mut above] = [rest; 2];
                (below.max[axis], above.min[axis]) = (both.min[axis] - 1, both.max[axis] + 1);
                (slabs[2 * axis], slabs[2 * axis + 1]) = (below, above);
                (rest.min[axis], rest.max[axis]) = (both.min[axis], both.max[axis]);
            }
        }
    }
    slabs.into_iter().filter(|slab| !slab.is_empty())
}
