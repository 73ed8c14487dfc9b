//! What the solver remembers from step to step, without which a loaded world would not go on with the same bits.
//!
//! It is stored as one opaque text, so that any format can pass over it when its version is not this one.

use super::{Refusal, check_pairs};
use crate::BodyKind;
use crate::joint::{JointForces, Tuning};
use crate::solver::Patch;
use crate::world::bodies::Track;
use crate::world::broad_phase::BroadPhase;
use crate::world::graph::Edge;
use crate::world::kinematic_moves::KinematicMoves;
use crate::world::pair::Pair;
use crate::world::pushes::Pushes;
use crate::world::riders::Riders;
use crate::world::slab::StoredSlab;
use crate::world::state::State;
use crate::world::steady_impulses::SteadyImpulses;
use alloc::string::String;
use alloc::vec::Vec;
use base64::prelude::{BASE64_STANDARD, Engine};
use sdf4::{Extent, Vec4};
use serde::{Deserialize, Serialize};

/// Raise it when any type in [`Cache`] changes its fields or their meaning.
const VERSION: u32 = 3;

const DAMAGED: &str =
    "it is damaged, or was edited: to load an edited one, set its `cache` to null";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredCache {
    version: u32,
    /// Of the world's contents and of the data.
    checksum: u32,
    /// A [`Cache`], in postcard and then base64.
    data: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cache {
    /// For each body that is there.
    bodies: Vec<BodyCache>,
    awake: Vec<u32>,
    edited: Option<u32>,
    edited_joint: Option<(u32, Tuning)>,
    /// Each with the travel until which it is idle.
    pairs: StoredSlab<(Pair, f64)>,
    /// For each joint that is there.
    joint_forces: Vec<JointForces>,
    kinematic_moves: KinematicMoves,
    steady_impulses: SteadyImpulses,
    pushes: Pushes,
    riders: Riders,
}

#[derive(Serialize, Deserialize)]
struct BodyCache {
    track: Track,
    bound: Extent,
    center: Vec4,
    rest_time: f32,
    displaced: bool,
}

/// Each pair, in an order that does not depend on where it is kept.
pub(super) fn pairs(state: &State) -> impl Iterator<Item = &Pair> {
    let edges =
        state.bodies.slab.indices().flat_map(|index| {
            state.graph.edges(index).iter().filter(move |edge| edge.other > index)
        });
    edges.map(|edge| &state.graph.pairs[edge.pair])
}

/// FNV-1a.
fn checksum(contents: &impl Serialize, data: &[u8]) -> postcard::Result<u32> {
    let bytes = postcard::to_allocvec(contents)?;
    Ok(bytes
        .iter()
        .chain(data)
        .fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
}

impl StoredCache {
    pub(super) fn new(state: &State, contents: &impl Serialize) -> postcard::Result<Self> {
        let State { bodies, graph, broad, edited_joint, .. } = state;
        let body = |index: u32| {
            let (track, bound, body) =
                (*bodies.track(index), broad.bounds[index as usize], &bodies[index]);
            BodyCache {
                track,
                bound,
                center: body.center,
                rest_time: body.rest_time,
                displaced: body.displaced,
            }
        };
        let data = postcard::to_allocvec(&Cache {
            bodies: bodies.slab.indices().map(body).collect(),
            awake: bodies.awake.clone(),
            edited: bodies.edited,
            edited_joint: *edited_joint,
            pairs: graph.pairs.stored(|_, pair| {
                (pair.clone(), graph.edges(pair.bodies[0])[pair.places[0] as usize].idle_until)
            }),
            joint_forces: graph.joints.indices().map(|id| graph.joints[id].last_forces).collect(),
            kinematic_moves: state.kinematic_moves.clone(),
            steady_impulses: state.steady_impulses.clone(),
            pushes: state.pushes.clone(),
            riders: state.riders.clone(),
        })?;
        Ok(Self {
            version: VERSION,
            checksum: checksum(contents, &data)?,
            data: BASE64_STANDARD.encode(data),
        })
    }

    /// `None` if it is of another version.
    pub(super) fn open(self, contents: &impl Serialize) -> Result<Option<Cache>, Refusal> {
        if self.version != VERSION {
            return Ok(None);
        }
        let data = BASE64_STANDARD
            .decode(self.data)
            .ok()
            .filter(|data| checksum(contents, data) == Ok(self.checksum));
        Ok(Some(data.and_then(|data| postcard::from_bytes(&data).ok()).ok_or(DAMAGED)?))
    }
}

impl Cache {
    /// `state` has its bodies and joints, and nothing else. The checksum may be forged, so every index is checked.
    pub(super) fn restore(self, state: &mut State) -> Result<(), Refusal> {
        let ensure = |holds: bool| holds.then_some(()).ok_or(DAMAGED);
        (state.kinematic_moves, state.steady_impulses, state.pushes, state.riders) =
            (self.kinematic_moves, self.steady_impulses, self.pushes, self.riders);
        let State { bodies, graph, broad, edited_joint, .. } = state;
        let (indices, joints): (Vec<_>, Vec<_>) =
            (bodies.slab.indices().collect(), graph.joints.indices().collect());
        let is_body = |index: &u32| indices.binary_search(index).is_ok();
        ensure(self.bodies.len() == indices.len() && self.joint_forces.len() == joints.len())?;
        ensure(self.edited.iter().chain(&self.awake).all(is_body))?;
        ensure(self.edited_joint.is_none_or(|(id, _)| joints.binary_search(&id).is_ok()))?;

        let mut bounds = alloc::vec![Extent::Endless; bodies.tracks.len()];
        for (&index, BodyCache { track, bound, center, rest_time, displaced }) in
            indices.iter().zip(self.bodies)
        {
            ensure(center.is_finite() && bound.aabb().is_none_or(|aabb| aabb.size().is_finite()))?;
            (bodies.tracks[index as usize], bounds[index as usize]) =
                (Track { slot: 0, ..track }, bound);
            let body = &mut bodies[index];
            (body.center, body.rest_time, body.displaced) = (center, rest_time, displaced);
        }
        for (slot, &index) in (1..).zip(&self.awake) {
            ensure(
                bodies[index].kind != BodyKind::Fixed
                    && core::mem::replace(&mut bodies.tracks[index as usize].slot, slot) == 0,
            )?;
        }
        (bodies.awake, bodies.edited, *edited_joint) = (self.awake, self.edited, self.edited_joint);
        *broad = BroadPhase::with_bounds(bounds, indices.iter().copied());
        joints
            .iter()
            .zip(self.joint_forces)
            .for_each(|(&id, last_forces)| graph.joints[id].last_forces = last_forces);

        check_pairs(self.pairs.places())?;
        let mut ids = 0..;
        graph.pairs = self.pairs.load(|stored, _| -> Result<Pair, Refusal> {
            let (Some(id), Some((pair, idle_until))) = (ids.next(), stored) else {
                return Ok(Pair::default());
            };
            let ends @ [a, b] = pair.bodies;
            ensure(
                a != b
                    && ends.iter().all(is_body)
                    && (pair.sensor || ends.iter().any(|&end| bodies[end].is_dynamic())),
            )?;
            ensure(
                pair.patches.iter().all(|patch| (1..=Patch::CAPACITY).contains(&patch.len.into())),
            )?;
            graph.edges[a as usize].push(Edge { other: b, pair: id, idle_until });
            graph.edges[b as usize].push(Edge { other: a, pair: id, idle_until });
            Ok(pair)
        })?;
        for (index, edges) in (0..).zip(&mut graph.edges) {
            let place = |edge: &Edge| {
                graph.pairs[edge.pair].places
                    [usize::from(graph.pairs[edge.pair].bodies[1] == index)]
            };
            edges.sort_unstable_by_key(place);
            ensure(edges.iter().map(place).eq(0..edges.len() as u32))?;
        }
        Ok(())
    }
}
