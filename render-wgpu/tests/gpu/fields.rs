//! The shaders' fields against `sdf4`'s.

use std::collections::HashSet;
use std::mem::discriminant;

use render_wgpu::{Frame, Geometry, Object, RenderError};
use sdf4::{
    Csg, Extent, Hypersphere, IntoShape, Operation, Pose, Regular, Sdf, Shape, Vec4, strategies,
};

use crate::rig::{Rig, looking, sample};
use crate::{Outcome, scenes};

crate::tests![
    every_primitive_has_the_same_field,
    every_operator_has_the_same_field,
    every_regular_polytope_has_the_same_field,
    random_trees_have_the_same_field,
    the_deepest_nesting_has_the_same_field,
    a_shape_too_long_for_a_shader_is_refused,
    a_callers_function_gets_its_point_and_parameters,
    a_callers_mistake_is_named_with_its_line,
];

fn assert_same_fields(rig: &mut Rig, shapes: impl IntoIterator<Item = Shape>) -> Outcome {
    let points: Vec<_> =
        sample(strategies::points(), 250).into_iter().flat_map(|p| [p, p * 0.3]).collect();
    for shape in shapes {
        let distances = rig.renderer.distances(&shape, &points)?;
        assert_eq!(distances.len(), points.len());
        for (&point, gpu) in points.iter().zip(distances) {
            let cpu = shape.distance(point);
            assert!(
                (gpu - cpu).abs() <= 1e-4,
                "{gpu} on the GPU and {cpu} on the CPU, at {point:?} of {shape:?}"
            );
        }
    }
    Ok(())
}

fn every_primitive_has_the_same_field(rig: &mut Rig) -> Outcome {
    let (listed, random) = (scenes::primitives()?, sample(strategies::primitives(), 200));
    let kinds: HashSet<_> = listed
        .iter()
        .filter_map(|shape| Some(discriminant(&shape.structure().primitive()?)))
        .collect();
    for primitive in &random {
        assert!(
            kinds.contains(&discriminant(primitive)),
            "add {primitive:?} to `scenes::primitives`"
        );
    }
    assert_same_fields(rig, listed.into_iter().chain(random.into_iter().take(60).map(Shape::from)))
}

fn every_operator_has_the_same_field(rig: &mut Rig) -> Outcome {
    assert_same_fields(rig, scenes::composites()?)
}

fn every_regular_polytope_has_the_same_field(rig: &mut Rig) -> Outcome {
    assert_same_fields(rig, Regular::ALL.map(|kind| scenes::polytope(kind, 1.5)))
}

fn random_trees_have_the_same_field(rig: &mut Rig) -> Outcome {
    assert_same_fields(rig, sample(strategies::csg_trees(), 100))
}

fn the_deepest_nesting_has_the_same_field(rig: &mut Rig) -> Outcome {
    let mut shapes = vec![Shape::from(Hypersphere::new(0.4)?)];
    for level in 0..Shape::MAX_DEPTH {
        let inner =
            shapes[level].clone().posed(Pose::new([0.3, 0.0, 0.1, 0.0], scenes::tumble()))?;
        shapes.push(Hypersphere::new(0.1 + 0.01 * level as f32)?.union(inner).build()?);
    }
    // The shallow ones pass the depth at which one shader gives way to the other.
    shapes.drain(7..Shape::MAX_DEPTH);
    assert_same_fields(rig, shapes)
}

fn a_shape_too_long_for_a_shader_is_refused(rig: &mut Rig) -> Outcome {
    let row = |count: u16| {
        let bead = |i| Hypersphere::new(0.1)?.translated(Vec4::X * (f32::from(i) / 200.0))?.build();
        Shape::combine(Operation::Union, 0.01, (0..count).map(bead).collect::<Result<Vec<_>, _>>()?)
    };
    let long = row(2000)?;
    let objects = [Object::new(&long, Pose::IDENTITY)];
    let refusal =
        rig.stats(&Frame { objects: &objects, ..Frame::new(looking([0.0, 0.0, 3.0], [0.0; 3])) });
    assert!(matches!(refusal, Err(RenderError::TooComplex { object: 0, .. })), "{refusal:?}");
    let refusal = rig.renderer.distances(&row(40_000)?, &[Vec4::ZERO]);
    assert!(matches!(refusal, Err(RenderError::TooComplex { object: 0, .. })), "{refusal:?}");
    assert_same_fields(rig, [long])
}

fn a_callers_function_gets_its_point_and_parameters(rig: &mut Rig) -> Outcome {
    let source = "\u{feff}fn sphere(p: vec4f) -> f32 { return length(p); }\r\n\
        fn shape_distance(p: vec4f, k: vec4f) -> f32 { return sphere(p) - k.z; } // no final newline";
    let shape = rig.renderer.wgsl_shape(source, Extent::Endless)?;
    let points = [Vec4::ZERO, Vec4::new(0.0, 3.0, 0.0, 4.0)];
    let distances =
        rig.renderer.distances(Geometry::Wgsl(&shape, [0.0, 0.0, 2.0, 0.0]), &points)?;
    assert!(
        (distances[0] + 2.0).abs() < 1e-5 && (distances[1] - 3.0).abs() < 1e-5,
        "{distances:?}"
    );
    Ok(())
}

fn a_callers_mistake_is_named_with_its_line(rig: &mut Rig) -> Outcome {
    for (source, expected) in [
        ("fn shape_distance(p: vec4f, k: vec4f) -> f32 {\n    return lenght(p);\n}", ":2:12"),
        ("fn shape_distance(p: vec3f) -> f32 { return p.x; }", "shape_distance"),
        ("", "shape_distance"),
        ("@group(3) @binding(0) var<uniform> k: vec4f;", "bindings"),
    ] {
        let message = rig.renderer.wgsl_shape(source, Extent::Endless).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}
