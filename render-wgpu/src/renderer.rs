use std::fmt;

use sdf4::Extent;
use wgpu::{LoadOp, StoreOp};

use crate::canvas::{COLOR_FORMAT, Canvas, Image};
use crate::draw_list::{Buffers, Draw, DrawList, Layer};
use crate::gpu::Gpu;
use crate::objects::{ObjectBatch, Tracers};
use crate::pipelines::{Output, ScreenPipelines};
use crate::scene::{SceneUniform, up_and_sun};
use crate::sun::Sun;
use crate::table::Table;
use crate::view::{Lens, View};
use crate::voxels::{VoxelBatch, VoxelPipelines};
use crate::{Frame, RenderError, Stats, Target, WgslShape, lines};

/// Draws [`Frame`]s with your device. It keeps nothing of a scene, so one serves any number of them.
///
/// The device needs no feature, and no more than [`wgpu::Limits::downlevel_webgl2_defaults`].
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) tracers: Tracers,
    pub(crate) buffers: Buffers,
    /// The frame's shape programs and planes.
    pub(crate) table: Table,
    voxels: VoxelPipelines,
    lines: wgpu::RenderPipeline,
    screen: ScreenPipelines,
    canvas: Canvas,
}

impl Renderer {
    /// Compiles the shaders for every shape, so that no change of scene compiles anything.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let gpu = Gpu::new(device, queue);
        Self {
            tracers: Tracers::new(&gpu),
            buffers: Buffers::new(&gpu),
            table: Table::new(&gpu),
            voxels: VoxelPipelines::new(&gpu),
            lines: lines::pipeline(&gpu),
            screen: ScreenPipelines::new(&gpu),
            canvas: Canvas::new(&gpu, [1, 1]),
            gpu,
        }
    }

    /// Compiles your own distance function into a shape that lies within `extent`. See [`WgslShape`].
    pub fn wgsl_shape(&self, source: &str, extent: Extent) -> Result<WgslShape, RenderError> {
        WgslShape::new(&self.gpu, source, extent)
    }

    /// Draws `frame` into `target`, and submits the work to the queue.
    ///
    /// It comes after whatever you submitted before the call, and before whatever you submit after it.
    pub fn render(&mut self, frame: &Frame, target: Target) -> Result<Stats, RenderError> {
        frame.check()?;
        target.check(self.gpu.device.features())?;
        let size = Canvas::size_for(&self.gpu, target.size(), frame.resolution);
        if size != self.canvas.size {
            self.canvas = Canvas::new(&self.gpu, size);
        }
        let eye = View::eye(Lens::new(&frame.camera, target.size()), size, frame.range);
        let mut list = DrawList::default();
        let sun = self.list_draws(frame, &target, &eye, &mut list)?;

        let scene = list.store(&[SceneUniform::new(frame, &target, &eye, sun.as_ref())]);
        let views = [&eye, sun.as_ref().map_or(&eye, |sun| &sun.view)]
            .map(|view| list.store(&[view.uniform()]));
        self.buffers.upload(&self.gpu, &list)?;
        let [from_eye, from_sun] = views.map(|view| {
            self.gpu.group(&self.gpu.view_layout, [&view, &scene].map(|s| self.buffers.uniform(s)))
        });

        let mut passes = Passes {
            encoder: self.gpu.device.create_command_encoder(&Default::default()),
            view: from_sun,
        };
        if sun.is_some() {
            let mut pass =
                passes.begin("shadow", None, Some((&self.canvas.shadow_map, LoadOp::Clear(1.0))));
            self.buffers.record(&self.gpu, &mut pass, &list, Layer::Shadow);
        }
        passes.view = from_eye;
        self.draw_canvas(frame, &list, &mut passes);
        self.present(frame, &target, &mut passes);
        self.gpu.queue.submit([passes.encoder.finish()]);
        Ok(list.stats)
    }

    fn list_draws(
        &mut self,
        frame: &Frame,
        target: &Target,
        eye: &View,
        list: &mut DrawList,
    ) -> Result<Option<Sun>, RenderError> {
        let objects = ObjectBatch::new(frame, &self.tracers)?;
        let voxels = VoxelBatch::new(frame)?;
        objects.programs.upload(&self.gpu, &mut self.table)?;

        let sun = (frame.is_lit() && frame.light.shadows).then(|| {
            let casters: Vec<_> = objects.casters().chain(voxels.casters()).collect();
            Sun::fit(
                &frame.camera,
                eye,
                up_and_sun(frame)[1],
                &casters,
                self.canvas.shadow_map.texture().width(),
            )
        });
        let sun = sun.flatten();
        let sun_view = sun.as_ref().map(|sun| &sun.view);
        voxels.draw(&self.voxels, &self.table, eye, sun_view, list);
        objects.draw(&self.table, eye, sun_view, list);
        if frame.is_lit() {
            let height = target.size()[1];
            let edges =
                frame.objects.iter().flat_map(|object| object.edge_lines(&frame.camera, height));
            let lines: Vec<_> = edges.chain(frame.lines.iter().copied()).collect();
            let strips = list.store(&lines::strips(
                &lines,
                &frame.camera,
                eye,
                eye.size[1] as f32 / height as f32,
            )?);
            list.add(Layer::Overlay, Draw::new(&self.lines, &self.table.group, strips));
            let selection = list.store(objects.selection(eye).as_slice());
            list.add(
                Layer::Overlay,
                Draw::new(&self.screen.outline, &self.canvas.blurred.as_source, selection),
            );
        }
        Ok(sun)
    }

    fn draw_canvas(&self, frame: &Frame, list: &DrawList, passes: &mut Passes) {
        let Self { gpu, canvas, screen, buffers, .. } = self;
        let mut pass = passes.begin(
            "solids",
            Some((&canvas.fragments, CLEAR)),
            Some((&canvas.depth, LoadOp::Clear(1.0))),
        );
        buffers.record(gpu, &mut pass, list, Layer::Solid);
        drop(pass);
        if !frame.is_lit() {
            return passes.filter("debug view", &screen.debug, &canvas.blurred, &canvas.color);
        }
        passes.filter("surroundings", &screen.surroundings, &canvas.blurred, &canvas.surroundings);
        passes.filter("blur", &screen.blur, &canvas.surroundings, &canvas.blurred);
        passes.filter("light", &screen.lit, &canvas.blurred, &canvas.color);
        if list.has(Layer::Overlay) {
            let mut pass = passes.begin(
                "overlays",
                Some((&canvas.color.view, LoadOp::Load)),
                Some((&canvas.depth, LoadOp::Load)),
            );
            buffers.record(gpu, &mut pass, list, Layer::Overlay);
        }
    }

    fn present(&mut self, frame: &Frame, target: &Target, passes: &mut Passes) {
        let Self { gpu, canvas, screen, .. } = self;
        let smooths = frame.antialias && frame.is_lit();
        // Edges are smoothed at the size that they were drawn at. If that is the target's, it saves a pass.
        let smooths_first = smooths && canvas.size != target.size();
        if smooths_first {
            passes.filter(
                "smooth",
                &screen.present(gpu, Output::color(COLOR_FORMAT), true),
                &canvas.color,
                &canvas.smoothed,
            );
        }
        let source = if smooths_first { &canvas.smoothed } else { &canvas.color };
        let color = (target.color, if target.clear { CLEAR } else { LoadOp::Load });
        let mut pass = passes.begin(
            "present",
            Some(color),
            target.depth.map(|depth| (depth.view, LoadOp::Load)),
        );
        cover(
            &mut pass,
            &screen.present(gpu, Output::target(target), smooths && !smooths_first),
            source,
        );
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("size", &self.canvas.size).finish_non_exhaustive()
    }
}

pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// An encoder whose passes all begin with one view bound.
pub(crate) struct Passes {
    pub encoder: wgpu::CommandEncoder,
    pub view: wgpu::BindGroup,
}

impl Passes {
    pub(crate) fn begin(
        &mut self,
        label: &str,
        color: Option<(&wgpu::TextureView, LoadOp<wgpu::Color>)>,
        depth: Option<(&wgpu::TextureView, LoadOp<f32>)>,
    ) -> wgpu::RenderPass<'_> {
        let color = color.map(|(view, load)| {
            let ops = wgpu::Operations { load, store: StoreOp::Store };
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        });
        let depth_stencil_attachment = depth.map(|(view, load)| {
            let depth_ops = Some(wgpu::Operations { load, store: StoreOp::Store });
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: color.as_slice(),
            depth_stencil_attachment,
            ..Default::default()
        });
        pass.set_bind_group(0, &self.view, &[]);
        pass
    }

    fn filter(
        &mut self,
        label: &str,
        pipeline: &wgpu::RenderPipeline,
        source: &Image,
        result: &Image,
    ) {
        cover(&mut self.begin(label, Some((&result.view, CLEAR)), None), pipeline, source);
    }
}

fn cover(pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, source: &Image) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(1, &source.as_source, &[]);
    pass.draw(0..3, 0..1);
}
