//! The `character` key of an object.

use physics4::{BodyHandle, Character, CharacterSettings};
use sdf4::{Sdf, Shape, Vec4};

use super::value::{Result, Table, Value};
use crate::Walker;

const KEYS: [&str; 6] = ["walk", "max_slope", "step", "speed", "jump", "slice"];

/// Refuses an object that cannot be a character.
pub(super) fn check(object: Table, shape: &Shape) -> Result<()> {
    if let Some(value) = object.get("density").or(object.get("spin")) {
        return Err(value.fault(
            "a character takes no `density` or `spin`. Its `mass` is what it weighs on others",
        ));
    }
    match shape.extent().aabb() {
        Some(_) => Ok(()),
        None => Err(object.required("shape")?.fault("an endless shape cannot be a character")),
    }
}

/// The walker of `object`, whose body is `body`.
pub(super) fn read(object: Table, body: BodyHandle, gravity: Vec4) -> Result<Walker> {
    let (table, usual) =
        (object.required("character")?.table()?.only(&KEYS)?, CharacterSettings::default());
    let degrees = |value: Value| match value.number()? {
        degrees @ 0.0..=90.0 => Ok(degrees.to_radians()),
        _ => Err(value.expected("degrees from 0 to 90")),
    };
    let step = table.optional("step", Value::non_negative)?.unwrap_or(usual.step);
    let settings = CharacterSettings {
        up: (-gravity).normalize_or(Vec4::Y),
        slice: table.optional("slice", Value::vector)?,
        max_slope: table.optional("max_slope", degrees)?.unwrap_or(usual.max_slope),
        step,
        snap: if step > 0.0 { step } else { usual.snap },
        mass: object.optional("mass", Value::positive)?.unwrap_or(usual.mass),
        ..usual
    };
    let mut character =
        Character::with_settings(body, settings).map_err(|error| table.fault(error))?;
    let flight = object.optional("velocity", Value::vector)?.unwrap_or_default();
    character.set_flight(flight).map_err(|error| object.fault(error))?;
    let walker = Walker::new(character);
    Ok(Walker {
        walk: table.optional("walk", Value::vector)?.unwrap_or_default(),
        speed: table.optional("speed", Value::positive)?.unwrap_or(walker.speed),
        jump: table.optional("jump", Value::non_negative)?.unwrap_or(walker.jump),
        ..walker
    })
}
