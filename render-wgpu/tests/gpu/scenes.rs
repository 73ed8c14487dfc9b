//! Shapes that several tests draw.

use sdf4::{
    Bivector, Capsule, Csg, Cube, Cubinder, Cylinder, Ditorus, Duocylinder, HalfSpace, Hypercone,
    Hypercube, Hypersphere, IntoShape, Polytope, Pose, Regular, Rotor, Shape, ShapeError, Sphere,
    Spherinder, Spheritorus, Tiger, Torisphere, Torus,
};

/// A turn in all six planes.
pub(crate) fn tumble() -> Rotor {
    Rotor::exp(Bivector::from([0.3, -0.5, 0.6, 0.2, 0.35, -0.4]))
}

/// One of each, about two meters wide.
pub(crate) fn primitives() -> Result<Vec<Shape>, ShapeError> {
    Ok(vec![
        Cube::new([1.4, 1.0, 1.2])?.into(),
        Sphere::new(0.9)?.into(),
        Cylinder::new(0.7, 1.3)?.into(),
        Torus::new(0.8, 0.3)?.into(),
        Hypercube::new([1.4, 1.0, 1.2, 1.5])?.into(),
        Hypersphere::new(0.9)?.into(),
        HalfSpace::new([0.1, 1.0, 0.0, 0.3])?.into(),
        Capsule::new(0.5, 1.1)?.into(),
        Spherinder::new(0.8, 0.9)?.into(),
        Cubinder::new(0.7, [1.2, 0.9])?.into(),
        Duocylinder::new([0.8, 0.6])?.into(),
        Hypercone::new(1.2, 1.6)?.into(),
        Spheritorus::new(0.8, 0.35)?.into(),
        Torisphere::new(0.8, 0.25)?.into(),
        Tiger::new([0.7, 0.55], 0.25)?.into(),
        Ditorus::new([0.7, 0.3], 0.14)?.into(),
    ])
}

/// A regular polytope whose vertices are `radius` from its center.
pub(crate) fn polytope(kind: Regular, radius: f32) -> Shape {
    let unit = Polytope::regular(kind, 1.0).unwrap();
    Polytope::regular(kind, radius / unit.vertices()[0].length()).unwrap().into()
}

/// Every operator, sharp and blended, and both ways of repeating.
pub(crate) fn composites() -> Result<Vec<Shape>, ShapeError> {
    let (cube, ball) = (Hypercube::new([1.4; 4])?, Hypersphere::new(0.9)?);
    let aside = Hypersphere::new(0.6)?.translated([0.6, 0.3, 0.2, 0.1])?;
    let small = Hypercube::new([0.35; 4])?;
    let turned = small.posed(Pose::from_rotation(tumble()))?;
    Ok(vec![
        cube.union(aside).build()?,
        cube.union(aside).blend(0.4)?.build()?,
        cube.intersect(ball).build()?,
        cube.intersect(ball).blend(0.3)?.build()?,
        cube.subtract(ball).build()?,
        cube.subtract(ball).blend(0.1)?.build()?,
        cube.posed(Pose::new([0.1, 0.2, 0.0, 0.1], tumble()))?.scaled(0.8)?.build()?,
        Torus::new(0.4, 0.15)?.scaled(2.0)?.translated([0.1, 0.0, 0.2, 0.0])?.build()?,
        small.rounded(0.3)?.scaled(1.7)?.build()?,
        ball.shell(0.15)?.subtract(aside).build()?,
        aside.mirrored([1.0, 0.2, 0.0, 0.1])?.build()?,
        small.repeated([0.5; 4], [3, 2, 1, 2])?.translated([-0.5, -0.2, 0.0, -0.2])?.build()?,
        turned.repeated([0.9; 4], [2, 2, 1, 1])?.translated([-0.5, -0.4, 0.0, 0.0])?.build()?,
        Torus::new(0.8, 0.3)?.extruded(0.7)?.build()?,
        polytope(Regular::Cell24, 1.2).subtract(aside).build()?,
        polytope(Regular::Cell5, 0.7).translated([0.1, 0.0, 0.0, 0.1])?.scaled(2.0)?.build()?,
        HalfSpace::FLOOR.translated([0.0, -0.3, 0.0, 0.0])?.subtract(ball).build()?,
        HalfSpace::FLOOR.union(ball).blend(0.3)?.build()?,
    ])
}
