//! How the bodies of a batch answer an impulse. A large world is bound by memory, so the usual cases are kept small.

use super::Mover;
use super::wide::{Bivector, LANES, Vector, Wide, Wides};
use crate::body::{Tensor, scale};
use alloc::vec::Vec;
use core::array::from_fn;
use sdf4::Plane;

/// The bodies on each side of a batch.
pub(super) type Movers<'a> = [[&'a Mover; LANES]; 2];

pub(super) trait Response {
    fn velocity(&self, side: usize, impulse: Vector) -> Vector;
    fn spin(&self, side: usize, impulse: Bivector) -> Bivector;
}

/// Inverse masses and inertias, for two sides.
#[derive(Clone, Debug)]
pub(super) struct Inverses<M, I> {
    masses: [M; 2],
    inertias: [I; 2],
}

/// Every body answers alike in all directions and planes, as hyperspheres, hypercubes and regular polytopes do.
pub(super) type Even = Inverses<Wide, Wide>;

/// The same, but for locks and 3D bodies.
pub(super) type Diagonal = Inverses<Vector, Bivector>;

/// Any bodies. An inertia is given by its columns.
pub(super) type Full = Inverses<Vector, [Bivector; 6]>;

impl<M: Copy, I: Turning> Response for Inverses<M, I>
where
    Vector: core::ops::Mul<M, Output = Vector>,
{
    #[inline(always)]
    fn velocity(&self, side: usize, impulse: Vector) -> Vector {
        impulse * self.masses[side]
    }

    #[inline(always)]
    fn spin(&self, side: usize, impulse: Bivector) -> Bivector {
        self.inertias[side].spin(impulse)
    }
}

pub(super) trait Turning {
    fn spin(&self, impulse: Bivector) -> Bivector;
}

impl Turning for Wide {
    #[inline(always)]
    fn spin(&self, impulse: Bivector) -> Bivector {
        impulse * *self
    }
}

impl Turning for Bivector {
    #[inline(always)]
    fn spin(&self, impulse: Bivector) -> Bivector {
        impulse * *self
    }
}

impl Turning for [Bivector; 6] {
    #[inline(always)]
    fn spin(&self, impulse: Bivector) -> Bivector {
        let mut spin = self[0] * impulse.0[0];
        for (&column, &amount) in self.iter().zip(&impulse.0).skip(1) {
            spin = spin + column * amount;
        }
        spin
    }
}

/// Where in a [`Responses`] a batch's is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Key {
    Even(u32),
    Diagonal(u32),
    Full(u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Responses {
    pub(super) even: Vec<Even>,
    pub(super) diagonal: Vec<Diagonal>,
    pub(super) full: Vec<Full>,
}

impl Responses {
    pub(super) fn clear(&mut self) {
        self.even.clear();
        self.diagonal.clear();
        self.full.clear();
    }

    #[inline(always)]
    pub(super) fn add(&mut self, movers: &Movers<'_>, tensors: &[Tensor]) -> Key {
        let all = movers.as_flattened();
        if all.iter().all(|mover| mover.even) {
            let masses = from_fn(|side| Wide(from_fn(|lane| movers[side][lane].inverse_mass)));
            let inertias =
                from_fn(|side| Wide(from_fn(|lane| movers[side][lane].inverse_inertias[0])));
            return Key::Even(super::push(&mut self.even, Even { masses, inertias }));
        }
        let masses =
            from_fn(|side| Wides::from_lanes(from_fn(|lane| movers[side][lane].inverse_masses)));
        if all.iter().all(|mover| mover.tensor.is_none()) {
            let inertias = from_fn(|side| {
                Wides::from_lanes(from_fn(|lane| movers[side][lane].inverse_inertias))
            });
            return Key::Diagonal(super::push(&mut self.diagonal, Diagonal { masses, inertias }));
        }
        let column = |mover: &Mover, plane: Plane| match mover.tensor {
            Some(index) => tensors[index as usize][plane as usize],
            None => scale(plane.into(), mover.inverse_inertias),
        };
        let inertias = movers.map(|side| {
            Plane::ALL.map(|plane| Wides::from_lanes(side.map(|mover| column(mover, plane).into())))
        });
        Key::Full(super::push(&mut self.full, Full { masses, inertias }))
    }
}

/// Runs `$work` with `$response` bound to what `$key` names in `$responses`.
macro_rules! with_response {
    ($key:expr, $responses:expr, |$response:ident| $work:expr) => {
        match $key {
            $crate::solver::response::Key::Even(index) => {
                let $response = &$responses.even[index as usize];
                $work
            }
            $crate::solver::response::Key::Diagonal(index) => {
                let $response = &$responses.diagonal[index as usize];
                $work
            }
            $crate::solver::response::Key::Full(index) => {
                let $response = &$responses.full[index as usize];
                $work
            }
        }
    };
}
pub(super) use with_response;
