//! The tables of shapes that are given by points or samples.

use sdf4::{Heightfield, HeightfieldError, Polychoron, Polytope, Shape};

use super::value::{Result, Table, Value};

pub(super) fn hull(table: Table) -> Result<Shape> {
    let value = table.required("points")?;
    let points = value.list("a list of points")?.map(Value::vector).collect::<Result<Vec<_>>>()?;
    Polytope::hull(points).map(Shape::from).map_err(|error| value.fault(error))
}

pub(super) fn product(table: Table) -> Result<Shape> {
    let polygon = |key| {
        let (value, what) =
            (table.required(key)?, "a list of 3 corners or more, each of 2 numbers");
        let corners = value
            .list(what)?
            .map(|corner| corner.array(Value::number))
            .collect::<Result<Vec<_>>>()?;
        if corners.len() < 3 { Err(value.expected(what)) } else { Ok(corners) }
    };
    Polychoron::product(&polygon("xy")?, &polygon("zw")?)
        .map(Shape::from)
        .map_err(|error| table.fault(error))
}

pub(super) fn heightfield(table: Table) -> Result<Shape> {
    let (counts, spacing) =
        (table.required("counts")?.array(Value::integer)?, table.required("spacing")?.positive()?);
    let heights = table
        .required("heights")?
        .list("a list of heights")?
        .map(Value::number)
        .collect::<Result<_>>()?;
    let bottom = table.optional("bottom", Value::number)?;
    let field = Heightfield::new(counts, spacing, heights);
    let field = field.and_then(|field| {
        if let Some(bottom) = bottom { field.with_bottom(bottom) } else { Ok(field) }
    });
    field.map(Shape::from).map_err(|error| {
        let key = match error {
            HeightfieldError::Counts(_) => "counts",
            HeightfieldError::Spacing(_) => "spacing",
            HeightfieldError::Bottom { .. } => "bottom",
            _ => "heights",
        };
        table.get(key).map_or(table.fault(error), |value| value.fault(error))
    })
}
