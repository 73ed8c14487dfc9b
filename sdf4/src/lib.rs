//! 4D vectors, rotors and signed distance fields, with CSG, polytopes and ray casts.
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(test, feature = "std"))]
extern crate std;

mod algebra;
mod extent;
mod moments;
#[cfg(feature = "alloc")]
mod polytope;
mod ray;
mod sdf;

pub use algebra::{Bivector, Mat4, Plane, Pose, Rotor, Vec4};
pub use extent::{Aabb, Extent};
pub use moments::Moments;
#[cfg(feature = "alloc")]
pub use polytope::{
    OffError, OffErrorKind, Polytope, PolytopeCell, PolytopeError, PolytopeFace, Regular,
};
pub use ray::{Ray, RayError};
pub use sdf::Sdf;
