use super::{seeded, v};
use crate::strategies::{angles, bivectors, directions, points, rotors, rotors_3d, vectors};
use crate::{Bivector, Mat4, Plane, Rotor, Vec4};
use approx::assert_abs_diff_eq;
use core::f32::consts::{FRAC_1_SQRT_2, PI};
use proptest::prelude::*;

#[track_caller]
fn assert_is_rotation(rotor: Rotor) {
    let matrix = rotor.to_matrix();
    assert_abs_diff_eq!(matrix.transpose() * matrix, Mat4::IDENTITY, epsilon = 3e-6);
    assert_abs_diff_eq!(matrix.determinant(), 1.0, epsilon = 6e-6);
}

/// Where a spin takes `point` in one second, by the exponential series in `f64`.
fn integrate(spin: Bivector, point: Vec4) -> Vec4 {
    let mut term = point.to_array().map(f64::from);
    let mut sum = term;
    for order in 1..80 {
        let mut next = [0.0; 4];
        for (plane, rate) in Plane::ALL.into_iter().zip(spin.to_array()) {
            let ([a, b], rate) = (plane.axes(), f64::from(rate) / f64::from(order));
            next[b] += rate * term[a];
            next[a] -= rate * term[b];
        }
        term = next;
        sum = core::array::from_fn(|i| sum[i] + term[i]);
    }
    sum.map(|x| x as f32).into()
}

#[test]
fn a_rotor_is_still_a_rotation_after_a_million_steps() {
    for rate in [1e-4, 1.0 / 60.0, 1.0] {
        let step = Rotor::exp(Bivector::from([0.3, 1.1, -0.7, 0.2, 0.9, -1.3]) * rate);
        let mut rotor = Rotor::default();
        for _ in 0..1_000_000 {
            rotor *= step;
        }
        assert_is_rotation(rotor);
    }
}

#[test]
fn a_million_small_steps_end_at_the_right_angle() {
    let step = Rotor::from_plane_angle(Plane::YW, 1e-3);
    let rotor = (0..1_000_000).fold(Rotor::IDENTITY, |rotor, _| step * rotor);
    assert_abs_diff_eq!(rotor, Rotor::from_plane_angle(Plane::YW, 1e3), epsilon = 1e-3);
}

#[test]
fn the_same_quaternion_twice_is_its_3d_rotation() {
    let about_z = Rotor::from_quaternions([0.0, 0.0, 3.0, 3.0], [0.0, 0.0, 0.5, 0.5]).unwrap();
    assert_abs_diff_eq!(about_z * v(1.0, 0.0, 2.0, 3.0), v(0.0, 1.0, 2.0, 3.0), epsilon = 1e-6);
    let half = v(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_abs_diff_eq!(Vec4::from(about_z.to_quaternions()[1]), half);
    assert_eq!(Rotor::from_quaternions(Vec4::W, Vec4::ZERO), None);
    assert_eq!(Rotor::from_quaternions([f32::NAN; 4], Vec4::W), None);
}

#[test]
fn a_matrix_that_is_no_rotation_is_refused() {
    let shear = Mat4::from_cols(Vec4::X, v(0.01, 1.0, 0.0, 0.0), Vec4::Z, Vec4::W);
    let mirror = Mat4::from_diagonal(v(1.0, 1.0, 1.0, -1.0));
    for matrix in [shear, mirror, Mat4::IDENTITY * 1.01, Mat4::ZERO, Mat4::IDENTITY * f32::NAN] {
        assert_eq!(Rotor::from_matrix(matrix), None, "{matrix:?}");
    }
    assert_eq!(Rotor::from_matrix(Mat4::IDENTITY * 1.0005), Some(Rotor::IDENTITY));
}

#[test]
fn only_a_tilt_within_rounding_counts_as_3d() {
    let tilted = |angle| Rotor::from_plane_angle(Plane::ZW, angle).to_3d();
    assert_eq!(tilted(1e-6).unwrap().to_matrix().col(3).truncate(), [0.0; 3]);
    assert_eq!([tilted(1e-4), tilted(PI), tilted(f32::NAN)], [None; 3]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_plane_turns_by_its_angle_and_leaves_the_other_alone(index in 0..6_usize, angle in angles()) {
        let (plane, (sin, cos)) = (Plane::ALL[index], libm::sincosf(angle));
        let ([a, b], mut expected) = (plane.axes(), Mat4::IDENTITY);
        expected.columns[a] = Vec4::AXES[a] * cos + Vec4::AXES[b] * sin;
        expected.columns[b] = Vec4::AXES[b] * cos - Vec4::AXES[a] * sin;
        assert_abs_diff_eq!(Rotor::from_plane_angle(plane, angle).to_matrix(), expected, epsilon = 1e-6);
    }

    #[test]
    fn rotors_are_a_group_of_rotations(a in rotors(), b in rotors(), c in rotors(), point in points()) {
        assert_is_rotation(a * b);
        assert_abs_diff_eq!((a * b) * point, a * (b * point), epsilon = 1e-5);
        assert_abs_diff_eq!((a * b) * c, a * (b * c), epsilon = 3e-6);
        assert_abs_diff_eq!(a * a.inverse(), Rotor::IDENTITY, epsilon = 2e-6);
        prop_assert_eq!(a.inverse().to_matrix(), a.to_matrix().transpose());
        assert_abs_diff_eq!(a.normalize(), a, epsilon = 2e-6);
    }

    #[test]
    fn exp_is_where_a_steady_spin_leads(spin in bivectors(), slow in any::<bool>(), point in directions()) {
        let spin = if slow { spin * 0.06 } else { spin };
        assert_abs_diff_eq!(Rotor::exp(spin) * point, integrate(spin, point), epsilon = 3e-6);
    }

    #[test]
    fn any_finite_spin_gives_a_rotation(a in vectors(), b in vectors()) {
        let rotor = Rotor::exp([a.x, a.y, a.z, a.w, b.x, b.y].into());
        prop_assert!(rotor.is_finite());
        assert_is_rotation(rotor);
    }

    #[test]
    fn log_is_the_shortest_way_to_a_rotor(rotor in rotors(), spin in bivectors()) {
        assert_abs_diff_eq!(Rotor::exp(rotor.log()), rotor, epsilon = 3e-6);
        prop_assert!(Rotor::exp(spin).log().length() <= spin.length() + 1e-5);
        let small = spin * 1e-4;
        assert_abs_diff_eq!(Rotor::exp(small).log(), small, epsilon = 1e-9);
    }

    #[test]
    fn slerp_goes_steadily_from_end_to_end(a in rotors(), b in rotors(), t in 0.0..0.9_f32) {
        let between = |a: Rotor, b: Rotor| (b * a.inverse()).log().length();
        assert_abs_diff_eq!(a.slerp(b, 0.0), a, epsilon = 3e-6);
        assert_abs_diff_eq!(a.slerp(b, 1.0), b, epsilon = 5e-6);
        assert_abs_diff_eq!(between(a, a.slerp(b, t)), t * between(a, b), epsilon = 1e-5);
        assert_abs_diff_eq!(between(a.slerp(b, t), b), (1.0 - t) * between(a, b), epsilon = 1e-5);
    }

    #[test]
    fn an_arc_is_the_least_turn_between_directions(
        from in directions(), other in directions(), near in -1..=1_i8, gap in -9..0_i32,
    ) {
        let to = match near {
            0 => other,
            _ => from * f32::from(near) + other * libm::exp10f(gap as f32),
        };
        let (rotor, to) = (Rotor::from_rotation_arc(from * 3.0, to * 0.1), to.normalize());
        assert_abs_diff_eq!(rotor * from, to, epsilon = 3e-6);
        let angle = 2.0 * libm::atan2f(from.distance(to), from.distance(-to));
        assert_abs_diff_eq!(rotor.log().length(), angle, epsilon = 3e-6);

        let flat = from.with_w(0.0);
        prop_assert!(Rotor::from_rotation_arc(flat, -flat).to_3d().is_some());
        prop_assert_eq!(Rotor::from_rotation_arc(from, Vec4::ZERO), Rotor::IDENTITY);
    }

    #[test]
    fn a_matrix_gives_back_its_rotor(rotor in rotors()) {
        assert_abs_diff_eq!(Rotor::from_matrix(rotor.to_matrix()).unwrap(), rotor, epsilon = 2e-6);
        let [left, right] = rotor.to_quaternions();
        prop_assert_eq!(Rotor::from_quaternions(left, right), Some(rotor));
    }

    #[test]
    fn a_plane_turns_with_the_vectors_that_span_it(rotor in rotors(), a in directions(), b in directions()) {
        assert_abs_diff_eq!(rotor * a.wedge(b), (rotor * a).wedge(rotor * b), epsilon = 3e-6);
    }

    #[test]
    fn turns_in_3d_never_leak_into_w(a in rotors_3d(), b in rotors_3d(), t in 0.0..1.0_f32) {
        for rotor in [a * b, a.slerp(b, t), Rotor::from_matrix(a.to_matrix()).unwrap()] {
            let matrix = rotor.to_matrix();
            prop_assert_eq!([matrix.col(3).truncate(), matrix.row(3).truncate()], [[0.0; 3]; 2]);
        }
    }
}
