//! Bit matrices. Words are `u64` throughout, whatever the width of `usize`.

use alloc::vec::Vec;

/// 64 × 64 bits.
pub(crate) type Page = [u64; 64];

/// The bits from `first` to `last`, both included and below 64.
#[inline]
pub(crate) fn span(first: usize, last: usize) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The bits and the `value` of each run of `cells` that have equal values. There are 1 to 64 cells, from bit 0 on.
#[inline]
pub(crate) fn runs<C: Copy, V: Eq>(
    cells: &[C],
    value: impl Fn(C) -> V,
) -> impl Iterator<Item = (u64, V)> {
    // Comparing into bytes vectorizes, where shifting each answer into a word does not.
    let mut is_last = [0; 64];
    for (is_last, (&cell, &next)) in is_last.iter_mut().zip(cells.iter().zip(&cells[1..])) {
        *is_last = u8::from(value(cell) != value(next));
    }
    // The product has the low bit of byte k at bit 56 + k.
    let gather = |bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let lasts = is_last.as_chunks().0.iter().rfold(0, |lasts, &bytes| lasts << 8 | gather(bytes));
    let mut next = 0;
    ones(lasts | 1 << (cells.len() - 1))
        .map(move |last| (span(core::mem::replace(&mut next, last + 1), last), value(cells[last])))
}

/// Swaps bit `j` of word `i` with bit `i` of word `j`.
pub(crate) fn transpose(page: &mut Page) {
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(page: &mut Page, mask: u64) {
        for block in page.chunks_exact_mut(2 * SIDE) {
            let (low, high) = block.split_at_mut(SIDE);
            for (low, high) in low.iter_mut().zip(high) {
                let change = ((*low >> SIDE) ^ *high) & mask;
                *low ^= change << SIDE;
                *high ^= change;
            }
        }
    }
    swap_corners::<32>(page, 0x0000_0000_ffff_ffff);
    swap_corners::<16>(page, 0x0000_ffff_0000_ffff);
    swap_corners::<8>(page, 0x00ff_00ff_00ff_00ff);
    swap_corners::<4>(page, 0x0f0f_0f0f_0f0f_0f0f);
    swap_corners::<2>(page, 0x3333_3333_3333_3333);
    swap_corners::<1>(page, 0x5555_5555_5555_5555);
}

/// 64 pages, of which those that are all zeros or all ones take no memory.
#[derive(Clone, Debug)]
pub(crate) struct Pages {
    /// For each page, its place in `mixed`, or `ZEROS` or `ONES`.
    slots: [u8; 64],
    mixed: Vec<Page>,
}

const ZEROS: u8 = 254;
const ONES: u8 = 255;
static UNIFORM: [Page; 2] = [[0; 64], [u64::MAX; 64]];

impl Pages {
    pub(crate) const EMPTY: Self = Self { slots: [ZEROS; 64], mixed: Vec::new() };
    pub(crate) const FULL: Self = Self { slots: [ONES; 64], mixed: Vec::new() };

    #[inline]
    pub(crate) fn page(&self, page: usize) -> &Page {
        let slot = usize::from(self.slots[page % 64]);
        self.mixed.get(slot).unwrap_or(&UNIFORM[slot % 2])
    }

    /// The page, unless it is all zeros or all ones.
    #[inline]
    pub(crate) fn mixed(&self, page: usize) -> Option<&Page> {
        self.mixed.get(usize::from(self.slots[page % 64]))
    }

    #[inline]
    pub(crate) fn word(&self, page: usize, word: usize) -> u64 {
        self.page(page)[word % 64]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots == [ZEROS; 64]
    }

    /// Spare capacity is left out, so that a clone gives the same.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.mixed.len() * size_of::<Page>()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.mixed.shrink_to_fit();
    }

    /// Zeroes it and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.slots = [ZEROS; 64];
        self.mixed.clear();
    }

    /// A page to change at will. It keeps its memory even if it becomes uniform.
    #[inline]
    pub(crate) fn page_mut(&mut self, page: usize) -> &mut Page {
        if self.slots[page] >= ZEROS {
            self.unshare(page);
        }
        &mut self.mixed[usize::from(self.slots[page])]
    }

    /// Sets or clears the bits of `mask` in one word.
    #[inline]
    pub(crate) fn assign(&mut self, page: usize, word: usize, mask: u64, set: bool) {
        let old = self.word(page, word);
        self.write(page, word, if set { old | mask } else { old & !mask });
    }

    #[inline]
    pub(crate) fn write(&mut self, page: usize, word: usize, bits: u64) {
        if self.word(page, word) == bits {
            return;
        }
        let words = self.page_mut(page);
        words[word] = bits;
        // Fills run forward, so looking from the end finds a difference at once.
        if (bits == 0 || bits == u64::MAX) && words.iter().rev().all(|&other| other == bits) {
            self.share(page, if bits == 0 { ZEROS } else { ONES });
        }
    }

    #[cold]
    fn unshare(&mut self, page: usize) {
        let copy = *self.page(page);
        self.slots[page] = self.mixed.len() as u8;
        if self.mixed.len() == self.mixed.capacity() {
            // Doubling would waste up to half of a chunk's memory.
            self.mixed.reserve_exact(1 + self.mixed.len() / 4);
        }
        self.mixed.push(copy);
    }

    #[cold]
    fn share(&mut self, page: usize, uniform: u8) {
        let slot = core::mem::replace(&mut self.slots[page], uniform);
        self.mixed.swap_remove(slot.into());
        if let Some(moved) =
            self.slots.iter_mut().find(|other| usize::from(**other) == self.mixed.len())
        {
            *moved = slot;
        }
        if 2 * self.mixed.len() < self.mixed.capacity() {
            self.mixed.shrink_to_fit();
        }
    }
}
