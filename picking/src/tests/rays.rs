use super::oracle::Ratio;
use super::{for_all, in_each_dimension};
use crate::strategies::{coordinates, rays};
use crate::{DepthRange, Face, InputError, Ray, Sign};
use approx::assert_abs_diff_eq;

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};
use proptest::array::uniform;
use std::vec::Vec;

#[test]
fn a_cursor_ray_goes_through_what_is_drawn_there() {
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let orthographic = proj::directx::orthographic(-4.0, 4.0, -3.0, 3.0, 0.5, 50.0);
    let projections = [
        (proj::directx::perspective(1.0, 1.5, 0.5, 50.0), DepthRange::ZeroToOne),
        (proj::directx::perspective_infinite(1.0, 1.5, 0.5), DepthRange::ZeroToOne),
        (proj::directx::perspective_infinite_reverse(1.0, 1.5, 0.5), DepthRange::Reversed),
        (proj::opengl::perspective(1.0, 1.5, 0.5, 50.0), DepthRange::MinusOneToOne),
        (orthographic, DepthRange::ZeroToOne),
        (reverse * orthographic, DepthRange::Reversed),
        (proj::opengl::orthographic(-4.0, 4.0, -3.0, 3.0, 0.5, 50.0), DepthRange::MinusOneToOne),
    ];
    let model_view = view::look_at_mat4(Vec3::new(5.0, 6.0, 7.0), Vec3::ZERO, Vec3::Y)
        * Mat4::from_rotation_y(0.4)
        * Mat4::from_scale(Vec3::new(0.5, 1.0, -1.5));
    for_all(100, uniform::<_, 3>(-2.0..2.0_f32), |point| {
        for (projection, depth) in projections {
            let (point, matrix) = (Vec3::from(point), projection * model_view);
            let drawn = matrix.project_point3(point);
            let cursor = [(1.0 + drawn.x) / 2.0, (1.0 - drawn.y) / 2.0];
            let ray = Ray::from_cursor(cursor, matrix.inverse().to_cols_array_2d(), depth).unwrap();
            let origin = Vec3::from(ray.origin());
            assert_abs_diff_eq!(model_view.transform_point3(origin).z, -0.5, epsilon = 1e-3);
            assert_abs_diff_eq!(
                Vec3::from(ray.at(origin.distance(point).into())).distance(point),
                0.0,
                epsilon = 1e-3
            );
        }
    });
}

#[test]
fn a_matrix_or_cursor_that_gives_no_ray_is_refused() {
    let from = |cursor, matrix: Mat4| {
        Ray::from_cursor(cursor, matrix.to_cols_array_2d(), DepthRange::ZeroToOne)
    };
    assert_eq!(from([0.5; 2], Mat4::ZERO), Err(InputError::SingularMatrix));
    assert_eq!(from([f32::INFINITY, 0.5], Mat4::IDENTITY), Err(InputError::Cursor(f32::INFINITY)));
    assert!(matches!(from([0.5; 2], Mat4::NAN), Err(InputError::Matrix(_))));
}

#[test]
fn a_plane_is_met_from_either_side_but_not_behind_or_along() {
    let ray = Ray::new([1.0, 2.0, 3.0], [0.0, -4.0, 1.0]).unwrap();
    assert_eq!(ray.intersect_plane([9.0, 1.0, 9.0], [0.0, 5.0, 0.0]), Some(0.25));
    assert_eq!(ray.intersect_plane([9.0, 1.0, 9.0], [0.0, -1e-45, 0.0]), Some(0.25));
    assert_eq!(ray.intersect_plane([0.0, 2.0, 0.0], [0.0, 1.0, 0.0]), Some(0.0));
    assert_eq!(
        ray.with_max_t(0.2).unwrap().intersect_plane([0.0, 1.0, 0.0], [0.0, 1.0, 0.0]),
        None
    );
    for (point, normal) in
        [([3.0; 3], [0.0, 1.0, 0.0]), ([0.0; 3], [0.0, 1.0, 4.0]), (ray.origin(), [1.0, 0.0, 0.0])]
    {
        assert_eq!(ray.intersect_plane(point, normal), None);
    }
    assert_eq!(ray.intersect_plane([0.0; 3], [f32::NAN, 1.0, 0.0]), None);
    assert_eq!(
        Ray::segment([1.0, 3.0], [1.0, -1.0]).unwrap().intersect_plane([0.0; 2], [0.0, 1.0]),
        Some(0.75)
    );
}

#[test]
fn a_box_is_entered_and_left_where_exact_arithmetic_says() {
    fn property<const N: usize>() {
        for_all(
            1500,
            (rays::<N>(), uniform::<_, N>((coordinates(), coordinates()))),
            |(ray, ends)| {
                let (min, max): ([f32; N], [f32; N]) =
                    (ends.map(|(a, b)| a.min(b)), ends.map(|(a, b)| a.max(b)));
                let (origin, direction) = (ray.origin(), ray.direction());
                let crossings = |near: bool| -> Vec<_> {
                    let crossing = |i: usize| {
                        let low = (direction[i] > 0.0) == near;
                        let gap = Ratio::of(if low { min[i] } else { max[i] })
                            .minus(&Ratio::of(origin[i]));
                        let face =
                            Face::<N>::new(i, if low { Sign::Minus } else { Sign::Plus }).unwrap();
                        (gap.over(&Ratio::of(direction[i])), face)
                    };
                    (0..N).filter(|&i| direction[i] != 0.0).map(crossing).collect()
                };
                let (entry, exit) = (
                    crossings(true).into_iter().max().unwrap(),
                    crossings(false).into_iter().min().unwrap(),
                );
                let beside =
                    (0..N).any(|i| direction[i] == 0.0 && !(min[i]..=max[i]).contains(&origin[i]));
                let hit = ray.intersect_box(min, max);
                assert_eq!(hit.is_some(), !beside && entry.0 <= exit.0 && exit.0 >= Ratio::of(0));
                if let Some(hit) = hit {
                    assert_eq!(
                        (hit.entry_face, hit.exit_face),
                        ((entry.0 >= Ratio::of(0)).then_some(entry.1), exit.1)
                    );
                    let entry = entry.0.max(Ratio::of(0));
                    assert!(
                        entry.brackets(&entry, hit.entry_t) && exit.0.brackets(&exit.0, hit.exit_t)
                    );
                }
            },
        );
    }
    in_each_dimension!(property);
}

#[test]
fn a_box_can_be_endless_but_not_inverted_or_out_of_reach() {
    let ray = Ray::new([0.0; 2], [1.0; 2]).unwrap();
    let slab = |low: f32| {
        ray.intersect_box([low, f32::NEG_INFINITY], [2.0, f32::INFINITY])
            .map(|hit| (hit.entry_t, hit.exit_t))
    };
    assert_eq!([slab(1.0), slab(3.0), slab(f32::NAN)], [Some((1.0, 2.0)), None, None]);
    assert_eq!(ray.with_max_t(0.5).unwrap().intersect_box([1.0; 2], [2.0; 2]), None);
}
