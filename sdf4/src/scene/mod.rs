//! Posed objects, and the rays that find them.

mod bvh;
mod object;

pub use object::Object;

use crate::csg::fit_pose;
use crate::{
    Aabb, Cast, Combine, Extent, Hit, March, Operation, Pose, Ray, Sdf, Shape, ShapeError, Vec4,
};
use alloc::vec::Vec;
use bvh::{Bvh, Visitor};

/// Names an object of a [`Scene`]. Once that is removed it names nothing, even if another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectHandle {
    index: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
struct Slot<S> {
    generation: u32,
    object: Option<Object<S>>,
}

/// 3D and 4D objects together, under a tree of bounds that every edit keeps up to date.
///
/// As an [`Sdf`], its distance is the least of its visible objects', and infinite if there are none.
///
/// ```
/// use sdf4::{Cast, HalfSpace, Hypersphere, March, Pose, Ray, Scene, Vec4};
///
/// let mut scene = Scene::new();
/// let floor = scene.insert(HalfSpace::FLOOR, Pose::IDENTITY)?;
/// let ball = scene.insert(Hypersphere::new(1.0)?, Pose::from_position([0.0, 1.0, 0.0, 0.0]))?;
///
/// let down = Ray::new([0.0, 5.0, 0.0, 0.0], -Vec4::Y)?;
/// let hit = scene.cast(down, March::default()).hit().unwrap();
/// assert_eq!((hit.object, hit.distance), (ball, 3.0));
///
/// // Out of the slice along w, the ball is no longer in the way.
/// scene.set_pose(ball, Pose::from_position([0.0, 1.0, 0.0, 1.5]))?;
/// assert_eq!(scene.cast(down, March::default()).hit().unwrap().object, floor);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene<S = Shape> {
    slots: Vec<Slot<S>>,
    free: Vec<u32>,
    bounded: Bvh,
    /// Boxes with w = 0, for rays with their w taken out.
    prisms: Bvh,
    endless: Vec<u32>,
}

impl<S> Default for Scene<S> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            bounded: Bvh::default(),
            prisms: Bvh::default(),
            endless: Vec::new(),
        }
    }
}

impl Scene {
    /// The most objects that a scene holds.
    pub const MAX_OBJECTS: usize = 100_000;

    /// An empty scene of [`Shape`]s. For your own type, use `Scene::<T>::default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<S: Sdf> Scene<S> {
    /// Adds a visible object. A 3D object refuses a turn that involves w.
    pub fn insert(&mut self, shape: impl Into<S>, pose: Pose) -> Result<ObjectHandle, ShapeError> {
        if self.len() == Scene::MAX_OBJECTS {
            return Err(ShapeError::SceneFull(Scene::MAX_OBJECTS));
        }
        let shape = shape.into();
        let pose = fit_pose(shape.extent(), pose)?;
        let object = Object::new(shape, pose);
        let extent = object.extent();
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, object: None });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.object = Some(object);
        let handle = ObjectHandle { index, generation: slot.generation };
        self.list(index, extent);
        Ok(handle)
    }

    /// Takes an object out. `None` if it is gone already.
    pub fn remove(&mut self, handle: ObjectHandle) -> Option<Object<S>> {
        self.set_visible(handle, false).then_some(())?;
        let slot = &mut self.slots[handle.index as usize];
        slot.generation = slot.generation.wrapping_add(1);
        self.free.push(handle.index);
        slot.object.take()
    }

    /// Moves an object, and says whether it is still there. A refused pose changes nothing.
    pub fn set_pose(&mut self, handle: ObjectHandle, pose: Pose) -> Result<bool, ShapeError> {
        let Some(object) = self.get_mut(handle) else { return Ok(false) };
        let pose = fit_pose(object.extent(), pose)?;
        if pose != object.pose() {
            object.place(pose);
            if let (true, extent) = (object.visible, object.extent())
                && let Some((tree, aabb)) = self.tree(extent)
            {
                tree.update(handle.index, aabb);
            }
        }
        Ok(true)
    }

    /// Shows or hides an object, and says whether it is still there.
    pub fn set_visible(&mut self, handle: ObjectHandle, visible: bool) -> bool {
        let Some(object) = self.get_mut(handle) else { return false };
        match (core::mem::replace(&mut object.visible, visible), visible, object.extent()) {
            (false, true, extent) => self.list(handle.index, extent),
            (true, false, extent) => match self.tree(extent) {
                Some((tree, _)) => tree.remove(handle.index),
                None => self.endless.retain(|&index| index != handle.index),
            },
            _ => {}
        }
        true
    }

    /// An object, unless it has been removed.
    pub fn get(&self, handle: ObjectHandle) -> Option<&Object<S>> {
        self.slots
            .get(handle.index as usize)
            .filter(|slot| slot.generation == handle.generation)?
            .object
            .as_ref()
    }

    /// All objects, hidden ones too.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectHandle, &Object<S>)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| {
            Some((ObjectHandle { index, generation: slot.generation }, slot.object.as_ref()?))
        })
    }

    /// How many objects there are, hidden ones too.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The visible object with the least distance at `point`, and that distance. It asks every object.
    pub fn nearest(&self, point: Vec4) -> Option<(ObjectHandle, f32)> {
        let distances = self
            .visible()
            .map(|(handle, object)| (handle, object.shape().distance(object.local_point(point))));
        distances.reduce(|best, other| if other.1 < best.1 { other } else { best })
    }

    /// The first visible object that `ray` meets, or one that it starts in.
    pub fn cast(&self, ray: Ray, march: March) -> Cast<ObjectHandle> {
        let mut search = Search { slots: &self.slots, ray, march, first: None, asked: None };
        let mut range = march.range.max(0.0);
        for &index in &self.endless {
            range = search.visit(index, range);
        }
        range =
            self.prisms.cast(ray.origin.with_w(0.0), ray.direction.with_w(0.0), range, &mut search);
        range = self.bounded.cast(ray.origin, ray.direction, range, &mut search);
        search.outcome(range).unwrap_or(Cast::Miss)
    }

    fn get_mut(&mut self, handle: ObjectHandle) -> Option<&mut Object<S>> {
        self.slots
            .get_mut(handle.index as usize)
            .filter(|slot| slot.generation == handle.generation)?
            .object
            .as_mut()
    }

    fn visible(&self) -> impl Iterator<Item = (ObjectHandle, &Object<S>)> {
        self.iter().filter(|(_, object)| object.visible)
    }

    fn nearest_object(&self, point: Vec4) -> Option<&Object<S>> {
        self.get(self.nearest(point)?.0)
    }

    fn list(&mut self, index: u32, extent: Extent) {
        match self.tree(extent) {
            Some((tree, aabb)) => tree.insert(index, aabb),
            None => self.endless.push(index),
        }
    }

    /// The tree for this kind of extent, and its box with room for the rounding of a pose.
    fn tree(&mut self, extent: Extent) -> Option<(&mut Bvh, Aabb)> {
        let aabb = extent.aabb()?;
        let aabb = aabb.grow(16.0 * f32::EPSILON * aabb.magnitude());
        Some((
            if matches!(extent, Extent::Prism(_)) { &mut self.prisms } else { &mut self.bounded },
            aabb,
        ))
    }
}

/// What a ray has found so far.
struct Search<'a, S> {
    slots: &'a [Slot<S>],
    ray: Ray,
    march: March,
    /// The index of the first object met.
    first: Option<u32>,
    /// That object's own answer, unless it was met by its shortcut.
    asked: Option<Cast>,
}

impl<S: Sdf> Visitor for Search<'_, S> {
    #[inline(always)]
    fn visit(&mut self, index: u32, range: f32) -> f32 {
        let Some(object) = &self.slots[index as usize].object else { return range };
        match object.span(self.ray) {
            Some(span) if !span.is_within(range) => range,
            Some(span) if span.enter > 0.0 => {
                (self.first, self.asked) = (Some(index), None);
                span.enter
            }
            _ => self.ask(index, object, range),
        }
    }
}

impl<S: Sdf> Search<'_, S> {
    #[inline(never)]
    fn ask(&mut self, index: u32, object: &Object<S>, range: f32) -> f32 {
        if matches!(self.asked, Some(Cast::Inside(()))) {
            return range;
        }
        let cast = object.cast(self.ray, March { range, ..self.march });
        let distance = match cast {
            Cast::Miss => return range,
            Cast::Inside(()) => 0.0,
            Cast::Hit(Hit { distance, .. }) | Cast::OutOfSteps { distance } => distance,
        };
        (self.first, self.asked) = (Some(index), Some(cast));
        distance
    }

    #[inline(always)]
    fn outcome(&self, distance: f32) -> Option<Cast<ObjectHandle>> {
        let index = self.first?;
        let slot = &self.slots[index as usize];
        let object = ObjectHandle { index, generation: slot.generation };
        if let Some(cast) = self.asked {
            return Some(cast.leave(self.ray, 1.0, |normal| normal, object));
        }
        let normal = slot.object.as_ref()?.entry_normal(self.ray)?;
        Some(Cast::Hit(Hit { distance, point: self.ray.at(distance), normal, object }))
    }
}

impl<S: Sdf> Sdf for Scene<S> {
    fn distance(&self, point: Vec4) -> f32 {
        self.nearest(point).map_or(f32::INFINITY, |(_, distance)| distance)
    }

    fn distances(&self, points: &[Vec4], distances: &mut [f32]) {
        assert_eq!(points.len(), distances.len(), "there must be one distance for each point");
        distances.fill(f32::INFINITY);
        let (mut local, mut own) = (points.to_vec(), distances.to_vec());
        for (_, object) in self.visible() {
            local
                .iter_mut()
                .zip(points)
                .for_each(|(local, point)| *local = object.local_point(*point));
            object.shape().distances(&local, &mut own);
            distances
                .iter_mut()
                .zip(&own)
                .for_each(|(best, &own)| *best = if own < *best { own } else { *best });
        }
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        let normal = |object: &Object<S>| {
            object.pose().rotation * object.shape().normal(object.local_point(point))
        };
        self.nearest_object(point).map_or(Vec4::Y, normal)
    }

    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        self.visible().fold([f32::INFINITY; 2], |bounds, (_, object)| {
            UNION.bounds(
                bounds,
                object.shape().distance_bounds(object.local_point(from), object.local_point(to)),
            )
        })
    }

    fn closest_point(&self, point: Vec4) -> Vec4 {
        if self.visible().next().is_some() { crate::sdf::descend(self, point) } else { point }
    }

    fn cast(&self, ray: Ray, march: March) -> Cast {
        Scene::cast(self, ray, march).leave(ray, 1.0, |normal| normal, ())
    }

    fn extent(&self) -> Extent {
        let union = |a: Extent, b: Extent| {
            UNION.kind(a, b).with_aabb(|aabb| b.aabb().map_or(aabb, |b| aabb.union(b)))
        };
        self.visible()
            .map(|(_, object)| object.extent())
            .reduce(union)
            .unwrap_or(Extent::Bounded(Aabb::default()))
    }

    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        let reach = |(_, object): (_, &Object<S>)| {
            object.shape().reach(object.to_local * direction, margin)
                + direction.dot(object.pose().position)
        };
        self.visible().map(reach).reduce(f32::max).unwrap_or(0.0)
    }

    fn ignores_w(&self) -> bool {
        self.visible().all(|(_, object)| {
            object.shape().ignores_w() && object.pose().rotation.to_3d().is_some()
        })
    }
}

const UNION: Combine = Combine { operation: Operation::Union, blend: 0.0 };
