//! Finds what a ray meets first, object or voxel.

use std::collections::HashMap;

use sdf4::{March, ObjectHandle, Ray};

use crate::{Color, Object, Scene, Terrain, View};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Precision {
    /// As the picture is drawn.
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "only the command line asks for it")
    )]
    Exact,
    /// So that a person aiming at a voxel's edge does not miss.
    Tolerant,
}

impl Precision {
    pub(crate) fn cast(
        self,
        terrain: &Terrain,
        ray: picking::Ray<3>,
    ) -> Option<picking::Hit<Color, 3>> {
        match self {
            Self::Exact => terrain.layout.cast(ray, &terrain.grid),
            Self::Tolerant => terrain.layout.pick(ray, &terrain.grid),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sight<'a> {
    Object(sdf4::Hit<&'a Object>),
    Voxel(picking::Hit<Color, 3>),
}

#[cfg(not(target_arch = "wasm32"))]
impl Sight<'_> {
    /// How far along the ray it is.
    pub(crate) fn distance(self) -> f32 {
        match self {
            Self::Object(hit) => hit.distance,
            Self::Voxel(hit) => hit.t as f32,
        }
    }
}

/// What is shown of a scene at one moment, ready for rays.
pub(crate) struct Tracer<'a> {
    shapes: sdf4::Scene,
    objects: HashMap<ObjectHandle, &'a Object>,
    terrain: Option<&'a Terrain>,
    march: March,
}

impl<'a> Tracer<'a> {
    /// The scene `blend` of the way through its last step, as far and as finely as `view` shows it.
    pub(crate) fn new(scene: &'a Scene, blend: f32, view: View) -> Self {
        let mut shapes = sdf4::Scene::new();
        let objects = scene.objects().iter().filter(|object| object.visible);
        let objects = objects
            .filter_map(|object| {
                Some((shapes.insert(object.shape.clone(), scene.pose(object, blend)).ok()?, object))
            })
            .collect();
        Self { shapes, objects, terrain: scene.terrain.as_ref(), march: view.march() }
    }

    pub(crate) fn cast(&self, ray: Ray, precision: Precision) -> Option<Sight<'a>> {
        let object = self.shapes.cast(ray, self.march).hit();
        let nearest = object.map_or(self.march.range, |hit| hit.distance);
        // A scene with voxels never turns its slice, so the ray has no w to lose.
        let voxel = self.terrain.and_then(|terrain| {
            let ray =
                picking::Ray::new(ray.origin().truncate(), ray.direction().truncate()).ok()?;
            precision.cast(terrain, ray.with_max_t(nearest.into()).ok()?)
        });
        voxel.map(Sight::Voxel).or_else(|| {
            let sdf4::Hit { distance, point, normal, object } = object?;
            Some(Sight::Object(sdf4::Hit {
                distance,
                point,
                normal,
                object: self.objects[&object],
            }))
        })
    }
}
