//! The textures that a picture passes through.

use wgpu::{BindingResource, TextureFormat, TextureUsages};

use crate::gpu::Gpu;

/// Holds a `Fragment` of `common.wgsl`.
pub(crate) const FRAGMENT_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Holds sRGB values, which is what overlays are blended in and edges are found in.
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// A texture that one pass draws and the next reads.
pub(crate) struct Image {
    pub view: wgpu::TextureView,
    /// The group of `screen.wgsl` whose `source` it is.
    pub as_source: wgpu::BindGroup,
}

pub(crate) struct Canvas {
    pub size: [u32; 2],
    pub fragments: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub shadow_map: wgpu::TextureView,
    pub surroundings: Image,
    pub blurred: Image,
    pub color: Image,
    pub smoothed: Image,
}

impl Canvas {
    /// The size to draw for a target of `size`, within what the device allows.
    pub(crate) fn size_for(gpu: &Gpu, size: [u32; 2], resolution: f32) -> [u32; 2] {
        let resolution = resolution.min(gpu.max_side() as f32 / size[0].max(size[1]) as f32);
        size.map(|side| ((side as f32 * resolution).round() as u32).clamp(1, gpu.max_side()))
    }

    /// The side of the shadow map for a picture of `size`. Objects are marched for each of its texels too, so its cost
    /// keeps in step with the picture's.
    pub(crate) fn shadow_side(gpu: &Gpu, size: [u32; 2]) -> u32 {
        let side = (1.25 * (size[0] as f32 * size[1] as f32).sqrt()) as u32;
        side.clamp(256, 4096).next_multiple_of(64).min(gpu.max_side())
    }

    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], shadow_side: u32) -> Self {
        let texture = |label, size, format| {
            gpu.texture(
                label,
                size,
                format,
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            )
        };
        let shadow_map = texture("shadow map", [shadow_side; 2], DEPTH_FORMAT);
        let fragments = texture("fragments", size, FRAGMENT_FORMAT);

        let [bilinear, shadow_test] =
            [None, Some(wgpu::CompareFunction::LessEqual)].map(|compare| {
                let filter = wgpu::FilterMode::Linear;
                gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter: filter,
                    min_filter: filter,
                    compare,
                    ..Default::default()
                })
            });
        let nearest = gpu.device.create_sampler(&Default::default());
        let image = |label, size| {
            let view = texture(label, size, COLOR_FORMAT);
            let resources = [
                BindingResource::TextureView(&fragments),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&bilinear),
                BindingResource::TextureView(&shadow_map),
                BindingResource::Sampler(&shadow_test),
                BindingResource::TextureView(&shadow_map),
                BindingResource::Sampler(&nearest),
            ];
            Image { as_source: gpu.group(&gpu.screen_layout, resources), view }
        };
        let half = size.map(|side| side.div_ceil(2));
        Self {
            size,
            depth: gpu.texture("depth", size, DEPTH_FORMAT, TextureUsages::RENDER_ATTACHMENT),
            surroundings: image("surroundings", half),
            blurred: image("blurred surroundings", half),
            color: image("color", size),
            smoothed: image("smoothed color", size),
            fragments,
            shadow_map,
        }
    }
}
