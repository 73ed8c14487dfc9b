//! A stage in rapier.

use super::stage::{
    Block, CAPSULE_LENGTH, CAPSULE_RADIUS, Engine, Form, Stage, TABLE, hull_points, scaled_axis,
};
use anyhow::{Context, Result};
use rapier3d::prelude::{
    ColliderBuilder, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, SharedShape,
    SphericalJointBuilder, Vector,
};
use sdf4::Vec4;

pub fn vector(vector: Vec4) -> Vector {
    vector.truncate().into()
}

fn cuboid(size: Vec4) -> SharedShape {
    SharedShape::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z)
}

fn compound(blocks: &[Block]) -> SharedShape {
    let part = |block: &Block| (Pose::from_translation(vector(block.center)), cuboid(block.size));
    SharedShape::compound(blocks.iter().map(part).collect())
}

pub fn build(stage: &Stage) -> Result<PhysicsWorld> {
    let shape = match stage.form {
        Form::Ball => SharedShape::ball(0.5),
        Form::Box => cuboid(Vec4::ONE),
        Form::Compound => compound(&TABLE),
        Form::Capsule => SharedShape::capsule_y(0.5 * CAPSULE_LENGTH, CAPSULE_RADIUS),
        Form::Polytope => {
            let points: Vec<_> = hull_points().into_iter().map(Vector::from).collect();
            SharedShape::convex_hull(&points).context("the points have no hull")?
        }
    };
    let mut world = PhysicsWorld::new();
    for blocks in &stage.fixed {
        let (center, shape) = match blocks[..] {
            [lone] => (lone.center, cuboid(lone.size)),
            _ => (Vec4::ZERO, compound(blocks)),
        };
        let body = if stage.turning == 0.0 {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::kinematic_velocity_based()
                .angvel(Vector::Z * stage.turning)
                .can_sleep(false)
        };
        // A body turns about its center of mass, which must not follow the wall.
        let mass = MassProperties::new(-vector(center), 1.0, Vector::ONE);
        world.insert(
            body,
            ColliderBuilder::new(shape).translation(vector(center)).mass_properties(mass),
        );
    }
    let mut moving = Vec::new();
    for &(position, turn) in &stage.drops {
        let body = RigidBodyBuilder::dynamic().translation(vector(position));
        let body = body.rotation(scaled_axis(turn).into()).can_sleep(false);
        moving.push(world.insert(body, ColliderBuilder::new(shape.clone())).0);
    }
    let ground = world.bodies.insert(RigidBodyBuilder::fixed());
    for (first, second, [_, own, other]) in stage.joints() {
        let joint =
            SphericalJointBuilder::new().local_anchor1(vector(own)).local_anchor2(vector(other));
        world.insert_impulse_joint(
            moving[first],
            second.map_or(ground, |second| moving[second]),
            joint.contacts_enabled(false),
        );
    }
    Ok(world)
}

impl Engine for PhysicsWorld {
    fn name(&self) -> &'static str {
        "rapier"
    }

    fn step(&mut self) -> Result<()> {
        PhysicsWorld::step(self);
        Ok(())
    }

    fn bodies(&self) -> Vec<(Vec4, f32)> {
        let moving = self.bodies.iter().filter(|(_, body)| body.is_dynamic());
        moving
            .map(|(_, body)| {
                (body.translation().extend(0.0).to_array().into(), body.linvel().length())
            })
            .collect()
    }
}
