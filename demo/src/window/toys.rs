//! The shapes that the panel adds.

use sdf4::Vec4;

use crate::write::vector;

/// Each name, and its shape as a scene file has it. Lengths are in `<>`, as shares of the toy's width.
pub(super) const TOYS: [(&str, &str); 21] = [
    ("Hypercube", "type = 'hypercube', size = [<0.8>, <0.8>, <0.8>, <0.8>]"),
    ("Hypersphere", "type = 'hypersphere', radius = <0.5>"),
    ("Capsule", "type = 'capsule', radius = <0.3>, length = <0.7>"),
    ("Spherinder", "type = 'spherinder', radius = <0.4>, length = <1>"),
    ("Cubinder", "type = 'cubinder', radius = <0.45>, size = [<0.8>, <0.8>]"),
    ("Duocylinder", "type = 'duocylinder', radii = [<0.45>, <0.45>]"),
    ("Hypercone", "type = 'hypercone', radius = <0.6>, height = <1>"),
    ("Spheritorus", "type = 'spheritorus', radius = <0.45>, tube_radius = <0.2>"),
    ("Torisphere", "type = 'torisphere', radius = <0.45>, tube_radius = <0.15>"),
    ("Tiger", "type = 'tiger', radii = [<0.4>, <0.4>], tube_radius = <0.15>"),
    ("Ditorus", "type = 'ditorus', radii = [<0.45>, <0.2>], tube_radius = <0.1>"),
    (
        "Cage",
        "type = 'subtract', parts = [{ shape = { type = 'hypercube', size = [<1>, <1>, <1>, <1>] } }, \
         { shape = { type = 'hypersphere', radius = <0.65> } }]",
    ),
    ("5-cell", "type = 'polytope', cells = 5, edge = <1.5>"),
    ("16-cell", "type = 'polytope', cells = 16, edge = <1>"),
    ("24-cell", "type = 'polytope', cells = 24, edge = <0.65>"),
    ("120-cell", "type = 'polytope', cells = 120, edge = <0.15>"),
    ("600-cell", "type = 'polytope', cells = 600, edge = <0.35>"),
    ("3D cube", "type = 'cube', size = [<0.8>, <0.8>, <0.8>]"),
    ("3D sphere", "type = 'sphere', radius = <0.45>"),
    ("3D cylinder", "type = 'cylinder', radius = <0.4>, height = <0.8>"),
    ("3D torus", "type = 'torus', radius = <0.45>, tube_radius = <0.18>"),
];

/// The keys of an `[[object]]` table for a toy that is about `size` wide.
pub(super) fn keys((name, shape): (&str, &str), size: f32, position: Vec4) -> String {
    let part = |(index, part): (usize, &str)| match part.parse::<f32>() {
        Ok(share) if index % 2 == 1 => format!("{:?}", share * size),
        _ => part.to_owned(),
    };
    let has_cells =
        ["type = 'hypercube'", "type = 'polytope'"].iter().any(|kind| shape.starts_with(kind));
    format!(
        "name = '{}'\nshape = {{ {} }}\nposition = {}\ntint_cells = {has_cells}\n\
         mass = 1\nrestitution = 0.3\nrolling_resistance = 0.02\n",
        name.to_lowercase(),
        shape.split(['<', '>']).enumerate().map(part).collect::<String>(),
        vector(position),
    )
}
