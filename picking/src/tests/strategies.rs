use super::{for_all, hard_cases, in_each_dimension};
use crate::strategies::{Case, cases};
use crate::{HitKind, Layout, Solids};
use core::cell::Cell;
use proptest::test_runner::{TestError, TestRunner};
use std::string::ToString;
use std::{format, vec};

#[test]
fn the_check_accepts_every_order_of_the_axes_and_no_empty_cell() {
    fn property<const N: usize>() {
        for_all(500, hard_cases::<N>(), |case| {
            for turn in 0..N {
                fn turned<T, const N: usize>(mut array: [T; N], by: usize) -> [T; N] {
                    array.rotate_left(by);
                    array
                }
                let other = Case {
                    size: case.size,
                    offset: turned(case.offset, turn),
                    cells: case.cells.iter().map(|&cell| turned(cell, turn)).collect(),
                    origin: turned(case.origin, turn),
                    direction: turned(case.direction, turn),
                };
                let answer =
                    other.layout().cast(other.ray(), &other).map(|hit| turned(hit.cell, N - turn));
                assert_eq!((case.check(answer), case.check_within(0.01, answer)), (Ok(()), Ok(())));
            }
            let accepted = case.check(Some([i32::MAX; N])).unwrap_err().accepted;
            assert!(accepted.into_iter().flatten().all(|cell| case.get(cell).is_some()));
        });
    }
    in_each_dimension!(property);
}

#[test]
fn the_check_refuses_a_leak_with_any_slack() {
    let cells = vec![[0, 1], [1, 0], [1, 1]];
    let seam = Case { size: 1.0, offset: [0.0; 2], cells, origin: [0.5; 2], direction: [1.0; 2] };
    assert_eq!(
        seam.check_within(0.4, Some([1, 1])).unwrap_err().to_string(),
        "the answer was a hit on [1, 1], but should be a hit on [0, 1] or a hit on [1, 0]"
    );
    assert!(seam.check_within(0.4, None).is_err());
}

#[test]
fn slack_forgives_only_what_is_near_a_tie() {
    let past_a_corner = Case {
        size: 2.0,
        offset: [0.0; 2],
        cells: vec![[0, 1]],
        origin: [1.04, 1.0],
        direction: [3.0; 2],
    };
    assert!(past_a_corner.check_within(0.009, Some([0, 1])).is_err());
    assert!(past_a_corner.check_within(0.011, Some([0, 1])).is_ok());

    let leaving = |y| Case { origin: [1.0, y], direction: [0.0, -1.0], ..past_a_corner.clone() };
    assert!(leaving(1.99).check_within(0.01, Some([0, 1])).is_ok());
    assert!(leaving(1.97).check_within(0.01, Some([0, 1])).is_err());
    assert!(leaving(2.0).check_within(0.01, Some([0, 1])).is_err());

    let below = |y| Case { origin: [1.0, y], direction: [1.0, 0.0], ..past_a_corner.clone() };
    assert!(below(1.99).check_within(0.01, Some([0, 1])).is_ok());
    assert!(below(1.97).check_within(0.01, Some([0, 1])).is_err());
}

#[test]
fn a_case_prints_as_the_rust_that_makes_it() {
    macro_rules! assert_prints_itself {
        ($($case:tt)*) => {
            let squeeze = |text: &str| text.replace([' ', '\n'], "");
            assert_eq!(squeeze(&format!("{:#?}", $($case)*)), squeeze(stringify!($($case)*)));
        };
    }
    assert_prints_itself! {
        Case { size: 0.1, offset: [-0.0, 1e30], cells: vec![[1, -2]], origin: [1.0, 1e-45], direction: [0.5, 3.0] }
    }
}

#[test]
fn a_grid_and_its_ray_shrink_together() {
    // This caster cannot hit anything from above.
    let outcome = TestRunner::deterministic().run(&cases::<3>(), |case| {
        let hit = case.layout().cast(case.ray(), &case);
        let hit = hit.filter(|hit| hit.face().is_none_or(|face| face.normal() != [0, 1, 0]));
        Ok(case.check(hit.map(|hit| hit.cell))?)
    });
    let Err(TestError::Fail(_, case)) = outcome else { panic!("the fault went unnoticed") };
    assert!(case.cells.len() == 1 && case.layout() == Layout::UNIT, "{case:?}");
    assert!(case.cells[0].iter().all(|x| x.abs() <= 4), "{case:?}");
}

#[test]
fn cases_are_rich_in_ties_grazes_and_every_kind_of_answer() {
    let counts = [(); 5].map(|()| Cell::new(0));
    for_all(1000, cases::<3>(), |case| {
        let kind = match case.layout().pick(case.ray(), &case).map(|hit| hit.kind) {
            None => 0,
            Some(HitKind::Inside) => 1,
            Some(HitKind::Entered(_)) => 2,
            Some(HitKind::Grazed(_)) => 3,
        };
        counts[kind].update(|count| count + 1);
        let is_tie = case.check(Some([i32::MAX; 3])).unwrap_err().accepted.len() > 1;
        counts[4].update(|count| count + u32::from(is_tie));
    });
    assert!(counts.iter().all(|count| count.get() >= 50), "{counts:?}");
}
