//! Any text is either refused with a message or gives a sound polytope, convex or not.
#![no_main]

use libfuzzer_sys::fuzz_target;
use sdf4::{March, Polychoron, Polytope, Pose, Ray, Sdf, Slice, SliceMesh, Vec4};

fuzz_target!(|bytes: &[u8]| {
    if let Ok(solid) = Polychoron::from_off(bytes) {
        check_any(&solid);
    }
    let text = &*String::from_utf8_lossy(bytes);
    let saved_on_windows = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    match (Polytope::from_off(text), Polytope::from_off(&saved_on_windows)) {
        (Ok(polytope), Ok(same)) => {
            assert_eq!(polytope, same);
            check(&polytope);
        }
        // Compared as text, since an error may hold a NaN.
        (Err(error), Err(same)) => {
            assert_eq!(format!("{:?}", error.kind), format!("{:?}", same.kind))
        }
        results => panic!("line endings changed the verdict: {results:?}"),
    }
});

fn check_any(solid: &Polychoron) {
    let (moments, aabb) = (solid.moments(), solid.extent().bounds());
    assert!(moments.volume > 0.0 && moments.centroid.is_finite());
    let outside = aabb.max + Vec4::splat(aabb.size().max_element());
    assert!(solid.distance(outside) > 0.0 && solid.normal(moments.centroid).is_normalized());
    if let Ok(ray) = Ray::new(outside, moments.centroid - outside) {
        assert!(
            solid.cast(ray, March::default()).hit().is_none_or(|hit| hit.normal.is_normalized())
        );
    }
    let mut mesh = SliceMesh::new();
    mesh.cut(solid, Pose::IDENTITY, Slice::at_w(moments.centroid.w, 1.0)).expect("it is bounded");
    assert!(mesh.positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
}

fn check(polytope: &Polytope) {
    let (vertices, moments) = (polytope.vertices(), polytope.moments());
    let euler = vertices.len() + polytope.faces().len();
    assert_eq!(euler, polytope.edges().len() + polytope.cells().len(), "Euler's formula");
    assert!(moments.volume.is_finite() && moments.volume > 0.0);
    assert!(polytope.distance(moments.centroid) < 0.0);

    let aabb = polytope.extent().aabb().expect("a polytope is bounded");
    let diagonal = aabb.size().length();
    let rounding = 1e-5 * aabb.min.abs().max(aabb.max.abs()).length();
    for &vertex in vertices {
        assert!(
            polytope.distance(vertex).abs() <= diagonal / 256.0 + rounding,
            "{vertex} is off it"
        );
    }
    for direction in Vec4::AXES.into_iter().chain([Vec4::ONE, -Vec4::ONE]) {
        let point = moments.centroid + direction * (2.0 * diagonal);
        let closest = polytope.closest_point(point);
        assert!(polytope.distance(closest).abs() <= rounding, "{closest} is off it");
        assert!(polytope.distance(point) <= point.distance(closest) + rounding);
    }
}
