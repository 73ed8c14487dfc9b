//! Shader modules, and the few kinds of pipeline that they go into.

use std::collections::HashMap;

use wgpu::{CompareFunction, RenderPipeline, TextureFormat, VertexFormat};

use crate::Target;
use crate::canvas::{COLOR_FORMAT, DEPTH_FORMAT, FRAGMENT_FORMAT};
use crate::draw_list::Layer;
use crate::gpu::Gpu;
use crate::tile::OCCLUSION_RADIUS;

/// The constants, and then the named files of `shaders/`.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/shaders/constants.wgsl")), $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/shaders/", $name, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;

/// What a pipeline draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Output {
    color: Option<TextureFormat>,
    blends: bool,
    /// The format, the test, and whether it is written.
    depth: Option<(TextureFormat, CompareFunction, bool)>,
    samples: u32,
}

impl Output {
    pub(crate) const fn color(format: TextureFormat) -> Self {
        Self { color: Some(format), blends: false, depth: None, samples: 1 }
    }

    pub(crate) fn layer(layer: Layer) -> Self {
        let (color, blends) = match layer {
            Layer::Shadow => (None, false),
            Layer::Solid => (Some(FRAGMENT_FORMAT), false),
            Layer::Overlay => (Some(COLOR_FORMAT), true),
        };
        // The eye's depth is reversed: see `View::to_clip`.
        let test = if color.is_some() { CompareFunction::Greater } else { CompareFunction::Less };
        Self { color, blends, depth: Some((DEPTH_FORMAT, test, !blends)), samples: 1 }
    }

    pub(crate) fn target(target: &Target) -> Self {
        let depth = target.depth.map(|depth| {
            let test = match (target.clear, depth.reversed) {
                (true, _) => CompareFunction::Always,
                (false, true) => CompareFunction::GreaterEqual,
                (false, false) => CompareFunction::LessEqual,
            };
            (depth.view.texture().format(), test, true)
        });
        Self {
            color: Some(target.format),
            blends: !target.clear,
            depth,
            samples: target.color.texture().sample_count(),
        }
    }
}

/// A vertex entry point, and the fields of its instances.
pub(crate) type Vertex = (&'static str, &'static [VertexFormat]);

const WHOLE_SCREEN: Vertex = ("whole_screen", &[]);

/// A compiled module and the layout of its groups.
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl Shader {
    /// `groups` are those after the view's.
    pub(crate) fn new(
        gpu: &Gpu,
        label: &str,
        source: &str,
        groups: &[&wgpu::BindGroupLayout],
    ) -> Self {
        let (device, label) = (gpu.device.clone(), Some(label));
        let groups: Vec<_> =
            [&gpu.view_layout].iter().chain(groups).map(|&group| Some(group)).collect();
        Self {
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &groups,
                immediate_size: 0,
            }),
            device,
        }
    }

    pub(crate) fn pipeline(
        &self,
        (vertex, fields): Vertex,
        fragment: Option<&str>,
        output: Output,
    ) -> RenderPipeline {
        let mut stride = 0;
        let attribute = |(shader_location, &format): (u32, &VertexFormat)| {
            stride += format.size();
            wgpu::VertexAttribute { format, offset: stride - format.size(), shader_location }
        };
        let attributes: Vec<_> = (0..).zip(fields).map(attribute).collect();
        let instances = [Some(wgpu::VertexBufferLayout {
            array_stride: stride,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })];
        let blend = output.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets: Vec<_> = output
            .color
            .iter()
            .map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() }))
            .collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment.or(Some(vertex)),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if fields.is_empty() { &[] } else { &instances },
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: output.depth.map(|(format, test, writes)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes),
                depth_compare: Some(test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: output.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// The pipelines that read the canvas.
pub(crate) struct ScreenPipelines {
    pub surroundings: RenderPipeline,
    pub blur: RenderPipeline,
    pub lit: RenderPipeline,
    pub debug: RenderPipeline,
    pub outline: RenderPipeline,
    /// By what they draw into, and whether they smooth edges.
    present: HashMap<(Output, bool), RenderPipeline>,
}

impl ScreenPipelines {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let source = wgsl!("common", "screen", "shadow", "surroundings", "light");
        let source = format!("{source}const OCCLUSION_RADIUS = {OCCLUSION_RADIUS:?};\n");
        let shader = Shader::new(gpu, "light", &source, &[&gpu.screen_layout]);
        let pass = |entry| shader.pipeline(WHOLE_SCREEN, Some(entry), Output::color(COLOR_FORMAT));
        Self {
            surroundings: pass("surroundings"),
            blur: pass("blur"),
            lit: pass("lit"),
            debug: pass("debug"),
            outline: shader.pipeline(
                ("outline_rect", &[VertexFormat::Float32x4]),
                Some("outline"),
                Output::layer(Layer::Overlay),
            ),
            present: HashMap::new(),
        }
    }

    /// Compiled the first time that a kind of target is seen.
    pub(crate) fn present(
        &mut self,
        gpu: &Gpu,
        output: Output,
        smooths_edges: bool,
    ) -> RenderPipeline {
        let compile = || {
            use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
            let is_linear = output.color.is_some_and(|f| {
                f.is_srgb() || matches!(f, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
            });
            let source = wgsl!("common", "screen", "present");
            let source = format!(
                "{source}const SMOOTHS_EDGES = {smooths_edges};\nconst IS_LINEAR = {is_linear};\n"
            );
            let entry = if output.depth.is_some() { "present_with_depth" } else { "present" };
            Shader::new(gpu, "present", &source, &[&gpu.screen_layout]).pipeline(
                WHOLE_SCREEN,
                Some(entry),
                output,
            )
        };
        self.present.entry((output, smooths_edges)).or_insert_with(compile).clone()
    }
}
