use super::oracle::Oracle;
use super::{for_all, hard_cases, in_each_dimension};
use crate::{Bounds, HitKind, InputError, Layout, Ray, Tolerance, Within};
use core::cell::Cell;
use proptest::sample::select;

#[test]
fn a_pick_follows_the_stretches_of_grown_cells() {
    fn property<const N: usize>() {
        let tolerances = select(&[1.0 / 1024.0, 1.0 / 1024.0, 1e-6, 0.03, 0.3, 0.49][..]);
        for_all(1500, (hard_cases::<N>(), tolerances), |(case, tolerance)| {
            let cast = case.layout().cast(case.ray(), &case);
            let pick =
                case.layout().pick_with(case.ray(), &case, Tolerance::new(tolerance).unwrap());
            Oracle::new(&case).assert_pick(tolerance, pick.as_ref(), cast.as_ref());
        });
    }
    in_each_dimension!(property);
}

fn floor([_, y]: [i32; 2]) -> Option<()> {
    (y < 0).then_some(())
}

#[test]
fn a_shallow_hit_on_a_floor_is_not_shifted_toward_the_viewer() {
    let ray = Ray::new([0.5, 0.125], [8192.0, -1.0]).unwrap();
    let hit = Layout::UNIT.pick(ray.with_max_t(1.0).unwrap(), &floor).unwrap();
    assert_eq!((hit.cell, hit.t), ([1024, -1], 0.125));
    // The stretch begins eight cells earlier, but its answer is past this maximum.
    assert_eq!(Layout::UNIT.pick(ray.with_max_t(0.1249).unwrap(), &floor), None);
}

#[test]
fn a_ray_that_starts_beside_a_surface_does_not_graze_it() {
    let ray = Ray::new([0.5, 1e-4], [1.0, 0.0]).unwrap().with_max_t(100.0).unwrap();
    assert_eq!(Layout::UNIT.pick(ray, &floor), None);
}

#[test]
fn a_graze_along_an_endless_floor_ends() {
    let ledge = |cell: [i32; 2]| floor(cell).filter(|()| cell[0] >= 3);
    let ray = Ray::new([0.5, 0.0], [1.0, 0.0]).unwrap().with_max_t(10.0).unwrap();
    let hit = Layout::UNIT.pick(ray, &ledge).unwrap();
    assert!(matches!(hit.kind, HitKind::Grazed(_)));
    assert_eq!((hit.cell, hit.t), ([3, -1], 2.5 - 1.0 / 1024.0));
}

#[test]
fn a_long_graze_that_ends_in_a_hit_is_no_graze() {
    let ledge = |[x, y]: [i32; 2]| (x >= 3 && y < 0 || x == 300).then_some(());
    let ray = Ray::new([0.5, 0.0], [1e-3, 0.0]).unwrap();
    let within =
        |max_t| Layout::UNIT.pick(ray.with_max_t(max_t).unwrap(), &ledge).map(|hit| hit.cell);
    assert_eq!([within(1e4), within(1e6)], [None, Some([300, 0])]);
}

#[test]
fn a_ray_that_comes_near_no_edge_costs_a_pick_no_more_reads_than_a_cast() {
    let reads = Cell::new(0);
    let counted = |cell| {
        reads.update(|reads| reads + 1);
        floor(cell)
    };
    let ray = Ray::new([0.3, 20.6], [100.0, -200.0]).unwrap().with_max_t(1.0).unwrap();
    let (cast, cast_reads) = (Layout::UNIT.cast(ray, &counted), reads.take());
    assert_eq!((Layout::UNIT.pick(ray, &counted), reads.take()), (cast, cast_reads));
}

#[test]
fn a_graze_from_afar_comes_before_the_hit_behind_it() {
    for (speed, gap) in [(1e-3, 1), (1e-3, 2), (1e3, 1), (1e3, 2)] {
        let solids = |cell: [i32; 2]| (cell == [-1, 4] || cell == [0, 4 - gap]).then_some(());
        let solids = Within::new(Bounds::new([-9; 2], [9; 2]), &solids);
        let hit = Layout::UNIT.pick(Ray::new([0.0, 1e20], [0.0, -speed]).unwrap(), &solids);
        // With no gap the two cells make one stretch.
        assert_eq!(hit.unwrap().cell, if gap == 1 { [0, 3] } else { [-1, 4] });
    }
}

#[test]
fn cells_grow_past_the_box() {
    let full = |_: [i32; 2]| Some(());
    let block = Within::new(Bounds::new([0, 0], [3, 3]), &full);
    let past =
        |gap: f32| Layout::UNIT.pick(Ray::new([-5.0, 4.0 + gap], [1.0, 0.0]).unwrap(), &block);
    assert_eq!(past(0.0009).map(|hit| hit.cell), Some([0, 3]));
    assert_eq!(past(0.0011), None);
}

#[test]
fn a_segment_grazes_only_before_its_end() {
    let lone = |cell: [i32; 2]| (cell == [3, 0]).then_some(());
    let to = |x: f32, y: f32| {
        Layout::UNIT.pick(Ray::segment([0.0, y], [x, y]).unwrap(), &lone).map(|hit| hit.cell)
    };
    assert_eq!([to(2.99, 1.0), to(3.0, 1.0)], [None, Some([3, 0])]);
    // Head on, the stretch holds a hit that the segment stops short of.
    assert_eq!([to(3.0, 0.5), to(3.0, 1e-4), to(3.01, 0.5)], [None, None, Some([3, 0])]);
}

#[test]
fn the_least_tolerance_still_catches_an_exact_corner() {
    let lone = |cell: [i32; 2]| (cell == [0, 1]).then_some(());
    let ray = Ray::new([0.5; 2], [1.0; 2]).unwrap().with_max_t(9.0).unwrap();
    assert_eq!(Layout::UNIT.cast(ray, &lone), None);
    assert_eq!(
        Layout::UNIT.pick_with(ray, &lone, Tolerance::new(1e-45).unwrap()).map(|hit| hit.cell),
        Some([0, 1])
    );
}

#[test]
fn a_tolerance_is_between_nothing_and_half_a_cell() {
    for cells in [0.0, -1.0, 0.5, f32::INFINITY] {
        assert_eq!(Tolerance::new(cells), Err(InputError::Tolerance(cells)));
    }
    assert!(Tolerance::new(f32::NAN).is_err());
    assert_eq!(f32::from(Tolerance::default()), 1.0 / 1024.0);
}

#[test]
fn a_graze_from_very_far_away_is_no_later_than_the_hit_behind_it() {
    let cells = [[13_000_393, 13_071_364], [13_000_391, 13_071_361], [13_000_388, 13_071_360]];
    let closure = |cell| cells.contains(&cell).then_some(());
    let solids = Within::new(Bounds::from_cells(cells), &closure);
    let layout = Layout::UNIT.with_offset([0.0, 1.39e-43]).unwrap();
    let ray = Ray::new([3.602886e16, 13_071_361.0], [-9.007215e15, 0.0]).unwrap();
    let (cast, pick) = (layout.cast(ray, &solids).unwrap(), layout.pick(ray, &solids).unwrap());
    assert_eq!((pick.cell, cast.cell), (cells[1], cells[2]));
    assert!(pick.t <= cast.t);
    assert_eq!(layout.pick(ray.with_max_t(cast.t).unwrap(), &solids), Some(pick));
}
