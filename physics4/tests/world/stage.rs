//! One scene at many sizes, places and turns, in 3D and in 4D.

use crate::*;
use sdf4::{Bivector, Csg, Cube, IntoShape, Operation, Pose, Rotor, Sphere, Spherinder};

/// A world that is a scaled, moved and turned copy of the one that a test describes. Gravity scales too, so times do not.
pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) is_3d: bool,
    pub(crate) noise: Noise,
    scale: f32,
    pose: Pose,
}

/// The scene as it is written, in 4D, and then `count` relatives. `PROPTEST_RNG_SEED` chooses others.
pub(crate) fn stages(count: u64) -> impl Iterator<Item = Stage> {
    let seed = std::env::var("PROPTEST_RNG_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap());
    (0..=count).map(move |index| {
        let (mut noise, is_3d) =
            (Noise(seed.wrapping_mul(1009).wrapping_add(index) * 7919 + 1), index % 2 == 1);
        let level =
            if is_3d { [0.0, 3.0, 0.0, 0.0, 0.0, 0.0] } else { [0.0, 3.0, 3.0, 0.0, 0.0, 3.0] };
        let turn = Rotor::exp(Bivector::from(level.map(|most| most * noise.next())));
        let (scale, pose) = (3_f32.powf(noise.next()), Pose::new(noise.vector() * 20.0, turn));
        let (scale, pose) = if index == 0 { (1.0, Pose::IDENTITY) } else { (scale, pose) };
        println!("stage {index}: {scale} times as large, at {pose:?}");
        let mut world = World::new();
        world.set_gravity(Vec4::Y * (-G * scale)).unwrap();
        Stage { world, is_3d, noise, scale, pose }
    })
}

pub(crate) fn join(operation: Operation, parts: impl IntoIterator<Item = Shape>) -> Shape {
    Shape::combine(operation, 0.0, parts).unwrap()
}

pub(crate) fn at(shape: impl Csg + IntoShape, center: [f32; 4]) -> Shape {
    shape.translated(center).unwrap().build().unwrap()
}

impl Stage {
    pub(crate) fn block(&self, size @ [x, y, z, _]: [f32; 4], center: [f32; 4]) -> Shape {
        at(if self.is_3d { Cube::new([x, y, z]).unwrap().into() } else { hypercube(size) }, center)
    }

    pub(crate) fn ball(&self, radius: f32) -> Shape {
        if self.is_3d { Sphere::new(radius).unwrap().into() } else { hypersphere(radius) }
    }

    /// An upright shaft that is round in every level direction.
    pub(crate) fn shaft(&self, radius: f32, height: f32, y: f32) -> Shape {
        let upright = Pose::new(Vec4::Y * y, Rotor::from_rotation_arc(Vec4::W, Vec4::Y));
        let round =
            || Spherinder::new(radius, height).unwrap().posed(upright).unwrap().build().unwrap();
        if self.is_3d {
            at(sdf4::Cylinder::new(radius, height).unwrap(), [0.0, y, 0.0, 0.0])
        } else {
            round()
        }
    }

    /// A random rotation that its shapes can take.
    pub(crate) fn rotor(&mut self) -> Rotor {
        let [left, right] = self.noise.rotor().to_quaternions();
        Rotor::from_quaternions(left, if self.is_3d { left } else { right }).unwrap()
    }

    fn builder(&self, kind: physics4::BodyKind, shape: Shape, pose: Pose) -> BodyBuilder {
        let pose = self.pose * Pose { position: pose.position * self.scale, ..pose };
        BodyBuilder::new(kind, shape.scaled(self.scale).unwrap().build().unwrap()).pose(pose)
    }

    pub(crate) fn fixed(&mut self, shape: Shape, friction: f32) -> BodyHandle {
        let body = self.builder(physics4::BodyKind::Fixed, shape, Pose::IDENTITY);
        add(&mut self.world, body.friction(friction))
    }

    /// Adds a body of 1 kg, after `change` has had its say.
    pub(crate) fn dynamic(
        &mut self,
        shape: Shape,
        pose: Pose,
        velocity: Vec4,
        change: impl FnOnce(BodyBuilder) -> BodyBuilder,
    ) -> BodyHandle {
        let body = self.builder(physics4::BodyKind::Dynamic, shape, pose).mass(1.0);
        add(&mut self.world, change(body.velocity(self.pose.rotation * velocity * self.scale)))
    }

    pub(crate) fn drop(&mut self, shape: Shape, position: [f32; 4]) -> BodyHandle {
        self.dynamic(shape, Pose::from_position(position), Vec4::ZERO, |body| body)
    }

    /// Where a body is in the scene as it is written.
    pub(crate) fn position(&self, body: BodyHandle) -> Vec4 {
        let position = self.pose.inverse_transform_point(self.world[body].position()) / self.scale;
        if self.is_3d { position.with_w(0.0) } else { position }
    }

    pub(crate) fn velocity(&self, body: BodyHandle) -> Vec4 {
        self.pose.inverse_transform_vector(self.world[body].velocity()) / self.scale
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        run(&mut self.world, seconds);
    }

    #[track_caller]
    pub(crate) fn assert_sleeps_within(&mut self, seconds: f32) {
        let mut steps = 0..(seconds / STEP) as u32;
        let sleeps = steps.any(|_| self.world.step(STEP).is_ok() && self.world.is_asleep());
        let speeds: Vec<_> =
            self.world.iter().map(|(body, _)| self.velocity(body).length()).collect();
        assert!(sleeps, "still moving at {speeds:?}");
    }

    /// Checks a body's height, to the give of a few contacts.
    #[track_caller]
    pub(crate) fn assert_height(&self, body: BodyHandle, expected: f32) {
        assert!(
            (self.position(body).y - expected).abs() < 2e-3,
            "at {}, not {expected} high",
            self.position(body)
        );
    }
}
