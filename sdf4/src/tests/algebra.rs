use super::{seeded, v};
use crate::strategies::{bivectors, directions, points, poses, vectors};
use crate::{Bivector, Mat4, Plane, Pose, Rotor, Vec4};
use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use std::format;

const A: Vec4 = v(2.0, -3.0, 5.0, -7.0);
const B: Vec4 = v(4.0, 6.0, -10.0, -0.5);

#[test]
fn vectors_work_by_component() {
    assert_eq!(
        [A + B, A - B, A * B, A / B, -A, 2.0 * A, A / 2.0],
        [
            v(6.0, 3.0, -5.0, -7.5),
            v(-2.0, -9.0, 15.0, -6.5),
            v(8.0, -18.0, -50.0, 3.5),
            v(0.5, -0.5, -0.5, 14.0),
            v(-2.0, 3.0, -5.0, 7.0),
            v(4.0, -6.0, 10.0, -14.0),
            v(1.0, -1.5, 2.5, -3.5),
        ]
    );
    assert_eq!([A.min(B), A.max(B)], [v(2.0, -3.0, -10.0, -7.0), v(4.0, 6.0, 5.0, -0.5)]);
    assert_eq!([A.abs(), A.copysign(B)], [v(2.0, 3.0, 5.0, 7.0), v(2.0, 3.0, -5.0, -7.0)]);
    assert_eq!(A.clamp(Vec4::splat(-4.0), Vec4::splat(3.0)), v(2.0, -3.0, 3.0, -4.0));
    assert_eq!([A.lerp(B, 0.25), A.midpoint(B)], [A + (B - A) / 4.0, v(3.0, 1.5, -2.5, -3.75)]);
    assert_eq!([A, B].into_iter().sum::<Vec4>(), A + B);
    assert_eq!((A.truncate(), <[f32; 4]>::from(A)), ([2.0, -3.0, 5.0], [2.0, -3.0, 5.0, -7.0]));

    let mut changed = A;
    changed[2] = A[1];
    changed *= 2.0;
    assert_eq!(changed, v(4.0, -6.0, -6.0, -14.0));
    assert_eq!(format!("{A:.1} {A:?}"), "[2.0, -3.0, 5.0, -7.0] Vec4(2.0, -3.0, 5.0, -7.0)");
}

#[test]
fn vectors_reduce_to_numbers() {
    assert_eq!([A.dot(B), A.length_squared(), A.distance_squared(B)], [-56.5, 87.0, 352.25]);
    assert_eq!([A.min_element(), A.max_element()], [-7.0, 5.0]);
    assert_eq!([A.element_sum(), A.element_product()], [-3.0, 210.0]);
    assert_eq!([A, B, -A, Vec4::ONE].map(Vec4::max_position), [2, 1, 3, 0]);
    assert_eq!(v(1.0, 2.0, 2.0, 4.0).distance(Vec4::ZERO), 5.0);
}

#[test]
fn what_has_no_direction_is_not_normalized() {
    for axis in 0..4 {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let mut vector = A;
            vector[axis] = bad;
            assert!(!vector.is_finite() && !vector.is_normalized());
            assert_eq!(vector.try_normalize(), None);
            assert!(!Pose::from_position(vector).is_finite());
            assert!(!vector.wedge(B).is_finite());
        }
    }
    assert_eq!([Vec4::ZERO.normalize_or(A), Vec4::ZERO.normalize_or_zero()], [A, Vec4::ZERO]);
    assert_eq!((Vec4::W * 3.0).normalize_or_zero(), Vec4::W);
    assert!(Vec4::ZERO.normalize().x.is_nan());
    assert!((Vec4::X * 1.00009).is_normalized() && !(Vec4::X * 0.9998).is_normalized());
}

#[test]
fn planes_are_in_order_and_turn_their_first_axis_toward_their_second() {
    for (index, plane) in Plane::ALL.into_iter().enumerate() {
        let ([first, second], unit) = (plane.axes().map(|i| Vec4::AXES[i]), Bivector::from(plane));
        assert_eq!(format!("{plane:?}").as_bytes(), plane.axes().map(|i| b"XYZW"[i]));
        assert_eq!((<[f32; 6]>::from(unit)[index], unit.length()), (1.0, 1.0));
        assert_eq!(first.wedge(second), unit);
        assert_eq!([unit.velocity_at(first), unit.velocity_at(second)], [second, -first]);
    }
    assert_eq!(Bivector::from(Plane::XY).dual(), Plane::ZW.into());
    assert_eq!(Bivector::from([1.0, 1.0, -1.0, 2.0, 3.0, 3.0]).length(), 5.0);
    assert_eq!(Vec4::X.cross(Vec4::Y, Vec4::Z), Vec4::W);
}

#[test]
fn matrices_are_stored_by_columns() {
    let matrix = Mat4::from_cols(A, B, Vec4::Z * 3.0, Vec4::ONE);
    assert_eq!([matrix * Vec4::Y, matrix.col(1), matrix.transpose().row(1)], [B; 3]);
    assert_eq!([matrix.row(0), matrix.diagonal()], [v(2.0, 4.0, 0.0, 1.0), v(2.0, 6.0, 3.0, 1.0)]);
    assert_eq!(matrix * B, A * 4.0 + B * 6.0 - Vec4::Z * 30.0 - Vec4::splat(0.5));
    assert_eq!((matrix * matrix.abs()) * B, matrix * (matrix.abs() * B));
    assert_eq!(matrix.abs().col(0), A.abs());
    assert_eq!(Mat4::from_diagonal(A) * B, A * B);
    assert_eq!([Mat4::from_diagonal(A).determinant(), matrix.determinant()], [210.0, 121.5]);
    assert_eq!(<[[f32; 4]; 4]>::from(matrix)[1], B.to_array());
    assert_eq!(Mat4::from(matrix.to_cols_array_2d()), matrix * Mat4::default());
}

#[test]
fn a_pose_turns_and_then_moves() {
    let quarter = Rotor::from_plane_angle(Plane::XW, core::f32::consts::FRAC_PI_2);
    let pose = Pose::from_position(A) * Pose::from_rotation(quarter);
    assert_abs_diff_eq!(pose.transform_point(Vec4::X), A + Vec4::W, epsilon = 1e-6);
    assert_abs_diff_eq!(pose.transform_vector(Vec4::X), Vec4::W, epsilon = 1e-6);
    assert!(pose.is_finite());
    assert!(!Pose::from_rotation(Rotor::from_plane_angle(Plane::XY, f32::NAN)).is_finite());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_vector_but_zero_normalizes(vector in vectors()) {
        let wide = vector.to_array().map(f64::from);
        let length = libm::sqrt(wide.iter().map(|x| x * x).sum());
        let expected = (length > 0.0).then(|| Vec4::from(wide.map(|x| (x / length) as f32)));
        prop_assert_eq!(vector.try_normalize().is_some(), expected.is_some());
        assert_abs_diff_eq!(vector.normalize_or_zero(), expected.unwrap_or_default(), epsilon = 3e-7);
    }

    #[test]
    fn wedge_and_cross_measure_what_vectors_span(a in points(), b in points(), c in points()) {
        let area = a.length_squared() * b.length_squared() - a.dot(b) * a.dot(b);
        assert_abs_diff_eq!(a.wedge(b).length_squared(), area, epsilon = 1e-3);
        assert_abs_diff_eq!(a.wedge(b).velocity_at(c), b * a.dot(c) - a * b.dot(c), epsilon = 1e-4);
        for side in [a, b, c] {
            assert_abs_diff_eq!(a.cross(b, c).dot(side), 0.0, epsilon = 1e-4);
        }
    }

    #[test]
    fn torque_dotted_with_spin_is_power(arm in points(), force in points(), spin in bivectors()) {
        assert_abs_diff_eq!(arm.wedge(force).dot(spin), force.dot(spin.velocity_at(arm)), epsilon = 1e-4);
        prop_assert_eq!(spin.dual().dual(), spin);
        prop_assert!(spin.is_finite());
    }

    #[test]
    fn a_direction_and_its_triple_are_a_frame(direction in directions()) {
        let [x, y, z] = direction.any_orthonormal_triple();
        let frame = Mat4::from_cols(x, y, z, direction);
        assert_abs_diff_eq!(frame.transpose() * frame, Mat4::IDENTITY, epsilon = 1e-6);
    }

    #[test]
    fn a_reflection_negates_only_the_part_along_the_normal(vector in points(), normal in directions()) {
        let (image, rest) = (vector.reflect(normal), vector.reject_from_normalized(normal));
        assert_abs_diff_eq!(image.dot(normal), -vector.dot(normal), epsilon = 1e-5);
        assert_abs_diff_eq!(image.midpoint(vector), rest, epsilon = 1e-5);
    }

    #[test]
    fn poses_compose_and_invert(a in poses(), b in poses(), point in points()) {
        let there = a.transform_point(b.transform_point(point));
        assert_abs_diff_eq!((a * b).transform_point(point), there, epsilon = 1e-5);
        assert_abs_diff_eq!(a.inverse_transform_point(there), b.transform_point(point), epsilon = 2e-5);
        assert_abs_diff_eq!(a * a.inverse(), Pose::IDENTITY, epsilon = 1e-5);
    }
}
