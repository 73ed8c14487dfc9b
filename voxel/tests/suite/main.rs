//! Scenarios through the public API.

#[cfg(feature = "vox")]
mod corpus;
#[cfg(feature = "alloc")]
mod grid;
#[cfg(feature = "alloc")]
mod grid4;
#[cfg(feature = "alloc")]
mod memory;
#[cfg(feature = "alloc")]
mod meshing;
#[cfg(feature = "alloc")]
mod regions;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod stored;
#[cfg(feature = "alloc")]
mod terrain;
mod values;
#[cfg(feature = "vox")]
mod vox_bytes;
#[cfg(feature = "vox")]
mod vox_document;
#[cfg(feature = "vox")]
mod vox_files;
