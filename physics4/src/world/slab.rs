use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// An array whose items keep their index, and whose released places are used again.
#[derive(Clone, Debug)]
pub(super) struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    pub(super) fn insert(&mut self, item: T) -> u32 {
        if let Some(index) = self.free.pop() {
            self[index] = item;
            return index;
        }
        self.items.push(item);
        // So that releasing never allocates.
        self.free.reserve(self.items.capacity());
        self.items.len() as u32 - 1
    }

    /// The item stays readable until its place is taken.
    pub(super) fn release(&mut self, index: u32) {
        self.free.push(index);
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.free.clear();
    }

    /// Every place, released ones too.
    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// How many places are taken.
    pub(super) fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// Sets `list[index]`, where `index` may be the next place. For arrays that run beside a slab.
pub(super) fn put<T>(list: &mut Vec<T>, index: u32, item: T) {
    match list.get_mut(index as usize) {
        Some(place) => *place = item,
        None => list.push(item),
    }
}
