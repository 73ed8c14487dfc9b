//! Boxes that move among the solids.

use crate::coordinate::Rounding;
use crate::error::{finite, positive};
use crate::track::narrow;
use crate::travel::Travel;
use crate::{Coordinate, Face, InputError, Layout, Solids, Whole};
use core::array::from_fn;

/// An axis-aligned box that moves among the solids, such as a player.
///
/// It spans the real numbers from `position - size / 2` to `position + size / 2`: its faces are never rounded.
/// Its position is made of `f32`s, or for a large world of [`f64`s](Self::precise).
/// It goes by all of a grid's [obstacles](Solids::obstacle), whether or not they are in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hitbox<const N: usize, P = f32> {
    position: [P; N],
    size: [f32; N],
}

/// Where a box stopped. See [`Layout::sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep<T, const N: usize, P = f32> {
    /// The box's new center.
    pub position: [P; N],
    /// What stopped it, or `None` if it went the whole way.
    pub contact: Option<Contact<T, N>>,
    /// Whether it overlapped a solid before it moved.
    pub started_overlapping: bool,
}

/// A solid cell that stopped a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<T, const N: usize> {
    /// The solid cell. If several were met at once, the one with the least w, then z, then y, then x.
    pub cell: [i32; N],
    /// What the grid holds there.
    pub value: T,
    /// The face of the cell that the box ran into. Its normal opposes the motion.
    pub face: Face<N>,
    /// The part of the motion that was made, from 0 to 1.
    pub t: f64,
}

/// Where a box ended after sliding. See [`Layout::move_and_slide`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide<const N: usize, P = f32> {
    /// The box's new center.
    pub position: [P; N],
    /// For each axis, the solid's face that blocked it, if any. On the ground, `blocked[1]` is the face `+y`.
    pub blocked: [Option<Face<N>>; N],
    /// Whether it overlapped a solid before it moved.
    pub started_overlapping: bool,
}

impl<const N: usize> Hitbox<N> {
    /// A box centered on `position`, with whole edge lengths `size`. All must be finite, and the sizes positive.
    pub fn new(
        position: impl Into<[f32; N]>,
        size: impl Into<[f32; N]>,
    ) -> Result<Self, InputError> {
        let (position, size) = (finite(position.into(), InputError::Position)?, size.into());
        size.into_iter().try_for_each(|side| positive(side).map(drop))?;
        Ok(Self { position, size })
    }
}

impl<const N: usize> Hitbox<N, f64> {
    /// Like [`new`](Hitbox::new), with a position that is as fine anywhere in a grid as an `f32` is within one cell.
    /// A million cells out, `f32`s are 1/16 of a cell apart, and a slow walker would not move at all.
    ///
    /// The position must be within the range of `f32`. Below 10⁻¹⁰⁰ it counts as zero.
    ///
    /// ```
    /// use picking::{Hitbox, Layout};
    ///
    /// let ground = |[_, y]: [i32; 2]| (y < 0).then_some(());
    /// let player = Hitbox::precise([16e6, 1.0], [0.5, 2.0])?;
    /// let slide = Layout::UNIT.move_and_slide(player, [1.0 / 1024.0, -0.1], &ground)?;
    /// assert_eq!(slide.position, [16e6 + 1.0 / 1024.0, 1.0]);
    /// # Ok::<(), picking::InputError>(())
    /// ```
    pub fn precise(
        position: impl Into<[f64; N]>,
        size: impl Into<[f32; N]>,
    ) -> Result<Self, InputError> {
        let position = position.into();
        let Hitbox { size, .. } = Hitbox::new(position.map(|x| x as f32), size)?;
        Ok(Self { position: position.map(f64::nearest), size })
    }
}

impl<const N: usize, P: Coordinate> Hitbox<N, P> {
    pub(crate) fn moved_to(self, position: [P; N]) -> Self {
        Self { position, ..self }
    }

    /// The center.
    pub fn position(self) -> [P; N] {
        self.position
    }

    /// The whole edge lengths.
    pub fn size(self) -> [f32; N] {
        self.size
    }
}

impl<const N: usize> Layout<N> {
    /// Whether `hitbox` shares any volume with a solid cell, decided exactly. Touching is not overlapping.
    pub fn overlaps<S: Solids<N> + ?Sized>(
        self,
        hitbox: Hitbox<N, impl Coordinate>,
        solids: &S,
    ) -> bool {
        Travel::new(self, hitbox, [0.0; N]).overlaps(&Whole(solids))
    }

    /// Moves `hitbox` by `motion`, or until it would first overlap a solid. A motion that is not finite is refused.
    ///
    /// The contact is found exactly, at any speed, and the position is rounded so that it does not overlap.
    /// A box that only comes to touch a solid, or slides along one, is not stopped.
    ///
    /// A box that starts overlapping is told so, and can walk out: a solid does not block it where the box's whole
    /// length behind that solid is in solids already. So a box sunk in the floor can walk and jump, but not fall through.
    ///
    /// The work grows with the number of cells that the box passes through, outside the grid's empty regions.
    ///
    /// ```
    /// use picking::{Hitbox, Layout};
    ///
    /// let wall = |[x, _]: [i32; 2]| (x == 5).then_some("brick");
    /// let sweep = Layout::UNIT.sweep(Hitbox::new([0.5, 0.0], [1.0, 2.0])?, [1000.0, 0.0], &wall)?;
    /// assert_eq!(sweep.position, [4.5, 0.0]);
    /// assert_eq!(sweep.contact.unwrap().face.normal(), [-1, 0]);
    /// # Ok::<(), picking::InputError>(())
    /// ```
    pub fn sweep<S: Solids<N> + ?Sized, P: Coordinate>(
        self,
        hitbox: Hitbox<N, P>,
        motion: impl Into<[f32; N]>,
        solids: &S,
    ) -> Result<Sweep<S::Value, N, P>, InputError> {
        let motion = finite(motion.into(), InputError::Motion)?;
        let started_overlapping = self.overlaps(hitbox, solids);
        let (position, contact) = self.advance(hitbox, motion, solids, started_overlapping);
        Ok(Sweep { position, contact, started_overlapping })
    }

    /// [Sweeps](Self::sweep) `hitbox`, and after each contact goes on with what is left of the motion along the other axes.
    ///
    /// It never catches on the seam between two cells of a floor or a wall.
    ///
    /// ```
    /// use picking::{Hitbox, Layout};
    ///
    /// let ground = |[_, y, _]: [i32; 3]| (y < 0).then_some(());
    /// let player = Hitbox::new([0.0, 1.5, 0.0], [0.5, 2.0, 0.5])?;
    /// let slide = Layout::UNIT.move_and_slide(player, [3.0, -1.0, 0.0], &ground)?;
    /// assert_eq!(slide.position, [3.0, 1.0, 0.0]);
    /// assert_eq!(slide.blocked[1].unwrap().normal(), [0, 1, 0]);
    /// # Ok::<(), picking::InputError>(())
    /// ```
    pub fn move_and_slide<S: Solids<N> + ?Sized, P: Coordinate>(
        self,
        mut hitbox: Hitbox<N, P>,
        motion: impl Into<[f32; N]>,
        solids: &S,
    ) -> Result<Slide<N, P>, InputError> {
        let mut motion = finite(motion.into(), InputError::Motion)?;
        let started_overlapping = self.overlaps(hitbox, solids);
        let goal: [f64; N] = from_fn(|i| hitbox.position[i].into() + f64::from(motion[i]));
        let (mut blocked, mut overlapping) = ([None; N], started_overlapping);
        // Each contact stops one axis for good.
        while motion != [0.0; N] {
            let contact;
            (hitbox.position, contact) = self.advance(hitbox, motion, solids, overlapping);
            let Some(Contact { face, .. }) = contact else { break };
            blocked[face.axis()] = Some(face);
            overlapping = overlapping && self.overlaps(hitbox, solids);
            motion = from_fn(|i| {
                let rest = narrow(goal[i] - hitbox.position[i].into());
                // Rounding may have carried the box a hair past its goal, and it must not turn back.
                if blocked[i].is_none() && f64::from(rest) * f64::from(motion[i]) > 0.0 {
                    rest
                } else {
                    0.0
                }
            });
        }
        Ok(Slide { position: hitbox.position, blocked, started_overlapping })
    }

    pub(crate) fn advance<S: Solids<N> + ?Sized, P: Coordinate>(
        self,
        hitbox: Hitbox<N, P>,
        motion: [f32; N],
        solids: &S,
        overlapping: bool,
    ) -> ([P; N], Option<Contact<S::Value, N>>) {
        let travel = Travel::new(self, hitbox, motion);
        let (span, contact) = travel.first_contact(&Whole(solids));
        let t = contact.as_ref().map_or(1.0, |contact| contact.t);
        let (mut position, fits) =
            travel.round(t, span, contact.as_ref().map(|contact| contact.face.axis()));
        // A box as wide as a whole number of cells may have no position within the cells known to be free.
        // It then reaches back into one that it had left, and if that is solid it stops earlier on its path.
        let is_free = |position| !self.overlaps(hitbox.moved_to(position), solids);
        if !(fits || overlapping || is_free(position)) {
            let mut earlier = (1..=24).rev().map(|k| travel.position_at(t - t / f64::from(1 << k)));
            position = earlier.find(|&position| is_free(position)).unwrap_or(hitbox.position);
        }
        (position, contact)
    }
}
