//! Rigid bodies in four dimensions, colliding by their signed distance fields.
#![no_std]
#![forbid(unsafe_code)]
