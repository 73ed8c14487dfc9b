//! What a manifold costs: `cargo bench -p physics4 --bench contacts`.

use criterion::{Criterion, criterion_group, criterion_main};
use physics4::{BodyBuilder, Manifold, Placed, World, contact};
use sdf4::*;
use std::hint::black_box;

const MARGIN: f32 = 0.02;

/// Numbers from −1 to 1 that differ with `seed`.
fn noise<const N: usize>(seed: usize) -> [f32; N] {
    std::array::from_fn(|index| libm::sinf(((seed * N + index + 1) as f32).powi(2)))
}

fn tumbled(shape: &Shape, seed: usize) -> Rotor {
    let [left, right] = Rotor::exp(Bivector::from(noise(seed)) * 3.0).to_quaternions();
    Rotor::from_quaternions(left, if shape.ignores_w() { left } else { right }).unwrap()
}

/// `b` at random angles over `a`, and brought down to touch it.
fn touching<'a>(a: &'a Shape, b: &'a Shape) -> Vec<[Placed<'a>; 2]> {
    let pair = |seed: usize| {
        let pose_a = Pose::from_rotation(tumbled(a, 2 * seed));
        let mut pose_b = Pose::new(pose_a.rotation * Vec4::Y * 3.0, tumbled(b, 2 * seed + 1));
        let nearest = contact(a, pose_a, b, pose_b).unwrap();
        pose_b.position -= nearest.normal * (nearest.distance + 1e-3);
        [Placed::new(a, pose_a), Placed::new(b, pose_b)]
    };
    (0..64).map(pair).collect()
}

/// A cage, a ring, a 120-cell, a die with rounded corners, a tiger and a blend, each about 1 across.
fn toys() -> Result<[Shape; 6], Box<dyn std::error::Error>> {
    let block = Hypercube::new([1.0; 4])?;
    let knob = Hypersphere::new(0.35)?.translated(Vec4::X * 0.3)?;
    Ok([
        block.subtract(Hypersphere::new(0.62)?).build()?,
        Spheritorus::new(0.5, 0.15)?.into(),
        Polytope::regular(Regular::Cell120, 0.17)?.into(),
        block.intersect(Hypersphere::new(0.7)?).build()?,
        Tiger::new([0.4; 2], 0.15)?.into(),
        block.scaled(0.6)?.union(knob).blend(0.1)?.build()?,
    ])
}

fn manifolds(criterion: &mut Criterion) {
    let [cage, ring, polytope, ..] = &toys().unwrap();
    let floor = &HalfSpace::new(Vec4::Y).unwrap().into();
    let ball = &Hypersphere::new(0.5).unwrap().into();
    let block = &Hypercube::new([1.0; 4]).unwrap().into();
    let cube = &Cube::new([1.0; 3]).unwrap().into();
    let drum = &Duocylinder::new([0.5; 2]).unwrap().into();
    let rounded = &Hypercube::new([0.8; 4]).unwrap().rounded(0.1).unwrap().build().unwrap();
    let cell24: &Shape = &Polytope::regular(Regular::Cell24, 0.7).unwrap().into();
    let scaled =
        &Polytope::regular(Regular::Cell24, 1.4).unwrap().scaled(0.5).unwrap().build().unwrap();
    let capsule = &Capsule::new(0.3, 0.8).unwrap().into();
    let mut time = |name: &str, pairs: &[[Placed<'_>; 2]]| {
        let (mut manifold, mut pairs) = (Manifold::new(), pairs.iter().cycle());
        criterion.bench_function(&format!("manifold/{name}"), |bencher| {
            bencher.iter(|| {
                let [a, b] = pairs.next().unwrap();
                manifold.update(a, b, MARGIN);
                black_box(manifold.points().len())
            });
        });
    };
    for (name, a, b) in [
        ("hyperspheres", ball, ball),
        ("hypersphere-hypercube", ball, block),
        ("floor-hypercube", floor, block),
        ("cubes", cube, cube),
        ("hypercubes", block, block),
        ("rounded-hypercubes", rounded, rounded),
        ("capsules", capsule, capsule),
        ("capsule-hypercube", capsule, block),
        ("24-cells", cell24, cell24),
        ("scaled-24-cells", scaled, scaled),
        ("duocylinders", drum, drum),
        ("120-cells", polytope, polytope),
        ("hypersphere-csg", ball, cage),
        ("floor-csg", floor, cage),
        ("spheritori", ring, ring),
        ("csg-csg", cage, cage),
    ] {
        time(name, &touching(a, b));
    }
    let above = Pose::new([0.01, 0.999, 0.02, 0.0], Rotor::from_plane_angle(Plane::XZ, 0.1));
    for (name, shape) in
        [("cubes", cube), ("hypercubes", block), ("rounded-hypercubes", rounded), ("csg", cage)]
    {
        let stack = [Pose::IDENTITY, above].map(|pose| Placed::new(shape, pose));
        time(&format!("stacked-{name}"), &[stack]);
    }
}

/// The busiest second of a dozen of the dearest shapes, poured into a narrow pit.
fn tumbling(criterion: &mut Criterion) {
    let mut world: World = World::new();
    for normal in [Vec4::Y, Vec4::X, -Vec4::X, Vec4::Z, -Vec4::Z, Vec4::W, -Vec4::W] {
        let wall = BodyBuilder::fixed(HalfSpace::new(normal).unwrap());
        world.insert(wall.position(normal * -1.05)).unwrap();
    }
    for (index, toy) in toys().unwrap().iter().cycle().take(12).enumerate() {
        let position = Vec4::from(noise(index)) * 0.2 + Vec4::Y * (1.5 * index as f32);
        let pose = Pose::new(position, tumbled(toy, index));
        world.insert(BodyBuilder::dynamic(toy.clone()).pose(pose)).unwrap();
    }
    let second = |world: &mut World| (0..60).for_each(|_| world.step(1.0 / 60.0).unwrap());
    second(&mut world);
    criterion.benchmark_group("tumbling").sample_size(10).bench_function("60 steps", |bencher| {
        bencher.iter(|| second(&mut world.clone()));
    });
}

criterion_group!(benches, manifolds, tumbling);
criterion_main!(benches);
