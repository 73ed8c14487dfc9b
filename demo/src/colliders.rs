//! Gives the physics a scene's voxels as fixed cubes, a chunk at a time, as bodies come near.

use std::collections::BTreeMap;

use physics4::{BodyBuilder, BodyHandle, BodyKind, World};
use sdf4::{Cube, Sdf};
use voxel::{Bounds, ChangeTracker, chunk_bounds, chunk_key};

use crate::{Object, Terrain};

/// How near a body must come to a chunk, in meters, beyond what it travels in two steps. It covers the
/// speed that a body can gain within the step.
const MARGIN: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    tracker: ChangeTracker,
    /// The boxes of each chunk that a body has come near. Ordered, so that every run is the same.
    chunks: BTreeMap<[i32; 3], Vec<(Bounds, BodyHandle)>>,
}

impl Colliders {
    pub(crate) fn update(
        &mut self,
        world: &mut World,
        objects: &[Object],
        terrain: &Terrain,
        seconds: f32,
    ) {
        for key in self.tracker.changes(&terrain.grid) {
            if self.chunks.contains_key(&key) {
                self.cover(world, terrain, key);
            }
        }
        let Some(solids) = terrain.grid.bounds() else { return };
        for object in objects {
            let body = &world[object.handle];
            if body.kind() != BodyKind::Dynamic {
                continue;
            }
            let Some(aabb) = object.shape.posed_extent(body.pose()).aabb() else { continue };
            let reach = aabb.grow(MARGIN + 2.0 * seconds * body.velocity().length());
            let [min, max] = [reach.min, reach.max].map(|corner| {
                corner.truncate().map(|x| (x / terrain.layout.size()).floor() as i32)
            });
            let Some(near) = solids.intersection(Bounds::new(min, max)) else { continue };
            let keys = Bounds::new(chunk_key(near.min), chunk_key(near.max));
            // A body far larger than a voxel spans more keys than there are chunks.
            let keys: Vec<[i32; 3]> = if keys.volume() <= 512 {
                keys.cells().collect()
            } else {
                terrain
                    .grid
                    .chunks()
                    .map(|chunk| chunk.key())
                    .filter(|&key| keys.contains(key))
                    .collect()
            };
            for key in keys {
                if terrain.grid.chunk(key).is_some() && !self.chunks.contains_key(&key) {
                    self.cover(world, terrain, key);
                }
            }
        }
    }

    /// Renews a chunk's boxes. Those that stay the same keep their bodies, so that what rests on them sleeps on.
    fn cover(&mut self, world: &mut World, terrain: &Terrain, key: [i32; 3]) {
        let old = self.chunks.remove(&key).unwrap_or_default();
        let mut old: BTreeMap<_, _> =
            old.into_iter().map(|(cells, handle)| ((cells.min, cells.max), handle)).collect();
        let boxes = terrain.grid.boxes(chunk_bounds(key)).into_iter().filter_map(|cells| {
            let handle = old.remove(&(cells.min, cells.max)).or_else(|| {
                // A box that the world refuses lies beyond the range in which it moves any body.
                let cube =
                    Cube::new(cells.size().map(|side| side as f32 * terrain.layout.size())).ok()?;
                world.insert(BodyBuilder::fixed(cube).position(terrain.aabb(cells).center())).ok()
            });
            Some((cells, handle?))
        });
        self.chunks.insert(key, boxes.collect());
        for handle in old.into_values() {
            world.remove(handle);
        }
    }
}
