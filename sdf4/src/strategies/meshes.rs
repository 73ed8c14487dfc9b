//! Shapes that are given by their cells or their samples.

use super::points;
use crate::{Heightfield, Polychoron, Polytope, Regular, Vec4};
use alloc::sync::Arc;
use alloc::vec::Vec;
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Hulls of up to 40 points, many of which share planes.
pub fn hulls() -> BoxedStrategy<Arc<Polytope>> {
    let hull = |points: Vec<Vec4>| {
        Polytope::hull(points.into_iter().map(|point| point * 0.5)).ok().map(Arc::new)
    };
    vec(points(), 6..40).prop_filter_map("the points were flat", hull).boxed()
}

/// Convex polygons, stars, a U and an L.
fn polygons() -> BoxedStrategy<Vec<[f32; 2]>> {
    let regular = |(corners, step): (u8, u8)| {
        let angle =
            |corner: u8| core::f32::consts::TAU * f32::from(corner * step) / f32::from(corners);
        (0..corners).map(|corner| [libm::cosf(angle(corner)), libm::sinf(angle(corner))]).collect()
    };
    const U: &[[f32; 2]] = &[
        [-1.0, -1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [0.5, 1.0],
        [0.5, -0.5],
        [-0.5, -0.5],
        [-0.5, 1.0],
        [-1.0, 1.0],
    ];
    const L: &[[f32; 2]] =
        &[[-0.5, -0.5], [1.0, -0.5], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-0.5, 1.0]];
    prop_oneof![
        select(&[(3, 1), (4, 1), (5, 2), (7, 3)][..]).prop_map(regular),
        select(&[U, L][..]).prop_map(<[_]>::to_vec),
    ]
    .boxed()
}

/// Products of polygons that may have dents or be stars, and dented meshes of tetrahedra, about 2 across.
pub fn polychora() -> BoxedStrategy<Arc<Polychoron>> {
    let products = (polygons(), polygons()).prop_map(|(xy, zw)| Polychoron::product(&xy, &zw));
    let dented = vec(0.15_f32..1.5, 8).prop_map(|radii| {
        // The 16-cell, with each cell raised or sunk at its middle.
        let base = Polytope::regular(Regular::Cell16, 1.0)?;
        let (mut vertices, mut tetrahedra) = (base.vertices().to_vec(), Vec::new());
        for (cell, radius) in base.cells().iter().zip(radii.iter().cycle()) {
            for moved in 0..4 {
                let corner = |index: usize| {
                    if index == moved { vertices.len() as u32 } else { cell.vertices[index] }
                };
                tetrahedra.push(core::array::from_fn(corner));
            }
            vertices.push(cell.normal * *radius);
        }
        Polychoron::from_tetrahedra(vertices, tetrahedra)
    });
    let all = prop_oneof![3 => products, 1 => dented];
    all.prop_filter_map("a polychoron was refused", |solid| solid.ok().map(Arc::new)).boxed()
}

/// Heightfields of up to 5³ samples, about 2 across: level, terraced or rough.
pub fn heightfields() -> BoxedStrategy<Arc<Heightfield>> {
    let heights = prop_oneof![
        Just(alloc::vec![0.0; 125]),
        vec(select(&[0.0, 0.0, 0.5][..]), 125),
        vec(-0.5_f32..0.5, 125)
    ];
    (uniform3(2..6_u32), select(&[0.5, 0.37][..]), heights)
        .prop_filter_map("a heightfield was refused", |(counts, spacing, mut heights)| {
            heights.truncate(counts.iter().product::<u32>() as usize);
            Heightfield::new(counts, spacing, heights).ok().map(Arc::new)
        })
        .boxed()
}
