//! Exact ray casts, forgiving picks and box sweeps through any 2D, 3D or 4D grid.
//!
//! The grid stays yours: a closure from a cell to an `Option`, a type that implements [`Solids`], or, with the
//! `voxel` feature, a `voxel::Grid`. A [`Layout`] says where its cells lie, and has the queries.
//!
//! ```
//! use picking::{Layout, Ray};
//!
//! let ground = |[_, y, _]: [i32; 3]| (y < 0).then_some("grass");
//! let ray = Ray::new([0.25, 2.0, 0.25], [1.0, -1.0, 0.0])?.with_max_t(100.0)?;
//! let hit = Layout::new(0.5)?.pick(ray, &ground).unwrap();
//! assert_eq!((hit.cell, hit.value, hit.t), ([4, -1, 0], "grass", 2.0));
//! assert_eq!(hit.adjacent(), Some([4, 0, 0]));
//! # Ok::<(), picking::InputError>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

#[cfg(any(test, feature = "alloc"))]
extern crate alloc;
#[cfg(any(test, feature = "std"))]
extern crate std;

mod cast;
mod cells;
mod course;
mod cursor;
mod error;
mod exact;
mod face;
mod halo;
mod hit;
mod layout;
mod movement;
mod pick;
mod ray;
mod solids;
#[cfg(feature = "serde")]
mod stored;
#[cfg(any(test, feature = "proptest"))]
pub mod strategies;
#[cfg(feature = "alloc")]
mod table;
#[cfg(test)]
mod tests;
mod track;
#[cfg(feature = "voxel")]
mod voxel_grid;

pub use cells::{Cells, Step};
pub use cursor::DepthRange;
pub use error::InputError;
pub use face::{Face, Sign};
pub use hit::{Hit, HitKind};
pub use layout::Layout;
pub use movement::{Contact, Hitbox, Slide, Sweep};
pub use pick::Tolerance;
pub use ray::{BoxHit, Ray};
pub use solids::{Bounds, Solids, Within};
#[cfg(feature = "alloc")]
pub use table::{IsometricView, PickTable};
