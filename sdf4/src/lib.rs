//! 4D vectors, rotors and signed distance fields, with CSG, polytopes and ray casts.
#![no_std]
#![forbid(unsafe_code)]
