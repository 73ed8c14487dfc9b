//! The point nearest to the origin that meets a few linear conditions.
//!
//! This one small problem is the inner step of the convex routine, of finding a field's real surface, and of the
//! descent on two fields. It is solved by Goldfarb and Idnani's dual method, a condition at a time, in `f64` because
//! the conditions are often nearly parallel.

use sdf4::Vec4;

/// The squared sine under which a condition's normal lies in the span of the others.
const DEPENDENT: f64 = 1e-20;

/// `normal`·y ≥ `least`.
#[derive(Clone, Copy)]
pub(super) struct Condition<const N: usize, T> {
    normal: [f64; N],
    least: f64,
    /// The solution is the sum of the normals, each times its weight.
    pub(super) weight: f64,
    pub(super) tag: T,
}

/// A vector as so much of each earlier direction, and a rest at right angles to them.
#[derive(Clone, Copy)]
struct Reduced<const N: usize> {
    parts: [f64; N],
    rest: [f64; N],
    /// One over the rest's squared length.
    inverse: f64,
}

/// A solution in `N` dimensions, and the conditions that hold it. The others are forgotten.
#[derive(Clone, Copy)]
pub(super) struct Nearest<const N: usize, T> {
    pub(super) point: [f64; N],
    active: [Condition<N, T>; N],
    /// The active normals after Gram–Schmidt, of which the first `reduced` are up to date.
    basis: [Reduced<N>; N],
    reduced: usize,
    len: usize,
}

impl<const N: usize, T: Copy + Default> Nearest<N, T> {
    pub(super) fn new() -> Self {
        let unused = Condition { normal: [0.0; N], least: 0.0, weight: 0.0, tag: T::default() };
        let basis = [Reduced { parts: [0.0; N], rest: [0.0; N], inverse: 0.0 }; N];
        Self { point: [0.0; N], active: [unused; N], basis, reduced: 0, len: 0 }
    }

    pub(super) fn active(&self) -> &[Condition<N, T>] {
        &self.active[..self.len]
    }

    /// The mean of `value` over the active conditions, by their weights.
    pub(super) fn blend(&self, value: impl Fn(T) -> Vec4) -> Vec4 {
        let total: f64 = self.active().iter().map(|condition| condition.weight).sum();
        self.active().iter().map(|each| value(each.tag) * (each.weight / total) as f32).sum()
    }

    /// Also demands `normal`·y ≥ `least`. False if no point meets them all, which leaves the solution meaningless.
    #[must_use]
    pub(super) fn add(&mut self, normal: [f64; N], least: f64, tag: T) -> bool {
        let mut new = Condition { normal, least, weight: 0.0, tag };
        if dot(normal, self.point) >= least {
            return true;
        }
        // Each round but the last lets one condition go.
        loop {
            for index in self.reduced..self.len {
                self.basis[index] = self.reduce(self.active[index].normal, index);
            }
            let reduced @ Reduced { mut parts, rest, inverse } = self.reduce(normal, self.len);
            // From parts of the basis to parts of the normals themselves.
            for index in (0..self.len).rev() {
                parts = add_scaled(parts, self.basis[index].parts, -parts[index]);
            }
            let movable = self.len < N && inverse * DEPENDENT * dot(normal, normal) < 1.0;
            let full = (new.least - dot(normal, self.point)) * inverse;
            let (mut step, mut leaving) = (if movable { full } else { f64::INFINITY }, None);
            for (index, (old, &part)) in self.active().iter().zip(&parts).enumerate() {
                if part > 0.0 && old.weight < step * part {
                    (step, leaving) = (old.weight / part, Some(index));
                }
            }
            if !step.is_finite() {
                return false;
            }
            if movable {
                self.point = add_scaled(self.point, rest, step);
            }
            new.weight += step;
            for (old, part) in self.active.iter_mut().zip(parts) {
                old.weight -= step * part;
            }
            let Some(index) = leaving else {
                (self.active[self.len], self.basis[self.len]) = (new, reduced);
                self.len += 1;
                self.reduced = self.len;
                return true;
            };
            self.len -= 1;
            (self.active[index], self.reduced) = (self.active[self.len], index);
        }
    }

    /// Solves again with the conditions that `keep` accepts.
    pub(super) fn retain(&mut self, keep: impl Fn(T) -> bool) {
        if !self.active().iter().all(|old| keep(old.tag)) {
            let (before, len) = (self.active, self.len);
            (self.point, self.len, self.reduced) = ([0.0; N], 0, 0);
            for old in before[..len].iter().filter(|old| keep(old.tag)) {
                // They all held together before.
                let _ = self.add(old.normal, old.least, old.tag);
            }
        }
    }

    #[inline]
    fn reduce(&self, mut rest: [f64; N], count: usize) -> Reduced<N> {
        let mut parts = [0.0; N];
        for (part, earlier) in parts.iter_mut().zip(&self.basis[..count]) {
            *part = dot(rest, earlier.rest) * earlier.inverse;
            rest = add_scaled(rest, earlier.rest, -*part);
        }
        Reduced { parts, rest, inverse: 1.0 / dot(rest, rest) }
    }
}

pub(super) fn widen(vector: Vec4) -> [f64; 4] {
    vector.to_array().map(f64::from)
}

/// The first four coordinates.
pub(super) fn narrow<const N: usize>(vector: [f64; N]) -> Vec4 {
    Vec4::from(core::array::from_fn(|i| vector[i] as f32))
}

pub(super) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

pub(super) fn add_scaled<const N: usize>(a: [f64; N], b: [f64; N], scale: f64) -> [f64; N] {
    core::array::from_fn(|i| a[i] + b[i] * scale)
}
