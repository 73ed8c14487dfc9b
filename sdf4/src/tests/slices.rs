use super::{ray, v};
use crate::*;
use approx::{assert_abs_diff_eq, assert_relative_eq};
use core::f32::consts::PI;
use std::string::String;

/// The volume of a convex slice through `center`, from casts toward it: the mean of 4πr³/3.
fn section_volume(shape: &impl Sdf, normal: Vec4, center: Vec4) -> f32 {
    const RAYS: u32 = 4000;
    let [x, y, z] = normal.any_orthonormal_triple();
    let cubed_radius = |i: u32| {
        let height = (2 * i + 1) as f32 / RAYS as f32 - 1.0;
        let (sin, cos) = libm::sincosf(i as f32 * 2.399_963);
        let out = (x * cos + y * sin) * libm::sqrtf(1.0 - height * height) + z * height;
        let hit = shape.cast(ray(center + out * 2.0, -out), March::default()).hit().unwrap();
        libm::powf(2.0 - hit.distance, 3.0)
    };
    4.0 / 3.0 * PI * (0..RAYS).map(cubed_radius).sum::<f32>() / RAYS as f32
}

#[test]
fn the_tesseract_has_its_known_sections() {
    let tesseract = Hypercube::new([1.0; 4]).unwrap();
    for (normal, offset, volume) in [
        (v(0.0, 0.0, 1.0, 1.0), 0.0, libm::sqrtf(2.0)),
        (v(0.0, 1.0, 1.0, 1.0), 0.0, 0.75 * libm::sqrtf(3.0)),
        (Vec4::ONE, 0.0, 4.0 / 3.0),
        (Vec4::ONE, 0.25, 23.0 / 24.0),
        (Vec4::ONE, 0.5, 1.0 / 3.0),
    ] {
        let normal = normal.normalize();
        let exact = section_volume(&tesseract, normal, normal * offset);
        let marched = section_volume(&|point| tesseract.distance(point), normal, normal * offset);
        assert_relative_eq!(exact, volume, max_relative = 1e-3);
        assert_relative_eq!(marched, exact, max_relative = 1e-4);
    }
}

#[test]
fn a_hypersphere_is_cut_into_balls() {
    let ball = Hypersphere::new(1.25).unwrap();
    for (offset, radius) in [(0.0, 1.25), (0.75, 1.0), (-1.0, 0.75)] {
        assert_eq!(ball.slice_radius(offset), Some(radius));
        let hit = ball.cast(ray([3.0, 0.0, 0.0, offset], -Vec4::X), March::default()).hit();
        assert_abs_diff_eq!(hit.unwrap().point.x, radius);
    }
    assert_eq!([1.25, -2.0, f32::NAN].map(|offset| ball.slice_radius(offset)), [None; 3]);
}

#[test]
fn a_tiger_is_two_tori_that_merge_as_the_slice_leaves() {
    let tiger = Tiger::new([1.0, 0.75], 0.3).unwrap();
    let section = |w: f32| {
        [1.0, 0.75, 0.5, 0.25, 0.0, -0.25, -0.5, -0.75, -1.0].map(|z| {
            let is_inside = |column: i8| tiger.contains(v(f32::from(column) * 0.25, 0.0, z, w));
            (-6..=6).map(|column| if is_inside(column) { '#' } else { '.' }).collect::<String>()
        })
    };
    #[rustfmt::skip]
    let expected = [
        ["..#.......#..", "............."],
        [".###.....###.", "............."],
        ["..#.......#..", "..#.......#.."],
        [".............", ".###.....###."],
        [".............", ".###.....###."],
        [".............", ".###.....###."],
        ["..#.......#..", "..#.......#.."],
        [".###.....###.", "............."],
        ["..#.......#..", "............."],
    ];
    assert_eq!(section(0.0), expected.map(|row| row[0]));
    assert_eq!(section(0.85), expected.map(|row| row[1]));
}

#[test]
fn an_object_just_off_the_slice_is_not_seen() {
    for scale in [1e-3, 1.0, 1e3] {
        let march = March::default().scaled(scale);
        let ball = Hypersphere::new(scale).unwrap();
        let cube = Hypercube::new([2.0 * scale; 4]).unwrap();
        let ring = Spheritorus::new(scale, scale).unwrap();
        let cage = cube.subtract(Hypersphere::new(0.5 * scale).unwrap());
        for shape in [&ball as &dyn Sdf, &cube, &ring, &cage] {
            let at = |w: f32| ray(v(5.0, 0.0, 0.0, w) * scale, -Vec4::X);
            assert_eq!(shape.cast(at(1.0001), march), Cast::Miss);
            assert_eq!(march.trace(shape, at(1.0001)), Cast::Miss);
            assert!(shape.cast(at(0.9999), march).hit().is_some());
            assert!(march.trace(shape, at(0.9999)).hit().is_some());
        }
    }
}

#[test]
fn a_cell_parallel_to_the_slice_leaves_the_sides_their_normals() {
    let (cube, camera) = (Hypercube::new([2.0; 4]).unwrap(), Camera::perspective(1.0).unwrap());
    for w in [0.0, 0.999, 0.999_999, 1.0] {
        let ray = ray([5.0, 0.3, 0.2, w], [-1.0, 0.01, 0.02, 0.0]);
        for cast in [cube.cast(ray, March::default()), March::default().trace(&cube, ray)] {
            let hit = cast.hit().unwrap();
            assert_abs_diff_eq!(hit.point.x, 1.0, epsilon = 1e-3);
            assert_eq!(camera.slice_normal(hit.normal), Vec4::X, "at w = {w}");
        }
    }
    assert_eq!(camera.slice_normal(Vec4::W), Vec4::Z);
}

#[test]
fn a_3d_object_is_in_every_slice() {
    let cube = Cube::new([2.0; 3]).unwrap();
    for w in [0.0, -7.0, 1e9] {
        let ray = ray([5.0, 0.0, 0.0, w], -Vec4::X);
        assert_eq!(cube.cast(ray, March::default()).hit().unwrap().distance, 4.0);
        assert_eq!(March::default().trace(&cube, ray).hit().unwrap().normal, Vec4::X);
    }
}
