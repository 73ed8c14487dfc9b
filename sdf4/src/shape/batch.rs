//! The same program, run on blocks of points with SIMD.

use super::program::polytope_field;
use crate::primitive::{Solid, with_solid};
use crate::real::Real;
use crate::{Instruction, Modifier, Shape, Vec4};
use alloc::vec;
use fearless_simd::{Level, dispatch, prelude::*};

/// Vectors that each instruction works through before the next is decoded.
const BLOCK: usize = 16;

/// A native vector of `f32`.
#[derive(Clone, Copy)]
struct Lanes<S: Simd>(S::f32s);

macro_rules! operator {
    ($($Op:ident $op:ident),*) => {$(
        impl<S: Simd> core::ops::$Op for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(core::ops::$Op::$op(self.0, other.0))
            }
        }

        impl<S: Simd> core::ops::$Op<f32> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: f32) -> Self {
                core::ops::$Op::$op(self, self.constant(other))
            }
        }
    )*};
}

operator!(Add add, Sub sub, Mul mul);

impl<S: Simd> core::ops::Neg for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Lanes<S> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(S::f32s::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn root(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn if_less(self, other: Self, yes: Self, no: Self) -> Self {
        Self(self.0.simd_lt(other.0).select(yes.0, no.0))
    }
}

pub(crate) fn distances(level: Level, shape: &Shape, points: &[Vec4], distances: &mut [f32]) {
    dispatch!(level, simd => run(simd, shape, points, distances));
}

// Everything in here must be inlined to be compiled for the chosen instruction set, hence loops and no closures.
#[inline(always)]
fn run<S: Simd>(simd: S, shape: &Shape, points: &[Vec4], distances: &mut [f32]) {
    let (lanes, zero) = (S::f32s::LEN, Lanes::<S>(S::f32s::splat(simd, 0.0)));
    let mut frames = vec![[[zero; 4]; BLOCK]; shape.0.modifiers + 1];
    let mut values = vec![[zero; BLOCK]; shape.0.combinations + 1];
    for (points, distances) in points.chunks(BLOCK * lanes).zip(distances.chunks_mut(BLOCK * lanes))
    {
        let used = points.len().div_ceil(lanes);
        for (points, vectors) in points.chunks(lanes).zip(&mut frames[0]) {
            for (lane, point) in points.iter().enumerate() {
                for (vector, coordinate) in vectors.iter_mut().zip(point.to_array()) {
                    vector.0[lane] = coordinate;
                }
            }
        }
        let (mut frame, mut depth) = (0, 0);
        for instruction in shape.program() {
            match instruction {
                Instruction::Primitive(primitive) => {
                    let pairs = values[depth].iter_mut().zip(&frames[frame][..used]);
                    with_solid!(*primitive, solid => for (value, point) in pairs {
                        *value = solid.field(*point);
                    });
                    depth += 1;
                }
                Instruction::Polytope(polytope) => {
                    for (value, point) in values[depth].iter_mut().zip(&frames[frame][..used]) {
                        *value = polytope_field(polytope, *point);
                    }
                    depth += 1;
                }
                &Instruction::Combine(how) => {
                    depth -= 1;
                    let (below, top) = values.split_at_mut(depth);
                    for (a, b) in below[depth - 1].iter_mut().zip(&top[0][..used]) {
                        *a = how.field(*a, *b);
                    }
                }
                &Instruction::Enter(modifier) => {
                    frame += 1;
                    let (outer, inner) = frames.split_at_mut(frame);
                    for (local, point) in inner[0].iter_mut().zip(&outer[frame - 1][..used]) {
                        *local = modifier.enter(*point);
                    }
                }
                Instruction::Leave(Modifier::Pose { .. }) => frame -= 1,
                &Instruction::Leave(modifier) => {
                    frame -= 1;
                    for (value, point) in values[depth - 1].iter_mut().zip(&frames[frame][..used]) {
                        *value = modifier.leave(*point, *value);
                    }
                }
            }
        }
        for (distances, value) in distances.chunks_mut(lanes).zip(&values[0]) {
            distances.copy_from_slice(&value.0.as_slice()[..distances.len()]);
        }
    }
}
