//! `cargo bench -p picking --features voxel`

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use picking::{Bounds, Hitbox, IsometricView, Layout, PickTable, Ray};
use std::array::from_fn;
use std::hint::black_box;
use voxel::Grid;

/// Numbers from 0 to 1, the same ones each run.
fn random() -> impl FnMut() -> f32 {
    let mut state = 1_u64;
    move || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

/// Two by two hills, an eighth as high as the world is wide.
fn hills(side: i32) -> Grid<u8> {
    let (mut grid, wave) = (Grid::new(), |x: i32| (12.5 * x as f32 / side as f32).sin());
    for [x, z] in Bounds::new([0; 2], [side - 1; 2]).cells() {
        let top = ((1.0 + wave(x) * wave(z)) * side as f32 / 16.0) as i32;
        grid.fill(voxel::Bounds::new([x, top - 2, z], [x, top, z]), Some(1)).unwrap();
    }
    grid
}

/// The same rays at each scale, so their length in cells grows as the side does.
fn world_side(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("world_side");
    for side in [64, 256, 1024] {
        let (grid, mut random) = (hills(side), random());
        let mut point = |y: f32| [random(), y, random()].map(|x| x * side as f32);
        let rays: Vec<_> = (0..4096)
            .map(|_| {
                let (from, to) = (point(0.25), point(0.0));
                Ray::new(from, from_fn(|i| to[i] - from[i])).unwrap()
            })
            .collect();
        let mut rays = rays.iter().cycle();
        let mut bench = |name, query: &dyn Fn(Ray<3>) -> Option<[i32; 3]>| {
            group.bench_function(BenchmarkId::new(name, side), |b| {
                b.iter(|| query(*rays.next().unwrap()))
            });
        };
        bench("cast", &|ray| Some(Layout::UNIT.cast(ray, &grid)?.cell));
        bench("pick", &|ray| Some(Layout::UNIT.pick(ray, &grid)?.cell));
        // What skipping saves: the same grid, cell by cell.
        let bounds = grid.bounds().unwrap().into();
        bench("walk", &|ray| {
            Layout::UNIT
                .cells_within(ray, bounds)
                .map(|step| step.cell)
                .find(|&cell| grid.get(cell).is_some())
        });
    }
}

fn far_apart(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("million_apart");
    let lines = [("axis", [1, 0, 0]), ("diagonal", [1, 1, 1])]
        .map(|(name, way)| (name, way.map(|x| x * 1_000_000)));
    for (name, far) in lines.into_iter().chain([("skew", [1_000_000, 700_001, -300_002])]) {
        let grid = Grid::from_voxels([([0; 3], 1_u8), (far, 2)]).unwrap();
        let direction = far.map(|x| x as f32);
        let ray = Ray::new(direction.map(|x| 0.5 + x / 1_048_576.0), direction).unwrap();
        assert_eq!(Layout::UNIT.pick(ray, &grid).map(|hit| hit.cell), Some(far));
        group.bench_function(name, |b| b.iter(|| Layout::UNIT.pick(black_box(ray), &grid)));
    }
}

fn movement(criterion: &mut Criterion) {
    let gutter = |[x, y, _]: [i32; 3]| (x < 0 || y < 0).then_some(());
    let player = Hitbox::new([0.35, 0.95, 7.9], [0.6, 1.8, 0.6]).unwrap();
    criterion.bench_function("move_and_slide", |b| {
        b.iter(|| {
            Layout::UNIT.move_and_slide(black_box(player), black_box([-0.1, -0.2, 0.1]), &gutter)
        });
    });
}

fn table(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("table");
    for side in [32, 128] {
        let (grid, mut random) = (hills(side), random());
        let bounds = grid.bounds().unwrap().into();
        let mut table =
            PickTable::new(Layout::UNIT, IsometricView::Lattice, bounds, &grid).unwrap();
        group.bench_function(BenchmarkId::new("get", side), |b| {
            b.iter(|| table.get([random(), 0.0, random()].map(|x| x * side as f32)));
        });
        group.bench_function(BenchmarkId::new("update", side), |b| {
            b.iter(|| table.update(black_box([side / 2, side / 16, side / 2]), &grid));
        });
    }
}

criterion_group!(benches, world_side, far_apart, movement, table);
criterion_main!(benches);
