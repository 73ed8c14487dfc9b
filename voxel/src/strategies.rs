//! `proptest` strategies that favor what breaks voxel code: chunk borders, negative and extreme coordinates, voxels
//! that touch only along an edge or at a corner, glass, and view boxes that cut through solids.
//!
//! They shrink to a few voxels at the origin.
//!
//! ```
//! use proptest::prelude::*;
//! use voxel::strategies::{colors, grids};
//!
//! proptest!(|(grid in grids(colors()))| {
//!     let covered: u64 = grid.boxes(voxel::Bounds::LIMIT).iter().map(|part| part.volume()).sum();
//!     prop_assert_eq!(covered, grid.len());
//! });
//! ```

use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt::Debug;

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Bounds, Face, Grid, GridError, Voxel};

/// One change to a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit<T> {
    /// [`Grid::set`].
    Set([i32; 3], Option<T>),
    /// [`Grid::fill`].
    Fill(Bounds, Option<T>),
    /// [`Grid::fill_with`] the first where x + y + z is even, and the second elsewhere: all seams.
    Checker(Bounds, [Option<T>; 2]),
    /// [`Grid::set_view`].
    View(Option<Bounds>),
}

impl<T: Voxel> Edit<T> {
    /// Makes the change.
    ///
    /// # Errors
    /// As the method that it stands for. No edit from [`edits`] fails.
    pub fn apply(self, grid: &mut Grid<T>) -> Result<(), GridError> {
        match self {
            Self::Set(cell, value) => _ = grid.set(cell, value)?,
            Self::Fill(bounds, value) => grid.fill(bounds, value)?,
            Self::Checker(bounds, values) => {
                grid.fill_with(bounds, |[x, y, z]| values[((x ^ y ^ z) & 1) as usize])?
            }
            Self::View(view) => grid.set_view(view),
        }
        Ok(())
    }

    /// The edit moved by `offset`, and kept within the limit.
    fn translate(self, offset: [i32; 3]) -> Self {
        let Bounds { min, max } = Bounds::LIMIT;
        let cell = |cell: [i32; 3]| from_fn(|i| (cell[i] + offset[i]).clamp(min[i], max[i]));
        let moved = |bounds: Bounds| Bounds { min: cell(bounds.min), max: cell(bounds.max) };
        match self {
            Self::Set(place, value) => Self::Set(cell(place), value),
            Self::Fill(bounds, value) => Self::Fill(moved(bounds), value),
            Self::Checker(bounds, values) => Self::Checker(moved(bounds), values),
            Self::View(view) => Self::View(view.map(moved)),
        }
    }
}

/// Any of the six faces.
pub fn faces() -> impl Strategy<Value = Face> + Clone {
    select(&Face::ALL)
}

/// A few colors, so that neighbors are often equal. Two of them are not opaque.
pub fn colors() -> impl Strategy<Value = [u8; 4]> + Clone {
    select(&[
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 0, 255],
        [0, 0, 255, 128],
        [255, 255, 0, 128],
    ])
}

/// Cells close to a corner of bricks, blocks, chunks or regions, or to [`Bounds::LIMIT`].
pub fn cells() -> impl Strategy<Value = [i32; 3]> + Clone {
    let limit = Bounds::LIMIT.max[0];
    (corners(), near())
        .prop_map(move |(corner, near)| from_fn(|i| (corner[i] + near[i]).clamp(-limit, limit)))
}

/// Up to 16 edits that crowd around one such corner, so that they meet. Some reach right across a chunk.
pub fn edits<T: Voxel + Debug>(
    values: impl Strategy<Value = T> + Clone,
) -> impl Strategy<Value = Vec<Edit<T>>> {
    let value = || weighted(0.7, values.clone());
    let edit = prop_oneof![
        6 => (near(), value()).prop_map(|(cell, value)| Edit::Set(cell, value)),
        3 => (boxes(), value()).prop_map(|(bounds, value)| Edit::Fill(bounds, value)),
        1 => (boxes(), [value(), value()]).prop_map(|(bounds, values)| Edit::Checker(bounds, values)),
        1 => weighted(0.8, boxes()).prop_map(|view| Edit::View(view.map(|view| view.grow(1)))),
    ];
    (corners(), vec(edit, 0..=16))
        .prop_map(|(corner, edits)| edits.iter().map(|edit| edit.translate(corner)).collect())
}

/// The grids that [`edits`] make of an empty one. Some have a view box.
pub fn grids<T: Voxel + Debug>(
    values: impl Strategy<Value = T> + Clone,
) -> impl Strategy<Value = Grid<T>> {
    edits(values).prop_map(|edits| {
        let mut grid = Grid::new();
        edits
            .into_iter()
            .try_for_each(|edit| edit.apply(&mut grid))
            .expect("the edits are within the limit");
        grid
    })
}

fn corners() -> impl Strategy<Value = [i32; 3]> + Clone {
    uniform3(select(&[0, 0, 64, -64, 4, 16, -32, 256, -1024, 1_000_000, 1 << 24, -(1 << 24)]))
}

fn near() -> impl Strategy<Value = [i32; 3]> + Clone {
    uniform3(prop_oneof![-1..=0, -3..=2])
}

fn boxes() -> impl Strategy<Value = Bounds> + Clone {
    let long = weighted(0.2, (faces(), 62..=68));
    (near(), near(), long).prop_map(|(a, b, long)| {
        let b = long.map_or(b, |(face, length)| from_fn(|i| b[i] + length * face.normal()[i]));
        Bounds::new(a, a).union(Bounds::new(b, b))
    })
}
