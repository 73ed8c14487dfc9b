//! The set of bodies, and how it goes on in time.

mod broad;
mod couple;
mod event;
mod filter;
mod guard;
mod narrow;
mod pairs;
mod patches;
mod query;
mod seams;
mod slab;
mod sleep;
mod step;
#[cfg(feature = "voxel")]
mod voxels;

pub use event::{ContactEvent, ContactPair};
pub use filter::{Filter, QueryFilter};
pub use query::BodyPart;

use crate::error::{PhysicsError, duration, number, vector};
use crate::solver::{Link, Solver};
use crate::{Body, BodyBuilder, Manifold};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use sdf4::{Sdf, Shape, Vec4};
use slab::{Slab, put};

/// Surfaces this near each other have contacts, in meters, so that a nudge within a step finds them ready.
const MARGIN: f32 = 0.02;

/// Each body's shape, by its index. It keeps the engine out of generic code, and so compiled once.
type Shapes<'a> = &'a dyn Fn(u32) -> &'a dyn Sdf;

/// Names a body in a [`World`] and in its clones. Once the body is removed it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(alias = "RigidBodyHandle")]
pub struct BodyHandle {
    index: u32,
    generation: u64,
}

/// Rigid bodies under gravity, with shapes of type `S`.
///
/// The same calls give the same bits on every machine, and so does a clone. Indexing by the handle of a removed
/// body panics; [`get`](Self::get) does not.
///
/// ```
/// use physics4::{BodyBuilder, World};
/// use sdf4::{HalfSpace, Hypercube, Vec4};
///
/// let mut world = World::new();
/// world.insert(BodyBuilder::fixed(HalfSpace::new(Vec4::Y)?))?;
/// let die = world.insert(BodyBuilder::dynamic(Hypercube::new([1.0; 4])?).position([0.0, 3.0, 0.0, 0.0]))?;
/// for _ in 0..180 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!(world[die].is_asleep() && (world[die].position().y - 0.5).abs() < 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct World<S = Shape> {
    shapes: Vec<Option<S>>,
    state: State,
}

/// All of a world but its shapes.
#[derive(Clone, Debug, Default)]
struct State {
    gravity: Vec4,
    substeps: u32,
    sleeping: bool,

    bodies: Slab<Body>,
    /// By body. Odd while it is there.
    generations: Vec<u64>,
    tracks: Vec<step::Track>,
    edges: Vec<Vec<pairs::Edge>>,
    /// The body last lent out, which the rest does not yet agree with.
    edited: Option<u32>,
    awake: Vec<u32>,

    broad: broad::BroadPhase,
    pairs: Slab<pairs::Pair>,
    patches: patches::Patches,
    /// How many pairs and runs of points have been put wherever there was room.
    misplaced: usize,
    events: Vec<ContactEvent>,
    /// Events for the end of the next step.
    pending: Vec<ContactEvent>,

    // Working memory, kept so that a step need not allocate.
    solver: Solver,
    spare: pairs::Spare,
    links: Vec<Link>,
    sifted: Vec<pairs::Edge>,
    sensor_pairs: Vec<u32>,
    fixed_pairs: Vec<u32>,
    stances: Vec<seams::Stance>,
    manifold: Manifold,
    drafts: patches::Drafts,
    islands: Vec<sleep::Islander>,
    found: Vec<u32>,
    /// By body: equal to `stamp` if it is a known neighbor of the body whose pairs are being found.
    stamps: Vec<u64>,
    stamp: u64,
}

impl World {
    /// An empty world of [`Shape`]s, which may be [your own](Shape::custom), with gravity of 9.81 m/s² down y.
    /// For shapes of another type use `default`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<S> Default for World<S> {
    fn default() -> Self {
        let state =
            State { gravity: Vec4::Y * -9.81, substeps: 4, sleeping: true, ..State::default() };
        Self { shapes: Vec::new(), state }
    }
}

impl<S: Sdf> World<S> {
    /// Adds a body.
    pub fn insert(&mut self, body: BodyBuilder<S>) -> Result<BodyHandle, PhysicsError> {
        let handle = self.state.insert(body.plan.build(&body.shape)?);
        put(&mut self.shapes, handle.index, Some(body.shape));
        Ok(handle)
    }

    /// Advances the simulation by `seconds`, from a nanosecond to a minute. Use one length throughout, best 1/60 or less.
    pub fn step(&mut self, seconds: f32) -> Result<(), PhysicsError> {
        self.state.step(duration(seconds)?, &|index| shape_at(&self.shapes, index));
        Ok(())
    }
}

fn shape_at<S: Sdf>(shapes: &[Option<S>], index: u32) -> &dyn Sdf {
    shapes[index as usize].as_ref().expect("a body in use has a shape")
}

impl<S> World<S> {
    /// Takes a body out, wakes what leaned on it, and gives back its shape.
    pub fn remove(&mut self, handle: BodyHandle) -> Option<S> {
        self.get(handle)?;
        self.state.remove(handle.index);
        self.shapes[handle.index as usize].take()
    }

    /// The body, unless it was removed.
    pub fn get(&self, handle: BodyHandle) -> Option<&Body> {
        let current = self.state.generations.get(handle.index as usize) == Some(&handle.generation);
        current.then(|| &self.state.bodies[handle.index])
    }

    /// The body, to push or to move, unless it was removed.
    pub fn get_mut(&mut self, handle: BodyHandle) -> Option<&mut Body> {
        self.get(handle)?;
        if self.state.edited != Some(handle.index) {
            self.state.settle_edits();
            self.state.edited = Some(handle.index);
        }
        Some(&mut self.state.bodies[handle.index])
    }

    /// The body's shape, unless it was removed.
    pub fn shape(&self, handle: BodyHandle) -> Option<&S> {
        self.get(handle)?;
        self.shapes[handle.index as usize].as_ref()
    }

    /// Every body. Until one is removed, they come in the order of insertion.
    pub fn iter(&self) -> impl Iterator<Item = (BodyHandle, &Body)> {
        let present = (0..self.shapes.len() as u32).filter(|&index| self.state.is_present(index));
        present.map(|index| (self.state.handle(index), &self.state.bodies[index]))
    }

    /// How many bodies there are.
    pub fn len(&self) -> usize {
        self.state.bodies.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a step would move nothing.
    pub fn is_asleep(&self) -> bool {
        let stirs =
            |index| !self.state.bodies[index].is_asleep() || self.state.bodies[index].displaced;
        self.state.awake.is_empty() && !self.state.edited.is_some_and(stirs)
    }

    /// The acceleration of free fall, in m/s².
    pub fn gravity(&self) -> Vec4 {
        self.state.gravity
    }

    /// Sets the acceleration of free fall. A change wakes every body.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 4]>) -> Result<(), PhysicsError> {
        let gravity = vector("gravity", gravity)?;
        if core::mem::replace(&mut self.state.gravity, gravity) != gravity {
            self.state.wake_all();
        }
        Ok(())
    }

    /// Whether bodies that come to rest may sleep, as they do by default.
    pub fn set_sleeping(&mut self, allowed: bool) {
        if core::mem::replace(&mut self.state.sleeping, allowed) && !allowed {
            self.state.wake_all();
        }
    }

    /// Cuts each step into this many, from 1 to 256, in place of 4. Twice as many makes contacts four times as stiff.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<(), PhysicsError> {
        number("the number of substeps", substeps as f32, [1.0, 256.0])?;
        self.state.substeps = substeps;
        Ok(())
    }

    /// What began or ceased to touch in the last step, or through changes made before it.
    pub fn events(&self) -> &[ContactEvent] {
        &self.state.events
    }

    /// What the body touched as the last step ended. In each pair it is `a`.
    pub fn contacts(&self, handle: BodyHandle) -> impl Iterator<Item = ContactPair> {
        let edges = self.touching(handle).filter(|edge| !self.state.pairs[edge.pair].sensor);
        edges.map(move |edge| self.state.contact_pair(edge.pair, None).seen_from(handle))
    }

    /// Like [`contacts`](Self::contacts), but with one pair for every two parts that touch.
    pub fn part_contacts(&self, handle: BodyHandle) -> impl Iterator<Item = ContactPair> {
        let state = &self.state;
        self.touching(handle).flat_map(move |edge| {
            state
                .touching_parts(edge.pair)
                .map(move |parts| state.contact_pair(edge.pair, Some(parts)).seen_from(handle))
        })
    }

    /// For a sensor, the bodies in it as the last step ended. For another body, the sensors that it was in.
    pub fn sensed(&self, handle: BodyHandle) -> impl Iterator<Item = BodyHandle> {
        let edges = self.touching(handle).filter(|edge| self.state.pairs[edge.pair].sensor);
        edges.map(|edge| self.state.handle(edge.other))
    }

    fn touching(&self, handle: BodyHandle) -> impl Iterator<Item = &pairs::Edge> {
        let edges = self.get(handle).map(|_| &self.state.edges[handle.index as usize]);
        edges.into_iter().flatten().filter(|edge| self.state.pairs[edge.pair].touching)
    }
}

impl<S> Index<BodyHandle> for World<S> {
    type Output = Body;

    fn index(&self, handle: BodyHandle) -> &Body {
        self.get(handle).expect("the body is not in this world")
    }
}

impl<S> IndexMut<BodyHandle> for World<S> {
    fn index_mut(&mut self, handle: BodyHandle) -> &mut Body {
        self.get_mut(handle).expect("the body is not in this world")
    }
}

impl State {
    fn handle(&self, index: u32) -> BodyHandle {
        BodyHandle { index, generation: self.generations[index as usize] }
    }

    fn is_present(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    fn insert(&mut self, body: Body) -> BodyHandle {
        self.settle_edits();
        let index = self.bodies.insert(body);
        let generation = self.generations.get(index as usize).map_or(1, |last| last + 1);
        put(&mut self.generations, index, generation);
        put(&mut self.tracks, index, step::Track::default());
        put(&mut self.edges, index, Vec::new());
        put(&mut self.stamps, index, 0);
        self.broad.insert(index, self.loose_bound(index, Vec4::ZERO, 0.0));
        self.edited = Some(index);
        self.settle_edits();
        self.handle(index)
    }

    fn remove(&mut self, index: u32) {
        self.settle_edits();
        while let Some(edge) = self.edges[index as usize].last() {
            self.unpair(edge.pair);
        }
        if let Some(place) = self.tracks[index as usize].slot.checked_sub(1) {
            self.awake.swap_remove(place as usize);
            if let Some(&moved) = self.awake.get(place as usize) {
                self.tracks[moved as usize].slot = place + 1;
            }
        }
        self.broad.bvh.remove(index);
        self.bodies.release(index);
        self.generations[index as usize] += 1;
    }
}
