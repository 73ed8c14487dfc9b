//! Results that come back to the CPU.

use wgpu::{TextureFormat, TextureUsages, WasmNotSend};

use crate::gpu::Gpu;
use crate::{Frame, RenderError, Renderer, Target};

const READABLE: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::COPY_SRC);

type Bytes = Result<Vec<u8>, RenderError>;

impl Renderer {
    /// Draws `frame` and, once the device has finished, calls `done` with the picture: sRGB red, green, blue and
    /// alpha, in rows from the top. Outside a browser the call comes from a later poll or submission.
    pub fn read_pixels_then(
        &mut self,
        frame: &Frame,
        size: [u32; 2],
        done: impl FnOnce(Result<Vec<u8>, RenderError>) + WasmNotSend + 'static,
    ) -> Result<(), RenderError> {
        self.gpu.check_size(size)?;
        let buffer = staging(&self.gpu, size, 4)?;
        let picture = self.gpu.texture("picture", size, TextureFormat::Rgba8Unorm, READABLE);
        self.render(frame, Target::new(&picture))?;
        read(&self.gpu, picture.texture(), buffer, done);
        Ok(())
    }
}

/// A browser's thread cannot wait.
#[cfg(not(target_arch = "wasm32"))]
mod blocking {
    use std::sync::mpsc::{Receiver, channel};

    use bytemuck::Zeroable;
    use sdf4::Vec4;

    use super::{Bytes, READABLE, read, staging};
    use crate::canvas::FRAGMENT_FORMAT;
    use crate::draw_list::Layer;
    use crate::renderer::{CLEAR, Passes};
    use crate::scene::SceneUniform;
    use crate::table::Texel;
    use crate::view::ViewUniform;
    use crate::{Frame, Geometry, RenderError, Renderer};

    impl Renderer {
        /// Draws `frame`, waits, and returns the picture: sRGB red, green, blue and alpha, in rows from the top.
        pub fn read_pixels(
            &mut self,
            frame: &Frame,
            size: [u32; 2],
        ) -> Result<Vec<u8>, RenderError> {
            let (sender, receiver) = channel();
            self.read_pixels_then(frame, size, move |pixels| drop(sender.send(pixels)))?;
            self.wait(&receiver)
        }

        /// The field of `geometry` at `points` of its own frame, as the shaders compute it.
        ///
        /// It waits for the device, so it is for tests: use it to hold a [`WgslShape`](crate::WgslShape)
        /// to the [`Sdf`](sdf4::Sdf) that your physics uses.
        pub fn distances<'a>(
            &mut self,
            geometry: impl Into<Geometry<'a>>,
            points: &[Vec4],
        ) -> Result<Vec<f32>, RenderError> {
            let side = points.len().isqrt().saturating_add(1).try_into().unwrap_or(u32::MAX);
            let size = [side; 2];
            self.gpu.check_size(size)?;
            let mut list =
                self.tracers.probe(&self.gpu, geometry.into(), points, size, &mut self.table)?;
            let uniforms =
                [list.store(&[ViewUniform::zeroed()]), list.store(&[SceneUniform::zeroed()])];
            self.buffers.upload(&self.gpu, &list)?;

            let Self { gpu, buffers, .. } = &*self;
            let results = gpu.texture("distances", size, FRAGMENT_FORMAT, READABLE);
            let view =
                gpu.group(&gpu.view_layout, uniforms.iter().map(|slice| buffers.uniform(slice)));
            let mut passes =
                Passes { encoder: gpu.device.create_command_encoder(&Default::default()), view };
            buffers.record(
                gpu,
                &mut passes.begin("probe", Some((&results, CLEAR)), None),
                &list,
                Layer::Solid,
            );
            gpu.queue.submit([passes.encoder.finish()]);

            let (sender, receiver) = channel();
            let buffer = staging(gpu, size, size_of::<Texel>() as u32)?;
            read(gpu, results.texture(), buffer, move |bytes| drop(sender.send(bytes)));
            let bytes = self.wait(&receiver)?;
            let distance = |texel: &[u8]| bytemuck::pod_read_unaligned(&texel[..4]);
            Ok(bytes.chunks_exact(size_of::<Texel>()).take(points.len()).map(distance).collect())
        }

        fn wait(&self, receiver: &Receiver<Bytes>) -> Bytes {
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(super::failure)?;
            receiver.recv().map_err(super::failure)?
        }
    }
}

/// A buffer to copy an image into, and the layout of its rows.
struct Staging {
    buffer: wgpu::Buffer,
    row: usize,
    stride: u32,
}

fn staging(gpu: &Gpu, [width, height]: [u32; 2], texel_size: u32) -> Result<Staging, RenderError> {
    let stride = (width * texel_size).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let (count, limit) =
        (u64::from(stride) * u64::from(height), gpu.device.limits().max_buffer_size);
    if count > limit {
        return Err(RenderError::TooLarge { what: "bytes of image", count, limit });
    }
    Ok(Staging {
        buffer: gpu.buffer("readback", count, wgpu::BufferUsages::MAP_READ),
        row: (width * texel_size) as usize,
        stride,
    })
}

fn read(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    Staging { buffer, row, stride }: Staging,
    done: impl FnOnce(Bytes) + WasmNotSend + 'static,
) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.clone().map_async(wgpu::MapMode::Read, .., move |mapped| {
        let bytes =
            mapped.map_err(failure).and_then(|()| buffer.get_mapped_range(..).map_err(failure));
        done(bytes.map(|bytes| {
            bytes.chunks(stride as usize).map(|padded| &padded[..row]).collect::<Vec<_>>().concat()
        }));
    });
}

fn failure(error: impl ToString) -> RenderError {
    RenderError::Readback(error.to_string())
}
