use super::{seeded, v};
use crate::strategies::{angles, points, poses};
use crate::*;
use approx::assert_abs_diff_eq;
use core::f32::consts::{FRAC_PI_2, PI};
use proptest::prelude::*;
use std::string::ToString;

#[test]
fn rays_follow_the_field_of_view_and_the_aspect_ratio() -> Result<(), CameraError> {
    let ray = Camera::perspective(2.0 * libm::atanf(0.5))?.ray([1.0, 0.25], 3.0);
    assert_eq!(ray.origin(), Vec4::ZERO);
    assert_abs_diff_eq!(ray.direction(), v(1.5, 0.25, -1.0, 0.0).normalize());
    let ray = Camera::orthographic(4.0)?.ray([0.0, 1.0], 3.0);
    assert_eq!([ray.origin(), ray.direction()], [v(-6.0, -2.0, 0.0, 0.0), -Vec4::Z]);
    Ok(())
}

#[test]
fn impossible_projections_are_refused() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Camera::perspective(bad).is_err() && Camera::orthographic(bad).is_err());
    }
    let message = Camera::perspective(PI).unwrap_err().to_string();
    assert_eq!(message, "a field of view must be between 0° and 180°, not 180° (3.1415927 rad)");
}

#[test]
fn a_range_along_w_says_which_side_a_shape_is_on() {
    let (mut camera, pose) = (Camera::perspective(1.0).unwrap(), Pose::from_position(Vec4::ONE));
    let (ball, cube) = (Hypersphere::new(0.5).unwrap(), Cube::new([1.0; 3]).unwrap());
    assert_eq!(camera.slice_range(&ball, pose), [0.5, 1.5]);
    assert_eq!(camera.slice_range(&cube, pose), [f32::NEG_INFINITY, f32::INFINITY]);
    camera.pose.rotation = Rotor::from_plane_angle(Plane::XW, FRAC_PI_2);
    assert_abs_diff_eq!(camera.slice_range(&cube, pose)[..], [-1.5, -0.5], epsilon = 1e-6);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn projecting_undoes_a_ray(
        pose in poses(), screen in [0.0..1.0_f32, 0.0..1.0], aspect in 0.5..2.5_f32, flat in any::<bool>(),
    ) {
        let projection = match flat {
            true => Projection::Orthographic { height: 3.0 },
            false => Projection::Perspective { fov: 1.2 },
        };
        let camera = Camera::new(pose, projection)?;
        let ray = camera.ray(screen, aspect);
        let projected = camera.project(ray.at(3.0) + camera.off_slice() * 0.5, aspect).unwrap();
        assert_abs_diff_eq!(projected.screen[..], screen, epsilon = 1e-5);
        assert_abs_diff_eq!(projected.offset, 0.5, epsilon = 1e-5);
        let ahead = pose.rotation * -Vec4::Z;
        assert_abs_diff_eq!(projected.depth, 3.0 * ray.direction().dot(ahead), epsilon = 1e-5);
        prop_assert_eq!(camera.project(ray.at(-1.0), aspect), None);
    }

    #[test]
    fn looking_at_a_target_centers_it_upright_in_the_same_slice(pose in poses(), target in points()) {
        let mut camera = Camera::new(pose, Projection::Perspective { fov: 1.0 })?;
        let slice = camera.off_slice();
        camera.look_at(target);
        assert_abs_diff_eq!(camera.off_slice(), slice, epsilon = 3e-6);
        if (target - pose.position).reject_from_normalized(slice).length() > 0.05 {
            assert_abs_diff_eq!(camera.project(target, 1.0).unwrap().screen[..], [0.5; 2], epsilon = 1e-4);
            let axes = camera.pose.rotation.to_matrix();
            prop_assert!(axes.col(0).y.abs() < 2e-4 && axes.col(1).y > -2e-4, "{axes:?}");
        }
    }

    #[test]
    fn an_orbit_starts_where_it_is_put(position in points(), target in points()) {
        let orbit = Orbit::looking_from(position, target);
        let pose = orbit.pose();
        assert_abs_diff_eq!(pose.position, position, epsilon = 1e-5);
        let ahead = pose.transform_point(Vec4::Z * -orbit.distance);
        assert_abs_diff_eq!(ahead, target.with_w(position.w), epsilon = 1e-5);
        assert_abs_diff_eq!((pose.rotation * Vec4::X).y, 0.0, epsilon = 1e-6);
    }

    #[test]
    fn the_view_comes_back_from_any_drag(drags in prop::collection::vec((0..6_usize, angles()), 0..20)) {
        let home = Orbit::looking_from([1.0, 2.0, 8.0, 0.0], Vec4::Y);
        let mut orbit = home;
        for (plane, angle) in drags {
            orbit.turn_slice(Plane::ALL[plane], angle);
        }
        let mut slid = orbit;
        slid.slide(2.0);
        let moved = orbit.pose().inverse_transform_point(slid.pose().position);
        assert_abs_diff_eq!(moved, Vec4::W * 2.0, epsilon = 1e-5);
        orbit.slice = Rotor::IDENTITY;
        prop_assert_eq!(orbit.pose(), home.pose());
    }
}
