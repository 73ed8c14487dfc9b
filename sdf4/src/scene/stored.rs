//! The stored form of a scene. Its handles stay the same, and a shape that objects share is stored once.

use super::{Object, Scene, Slot};
use crate::error::fit_pose;
use crate::interop::list::List;
use crate::{Pose, Sdf, Shape};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

const VERSION: u32 = 1;

type PerObject<T> = List<T, { Scene::MAX_OBJECTS }>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct StoredScene {
    #[serde(deserialize_with = "version")]
    version: u32,
    shapes: PerObject<Shape>,
    /// The generation of each place, and its object.
    places: PerObject<(u32, Option<StoredObject>)>,
    /// The places with no object. The last is used first.
    free: PerObject<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredObject {
    /// Its place in the list of shapes.
    shape: u32,
    pose: Pose,
    visible: bool,
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(Error::custom(format_args!(
            "this release reads scenes of version {VERSION}, not {other}"
        ))),
    }
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut shapes, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut store = |object: &Object<Shape>| {
            let shape = *numbers.entry(object.shape().id()).or_insert_with(|| {
                shapes.push(object.shape().clone());
                shapes.len() as u32 - 1
            });
            StoredObject { shape, pose: object.pose(), visible: object.visible }
        };
        let places = self
            .slots
            .iter()
            .map(|slot| (slot.generation, slot.object.as_ref().map(&mut store)))
            .collect();
        let (shapes, places, free) = (List(shapes), List(places), List(self.free.clone()));
        StoredScene { version: VERSION, shapes, places, free }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredScene { shapes: List(shapes), places: List(places), free: List(free), .. } =
            StoredScene::deserialize(deserializer)?;
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let empty = (0..).zip(&places).filter(|(_, (_, object))| object.is_none());
        if !empty.map(|(index, _)| index).eq(sorted) {
            return Err(Error::custom("a scene's free places must be those with no object"));
        }
        let growth = shapes.iter().map(Sdf::growth).fold(1.0, f32::max);
        let mut scene = Self { free, growth, ..Self::new() };
        for (index, (generation, object)) in (0..).zip(places) {
            let load = |StoredObject { shape, pose, visible }| {
                let shape = shapes
                    .get(shape as usize)
                    .ok_or_else(|| Error::custom("an object's shape is missing"))?;
                let mut object = Object::new(
                    shape.clone(),
                    fit_pose(shape.extent(), pose).map_err(Error::custom)?,
                );
                object.visible = visible;
                if visible {
                    scene.bvh.insert(index, object.extent());
                }
                Ok::<_, D::Error>(object)
            };
            let object = object.map(load).transpose()?;
            scene.slots.push(Slot { generation, object });
        }
        Ok(scene)
    }
}
