//! Questions about where bodies are now. They see every change at once, without a step.

use super::{BodyHandle, World, shape_at};
use crate::error::{MAX_INPUT, PhysicsError, number};
use crate::{Body, Contact, Layers, contact};
use alloc::vec::Vec;
use core::cell::Cell;
use sdf4::{Aabb, Cast, Extent, Hit, Hypersphere, March, Pose, Ray, Sdf, Vec4};

/// Which bodies a query sees. By default, all but sensors and those that meet no layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct QueryFilter {
    /// The query sees what a body on these layers would meet.
    pub layers: Layers,
    /// A body to pass over, such as the one that is asking.
    pub exclude: Option<BodyHandle>,
    /// Whether it sees sensors.
    pub sensors: bool,
}

/// The points within `radius` of a shape.
struct Grown<'a> {
    shape: &'a dyn Sdf,
    radius: f32,
}

impl Grown<'_> {
    /// The shape's contact with a ball at `center`, unless the field alone tells enough.
    fn contact(&self, center: Vec4, bound: f32) -> Option<Contact> {
        let ball = Hypersphere::new(self.radius).ok()?;
        let needed = !self.shape.is_exact() && (0.0..2.0 * self.radius).contains(&bound);
        needed.then(|| contact(self.shape, Pose::IDENTITY, &ball, Pose::from_position(center)))?
    }
}

impl Sdf for Grown<'_> {
    fn distance(&self, point: Vec4) -> f32 {
        let bound = self.shape.distance(point);
        self.contact(point, bound).map_or(bound - self.radius, |contact| contact.distance)
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.contact(point, self.shape.distance(point))
            .map_or_else(|| self.shape.normal(point), |contact| contact.normal)
    }

    fn extent(&self) -> Extent {
        self.shape.extent().grow(self.radius)
    }
}

impl<S: Sdf> World<S> {
    /// What `ray` meets first, within the limits of `march`.
    ///
    /// ```
    /// use physics4::{BodyBuilder, QueryFilter, World};
    /// use sdf4::{Hypersphere, March, Ray, Vec4};
    ///
    /// let mut world = World::new();
    /// let ball = world.insert(BodyBuilder::fixed(Hypersphere::new(1.0)?).position([0.0, 0.0, 0.0, 5.0]))?;
    /// let hit = world.cast(Ray::new(Vec4::ZERO, Vec4::W)?, March::default(), QueryFilter::default()).hit().unwrap();
    /// assert_eq!((hit.object, hit.distance), (ball, 4.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "cast_ray")]
    pub fn cast(&self, ray: Ray, march: March, filter: QueryFilter) -> Cast<BodyHandle> {
        self.cast_with(ray, 0.0, march, filter)
    }

    /// What a hypersphere meets first as its center goes along `ray`. The hit's point is where the center is then.
    #[doc(alias = "cast_shape")]
    pub fn cast_ball(
        &self,
        ray: Ray,
        radius: f32,
        march: March,
        filter: QueryFilter,
    ) -> Result<Cast<BodyHandle>, PhysicsError> {
        Ok(self.cast_with(ray, number("a ball's radius", radius, [0.0, MAX_INPUT])?, march, filter))
    }

    /// The bodies that contain `point`, in the order of their handles.
    #[doc(alias = "intersect_point")]
    pub fn bodies_at(&self, point: impl Into<[f32; 4]>, filter: QueryFilter) -> Vec<BodyHandle> {
        self.bodies_within(point, 0.0, filter)
    }

    /// The bodies that overlap or touch a hypersphere, in the order of their handles.
    /// There are none if the radius is negative or anything is NaN.
    pub fn bodies_within(
        &self,
        center: impl Into<[f32; 4]>,
        radius: f32,
        filter: QueryFilter,
    ) -> Vec<BodyHandle> {
        let center = Vec4::from(center.into());
        let mut found = Vec::new();
        if center.is_finite() && radius >= 0.0 {
            let region = Aabb::from_center(center, Vec4::splat(radius));
            self.search(
                filter,
                |aabb| aabb.intersects(region),
                |handle, body, shape| {
                    if (Grown { shape, radius }).contains(body.pose.inverse_transform_point(center))
                    {
                        found.push(handle);
                    }
                },
            );
        }
        found.sort_unstable();
        found
    }

    /// Every pair whose distance is zero or less, with its deepest contact, whatever the kinds of the two.
    /// The lesser handle comes first, and the pairs are in order.
    pub fn touching_pairs(&self, filter: QueryFilter) -> Vec<(BodyHandle, BodyHandle, Contact)> {
        let mut pairs = Vec::new();
        self.search(
            filter,
            |_| true,
            |a, first, shape| {
                let bound = first.outline.swept(first.pose, first.center, Vec4::ZERO, 0.0);
                self.search(
                    filter,
                    |aabb| bound.intersects(Extent::Bounded(aabb)),
                    |b, second, other| {
                        if a < b && first.layers.meets(second.layers) {
                            let deepest =
                                crate::manifold(shape, first.pose, other, second.pose, 0.0)
                                    .deepest();
                            pairs.extend(deepest.map(|contact| (a, b, contact)));
                        }
                    },
                );
            },
        );
        pairs.sort_unstable_by_key(|&(a, b, _)| (a, b));
        pairs
    }

    fn cast_with(
        &self,
        ray: Ray,
        radius: f32,
        march: March,
        filter: QueryFilter,
    ) -> Cast<BodyHandle> {
        let (range, mut first) = (Cell::new(march.range), Cast::Miss);
        self.search(
            filter,
            |aabb| crosses(ray, aabb.grow(radius), range.get()),
            |object, body, shape| {
                let (origin, direction) = (
                    body.pose.inverse_transform_point(ray.origin()),
                    body.pose.inverse_transform_vector(ray.direction()),
                );
                let (Ok(local), false) =
                    (Ray::new(origin, direction), matches!(first, Cast::Inside(_)))
                else {
                    return;
                };
                let march = March { range: range.get(), ..march };
                let cast = if radius > 0.0 {
                    Grown { shape, radius }.cast(local, march)
                } else {
                    shape.cast(local, march)
                };
                let (distance, cast) = match cast {
                    Cast::Hit(Hit { distance, normal, .. }) => {
                        let normal = body.pose.transform_vector(normal);
                        (
                            distance,
                            Cast::Hit(Hit { distance, point: ray.at(distance), normal, object }),
                        )
                    }
                    Cast::Inside(()) => (0.0, Cast::Inside(object)),
                    Cast::OutOfSteps { distance } => (distance, Cast::OutOfSteps { distance }),
                    Cast::Miss => return,
                };
                range.set(distance);
                first = cast;
            },
        );
        first
    }

    /// Visits the bodies that `filter` sees, but for some whose boxes fail `enter`.
    fn search(
        &self,
        filter: QueryFilter,
        enter: impl Fn(Aabb) -> bool,
        mut visit: impl FnMut(BodyHandle, &Body, &dyn Sdf),
    ) {
        let state = &self.state;
        let mut offer = |index: u32| {
            let (handle, body) = (state.handle(index), &state.bodies[index]);
            if filter.layers.meets(body.layers)
                && filter.exclude != Some(handle)
                && (filter.sensors || !body.sensor)
            {
                visit(handle, body, shape_at(&self.shapes, index));
            }
        };
        // The body last lent out may have been moved out of its box.
        state.edited.into_iter().for_each(&mut offer);
        state.broad.search(enter, |index| {
            if state.edited != Some(index) {
                offer(index);
            }
        });
    }
}

/// Whether the ray meets the box within `range`.
fn crosses(ray: Ray, aabb: Aabb, range: f32) -> bool {
    let (mut enter, mut exit) = (0.0, range);
    for axis in 0..4 {
        let (speed, low, high) = (
            ray.direction()[axis],
            aabb.min[axis] - ray.origin()[axis],
            aabb.max[axis] - ray.origin()[axis],
        );
        if speed != 0.0 {
            let (a, b) = (low / speed, high / speed);
            (enter, exit) = (a.min(b).max(enter), a.max(b).min(exit));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= exit
}
