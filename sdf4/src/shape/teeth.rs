//! A shape's program, run on all the teeth of a [comb](super::comb) at once.

use super::batch::polytope_field;
use super::comb::{self, DEPTH, Outcome};
use super::lanes::{Lanes, level};
use crate::primitive::{Solid, with_solid};
use crate::real::Real;
use crate::{Instruction, March, Ray};
use fearless_simd::{dispatch, f32x16, prelude::*};

pub(super) fn comb(program: &[Instruction], ray: Ray, march: March, stretch: [f32; 2]) -> Outcome {
    dispatch!(level(), simd => run(simd, program, ray, march, stretch))
}

// Everything in here must be inlined to be compiled for the chosen instruction set.
#[inline(always)]
fn run<S: Simd>(
    simd: S,
    program: &[Instruction],
    Ray { origin, direction }: Ray,
    march: March,
    stretch: [f32; 2],
) -> Outcome {
    let zero = Lanes::<S, _>::new(f32x16::splat(simd, 0.0));
    let mut stack = Stack { points: [[zero; 4]; DEPTH], values: [zero; DEPTH + 1] };
    comb::comb(
        march,
        stretch,
        #[inline(always)]
        |places| {
            let along = Lanes::new(f32x16::simd_from(simd, places));
            let points = [
                along * direction.x + origin.x,
                along * direction.y + origin.y,
                along * direction.z + origin.z,
                along * direction.w + origin.w,
            ];
            *stack.field(program, points).0
        },
    )
}

/// What waits while a program works on an inner part.
struct Stack<R> {
    points: [[R; 4]; DEPTH],
    values: [R; DEPTH + 1],
}

impl<R: Real> Stack<R> {
    #[inline(always)]
    fn field(&mut self, program: &[Instruction], mut point: [R; 4]) -> R {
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
                Instruction::Custom(_)
                | Instruction::Polychoron(_)
                | Instruction::Heightfield(_) => unreachable!("these are not combed"),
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
        value
    }
}
