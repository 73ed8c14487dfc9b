//! The strategies find the fault in the voxel ray caster that most tutorials give, and shrink it to a small case.
//!
//! `cargo run -p picking --features proptest --example textbook`

use picking::strategies::{Case, cases};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use std::array::from_fn;

/// How a caster finds the t of its first plane on one axis, from its position in cells and its direction.
type FirstCrossing = fn(f64, f64) -> f64;

/// The grid walk of Amanatides and Woo: always cross the plane that comes soonest.
fn walk(case: &Case<3>, first_crossing: FirstCrossing) -> Option<[i32; 3]> {
    let direction = case.direction.map(f64::from);
    let start: [f64; 3] =
        from_fn(|i| (f64::from(case.origin[i]) - f64::from(case.offset[i])) / f64::from(case.size));
    // A ray that starts on a plane starts in the cell that it moves into.
    let mut cell: [i32; 3] = from_fn(
        |i| if direction[i] < 0.0 { start[i].ceil() - 1.0 } else { start[i].floor() } as i32,
    );
    let mut next: [f64; 3] =
        from_fn(|i| first_crossing(start[i] - f64::from(cell[i]), direction[i]));
    // No case starts farther than this from its cells.
    for _ in 0..100_000 {
        if case.cells.contains(&cell) {
            return Some(cell);
        }
        let axis = (1..3).fold(0, |soonest, i| if next[i] < next[soonest] { i } else { soonest });
        cell[axis] += direction[axis].signum() as i32;
        next[axis] += 1.0 / direction[axis].abs();
    }
    None
}

/// Divides by zero if the ray does not move on this axis, and counts on getting +∞. It may get −∞ or NaN.
fn textbook(within_cell: f64, direction: f64) -> f64 {
    (if direction > 0.0 { 1.0 } else { 0.0 } - within_cell) / direction
}

fn mended(within_cell: f64, direction: f64) -> f64 {
    if direction == 0.0 { f64::INFINITY } else { textbook(within_cell, direction) }
}

/// The smallest case on which `caster` is wrong, and how. Rounding by up to 10⁻⁴ cells is forgiven.
fn fault_of(caster: impl Fn(&Case<3>) -> Option<[i32; 3]>) -> Option<String> {
    let config =
        Config { failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Config::default() };
    let outcome =
        TestRunner::new(config).run(&cases(), |case| Ok(case.check_within(1e-4, caster(&case))?));
    match outcome {
        Ok(()) => None,
        Err(TestError::Fail(reason, case)) => Some(format!("{reason}, in\n    {case:?}")),
        Err(TestError::Abort(reason)) => panic!("the run gave up: {reason}"),
    }
}

fn main() {
    let faults = [
        ("the textbook caster", fault_of(|case| walk(case, textbook))),
        ("the mended caster", fault_of(|case| walk(case, mended))),
        ("Layout::cast", fault_of(|case| case.layout().cast(case.ray(), case).map(|hit| hit.cell))),
    ];
    for (caster, fault) in &faults {
        println!("{caster}: {}", fault.as_deref().unwrap_or("no fault found"));
    }
    assert_eq!(faults.map(|(_, fault)| fault.is_some()), [true, false, false]);
}

#[test]
fn only_the_textbook_caster_is_caught() {
    main();
}
