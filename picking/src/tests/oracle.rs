//! The contract of `cast` and `pick` in exact rationals, sharing no code with them.
//!
//! It walks no path: it asks of each solid cell on its own when the ray is in it. The fuzzer uses this file too.

use super::{Case, Face, Hit, HitKind};
use core::cmp::Ordering;
use num_bigint::BigInt;
use std::vec::Vec;

/// A fraction with a positive denominator.
#[derive(Clone, Debug)]
pub(crate) struct Ratio(BigInt, BigInt);

impl Ratio {
    pub(crate) fn of(x: impl Into<f64>) -> Self {
        let x = x.into();
        assert!(x.is_finite(), "{x} is not finite");
        let (exponent, fraction) =
            ((x.to_bits() >> 52 & 0x7ff) as i32, x.to_bits() & ((1 << 52) - 1));
        if x == 0.0 {
            return Self(0.into(), 1.into());
        }
        let digits = fraction | u64::from(exponent > 0) << 52;
        let power = exponent.max(1) - 1075 + digits.trailing_zeros() as i32;
        let digits = BigInt::from(digits >> digits.trailing_zeros()) * if x < 0.0 { -1 } else { 1 };
        Self(digits << power.max(0), BigInt::from(1) << (-power).max(0))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self(&self.0 * &other.1 + &other.0 * &self.1, &self.1 * &other.1)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.plus(&Self(-&other.0, other.1.clone()))
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0, &self.1 * &other.1)
    }

    pub(crate) fn over(&self, other: &Self) -> Self {
        let sign = if other.0 < BigInt::ZERO { -1 } else { 1 };
        Self(&self.0 * &other.1 * sign, &self.1 * &other.0 * sign)
    }

    /// Whether `x` is from `self` to `high`, give or take a few roundings.
    pub(crate) fn brackets(&self, high: &Self, x: f64) -> bool {
        *self <= Self::of(x * (1.0 + 1e-15)) && Self::of(x * (1.0 - 1e-15)) <= *high
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.0 * &other.1).cmp(&(&other.0 * &self.1))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ratio {}

/// A t and the axis of the plane crossed then. Its order is the order of crossings.
pub(crate) type Crossing = (Ratio, usize);

/// A cell, and the crossing that enters it: `None` if the ray starts there.
pub(crate) type Entry<const N: usize> = (Option<Crossing>, [i32; N]);

pub(crate) struct Oracle<'a, const N: usize> {
    case: &'a Case<N>,
    pub(crate) origin: [Ratio; N],
    pub(crate) direction: [Ratio; N],
}

impl<'a, const N: usize> Oracle<'a, N> {
    pub(crate) fn new(case: &'a Case<N>) -> Self {
        Self { case, origin: case.origin.map(Ratio::of), direction: case.direction.map(Ratio::of) }
    }

    pub(crate) fn plane(&self, axis: usize, k: f64) -> Ratio {
        Ratio::of(self.case.offset[axis]).plus(&Ratio::of(k).times(&Ratio::of(self.case.size)))
    }

    /// The last entry and the first exit, over all axes, of `cell` grown by `margin[axis]` on each side.
    /// Entries at or before t = 0 do not count. `None` if an axis without motion rules the cell out.
    pub(crate) fn passage(
        &self,
        cell: [i32; N],
        margin: &[Ratio; N],
    ) -> Option<(Option<Crossing>, Crossing)> {
        let zero = Ratio::of(0);
        let (mut entry, mut exits) = (None, Vec::new());
        for (axis, k) in cell.into_iter().map(f64::from).enumerate() {
            let low = self.plane(axis, k).minus(&margin[axis]).minus(&self.origin[axis]);
            let high = self.plane(axis, k + 1.0).plus(&margin[axis]).minus(&self.origin[axis]);
            if self.direction[axis] != zero {
                let (a, b) = (low.over(&self.direction[axis]), high.over(&self.direction[axis]));
                let (near, far) = if a < b { (a, b) } else { (b, a) };
                entry = entry.max((near > zero).then_some((near, axis)));
                exits.push((far, axis));
            } else if low > zero || high <= zero {
                return None;
            }
        }
        Some((entry, exits.into_iter().min()?))
    }

    /// The solid cells on the ray's path, in order.
    pub(crate) fn path(&self) -> Vec<Entry<N>> {
        let margin = [0; N].map(Ratio::of);
        let visit = |&cell: &[i32; N]| {
            let (entry, exit) = self.passage(cell, &margin)?;
            (exit.0 > Ratio::of(0) && entry.as_ref().is_none_or(|entry| *entry < exit))
                .then_some((entry, cell))
        };
        let mut path: Vec<_> = self.case.cells.iter().filter_map(visit).collect();
        path.sort();
        path
    }

    /// Panics unless `hit` is the answer of `cast`.
    pub(crate) fn assert_cast<T>(&self, hit: Option<&Hit<T, N>>) {
        let expected = self.path().into_iter().next();
        assert_eq!(
            hit.map(|hit| hit.cell),
            expected.as_ref().map(|entry| entry.1),
            "{:?}",
            self.case
        );
        let (Some(hit), Some((entry, _))) = (hit, expected) else { return };
        let Some((t, axis)) = entry else {
            return assert_eq!(
                (hit.kind, hit.t, hit.point),
                (HitKind::Inside, 0.0, self.case.origin)
            );
        };
        assert!(
            matches!(hit.kind, HitKind::Entered(face) if self.opposes(face, axis)),
            "{:?}",
            self.case
        );
        assert!(t.brackets(&t, hit.t), "t is {} in {:?}", hit.t, self.case);
        self.assert_point(hit, &t, 1e-6);
    }

    pub(crate) fn opposes(&self, face: Face<N>, axis: usize) -> bool {
        face.normal()[axis] == if self.direction[axis] > Ratio::of(0) { -1 } else { 1 }
    }

    /// The point is within `slack` cells and two roundings of the ray at `t`, and inside no solid.
    /// That of a cast is in or on the cell before the hit.
    fn assert_point<T>(&self, hit: &Hit<T, N>, t: &Ratio, slack: f64) {
        // Where a cell spans only a few f32s, there may be none in it.
        let step =
            |x: f32| f64::from(x.abs().next_up().min(f32::MAX)) - f64::from(x.abs().next_down());
        if hit.point.iter().any(|&x| x.abs() == f32::MAX || step(x) > f64::from(self.case.size)) {
            return;
        }
        let point = hit.point.map(Ratio::of);
        for (i, x) in point.iter().enumerate() {
            let exact = self.origin[i].plus(&t.times(&self.direction[i]));
            let slack = Ratio::of(step(hit.point[i]) + slack * f64::from(self.case.size));
            assert!(
                exact.minus(&slack) <= *x && *x <= exact.plus(&slack),
                "{:?} in {:?}",
                hit.point,
                self.case
            );
        }
        if let (HitKind::Entered(_), Some(before)) = (hit.kind, hit.adjacent()) {
            let before = before.map(f64::from);
            let holds = |i| {
                self.plane(i, before[i]) <= point[i] && point[i] <= self.plane(i, before[i] + 1.0)
            };
            assert!((0..N).all(holds), "{:?} is not in {before:?} in {:?}", hit.point, self.case);
        }
        for cell in self.case.cells.iter().map(|cell| cell.map(f64::from)) {
            let inside = (0..N).all(|i| {
                self.plane(i, cell[i]) < point[i] && point[i] < self.plane(i, cell[i] + 1.0)
            });
            assert!(!inside, "{:?} is in {cell:?} in {:?}", hit.point, self.case);
        }
    }

    /// When the ray is in each solid grown by `tolerance`, in order.
    fn touches(&self, tolerance: f64) -> Vec<(Ratio, Ratio, [i32; N])> {
        let margin = [tolerance; N].map(|x| Ratio::of(x).times(&Ratio::of(self.case.size)));
        let touch = |&cell: &[i32; N]| {
            let (entry, (end, _)) = self.passage(cell, &margin)?;
            let begin = entry.map_or(Ratio::of(0), |entry| entry.0);
            (begin <= end).then_some((begin, end, cell))
        };
        let mut touches: Vec<_> = self.case.cells.iter().filter_map(touch).collect();
        touches.sort();
        touches
    }

    /// Where the stretch begins that `pick` grazes, or `None` if it answers as `cast` does.
    fn graze(&self, tolerance: f64, cast: Option<&Ratio>) -> Option<Ratio> {
        let mut stretches: Vec<(Ratio, Ratio)> = Vec::new();
        for (begin, end, _) in self.touches(tolerance) {
            match stretches.last_mut() {
                Some(last) if begin <= last.1 => last.1 = end.max(last.1.clone()),
                _ => stretches.push((begin, end)),
            }
        }
        let mut before_cast =
            stretches.into_iter().take_while(|(_, end)| cast.is_none_or(|t| end < t));
        before_cast.find(|(begin, _)| *begin > Ratio::of(0)).map(|(begin, _)| begin)
    }

    /// Panics unless `hit` is the answer of `pick` at about that tolerance. `cast` has been checked.
    pub(crate) fn assert_pick<T: PartialEq>(
        &self,
        tolerance: f32,
        hit: Option<&Hit<T, N>>,
        cast: Option<&Hit<T, N>>,
    ) {
        let cast_t = self
            .path()
            .into_iter()
            .next()
            .map(|(entry, _)| entry.map_or(Ratio::of(0), |entry| entry.0));
        let [narrow, middle, wide] = [0.99, 1.0, 1.01].map(|scale| f64::from(tolerance) * scale);
        let grazes = || {
            [middle, narrow, wide]
                .into_iter()
                .map(|tolerance| self.graze(tolerance, cast_t.as_ref()))
        };
        let Some((hit, HitKind::Grazed(face))) =
            hit.map(|hit| (hit, hit.kind)).filter(|(hit, _)| Some(*hit) != cast)
        else {
            assert!(hit == cast, "neither a graze nor the cast in {:?}", self.case);
            return assert!(
                grazes().any(|graze| graze.is_none()),
                "no graze at {tolerance} in {:?}",
                self.case
            );
        };
        assert!(self.case.cells.contains(&hit.cell), "{:?} is empty in {:?}", hit.cell, self.case);
        assert!(
            hit.adjacent().is_some_and(|cell| !self.case.cells.contains(&cell)),
            "{:?}",
            self.case
        );
        assert!(self.opposes(face, face.axis()), "{:?}", self.case);

        // The ray reaches the grown face between these times, within the grown cell, and a stretch begins then.
        let (axis, sign) = (face.axis(), f64::from(face.normal()[face.axis()]));
        let plane =
            self.plane(axis, f64::from(hit.cell[axis]) + sign.max(0.0)).minus(&self.origin[axis]);
        let [early, late] = [wide, narrow].map(|tolerance| {
            let margin = Ratio::of(sign * tolerance).times(&Ratio::of(self.case.size));
            plane.plus(&margin).over(&self.direction[axis])
        });
        assert!(early.brackets(&late, hit.t), "t is {} at {tolerance} in {:?}", hit.t, self.case);
        let touch = self.touches(wide).into_iter().find(|touch| touch.2 == hit.cell);
        assert!(
            touch.is_some_and(|(begin, end, _)| begin <= late && early <= end),
            "{:?}",
            self.case
        );
        let begin = grazes().flatten().find(|begin| early <= *begin && *begin <= late);
        let Some(begin) = begin else {
            panic!("a false graze of {:?} at {tolerance} in {:?}", hit.cell, self.case)
        };
        if Some(&begin) == grazes().next().flatten().as_ref() && begin.brackets(&begin, hit.t) {
            self.assert_point(hit, &begin, middle);
        }
    }
}
