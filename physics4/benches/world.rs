//! What a step costs: `cargo bench -p physics4 --bench world`.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use physics4::{BodyBuilder, World};
use sdf4::{HalfSpace, Hypercube, Hypersphere, Shape, Vec4};

const STEP: f32 = 1.0 / 60.0;

/// Bodies 1 across, poured into a pit that they fill about 7 deep, and left to settle with sleeping off.
fn pile(shape: &Shape, count: usize, volume_each: f32) -> World {
    let width = (count as f32 * volume_each / 7.0).cbrt();
    let mut world = World::new();
    world.set_sleeping(false);
    let across = [Vec4::X, Vec4::Z, Vec4::W];
    let walls = across.into_iter().flat_map(|axis| [(axis, Vec4::ZERO), (-axis, axis * width)]);
    for (normal, position) in walls.chain([(Vec4::Y, Vec4::ZERO)]) {
        world
            .insert(BodyBuilder::fixed(HalfSpace::new(normal).unwrap()).position(position))
            .unwrap();
    }
    let row = (width / 1.4) as usize;
    for index in 0..count {
        let cell = |power: u32| {
            let jitter = 0.12 * (index as f32 * (1.7 + power as f32)).sin();
            across[power as usize]
                * ((index / row.pow(power) % row) as f32 + 0.5 + jitter)
                * (width / row as f32)
        };
        let height = 0.6 + 1.1 * (index / row.pow(3)) as f32;
        world
            .insert(
                BodyBuilder::dynamic(shape.clone())
                    .position(cell(0) + cell(1) + cell(2) + Vec4::Y * height),
            )
            .unwrap();
    }
    (0..900).for_each(|_| world.step(STEP).unwrap());
    world
}

/// The cost for each body should hardly grow with their number, and a step must not allocate.
fn settled(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("settled");
    group.sample_size(20);
    for count in [1000, 10_000] {
        let mut world = None;
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new("hyperspheres", count), |bencher| {
            let world = world
                .get_or_insert_with(|| pile(&Hypersphere::new(0.5).unwrap().into(), count, 0.87));
            let allocations = allocation_counter::measure(|| world.step(STEP).unwrap());
            assert_eq!(allocations.count_total, 0, "a settled step allocated");
            bencher.iter(|| world.step(STEP));
        });
    }
}

/// Stacks of four hypercubes, awake and asleep.
fn stacks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stacks");
    group.sample_size(20);
    for (name, sleeping) in [("awake", false), ("asleep", true)] {
        for count in [1000, 10_000] {
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                let mut world = World::new();
                world.set_sleeping(sleeping);
                world.insert(BodyBuilder::fixed(HalfSpace::FLOOR)).unwrap();
                for i in 0..count {
                    let position = [2 * (i / 4 % 14), i % 4, 2 * (i / 56 % 14), 2 * (i / 784)]
                        .map(|at| at as f32 + 0.5);
                    world
                        .insert(
                            BodyBuilder::dynamic(Hypercube::new([1.0; 4]).unwrap())
                                .position(position),
                        )
                        .unwrap();
                }
                (0..40).for_each(|_| world.step(STEP).unwrap());
                assert_eq!(world.is_asleep(), sleeping);
                bencher.iter(|| world.step(STEP));
            });
        }
    }
}

criterion_group!(benches, settled, stacks);
criterion_main!(benches);
