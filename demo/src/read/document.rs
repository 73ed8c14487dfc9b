//! The top level of a scene file, and its objects.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use physics4::{BodyBuilder, BodyKind, PhysicsError};
use sdf4::{Bivector, Vec4};
use toml::de::{DeTable, DeValue};

use super::error::{Fault, ReadError};
use super::files::Named;
use super::limits::{self, MAX_OBJECTS};
use super::shape::Shapes;
use super::value::{Result, Table, Value};
use super::{camera, character, joint, pieces, voxels};
use crate::Scene;

const KEYS: [&str; 8] =
    ["description", "gravity", "sleep", "camera", "object", "joint", "voxels", "files"];
const OBJECTS: &str = "tables, each headed [[object]]";
const OBJECT_KEYS: [&str; 18] = [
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
    "character",
];

/// The keys of an object that play changes, and that are therefore not part of its recipe.
const STATE_KEYS: [&str; 10] = [
    "name",
    "position",
    "rotation",
    "velocity",
    "spin",
    "color",
    "visible",
    "tint_cells",
    "edges",
    "character",
];

pub(super) fn read(path: &Path, text: &str, files: Named) -> std::result::Result<Scene, ReadError> {
    // The parser would keep these line endings within text of several lines.
    let text = text.replace("\r\n", "\n");
    scene(&text, files).map_err(|fault| fault.locate(path, text.as_bytes()))
}

/// Adds the object that `keys` describe. It may name the files that the scene's own objects do.
#[cfg(feature = "app")]
pub(crate) fn add_object(scene: &mut Scene, keys: &str) -> std::result::Result<(), ReadError> {
    let (path, mut missing) =
        (Path::new("an added object"), |_: &Path| Err(std::io::ErrorKind::NotFound.into()));
    let mut shapes = Shapes::new(Named::beside(path, &mut missing));
    shapes.files.held = scene.files.clone();
    let added = limits::screen(keys).and_then(|()| {
        if scene.objects().len() >= MAX_OBJECTS {
            return Err(Fault::new(0, limits::too_many_objects()));
        }
        let table = DeTable::parse(keys).map_err(|error| invalid(keys, &error))?;
        object(Table::root(table.get_ref()), &mut shapes, scene)
    });
    added.map_err(|fault| ReadError { line: None, ..fault.locate(path, &[]) })
}

/// Puts the `[[joint]]` tables of `text` in place of the scene's joints.
#[cfg(feature = "app")]
pub(crate) fn set_joints(scene: &mut Scene, text: &str) -> std::result::Result<(), ReadError> {
    for handle in scene.world.joints().map(|(handle, _)| handle).collect::<Vec<_>>() {
        scene.world.remove_joint(handle);
    }
    let set = DeTable::parse(text).map_err(|error| invalid(text, &error)).and_then(|document| {
        Table::root(document.get_ref()).optional("joint", |joints| joint::read(joints, scene))
    });
    set.map(drop)
        .map_err(|fault| ReadError { line: None, ..fault.locate(Path::new("the joints"), &[]) })
}

fn invalid(text: &str, error: &toml::de::Error) -> Fault {
    let offset = error.span().map_or(0, |span| span.start);
    // Quoted, so that a character which cannot be seen shows.
    let rest = text.get(offset..).unwrap_or_default().chars().take_while(|&c| c != '\n');
    let place = match rest.take(12).collect::<String>() {
        rest if rest.is_empty() => "the end of the line".to_owned(),
        rest => format!("{rest:?}"),
    };
    Fault::new(offset, format!("not valid TOML at {place}: {}", error.message()))
}

fn scene(text: &str, mut files: Named) -> Result<Scene> {
    limits::screen(text)?;
    let pieces = pieces::find(text);
    let rest = pieces::without(text, &pieces);
    let document = DeTable::parse(&rest).map_err(|error| invalid(text, &error))?;
    let root = Table::root(document.get_ref()).only(&KEYS)?;

    let mut scene = Scene::default();
    scene.description = root.optional("description", Value::text)?.unwrap_or_default().to_owned();
    if let Some(gravity) = root.get("gravity") {
        scene.world.set_gravity(gravity.vector()?).map_err(|error| gravity.fault(error))?;
    }
    scene.sleepless = root.optional("sleep", Value::flag)? == Some(false);
    scene.world.set_sleeping(!scene.sleepless);
    for (name, value) in root.optional("files", Value::table)?.into_iter().flat_map(Table::entries)
    {
        let bytes = BASE64_STANDARD.decode(value.text()?.replace(char::is_whitespace, ""));
        let bytes = bytes.map_err(|error| value.fault(format!("this is not Base64: {error}")))?;
        files.held.insert(name.to_owned(), bytes.into());
    }

    let mut shapes = Shapes::new(files);
    if let Some(objects) = root.get("object") {
        let list = objects.list(OBJECTS)?;
        if list.len() > MAX_OBJECTS {
            return Err(objects.fault(limits::too_many_objects()));
        }
        let mut pieces = pieces.into_iter().map(|piece| piece.whole).peekable();
        for value in list {
            match pieces.next_if(|piece| piece.contains(&value.offset())) {
                Some(piece) => lone_object(&text[piece.clone()], &mut shapes, &mut scene)
                    .map_err(|fault| fault.shifted(piece.start))?,
                None => object(value.table()?, &mut shapes, &mut scene)?,
            }
        }
        // None may be passed over, since its text has been left out.
        if let Some(piece) = pieces.next() {
            return Err(Fault::new(piece.start, format!("`object`: expected {OBJECTS}")));
        }
    }
    root.optional("joint", |joints| joint::read(joints, &mut scene))?;
    if let Some(table) = root.optional("voxels", Value::table)? {
        voxels::read(table, &mut shapes.files, &mut scene)?;
    }
    scene.files = shapes.files.held;
    let empty = DeTable::new();
    scene.view = camera::read(
        root.optional("camera", Value::table)?.unwrap_or(Table::root(&empty)),
        &scene,
    )?;
    Ok(scene)
}

/// Reads the text of a [`Piece`](pieces::Piece).
fn lone_object(text: &str, shapes: &mut Shapes, scene: &mut Scene) -> Result<()> {
    if text.starts_with('{') {
        let value = DeValue::parse(text).map_err(|error| invalid(text, &error))?;
        return object(Value::new("object", &value).table()?, shapes, scene);
    }
    let document = DeTable::parse(text).map_err(|error| invalid(text, &error))?;
    let root = Table::root(document.get_ref()).only(&["object"])?;
    root.required("object")?
        .list(OBJECTS)?
        .try_for_each(|value| object(value.table()?, shapes, scene))
}

fn object(table: Table, shapes: &mut Shapes, scene: &mut Scene) -> Result<()> {
    let table = table.only(&OBJECT_KEYS)?;
    let name = match table.optional("name", Value::text)? {
        Some(name) => name.to_owned(),
        None => format!("object {}", scene.objects().len() + 1),
    };
    let shape = shapes.read(table.required("shape")?)?;
    let coats = shapes.read_coats(table.required("shape")?, &shape);
    let walks = table.get("character").is_some();
    if walks {
        character::check(table, &shape)?;
    }
    // A character's mass and velocity are its own, and not its body's.
    let velocity = table.optional("velocity", Value::vector)?.filter(|_| !walks);
    let spin = table.optional("spin", Value::spin)?;
    let weight = table.one_of(&["mass", "density"])?.filter(|_| !walks);
    let kind = match weight {
        Some(_) => BodyKind::Dynamic,
        None if walks || velocity.is_some() || spin.is_some() => BodyKind::Kinematic,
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

    let gravity = scene.world.gravity();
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
    object.walker =
        walks.then(|| character::read(table, object.handle, gravity)).transpose()?.map(Box::new);
    object.coats = coats;
    object.recipe = Some(table.to_toml(&STATE_KEYS).into());
    Ok(())
}
