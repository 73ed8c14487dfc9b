//! A sparse voxel grid that knows its visible faces, with greedy meshing and `.vox` files.
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | store and edit voxels of your own type | `Grid`, [`Voxel`], [`Bounds`] | `alloc` |
//! | learn which chunks have gone stale | `ChangeTracker` | `alloc` |
//! | turn a chunk into quads or triangles | `Mesher`, `Mesh`, `Quad`, `Facing` | `alloc` |
//! | make colliders | `Grid::boxes` | `alloc` |
//! | make terrain or a maze | `Heightmap`, [`Tint`] | `alloc` |
//! | find the faces of voxels that you store yourself | [`visible_faces`], [`Padded`] | |
//! | read and write MagicaVoxel files | `vox` | `vox` |
//! | test your own voxel code | `strategies` | `proptest` |
//!
//! A cell is an `[i32; 3]`, and fills the unit cube from there up. Top is +y, right is +x and front is +z.
//! Functions take anything that converts into such an array, glam's and nalgebra's vectors included.
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(test, feature = "std"))]
extern crate std;

#[cfg(feature = "alloc")]
mod bits;
mod bounds;
mod error;
mod face;
#[cfg(feature = "alloc")]
mod grid;
#[cfg(feature = "alloc")]
mod heightmap;
#[cfg(feature = "alloc")]
mod maze;
#[cfg(feature = "alloc")]
mod mesh;
mod padded;
mod shading;
#[cfg(all(feature = "alloc", any(test, feature = "proptest")))]
pub mod strategies;
#[cfg(all(feature = "alloc", test))]
mod tests;
#[cfg(feature = "vox")]
pub mod vox;
mod voxel;

pub use bounds::Bounds;
pub use error::GridError;
pub use face::{Face, FaceMask};
#[cfg(feature = "alloc")]
pub use grid::{CHUNK_SIDE, ChangeTracker, Chunk, Grid, REGION_LEVELS, chunk_bounds, chunk_key};
#[cfg(feature = "alloc")]
pub use heightmap::Heightmap;
#[cfg(feature = "alloc")]
pub use mesh::{Facing, Mesh, Mesher, Quad};
pub use padded::Padded;
pub use shading::{Tint, maze_color};
pub use voxel::{Voxel, visible_faces};

#[cfg(all(doctest, feature = "vox"))]
#[doc = include_str!("../README.md")]
struct Readme;
