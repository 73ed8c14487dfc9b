//! The shapes that the panel adds.

use anyhow::Result;
use sdf4::{
    Capsule, Csg, Cube, Cubinder, Cylinder, Ditorus, Duocylinder, Hypercone, Hypercube,
    Hypersphere, IntoShape, Polytope, Regular, Shape, Sphere, Spherinder, Spheritorus, Tiger,
    Torisphere, Torus,
};

/// Makes a shape about as wide as the given length.
pub(super) type Toy = fn(f32) -> Result<Shape>;

fn regular(kind: Regular, edge: f32) -> Result<Shape> {
    Ok(Polytope::regular(kind, edge)?.into())
}

pub(super) const TOYS: [(&str, Toy); 21] = [
    ("Hypercube", |size| Ok(Hypercube::new([0.8 * size; 4])?.into())),
    ("Hypersphere", |size| Ok(Hypersphere::new(0.5 * size)?.into())),
    ("Capsule", |size| Ok(Capsule::new(0.3 * size, 0.7 * size)?.into())),
    ("Spherinder", |size| Ok(Spherinder::new(0.4 * size, size)?.into())),
    ("Cubinder", |size| Ok(Cubinder::new(0.45 * size, [0.8 * size; 2])?.into())),
    ("Duocylinder", |size| Ok(Duocylinder::new([0.45 * size; 2])?.into())),
    ("Hypercone", |size| Ok(Hypercone::new(0.6 * size, size)?.into())),
    ("Spheritorus", |size| Ok(Spheritorus::new(0.45 * size, 0.2 * size)?.into())),
    ("Torisphere", |size| Ok(Torisphere::new(0.45 * size, 0.15 * size)?.into())),
    ("Tiger", |size| Ok(Tiger::new([0.4 * size; 2], 0.15 * size)?.into())),
    ("Ditorus", |size| Ok(Ditorus::new([0.45 * size, 0.2 * size], 0.1 * size)?.into())),
    ("Cage", |size| {
        Ok(Hypercube::new([size; 4])?.subtract(Hypersphere::new(0.65 * size)?).build()?)
    }),
    ("5-cell", |size| regular(Regular::Cell5, 1.5 * size)),
    ("16-cell", |size| regular(Regular::Cell16, size)),
    ("24-cell", |size| regular(Regular::Cell24, 0.65 * size)),
    ("120-cell", |size| regular(Regular::Cell120, 0.15 * size)),
    ("600-cell", |size| regular(Regular::Cell600, 0.35 * size)),
    ("3D cube", |size| Ok(Cube::new([0.8 * size; 3])?.into())),
    ("3D sphere", |size| Ok(Sphere::new(0.45 * size)?.into())),
    ("3D cylinder", |size| Ok(Cylinder::new(0.4 * size, 0.8 * size)?.into())),
    ("3D torus", |size| Ok(Torus::new(0.45 * size, 0.18 * size)?.into())),
];
