//! Any points, samples or polygons are refused with a message or give a shape whose slices are closed.
#![no_main]

use std::collections::HashMap;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use sdf4::{
    Bivector, Csg, Heightfield, Hypercube, IntoShape, Polychoron, Polytope, Pose, Rotor, Sdf,
    Shape, Slice, SliceMesh, Vec4,
};

/// Coarse numbers, so that planes often coincide.
#[derive(Arbitrary, Debug)]
enum Recipe {
    Hull(Vec<[i8; 4]>),
    Terrain([u8; 3], Vec<i8>),
    Product(Vec<[i8; 2]>, Vec<[i8; 2]>),
    Tetrahedra(Vec<[i8; 4]>, Vec<[u8; 4]>),
}

fn number(coarse: i8) -> f32 {
    f32::from(coarse / 16) / 4.0
}

fn build(recipe: Recipe) -> Option<Shape> {
    let points = |points: Vec<[i8; 4]>| {
        points.into_iter().take(64).map(|point| Vec4::from(point.map(number)))
    };
    let polygon = |corners: Vec<[i8; 2]>| {
        corners.into_iter().take(7).map(|corner| corner.map(number)).collect::<Vec<_>>()
    };
    Some(match recipe {
        Recipe::Hull(all) => {
            let hull = Polytope::hull(points(all.clone())).ok()?;
            assert!(points(all).all(|point| hull.distance(point) < 1e-5));
            hull.into()
        }
        Recipe::Terrain(counts, heights) => {
            let mut heights = heights.into_iter().map(number).cycle();
            Heightfield::from_fn(counts.map(|count| u32::from(count % 6)), 0.5, |_| {
                heights.next().unwrap_or(0.0)
            })
            .ok()?
            .into()
        }
        Recipe::Product(xy, zw) => Polychoron::product(&polygon(xy), &polygon(zw)).ok()?.into(),
        Recipe::Tetrahedra(vertices, cells) => Polychoron::from_tetrahedra(
            points(vertices),
            cells.into_iter().map(|cell| cell.map(u32::from)),
        )
        .ok()?
        .into(),
    })
}

fuzz_target!(|input: (Recipe, [i8; 6], i8, bool)| {
    let (recipe, turn, w, is_cut) = input;
    let Some(mut shape) = build(recipe) else { return };
    let stored = serde_json::to_string(&shape).unwrap();
    assert_eq!(serde_json::from_str::<Shape>(&stored).unwrap(), shape);
    if is_cut {
        shape = shape.subtract(Hypercube::new([1.0; 4]).unwrap()).build().unwrap();
    }
    let pose = Pose::from_rotation(Rotor::exp(Bivector::from(
        turn.map(|part| number(part) * std::f32::consts::PI),
    )));
    let (mut mesh, mut edges) = (SliceMesh::new(), HashMap::new());
    mesh.cut(&shape, pose, Slice::at_w(number(w), 0.01)).unwrap();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    assert!(edges.values().all(|&sum| sum == 0), "it is open");
    assert!(mesh.volume() > -1e-4, "it is inside out");
    assert!(
        mesh.local_points.iter().all(|&point| shape.distance(point).abs() < 1e-3),
        "a vertex is off it"
    );
});
