//! Reading the indices of many cells of a layer.

use core::ops::Range;

use super::{Code, INDEX, INDEX_SHIFT, Layer};
use crate::bits::Page;

impl Layer {
    /// Sorts solid cells in stored rows by their indices.
    #[inline]
    pub(super) fn indices(
        &self,
        cells: (usize, &[u64]),
        mut each: impl FnMut(usize, usize, &[u64]),
    ) {
        let (mixed, base) = self.codes();
        let each = &mut |code: Code, first, cells: &[u64]| {
            each((code >> INDEX_SHIFT) as usize, first, cells)
        };
        classify(&|bit, run| self.plane(bit, run), (mixed & INDEX, base), cells, each);
    }

    /// How many of an index's bits, from the lowest, it takes to tell its solids apart.
    #[inline]
    pub(crate) fn index_bits(&self) -> u32 {
        Code::BITS - (self.codes().0 >> INDEX_SHIFT).leading_zeros()
    }

    /// A quicker [`index`](Self::index) for many cells. `BITS` is at least [`index_bits`](Self::index_bits).
    #[inline(always)]
    pub(crate) fn indexer<const BITS: usize>(&self) -> impl Fn(usize, usize) -> usize {
        let (planes, height) = (self.index_planes::<BITS>(), self.height());
        let high = (self.codes().1 >> INDEX_SHIFT) as usize >> BITS;
        #[inline(always)]
        move |x, z| {
            let (rank, mut index) = (self.rank(z), high);
            for plane in planes.iter().rev() {
                index = 2 * index + (plane[..height][rank] >> x & 1) as usize;
            }
            index
        }
    }

    /// The quickest [`index`](Self::index) for a great many cells in `rows`, whose first and last are stored. There must
    /// be at most eight [`index_bits`](Self::index_bits).
    ///
    /// Three rounds of swaps transpose each 8 × 8 bits of eight planes, so that byte j of word k is the index at 8j + k.
    #[inline(always)]
    pub(crate) fn byte_indexer(
        &self,
        rows: Range<usize>,
        bytes: &mut [Page; 8],
    ) -> impl Fn(usize, usize) -> usize {
        let (first, count) =
            (self.rank(rows.start), self.rank(rows.end - 1) + 1 - self.rank(rows.start));
        for (page, plane) in bytes.iter_mut().zip(self.index_planes::<8>()) {
            page[..count].copy_from_slice(&plane[first..][..count]);
        }
        swap_bits::<1>(bytes, 0x5555_5555_5555_5555);
        swap_bits::<2>(bytes, 0x3333_3333_3333_3333);
        swap_bits::<4>(bytes, 0x0f0f_0f0f_0f0f_0f0f);
        let high = (self.codes().1 >> INDEX_SHIFT) as usize & !255;
        #[inline(always)]
        move |x, z| {
            high | usize::from((bytes[x % 8][(self.rank(z) - first) % 64] >> (x & 56)) as u8)
        }
    }

    /// The stored rows of the lowest bits of the index.
    #[inline(always)]
    fn index_planes<const BITS: usize>(&self) -> [&[u64]; BITS] {
        let mut planes = [&[][..]; BITS];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = self.plane(bit + INDEX_SHIFT as usize, &(0..self.height()));
        }
        planes
    }
}

/// Swaps the bits of `mask` in each page with those `STEP` higher in the page `STEP` before it.
#[inline(always)]
fn swap_bits<const STEP: usize>(pages: &mut [Page; 8], mask: u64) {
    for pages in pages.chunks_exact_mut(2 * STEP) {
        let (low, high) = pages.split_at_mut(STEP);
        for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
            let change = (*low >> STEP ^ *high) & mask;
            *low ^= change << STEP;
            *high ^= change;
        }
    }
}

/// Sorts `cells`, whose rows begin at `first`, by the `bits` of their codes, 64 at a time. `each` gets every code that
/// occurs, with the other bits from `code`, and its cells.
pub(crate) fn classify<'a>(
    plane: &impl Fn(usize, &Range<usize>) -> &'a [u64],
    (mut bits, mut code): (Code, Code),
    (first, cells): (usize, &[u64]),
    each: &mut impl FnMut(Code, usize, &[u64]),
) {
    let Some(start) = cells.iter().position(|&row| row != 0) else { return };
    let end = cells.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
    let (run, cells) = (first + start..first + end, &cells[start..end]);
    while bits != 0 {
        let bit = bits.ilog2() as usize;
        bits ^= 1 << bit;
        let pairs = plane(bit, &run).iter().zip(cells);
        let (set, unset) = (pairs.clone()).fold((0, 0), |(set, unset), (word, cells)| {
            (set | word & cells, unset | !word & cells)
        });
        if set != 0 && unset != 0 {
            let mut half = [0; 64];
            for (flip, code) in [(u64::MAX, code), (0, code | 1 << bit)] {
                half.iter_mut()
                    .zip(pairs.clone())
                    .for_each(|(half, (word, cells))| *half = (word ^ flip) & cells);
                classify(plane, (bits, code), (run.start, &half[..run.len()]), each);
            }
            return;
        }
        code |= Code::from(set != 0) << bit;
    }
    each(code, run.start, cells);
}
