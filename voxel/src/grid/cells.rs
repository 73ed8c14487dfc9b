//! The values of 64³ cells, as bit planes over a palette.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Voxel;
use crate::bits::Pages;

/// In every `Pages` here, the page is y, the word z and the bit x.
///
/// Storing a palette index one bit to a plane takes log₂ of the number of values in bits a cell, and lets the mesher
/// compare 64 pairs of cells with one exclusive or a plane.
#[derive(Clone, Debug)]
pub(crate) struct Cells<T> {
    pub(crate) solid: Pages,
    /// The solids that are not opaque.
    pub(crate) glass: Pages,
    /// The bits of each solid's index, lowest first. They mean nothing in an empty cell.
    pub(crate) planes: Vec<Pages>,
    /// Each value with the number of cells that hold it. No two in use are equal.
    pub(crate) palette: Vec<(T, u32)>,
    indices: BTreeMap<T, usize>,
    unused: Vec<usize>,
    len: u32,
}

impl<T: Voxel> Cells<T> {
    pub(crate) const fn new() -> Self {
        Self {
            solid: Pages::EMPTY,
            glass: Pages::EMPTY,
            planes: Vec::new(),
            palette: Vec::new(),
            indices: BTreeMap::new(),
            unused: Vec::new(),
            len: 0,
        }
    }

    pub(crate) fn full(value: T) -> Self {
        let len = 64 * 64 * 64;
        let glass = if value.is_opaque() { Pages::EMPTY } else { Pages::FULL };
        let (palette, indices) = ([(value, len)].into(), [(value, 0)].into());
        Self { solid: Pages::FULL, glass, palette, indices, len, ..Self::new() }
    }

    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let pages = self
            .planes
            .iter()
            .chain([&self.solid, &self.glass])
            .map(Pages::heap_bytes)
            .sum::<usize>();
        // A tree's nodes are about half full, and the first has room for eleven.
        let indices = (11 + 2 * self.indices.len()) * size_of::<(T, usize)>();
        pages + size_of_val(&*self.planes) + size_of_val(&*self.palette) + indices
    }

    #[inline]
    pub(crate) fn get(&self, [x, y, z]: [usize; 3]) -> Option<T> {
        (self.solid.word(y, z) >> x & 1 == 1).then(|| self.value([x, y, z]))
    }

    /// The value of a cell that is known to be solid.
    #[inline]
    pub(crate) fn value(&self, cell: [usize; 3]) -> T {
        self.palette[self.index(cell)].0
    }

    #[inline]
    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        self.planes
            .iter()
            .rev()
            .fold(0, |index, plane| index << 1 | (plane.word(y, z) >> x & 1) as usize)
    }

    /// The cells of a row whose planes spell `index`.
    #[inline]
    fn matching(&self, y: usize, z: usize, index: usize) -> u64 {
        let agree = |(bit, plane): (usize, &Pages)| {
            plane.word(y, z) ^ (index as u64 >> bit & 1).wrapping_sub(1)
        };
        self.planes.iter().enumerate().map(agree).fold(u64::MAX, |all, one| all & one)
    }

    /// Writes `value` to the cells of `mask` in one row, and returns those that it changed.
    pub(crate) fn write(&mut self, y: usize, z: usize, mask: u64, value: Option<T>) -> u64 {
        let solid = self.solid.word(y, z);
        let Some(value) = value else {
            let changed = mask & solid;
            self.release(y, z, changed);
            self.solid.assign(y, z, changed, false);
            self.glass.assign(y, z, changed, false);
            self.drop_needless_planes();
            return changed;
        };
        let index = self.indices.get(&value).copied().unwrap_or_else(|| self.add(value));
        let held = mask & solid;
        let changed = if held == 0 { mask } else { mask & !(held & self.matching(y, z, index)) };
        let count = changed.count_ones();
        self.palette[index].1 += count;
        self.len += count;
        self.release(y, z, changed & solid);
        self.solid.assign(y, z, changed, true);
        self.glass.assign(y, z, changed, !value.is_opaque());
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            plane.assign(y, z, changed, index >> bit & 1 == 1);
        }
        self.drop_needless_planes();
        changed
    }

    fn add(&mut self, value: T) -> usize {
        let index = self.unused.pop().unwrap_or_else(|| {
            self.palette.push((value, 0));
            self.palette.len() - 1
        });
        self.palette[index] = (value, 0);
        self.indices.insert(value, index);
        if index >> self.planes.len() != 0 {
            self.planes.push(Pages::EMPTY);
        }
        index
    }

    /// Takes solid cells out of the counts.
    #[inline]
    fn release(&mut self, y: usize, z: usize, mut cells: u64) {
        while cells != 0 {
            let index = self.index([cells.trailing_zeros() as usize, y, z]);
            let alike = cells & self.matching(y, z, index);
            cells &= !alike;
            self.len -= alike.count_ones();
            let (value, count) = &mut self.palette[index];
            *count -= alike.count_ones();
            if *count == 0 {
                self.indices.remove(value);
                self.unused.push(index);
            }
        }
    }

    #[inline]
    fn drop_needless_planes(&mut self) {
        if self.indices.len() == 1
            && self.palette.len() > 1
            && let Some((&value, index)) = self.indices.iter_mut().next()
        {
            *index = 0;
            (self.palette, self.planes, self.unused) =
                ([(value, self.len)].into(), Vec::new(), Vec::new());
        }
    }
}
