//! Mixes a 4D scene with your own 3D drawing, in your own texture and depth buffer: `own_engine [FILE.png]`.

use std::error::Error;

use render_wgpu::{Depth, Frame, Line, Object, Renderer, Surface, Target};
use sdf4::{Aabb, Bivector, Camera, Extent, HalfSpace, Hypercube, Orbit, Pose, Rotor, Shape, Vec4};
use wgpu::{TextureFormat, TextureUsages};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 1024, height: 576, depth_or_array_layers: 1 };

const BEADED_RING: &str = "
fn shape_distance(p: vec4f, parameters: vec4f) -> f32 {
    let tube = vec3f(length(p.xy) - 0.7, p.zw);
    return 0.7 * (length(tube) - 0.22 - 0.05 * sin(8.0 * atan2(p.y, p.x)));
}";

/// The engine's own mesh: one triangle that goes through the hypercube.
const TRIANGLE: &str = "
@group(0) @binding(0) var<uniform> view_projection: mat4x4f;

struct Vertex { @builtin(position) position: vec4f, @location(0) color: vec4f }

@vertex fn vertex(@builtin(vertex_index) i: u32) -> Vertex {
    let corners = mat3x3f(-2.8, 0.3, 0.6, 0.2, 0.5, 1.2, -0.9, 2.6, -0.6);
    return Vertex(view_projection * vec4f(corners[i], 1.0), vec4f(vec4u(i) == vec4u(0, 1, 2, i)));
}

@fragment fn fragment(vertex: Vertex) -> @location(0) vec4f { return vertex.color; }";

fn main() -> Result<(), Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = |format, usage| {
        let usage = usage | TextureUsages::RENDER_ATTACHMENT;
        let dimension = wgpu::TextureDimension::D2;
        let (label, size, mip_level_count, sample_count, view_formats) = (None, SIZE, 1, 1, &[]);
        let descriptor = wgpu::TextureDescriptor {
            label,
            size,
            mip_level_count,
            sample_count,
            dimension,
            format,
            usage,
            view_formats,
        };
        device.create_texture(&descriptor).create_view(&Default::default())
    };
    let color = texture(TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC);
    let depth = texture(TextureFormat::Depth32Float, TextureUsages::empty());

    let mut renderer = Renderer::new(&device, &queue);
    let (floor, cube) = (Shape::from(HalfSpace::FLOOR), Shape::from(Hypercube::new([1.4; 4])?));
    let ring = renderer
        .wgsl_shape(BEADED_RING, Extent::Bounded(Aabb::from_center(Vec4::ZERO, Vec4::ONE)))?;
    let turn = Rotor::exp(Bivector::from([0.2, 0.5, 0.6, 0.0, 0.3, 0.2]));
    let objects = [
        Object::new(&floor, Pose::IDENTITY),
        Object {
            surface: Surface::Cells,
            ..Object::new(&cube, Pose::new([-1.0, 1.1, 0.0, 0.0], turn))
        },
        Object {
            color: [240, 170, 50],
            ..Object::new(&ring, Pose::from_position([1.5, 1.0, 0.0, 0.0]))
        },
    ];
    let lines = [Line {
        width: 3.0,
        ..Line::new([1.0, 1.0, 2.0, 0.0], [2.2, 1.0, -3.0, 0.0], [40, 40, 60])
    }];
    let mut camera = Camera::perspective(0.8)?;
    camera.pose = Orbit::looking_from([1.0, 2.4, 5.0, 0.0], Vec4::Y).pose();

    let target = Target { depth: Some(Depth::new(&depth)), ..Target::new(&color) };
    renderer.render(&Frame { objects: &objects, lines: &lines, ..Frame::new(camera) }, target)?;
    let view_projection =
        Depth::new(&depth).view_projection(&camera).ok_or("the slice is turned too far")?;
    draw_triangle(&device, &queue, [&color, &depth], view_projection);

    let path =
        std::env::args_os().nth(1).map_or(std::env::temp_dir().join("own_engine.png"), Into::into);
    let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&read(&device, &queue, color.texture())?)?;
    println!("{}", path.display());
    Ok(())
}

/// Plain wgpu, which knows nothing of the scene but its depths.
fn draw_triangle(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    [color, depth]: [&wgpu::TextureView; 2],
    matrix: [[f32; 4]; 4],
) {
    use wgpu::util::{BufferInitDescriptor, DeviceExt};

    let source = wgpu::ShaderSource::Wgsl(TRIANGLE.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let targets = &[Some(color.texture().format().into())];
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.texture().format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let (contents, usage) = (bytemuck::bytes_of(&matrix), wgpu::BufferUsages::UNIFORM);
    let uniform = device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }];
    let layout = &pipeline.get_bind_group_layout(0);
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
}

fn read(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let (size, usage) = (
        u64::from(4 * SIZE.width * SIZE.height),
        wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
    );
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        SIZE,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
