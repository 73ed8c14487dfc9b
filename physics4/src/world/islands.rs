//! Islands: the sets of awake dynamic bodies that constraints join. Each is solved at one pace, and sleeps as one.

use super::bodies::Bodies;
use alloc::vec::Vec;

/// A union-find forest. A root is the lowest number of its set.
#[derive(Clone, Debug, Default)]
pub(super) struct Forest {
    parents: Vec<u32>,
}

impl Forest {
    pub(super) fn reset(&mut self, len: usize) {
        self.parents.clear();
        self.parents.extend(0..len as u32);
    }

    #[inline]
    fn root(&mut self, mut node: u32) -> u32 {
        while self.parents[node as usize] != node {
            let grandparent = self.parents[self.parents[node as usize] as usize];
            (self.parents[node as usize], node) = (grandparent, grandparent);
        }
        node
    }

    #[inline]
    pub(super) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the sets from 0, after which only [`set`](Self::set) may be called, and lists their sizes.
    pub(super) fn number(&mut self, sizes: &mut Vec<u32>) {
        sizes.clear();
        for node in 0..self.parents.len() {
            let parent = self.parents[node] as usize;
            // A parent is lower, and so has its number already.
            self.parents[node] =
                if parent == node { sizes.len() as u32 } else { self.parents[parent] };
            sizes.extend((parent == node).then_some(0));
            sizes[self.parents[node] as usize] += 1;
        }
    }

    #[inline]
    pub(super) fn set(&self, node: u32) -> usize {
        self.parents[node as usize] as usize
    }
}

/// The awake bodies' islands, by their places among the awake. A kinematic body is one by itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    forest: Forest,
    pub(super) sizes: Vec<u32>,
    /// By slot: whether the body is dynamic.
    dynamic: Vec<bool>,
}

impl Islands {
    pub(super) fn build(&mut self, bodies: &Bodies, edges: impl Iterator<Item = [u32; 2]>) {
        self.dynamic.clear();
        self.dynamic.push(false);
        self.dynamic.extend(bodies.awake.iter().map(|&index| bodies[index].is_dynamic()));
        self.forest.reset(bodies.awake.len());
        for ends in edges {
            if let [Some(a), Some(b)] = self.places(bodies, ends) {
                self.forest.join(a, b);
            }
        }
        self.forest.number(&mut self.sizes);
    }

    /// The places among the awake of those of `ends` that are dynamic.
    #[inline]
    pub(super) fn places(&self, bodies: &Bodies, ends: [u32; 2]) -> [Option<u32>; 2] {
        ends.map(|index| {
            Some(bodies.slot(index))
                .filter(|&slot| self.dynamic[slot as usize])
                .map(|slot| slot - 1)
        })
    }

    /// The island of the body at `place` among the awake.
    #[inline]
    pub(super) fn of(&self, place: usize) -> usize {
        self.forest.set(place as u32)
    }

    /// If one of `ends` is not dynamic: the other's island, and that one.
    #[inline]
    pub(super) fn mooring(&self, bodies: &Bodies, ends: [u32; 2]) -> Option<(usize, u32)> {
        match self.places(bodies, ends) {
            [Some(place), None] => Some((self.of(place as usize), ends[1])),
            [None, Some(place)] => Some((self.of(place as usize), ends[0])),
            _ => None,
        }
    }
}
