//! Sphere tracing with SIMD: sixteen evenly spaced samples of one ray at a time, like the teeth of a comb.
//!
//! The gap between two teeth is clear if their distances cover it. The comb closes in on the first gap that is not, so
//! most misses take one or two rounds and most hits three. The width is fixed, so all processors give the same bits.

use super::batch::polytope_field;
use super::lanes::{Lanes, level};
use crate::march::crossing;
use crate::primitive::{Solid, with_solid};
use crate::real::Real;
use crate::{Cast, Instruction, March, Ray, Sdf, Shape};
use fearless_simd::{dispatch, f32x16, prelude::*};

const TEETH: usize = 16;
const GAPS: f32 = (TEETH - 1) as f32;

/// A ray that takes more rounds runs along a surface, which the plain marcher is better at.
const ROUNDS: u32 = 12;

/// How deep a shape's combinations may nest, and its modifiers.
const DEPTH: usize = 4;

enum Outcome {
    Clear,
    /// Two places at most epsilon apart, and the field there, which is positive only at the first.
    Crossing([f32; 2], [f32; 2]),
    /// Nothing is known beyond this place, which is the start or outside the solid.
    Stopped(f32),
}

pub(super) fn trace(shape: &Shape, ray: Ray, march: March) -> Cast {
    let Some([mut t, end]) = march.clip(shape.extent(), ray) else { return Cast::Miss };
    let size = shape.0.size;
    if size.combinations.max(size.modifiers) <= DEPTH && end.is_finite() && shape.suits_batches() {
        let program = shape.program();
        t = match dispatch!(level(), simd => comb(simd, program, ray, march, [t, end])) {
            Outcome::Clear => return Cast::Miss,
            Outcome::Crossing(places, heights)
                if march.is_solid(shape, ray, places[1], heights[1], 0.0) =>
            {
                return Cast::Hit(crossing(shape, ray, places, heights));
            }
            Outcome::Crossing([t, _], _) | Outcome::Stopped(t) => t,
        };
    }
    march.trace_between(shape, ray, [t, end])
}

// Everything in here must be inlined to be compiled for the chosen instruction set, hence loops and no closures.
#[inline(always)]
fn comb<S: Simd>(
    simd: S,
    program: &[Instruction],
    ray: Ray,
    march: March,
    [mut t, mut end]: [f32; 2],
) -> Outcome {
    const INDICES: [f32; TEETH] =
        [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    let (indices, zero) = (f32x16::simd_from(simd, INDICES), f32x16::splat(simd, 0.0));
    let mut stack =
        Stack { points: [[Lanes::new(zero); 4]; DEPTH], values: [Lanes::new(zero); DEPTH + 1] };
    let (mut pitch, mut outside, skin) = ((end - t) / GAPS, t, 0.5 * march.epsilon);
    for _ in 0..ROUNDS.min(march.steps) {
        let places = indices * pitch + t;
        let (along, Ray { origin, direction }) = (Lanes::<S, _>::new(places), ray);
        let points = [
            along * direction.x + origin.x,
            along * direction.y + origin.y,
            along * direction.z + origin.z,
            along * direction.w + origin.w,
        ];
        let Some(field) = stack.field(program, points) else { break };
        let heights = field.0;
        let solid = !(heights.simd_gt(zero).to_bitmask() as u16);
        if solid & 1 != 0 {
            break;
        }
        // A bit for each gap that may hold some of the solid.
        let covered = (heights + heights.slide::<1>(zero)).simd_gt(pitch).to_bitmask() as u16;
        let open = solid >> 1 | if pitch > march.epsilon { !covered & u16::MAX >> 1 } else { 0 };
        let (places, heights) = (places.as_slice(), heights.as_slice());
        let reaches_end = solid == 0 && places[TEETH - 1] + heights[TEETH - 1] >= end;
        if open == 0 && reaches_end {
            return Outcome::Clear;
        }
        let first = (open.trailing_zeros() as usize).min(TEETH - 1);
        outside = places[first];
        t = outside + (heights[first] - skin).at_least(0.0);
        if open == 0 {
            pitch = (2.5 * pitch.greater(heights[first])).lesser((end - t) / GAPS);
            continue;
        } else if pitch <= march.epsilon {
            return Outcome::Crossing(
                [outside, places[first + 1]],
                [heights[first], heights[first + 1]],
            );
        } else if reaches_end {
            let last = open.ilog2() as usize + 1;
            end = end.lesser(places[last] - (heights[last] - skin).at_least(0.0));
        }
        // The next round takes the run of open gaps, up to the first tooth in the solid.
        let last =
            (first + (open >> first).trailing_ones() as usize).min(solid.trailing_zeros() as usize);
        let stop = places[last] - (heights[last].abs() - skin).at_least(0.0);
        pitch = ((stop - t) / GAPS).at_least(0.0).lesser(0.4 * pitch);
    }
    Outcome::Stopped(outside)
}

/// What waits while a program works on an inner part.
struct Stack<R> {
    points: [[R; 4]; DEPTH],
    values: [R; DEPTH + 1],
}

impl<R: Real> Stack<R> {
    /// `None` if it has a custom shape, which would be asked lane by lane.
    #[inline(always)]
    fn field(&mut self, program: &[Instruction], mut point: [R; 4]) -> Option<R> {
        let (mut value, mut frame, mut depth) = (point[0], 0, 0);
        for instruction in program {
            match instruction {
                Instruction::Primitive(primitive) => {
                    (self.values[depth], depth) = (value, depth + 1);
                    value = with_solid!(*primitive, solid => solid.field(point));
                }
                Instruction::Polytope(polytope) => {
                    (self.values[depth], depth) = (value, depth + 1);
                    value = polytope_field(polytope, point);
                }
                Instruction::Custom(_) => return None,
                Instruction::Combine(how) => {
                    depth -= 1;
                    value = how.field(self.values[depth], value);
                }
                Instruction::Enter(modifier) => {
                    (self.points[frame], frame) = (point, frame + 1);
                    point = modifier.enter(point);
                }
                Instruction::Leave(modifier) => {
                    frame -= 1;
                    point = self.points[frame];
                    value = modifier.leave(point, value);
                }
            }
        }
        Some(value)
    }
}
