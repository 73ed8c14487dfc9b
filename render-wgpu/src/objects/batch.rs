//! Chooses how each of a frame's objects is drawn, and on which pixels.

use bytemuck::Zeroable;
use sdf4::{Aabb, Extent, Primitive, Sdf, Structure};

use super::off_slice::Span;
use super::placement::{Placement, ROUNDING, carved_half_space};
use super::program::{MAX_STEPS, Programs, primitive_code};
use super::section::{Facet, section};
use super::tracers::{Instance, Look, Tracer};
use super::{Geometry, Object, Surface, Tracers};
use crate::draw_list::{Draw, DrawList, Layer};
use crate::frame::pack_color;
use crate::passes::Load;
use crate::table::Table;
use crate::view::{Hull, Rect, View, WHOLE_SCREEN};
use crate::{Frame, RenderError};

// The flags of `common.wgsl`.
const FLOOR: u16 = 1;
const CELLS: u16 = 2;
const SELECTED: u16 = 4;

/// `FAR` in `object.wgsl`: a half-size that stands for no bound.
const FAR: f32 = 1e15;

/// The turns of a marching loop that one sample of a [`WgslShape`](super::WgslShape) is taken to be worth.
const WGSL_COST: usize = 8;

enum Body {
    Traced(Instance),
    Section(Vec<Facet>),
}

/// One slice through one object.
struct Cut<'a> {
    tracer: &'a Tracer,
    body: Body,
    /// `None` if it is endless.
    hull: Option<Hull>,
    is_selected: bool,
    /// The most turns of a marching loop that one of its pixels takes.
    work: f32,
}

impl Cut<'_> {
    fn rect(&self, view: &View) -> Option<Rect> {
        match &self.hull {
            Some(hull) => view.rect(hull),
            None => (!view.is_sun).then_some(WHOLE_SCREEN),
        }
    }
}

pub(crate) struct ObjectBatch<'a> {
    tracers: &'a Tracers,
    pub programs: Programs,
    solids: Vec<Cut<'a>>,
    /// From the farthest to the nearest.
    ghosts: Vec<Cut<'a>>,
}

impl<'a> ObjectBatch<'a> {
    pub(crate) fn new(frame: &Frame<'a>, tracers: &'a Tracers) -> Result<Self, RenderError> {
        let mut batch =
            Self { tracers, programs: Programs::default(), solids: Vec::new(), ghosts: Vec::new() };
        let camera = Placement::of_camera(frame.camera.pose);
        for (index, object) in frame.objects.iter().enumerate() {
            RenderError::check_pose("an object's pose must be finite", object.pose)?;
            let placement = camera.within(object.pose);
            let span = Span::new(object.geometry, placement);
            let flags = if object.selected { SELECTED } else { 0 };
            if span.gap() <= ROUNDING {
                let surface = match object.surface {
                    Surface::Plain => 0,
                    Surface::Floor => FLOOR,
                    Surface::Cells => CELLS,
                };
                let look = Look {
                    color: pack_color(object.color, 1.0),
                    flags: flags | surface,
                    max_steps: MAX_STEPS,
                };
                let cut =
                    batch.cut(object, placement, look).map_err(|error| error.of_object(index))?;
                batch.solids.push(cut);
            }
            if frame.ghosts
                && frame.is_lit()
                && let Some(ghost) = span.ghost(object.pose, &frame.camera)
            {
                let look = Look {
                    color: pack_color(ghost.color, ghost.opacity),
                    flags,
                    max_steps: MAX_STEPS,
                };
                let cut = batch
                    .cut(object, camera.within(ghost.pose), look)
                    .map_err(|error| error.of_object(index))?;
                batch.ghosts.push(cut);
            }
        }
        let z = |cut: &Cut| {
            cut.hull.as_ref().and_then(|hull| hull.points.first()).map_or(0.0, |point| point.z)
        };
        batch.ghosts.sort_by(|a, b| z(a).total_cmp(&z(b)));
        Ok(batch)
    }

    fn cut(
        &mut self,
        object: &Object<'a>,
        placement: Placement,
        look: Look,
    ) -> Result<Cut<'a>, RenderError> {
        let tracers = self.tracers;
        let cut = |tracer, body, hull, work| Cut {
            tracer,
            body,
            hull,
            is_selected: object.selected,
            work,
        };
        let lone = match object.geometry {
            Geometry::Shape(shape) => Some(shape.structure().unplaced()),
            Geometry::Wgsl(..) => None,
        };
        Ok(match lone {
            Some((Structure::Polytope(polytope), scale, pose)) => {
                let (facets, hull) = section(polytope, scale, placement.within(pose), look);
                cut(&tracers.section, Body::Section(facets), Some(hull), 1.0)
            }
            Some((Structure::Primitive(primitive), scale, pose)) => {
                let (tracer, instance, hull) =
                    lone_primitive(tracers, primitive, scale, placement.within(pose), look);
                let steps = if std::ptr::eq(tracer, &tracers.primitive) { MAX_STEPS } else { 2 };
                cut(tracer, Body::Traced(instance), hull, steps.into())
            }
            _ => {
                let extent = object.geometry.extent();
                let mut instance = bounded_instance(placement, extent, look);
                let (tracer, cost) =
                    load_field(tracers, &mut self.programs, object.geometry, &mut instance)?;
                let work = cost as f32 * f32::from(instance.look.max_steps);
                cut(tracer, Body::Traced(instance), placement.cut(extent), work)
            }
        })
    }

    pub(crate) fn casters(&self) -> impl Iterator<Item = &Hull> {
        self.solids.iter().filter_map(|cut| cut.hull.as_ref())
    }

    /// The bounds of what is drawn as triangles.
    pub(crate) fn sections(&self) -> impl Iterator<Item = &Hull> {
        let cuts = self.solids.iter().chain(&self.ghosts);
        cuts.filter(|cut| matches!(cut.body, Body::Section(_))).filter_map(|cut| cut.hull.as_ref())
    }

    /// The part of the screen that holds the selected solids.
    pub(crate) fn selection(&self, eye: &View) -> Option<Rect> {
        let rects =
            self.solids.iter().filter(|cut| cut.is_selected).filter_map(|cut| cut.rect(eye));
        rects.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    pub(crate) fn draw(&self, table: &Table, eye: &View, sun: Option<&View>, list: &mut DrawList) {
        if let Some(sun) = sun {
            draw_cuts(&self.solids, sun, Layer::Shadow, table, list);
        }
        list.stats.objects = draw_cuts(&self.solids, eye, Layer::Solid, table, list);
        list.stats.ghosts = draw_cuts(&self.ghosts, eye, Layer::Overlay, table, list);
    }
}

/// Adds one call for each tracer, and returns how many of `cuts` are in `view`.
fn draw_cuts(cuts: &[Cut], view: &View, layer: Layer, table: &Table, list: &mut DrawList) -> usize {
    let mut calls: Vec<(&wgpu::RenderPipeline, Vec<Instance>, Vec<Facet>)> = Vec::new();
    let mut count = 0;
    for cut in cuts {
        let Some(rect) = cut.rect(view) else { continue };
        let pipeline = cut.tracer.pipeline(layer);
        let index = calls.iter().position(|call| call.0 == pipeline).unwrap_or_else(|| {
            calls.push((pipeline, Vec::new(), Vec::new()));
            calls.len() - 1
        });
        let (_, instances, facets) = &mut calls[index];
        match &cut.body {
            Body::Traced(instance) => instances.push(Instance { rect, ..*instance }),
            Body::Section(all) => facets.extend(all.iter().filter(|facet| facet.faces(view))),
        }
        list.add_load(layer, Load { rect, work: cut.work });
        count += 1;
    }
    for (pipeline, instances, facets) in calls {
        let instances =
            if facets.is_empty() { list.store(&instances) } else { list.store(&facets) };
        list.add(layer, Draw::new(pipeline, &table.group, instances));
    }
    count
}

fn bounded_instance(placement: Placement, extent: Extent, look: Look) -> Instance {
    let (center, half_size) = match extent {
        Extent::Bounded(aabb) => (aabb.center(), aabb.half_size()),
        Extent::Prism(aabb) => (aabb.center(), aabb.half_size().with_w(FAR)),
        Extent::Endless => (sdf4::Vec4::ZERO, sdf4::Vec4::splat(FAR)),
    };
    let [x, y, z, _] = placement.axes.to_cols_array_2d();
    let (origin, center, half_size) = (placement.origin.into(), center.into(), half_size.into());
    Instance { axes: [x, y, z], origin, center, half_size, look, ..Instance::zeroed() }
}

/// Tells `instance` which field to march, and returns the tracer that can, and the turns that one sample takes.
pub(super) fn load_field<'a>(
    tracers: &'a Tracers,
    programs: &mut Programs,
    geometry: Geometry<'a>,
    instance: &mut Instance,
) -> Result<(&'a Tracer, usize), RenderError> {
    match geometry {
        Geometry::Shape(shape) => {
            let program = programs.add(shape)?;
            (instance.words, instance.look.max_steps) = (program.words, program.max_steps);
            // Rays begin at that plane, since most steps would otherwise go to a floor that they only graze.
            if let (Extent::Endless, Some((normal, offset))) =
                (shape.extent(), carved_half_space(shape.program()))
            {
                (instance.parameters, instance.center) = (normal.into(), (normal * offset).into());
            }
            Ok((if program.is_simple { &tracers.simple } else { &tracers.general }, program.cost))
        }
        Geometry::Wgsl(shape, parameters) => {
            RenderError::check(
                "a WGSL shape's parameters must be finite",
                parameters,
                f32::is_finite,
            )?;
            instance.parameters = parameters;
            Ok((&shape.tracer, WGSL_COST))
        }
    }
}

fn lone_primitive(
    tracers: &Tracers,
    primitive: Primitive,
    scale: f32,
    placement: Placement,
    look: Look,
) -> (&Tracer, Instance, Option<Hull>) {
    let scaled = |aabb: Aabb| Aabb { min: aabb.min * scale, max: aabb.max * scale };
    let extent = match primitive.extent() {
        Extent::Bounded(aabb) => Extent::Bounded(scaled(aabb)),
        Extent::Prism(aabb) => Extent::Prism(scaled(aabb)),
        Extent::Endless => Extent::Endless,
    };
    let (code, parameters) = primitive_code(primitive);
    let parameters = parameters * scale;
    let mut instance =
        Instance { parameters: parameters.into(), ..bounded_instance(placement, extent, look) };
    // The axes of the two balls that `trace_product.wgsl` cuts the box with, as bits.
    let balls = match primitive {
        Primitive::Cube(_) | Primitive::Hypercube(_) => Some([0, 0]),
        Primitive::Sphere(_) | Primitive::Spherinder(_) => Some([0b0111, 0]),
        Primitive::Hypersphere(_) => Some([0b1111, 0]),
        Primitive::Cylinder(_) => Some([0b0101, 0]),
        Primitive::Cubinder(_) => Some([0b0011, 0]),
        Primitive::Duocylinder(_) => Some([0b0011, 0b1100]),
        _ => None,
    };
    instance.words = balls.unwrap_or([code.into(), 0]);
    let tracer = match (primitive, balls) {
        (Primitive::HalfSpace(_), _) => &tracers.half_space,
        (_, Some(_)) => &tracers.product,
        (_, None) => &tracers.primitive,
    };
    let hull = match primitive {
        Primitive::Hypersphere(_) => Some(placement.cut_ball(parameters.x)),
        _ => placement.cut(extent),
    };
    (tracer, instance, hull)
}
