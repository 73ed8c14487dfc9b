//! A sparse voxel grid that knows its visible faces, with greedy meshing and .vox files.
#![no_std]
#![forbid(unsafe_code)]
