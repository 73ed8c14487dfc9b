//! Draws slices of 4D distance fields and voxel grids into your own wgpu texture.
