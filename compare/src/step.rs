//! A settled pile in a pit, one step at a time, beside rapier.

use crate::race::{Row, Times, Unit, race};
use anyhow::{Result, ensure};
use physics4::{BodyBuilder, BodyKind, World};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};
use sdf4::{Bivector, Cube, Hypercube, Hypersphere, Rotor, Shape, Vec4};
use std::array::from_fn;

pub const ROWS: &[Row] = &[
    Row { name: "step/hyperspheres", unit: Unit::Millis, goal: 0.67, run: hyperspheres },
    Row { name: "step/hypercubes", unit: Unit::Millis, goal: 0.4, run: hypercubes },
    Row { name: "step/cubes", unit: Unit::Millis, goal: 0.67, run: cubes },
];

const BODIES: usize = 1000;
const STEP: f32 = 1.0 / 60.0;
const SETTLING_STEPS: usize = 600;
const STEPS_IN_A_TURN: usize = 5;
const WALL_HEIGHT: f32 = 60.0;

/// Where the bodies, each 1 across, are dropped. Widths are such that every pile ends about 7 deep.
#[derive(Clone, Copy)]
struct Pit {
    dimensions: usize,
    width: f32,
    /// Between the bodies as they start: enough for them not to touch, however they are turned.
    spacing: f32,
}

const BALLS: Pit = Pit { dimensions: 3, width: 11.9, spacing: 1.15 };
const BOXES: Pit = Pit { dimensions: 3, width: 18.3, spacing: 1.9 };
const HYPERSPHERES: Pit = Pit { dimensions: 4, width: 5.2, spacing: 1.2 };
const HYPERCUBES: Pit = Pit { dimensions: 4, width: 8.7, spacing: 2.15 };

impl Pit {
    fn across(self) -> impl Iterator<Item = usize> {
        (0..self.dimensions).filter(|&axis| axis != 1)
    }

    /// The center and the size of the floor and of each wall.
    fn walls(self) -> Vec<(Vec4, Vec4)> {
        let outer = Vec4::splat(self.width + 2.0);
        let mut walls = vec![(Vec4::Y * -0.5, Vec4 { y: 1.0, ..outer })];
        for (axis, side) in self.across().flat_map(|axis| [(axis, -0.5), (axis, 0.5)]) {
            let mut size = Vec4 { y: WALL_HEIGHT * 2.0, ..outer };
            size[axis] = 1.0;
            walls
                .push((Vec4::Y * WALL_HEIGHT + Vec4::AXES[axis] * side * (self.width + 1.0), size));
        }
        walls
    }

    /// Each body's position, on a jittered lattice, and its turn.
    fn drops(self) -> impl Iterator<Item = (Vec4, Bivector)> {
        let mut random = fastrand::Rng::with_seed(1);
        let row = (self.width / self.spacing) as usize;
        (0..BODIES).map(move |mut index| {
            let mut position = Vec4::ZERO;
            for axis in self.across() {
                let cell = (index % row) as f32 + 0.5 + 0.06 * (random.f32() - 0.5);
                (position[axis], index) = ((cell / row as f32 - 0.5) * self.width, index / row);
            }
            position.y = (index as f32 + 0.5) * self.spacing;
            let turn = Bivector::from(from_fn(|_| 6.0 * (random.f32() - 0.5)));
            (
                position,
                if self.dimensions == 3 {
                    Bivector { xw: 0.0, yw: 0.0, zw: 0.0, ..turn }
                } else {
                    turn
                },
            )
        })
    }

    /// Fails unless every body is in the pit, and the pile is settled and about 7 deep.
    fn check(self, whose: &str, bodies: impl Iterator<Item = (Vec4, f32)>) -> Result<()> {
        let inside = |(position, _): &(Vec4, f32)| {
            position.y > 0.0 && self.across().all(|axis| position[axis].abs() < 0.5 * self.width)
        };
        let bodies: Vec<_> = bodies.filter(inside).collect();
        ensure!(bodies.len() == BODIES, "{whose} world lost {} bodies", BODIES - bodies.len());
        let depth =
            2.0 * bodies.iter().map(|(position, _)| position.y).sum::<f32>() / BODIES as f32;
        let speed = bodies.iter().map(|(_, speed)| speed).sum::<f32>() / BODIES as f32;

        ensure!((6.0..8.0).contains(&depth), "{whose} pile is {depth} deep");
        ensure!(speed < 0.05, "{whose} pile still moves at {speed} m/s");
        Ok(())
    }

    fn ours(self, shape: Shape) -> Result<World> {
        let mut world = World::new();
        world.set_sleeping(false);
        for (center, size) in self.walls() {
            let wall: Shape = if self.dimensions == 3 {
                Cube::new(size.truncate())?.into()
            } else {
                Hypercube::new(size)?.into()
            };
            world.insert(BodyBuilder::fixed(wall).position(center))?;
        }
        for (position, turn) in self.drops() {
            world.insert(
                BodyBuilder::dynamic(shape.clone()).position(position).rotation(Rotor::exp(turn)),
            )?;
        }
        Ok(world)
    }

    fn peer(self, collider: ColliderBuilder) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        for (center, size) in self.walls() {
            let wall = ColliderBuilder::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z);
            world.insert(RigidBodyBuilder::fixed().translation(center.truncate().into()), wall);
        }
        for (position, turn) in self.drops() {
            let body = RigidBodyBuilder::dynamic().translation(position.truncate().into());
            world.insert(
                body.rotation(Vector::new(turn.yz, -turn.xz, turn.xy)).can_sleep(false),
                collider.clone(),
            );
        }
        world
    }
}

fn hyperspheres() -> Result<Times> {
    piles((HYPERSPHERES, Hypersphere::new(0.5)?.into()), (BALLS, ColliderBuilder::ball(0.5)))
}

fn hypercubes() -> Result<Times> {
    piles(
        (HYPERCUBES, Hypercube::new([1.0; 4])?.into()),
        (BOXES, ColliderBuilder::cuboid(0.5, 0.5, 0.5)),
    )
}

fn cubes() -> Result<Times> {
    piles((BOXES, Cube::new([1.0; 3])?.into()), (BOXES, ColliderBuilder::cuboid(0.5, 0.5, 0.5)))
}

fn piles(
    (our_pit, shape): (Pit, Shape),
    (peer_pit, collider): (Pit, ColliderBuilder),
) -> Result<Times> {
    let (mut ours, mut peer) = (our_pit.ours(shape)?, peer_pit.peer(collider));
    for _ in 0..SETTLING_STEPS {
        ours.step(STEP)?;
        peer.step();
    }
    let times = race(
        61,
        || (0..STEPS_IN_A_TURN).try_for_each(|_| ours.step(STEP)),
        || (0..STEPS_IN_A_TURN).for_each(|_| peer.step()),
    );

    let moving = ours.iter().map(|(_, body)| body).filter(|body| body.kind() == BodyKind::Dynamic);
    our_pit.check("our", moving.map(|body| (body.position(), body.velocity().length())))?;
    let moving = peer.bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic());
    peer_pit.check(
        "rapier's",
        moving
            .map(|body| (body.translation().extend(0.0).to_array().into(), body.linvel().length())),
    )?;

    Ok(times.per(STEPS_IN_A_TURN))
}
