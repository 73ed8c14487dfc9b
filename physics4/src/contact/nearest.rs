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

/// A solution in `N` dimensions, and the conditions that hold it. The others are forgotten.
#[derive(Clone, Copy)]
pub(super) struct Nearest<const N: usize, T> {
    pub(super) point: [f64; N],
    active: [Condition<N, T>; N],
    len: usize,
}

impl<const N: usize, T: Copy + Default> Nearest<N, T> {
    pub(super) fn new() -> Self {
        let unused = Condition { normal: [0.0; N], least: 0.0, weight: 0.0, tag: T::default() };
        Self { point: [0.0; N], active: [unused; N], len: 0 }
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
            let (parts, free) = self.split(normal);
            let squared = dot(free, free);
            let movable = self.len < N && squared > DEPENDENT * dot(normal, normal);
            let full = (new.least - dot(normal, self.point)) / squared;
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
                self.point = add_scaled(self.point, free, step);
            }
            new.weight += step;
            for (old, part) in self.active.iter_mut().zip(parts) {
                old.weight -= step * part;
            }
            let Some(index) = leaving else {
                self.active[self.len] = new;
                self.len += 1;
                return true;
            };
            self.len -= 1;
            self.active[index] = self.active[self.len];
        }
    }

    /// Solves again with the conditions that `keep` accepts.
    pub(super) fn retain(&mut self, keep: impl Fn(T) -> bool) {
        if !self.active().iter().all(|old| keep(old.tag)) {
            let before = core::mem::replace(self, Self::new());
            for old in before.active().iter().filter(|old| keep(old.tag)) {
                // They all held together before.
                let _ = self.add(old.normal, old.least, old.tag);
            }
        }
    }

    /// `vector` as so much of each active normal, and a rest at right angles to them, by Gram–Schmidt.
    fn split(&self, vector: [f64; N]) -> ([f64; N], [f64; N]) {
        let mut basis = [([0.0; N], 0.0); N];
        let mut mix = [[0.0; N]; N];
        let reduce = |mut rest: [f64; N], basis: &[([f64; N], f64)]| {
            let mut parts = [0.0; N];
            for (part, &(direction, inverse)) in parts.iter_mut().zip(basis) {
                *part = dot(rest, direction) * inverse;
                rest = add_scaled(rest, direction, -*part);
            }
            (parts, rest)
        };
        for (index, condition) in self.active().iter().enumerate() {
            let (parts, rest) = reduce(condition.normal, &basis[..index]);
            (mix[index], basis[index]) = (parts, (rest, 1.0 / dot(rest, rest)));
        }
        let (mut parts, rest) = reduce(vector, &basis[..self.len]);
        for index in (0..self.len).rev() {
            parts = add_scaled(parts, mix[index], -parts[index]);
        }
        (parts, rest)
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
