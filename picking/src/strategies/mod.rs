//! Proptest strategies that favor what breaks ray casters, and a check of any caster's answer.
//!
//! [`cases`] gives a grid and a ray aimed at its edges and corners. They shrink together, and a failing
//! [`Case`] prints as Rust to paste into a test. `examples/textbook.rs` catches the caster that most tutorials give.
//!
//! ```
//! use picking::strategies::{Case, cases};
//!
//! fn my_caster(case: &Case<3>) -> Option<[i32; 3]> {
//!     case.layout().cast(case.ray(), case).map(|hit| hit.cell)
//! }
//!
//! proptest::proptest!(|(case in cases::<3>())| case.check(my_caster(&case))?);
//! ```

mod case;

pub use case::{Case, Mismatch};

use crate::{Hitbox, Layout, Ray};
use core::array::from_fn;
use core::fmt::Debug;
use core::ops::RangeInclusive;
use proptest::prelude::*;
use proptest::{array::uniform, bool::weighted, collection::vec, sample::select};
use std::vec::Vec;

/// Layouts with sizes and offsets that are and are not round in binary. They shrink to [`Layout::UNIT`].
pub fn layouts<const N: usize>() -> impl Strategy<Value = Layout<N>> {
    let sizes = select(&[1.0, 0.5, 0.1875, 0.1, 0.3, 3.0, 1e-3, 1000.0][..]);
    let offsets =
        mix(Just([0.0; N]), 0.25, uniform(select(&[0.0, 0.5, -3.0, 0.1, 1e-30, 100.7][..])));
    (sizes, offsets).prop_map(|(size, offset)| {
        Layout::new(size)
            .and_then(|layout| layout.with_offset(offset.map(|x| x * size)))
            .expect("all are finite")
    })
}

/// Finite numbers: small integers, both zeros, subnormals, and the largest. They shrink to 0.
pub fn coordinates() -> impl Strategy<Value = f32> {
    let extremes = select(
        &[-0.0, 1e-45, -1e-45, f32::MIN_POSITIVE, -1e-30, 16_777_216.0, -1e30, f32::MAX, f32::MIN]
            [..],
    );
    mix(
        mix(mix(steps(-8..=8, 1.0), 0.4, steps(-64..=64, 1.0 / 16.0)), 0.3, rough(10.0)),
        0.125,
        extremes,
    )
}

/// Rays made of [`coordinates`], aimed at nothing in particular.
pub fn rays<const N: usize>() -> impl Strategy<Value = Ray<N>> {
    (uniform::<_, N>(coordinates()), uniform::<_, N>(coordinates())).prop_map(
        |(origin, direction)| Ray::new(origin, not_zero(direction)).expect("all are finite"),
    )
}

/// Boxes near the origin, often a whole number of unit cells wide and flush with them.
pub fn hitboxes<const N: usize>() -> impl Strategy<Value = Hitbox<N>> {
    let positions = mix(steps(-8..=8, 0.5), 0.25, rough(4.0));
    let sizes = mix(select(&[1.0, 2.0, 0.5, 0.6, 1.8][..]), 0.25, steps(1..=300, 0.01));
    (uniform::<_, N>(positions), uniform::<_, N>(sizes))
        .prop_map(|(position, size)| Hitbox::new(position, size).expect("the sizes are positive"))
}

/// A few solid cells, and a ray aimed at a corner, an edge or a face among them.
///
/// The cells form seams around the target, which is often on a chunk border or at negative coordinates.
/// Rays run along faces and diagonals, have zero and tiny components, are a few `f32`s off their aim, and
/// start on planes, in solids, and up to 10⁴ cells away.
pub fn cases<const N: usize>() -> impl Strategy<Value = Case<N>> {
    let borders = uniform(select(&[0, 16, -16, 64, -64, 256, -1024, 10_000][..]));
    let places = mix(mix(Just([0; N]), 0.5, uniform(-20..=20)), 0.33, borders);
    let seam = vec(uniform(-1..=0), 0..=3 * N);
    let scatter = vec(uniform(-4..4), 0..3 << N);
    (layouts(), places, seam, scatter, aims()).prop_map(
        |(layout, place, seam, scatter, aim): (_, [i32; N], _, _, _)| {
            let mut cells: Vec<[i32; N]> = (seam.into_iter().chain(scatter))
                .map(|cell: [i32; N]| from_fn(|i| place[i] + cell[i]))
                .collect();
            cells.sort_unstable();
            cells.dedup();
            let (origin, direction) = aim.ray(layout, place);
            Case { size: layout.size(), offset: layout.offset(), cells, origin, direction }
        },
    )
}

/// A ray, told by where it goes relative to a corner of the grid, so that it keeps its aim as it shrinks.
#[derive(Clone, Debug)]
struct Aim<const N: usize> {
    /// From the corner to the target, in cells.
    target: [f32; N],
    direction: [f32; N],
    /// From the origin to the target along the direction's largest component, in cells.
    distance: f32,
    /// How many `f32`s each coordinate of the origin is off.
    nudge: [i8; N],
    /// Scales the direction.
    length: f32,
}

fn aims<const N: usize>() -> impl Strategy<Value = Aim<N>> {
    let near_edges = select(&[0.5, -0.5, 0.25, 5e-4, -5e-4, 2e-3][..]);
    let targets = mix(Just(0.0), 0.2, mix(near_edges, 0.33, rough(1.0)));
    let tiny = select(&[-0.0, 1e-7, -1e-7, 1e-30, -1e-30, 1e-42][..]);
    let components = mix(mix(steps(-1..=1, 1.0), 0.5, steps(-7..=7, 1.0)), 0.11, tiny);
    let directions = mix(uniform(components), 0.2, uniform(rough(1.0)));
    let nearby =
        mix(mix(Just(0.0), 0.75, steps(1..=12, 0.5)), 0.33, rough(12.0).prop_map(f32::abs));
    let distances = mix(nearby, 0.14, select(&[100.0, 10_000.0][..]));
    let nudges = mix(Just([0; N]), 0.25, uniform(-2..=2_i8));
    let lengths = mix(Just(1.0), 0.14, select(&[0.1, 1e-3, 1e6][..]));
    (uniform(targets), directions, distances, nudges, lengths).prop_map(
        |(target, direction, distance, nudge, length)| Aim {
            target,
            direction,
            distance,
            nudge,
            length,
        },
    )
}

impl<const N: usize> Aim<N> {
    fn ray(&self, layout: Layout<N>, corner: [i32; N]) -> ([f32; N], [f32; N]) {
        let direction = not_zero(self.direction);
        // Dividing by a power of two keeps the origin on round numbers, so that the ray goes exactly through its target.
        let largest = direction.iter().fold(0.0, |largest, x| x.abs().max(largest));
        let back = libm::ldexp(self.distance.into(), -libm::ilogbf(largest));
        let origin = from_fn(|i| {
            let cells =
                f64::from(corner[i]) + f64::from(self.target[i]) - back * f64::from(direction[i]);
            let x = (f64::from(layout.offset()[i]) + cells * f64::from(layout.size())) as f32;
            (0..self.nudge[i].abs())
                .fold(x, |x, _| if self.nudge[i] > 0 { x.next_up() } else { x.next_down() })
        });
        (origin, not_zero(direction.map(|x| x * self.length)))
    }
}

/// `odd` with the given `chance`, or else `plain`, to which it shrinks.
///
/// Each choice of a `prop_oneof!` carries a whole test runner, and in 4D they overflow a debug build's stack.
fn mix<T: Debug>(
    plain: impl Strategy<Value = T>,
    chance: f64,
    odd: impl Strategy<Value = T>,
) -> impl Strategy<Value = T> {
    (weighted(chance), plain, odd).prop_map(|(is_odd, plain, odd)| if is_odd { odd } else { plain })
}

/// Whole multiples of `step`.
fn steps(counts: RangeInclusive<i32>, step: f32) -> impl Strategy<Value = f32> {
    counts.prop_map(move |count| count as f32 * step)
}

/// Numbers up to `limit` either way that are not round in binary. They shrink in a few steps, as integers do.
fn rough(limit: f32) -> impl Strategy<Value = f32> {
    steps(-10_000..=10_000, limit / 10_000.0)
}

fn not_zero<const N: usize>(direction: [f32; N]) -> [f32; N] {
    if direction == [0.0; N] {
        from_fn(|i| if i == 0 { 1.0 } else { direction[i] })
    } else {
        direction
    }
}
