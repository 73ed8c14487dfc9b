use super::slab::put;
use super::tree::Tree;
use alloc::vec::Vec;
use sdf4::{Aabb, Extent, Vec4};

/// Finds bodies by loose bounds. 3D bodies have a tree of their own, so that they do not stretch every box
/// along w, and endless ones are only listed.
#[derive(Clone, Debug, Default)]
pub(super) struct BroadPhase {
    bounded: Tree,
    prisms: Tree,
    endless: Vec<u32>,
    /// By body: its bound, and its leaf.
    entries: Vec<(Extent, u32)>,
}

impl BroadPhase {
    #[inline]
    pub(super) fn bound(&self, body: u32) -> Extent {
        self.entries[body as usize].0
    }

    pub(super) fn insert(&mut self, body: u32, bound: Extent) {
        let leaf = match bound {
            Extent::Bounded(aabb) => self.bounded.insert(aabb, body),
            Extent::Prism(aabb) => self.prisms.insert(aabb, body),
            Extent::Endless => {
                self.endless.push(body);
                0
            }
        };
        put(&mut self.entries, body, (bound, leaf));
    }

    pub(super) fn remove(&mut self, body: u32) {
        match self.entries[body as usize] {
            (Extent::Bounded(_), leaf) => self.bounded.remove(leaf),
            (Extent::Prism(_), leaf) => self.prisms.remove(leaf),
            (Extent::Endless, _) => self.endless.retain(|&other| other != body),
        }
    }

    /// How far `tight` could grow within the body's bound: negative if it sticks out.
    pub(super) fn room(&self, body: u32, tight: Extent) -> f32 {
        let (Some(outer), Some(inner)) = (self.bound(body).aabb(), tight.aabb()) else {
            return f32::MAX;
        };
        let room = (inner.min - outer.min).min(outer.max - inner.max);
        if matches!(tight, Extent::Prism(_)) { room.with_w(f32::MAX) } else { room }.min_element()
    }

    /// Visits every endless body, and the others whose boxes pass `enter`. A 3D body's box spans all of w.
    pub(super) fn search(&self, enter: impl Fn(Aabb) -> bool, mut visit: impl FnMut(u32)) {
        self.endless.iter().copied().for_each(&mut visit);
        self.bounded.search(&enter, &mut visit);
        self.prisms.search(&|aabb| enter(stretched(aabb)), &mut visit);
    }

    /// Visits the bodies whose bounds meet `extent`.
    pub(super) fn overlapping(&self, extent: Extent, visit: impl FnMut(u32)) {
        let region = match extent {
            Extent::Bounded(aabb) => aabb,
            Extent::Prism(aabb) => stretched(aabb),
            Extent::Endless => Aabb { min: Vec4::splat(f32::MIN), max: Vec4::splat(f32::MAX) },
        };
        self.search(|aabb| aabb.intersects(region), visit);
    }
}

#[inline]
fn stretched(aabb: Aabb) -> Aabb {
    Aabb { min: aabb.min.with_w(f32::MIN), max: aabb.max.with_w(f32::MAX) }
}
