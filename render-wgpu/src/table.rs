//! A long array for shaders, kept in a texture because WebGL2 has no storage buffers.

use std::collections::BTreeSet;

use crate::RenderError;
use crate::gpu::Gpu;

/// The bits of four floats or integers.
pub(crate) type Texel = [u32; 4];

/// `TABLE_WIDTH` in `table.wgsl`: the widest texture that WebGL2 promises.
const WIDTH: usize = 2048;

pub(crate) fn floats(values: impl Into<[f32; 4]>) -> Texel {
    values.into().map(f32::to_bits)
}

pub(crate) struct Table {
    /// Whole rows.
    texels: Vec<Texel>,
    stale_rows: BTreeSet<usize>,
    view: wgpu::TextureView,
    pub group: wgpu::BindGroup,
}

impl Table {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (view, group) = allocate(gpu, 1);
        Self { texels: Vec::new(), stale_rows: BTreeSet::new(), view, group }
    }

    /// Refuses a table of `count` texels, which hold `what`, if the device has no texture so large.
    pub(crate) fn check(gpu: &Gpu, what: &'static str, count: usize) -> Result<(), RenderError> {
        let (count, limit) = (count as u64, WIDTH as u64 * u64::from(gpu.max_side()));
        (count <= limit).then_some(()).ok_or(RenderError::TooLarge { what, count, limit })
    }

    /// Overwrites texels from `start` on, growing as needed. Only rows that change are sent to the device.
    pub(crate) fn write(&mut self, start: usize, texels: &[Texel]) {
        let end = start + texels.len();
        if end > self.texels.len() {
            self.texels.resize(end.next_multiple_of(WIDTH), [0; 4]);
        } else if self.texels[start..end] == *texels {
            return;
        }
        self.texels[start..end].copy_from_slice(texels);
        self.stale_rows.extend(start / WIDTH..end.div_ceil(WIDTH));
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        let rows = self.texels.len() / WIDTH;
        if rows > self.view.texture().height() as usize {
            (self.view, self.group) =
                allocate(gpu, (rows.next_power_of_two() as u32).min(gpu.max_side()));
            self.stale_rows.extend(0..rows);
        }
        let stale: Vec<_> = std::mem::take(&mut self.stale_rows).into_iter().collect();
        for run in stale.chunk_by(|a, b| a + 1 == *b) {
            let origin = wgpu::Origin3d { y: run[0] as u32, ..wgpu::Origin3d::ZERO };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                bytemuck::cast_slice(&self.texels[run[0] * WIDTH..][..run.len() * WIDTH]),
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some((WIDTH * size_of::<Texel>()) as u32),
                    ..Default::default()
                },
                wgpu::Extent3d {
                    width: WIDTH as u32,
                    height: run.len() as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
}

fn allocate(gpu: &Gpu, rows: u32) -> (wgpu::TextureView, wgpu::BindGroup) {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let view = gpu.texture("table", [WIDTH as u32, rows], wgpu::TextureFormat::Rgba32Uint, usage);
    let group = gpu.group(&gpu.table_layout, [wgpu::BindingResource::TextureView(&view)]);
    (view, group)
}
