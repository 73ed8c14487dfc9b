//! A shape's program, run on blocks of points with SIMD.

use crate::primitive::{Solid, with_solid};
use crate::real::{Real, dot};
use crate::{Instruction, Modifier, Polytope, Shape, Vec4};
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

    // Here `min` and `max` are `minps` and `maxps`, which pick as a comparison does, for ±0 and NaN too.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

/// The x, y, z and w of up to a vector's worth of points.
#[inline(always)]
fn transpose<S: Simd>(simd: S, points: &[Vec4]) -> [Lanes<S>; 4] {
    let (lanes, mut rows) = (S::f32s::LEN, [S::f32s::splat(simd, 0.0); 4]);
    for (i, point) in points.iter().enumerate() {
        rows[4 * i / lanes].as_mut_slice()[4 * i % lanes..][..4].copy_from_slice(&point.to_array());
    }
    let ((xz0, yw0), (xz1, yw1)) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
    let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
    [Lanes(x), Lanes(y), Lanes(z), Lanes(w)]
}

#[inline(always)]
fn polytope_field<R: Real>(polytope: &Polytope, point: [R; 4]) -> R {
    let mut greatest = point[0].constant(f32::NEG_INFINITY);
    for cell in polytope.cells() {
        greatest = (dot(point, cell.normal) - cell.offset).greater(greatest);
    }
    greatest
}

pub(crate) fn distances(level: Level, shape: &Shape, points: &[Vec4], distances: &mut [f32]) {
    dispatch!(level, simd => run(simd, shape, points, distances));
}

// Everything in here must be inlined to be compiled for the chosen instruction set, hence loops and no closures.
#[inline(always)]
fn run<S: Simd>(simd: S, shape: &Shape, points: &[Vec4], distances: &mut [f32]) {
    let (lanes, zero) = (S::f32s::LEN, Lanes::<S>(S::f32s::splat(simd, 0.0)));
    let mut frames = vec![[[zero; 4]; BLOCK]; shape.0.size.modifiers + 1];
    let mut values = vec![[zero; BLOCK]; shape.0.size.combinations + 1];
    for (points, distances) in points.chunks(BLOCK * lanes).zip(distances.chunks_mut(BLOCK * lanes))
    {
        let used = points.len().div_ceil(lanes);
        let whole = points.chunks_exact(lanes);
        if !whole.remainder().is_empty() {
            frames[0][used - 1] = transpose(simd, whole.remainder());
        }
        for (points, vectors) in whole.zip(&mut frames[0]) {
            *vectors = transpose(simd, &points[..lanes]);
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
                Instruction::Custom(custom) => {
                    for (value, point) in values[depth].iter_mut().zip(&frames[frame][..used]) {
                        for (lane, value) in value.0.as_mut_slice().iter_mut().enumerate() {
                            *value = custom
                                .sdf
                                .distance(point.map(|part| part.0.as_slice()[lane]).into());
                        }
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
            distances.copy_from_slice(&(*value + 0.0).0.as_slice()[..distances.len()]);
        }
    }
}
