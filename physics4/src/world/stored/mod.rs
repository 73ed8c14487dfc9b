//! The stored form of a world: what it is, and apart from that the solver's [`cache`], which a later release may drop.

mod cache;

use super::World;
use super::bodies::{Bodies, Track};
use super::broad::BroadPhase;
use super::event::{BrokenJoint, ContactEvent};
use super::graph::Fit;
use super::narrow::{self, Narrow};
use super::slab::StoredSlab;
use crate::body::StoredBody;
use crate::joint::StoredJoint;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{format, vec};
use cache::StoredCache;
use sdf4::{Extent, Shape, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

type Refusal = Box<dyn core::error::Error>;

/// It comes first, so that a later form is refused as that, before anything else is misread.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl Version {
    const NOW: Self = Self(1);
}

impl TryFrom<u32> for Version {
    type Error = Refusal;

    fn try_from(version: u32) -> Result<Self, Refusal> {
        let refusal = || {
            format!("this release reads worlds of version {}, not {version}", Self::NOW.0).into()
        };
        if version == Self::NOW.0 { Ok(Self::NOW) } else { Err(refusal()) }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
struct StoredWorld {
    version: Version,
    shapes: Vec<Shape>,
    contents: Contents,
    cache: Option<StoredCache>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    gravity: Vec4,
    substeps: u32,
    sleeping: bool,
    bodies: StoredSlab<StoredBody>,
    joints: StoredSlab<StoredJoint>,
    /// The places of each two bodies that touch, or of a sensor and what is in it.
    touching: Vec<[u32; 2]>,
    events: Vec<ContactEvent>,
    coming_events: Vec<ContactEvent>,
    broken_joints: Vec<BrokenJoint>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (state, mut shapes, mut places) = (&self.state, Vec::new(), BTreeMap::new());
        let bodies = state.bodies.slab.stored(|index, body| {
            let shape = self.shapes[index as usize].as_ref().expect("a body in use has a shape");
            let place = *places.entry(shape.id()).or_insert_with(|| {
                shapes.push(shape.clone());
                shapes.len() as u32 - 1
            });
            StoredBody::new(body, place)
        });
        let contents = Contents {
            gravity: state.settings.gravity,
            substeps: state.settings.substeps,
            sleeping: state.settings.sleeping,
            bodies,
            joints: state.graph.joints.stored(|_, joint| StoredJoint::new(joint)),
            touching: cache::pairs(state)
                .filter(|(pair, _)| pair.touching)
                .map(|(pair, _)| pair.bodies)
                .collect(),
            events: state.events.clone(),
            coming_events: state.graph.events.clone(),
            broken_joints: state.broken.clone(),
        };
        let cache = StoredCache::new(state, &contents).map_err(serde::ser::Error::custom)?;
        StoredWorld { version: Version::NOW, shapes, contents, cache: Some(cache) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let refuse =
            |cause| serde::de::Error::custom(format_args!("the world cannot be loaded: {cause}"));
        StoredWorld::deserialize(deserializer)?.load().map_err(refuse)
    }
}

impl StoredWorld {
    fn load(self) -> Result<World, Refusal> {
        let cache = self.cache.map(|cache| cache.open(&self.contents)).transpose()?.flatten();
        let Contents {
            gravity,
            substeps,
            sleeping,
            bodies,
            joints,
            touching,
            events,
            coming_events,
            broken_joints,
        } = self.contents;
        let mut world = World::new();
        world.set_gravity(gravity)?;
        world.set_substeps(substeps)?;
        world.set_sleeping(sleeping);

        let slab = bodies.load(|body| -> Result<_, Refusal> {
            let shape = body
                .as_ref()
                .map(|body| self.shapes.get(body.shape as usize).ok_or("a body's shape is missing"))
                .transpose()?;
            world.shapes.push(shape.cloned());
            Ok(body.zip(shape).map_or(Ok(StoredBody::blank()), |(body, shape)| body.load(shape))?)
        })?;
        let (state, places) = (&mut world.state, slab.places());
        state.bodies = Bodies { slab, tracks: vec![Track::default(); places], ..Bodies::default() };
        (state.graph.edges, state.graph.joint_edges) =
            (vec![Vec::new(); places], vec![Vec::new(); places]);
        state.graph.joints = joints.load(|joint| -> Result<_, Refusal> {
            Ok(joint.unwrap_or_else(StoredJoint::blank).load()?)
        })?;
        for id in state.graph.joints.indices().collect::<Vec<_>>() {
            let (first, second) = state.graph.joints[id].bodies;
            if [Some(first), second]
                .into_iter()
                .flatten()
                .any(|body| state.bodies.get(body).is_none())
                || second == Some(first)
            {
                return Err("a joint's body is missing".into());
            }
            state.graph.add_joint_edges(id);
        }
        match cache {
            Some(cache) => cache.restore(state)?,
            None => world.find_pairs(&touching)?,
        }
        (world.state.events, world.state.broken) = (events, broken_joints);
        world.state.graph.events.splice(..0, coming_events);
        Ok(world)
    }
}

impl World {
    /// Does for a world with no cache what inserting its bodies would have done, but leaves the sleeping ones asleep.
    fn find_pairs(&mut self, touching: &[[u32; 2]]) -> Result<(), Refusal> {
        let (state, scratch) = (&mut self.state, &mut narrow::Scratch::default());
        let (bodies, graph) = (&mut state.bodies, &mut state.graph);
        state.broad = BroadPhase::with_bounds(
            vec![Extent::Endless; bodies.tracks.len()],
            core::iter::empty(),
        );
        for index in bodies.slab.indices().collect::<Vec<_>>() {
            bodies[index].displaced = false;
            state.broad.refit(bodies, graph, index);
            if !bodies[index].asleep {
                bodies.wake(index);
            }
        }
        let narrow = Narrow { bodies, down: state.settings.gravity.normalize_or_zero(), step: 0.0 };
        for &ends in touching {
            let [a, b] = ends.map(|end| graph.edges.get(end as usize));
            let (a, b) = a.zip(b).ok_or("a body that touches another is missing")?;
            let (edges, other) = if a.len() <= b.len() { (a, ends[1]) } else { (b, ends[0]) };
            let Some(id) = edges.iter().find(|edge| edge.other == other).map(|edge| edge.pair)
            else {
                continue;
            };
            let pair = &mut graph.pairs[id];
            if !core::mem::replace(&mut pair.touching, true) && !pair.sensor {
                narrow.find(pair.bodies, &mut pair.patches, Fit::default(), &self.shapes, scratch);
                graph.expire(id);
            }
        }
        Ok(())
    }
}
