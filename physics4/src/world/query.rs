//! Questions about where bodies are now. They see every change at once, without a step.

use super::shapes::ShapeList;
use super::{BodyHandle, Filter, QueryFilter, World};
use crate::contact::{Sweep, collide, deepest};
use crate::error::{MAX_INPUT, PhysicsError, number, vector};
use crate::{Body, Contact, Manifold, Placed};
use alloc::vec::Vec;
use core::cell::Cell;
use sdf4::{Aabb, Cast, Extent, Hit, Hypersphere, March, Piece, PieceKind, Pose, Ray, Sdf, Vec4};

/// The largest radius that a ball can be made with. A larger one meets all that this does, within the world's range.
const MAX_RADIUS: f32 = 1e9;

/// One [part](sdf4::Structure::part_count) of a body. A shape that is no union has the one part 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyPart {
    /// The body.
    pub body: BodyHandle,
    /// The part's number.
    pub part: u32,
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
    pub fn cast(&self, ray: Ray, march: March, filter: QueryFilter) -> Cast<BodyHandle> {
        self.first_on(ray, march, &filter)
    }

    /// Like [`cast`](Self::cast), but it tells which part was hit, and its filter can be a closure.
    pub fn cast_ray(&self, ray: Ray, march: March, filter: impl Filter) -> Cast<BodyPart> {
        let cast = self.first_on(ray, march, &filter);
        let point = cast.hit().map_or(ray.origin(), |hit| hit.point);
        cast.map(|body| {
            let (shape, local) =
                (self.shapes.of(body.index), self[body].pose.inverse_transform_point(point));
            let part = (shape.structure().part_count() > 1).then(|| sdf4::part_at(shape, local));
            BodyPart { body, part: part.flatten().unwrap_or(0) }
        })
    }

    /// What a hypersphere meets first as its center goes along `ray`, as [`cast_shape`](Self::cast_shape) finds it.
    /// The hit's point is where the center is then.
    pub fn cast_ball(
        &self,
        ray: Ray,
        radius: f32,
        march: March,
        filter: QueryFilter,
    ) -> Result<Cast<BodyHandle>, PhysicsError> {
        let radius = number("a ball's radius", radius, [0.0, MAX_INPUT])?;
        let Ok(ball) = Hypersphere::new(radius.min(MAX_RADIUS)) else {
            return Ok(self.cast(ray, march, filter));
        };
        Ok(self
            .sweep(&Placed::new(&ball, Pose::from_position(ray.origin())), ray, march, &filter)
            .map(|hit| hit.body))
    }

    /// What `shape` meets first as it goes from `pose` along `direction` without turning. It is refused if it is endless.
    ///
    /// The hit's point is where the shape's origin is then, and its normal is that of what was hit. A shape that starts in
    /// touch with something, up to the epsilon of `march` deep, can slide along it and over its seams. Convex shapes
    /// and their unions take a few steps of Newton's method; hollows, rings and bare fields can run out of steps.
    ///
    /// ```
    /// use physics4::{Body, BodyBuilder, World};
    /// use sdf4::{Capsule, Csg, HalfSpace, Hypercube, IntoShape, March, Pose, Vec4};
    ///
    /// let mut world = World::new();
    /// let wall = Hypercube::new([1.0, 4.0, 9.0, 9.0])?.translated([5.5, 2.0, 0.0, 0.0])?;
    /// world.insert(BodyBuilder::fixed(HalfSpace::FLOOR.union(wall).build()?))?;
    ///
    /// let (player, standing) = (Capsule::new(0.5, 1.0)?, Pose::from_position(Vec4::Y));
    /// let solid = |_, body: &Body| !body.is_sensor();
    /// let hit = world.cast_shape(&player, standing, Vec4::X, March::default(), solid)?.hit().unwrap();
    /// assert!((hit.distance - 4.5).abs() < 1e-4 && hit.object.part == 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast_shape(
        &self,
        shape: &dyn Sdf,
        pose: Pose,
        direction: impl Into<[f32; 4]>,
        march: March,
        filter: impl Filter,
    ) -> Result<Cast<BodyPart>, PhysicsError> {
        let (placed, direction) = (place(shape, pose)?, vector("direction", direction)?);
        let ray = Ray::new(pose.position, direction).map_err(|_| PhysicsError::NoDirection)?;
        if !placed.size().is_finite() {
            return Err(PhysicsError::EndlessCast);
        }
        Ok(self.sweep(&placed, ray, march, &filter))
    }

    /// The parts that `shape` overlaps or touches at `pose`, in order.
    #[doc(alias = "intersect_shape")]
    pub fn overlapping(
        &self,
        shape: &dyn Sdf,
        pose: Pose,
        filter: impl Filter,
    ) -> Result<Vec<BodyPart>, PhysicsError> {
        Ok(self.parts_touching(&place(shape, pose)?, &filter))
    }

    /// The bodies that contain `point`, in the order of their handles.
    #[doc(alias = "intersect_point")]
    pub fn bodies_at(&self, point: impl Into<[f32; 4]>, filter: QueryFilter) -> Vec<BodyHandle> {
        let (point, mut found) = (Vec4::from(point.into()), Vec::new());
        if point.is_finite() {
            self.search(Aabb { min: point, max: point }, &filter, |handle, body, shape| {
                found.extend(
                    shape.contains(body.pose.inverse_transform_point(point)).then_some(handle),
                );
            });
        }
        found.sort_unstable();
        found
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
        if !(center.is_finite() && radius >= 0.0) {
            return Vec::new();
        }
        let Ok(ball) = Hypersphere::new(radius.min(MAX_RADIUS)) else {
            return self.bodies_at(center, filter);
        };
        let parts = self.parts_touching(&Placed::new(&ball, Pose::from_position(center)), &filter);
        let mut found: Vec<_> = parts.into_iter().map(|part| part.body).collect();
        found.dedup();
        found
    }

    /// Every pair whose distance is zero or less, with its deepest contact, whatever the kinds of the two.
    /// The lesser handle comes first, and the pairs are in order.
    pub fn touching_pairs(&self, filter: QueryFilter) -> Vec<(BodyHandle, BodyHandle, Contact)> {
        let mut pairs = Vec::new();
        self.search(Aabb::ALL, &filter, |a, first, shape| {
            let placed = Placed::new(shape, first.pose);
            self.search(placed.bounds(), &filter, |b, second, other| {
                if a < b && first.layers.meets(second.layers) {
                    let touch = deepest(&placed, &Placed::new(other, second.pose), 0.0);
                    pairs.extend(touch.map(|contact| (a, b, contact)));
                }
            });
        });
        pairs.sort_unstable_by_key(|&(a, b, _)| (a, b));
        pairs
    }

    fn parts_touching(&self, placed: &Placed<'_>, filter: &impl Filter) -> Vec<BodyPart> {
        let (mut found, mut manifold) = (Vec::new(), Manifold::new());
        self.search(placed.bounds(), filter, |handle, body, shape| {
            placed.piece_pairs(
                &Placed::new(shape, body.pose),
                Vec4::ZERO,
                &Cell::new(0.0),
                &mut |own, piece| {
                    collide(own, piece, 0.0, None, &mut manifold);
                    found.extend(
                        (!manifold.is_empty())
                            .then_some(BodyPart { body: handle, part: piece.part() }),
                    );
                },
            );
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    #[inline]
    fn first_on(&self, ray: Ray, march: March, filter: &impl Filter) -> Cast<BodyHandle> {
        let mut first = First { cast: Cast::Miss, range: march.range.max(0.0) };
        self.search_along(ray, Vec4::ZERO, march.range.max(0.0), filter, |handle, body, shape| {
            if passes(ray, body, march.epsilon) {
                return first.range;
            }
            let cast = shape.cast(ray.to_local(body.pose), March { range: first.range, ..march });
            first.offer(cast, handle, |normal| body.pose.rotation * normal)
        });
        first.along(ray)
    }

    fn sweep(
        &self,
        placed: &Placed<'_>,
        ray: Ray,
        march: March,
        filter: &impl Filter,
    ) -> Cast<BodyPart> {
        let touches = Cell::new(false);
        let attempt = |skims: bool| {
            let mut first = First { cast: Cast::Miss, range: march.range.max(0.0) };
            placed.pieces(&mut |piece| {
                let sweep = Sweep { piece, direction: ray.direction(), skims, touches: &touches };
                let half_size = piece.frame.bound(piece.local_bounds()).half_size()
                    + Vec4::splat(march.epsilon);
                let Ok(path) = Ray::new(piece.center(), ray.direction()) else { return };
                let size =
                    if piece.kind() == PieceKind::Ball { piece.radius() } else { piece.size() }
                        + march.epsilon;
                let upright = piece.ignores_w();
                self.search_along(path, half_size, first.range, filter, |handle, body, shape| {
                    if (!piece.is_prism() || upright && body.outline.is_prism())
                        && passes(path, body, size)
                    {
                        return first.range;
                    }
                    let range = Cell::new(first.range);
                    Placed::new(shape, body.pose).pieces_along(
                        piece,
                        ray.direction(),
                        march.epsilon,
                        &range,
                        &mut |target: &Piece<'_>| {
                            let cast = sweep.cast(target, March { range: range.get(), ..march });
                            range.set(first.offer(
                                cast,
                                BodyPart { body: handle, part: target.part() },
                                |normal| normal,
                            ));
                        },
                    );
                    first.range
                });
            });
            first.along(ray)
        };
        // Only a shape that starts in touch needs to tell a wall from the edge of the next tile.
        match attempt(false) {
            Cast::Hit(_) if touches.get() => attempt(true),
            cast => cast,
        }
    }

    /// Shows `visit` a body if `filter` sees it.
    #[inline]
    fn offer<R>(
        &self,
        index: u32,
        filter: &impl Filter,
        visit: impl FnOnce(BodyHandle, &Body, &S) -> R,
    ) -> Option<R> {
        let (handle, body) = (self.state.bodies.handle(index), &self.state.bodies[index]);
        let shape = self.shapes[index as usize].as_ref().filter(|_| filter.sees(handle, body))?;
        Some(visit(handle, body, shape))
    }

    /// Visits the bodies that `filter` sees, but for some that miss `aabb`.
    pub(crate) fn search(
        &self,
        aabb: Aabb,
        filter: &impl Filter,
        mut visit: impl FnMut(BodyHandle, &Body, &S),
    ) {
        // The body last lent out may have been moved out of its box.
        let edited = self.state.bodies.edited;
        edited.and_then(|index| self.offer(index, filter, &mut visit));
        self.state.broad.bvh.overlapping(aabb, |index| {
            if edited != Some(index) {
                self.offer(index, filter, &mut visit);
            }
        });
    }

    /// Likewise for those that a box meets along `ray`. `visit` returns the range that is left.
    #[inline]
    fn search_along(
        &self,
        ray: Ray,
        half_size: Vec4,
        range: f32,
        filter: &impl Filter,
        mut visit: impl FnMut(BodyHandle, &Body, &S) -> f32,
    ) {
        let edited = self.state.bodies.edited;
        let range = edited.and_then(|index| self.offer(index, filter, &mut visit)).unwrap_or(range);
        self.state.broad.bvh.cast(ray, half_size, range, |index, range| {
            (edited != Some(index))
                .then(|| self.offer(index, filter, &mut visit))
                .flatten()
                .unwrap_or(range)
        });
    }
}

/// Whether the line of `ray` stays farther than `margin` from the ball around `body`, which is quicker to tell than a miss.
#[inline]
fn passes(ray: Ray, body: &Body, margin: f32) -> bool {
    let axes = match body.outline.extent {
        Extent::Bounded(_) => Vec4::ONE,
        Extent::Prism(_) => Vec4::ONE.with_w(0.0),
        Extent::Endless => return false,
    };
    let (offset, way) = ((body.center - ray.origin()) * axes, ray.direction() * axes);
    let (squared, along, reach) =
        (offset.length_squared(), offset.dot(way), body.outline.radius + margin);
    // The last factor allows for the rounding of a difference of squares.
    (squared * (1.0 - 1e-5) - reach * reach) * way.length_squared() > along * along
}

fn place(shape: &dyn Sdf, pose: Pose) -> Result<Placed<'_>, PhysicsError> {
    vector("position", pose.position)?;
    if pose.rotation.is_finite() {
        Ok(Placed::new(shape, pose))
    } else {
        Err(PhysicsError::Rotation(pose.rotation))
    }
}

/// The first outcome of several casts.
struct First<O> {
    cast: Cast<O>,
    range: f32,
}

impl<O> First<O> {
    /// Keeps `cast`, which is within the range, unless the start is known to be inside something. Returns the new range.
    #[inline]
    fn offer(&mut self, cast: Cast, object: O, turn: impl FnOnce(Vec4) -> Vec4) -> f32 {
        let (distance, cast) = match cast {
            _ if matches!(self.cast, Cast::Inside(_)) => return 0.0,
            Cast::Miss => return self.range,
            Cast::Hit(Hit { distance, point, normal, .. }) => {
                (distance, Cast::Hit(Hit { distance, point, normal: turn(normal), object }))
            }
            Cast::Inside(()) => (0.0, Cast::Inside(object)),
            Cast::OutOfSteps { distance } => (distance, Cast::OutOfSteps { distance }),
        };
        (self.cast, self.range) = (cast, distance);
        distance
    }

    /// The outcome, with a hit's point on `ray`.
    fn along(self, ray: Ray) -> Cast<O> {
        match self.cast {
            Cast::Hit(hit) => Cast::Hit(Hit { point: ray.at(hit.distance), ..hit }),
            cast => cast,
        }
    }
}
