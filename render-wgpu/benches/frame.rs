//! The time of a whole frame of 640×360, fully lit, on whatever adapter is there.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use render_wgpu::{Frame, Object, Renderer, Target, VoxelMesh, Voxels};
use sdf4::{
    Bivector, Camera, Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, Plane, Pose, Rotor, Shape,
};

/// A floor, and `count` objects on a jittered 2 m grid, with `shapes` in turn, all cut by the slice.
fn objects<'a>(floor: &'a Shape, shapes: &'a [Shape], count: usize) -> Vec<Object<'a>> {
    let side = (count as f32).sqrt().ceil() as usize;
    let object = |index: usize| {
        let noise = |seed: usize| ((10 * index + seed) as f32).powi(2).sin();
        let (x, z) =
            (2.0 * (index % side) as f32 - (side - 1) as f32, -2.0 * (index / side) as f32);
        let position =
            [x + 0.3 * noise(6), 1.0 + 0.2 * noise(7), z + 0.3 * noise(8), 0.2 * noise(9)];
        let rotation =
            Rotor::exp(Bivector::from(std::array::from_fn::<_, 6, _>(|plane| 3.0 * noise(plane))));
        Object::new(&shapes[index % shapes.len()], Pose::new(position, rotation))
    };
    (0..count).map(object).chain([Object::new(floor, Pose::IDENTITY)]).collect()
}

fn frames(criterion: &mut Criterion) {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("no GPU adapter: install mesa-vulkan-drivers and libvulkan1");
    eprintln!("{} on {}", adapter.get_info().name, adapter.get_info().backend);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());
    let mut renderer = Renderer::new(&device, &queue);
    let mut maze = VoxelMesh::new(&renderer);
    let grid = voxel::Heightmap::maze(7, [127, 127]).unwrap().to_grid(|_| ());
    maze.update(&grid, |(), _| [180; 3]).unwrap();

    let mut group = criterion.benchmark_group("frame");
    group.sample_size(10);
    let mut time = |id: BenchmarkId, frame: Frame| {
        let mut draw = || {
            renderer.render(&frame, Target::new(&view)).unwrap();
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap()
        };
        // Some drivers compile a shader when it is first used.
        draw();
        group.bench_function(id, |bencher| bencher.iter(&mut draw));
    };

    let mut camera = Camera::perspective(60f32.to_radians()).unwrap();
    camera.pose = Pose::new([0.0, 4.0, 6.0, 0.0], Rotor::from_plane_angle(Plane::YZ, -0.3));
    let (floor, ball, cube) = (
        HalfSpace::FLOOR.into(),
        Hypersphere::new(0.6).unwrap(),
        Hypercube::new([0.8; 4]).unwrap(),
    );
    let shapes = [ball.into(), cube.into()];
    for count in [10, 100, 1000] {
        time(
            BenchmarkId::new("objects", count),
            Frame { objects: &objects(&floor, &shapes, count), ..Frame::new(camera) },
        );
    }
    let cage = [cube.subtract(Hypersphere::new(0.5).unwrap()).build().unwrap()];
    time(
        BenchmarkId::new("csg", 100),
        Frame { objects: &objects(&floor, &cage, 100), ..Frame::new(camera) },
    );
    camera.pose.position = [110.0, 70.0, 110.0, 0.0].into();
    camera.look_at([63.0, 0.0, 63.0, 0.0]);
    time(
        BenchmarkId::new("maze", 127),
        Frame { voxels: &[Voxels::new(&maze)], range: 1000.0, ..Frame::new(camera) },
    );
}

criterion_group!(benches, frames);
criterion_main!(benches);
