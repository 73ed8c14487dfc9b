//! Reads a field back from the shaders.

use bytemuck::Zeroable;
use sdf4::Vec4;

use super::batch::{load_program, load_wgsl};
use super::program::{Program, Programs};
use super::tracers::{COVER, Instance};
use super::{Geometry, Tracers};
use crate::RenderError;
use crate::canvas::FRAGMENT_FORMAT;
use crate::draw_list::{Draw, DrawList, Layer};
use crate::gpu::Gpu;
use crate::passes::Load;
use crate::pipelines::Output;
use crate::table::Table;
use crate::view::WHOLE_SCREEN;

impl Tracers {
    /// Lists the call that writes the field at each of `points` to a pixel of an image of `size`.
    pub(crate) fn probe(
        &self,
        gpu: &Gpu,
        geometry: Geometry,
        points: &[Vec4],
        [width, height]: [u32; 2],
        table: &mut Table,
    ) -> Result<DrawList, RenderError> {
        let (mut programs, mut field) = (Programs::default(), Instance::zeroed());
        let (tracer, cost) = match geometry {
            Geometry::Shape(shape) => {
                load_program(self, &mut programs, &Program::of_shape(shape)?, &mut field)
            }
            Geometry::Wgsl(shape, parameters) => load_wgsl(shape, parameters, &mut field)?,
        };
        programs.upload(gpu, table)?;
        let instance = |(index, &point): (u32, &Vec4)| {
            let x = |column| 2.0 * column as f32 / width as f32 - 1.0;
            let y = |row| 1.0 - 2.0 * row as f32 / height as f32;
            let (column, row) = (index % width, index / width);
            Instance {
                rect: [x(column), y(row + 1), x(column + 1), y(row)],
                origin: point.into(),
                ..field
            }
        };
        let mut list = DrawList::default();
        let instances = list.store(&(0..).zip(points).map(instance).collect::<Vec<_>>());
        let pipeline = tracer.probe.get_or_init(|| {
            tracer.shader().pipeline(COVER, Some("probe"), Output::color(FRAGMENT_FORMAT))
        });
        list.add(Layer::Solid, Draw::new(pipeline, &table.group, instances));
        list.add_load(Layer::Solid, Load { rect: WHOLE_SCREEN, work: cost as f32 });
        Ok(list)
    }
}
