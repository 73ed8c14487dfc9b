use crate::*;
use sdf4::{Csg, Cube, Duocylinder, IntoShape, Polytope, Regular, Sphere};

/// Every kind of shape, dropped into one heap.
fn pile() -> World {
    let (mut world, mut noise) = (floored(), Noise(15));
    let hollow =
        Hypercube::new([1.0; 4]).unwrap().subtract(Hypersphere::new(0.6).unwrap()).build().unwrap();
    let shapes = [
        hypersphere(0.5),
        hypercube([1.0; 4]),
        hypercube([0.5, 0.8, 1.1, 1.4]),
        Polytope::regular(Regular::Cell24, 0.6).unwrap().into(),
        Duocylinder::new([0.4, 0.5]).unwrap().into(),
    ];
    let solids: [Shape; 2] =
        [Cube::new([0.8, 1.0, 1.2]).unwrap().into(), Sphere::new(0.4).unwrap().into()];
    let turned = shapes.into_iter().cycle().take(20).chain([hollow]).map(|shape| (shape, true));
    for (level, (shape, turned)) in
        solids.into_iter().map(|shape| (shape, false)).chain(turned).enumerate()
    {
        let body = BodyBuilder::dynamic(shape)
            .position(noise.vector() * 0.4 + Vec4::Y * (1.0 + 1.5 * level as f32));
        let body = if turned { body.rotation(noise.rotor()) } else { body };
        add(&mut world, body.restitution(0.3).rolling_resistance(0.05));
    }
    world
}

/// FNV-1a over the bits of every pose and velocity.
fn hash(world: &World) -> u64 {
    let numbers = world.iter().flat_map(|(_, body)| {
        let [left, right] = body.rotation().to_quaternions();
        [body.position().into(), body.velocity().into(), left, right]
            .into_iter()
            .flatten()
            .chain(body.spin().to_array())
    });
    let bytes = numbers.flat_map(f32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[test]
fn two_runs_and_a_clone_go_on_with_the_same_bits() {
    let (mut first, mut second) = (pile(), pile());
    run(&mut first, 1.5);
    run(&mut second, 1.5);
    let (mut clone, before) = (first.clone(), hash(&first));
    for world in [&mut first, &mut second, &mut clone] {
        let (doomed, _) = world.iter().nth(3).unwrap();
        world.remove(doomed);
        add(world, ball().position(Vec4::Y * 6.0));
        run(world, 1.5);
    }
    assert!(
        hash(&first) != before && hash(&first) == hash(&second) && hash(&first) == hash(&clone)
    );
}
