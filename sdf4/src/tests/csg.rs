use super::{ray, seeded, v};
use crate::strategies::{check_sdf, check_sdf_between, points, posed, primitives};
use crate::*;
use approx::assert_abs_diff_eq;
use core::f32::consts::FRAC_PI_4;
use proptest::prelude::*;
use std::string::ToString;

type Outcome = Result<(), ShapeError>;

fn bounded(min: Vec4, max: Vec4) -> Extent {
    Extent::Bounded(Aabb { min, max })
}

#[test]
fn a_blend_fills_or_cuts_a_quarter_of_its_width_where_the_fields_meet() -> Outcome {
    let (floor, wall) = (HalfSpace::FLOOR, HalfSpace::new(Vec4::X)?);
    let (even, apart) = (v(1.0, 1.0, 0.0, 0.0), v(1.0, 3.0, 0.0, 0.0));
    assert_eq!(
        [even, apart].map(|p| floor.union(wall).blend(2.0).unwrap().distance(p)),
        [0.5, 1.0]
    );
    assert_eq!(floor.intersect(wall).blend(2.0)?.distance(even), 1.5);
    assert_eq!(floor.subtract(wall).blend(2.0)?.distance(v(-1.0, 1.0, 0.0, 0.0)), 1.5);
    assert_abs_diff_eq!(floor.union(wall).blend(2.0)?.normal(even), even.normalize());
    Ok(())
}

#[test]
fn each_modifier_makes_the_shape_that_it_names() -> Outcome {
    let (cube, ball) = (Hypercube::new([2.0; 4])?, Hypersphere::new(0.5)?);
    assert_eq!(cube.scaled(4.0)?.distance(Vec4::X * 6.0), 2.0);
    assert_eq!(cube.rounded(0.5)?.distance(Vec4::splat(2.0)), 1.5);
    let shell = cube.shell(0.25)?;
    assert_eq!([2.0, 0.875, 0.0].map(|x| shell.distance(Vec4::X * x)), [1.0, -0.125, 0.75]);

    let twins = ball.translated(Vec4::W * 2.0)?.mirrored(Vec4::W * 3.0)?;
    assert_eq!([2.0, 0.0, -2.0].map(|w| twins.distance(Vec4::W * w)), [-0.5, 1.5, -0.5]);
    let row = ball.repeated([0.0, 0.0, 0.0, 2.0], [1, 1, 1, 3])?;
    let along = [-2.0, 0.0, 1.0, 2.0, 4.0, 6.0].map(|w| row.distance(Vec4::W * w));
    assert_eq!(along, [1.5, -0.5, 0.5, -0.5, -0.5, 1.5]);

    let (extruded, spherinder) = (Sphere::new(0.5)?.extruded(3.0)?, Spherinder::new(0.5, 3.0)?);
    for point in [Vec4::X * 0.1, Vec4::W * 1.4, v(1.0, 2.0, 3.0, -4.0)] {
        assert_eq!(extruded.distance(point), spherinder.distance(point));
        assert_abs_diff_eq!(extruded.normal(point), spherinder.normal(point), epsilon = 1e-6);
    }
    assert!(extruded.is_exact() && cube.rounded(0.5)?.is_exact() && !shell.is_exact());
    Ok(())
}

#[test]
fn copies_of_a_lopsided_shape_keep_the_field_continuous() -> Outcome {
    let wedge = Hypercube::new([1.0; 4])?.intersect(HalfSpace::new([1.0, 1.0, 0.0, 0.0])?);
    let grid = wedge.repeated(Vec4::splat(1.1), [3, 2, 1, 2])?;
    assert_eq!(check_sdf(&grid, Aabb::from_center(Vec4::ONE, Vec4::splat(3.0))), Ok(()));
    for inside in [v(-0.3, -0.3, 0.0, 0.0), v(1.9, 0.8, 0.0, 1.1)] {
        assert!(grid.contains(inside) && !grid.contains(inside + v(0.6, 0.6, 0.0, 0.0)));
    }
    Ok(())
}

#[test]
fn bounds_stay_tight() -> Outcome {
    let (cube, ball, one) = (Hypercube::new([2.0; 4])?, Hypersphere::new(1.0)?, Vec4::ONE);
    let beside = ball.translated(Vec4::X * 1.5)?;
    assert_eq!(cube.union(beside).extent(), bounded(-one, v(2.5, 1.0, 1.0, 1.0)));
    assert_eq!(cube.intersect(beside).extent(), bounded(v(0.5, -1.0, -1.0, -1.0), one));
    assert_eq!(cube.subtract(beside).blend(0.5)?.extent(), cube.extent());
    assert_eq!(cube.intersect(HalfSpace::FLOOR).extent(), bounded(-one, v(1.0, 0.0, 1.0, 1.0)));
    assert_eq!(cube.union(ball).blend(1.0)?.extent(), cube.extent().grow(0.25));
    assert_eq!(cube.rounded(0.5)?.scaled(2.0)?.shell(0.1)?.extent(), cube.extent().grow(2.0));
    let far = v(2.5, 1.0, 1.0, 1.0);
    assert_eq!(beside.mirrored(Vec4::X)?.extent(), bounded(-far, far));

    // Boxes of boxes would double in size by the second turn.
    let turn = Pose::from_rotation(Rotor::from_plane_angle(Plane::XW, FRAC_PI_4));
    let twice = cube.posed(turn)?.posed(turn)?.extent().aabb().unwrap();
    assert_abs_diff_eq!(twice, Aabb { min: -one, max: one }, epsilon = 1e-6);
    assert_abs_diff_eq!(ball.posed_extent(turn).aabb().unwrap(), twice, epsilon = 1e-6);
    Ok(())
}

#[test]
fn the_kind_of_extent_follows_the_operation() -> Outcome {
    let kinds: [Primitive; 3] =
        [Hypersphere::new(1.0)?.into(), Sphere::new(1.0)?.into(), HalfSpace::FLOOR.into()];
    let rank = |extent| match extent {
        Extent::Bounded(_) => 0,
        Extent::Prism(_) => 1,
        Extent::Endless => 2,
    };
    for (i, a) in kinds.into_iter().enumerate() {
        for (j, b) in kinds.into_iter().enumerate() {
            assert_eq!(rank(a.union(b).extent()), if i == j { i } else { 2 });
            assert_eq!(rank(a.intersect(b).extent()), i.min(j));
            assert_eq!(rank(a.subtract(b).extent()), i);
            assert_eq!(a.subtract(b).ignores_w(), i > 0 && j > 0);
        }
    }
    Ok(())
}

#[test]
fn what_cannot_be_built_is_refused_by_name() -> Outcome {
    let (cube, ball) = (Cube::new([1.0; 3])?, Hypersphere::new(1.0)?);
    let tilt = Pose::from_rotation(Rotor::from_plane_angle(Plane::XW, 0.5));
    for (error, message) in [
        (cube.posed(tilt).err(), "a 3D object turns only in xy, xz and yz"),
        (cube.mirrored(Vec4::ONE).err(), "a 3D object's mirror must have no w"),
        (cube.repeated(Vec4::ONE, [1, 1, 1, 2]).err(), "along w, which is inf, not 1"),
        (ball.repeated(Vec4::ONE, [2, 1, 1, 1]).err(), "along x, which is 2, not 1"),
        (ball.repeated(Vec4::ONE, [0, 1, 1, 1]).err(), "from 1 to 65536, not 0"),
        (ball.extruded(1.0).err(), "only a 3D object can be extruded"),
        (ball.translated([f32::NAN; 4]).err(), "a position must be finite"),
        (ball.translated([3e38; 4]).err(), "within ±1e15"),
        (ball.scaled(-1.0).err(), "a scale must be from 1e-9 to 1e9, not -1.0"),
        (ball.shell(0.0).err(), "a thickness must be"),
        (ball.union(cube).blend(f32::INFINITY).err(), "a blend must be"),
        (ball.scaled(1e9)?.scaled(1e9).err(), "reach 1e18 from its origin"),
        (ball.scaled(1e-9)?.scaled(1e-9).err(), "too small to measure"),
    ] {
        let error = error.expect(message).to_string();
        assert!(error.contains(message), "{error}");
    }
    Ok(())
}

#[test]
fn a_posed_and_scaled_primitive_keeps_its_closed_form() -> Outcome {
    let placed = Hypersphere::new(1.0)?.translated(Vec4::X)?.scaled(2.0)?.translated(Vec4::Y)?;
    let center = v(2.0, 1.0, 0.0, 0.0);
    let (inner, scale, pose) = placed.structure().unplaced();
    assert_eq!(inner.primitive(), Some(Hypersphere::new(1.0)?.into()));
    assert_eq!((scale, pose), (2.0, Pose::from_position(center)));
    let no_steps = March { steps: 0, ..March::default() };
    let hit = placed.cast(ray(center + Vec4::W * 5.0, -Vec4::W), no_steps).hit().unwrap();
    assert_eq!((hit.distance, hit.normal), (3.0, Vec4::W));
    assert_eq!(placed.closest_point(center + Vec4::Z), center + Vec4::Z * 2.0);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn sharp_operations_are_set_operations(
        (a, pose) in posed(primitives()), b in primitives(), point in points(), to in points(),
    ) {
        let a = a.posed(pose)?;
        let (in_a, in_b) = (a.contains(point), b.contains(point));
        prop_assert_eq!(a.union(b).contains(point), in_a || in_b);
        prop_assert_eq!(a.intersect(b).contains(point), in_a && in_b);
        prop_assert_eq!(a.subtract(b).contains(point), in_a && b.distance(point) >= 0.0);
        let nested = a.union(b).blend(0.3)?.shell(0.2)?.subtract(a.intersect(b).rounded(0.1)?);
        prop_assert_eq!(check_sdf_between(&nested, point, to, 2e-5), Ok(()));
    }
}
