//! Builds a shape from any operators at any scale. Its field, bounds, normals and casts must keep their contract,
//! alone and in a scene, and a batch must have the bits of single points.
#![no_main]

use arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use sdf4::strategies::check_sdf_between;
use sdf4::*;

/// Reads numbers that are often equal, so that surfaces coincide, and that can be a hair apart.
struct Reader<'a> {
    bytes: Unstructured<'a>,
    scale: f32,
}

/// A shape, and the largest length that went into it, which sets the size of its rounding errors.
type Part = (Shape, f32);

impl Reader<'_> {
    fn number(&mut self) -> Result<f32> {
        Ok(match self.bytes.arbitrary::<i8>()? {
            127 => self.bytes.arbitrary::<i8>().map(f32::from)? / 32.0 + 1e-6,
            126 => self.bytes.arbitrary::<i16>().map(f32::from)? / 10_000.0,
            125 => -0.0,
            124 => 1e-40,
            byte => f32::from(byte) / 32.0,
        })
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn lengths<const N: usize>(&mut self) -> Result<[f32; N]> {
        Ok(self.numbers()?.map(|number| (number + 1.0).abs() * self.scale))
    }

    fn point(&mut self) -> Result<Vec4> {
        Ok(Vec4::from(self.numbers()?) * self.scale)
    }

    fn pose(&mut self) -> Result<Pose> {
        let angles = Bivector::from(self.numbers()?) * std::f32::consts::PI;
        Ok(Pose::new(self.point()?, Rotor::exp(angles)))
    }

    fn leaf(&mut self) -> Result<Option<Shape>> {
        let (kind, [a, b, c, d]) = (self.bytes.int_in_range(0..=19)?, self.lengths()?);
        let shape = match kind {
            0 => Hypersphere::new(a).map(Shape::from),
            1 => Hypercube::new([a, b, c, d]).map(Shape::from),
            2 => HalfSpace::new(self.numbers()?).map(Shape::from),
            3 => Sphere::new(a).map(Shape::from),
            4 => Cube::new([a, b, c]).map(Shape::from),
            5 => Cylinder::new(a, b).map(Shape::from),
            6 => Torus::new(a, b).map(Shape::from),
            7 => Capsule::new(a, b).map(Shape::from),
            8 => Spherinder::new(a, b).map(Shape::from),
            9 => Cubinder::new(a, [b, c]).map(Shape::from),
            10 => Duocylinder::new([a, b]).map(Shape::from),
            11 => Hypercone::new(a, b).map(Shape::from),
            12 => Spheritorus::new(a, b).map(Shape::from),
            13 => Torisphere::new(a, b).map(Shape::from),
            14 => Tiger::new([a, b], c).map(Shape::from),
            15 => Ditorus::new([a + b, b], c).map(Shape::from),
            _ => return Ok(Polytope::regular(Regular::ALL[kind - 16], a).ok().map(Shape::from)),
        };
        Ok(shape.ok())
    }

    /// `None` if the operator is refused.
    fn modify(&mut self, kind: u8, (shape, size): Part) -> Result<Option<Part>> {
        let [length] = self.lengths()?;
        let (modified, size) = match kind {
            0 => (shape.posed(self.pose()?), size + 4.0 * self.scale),
            1 => {
                let factor = (length / self.scale).max(0.01);
                (shape.scaled(factor), size * factor)
            }
            2 => (shape.rounded(length), size + length),
            3 => (shape.shell(length), size),
            4 => (shape.mirrored(self.numbers()?), size),
            5 => {
                let counts = self.bytes.arbitrary::<[u8; 4]>()?.map(|n| u32::from(n % 3) + 1);
                (shape.repeated(self.lengths()?, counts), size + 10.0 * self.scale)
            }
            _ => (shape.extruded(length), size),
        };
        Ok(modified.and_then(IntoShape::build).ok().map(|shape| (shape, size)))
    }

    fn shape(&mut self) -> Result<Option<Part>> {
        let mut stack: Vec<Part> = Vec::new();
        for _ in 0..self.bytes.int_in_range(1..=24)? {
            match (self.bytes.int_in_range(0..=12)?, &stack[..]) {
                (kind @ 0..7, [.., top]) => {
                    if let Some(part) = self.modify(kind, top.clone())? {
                        stack.splice(stack.len() - 1.., [part]);
                    }
                }
                (kind @ 7..10, [.., (a, a_size), (b, b_size)]) => {
                    let operation = [Operation::Union, Operation::Intersect, Operation::Subtract];
                    let (operation, blend) = (operation[usize::from(kind - 7)], self.number()?);
                    let blend = blend.max(0.0) * self.scale;
                    if let Ok(shape) = Shape::combine(operation, blend, [a.clone(), b.clone()]) {
                        let part = (shape, a_size.max(*b_size) + blend);
                        stack.splice(stack.len() - 2.., [part]);
                    }
                }
                _ => stack.extend(self.leaf()?.map(|shape| (shape, 5.0 * self.scale))),
            }
        }
        Ok(stack.pop())
    }
}

fn check(mut bytes: Unstructured) -> Result<()> {
    let scale = *bytes.choose(&[1.0, 1e-3, 1e3, 0.37])?;
    let mut reader = Reader { bytes, scale };
    let Some((shape, size)) = reader.shape()? else { return Ok(()) };
    let (from, to) = (reader.point()?, reader.point()?);
    let tolerance = 5e-6 * (size + 8.0 * scale);
    if let Err(flaw) = check_sdf_between(&shape, from, to, tolerance) {
        panic!("{flaw}\nin {shape:?}\nfrom {from} to {to}, within {tolerance}");
    }

    let points: Vec<_> = (0..19_u8).map(|i| from.lerp(to, f32::from(i) / 16.0)).collect();
    let mut distances = vec![0.0; points.len()];
    shape.distances(&points, &mut distances);
    for (&point, distance) in points.iter().zip(distances) {
        assert_eq!(distance.to_bits(), shape.distance(point).to_bits(), "{shape:?} at {point}");
    }

    let mut scene = Scene::new();
    for _ in 0..reader.bytes.int_in_range(0..=6)? {
        // A 3D object refuses most turns, and is then left out.
        _ = scene.insert(shape.clone(), reader.pose()?);
    }
    if !scene.is_empty()
        && let Err(flaw) = check_sdf_between(&scene, from, to, 2.0 * tolerance)
    {
        panic!("{flaw}\nin {scene:?}\nfrom {from} to {to}");
    }
    Ok(())
}

fuzz_target!(|bytes: &[u8]| {
    // An error only means that the input ran out.
    _ = check(Unstructured::new(bytes));
});
