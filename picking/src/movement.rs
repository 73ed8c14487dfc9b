//! Boxes that move among the solids.

use crate::error::{finite, positive};
use crate::solids::extent;
use crate::track::{Track, first_to_cross, narrow};
use crate::{Bounds, Face, InputError, Layout, Solids};
use core::array::from_fn;

/// An axis-aligned box that moves among the solids, such as a player.
///
/// It spans the real numbers from `position - size / 2` to `position + size / 2`: its faces are never rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hitbox<const N: usize> {
    position: [f32; N],
    size: [f32; N],
}

/// Where a box stopped. See [`Layout::sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep<T, const N: usize> {
    /// The box's new center.
    pub position: [f32; N],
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
pub struct Slide<const N: usize> {
    /// The box's new center.
    pub position: [f32; N],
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

    /// The center.
    pub fn position(self) -> [f32; N] {
        self.position
    }

    /// The whole edge lengths.
    pub fn size(self) -> [f32; N] {
        self.size
    }
}

impl<const N: usize> Layout<N> {
    /// Whether `hitbox` shares any volume with a solid cell, decided exactly. Touching is not overlapping.
    pub fn overlaps<S: Solids<N> + ?Sized>(self, hitbox: Hitbox<N>, solids: &S) -> bool {
        let travel = Travel::new(self, hitbox, [0.0; N]);
        travel.cells(travel.start, solids).cells().any(|cell| solids.get(cell).is_some())
    }

    /// Moves `hitbox` by `motion`, or until it would first overlap a solid. A motion that is not finite is refused.
    ///
    /// The contact is found exactly, at any speed, and the position is rounded so that it does not overlap.
    /// A box that only comes to touch a solid, or slides along one, is not stopped.
    ///
    /// A box that starts overlapping is told so, and can walk out: a solid does not block it where the box's whole
    /// length behind that solid is in solids already. So a box sunk in the floor can walk and jump, but not fall through.
    ///
    /// The work grows with the number of cells that the box passes through within the grid's bounds.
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
    pub fn sweep<S: Solids<N> + ?Sized>(
        self,
        hitbox: Hitbox<N>,
        motion: impl Into<[f32; N]>,
        solids: &S,
    ) -> Result<Sweep<S::Value, N>, InputError> {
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
    pub fn move_and_slide<S: Solids<N> + ?Sized>(
        self,
        mut hitbox: Hitbox<N>,
        motion: impl Into<[f32; N]>,
        solids: &S,
    ) -> Result<Slide<N>, InputError> {
        let mut motion = finite(motion.into(), InputError::Motion)?;
        let started_overlapping = self.overlaps(hitbox, solids);
        let goal: [f64; N] = from_fn(|i| f64::from(hitbox.position[i]) + f64::from(motion[i]));
        let (mut blocked, mut overlapping) = ([None; N], started_overlapping);
        // Each contact stops one axis for good.
        while motion != [0.0; N] {
            let contact;
            (hitbox.position, contact) = self.advance(hitbox, motion, solids, overlapping);
            let Some(Contact { face, .. }) = contact else { break };
            blocked[face.axis()] = Some(face);
            overlapping = overlapping && self.overlaps(hitbox, solids);
            motion = from_fn(|i| {
                let rest = narrow(goal[i] - f64::from(hitbox.position[i]));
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

    fn advance<S: Solids<N> + ?Sized>(
        self,
        hitbox: Hitbox<N>,
        motion: [f32; N],
        solids: &S,
        overlapping: bool,
    ) -> ([f32; N], Option<Contact<S::Value, N>>) {
        let travel = Travel::new(self, hitbox, motion);
        let (span, contact) = travel.first_contact(solids);
        let t = contact.as_ref().map_or(1.0, |contact| contact.t);
        let (mut position, fits) =
            travel.round(t, span, contact.as_ref().map(|contact| contact.face.axis()));
        // A box as wide as a whole number of cells may have no f32 position within the cells known to be free.
        // It then reaches back into one that it had left, and if that is solid it stops earlier on its path.
        let is_free = |position| !self.overlaps(Hitbox { position, ..hitbox }, solids);
        if !(fits || overlapping || is_free(position)) {
            let mut earlier = (1..=24).rev().map(|k| travel.position_at(t - t / f64::from(1 << k)));
            position = earlier.find(|&position| is_free(position)).unwrap_or(hitbox.position);
        }
        (position, contact)
    }
}

/// The mirrored cells that a box covers at one moment.
#[derive(Clone, Copy)]
struct Span<const N: usize> {
    rear: [i64; N],
    front: [i64; N],
}

/// A moving box: the tracks of its faces, mirrored so that the front is the higher one.
struct Travel<const N: usize> {
    rear: [Track; N],
    front: [Track; N],
    start: Span<N>,
}

impl<const N: usize> Travel<N> {
    fn new(layout: Layout<N>, hitbox: Hitbox<N>, motion: [f32; N]) -> Self {
        let center = layout.tracks(hitbox.position, motion, [0.0; N]);
        let faces = |side: f64| from_fn(|i| center[i].shifted(side * f64::from(hitbox.size[i])));
        let (rear, front): ([Track; N], [Track; N]) = (faces(-0.5), faces(0.5));
        // A face on a plane only touches the cell outside it.
        let start = Span {
            rear: rear.map(|track| track.first_cell(true)),
            front: front.map(|track| track.first_cell(false)),
        };
        Self { rear, front, start }
    }

    /// The caller's cells in `span` that are within the grid's bounds.
    fn cells(&self, span: Span<N>, solids: &(impl Solids<N> + ?Sized)) -> Bounds<N> {
        let shrink = |cell: i64| cell.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let spans: [_; N] =
            from_fn(|i| self.front[i].mirror_span(shrink(span.rear[i]), shrink(span.front[i])));
        Bounds { min: spans.map(|span| span.0), max: spans.map(|span| span.1) }.clip(extent(solids))
    }

    /// The first contact, if any, and the cells covered just before it or at the end.
    fn first_contact<S: Solids<N> + ?Sized>(
        &self,
        solids: &S,
    ) -> (Span<N>, Option<Contact<S::Value, N>>) {
        let end = Span {
            rear: self.rear.map(|track| track.cell_at_one(true)),
            front: self.front.map(|track| track.cell_at_one(false)),
        };
        // On each axis, the front enters the layers `next..=last` of the grid.
        let bounds = extent(solids);
        let layers: [_; N] = from_fn(|i| self.front[i].mirror_span(bounds.min[i], bounds.max[i]));
        let mut next: [i64; N] = from_fn(|i| (self.start.front[i] + 1).max(layers[i].0.into()));
        let last: [i64; N] = from_fn(|i| end.front[i].min(layers[i].1.into()));
        while let Some(axis) =
            first_to_cross(&self.front, &next, (0..N).filter(|&i| next[i] <= last[i]))
        {
            let (track, layer) = (&self.front[axis], next[axis]);
            let span = Span {
                rear: from_fn(|i| self.rear[i].cell_when(track, layer, true)),
                front: from_fn(|i| {
                    self.front[i].cell_when(track, layer, i < axis && self.front[i].moves())
                }),
            };
            let mut entered = span;
            (entered.rear[axis], entered.front[axis]) = (layer, layer);
            let contact = self.cells(entered, solids).cells().find_map(|cell| {
                let value = solids.get(cell)?;
                let is_solid = |behind: i64| {
                    let mut cell = cell;
                    cell[axis] = track.mirror(behind as i32);
                    behind >= layers[axis].0.into() && solids.get(cell).is_some()
                };
                let buried = (span.rear[axis]..layer).rev().all(is_solid);
                (!buried).then(|| Contact {
                    cell,
                    value,
                    face: Face::against(axis, track),
                    t: track.time(layer).min(1.0),
                })
            });
            if contact.is_some() {
                return (span, contact);
            }
            next[axis] += 1;
        }
        (end, None)
    }

    /// The nearest `f32`s to the position at `t`.
    fn position_at(&self, t: f64) -> [f32; N] {
        self.front.map(|track| track.unmirror(narrow(track.coordinate_at(t))))
    }

    /// The position at `t`, rounded to keep the box within `span` and flush on the `blocked` axis, and whether
    /// that was possible. If not, it is the rear that sticks out.
    fn round(&self, t: f64, span: Span<N>, blocked: Option<usize>) -> ([f32; N], bool) {
        let mut fits = true;
        let position = from_fn(|i| {
            let (rear, front) = (&self.rear[i], &self.front[i]);
            // Spans are cut off past the last i32, where there is nothing to keep clear of.
            let real = |cell: i64| i32::try_from(cell).is_ok();
            let mut x = narrow(front.coordinate_at(t));
            if blocked == Some(i) {
                x = front.round_plane(span.front[i] + 1, -1.0);
            } else if front.moves() {
                x = if real(span.rear[i]) { rear.not_before(span.rear[i], x) } else { x };
                x = if real(span.front[i]) { front.not_past(span.front[i] + 1, x) } else { x };
            }
            fits &= rear.not_before(span.rear[i], x) == x;
            front.unmirror(x)
        });
        (position, fits)
    }
}
