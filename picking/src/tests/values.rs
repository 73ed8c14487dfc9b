use crate::{Bounds, Cells, Face, Hit, InputError, Layout, Ray, Sign};
use std::format;
use std::string::ToString;
use std::vec::Vec;

#[test]
fn bounds_include_both_ends() {
    let bounds = Bounds::from_cells([[1, 5], [0, 6], [1, 6]]);
    assert_eq!(bounds.cells().collect::<Vec<_>>(), [[0, 5], [1, 5], [0, 6], [1, 6]]);
    assert!(
        Bounds::new([-1, 4], [2, 7])
            .cells()
            .filter(|&cell| bounds.contains(cell))
            .eq(bounds.cells())
    );
    assert!(Bounds::<2>::from_cells([[0; 2]; 0]).is_empty());
    assert!(!Bounds::new([3; 2], [3; 2]).is_empty());
    assert_eq!(bounds.intersection(Bounds::new([1, 7], [9, 9])), None);
    assert_eq!(bounds.intersection(Bounds::new([1, 6], [9, 9])), Some(Bounds::new([1, 6], [1, 6])));
}

#[test]
fn an_aligned_cube_rounds_down() {
    assert_eq!(Bounds::aligned([-1, 16], 4), Bounds::new([-16, 16], [-1, 31]));
    assert_eq!(Bounds::aligned([-1, 0], 99), Bounds::new([i32::MIN, 0], [-1, i32::MAX]));
}

#[test]
fn faces_know_their_normals_and_names() {
    for (axis, name) in ["x", "y", "z", "w"].into_iter().enumerate() {
        let face = Face::<4>::new(axis, Sign::Minus).unwrap();
        assert_eq!(face.normal(), core::array::from_fn(|i| -i32::from(i == axis)));
        assert_eq!((face.opposite().sign(), face.opposite().opposite()), (Sign::Plus, face));
        assert_eq!(format!("{face} {:?}", face.opposite()), format!("-{name} Face(+{name})"));
    }
    assert_eq!(Face::<3>::new(3, Sign::Plus), Err(InputError::Axis(3)));
}

#[test]
fn an_error_names_the_rule_and_the_value() {
    let error = Ray::new([0.0, f32::NEG_INFINITY], [1.0; 2]).unwrap_err();
    assert_eq!(error.to_string(), "a ray's origin must be finite, not -inf");
    let error = Layout::<2>::new(-1e-30).unwrap_err();
    assert_eq!(error.to_string(), "a size must be finite and positive, not -1e-30");
}

#[test]
fn a_segment_runs_from_end_to_end_and_only_gets_shorter() {
    let segment = Ray::segment([1.0, 2.0], [5.0, -6.0]).unwrap();
    assert_eq!((segment.direction(), segment.at(0.25)), ([4.0, -8.0], [2.0, 0.0]));
    assert_eq!([0.5, 2.0].map(|t| segment.with_max_t(t).unwrap().max_t()), [0.5, 1.0]);
}

#[test]
fn mints_vectors_and_matrices_serve_as_arrays() -> Result<(), InputError> {
    use mint::{ColumnMatrix4, Point2, Point3, Vector3};
    let up = Vector3 { x: 0.0, y: 1.0, z: 0.0 };
    let ray = Ray::new(Point3 { x: 1.5, y: -3.0, z: 2.5 }, up)?;
    let bounds = Bounds::new(Point3 { x: 1, y: 0, z: 2 }, Point3 { x: 1, y: 5, z: 2 });
    let hit = Layout::UNIT
        .with_offset(up)?
        .cast(ray, &crate::Within::new(bounds, &|_: [i32; 3]| Some(())));
    assert_eq!(hit.map(|hit| (hit.cell, hit.t)), Some(([1, 0, 2], 4.0)));

    // The last column moves the ray.
    let matrix = glam::Mat4::from_translation(glam::vec3(1.0, 2.0, 3.0)).to_cols_array_2d();
    let middle = Point2 { x: 0.5, y: 0.5 };
    let ray = Ray::from_cursor(middle, ColumnMatrix4::from(matrix), crate::DepthRange::ZeroToOne)?;
    assert_eq!(ray.origin(), [1.0, 2.0, 3.0]);
    Ok(())
}

const fn is_shareable<T: Send + Sync>() {}
const _: () = is_shareable::<(Layout<4>, Ray<4>, Cells<4>, Hit<u8, 4>, InputError)>();
