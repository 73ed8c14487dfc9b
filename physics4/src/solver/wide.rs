//! Arithmetic on several contacts at once. These are plain arrays that the compiler keeps in vector
//! registers, so every machine gives the same bits.

use core::array::from_fn;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// Pairs of bodies solved side by side.
pub(super) const LANES: usize = 4;

/// One number for each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Wide(pub(super) [f32; LANES]);

impl Wide {
    pub(super) const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub(super) const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        let ([a, b, c, d], [p, q, r, s]) = (self.0, other.0);
        Self([f(a, p), f(b, q), f(c, r), f(d, s)])
    }

    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub(super) fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub(super) fn abs(self) -> Self {
        self.zip(self, |a, _| a.abs())
    }

    /// 1 where it is greater than `other`, and 0 elsewhere.
    #[inline(always)]
    pub(super) fn exceeds(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { 1.0 } else { 0.0 })
    }

    #[inline(always)]
    pub(super) fn any_exceeds(self, limit: f32) -> bool {
        self.0.iter().fold(false, |any, &lane| any | (lane > limit))
    }

    /// 1/x where x exceeds `floor`, and 0 elsewhere.
    #[inline(always)]
    pub(super) fn recip_above(self, floor: Self) -> Self {
        self.exceeds(floor) / self.max(Self::splat(f32::MIN_POSITIVE))
    }

    /// 1/√x to six digits, by Newton's method from a guess that halves the exponent. Finite at zero.
    #[inline(always)]
    fn recip_sqrt(self) -> Self {
        let guess =
            self.zip(self, |a, _| f32::from_bits(0x5f37_5a86_u32.wrapping_sub(a.to_bits() >> 1)));
        let half = self * Self::splat(0.5);
        let better = |y: Self| y * (Self::splat(1.5) - half * y * y);
        better(better(guess))
    }
}

macro_rules! lane_by_lane {
    ($($Op:ident $op:ident),*) => {$(
        impl $Op for Wide {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                self.zip(other, f32::$op)
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Wide {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.zip(self, |a, _| -a)
    }
}

/// `N` components for each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wides<const N: usize>(pub(super) [Wide; N]);

pub(super) type Vector = Wides<4>;
pub(super) type Bivector = Wides<6>;

impl<const N: usize> Wides<N> {
    pub(super) const ZERO: Self = Self([Wide::ZERO; N]);

    #[inline(always)]
    pub(super) fn from_lanes(lanes: [[f32; N]; LANES]) -> Self {
        let mut all = Self::ZERO;
        for (i, component) in all.0.iter_mut().enumerate() {
            *component = Wide([lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i]]);
        }
        all
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> [f32; N] {
        from_fn(|i| self.0[i].0[lane])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, f: impl Fn(Wide, Wide) -> Wide) -> Self {
        for i in 0..N {
            self.0[i] = f(self.0[i], other.0[i]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> Wide {
        let products = (self * other).0;
        let mut sum = products[0] + products[1];
        for i in 1..N / 2 {
            sum = sum + (products[2 * i] + products[2 * i + 1]);
        }
        sum
    }

    /// The same, shortened to `limit` if it is longer.
    #[inline(always)]
    pub(super) fn clamp_length(self, limit: Wide) -> Self {
        self * (limit * self.dot(self).recip_sqrt()).min(Wide::splat(1.0))
    }
}

impl<const N: usize> Add for Wides<N> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Wide::add)
    }
}

impl<const N: usize> Sub for Wides<N> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Wide::sub)
    }
}

impl<const N: usize> Mul for Wides<N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, Wide::mul)
    }
}

impl<const N: usize> Mul<Wide> for Wides<N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Wide) -> Self {
        self * Self([factor; N])
    }
}

impl Vector {
    #[inline(always)]
    pub(super) fn wedge(self, other: Self) -> Bivector {
        let (a, b) = (self.0, other.0);
        let area = |i: usize, j: usize| a[i] * b[j] - a[j] * b[i];
        Wides([area(0, 1), area(0, 2), area(0, 3), area(1, 2), area(1, 3), area(2, 3)])
    }

    /// Three unit vectors at right angles to this one and to each other: its products with i, j and k.
    #[inline(always)]
    pub(super) fn tangents(self) -> [Self; 3] {
        let [x, y, z, w] = self.0;
        [Wides([w, -z, y, -x]), Wides([z, w, -x, -y]), Wides([-y, x, w, -z])]
    }

    #[inline(always)]
    pub(super) fn reject(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }
}

impl Bivector {
    #[inline(always)]
    pub(super) fn velocity_at(self, arm: Vector) -> Vector {
        let ([xy, xz, xw, yz, yw, zw], [x, y, z, w]) = (self.0, arm.0);
        Wides([
            -(xy * y + xz * z + xw * w),
            xy * x - yz * z - yw * w,
            xz * x + yz * y - zw * w,
            xw * x + yw * y + zw * z,
        ])
    }
}
