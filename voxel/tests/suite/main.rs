//! Scenarios through the public API.
#![cfg(feature = "alloc")]

#[cfg(feature = "vox")]
mod corpus;
