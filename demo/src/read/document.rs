//! The top level of a scene file, and its objects.

use std::path::Path;

use physics4::{BodyBuilder, BodyKind, PhysicsError};
use sdf4::{Bivector, Vec4};
use toml::de::DeTable;

use super::error::{Fault, ReadError};
use super::limits::{self, MAX_OBJECTS};
use super::shape::Shapes;
use super::value::{Result, Table, Value};
use super::{Files, camera, voxels};
use crate::Scene;

const KEYS: [&str; 6] = ["description", "gravity", "sleep", "camera", "object", "voxels"];
const OBJECT_KEYS: [&str; 17] = [
    "name",
    "shape",
    "position",
    "rotation",
    "color",
    "visible",
    "tint_cells",
    "edges",
    "mass",
    "density",
    "velocity",
    "spin",
    "restitution",
    "friction",
    "rolling_resistance",
    "linear_damping",
    "angular_damping",
];

pub(super) fn read(path: &Path, text: &str, files: Files) -> std::result::Result<Scene, ReadError> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // The parser would keep these line endings within text of several lines.
    let text = text.replace("\r\n", "\n");
    scene(&text, folder, files).map_err(|fault| fault.locate(path, text.as_bytes()))
}

fn scene(text: &str, folder: &Path, files: Files) -> Result<Scene> {
    limits::screen(text)?;
    let document = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        // Quoted, so that a character which cannot be seen shows.
        let rest = text.get(offset..).unwrap_or_default().chars().take_while(|&c| c != '\n');
        let place = match rest.take(12).collect::<String>() {
            rest if rest.is_empty() => "the end of the line".to_owned(),
            rest => format!("{rest:?}"),
        };
        Fault::new(offset, format!("not valid TOML at {place}: {}", error.message()))
    })?;
    let root = Table::root(document.get_ref()).only(&KEYS)?;

    let mut scene = Scene::default();
    scene.description = root.optional("description", Value::text)?.unwrap_or_default().to_owned();
    if let Some(gravity) = root.get("gravity") {
        scene.world.set_gravity(gravity.vector()?).map_err(|error| gravity.fault(error))?;
    }
    scene.world.set_sleeping(root.optional("sleep", Value::flag)?.unwrap_or(true));

    if let Some(objects) = root.get("object") {
        let list = objects.list("tables, each headed [[object]]")?;
        if list.len() > MAX_OBJECTS {
            return Err(objects.fault(limits::too_many_objects()));
        }
        let mut shapes = Shapes::new(folder, files);
        for table in list {
            object(table.table()?.only(&OBJECT_KEYS)?, &mut shapes, &mut scene)?;
        }
    }
    scene.terrain = root.optional("voxels", |value| voxels::read(value.table()?, folder, files))?;
    let empty = DeTable::new();
    scene.view = camera::read(
        root.optional("camera", Value::table)?.unwrap_or(Table::root(&empty)),
        &scene,
    )?;
    Ok(scene)
}

fn object(table: Table, shapes: &mut Shapes, scene: &mut Scene) -> Result<()> {
    let name = match table.optional("name", Value::text)? {
        Some(name) => name.to_owned(),
        None => format!("object {}", scene.objects().len() + 1),
    };
    let shape = shapes.read(table.required("shape")?)?;
    let velocity = table.optional("velocity", Value::vector)?;
    let spin = table.optional("spin", Value::spin)?;
    let weight = table.one_of(&["mass", "density"])?;
    let kind = match weight {
        Some(_) => BodyKind::Dynamic,
        None if velocity.is_some() || spin.is_some() => BodyKind::Kinematic,
        None => BodyKind::Fixed,
    };

    let mut body = BodyBuilder::new(kind, shape)
        .pose(table.pose()?)
        .velocity(velocity.unwrap_or(Vec4::ZERO))
        .spin(spin.unwrap_or(Bivector::ZERO));
    body = match weight {
        Some(("mass", mass)) => body.mass(mass.positive()?),
        Some((_, density)) => body.density(density.positive()?),
        None => body,
    };
    if let Some(value) = table.get("restitution") {
        body = match value.number()? {
            restitution @ 0.0..=1.0 => body.restitution(restitution),
            _ => return Err(value.expected("a number from 0 to 1")),
        };
    }
    for (key, set) in [
        ("friction", BodyBuilder::friction as fn(BodyBuilder, f32) -> BodyBuilder),
        ("rolling_resistance", BodyBuilder::rolling_resistance),
        ("linear_damping", BodyBuilder::linear_damping),
        ("angular_damping", BodyBuilder::angular_damping),
    ] {
        if let Some(number) = table.optional(key, Value::non_negative)? {
            body = set(body, number);
        }
    }

    let object = scene.insert(name.clone(), body).map_err(|error| {
        let spins_in_w = spin.is_some_and(|spin| [spin.xw, spin.yw, spin.zw] != [0.0; 3]);
        match (error, table.get(if spins_in_w { "spin" } else { "rotation" })) {
            // The library's message is in radians, and knows no line.
            (PhysicsError::TurnInW(_), Some(value)) => {
                value.fault("a 3D shape cannot turn in xw, yw or zw, unless it has `extrude`")
            }
            (error, _) => table.fault(format!("{name:?}: {error}")),
        }
    })?;
    object.color = table.optional("color", Value::color)?.unwrap_or(object.color);
    object.visible = table.optional("visible", Value::flag)?.unwrap_or(true);
    object.tint_cells = table.optional("tint_cells", Value::flag)?.unwrap_or(false);
    object.edges = table.optional("edges", Value::flag)?.unwrap_or(false);
    Ok(())
}
