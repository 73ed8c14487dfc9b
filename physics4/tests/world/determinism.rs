use crate::pile::{PINNED, hash, hash_after_600_steps, pile};
use crate::*;

#[test]
fn a_mixed_pile_comes_to_the_pinned_hash() {
    let hash = hash_after_600_steps();
    assert!(hash == PINNED, "if the step was meant to change, pin {hash:#018x} in pile.rs");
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

/// One island that is too large for one region, beside many small ones, with bounces and a kinematic body.
#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let (mut world, mut noise) = (floored(), Noise(90));
    add(
        &mut world,
        BodyBuilder::kinematic(hypercube([30.0, 0.5, 0.5, 9.0])).spin(sdf4::Plane::XZ.into()),
    );
    for index in 0..1800 {
        let [x, z, y] = [1, 18, 324].map(|stride| (index / stride % 18) as f32);
        let place =
            Vec4::new(x - 9.0, y + 0.5, z - 9.0, 0.0) * if index < 1500 { 1.0 } else { 1.5 };
        let body = if index % 3 == 0 { ball().restitution(0.5) } else { block() };
        add(&mut world, body.position(place + noise.level() * 0.002));
    }
    let hashes = [1, 2, 3].map(|threads| {
        let (mut world, pool) =
            (world.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        pool.install(|| run(&mut world, 0.3));
        hash(&world)
    });
    assert!(hashes == [hashes[0]; 3] && hashes[0] != hash(&world), "{hashes:?}");
}
