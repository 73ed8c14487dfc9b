//! Digging, building and walking in a grid of your own, with glam's types.
//!
//! `cargo run -p picking --example own_grid`

use glam::camera::rh::{proj, view};
use glam::{IVec3, Vec2, Vec3};
use picking::{Bounds, DepthRange, Hitbox, InputError, Layout, Ray, Solids};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Block {
    Grass,
    Brick,
}

/// Chunks of 16³ blocks.
#[derive(Default)]
struct World {
    chunks: HashMap<IVec3, Vec<Option<Block>>>,
}

impl World {
    /// The key of a cell's chunk, and its index there.
    fn locate(cell: impl Into<IVec3>) -> (IVec3, usize) {
        let cell = cell.into();
        (cell >> 4, (cell & 15).dot(IVec3::new(1, 16, 256)) as usize)
    }

    fn set(&mut self, cell: impl Into<IVec3>, block: Option<Block>) {
        let (key, index) = Self::locate(cell);
        self.chunks.entry(key).or_insert_with(|| vec![None; 4096])[index] = block;
    }
}

impl Solids<3> for World {
    type Value = Block;

    fn get(&self, cell: [i32; 3]) -> Option<Block> {
        let (key, index) = Self::locate(cell);
        self.chunks.get(&key)?[index]
    }

    fn bounds(&self) -> Option<Bounds<3>> {
        Some(Bounds::new(IVec3::splat(-512), IVec3::splat(511)))
    }

    /// A ray crosses a missing chunk in one step.
    fn empty_region(&self, cell: [i32; 3]) -> Option<Bounds<3>> {
        (!self.chunks.contains_key(&Self::locate(cell).0)).then(|| Bounds::aligned(cell, 4))
    }
}

fn main() -> Result<(), InputError> {
    let (layout, mut world) = (Layout::new(0.5)?, World::default());
    for cell in Bounds::new([-20, -2, -20], [20, -1, 20]).cells() {
        world.set(cell, Some(Block::Grass));
    }

    // Build two bricks high under the cursor, and dig elsewhere.
    let camera = proj::directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1)
        * view::look_at_mat4(Vec3::new(2.25, 9.0, 1.0), Vec3::new(2.25, 0.0, 0.25), Vec3::Y);
    let under = |cursor: Vec2| {
        Ray::from_cursor(cursor, camera.inverse().to_cols_array_2d(), DepthRange::Reversed)
    };
    for _ in 0..2 {
        if let Some(hit) = layout.pick(under(Vec2::splat(0.5))?, &world)
            && let Some(cell) = hit.adjacent()
        {
            println!("built at {cell:?}, on {:?}", hit.value);
            world.set(cell, Some(Block::Brick));
        }
    }
    if let Some(hit) = layout.pick(under(Vec2::new(0.6, 0.3))?, &world) {
        println!(
            "dug {:?} out of {:?}, clicked at {:.2}",
            hit.value,
            hit.cell,
            Vec3::from(hit.point)
        );
        world.set(hit.cell, None);
    }

    // Drop a player, and walk into the bricks.
    let (mut position, mut velocity) = (Vec3::new(0.0, 2.0, 0.25), Vec3::X);
    for _ in 0..180 {
        velocity.y -= 9.81 / 60.0;
        let player = Hitbox::new(position, Vec3::new(0.5, 1.5, 0.5))?;
        let slide = layout.move_and_slide(player, velocity / 60.0, &world)?;
        position = slide.position.into();
        if slide.blocked[1].is_some() {
            velocity.y = 0.0;
        }
    }
    println!("the player stopped at {position}");
    assert_eq!(position, Vec3::new(1.75, 0.75, 0.25));

    let sees =
        |target| Ray::segment(position, target).map(|sight| layout.cast(sight, &world).is_none());
    let (behind, above) = (sees(Vec3::new(5.0, 0.5, 0.25))?, sees(Vec3::new(2.25, 4.0, 0.25))?);
    println!("it sees behind the bricks: {behind}, and above them: {above}");
    assert!(above && !behind);
    Ok(())
}

#[test]
fn the_player_stops_at_the_bricks() {
    main().unwrap();
}
