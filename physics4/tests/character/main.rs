//! A character in whole scenes, through the public API, at 60 Hz.
#![cfg(feature = "alloc")]

mod bodies;
mod input;
mod lifts;
mod platforms;
mod pushing;
mod random;
mod slopes;
mod stairs;
mod walls;

use physics4::{BodyBuilder, BodyHandle, Character, CharacterSettings, World};
use sdf4::{
    Bivector, Capsule, Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, Operation, Plane,
    Polytope, Pose, Regular, Rotor, Sdf, Shape, Vec4,
};

const STEP: f32 = 1.0 / 60.0;
const G: f32 = 9.81;
const SKIN: f32 = 0.01;

/// A tenth of the skin, by which a gap to a curved hollow may fall short of it.
const GIVE: f32 = 0.1 * SKIN;

/// A character in a world that is a turned and moved copy of the one that a test describes.
struct Game {
    world: World,
    player: Character,
    /// From its feet to its origin.
    height: f32,
    frame: Pose,
}

fn capsule() -> Shape {
    Capsule::new(0.3, 1.0).unwrap().into()
}

/// Characters 0.6 wide: a capsule, a box, a ball, a rounded box, and a 24-cell on one of its cells.
fn figures() -> [Shape; 5] {
    let rounded = Hypercube::new([0.4, 1.4, 0.4, 0.4]).unwrap().rounded(0.1).unwrap();
    let cell = Polytope::regular(Regular::Cell24, 0.3 * 2_f32.sqrt()).unwrap();
    let upright = Pose::from_rotation(Rotor::from_rotation_arc(cell.cells()[0].normal, Vec4::Y));
    [
        capsule(),
        Hypercube::new([0.6, 1.6, 0.6, 0.6]).unwrap().into(),
        Hypersphere::new(0.3).unwrap().into(),
        rounded.build().unwrap(),
        Shape::from(cell).posed(upright).unwrap().build().unwrap(),
    ]
}

/// The scene as it is written, and far off with another way up.
fn frames() -> [Pose; 2] {
    [
        Pose::IDENTITY,
        Pose::new([30.0, -20.0, 10.0, 40.0], Rotor::exp([0.3, -1.0, 0.7, 2.0, 0.4, -0.9].into())),
    ]
}

/// Every figure in every frame, with its feet at the origin.
fn games() -> impl Iterator<Item = Game> {
    frames().into_iter().flat_map(|frame| figures().map(|shape| Game::framed(shape, frame)))
}

/// The box between two corners.
fn block(min: [f32; 4], max: [f32; 4]) -> Shape {
    let (min, max) = (Vec4::from(min), Vec4::from(max));
    Hypercube::new(max - min).unwrap().translated(min.midpoint(max)).unwrap().build().unwrap()
}

/// The box that spans `x` and `y`, and is wide in z and w.
fn slab([x0, x1]: [f32; 2], [y0, y1]: [f32; 2]) -> Shape {
    block([x0, y0, -20.0, -20.0], [x1, y1, 20.0, 20.0])
}

fn plane(normal: impl Into<[f32; 4]>, point: impl Into<[f32; 4]>) -> Shape {
    HalfSpace::new(normal).unwrap().translated(point).unwrap().build().unwrap()
}

fn floor() -> Shape {
    HalfSpace::FLOOR.into()
}

fn join(operation: Operation, parts: impl IntoIterator<Item = Shape>) -> Shape {
    Shape::combine(operation, 0.0, parts).unwrap()
}

fn platform(game: &mut Game, velocity: Vec4, spin: Bivector) -> BodyHandle {
    let deck = BodyBuilder::kinematic(block([-3.0, -0.2, -3.0, -3.0], [3.0, 0.0, 3.0, 3.0]));
    let deck = game.world.insert(deck.pose(game.frame)).unwrap();
    game.walk(Vec4::ZERO, STEP);
    game.world[deck].set_velocity(game.frame.rotation * velocity).unwrap();
    game.world[deck].set_spin(spin).unwrap();
    deck
}

fn crate_of(game: &mut Game, side: f32, mass: f32) -> BodyHandle {
    let body = BodyBuilder::dynamic(Hypercube::new([side; 4]).unwrap()).mass(mass);
    game.world.insert(body.position([1.0 + 0.5 * side, 0.5 * side, 0.0, 0.0])).unwrap()
}

impl Game {
    fn new(shape: Shape) -> Self {
        Self::framed(shape, Pose::IDENTITY)
    }

    fn framed(shape: Shape, frame: Pose) -> Self {
        let (mut world, height) = (World::new(), shape.reach(-Vec4::Y, 0.0) + SKIN);
        let up = frame.rotation * Vec4::Y;
        world.set_gravity(up * -G).unwrap();
        let pose = frame * Pose::from_position(Vec4::Y * height);
        let body = world.insert(BodyBuilder::kinematic(shape).pose(pose)).unwrap();
        let player = Character::with_settings(body, CharacterSettings { up, ..Default::default() });
        Self { world, player: player.unwrap(), height, frame }
    }

    fn set(&mut self, change: impl FnOnce(&mut CharacterSettings)) {
        let mut settings = self.player.settings();
        change(&mut settings);
        self.player.set_settings(settings).unwrap();
    }

    fn fixed(&mut self, shape: Shape) -> BodyHandle {
        self.world.insert(BodyBuilder::fixed(shape).pose(self.frame)).unwrap()
    }

    /// The place one skin under its lowest point, in the scene as it is written.
    fn feet(&self) -> Vec4 {
        self.frame.inverse_transform_point(self.world[self.player.body()].position())
            - Vec4::Y * self.height
    }

    fn put(&mut self, feet: impl Into<Vec4>) {
        let position = self.frame.transform_point(feet.into() + Vec4::Y * self.height);
        self.world[self.player.body()].set_position(position).unwrap();
    }

    fn walk(&mut self, velocity: impl Into<Vec4>, seconds: f32) {
        self.watch(velocity, seconds, |_| ());
    }

    /// Calls `look` after each step.
    fn watch(&mut self, velocity: impl Into<Vec4>, seconds: f32, mut look: impl FnMut(&Self)) {
        let velocity = self.frame.rotation * velocity.into();
        for _ in 0..(seconds / STEP).round() as u32 {
            self.world.step(STEP).unwrap();
            self.player.walk(&mut self.world, velocity, STEP).unwrap();
            look(self);
        }
    }

    /// Walks, and never leaves the ground.
    #[track_caller]
    fn walk_grounded(&mut self, velocity: impl Into<Vec4>, seconds: f32) {
        let mut airborne = None;
        self.watch(velocity, seconds, |game| {
            airborne = airborne.or(game.player.ground().is_none().then(|| game.feet()));
        });
        assert_eq!(airborne, None, "{self:?} left the ground");
    }

    #[track_caller]
    fn assert_at(&self, expected: impl Into<Vec4>, tolerance: f32) {
        let expected = expected.into();
        assert!(self.feet().distance(expected) <= tolerance, "{self:?} is not at {expected}");
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shape = self.world.shape(self.player.body()).unwrap();
        let name: String = format!("{shape:?}").chars().take(60).collect();
        write!(f, "{name} at {} with up {}", self.feet(), self.player.settings().up)
    }
}
