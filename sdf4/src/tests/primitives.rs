use super::{scales, seeded, v};
use crate::strategies::{check_sdf_between, directions, points, primitives, vectors};
use crate::*;
use approx::{assert_abs_diff_eq, assert_relative_eq};
use core::f32::consts::PI;
use libm::hypotf as hypot;
use proptest::prelude::*;
use std::string::ToString;

/// A primitive, and the inequality that defines it.
type Defined = (Primitive, fn(Vec4) -> bool);

fn xyz(p: Vec4) -> f32 {
    p.with_w(0.0).length()
}

/// No two lengths of one solid are alike, and none is 1 or 2, so that no slip in a formula cancels.
fn solids() -> Result<[Defined; 15], ShapeError> {
    Ok([
        (Cube::new([0.6, 1.4, 2.2])?.into(), |p| {
            p.x.abs() < 0.3 && p.y.abs() < 0.7 && p.z.abs() < 1.1
        }),
        (Sphere::new(0.7)?.into(), |p| xyz(p) < 0.7),
        (Cylinder::new(0.7, 2.6)?.into(), |p| hypot(p.x, p.z) < 0.7 && p.y.abs() < 1.3),
        (Torus::new(1.3, 0.7)?.into(), |p| hypot(hypot(p.x, p.z) - 1.3, p.y) < 0.7),
        (Capsule::new(0.7, 2.6)?.into(), |p| p.distance(Vec4::Y * p.y.clamp(-1.3, 1.3)) < 0.7),
        (Hypersphere::new(0.7)?.into(), |p| p.length() < 0.7),
        (Hypercube::new([0.6, 1.4, 2.2, 2.6])?.into(), |p| {
            (p.abs() - v(0.3, 0.7, 1.1, 1.3)).max_element() < 0.0
        }),
        (Spherinder::new(0.7, 2.6)?.into(), |p| xyz(p) < 0.7 && p.w.abs() < 1.3),
        (Cubinder::new(0.7, [2.6, 0.6])?.into(), |p| {
            hypot(p.x, p.y) < 0.7 && p.z.abs() < 1.3 && p.w.abs() < 0.3
        }),
        (Duocylinder::new([1.3, 0.7])?.into(), |p| hypot(p.x, p.y) < 1.3 && hypot(p.z, p.w) < 0.7),
        (Hypercone::new(0.7, 2.6)?.into(), |p| p.w > -1.3 && xyz(p) < 0.7 * (1.3 - p.w) / 2.6),
        (Spheritorus::new(1.3, 0.7)?.into(), |p| {
            hypot(hypot(p.x, p.y) - 1.3, hypot(p.z, p.w)) < 0.7
        }),
        (Torisphere::new(1.3, 0.7)?.into(), |p| hypot(xyz(p) - 1.3, p.w) < 0.7),
        (Tiger::new([1.3, 0.9], 0.7)?.into(), |p| {
            hypot(hypot(p.x, p.y) - 1.3, hypot(p.z, p.w) - 0.9) < 0.7
        }),
        (Ditorus::new([2.3, 1.3], 0.7)?.into(), |p| {
            hypot(hypot(hypot(p.x, p.y) - 2.3, p.z) - 1.3, p.w) < 0.7
        }),
    ])
}

/// Points spread evenly through `aabb`, by a sequence of irrational steps.
fn spread_through(aabb: Aabb, count: u32) -> impl Iterator<Item = Vec4> {
    let steps = [1.0, 2.0, 3.0, 4.0].map(|power| libm::pow(1.167_303_978_261_418_7, -power));
    (0..count).map(move |i| {
        aabb.min + aabb.size() * Vec4::from(steps.map(|step| (step * f64::from(i) % 1.0) as f32))
    })
}

#[test]
fn each_field_is_negative_just_where_its_solid_is() {
    for (solid, is_inside) in solids().unwrap() {
        for point in spread_through(solid.extent().aabb().unwrap().grow(0.2), 5000) {
            let distance = solid.distance(point);
            assert!(distance.abs() < 1e-5 || (distance < 0.0) == is_inside(point), "{solid:?}");
        }
    }
}

#[test]
fn moments_agree_with_integrating_the_field() {
    const COUNT: u32 = 200_000;
    for (solid, _) in solids().unwrap() {
        let (aabb, moments) = (solid.extent().aabb().unwrap(), solid.moments().unwrap());
        let inside: std::vec::Vec<_> =
            spread_through(aabb, COUNT).filter(|&point| solid.contains(point)).collect();
        let count = inside.len() as f32;
        let size = if solid.ignores_w() { aabb.size().with_w(1.0) } else { aabb.size() };
        let centroid = inside.iter().copied().sum::<Vec4>() / count;
        let squares = inside.iter().map(|&point| (point - centroid).map(|x| x * x));
        let volume = size.element_product() * count / COUNT as f32;
        assert_relative_eq!(moments.volume, volume, max_relative = 5e-3);
        assert_abs_diff_eq!(moments.centroid, centroid, epsilon = 1e-2);
        let covariance = Mat4::from_diagonal(squares.sum::<Vec4>() / count);
        assert_relative_eq!(moments.covariance, covariance, max_relative = 6e-3);
    }
    assert_eq!(Primitive::from(HalfSpace::FLOOR).moments(), None);
}

#[test]
fn the_ten_solids_have_their_closed_forms() {
    let (a, b, c, r) = (1.3_f32, 0.9, 2.3, 0.7);
    let (a2, b2, r2, pi2) = (a * a, b * b, r * r, PI * PI);
    let (k, q) = (a2 + r2 / 4.0, a2 + 0.75 * r2);
    let pairs = |first, second| v(first, first, second, second);
    let three = |first, last| Vec4::splat(first).with_w(last);
    let expected = [
        (pi2 * r2 * r2 / 2.0, Vec4::splat(r2 / 6.0)),
        (16.0 * 0.3 * r * 1.1 * a, v(0.09, r2, 1.21, a2) / 3.0),
        (8.0 / 3.0 * PI * r2 * r * a, three(r2 / 5.0, a2 / 3.0)),
        (4.0 * PI * r2 * a * 0.3, v(r2 / 4.0, r2 / 4.0, a2 / 3.0, 0.03)),
        (pi2 * a2 * r2, pairs(a2, r2) / 4.0),
        (PI * r2 * r * 2.6 / 3.0, three(2.0 * r2 / 15.0, 8.0 * a2 / 75.0)),
        (8.0 / 3.0 * pi2 * a * r2 * r, pairs((a2 + 0.6 * r2) / 2.0, r2 / 5.0)),
        (
            4.0 * pi2 * r2 * k,
            three((a2 * a2 + 1.5 * a2 * r2 + r2 * r2 / 8.0) / 3.0, a2 * r2 / 4.0 + r2 * r2 / 24.0)
                / k,
        ),
        (4.0 * pi2 * PI * a * b * r2, pairs(q, b2 + 0.75 * r2) / 2.0),
        (4.0 * pi2 * PI * c * a * r2, pairs((c * c + 1.5 * q) / 2.0, q / 2.0).with_w(r2 / 4.0)),
    ];
    for ((solid, _), (volume, second)) in solids().unwrap()[5..].iter().zip(expected) {
        let moments = solid.moments().unwrap();
        assert_relative_eq!(moments.volume, volume, max_relative = 1e-6);
        assert_relative_eq!(moments.covariance.diagonal(), second, max_relative = 1e-6);
    }
}

#[test]
fn a_solid_gives_back_what_it_was_made_from() {
    for (solid, _) in solids().unwrap() {
        let again = match solid {
            Primitive::Cube(s) => Cube::new((s.half_size() * 2.0).truncate()).map(Primitive::from),
            Primitive::Sphere(s) => Sphere::new(s.radius()).map(Into::into),
            Primitive::Cylinder(s) => Cylinder::new(s.radius(), s.height()).map(Into::into),
            Primitive::Torus(s) => Torus::new(s.radius(), s.tube_radius()).map(Into::into),
            Primitive::Hypercube(s) => Hypercube::new(s.size()).map(Into::into),
            Primitive::Hypersphere(s) => Hypersphere::new(s.radius()).map(Into::into),
            Primitive::HalfSpace(s) => HalfSpace::new(s.outward()).map(Into::into),
            Primitive::Capsule(s) => Capsule::new(s.radius(), s.length()).map(Into::into),
            Primitive::Spherinder(s) => Spherinder::new(s.radius(), s.length()).map(Into::into),
            Primitive::Cubinder(s) => Cubinder::new(s.radius(), s.size()).map(Into::into),
            Primitive::Duocylinder(s) => Duocylinder::new(s.radii()).map(Into::into),
            Primitive::Hypercone(s) => Hypercone::new(s.radius(), s.height()).map(Into::into),
            Primitive::Spheritorus(s) => {
                Spheritorus::new(s.radius(), s.tube_radius()).map(Into::into)
            }
            Primitive::Torisphere(s) => {
                Torisphere::new(s.radius(), s.tube_radius()).map(Into::into)
            }
            Primitive::Tiger(s) => Tiger::new(s.radii(), s.tube_radius()).map(Into::into),
            Primitive::Ditorus(s) => Ditorus::new(s.radii(), s.tube_radius()).map(Into::into),
        };
        assert_eq!(again, Ok(solid));
        assert_eq!(solid.structure().primitive(), Some(solid));
    }
}

#[test]
fn impossible_sizes_are_refused_with_their_value() {
    for (solid, _) in solids().unwrap() {
        for factor in [0.0, -1.0, 1e-12, 1e12, f32::INFINITY, f32::NAN] {
            assert!(matches!(solid.resized(factor), Err(ShapeError::Length { .. })), "{solid:?}");
        }
    }
    for (error, message) in [
        (Hypercube::new([1.0, 1.0, 1.0, -2.0]).err(), "a size must be from 1e-9 to 1e9, not -2.0"),
        (Capsule::new(1.0, f32::NAN).err(), "a length must be from 1e-9 to 1e9, not NaN"),
        (
            Tiger::new([2.0, 1.0], 1.5).err(),
            "a tube of radius 1.5 would cross itself: the most that fits is 1",
        ),
        (
            HalfSpace::new(Vec4::ZERO).err(),
            "a normal must be finite and not zero, not [0.0, 0.0, 0.0, 0.0]",
        ),
    ] {
        assert_eq!(error.unwrap().to_string(), message);
    }
    assert!(Ditorus::new([1.0, 0.6], 0.4).is_ok());
    assert!(Ditorus::new([3.0, 1.8], 1.201).is_err() && Ditorus::new([3.0, 0.5], 0.6).is_err());
}

#[test]
fn a_half_space_is_bounded_only_along_its_normal() {
    let wall = HalfSpace::new([0.0, 0.0, 0.0, -5.0]).unwrap();
    assert_eq!((wall.outward(), wall.distance(v(9.0, 9.0, 9.0, 2.0))), (-Vec4::W, -2.0));
    assert_eq!(wall.reach(Vec4::W * -2.0, 0.25), 0.5);
    assert_eq!([wall.reach(Vec4::W, 0.0), wall.reach(-Vec4::ONE, 0.0)], [f32::INFINITY; 2]);
    assert!(!wall.ignores_w() && HalfSpace::FLOOR.ignores_w());
    assert_eq!(wall.extent(), Extent::Endless);
}

#[test]
fn only_the_rings_are_not_convex() {
    for (solid, _) in solids().unwrap() {
        assert_eq!(solid.is_convex(), solid.contains(Vec4::ZERO), "{solid:?}");
        assert_eq!(solid.ignores_w(), matches!(solid.extent(), Extent::Prism(_)));
        assert_eq!(solid.ignores_w(), solid.moments().unwrap().covariance.col(3).w == 0.0);
    }
}

#[test]
fn convex_solids_are_cast_without_marching() {
    let inward = Ray::new([5.0, 0.1, 0.0, 0.0], -Vec4::X).unwrap();
    for (solid, _) in solids().unwrap() {
        let cast = solid.cast(inward, March { steps: 0, ..March::default() });
        assert_eq!(cast.hit().is_some(), solid.is_convex(), "{solid:?}");
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn primitives_are_exact_at_every_scale(
        solid in primitives(), from in points(), to in points(), scale in scales(),
    ) {
        let solid = solid.resized(scale)?;
        prop_assert!(solid.is_exact());
        prop_assert_eq!(check_sdf_between(&solid, from * scale, to * scale, 4e-6 * scale), Ok(()));
    }

    #[test]
    fn resizing_scales_the_field(solid in primitives(), point in points()) {
        let tripled = solid.resized(3.0)?.distance(point * 3.0);
        assert_abs_diff_eq!(tripled, 3.0 * solid.distance(point), epsilon = 1e-5);
    }

    #[test]
    fn normals_are_unit_however_near_or_far(solid in primitives(), point in vectors()) {
        let point = point.clamp(Vec4::splat(-1e18), Vec4::splat(1e18));
        prop_assert!(solid.distance(point).is_finite());
        prop_assert!(solid.normal(point).is_normalized(), "{:?}", solid.normal(point));
    }

    #[test]
    fn the_reach_is_that_of_a_real_point(solid in primitives(), direction in directions()) {
        let direction = if solid.ignores_w() { direction.with_w(0.0).normalize_or(Vec4::X) } else { direction };
        let reach = solid.reach(direction, 0.0);
        if solid.extent() != Extent::Endless {
            // From far away along a direction, the nearest point is all but the farthest along it.
            let nearest = solid.closest_point(direction * 1000.0);
            assert_abs_diff_eq!(nearest.dot(direction), reach, epsilon = 0.02);
            prop_assert_eq!(solid.support(direction).is_some(), solid.is_convex());
        }
        if let Some(support) = solid.support(direction * 0.01) {
            assert_abs_diff_eq!(solid.distance(support), 0.0, epsilon = 1e-6);
            assert_abs_diff_eq!(solid.distance(support + direction), 1.0, epsilon = 3e-6);
        }
    }
}
