//! Integrates the solid of a bare field, however little of its box it fills.
//!
//! The box is halved again and again. The field proves most cells empty or full, so the work gathers at the surface,
//! and Russian roulette keeps the number of cells there bounded. Each of the last is measured exactly along a few random
//! lines. That is unbiased, so passes are repeated until their standard error is small.
//!
//! All sixteen orthants draw the same numbers, mirrored. So a symmetric shape's centroid is its center: no die is loaded.

use super::Integrals;
use crate::precise::DVec4;
use crate::{Aabb, Vec4};

/// The most halvings: 18 along each axis, beyond which `f32` blurs the cells.
const MAX_DEPTH: usize = 72;

/// About how many cells of the last depth one pass measures.
const CELLS: f32 = 8192.0;

/// Cells are small enough once a line finds the solid in this share of them.
const FOUND: f32 = 0.04;

/// The standard error to reach, as a share of the volume and of its second moment. 1% is five times this.
const ERROR: f64 = 0.002;

/// The fewest passes that tell a standard error, and the most that are taken.
const PASSES: [u32; 2] = [6, 2000];

/// The shortest stride along a line, as a share of its length.
const MIN_STRIDE: f32 = 1.0 / 512.0;

/// What the integral is for, which says how large an error matters.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// It is to be added to at least this volume.
    Solid { beside: f64 },
    /// It is to be taken from `whole`, and the rest added likewise.
    Hollows { whole: f64, beside: f64 },
}

impl Goal {
    /// The volume that errors are shares of, if the integral is `volume`.
    ///
    /// Over many solids that are each added to those before, the squares of this sum to less than that of the total.
    fn scale(self, volume: f64) -> f64 {
        match self {
            Self::Solid { beside } => libm::sqrt((volume + ERROR * beside) * (volume + beside)),
            Self::Hollows { whole, beside } => {
                Self::Solid { beside }.scale((whole - volume).max(0.5 * whole))
            }
        }
    }
}

pub(super) struct Sampler<'a> {
    field: &'a dyn Fn(Vec4) -> f32,
    center: Vec4,
    /// Half the size of a cell at each depth. That of a 3D object is zero along w.
    halves: [Vec4; MAX_DEPTH + 1],
    /// The chance that a cell at each depth is followed.
    survival: [f32; MAX_DEPTH + 1],
    depth: usize,
    goal: Goal,
    rough_volume: f64,
}

#[derive(Default)]
struct Pass {
    integrals: Integrals,
    /// How many cells were measured by a line, and in how many it found something.
    cells: f32,
    found: f32,
    /// The volume that those cells stand for.
    doubtful: f64,
    seed: u64,
}

impl<'a> Sampler<'a> {
    /// Finds how deep to go, by trial passes. `bounds` is flat along w for a 3D object.
    pub(super) fn new(field: &'a dyn Fn(Vec4) -> f32, bounds: Aabb, goal: Goal) -> Self {
        let mut halves = [bounds.half_size() * 0.5; MAX_DEPTH + 1];
        for depth in 1..=MAX_DEPTH {
            let (half, longest) = (halves[depth - 1], halves[depth - 1].max_position());
            halves[depth] = half - half * Vec4::AXES[longest] * 0.5;
        }
        let survival = [1.0; MAX_DEPTH + 1];
        let mut sampler = Self {
            field,
            center: bounds.center(),
            halves,
            survival,
            depth: 4,
            goal,
            rough_volume: 0.0,
        };
        while bounds.size().is_finite() {
            let pass = sampler.pass(0);
            sampler.rough_volume = pass.integrals.volume;
            let (volume, scale) = (pass.integrals.volume, goal.scale(pass.integrals.volume));
            // Where little is asked, fewer cells will do.
            let cells =
                CELLS * if volume < scale { ((volume / scale) as f32).max(0.125) } else { 1.0 };
            let crowded = pass.cells > 0.5 * cells;
            let mostly_hollow = matches!(goal, Goal::Hollows { whole, .. } if pass.found > 256.0 && volume > 0.7 * whole);
            if crowded && pass.found > FOUND * pass.cells
                || mostly_hollow
                || pass.doubtful <= 4.0 * ERROR * scale
                || sampler.depth == MAX_DEPTH
            {
                break;
            }
            // Each halving at most doubles the cells.
            let steps = if crowded { 2 } else { 2 + usize::from(pass.cells < cells / 16.0) * 2 };
            let end = (sampler.depth + steps).min(MAX_DEPTH);
            sampler.survival[sampler.depth + 1..=end]
                .fill(libm::sqrtf(0.5 * cells / pass.cells).min(1.0));
            sampler.depth = end;
        }
        sampler
    }

    /// The volume, to some percent.
    pub(super) fn rough_volume(&self) -> f64 {
        self.rough_volume
    }

    /// The integrals about the center of the bounds.
    pub(super) fn integrate(&self) -> Integrals {
        let (mut sum, mut squares, mut count) = (Integrals::default(), [0.0; 2], 0.0);
        for seed in (1..=PASSES[1]).take_while(|_| self.halves[0].is_finite()) {
            let integrals = self.pass(seed).integrals;
            let measures = |integrals: Integrals| [integrals.volume, integrals.polar()];
            (sum, count) = (sum + integrals, f64::from(seed));
            squares = [0, 1].map(|i| squares[i] + measures(integrals)[i] * measures(integrals)[i]);
            let mean = measures(sum * count.recip());
            let matter = self.goal.scale(mean[0]) / mean[0];
            let settled = |i: usize| {
                let allowed = ERROR * mean[i] * matter;
                mean[i] == 0.0
                    || squares[i] / count - mean[i] * mean[i] <= allowed * allowed * (count - 1.0)
            };
            if seed >= PASSES[0] && settled(0) && settled(1) {
                break;
            }
        }
        sum * count.recip()
    }

    fn pass(&self, seed: u32) -> Pass {
        let mut pass = Pass { seed: scramble(seed.into()), ..Pass::default() };
        let orthants = Aabb::from_center(Vec4::ZERO, Vec4::ONE).corners();
        for signs in orthants.filter(|signs| signs.w > 0.0 || self.halves[0].w > 0.0) {
            self.descend(&mut pass, signs, self.halves[0], 0, 1.0, scramble(!u64::from(seed)));
        }
        pass
    }

    /// `middle` is in the positive orthant, and `signs` mirror it. The cell stands for `weight` like it.
    fn descend(
        &self,
        pass: &mut Pass,
        signs: Vec4,
        middle: Vec4,
        depth: usize,
        weight: f64,
        random: u64,
    ) {
        let half = self.halves[depth];
        let field = |point: Vec4| (self.field)(self.center + point * signs);
        let (distance, radius) = (field(middle), half.length());
        let size = DVec4::from(half * 2.0);
        let volume = weight * size.0.into_iter().filter(|&side| side > 0.0).product::<f64>();
        if distance <= -radius {
            pass.integrals.add_box((middle * signs).into(), size, volume);
        } else if distance < radius && depth < self.depth {
            let (step, chance) = (half - self.halves[depth + 1], self.survival[depth + 1]);
            // The two halves draw opposite lots, which spreads the survivors evenly.
            for (side, lot) in [(-1.0, fraction(random, 0)), (1.0, fraction(random ^ 0x8000, 0))] {
                if lot < chance {
                    let random = scramble(random ^ u64::from(side > 0.0));
                    self.descend(
                        pass,
                        signs,
                        middle + step * side,
                        depth + 1,
                        weight / f64::from(chance),
                        random,
                    );
                }
            }
        } else if distance < radius {
            // Lines count by how squarely they cross the surface. That changes little from one cell to the next.
            let slope = |axis: Vec4| {
                (field(middle + axis * half / 64.0) - distance)
                    / half.dot(axis).max(f32::MIN_POSITIVE)
            };
            let slopes = Vec4::from(Vec4::AXES.map(slope)).normalize_or(Vec4::X);
            let shares = (slopes * slopes - Vec4::splat(0.05)).max(Vec4::ZERO);
            let before = pass.integrals.volume;
            for axis in (0..4).filter(|&axis| shares[axis] > 0.0) {
                self.measure(
                    pass,
                    signs,
                    middle,
                    axis,
                    volume * f64::from(shares[axis] / shares.element_sum()),
                );
            }
            pass.cells += 1.0;
            pass.found += f32::from(pass.integrals.volume > before);
            pass.doubtful += volume;
        }
    }

    /// Adds the solid on one line along `axis` through a cell of the last depth, which stands for `volume`.
    fn measure(&self, pass: &mut Pass, signs: Vec4, middle: Vec4, axis: usize, volume: f64) {
        let half = self.halves[self.depth];
        // The cells of a row share their line, so that together they cross a wall just once.
        let row = (0..4)
            .filter(|&other| other != axis)
            .map(|other| (0.5 * middle[other] / half[other]) as u64);
        let line = row.fold(pass.seed ^ (axis as u64) << 32, |hash, index| scramble(hash ^ index));
        let mut start =
            middle + half * Vec4::from([0, 1, 2, 3].map(|axis| 2.0 * fraction(line, axis) - 1.0));
        start[axis] = middle[axis] - half[axis];
        let (way, length) = (Vec4::AXES[axis], 2.0 * half[axis]);
        for_each_chord(
            |t| (self.field)(self.center + (start + way * t) * signs),
            length,
            |from, to| {
                let center = (start + way * from.midpoint(to)) * signs;
                pass.integrals.add_box(
                    center.into(),
                    (way * (to - from)).into(),
                    volume * f64::from((to - from) / length),
                );
            },
        );
    }
}

/// Visits each stretch of `0..length` where `distance` is negative.
fn for_each_chord(distance: impl Fn(f32) -> f32, length: f32, mut visit: impl FnMut(f32, f32)) {
    let (mut t, mut here, mut entry) = (0.0, distance(0.0), 0.0);
    while t < length && !here.is_nan() {
        let next = (t + here.abs().max(length * MIN_STRIDE)).min(length);
        let there = distance(next);
        if (here < 0.0) != (there < 0.0) {
            let crossing = t + (next - t) * here / (here - there);
            if here < 0.0 { visit(entry, crossing) } else { entry = crossing }
        }
        (t, here) = (next, there);
    }
    if here < 0.0 {
        visit(entry, length);
    }
}

/// The finalizer of SplitMix64.
fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// One of the four numbers between 0 and 1 that `random` holds.
fn fraction(random: u64, index: usize) -> f32 {
    (f32::from((random >> (16 * index)) as u16) + 0.5) / 65_536.0
}
