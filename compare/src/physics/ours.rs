//! A stage in physics4.

use super::stage::{
    Block, CAPSULE_LENGTH, CAPSULE_RADIUS, Engine, Form, HULL_RADIUS, STEP, Stage, TABLE,
};
use anyhow::{Result, bail};
use physics4::{BodyBuilder, BodyKind, JointBuilder, World};
use sdf4::{
    Bivector, Capsule, Csg, Cube, Hypercube, Hypersphere, IntoShape, Operation, Plane, Polytope,
    Regular, Rotor, Shape, Sphere, Vec4,
};

pub fn build(stage: &Stage) -> Result<World> {
    let cuboid = |size: Vec4| -> Result<Shape> {
        Ok(if stage.pit.dimensions == 3 {
            Cube::new(size.truncate())?.into()
        } else {
            Hypercube::new(size)?.into()
        })
    };
    let union = |blocks: &[Block]| -> Result<Shape> {
        let part = |block: &Block| Ok(cuboid(block.size)?.translated(block.center)?.build()?);
        Ok(Shape::combine(
            Operation::Union,
            0.0,
            blocks.iter().map(part).collect::<Result<Vec<_>>>()?,
        )?)
    };
    let shape = match (stage.form, stage.pit.dimensions) {
        (Form::Box, _) => cuboid(Vec4::ONE)?,
        (Form::Compound, _) => union(&TABLE)?,
        (Form::Ball, 3) => Sphere::new(0.5)?.into(),
        (Form::Ball, 4) => Hypersphere::new(0.5)?.into(),
        (Form::Capsule, 4) => Capsule::new(CAPSULE_RADIUS, CAPSULE_LENGTH)?.into(),
        // Its edges are as long as its radius.
        (Form::Polytope, 4) => Polytope::regular(Regular::Cell24, HULL_RADIUS)?.into(),
        _ => bail!("no row has this form in 3D"),
    };
    let mut world = World::new();
    world.set_sleeping(false);
    for blocks in &stage.fixed {
        world.insert(match blocks[..] {
            _ if stage.turning != 0.0 => BodyBuilder::kinematic(union(blocks)?)
                .spin(Bivector::from(Plane::XY) * stage.turning),
            [lone] => BodyBuilder::fixed(cuboid(lone.size)?).position(lone.center),
            _ => BodyBuilder::fixed(union(blocks)?),
        })?;
    }
    let mut moving = Vec::new();
    for &(position, turn) in &stage.drops {
        moving.push(world.insert(
            BodyBuilder::dynamic(shape.clone()).position(position).rotation(Rotor::exp(turn)),
        )?);
    }
    for (first, second, [anchor, ..]) in stage.joints() {
        world.join(
            moving[first],
            second.map(|second| moving[second]),
            JointBuilder::ball(anchor),
        )?;
    }
    Ok(world)
}

impl Engine for World {
    fn name(&self) -> &'static str {
        "physics4"
    }

    fn step(&mut self) -> Result<()> {
        Ok(World::step(self, STEP)?)
    }

    fn bodies(&self) -> Vec<(Vec4, f32)> {
        let moving = self.iter().filter(|(_, body)| body.kind() == BodyKind::Dynamic);
        moving.map(|(_, body)| (body.position(), body.velocity().length())).collect()
    }
}
