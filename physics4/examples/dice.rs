//! Throws five four-dimensional dice, and reads which of its eight cells each shows.
//!
//! `cargo run -p physics4 --example dice`

use physics4::{BodyBuilder, ContactEvent, World};
use sdf4::{Bivector, HalfSpace, Hypercube, Vec4};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.insert(BodyBuilder::fixed(HalfSpace::FLOOR))?;

    let mut dice = Vec::new();
    for number in 1..=5 {
        let n = number as f32;
        let die = BodyBuilder::dynamic(Hypercube::new([0.5; 4])?)
            .position([0.0, 1.0 + n, 0.3 * n, 0.0])
            .velocity([3.0, 0.0, 0.0, n - 3.0])
            .spin(Bivector { xy: -8.0, yw: 3.0 * n, zw: 5.0, ..Bivector::ZERO })
            .restitution(0.3)
            .user_data(number);
        dice.push(world.insert(die)?);
    }

    let (mut steps, mut knocks) = (0, 0);
    while !world.is_asleep() && steps < 3600 {
        world.step(1.0 / 60.0)?;
        steps += 1;
        knocks +=
            world.events().iter().filter(|event| matches!(event, ContactEvent::Started(_))).count();
    }
    println!("{knocks} knocks in {:.1} s", steps as f32 / 60.0);

    for die in dice.into_iter().map(|handle| &world[handle]) {
        // Opposite cells add up to nine.
        let up = die.pose().inverse_transform_vector(Vec4::Y);
        let axis = up.abs().max_position();
        let shown = if up[axis] > 0.0 { 1 + axis } else { 8 - axis };
        println!("die {} shows {shown}, at {:.2}", die.user_data(), die.position());
    }
    Ok(())
}
