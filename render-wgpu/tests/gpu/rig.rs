//! A device with no more than WebGL2 promises, and the pictures that it draws.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use render_wgpu::{Frame, RenderError, Renderer, Shading};
use sdf4::{Camera, Orbit, Ray, Vec4};

pub(crate) const SIZE: [u32; 2] = [128, 96];

pub(crate) struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
}

impl Rig {
    pub(crate) fn open() -> Option<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let request = adapter
            .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) =
            pollster::block_on(request).expect("the adapter meets WebGL2's limits");
        Some(Self { renderer: Renderer::new(&device, &queue), device, queue })
    }

    pub(crate) fn draw(&mut self, frame: &Frame) -> Result<Picture, RenderError> {
        Ok(Picture::new(&self.renderer.read_pixels(frame, SIZE)?))
    }

    pub(crate) fn normals(&mut self, frame: &Frame) -> Result<Picture, RenderError> {
        self.draw(&Frame { shading: Shading::Normals, ..*frame })
    }

    pub(crate) fn stats(&mut self, frame: &Frame) -> Result<render_wgpu::Stats, RenderError> {
        let view = self.texture(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1);
        self.renderer.render(frame, render_wgpu::Target::new(&view))
    }

    pub(crate) fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1 && format.has_color_aspect());
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// A texture of [`SIZE`] with four bytes to a texel.
    pub(crate) fn read(&self, view: &wgpu::TextureView) -> Picture {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * SIZE[0] * SIZE[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let (texture, copy) =
            (view.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Picture::new(&buffer.get_mapped_range(..).unwrap())
    }
}

pub(crate) type Pixel = [u8; 3];

/// Rows of [`SIZE`].
#[derive(PartialEq)]
pub(crate) struct Picture(pub Vec<Pixel>);

impl Picture {
    fn new(rgba: &[u8]) -> Self {
        Self(rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect())
    }

    /// The pixel that `point` falls in.
    pub(crate) fn at(&self, camera: &Camera, point: impl Into<[f32; 4]>) -> Pixel {
        let [x, y] = camera.project(point, aspect()).expect("the point is ahead").screen;
        self.0[(y * SIZE[1] as f32) as usize * SIZE[0] as usize + (x * SIZE[0] as f32) as usize]
    }

    /// How many pixels differ by more than `tolerance` in some channel.
    pub(crate) fn changes(&self, other: &Self, tolerance: u8) -> usize {
        self.0.iter().zip(&other.0).filter(|&(&a, &b)| difference(a, b) > tolerance).count()
    }

    /// How many pixels are not black.
    pub(crate) fn covered(&self) -> usize {
        self.0.iter().filter(|&&pixel| pixel != [0; 3]).count()
    }

    /// Panics unless each pixel is what `shade` gives for its ray, or lies on an edge: within `slack` pixels of its
    /// center, `shade` is not smooth.
    #[track_caller]
    pub(crate) fn assert_matches(
        &self,
        what: &str,
        camera: &Camera,
        slack: f32,
        shade: impl Fn(Ray) -> Pixel,
    ) {
        const TOLERANCE: u8 = 3;
        let mut on_edges = 0;
        for (index, &actual) in (0..).zip(&self.0) {
            let expected = shade(ray(camera, index, [0.0; 2]));
            if difference(actual, expected) > TOLERANCE {
                // Finely, since a face that peeps out between two others may be a small part of a pixel wide.
                let mut around = (0..41 * 41)
                    .map(|i| [i % 41, i / 41].map(|step| (step - 20) as f32 * slack / 20.0));
                let differs =
                    |shift| difference(shade(ray(camera, index, shift)), expected) > TOLERANCE;
                let place = [index % SIZE[0], index / SIZE[0]];
                assert!(
                    around.any(differs),
                    "{what}: pixel {place:?} is {actual:?}, not {expected:?}"
                );
                on_edges += 1;
            }
        }
        // So that a picture which is all edges cannot pass.
        assert!(
            on_edges * 20 <= self.covered().max(100),
            "{what}: {on_edges} pixels on edges differ"
        );
    }
}

pub(crate) fn difference(a: Pixel, b: Pixel) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

pub(crate) fn brightness(pixel: Pixel) -> u32 {
    pixel.map(u32::from).iter().sum()
}

/// A normal as [`Shading::Normals`] shows it.
pub(crate) fn normal_color(normal: [f32; 3]) -> Pixel {
    normal.map(|x| (127.5 * x + 128.0) as u8)
}

fn aspect() -> f32 {
    SIZE[0] as f32 / SIZE[1] as f32
}

/// The ray `shift` pixels from the center of the pixel at `index`.
pub(crate) fn ray(camera: &Camera, index: u32, shift: [f32; 2]) -> Ray {
    let pixel = [index % SIZE[0], index / SIZE[0]];
    camera.ray([0, 1].map(|i| (pixel[i] as f32 + 0.5 + shift[i]) / SIZE[i] as f32), aspect())
}

/// A view of 50°.
pub(crate) fn looking(position: [f32; 3], target: [f32; 3]) -> Camera {
    let [position, target] = [position, target].map(|[x, y, z]| Vec4::new(x, y, z, 0.0));
    let mut camera = Camera::perspective(50f32.to_radians()).unwrap();
    camera.pose = Orbit::looking_from(position, target).pose();
    camera
}

/// The same `count` values on every run.
pub(crate) fn sample<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}
