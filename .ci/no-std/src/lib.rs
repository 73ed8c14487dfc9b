//! A program without `std`. If any crate links `std` there are two panic handlers, and if one links `alloc` without
//! the feature there is no allocator: either way this does not build. Linked with a C compiler, it also runs.
#![no_std]

#[cfg(feature = "alloc")]
mod heap;
#[cfg(feature = "alloc")]
#[path = "../../../physics4/tests/world/pile.rs"]
mod pile;
mod stack;

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    abort()
}

/// Returns 0, or the number of the first check that failed.
#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let checks: &[fn() -> Option<bool>] = &[
        stack::marches_a_posed_csg_shape,
        stack::finds_a_contact,
        stack::masks_an_array,
        stack::casts_through_a_closure,
        #[cfg(feature = "alloc")]
        || Some(pile::hash_after_600_steps() == pile::PINNED),
        #[cfg(feature = "alloc")]
        heap::meshes_and_picks_a_grid,
    ];
    (1..).zip(checks).find(|(_, check)| check() != Some(true)).map_or(0, |(number, _)| number)
}
