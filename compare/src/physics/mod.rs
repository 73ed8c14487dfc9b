//! Rigid bodies, beside rapier and Box3D.

mod box3d;
pub mod joints;
mod ours;
pub mod query;
mod rapier;
mod stage;
pub mod step;
pub mod walk;
