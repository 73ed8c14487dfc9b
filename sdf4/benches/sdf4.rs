//! `cargo bench -p sdf4`

use criterion::{BenchmarkId, Criterion, Throughput};
use sdf4::{
    Bivector, Camera, Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, March, ObjectHandle,
    Operation, Polytope, Pose, Ray, Regular, Rotor, Scene, Sdf, Shape, ShapeError, Spheritorus,
    Vec4,
};
use std::hint::black_box;

/// The `index`th of some points spread evenly from −1 to 1.
fn scattered(index: usize) -> Vec4 {
    Vec4::new(0.8567, 0.7339, 0.6287, 0.5386).map(|step| (step * index as f32).fract() * 2.0 - 1.0)
}

fn turn(index: usize) -> Rotor {
    Rotor::exp(scattered(index).wedge(scattered(7 * index + 1)) * 3.0)
}

fn cage() -> Result<Shape, ShapeError> {
    let cage = Hypercube::new([1.0; 4])?.subtract(Hypersphere::new(0.62)?);
    cage.union(Spheritorus::new(0.7, 0.15)?).blend(0.1)?.build()
}

/// Where the `index`th of `count` objects stands, on a grid over the floor.
fn place(index: usize, count: usize) -> Pose {
    let side = count.isqrt();
    let (x, z) = (2.0 * (index % side) as f32 - side as f32, -2.0 * (index / side) as f32);
    Pose::new(Vec4::new(x, 1.0, z, 0.0) + scattered(index) * 0.2, turn(index))
}

fn scene(shape: &Shape, count: usize) -> (Scene, Vec<ObjectHandle>) {
    let mut scene = Scene::new();
    scene.insert(HalfSpace::FLOOR, Pose::IDENTITY).unwrap();
    let handles = (0..count).map(|i| scene.insert(shape.clone(), place(i, count)).unwrap());
    let handles = handles.collect();
    (scene, handles)
}

fn rotors(c: &mut Criterion) {
    let (a, b, spin) = (turn(1), turn(2), Bivector::from([0.01; 6]));
    c.bench_function("rotor/compose", |x| x.iter(|| black_box(a) * black_box(b)));
    c.bench_function("rotor/turn", |x| x.iter(|| black_box(a) * black_box(Vec4::ONE)));
    c.bench_function("rotor/exp", |x| x.iter(|| Rotor::exp(black_box(spin))));
    c.bench_function("rotor/slerp", |x| x.iter(|| black_box(a).slerp(black_box(b), 0.3)));
}

fn fields(c: &mut Criterion) {
    let posed = |i| cage()?.posed(Pose::new(scattered(i) * 2.0, turn(i)))?.build();
    let csg = Shape::combine(Operation::Union, 0.0, (0..10).map(|i| posed(i).unwrap())).unwrap();
    let polytope = Shape::from(Polytope::regular(Regular::Cell120, 0.5).unwrap());
    let points: Vec<_> = (0..1024).map(|i| scattered(i) * 3.0).collect();
    let mut distances = vec![0.0; points.len()];
    for (name, shape) in [("csg30", csg), ("120-cell", polytope)] {
        let mut group = c.benchmark_group(name);
        group.throughput(Throughput::Elements(points.len() as u64));
        let each = || black_box(&points).iter().copied();
        group.bench_function("single", |x| {
            x.iter(|| each().map(|p| shape.distance(p)).sum::<f32>())
        });
        group.bench_function("batch", |x| {
            x.iter(|| shape.distances(&points, black_box(&mut distances)))
        });
        group.bench_function("closest", |x| {
            x.iter(|| each().map(|p| shape.closest_point(p)).sum::<Vec4>())
        });
    }
}

fn casts(c: &mut Criterion) {
    let mut camera = Camera::perspective(1.0).unwrap();
    camera.pose.position = Vec4::new(0.0, 4.0, 6.0, 0.0);
    camera.look_at([0.0, 1.0, -4.0, 0.0]);
    let ray = |i: u16| camera.ray([f32::from(i % 64) / 64.0, f32::from(i / 64) / 36.0], 16.0 / 9.0);
    let rays: Vec<Ray> = (0..64 * 36).map(ray).collect();
    let cube = Shape::from(Hypercube::new([1.0; 4]).unwrap());

    let mut group = c.benchmark_group("cast");
    group.throughput(Throughput::Elements(rays.len() as u64));
    for (name, shape) in [("hypercubes", cube.clone()), ("cages", cage().unwrap())] {
        for count in [100, 10_000] {
            let (scene, _) = scene(&shape, count);
            let hits =
                || rays.iter().filter_map(|&ray| scene.cast(ray, March::default()).hit()).count();
            group.bench_function(BenchmarkId::new(name, count), |x| x.iter(hits));
        }
    }
    group.finish();

    let (mut scene, handles) = scene(&cube, 1000);
    let mut frame = 0;
    c.bench_function("scene/move 1000", |x| {
        x.iter(|| {
            frame += 1;
            let nudge = Pose::from_position(scattered(frame % 1000) * 0.1);
            for (i, &handle) in handles.iter().enumerate() {
                scene.set_pose(handle, nudge * place(i, 1000)).unwrap();
            }
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    rotors(&mut criterion);
    fields(&mut criterion);
    casts(&mut criterion);
    criterion.final_summary();
}
