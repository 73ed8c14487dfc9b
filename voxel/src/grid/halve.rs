//! A coarser grid, for distant detail.

use super::{Grid, Grid4};
use crate::bits::{Page, even_bits};
use crate::cells::Patch;
use crate::fold::local_range;
use crate::{Bounds4, Voxel};

const EVEN: u64 = 0x5555_5555_5555_5555;

impl<T: Voxel> Grid<T> {
    /// A grid at half the scale: its cell c stands for the eight from 2c to 2c + 1.
    ///
    /// That is solid if any of them is, so nothing thin vanishes and no gap opens toward finer terrain. It has the
    /// value of the highest, so grass stays on top, and among those of the one with the least z and then x.
    /// To halve a part, [`extract`](Self::extract) it first.
    ///
    /// ```
    /// use voxel::{Bounds, Grid};
    ///
    /// let field = Grid::from_fn(Bounds::new([0; 3], [7; 3]), |[_, y, _]| Some(if y == 7 { 'g' } else { 'd' }))?;
    /// let far = field.halved();
    /// assert_eq!((far.len(), far.get([0, 3, 0])), (64, Some('g')));
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    #[must_use]
    pub fn halved(&self) -> Self {
        let (mut half, mut patch) = (Self::new(), Patch::new());
        for chunk in self.chunks() {
            let [left, bottom, back] = chunk.key().map(|k| 32 * (k & 1) as usize);
            let mut editing = half.edit(chunk.key().map(|k| k >> 1));
            let (cells, changes) = editing.cells();
            let heights = local_range(chunk.bounds(), 1);
            for y in heights.start / 2..heights.end.div_ceil(2) {
                patch.begin(bottom + y, back..back + 32);
                // The even bit of each pair of cells says whether its eight have given their value.
                let mut taken = [0; 32];
                for y in [2 * y + 1, 2 * y] {
                    let chosen: Page = core::array::from_fn(|z| {
                        let (row, taken) = (chunk.cells.layer(y).solid(z), &mut taken[z / 2]);
                        let even = row & EVEN & !*taken;
                        let odd = row >> 1 & EVEN & !(*taken | even);
                        *taken |= even | odd;
                        even | odd << 1
                    });
                    chunk.cells.classes(y, (0, &chosen), |value, first, rows| {
                        let mut folded = [0; 32];
                        (first..).zip(rows).for_each(|(z, row)| {
                            folded[z / 2] |= even_bits(row | row >> 1) << left
                        });
                        let zs = first / 2..(first + rows.len()).div_ceil(2);
                        cells.stage(&mut patch, value, (back + zs.start, &folded[zs]));
                    });
                }
                cells.write(&mut patch, &[], changes);
            }
        }
        half
    }
}

impl<T: Voxel> Grid4<T> {
    /// A grid at half the scale, as [`Grid::halved`] gives. Among the highest of sixteen cells, the least w comes first.
    #[must_use]
    pub fn halved(&self) -> Self {
        let mut half = Self::new();
        for chunk in self.chunks() {
            let [min, max] =
                [chunk.bounds().min, chunk.bounds().max].map(|cell| cell.map(|c| c >> 1));
            let first = |[x, y, z, w]: [i32; 4]| {
                let child = |n: i32| {
                    [2 * x + n % 2, 2 * y + 1 - n / 8, 2 * z + n / 2 % 2, 2 * w + n / 4 % 2]
                };
                (0..16).find_map(|n| chunk.get(child(n)))
            };
            half.fill_with(Bounds4 { min, max }, first)
                .expect("half of a chunk is within the limit");
        }
        half
    }
}
