//! The stack machine that answers a shape's queries.

use crate::real::{Real, dot};
use crate::{Combine, Modifier, Operation, Polytope, Primitive, Sdf, Shape, Vec4};
use alloc::sync::Arc;

/// One step of a [`Shape`]'s program, which works on a current point, a stack of saved points and one of distances.
///
/// At most [`Shape::MAX_DEPTH`] points are saved, and one more distance than that. One distance is left at the end.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// Pushes the primitive's distance at the current point.
    Primitive(Primitive),
    /// Pushes the greatest distance from the polytope's planes to the current point.
    Polytope(Arc<Polytope>),
    /// Pops b and then a, and pushes their combination.
    Combine(Combine),
    /// Saves the current point, and moves it as the modifier says on the way in.
    Enter(Modifier),
    /// Restores the point, and mends the top distance as the same modifier says on the way out.
    Leave(Modifier),
}

#[inline(always)]
pub(super) fn polytope_field<R: Real>(polytope: &Polytope, point: [R; 4]) -> R {
    let mut greatest = point[0].constant(f32::NEG_INFINITY);
    for cell in polytope.cells() {
        greatest = (dot(point, cell.normal) - cell.offset).greater(greatest);
    }
    greatest
}

/// Runs `program`, with any kind of point `P` and of answer `V`.
#[inline(always)]
fn run<P: Copy + Default, V: Copy + Default>(
    program: &[Instruction],
    mut point: P,
    leaves: (impl Fn(&Primitive, P) -> V, impl Fn(&Polytope, P) -> V),
    combine: impl Fn(Combine, V, V) -> V,
    enter: impl Fn(&Modifier, P) -> P,
    leave: impl Fn(&Modifier, P, V) -> V,
) -> V {
    let (mut points, mut saved) = ([P::default(); Shape::MAX_DEPTH], 0);
    let (mut values, mut waiting) = ([V::default(); Shape::MAX_DEPTH + 1], 0);
    let mut top = V::default();
    for instruction in program {
        match instruction {
            Instruction::Primitive(primitive) => {
                values[waiting] = core::mem::replace(&mut top, leaves.0(primitive, point));
                waiting += 1;
            }
            Instruction::Polytope(polytope) => {
                values[waiting] = core::mem::replace(&mut top, leaves.1(polytope, point));
                waiting += 1;
            }
            Instruction::Combine(how) => {
                waiting -= 1;
                top = combine(*how, values[waiting], top);
            }
            Instruction::Enter(modifier) => {
                points[saved] = point;
                saved += 1;
                point = enter(modifier, point);
            }
            Instruction::Leave(modifier) => {
                saved -= 1;
                point = points[saved];
                top = leave(modifier, point, top);
            }
        }
    }
    top
}

pub(super) fn distance(program: &[Instruction], point: Vec4) -> f32 {
    run(
        program,
        point.to_array(),
        (Primitive::field, polytope_field),
        Combine::field,
        Modifier::enter,
        Modifier::leave,
    )
}

pub(super) fn distance_and_gradient(program: &[Instruction], point: Vec4) -> (f32, Vec4) {
    let leaves = (Primitive::distance_and_gradient, Polytope::distance_and_gradient);
    run(program, point, leaves, Combine::gradient, Modifier::local_point, Modifier::gradient)
}

pub(super) fn distance_bounds(program: &[Instruction], segment: [Vec4; 2]) -> [f32; 2] {
    let leaves = (
        |primitive: &Primitive, [from, to]: [Vec4; 2]| primitive.distance_bounds(from, to),
        |polytope: &Polytope, [from, to]: [Vec4; 2]| polytope.distance_bounds(from, to),
    );
    let enter = |modifier: &Modifier, ends: [Vec4; 2]| ends.map(|end| modifier.local_point(end));
    run(program, segment, leaves, Combine::bounds, enter, Modifier::bounds)
}

/// The direction and margin travel inward, so this reads the program backward. It recurses only where shapes nest.
pub(super) fn reach(program: &[Instruction], direction: Vec4, margin: f32) -> f32 {
    match program {
        [Instruction::Primitive(primitive)] => primitive.reach(direction, margin),
        [Instruction::Polytope(polytope)] => polytope.reach(direction, margin),
        [_, inner @ .., Instruction::Leave(modifier)] => {
            modifier.reach(direction, margin, |direction, margin| reach(inner, direction, margin))
        }
        _ => {
            // A blend leaves alone a field that is its width below the other, so a chain sinks no more than that.
            let bulges = || chain(program).map(|(_, how, _)| how.bulge());
            let margin = margin + bulges().sum::<f32>().min(4.0 * bulges().fold(0.0, f32::max));
            // The later parts clamp the first one's reach to this range.
            let (mut least, mut most, mut first) = (f32::NEG_INFINITY, f32::INFINITY, program);
            for (earlier, how, part) in chain(program) {
                first = earlier;
                match how.operation {
                    Operation::Union => least = reach(part, direction, margin).max(least).min(most),
                    Operation::Intersect => {
                        most = reach(part, direction, margin).max(least).min(most)
                    }
                    Operation::Subtract => {}
                }
            }
            reach(first, direction, margin).max(least).min(most)
        }
    }
}

/// The links of a chain of combinations, from the last: all that comes before, how it is joined, and with what.
pub(super) fn chain(
    mut program: &[Instruction],
) -> impl Iterator<Item = (&[Instruction], Combine, &[Instruction])> {
    core::iter::from_fn(move || {
        let [operands @ .., Instruction::Combine(how)] = program else { return None };
        let mut missing = 1;
        let start = operands.iter().rposition(|instruction| {
            missing += if matches!(instruction, Instruction::Combine(_) | Instruction::Leave(_)) {
                1
            } else {
                -1
            };
            missing == 0
        })?;
        program = &operands[..start];
        Some((program, *how, &operands[start..]))
    })
}
