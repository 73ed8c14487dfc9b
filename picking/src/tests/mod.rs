//! Property tests against an exact oracle, and the faults that other casters are known for.

mod cast;
mod faults;
mod movement;
mod oracle;
mod pick;
#[cfg(feature = "voxel")]
mod pixels;
mod rays;
mod recorded;
#[cfg(feature = "serde")]
mod stored;
mod strategies;
#[cfg(feature = "alloc")]
mod table;
mod track;
mod values;
#[cfg(feature = "voxel")]
mod voxel_grid;
#[cfg(feature = "voxel")]
mod voxel_grid4;
#[cfg(feature = "voxel")]
mod voxel_movement;
mod walk;

use crate::strategies::{Case, cases, coordinates, rays};
use crate::{Bounds, Face, Hit, HitKind, Solids};
use core::array::from_fn;
use core::cell::Cell;
use core::cmp::Ordering;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Runs `test` on `count` values, the same ones each time. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
#[track_caller]
fn for_all<S: Strategy>(count: u32, strategy: S, test: impl Fn(S::Value)) {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = count;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.max_shrink_iters = 4000;
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The public cases, and the same grids under rays of extreme numbers and from absurdly far away.
fn hard_cases<const N: usize>() -> impl Strategy<Value = Case<N>> {
    (cases(), 0..8, rays(), coordinates(), 10..100).prop_map(
        |(case, kind, ray, offset, power): (Case<N>, _, _, _, _)| match kind {
            6 => Case {
                origin: ray.origin(),
                direction: ray.direction(),
                offset: from_fn(|i| if i == 1 { offset } else { case.offset[i] }),
                ..case
            },
            // Such a ray goes exactly through zero.
            7 => {
                let first = case.cells.first().copied().unwrap_or([0; N]);
                let cells =
                    case.cells.iter().map(|cell| from_fn(|i| cell[i] - first[i] - 2)).collect();
                Case { cells, origin: case.direction.map(|x| -libm::ldexpf(x, power)), ..case }
            }
            _ => case,
        },
    )
}

/// A case's cells, with empty regions on offer, that counts how often it is read.
struct Skipping<'a, const N: usize> {
    case: &'a Case<N>,
    reads: Cell<u32>,
}

impl<'a, const N: usize> Skipping<'a, N> {
    fn new(case: &'a Case<N>) -> Self {
        Self { case, reads: Cell::new(0) }
    }
}

impl<const N: usize> Solids<N> for Skipping<'_, N> {
    type Value = ();

    fn get(&self, cell: [i32; N]) -> Option<()> {
        self.case.get(cell)
    }

    fn bounds(&self) -> Option<Bounds<N>> {
        self.case.bounds()
    }

    /// A lopsided box: each solid near the ray cuts it on the axis where it is farthest from `cell`.
    fn empty_along(&self, cell: [i32; N], misses: &dyn Fn(Bounds<N>) -> bool) -> Option<Bounds<N>> {
        self.reads.set(self.reads.get() + 1);
        let mut region = Bounds::new([i32::MIN; N], [i32::MAX; N]);
        for solid in self.case.cells.iter().filter(|&&solid| !misses(Bounds::new(solid, solid))) {
            let axis = (0..N).max_by_key(|&i| solid[i].abs_diff(cell[i]))?;
            match solid[axis].cmp(&cell[axis]) {
                Ordering::Less => region.min[axis] = region.min[axis].max(solid[axis] + 1),
                Ordering::Greater => region.max[axis] = region.max[axis].min(solid[axis] - 1),
                Ordering::Equal => return None,
            }
        }
        Some(region)
    }
}

/// Runs a generic property in 2, 3 and 4 dimensions.
macro_rules! in_each_dimension {
    ($property:ident) => {
        $property::<2>();
        $property::<3>();
        $property::<4>();
    };
}
use in_each_dimension;

/// A number from 0 to 1 that depends on all of `key`.
fn noise<const N: usize>(key: [i32; N]) -> f32 {
    let mix = |hash: u64, x: i32| {
        let hash = (hash ^ x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash ^ hash >> 29).wrapping_mul(0xd1b5_4a32_d192_ed03)
    };
    (key.into_iter().fold(1, mix) >> 40) as f32 / (1 << 24) as f32
}
