//! A stage in Box3D, through its C interface.

use super::stage::{
    Block, CAPSULE_LENGTH, CAPSULE_RADIUS, Engine, Form, STEP, Stage, TABLE, hull_points,
    scaled_axis,
};
use anyhow::{Result, ensure};
use boxddd_sys::ffi::*;
use rapier3d::prelude::Rotation;
use sdf4::{Ray, Vec4};
use std::ffi::{c_int, c_void};

/// What its manual recommends.
const SUBSTEPS: c_int = 4;

/// Owns the world, so its ids are valid for as long as it lives.
pub struct Box3d {
    world: b3WorldId,
    moving: Vec<b3BodyId>,
}

pub fn vector(Vec4 { x, y, z, .. }: Vec4) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

impl Box3d {
    pub fn new(stage: &Stage) -> Result<Self> {
        let released = option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG"));
        ensure!(released, "Box3D has its asserts on: build with CFLAGS=-DNDEBUG");
        let points: Vec<_> =
            hull_points().into_iter().map(|[x, y, z]| b3Vec3 { x, y, z }).collect();
        // SAFETY: every pointer is to a live value, and Box3D copies definitions and hulls before it returns.
        unsafe {
            let hull = b3CreateHull(points.as_ptr(), points.len() as c_int, points.len() as c_int);
            ensure!(!hull.is_null(), "the points have no hull");
            let gravity = vector(Vec4::Y * -9.81);
            let world = b3CreateWorld(&b3WorldDef {
                gravity,
                enableSleep: false,
                workerCount: 1,
                ..b3DefaultWorldDef()
            });
            let mut shape = b3DefaultShapeDef();
            shape.baseMaterial.friction = 0.5;
            let add = |body: b3BodyId, blocks: &[Block]| {
                for &Block { center, size } in blocks {
                    let cuboid = b3MakeOffsetBoxHull(
                        0.5 * size.x,
                        0.5 * size.y,
                        0.5 * size.z,
                        vector(center),
                    );
                    b3CreateHullShape(body, &shape, (&raw const cuboid).cast());
                }
            };
            for blocks in &stage.fixed {
                let mut body = b3DefaultBodyDef();
                if stage.turning != 0.0 {
                    body.type_ = b3BodyType_b3_kinematicBody;
                    body.angularVelocity = vector(Vec4::Z * stage.turning);
                }
                add(b3CreateBody(world, &body), blocks);
            }
            b3World_RebuildStaticTree(world);
            let mut moving = Vec::new();
            for &(position, turn) in &stage.drops {
                let [x, y, z, s] = Rotation::from_scaled_axis(scaled_axis(turn).into()).to_array();
                let (type_, position, rotation) = (
                    b3BodyType_b3_dynamicBody,
                    vector(position),
                    b3Quat { v: b3Vec3 { x, y, z }, s },
                );
                let body = b3CreateBody(
                    world,
                    &b3BodyDef { type_, position, rotation, ..b3DefaultBodyDef() },
                );
                match stage.form {
                    Form::Ball => {
                        _ = b3CreateSphereShape(
                            body,
                            &shape,
                            &b3Sphere { center: vector(Vec4::ZERO), radius: 0.5 },
                        )
                    }
                    Form::Box => add(body, &[Block { center: Vec4::ZERO, size: Vec4::ONE }]),
                    Form::Compound => add(body, &TABLE),
                    Form::Capsule => {
                        let [center1, center2] =
                            [-0.5, 0.5].map(|end| vector(Vec4::Y * end * CAPSULE_LENGTH));
                        b3CreateCapsuleShape(
                            body,
                            &shape,
                            &b3Capsule { center1, center2, radius: CAPSULE_RADIUS },
                        );
                    }
                    Form::Polytope => _ = b3CreateHullShape(body, &shape, hull),
                }
                moving.push(body);
            }
            let ground = b3CreateBody(world, &b3DefaultBodyDef());
            for (first, second, [_, own, other]) in stage.joints() {
                let mut joint = b3DefaultSphericalJointDef();
                (joint.base.bodyIdA, joint.base.bodyIdB) =
                    (moving[first], second.map_or(ground, |second| moving[second]));
                (joint.base.localFrameA.p, joint.base.localFrameB.p) = (vector(own), vector(other));
                b3CreateSphericalJoint(world, &joint);
            }
            b3DestroyHull(hull);
            Ok(Self { world, moving })
        }
    }

    /// How far `ray` goes before it hits.
    pub fn cast_ray(&self, ray: Ray, range: f32) -> Option<f32> {
        let (origin, path) = (vector(ray.origin()), vector(ray.direction() * range));
        // SAFETY: the world is alive.
        let result =
            unsafe { b3World_CastRayClosest(self.world, origin, path, b3DefaultQueryFilter()) };
        result.hit.then_some(result.fraction * range)
    }

    /// Likewise for all that is within `radius` of the hull of `points`, which are relative to the ray's origin.
    pub fn cast_shape(&self, points: &[b3Vec3], radius: f32, ray: Ray, range: f32) -> Option<f32> {
        unsafe extern "C" fn keep(
            _: b3ShapeId,
            _: b3Pos,
            _: b3Vec3,
            fraction: f32,
            _: u64,
            _: c_int,
            _: c_int,
            first: *mut c_void,
        ) -> f32 {
            // SAFETY: it is the `first` below, which nothing else touches during the cast.
            unsafe { *first.cast::<Option<f32>>() = Some(fraction) };
            fraction
        }
        let proxy = b3ShapeProxy { points: points.as_ptr(), count: points.len() as c_int, radius };
        let (origin, path, mut first) =
            (vector(ray.origin()), vector(ray.direction() * range), None::<f32>);
        // SAFETY: the world is alive, and `points` and `first` outlive the call.
        unsafe {
            b3World_CastShape(
                self.world,
                origin,
                &proxy,
                path,
                b3DefaultQueryFilter(),
                Some(keep),
                (&raw mut first).cast(),
            )
        };
        first.map(|fraction| fraction * range)
    }
}

impl Engine for Box3d {
    fn name(&self) -> &'static str {
        "Box3D"
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: the world is alive.
        unsafe { b3World_Step(self.world, STEP, SUBSTEPS) };
        Ok(())
    }

    fn bodies(&self) -> Vec<(Vec4, f32)> {
        let state = |&body: &b3BodyId| {
            // SAFETY: no body is ever removed.
            let vectors = unsafe { [b3Body_GetPosition(body), b3Body_GetLinearVelocity(body)] };
            let [position, velocity] = vectors.map(|b3Vec3 { x, y, z }| Vec4::new(x, y, z, 0.0));
            (position, velocity.length())
        };
        self.moving.iter().map(state).collect()
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: this is the world's only owner.
        unsafe { b3DestroyWorld(self.world) };
    }
}
