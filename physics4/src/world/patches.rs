//! The lasting contacts of all pairs: for each a list of patches, one for every two pieces that touch.

use super::slab::Slab;
use crate::contact::Slider;
use crate::solver::{Patch, Point, Points};
use alloc::vec::Vec;
use core::ops::Range;

/// Which pieces a patch is between, and the next patch of their pair.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    pub(super) pieces: [Slider; 2],
    pub(super) parts: [u32; 2],
    next: Option<u32>,
}

impl Touch {
    pub(super) fn new(pieces: [Slider; 2], parts: [u32; 2]) -> Self {
        Self { pieces, parts, next: None }
    }

    fn ids(&self) -> [u32; 2] {
        self.pieces.map(|piece| piece.id)
    }
}

/// The first of a pair's patches, if it has any. None is empty.
pub(super) type List = Option<u32>;

#[derive(Clone, Debug, Default)]
pub(super) struct Patches {
    /// What the solver works on.
    pub(super) slab: Slab<Patch>,
    /// By patch.
    pub(super) touches: Vec<Touch>,
    pub(super) points: Points,
}

/// The new contacts of one pair, before they take the place of the old.
#[derive(Clone, Debug, Default)]
pub(super) struct Drafts {
    pub(super) points: Vec<Point>,
    pub(super) patches: Vec<(Patch, Touch, Range<usize>)>,
}

impl Patches {
    /// The patches of a list.
    #[inline]
    pub(super) fn iter(&self, list: List) -> impl Iterator<Item = u32> + Clone {
        core::iter::successors(list, |&patch| self.next(patch))
    }

    #[inline]
    pub(super) fn next(&self, patch: u32) -> List {
        self.touches[patch as usize].next
    }

    #[inline]
    pub(super) fn points_of(&self, patch: u32) -> &[Point] {
        self.points.get(self.slab[patch].run)
    }

    /// The patch of a list that is between these pieces.
    #[inline]
    pub(super) fn find(&self, list: List, ids: [u32; 2]) -> Option<u32> {
        self.iter(list).find(|&patch| self.touches[patch as usize].ids() == ids)
    }

    /// Puts a patch with these points at the front of a list.
    pub(super) fn push(
        &mut self,
        list: &mut List,
        mut patch: Patch,
        touch: Touch,
        points: &[Point],
    ) {
        self.points.replace(&mut patch.run, points);
        let index = self.slab.insert(patch);
        super::slab::put(&mut self.touches, index, Touch { next: list.replace(index), ..touch });
    }

    /// Takes a patch out of its list.
    pub(super) fn remove(&mut self, list: &mut List, patch: u32) {
        let next = self.next(patch);
        let before = self.iter(*list).find(|&other| self.next(other) == Some(patch));
        match before {
            Some(before) => self.touches[before as usize].next = next,
            None => *list = next,
        }
        self.points.replace(&mut self.slab[patch].run, &[]);
        self.slab.release(patch);
    }

    /// Makes a list hold `drafts`, which it empties, warm started from the patches that it held. Counts those that moved.
    ///
    /// A piece's id changes when a cutter comes near, so a patch with no heir of its own goes to one of the same parts.
    pub(super) fn replace(&mut self, list: &mut List, drafts: &mut Drafts) -> usize {
        let mut moved = drafts.patches.len();
        while let Some(old) = *list {
            let (touch, before) = (self.touches[old as usize], self.slab[old]);
            let same = drafts.patches.iter().position(|(_, new, _)| new.ids() == touch.ids());
            let heir = same
                .or_else(|| drafts.patches.iter().position(|(_, new, _)| new.parts == touch.parts));
            if let Some((patch, _, range)) = heir.map(|heir| &mut drafts.patches[heir]) {
                inherit(self.points.get(before.run), &mut drafts.points[range.clone()]);
                (patch.rolling, patch.impulse) =
                    (patch.rolling + before.rolling, patch.impulse + before.impulse);
                moved = moved.saturating_sub(usize::from(before.run.len as usize == range.len()));
            }
            self.remove(list, old);
        }
        for (patch, touch, range) in drafts.patches.drain(..).rev() {
            self.push(list, patch, touch, &drafts.points[range]);
        }
        drafts.points.clear();
        moved
    }

    pub(super) fn clear(&mut self) {
        self.slab.clear();
        self.touches.clear();
        self.points.clear();
    }
}

/// Warm starting: hands each old point's forces to the new point with the same features or, failing that, to the nearest.
fn inherit(old: &[Point], new: &mut [Point]) {
    for old in old.iter().filter(|old| old.force > 0.0) {
        let distance = |new: &Point| {
            if new.id == old.id {
                -1.0
            } else {
                new.arms[0]
                    .distance_squared(old.arms[0])
                    .min(new.arms[1].distance_squared(old.arms[1]))
            }
        };
        let heirs = new.iter_mut().filter(|new| new.normal.dot(old.normal) > 0.5);
        if let Some((_, heir)) =
            heirs.map(|new| (distance(new), new)).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            heir.force += old.force;
            heir.friction += old.friction;
        }
    }
}
