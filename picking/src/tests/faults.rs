//! One test for each fault that users of other voxel casters have reported.

use crate::{Bounds, HitKind, InputError, Layout, Ray, Within};
use std::vec::Vec;

fn only<const N: usize>(solid: [i32; N]) -> impl Fn([i32; N]) -> Option<()> {
    move |cell| (cell == solid).then_some(())
}

fn ray(origin: [f32; 3], direction: [f32; 3]) -> Ray<3> {
    Ray::new(origin, direction).unwrap().with_max_t(100.0).unwrap()
}

/// The 26 ways to a cell's neighbors.
fn directions() -> impl Iterator<Item = [i32; 3]> {
    Bounds::new([-1; 3], [1; 3]).cells().filter(|&step| step != [0; 3])
}

#[test]
fn an_integer_origin_starts_in_the_cell_that_it_moves_into() {
    for step in directions() {
        let hit = Layout::UNIT.cast(ray([2.0; 3], step.map(|x| x as f32)), &|_| Some(())).unwrap();
        assert_eq!((hit.cell, hit.kind, hit.t), (step.map(|x| 2 + x.min(0)), HitKind::Inside, 0.0));
    }
}

#[test]
fn a_zero_component_of_either_sign_hits_from_outside_the_box() {
    let solid = only([0, 0, 0]);
    for (zero, y) in [(0.0, 0.5), (-0.0, 0.5), (0.0, 0.0), (-0.0, 0.0)] {
        let hit = Layout::UNIT.cast(
            ray([5.0, y, y], [-1.0, zero, zero]),
            &Within::new(Bounds::new([0; 3], [1; 3]), &solid),
        );
        assert_eq!(hit.map(|hit| (hit.t, hit.point)), Some((4.0, [1.0, y, y])));
    }
}

#[test]
fn a_segment_that_ends_on_a_corner_ends_there() {
    for step in directions() {
        let segment = Ray::segment([0.5; 3], step.map(|x| 3.0 * x as f32)).unwrap();
        let steps: Vec<_> = Layout::UNIT.cells(segment).take(100).collect();
        let last = step.map(|x| if x > 0 { 2 } else { 3 * x });
        assert_eq!(steps.last().unwrap().cell, last);
        assert_eq!(steps.len() as i32, 1 + last.iter().map(|x| x.abs()).sum::<i32>());
    }
}

#[test]
fn negative_coordinates_round_down() {
    let hit =
        Layout::UNIT.cast(ray([-0.5, -0.5, -0.5], [-1.0, 0.0, 0.0]), &only([-3, -1, -1])).unwrap();
    assert_eq!((hit.t, hit.adjacent()), (1.5, Some([-2, -1, -1])));
    assert_eq!(Layout::UNIT.cell_at([-1e-45, -1.0, -0.0]), Some([-1, -1, 0]));
    assert_eq!(Layout::UNIT.cell_at([3e9, 0.0]), None);
}

#[test]
fn the_placement_cell_shares_a_face_even_through_a_corner() {
    for step in directions() {
        let hit = Layout::UNIT
            .pick(ray(step.map(|x| 0.5 - 3.0 * x as f32), step.map(|x| x as f32)), &only([0; 3]));
        assert_eq!(hit.unwrap().adjacent().unwrap().iter().map(|x| x.abs()).sum::<i32>(), 1);
    }
}

#[test]
fn a_ray_that_is_not_finite_cannot_be_built() {
    assert!(
        matches!(Ray::new([f32::NAN, 0.0], [1.0, 0.0]), Err(InputError::Origin(x)) if x.is_nan())
    );
    assert_eq!(Ray::new([0.0; 2], [1.0, f32::INFINITY]), Err(InputError::Direction(f32::INFINITY)));
    assert_eq!(Ray::segment([1.0; 2], [1.0; 2]), Err(InputError::ZeroDirection));
    assert!(Ray::segment([1.0; 2], [1.0, f32::NAN]).is_err());
    let ray = Ray::new([0.0; 2], [1.0; 2]).unwrap();
    assert_eq!(ray.with_max_t(-1.0), Err(InputError::MaxT(-1.0)));
    assert!(ray.with_max_t(f64::NAN).is_err());
    assert_eq!(Layout::<2>::new(0.0), Err(InputError::Size(0.0)));
    assert_eq!(
        Layout::UNIT.with_offset([0.0, f32::INFINITY]),
        Err(InputError::Offset(f32::INFINITY))
    );
}

#[test]
fn no_ray_leaks_through_a_diagonal_wall() {
    let (layout, wall) =
        (Layout::new(0.1875).unwrap(), |[x, _, z]: [i32; 3]| (x + z == 60).then_some(()));
    for [x, y, z] in Bounds::new([1, -3, 1], [9, 3, 9]).cells().map(|step| step.map(|x| x as f32)) {
        let through_the_seam = ray([7.3125 + x, 0.84375 + y, 4.125 + z], [-x, -y, -z]);
        assert_eq!(
            layout.cast(through_the_seam, &wall).map(|hit| (hit.cell, hit.t)),
            Some(([38, 4, 22], 1.0))
        );
    }
}
