//! A damaged world or scene is refused, or loads as one that steps and is stored the same again.
#![no_main]

use libfuzzer_sys::fuzz_target;
use physics4::World;
use sdf4::Scene;
use serde_json::Value;

const SAMPLE: &str = include_str!("../../physics4/tests/samples/world-1.json");

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
        Value::Number(_) => found.push(value),
        _ => {}
    }
}

fn check(mut world: World) {
    let stored = postcard::to_allocvec(&world).unwrap();
    let mut twin: World = postcard::from_bytes(&stored).expect("what is stored can be loaded");
    for world in [&mut world, &mut twin] {
        world.step(1.0 / 60.0).unwrap();
        assert!(
            world.iter().all(|(_, body)| body.pose().is_finite() && body.velocity().is_finite())
        );
    }
    assert!(world.iter().zip(twin.iter()).all(|((_, a), (_, b))| a.pose() == b.pose()));
}

fuzz_target!(|input: (Vec<(u16, f32)>, &[u8])| {
    // With no cache there is no checksum, so each of these numbers meets its own check.
    let mut sample: Value = serde_json::from_str(SAMPLE).unwrap();
    sample["cache"] = Value::Null;
    let mut found = Vec::new();
    numbers(&mut sample["contents"], &mut found);
    for &(place, number) in input.0.iter().take(4) {
        let place = usize::from(place) % found.len();
        *found[place] =
            if found[place].is_f64() { number.into() } else { (number.to_bits() % 16).into() };
    }
    serde_json::from_value(sample).into_iter().chain(postcard::from_bytes(input.1)).for_each(check);

    if let Ok(scene) = postcard::from_bytes::<Scene>(input.1) {
        let stored = postcard::to_allocvec(&scene).unwrap();
        let twin: Scene = postcard::from_bytes(&stored).expect("what is stored can be loaded");
        assert!(scene.iter().map(|(handle, _)| handle).eq(twin.iter().map(|(handle, _)| handle)));
    }
});
