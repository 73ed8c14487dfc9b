//! The device, and the layouts that every pipeline is built from.

use std::task::{Context, Poll, Waker};

use wgpu::{BindingType, ErrorFilter, SamplerBindingType, TextureSampleType};

use crate::RenderError;

/// Cheap to clone: every field is a handle.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Group 0, in `common.wgsl`.
    pub view_layout: wgpu::BindGroupLayout,
    /// Group 1, in `table.wgsl`.
    pub table_layout: wgpu::BindGroupLayout,
    /// Group 1, in `screen.wgsl`.
    pub screen_layout: wgpu::BindGroupLayout,
    /// Group 2, in `voxel.wgsl`.
    pub grid_layout: wgpu::BindGroupLayout,
}

impl Gpu {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layout = |label, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let screen = [
            texture(TextureSampleType::Uint),
            texture(TextureSampleType::Float { filterable: true }),
            BindingType::Sampler(SamplerBindingType::Filtering),
            texture(TextureSampleType::Depth),
            BindingType::Sampler(SamplerBindingType::Comparison),
            texture(TextureSampleType::Float { filterable: false }),
            BindingType::Sampler(SamplerBindingType::NonFiltering),
        ];
        Self {
            device: device.clone(),
            queue: queue.clone(),
            view_layout: layout("view", &[uniform, uniform]),
            table_layout: layout("table", &[texture(TextureSampleType::Uint)]),
            screen_layout: layout("screen", &screen),
            grid_layout: layout("grid", &[uniform]),
        }
    }

    /// Runs `work`, and returns what the device reports meanwhile, on which wgpu would otherwise panic.
    pub(crate) fn guarded<T>(
        &self,
        work: impl FnOnce() -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        // WebGPU reports later and never panics, so there a scope would only hide the message.
        if self.device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
            return work();
        }
        // What could not be allocated makes all that uses it invalid, so the lack of memory is the cause to report.
        let [validation, internal, memory] =
            [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                .map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors = [memory, internal, validation].map(|scope| {
            match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(error) => error,
                Poll::Pending => None,
            }
        });
        match errors.into_iter().flatten().next() {
            None => result,
            Some(wgpu::Error::OutOfMemory { .. }) => Err(RenderError::OutOfMemory),
            Some(error) => Err(RenderError::Device(error.to_string())),
        }
    }

    pub(crate) fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(crate) fn check_size(&self, size: [u32; 2]) -> Result<(), RenderError> {
        let limit = self.max_side();
        size.iter()
            .all(|side| (1..=limit).contains(side))
            .then_some(())
            .ok_or(RenderError::ImageSize { size, limit })
    }

    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds `resources` in order.
    pub(crate) fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}
