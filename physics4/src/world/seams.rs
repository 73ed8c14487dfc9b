//! Lets a body cross seams without a bump: those between the parts of any body, and those between fixed bodies.

use super::{Shapes, State};
use crate::contact::{Footing, Surface};
use crate::solver::Point;
use crate::{BodyKind, Placed};

/// A patch, as the footing of one of its pieces on the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stance {
    footing: Footing,
    pair: u32,
    patch: u32,
    /// Which side of the pair the tile is.
    side: usize,
    covered: bool,
}

impl State {
    /// Mends the contacts of a dynamic body with the fixed bodies in `fixed_pairs`.
    pub(super) fn hide_fixed_seams(&mut self, mover: u32, shapes: Shapes<'_>) {
        for place in 0..self.fixed_pairs.len() {
            let pair = self.fixed_pairs[place];
            self.list_stances(pair, usize::from(self.pairs[pair].bodies[0] == mover));
        }
        self.hide_seams(shapes);
    }

    /// Mends the contacts of a pair at the seams within each of its bodies. Those of a fixed one are left for later.
    #[inline]
    pub(super) fn hide_own_seams(&mut self, pair: u32, shapes: Shapes<'_>) {
        for side in 0..2 {
            let several =
                self.pairs[pair].patches.is_some_and(|first| self.patches.next(first).is_some());
            if several && self.bodies[self.pairs[pair].bodies[side]].kind != BodyKind::Fixed {
                self.list_stances(pair, side);
                self.hide_seams(shapes);
            }
        }
    }

    fn list_stances(&mut self, pair: u32, side: usize) {
        let tile = &self.bodies[self.pairs[pair].bodies[side]];
        for patch in self.patches.iter(self.pairs[pair].patches) {
            let touch = &self.patches.touches[patch as usize];
            let deepest =
                self.patches.points_of(patch).iter().min_by(|a, b| a.gap.total_cmp(&b.gap));
            self.stances.extend(deepest.map(|&Point { normal, arms, gap, .. }| {
                let (normal, point) =
                    (if side == 0 { normal } else { -normal }, tile.center + arms[side]);
                let footing = Footing {
                    normal,
                    point,
                    gap,
                    part: touch.parts[side],
                    slider: touch.pieces[1 - side],
                };
                Stance { footing, pair, patch, side, covered: false }
            }));
        }
    }

    /// Levels those of `stances` that others cover, and empties it.
    fn hide_seams(&mut self, shapes: Shapes<'_>) {
        let mut stances = core::mem::take(&mut self.stances);
        // A plane that is itself a ghost hides nothing, so those are found first.
        for index in 0..stances.len() {
            stances[index].covered =
                stances.iter().any(|cover| self.covers(cover, &stances[index], shapes));
        }
        for stance in stances.iter().filter(|stance| stance.covered) {
            if let Some(cover) =
                stances.iter().find(|cover| !cover.covered && self.covers(cover, stance, shapes))
            {
                self.level(stance, cover, shapes);
            }
        }
        stances.clear();
        self.stances = stances;
    }

    fn tile<'s>(&self, stance: &Stance, shapes: Shapes<'s>) -> Placed<'s> {
        let index = self.pairs[stance.pair].bodies[stance.side];
        Placed::new(shapes(index), self.bodies[index].pose)
    }

    #[inline]
    fn covers(&self, cover: &Stance, stance: &Stance, shapes: Shapes<'_>) -> bool {
        stance.footing.is_under(&cover.footing)
            && stance.footing.is_covered(
                &self.tile(stance, shapes),
                &cover.footing,
                &self.tile(cover, shapes),
            )
    }

    /// Turns a covered patch's points to face as the cover does if they bear on a flat side, and else drops them.
    fn level(&mut self, stance: &Stance, cover: &Stance, shapes: Shapes<'_>) {
        let least_cosine = match stance.footing.slider.surface {
            Surface::Flat => 0.7,
            Surface::Ball => f32::INFINITY,
            Surface::Convex | Surface::Any => 0.9998,
        };
        let (plane, mover) = (cover.footing, self.pairs[stance.pair].bodies[1 - stance.side]);
        if stance.footing.normal.dot(plane.normal) < least_cosine {
            self.patches.remove(&mut self.pairs[stance.pair].patches, stance.patch);
            if self.pairs[stance.pair].patches.is_none() {
                self.set_touching(stance.pair, false);
            }
        } else {
            let top = stance.footing.rise(&self.tile(stance, shapes), &plane);
            for point in self.patches.points.get_mut(self.patches.slab[stance.patch].run) {
                point.normal = if stance.side == 0 { plane.normal } else { -plane.normal };
                point.gap = plane
                    .normal
                    .dot(self.bodies[mover].center - plane.point + point.arms[1 - stance.side])
                    - top;
            }
        }
        // It was judged by its cover, which may be gone by the next step unless they expire together.
        if stance.pair != cover.pair {
            self.set_expiry(stance.pair, f64::NEG_INFINITY);
        }
    }
}
