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
