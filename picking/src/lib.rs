//! Exact ray casts, forgiving picks and box sweeps through any 2D, 3D or 4D grid.
#![no_std]
#![forbid(unsafe_code)]
