use super::slab::put;
use alloc::vec::Vec;
use sdf4::{Bvh, Extent};

/// The broad phase: finds bodies by loose bounds.
#[derive(Clone, Debug, Default)]
pub(super) struct BroadPhase {
    pub(super) bvh: Bvh,
    /// By body.
    bounds: Vec<Extent>,
}

impl BroadPhase {
    #[inline]
    pub(super) fn bound(&self, body: u32) -> Extent {
        self.bounds[body as usize]
    }

    /// Adds a body, or gives it another bound.
    pub(super) fn insert(&mut self, body: u32, bound: Extent) {
        self.bvh.insert(body, bound);
        put(&mut self.bounds, body, bound);
    }

    /// How far `tight` could grow within the body's bound: negative if it sticks out.
    pub(super) fn room(&self, body: u32, tight: Extent) -> f32 {
        let (Some(outer), Some(inner)) = (self.bound(body).aabb(), tight.aabb()) else {
            return f32::MAX;
        };
        let room = (inner.min - outer.min).min(outer.max - inner.max);
        if matches!(tight, Extent::Prism(_)) { room.with_w(f32::MAX) } else { room }.min_element()
    }

    /// Visits the bodies whose bounds meet `extent`.
    pub(super) fn overlapping(&self, extent: Extent, mut visit: impl FnMut(u32)) {
        self.bvh.overlapping(extent.bounds(), |body| {
            if extent.intersects(self.bound(body)) {
                visit(body);
            }
        });
    }
}
