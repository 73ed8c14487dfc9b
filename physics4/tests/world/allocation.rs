use crate::*;

#[test]
fn a_settled_step_allocates_nothing() {
    for sleeping in [false, true] {
        let mut world = pile::pile();
        world.set_sleeping(sleeping);
        add(&mut world, BodyBuilder::fixed(hypersphere(3.0)).sensor());
        let hanging = add(&mut world, block().position(Vec4::Y * 50.0));
        world[hanging].set_spring(physics4::Spring::new(Vec4::ZERO, Vec4::Y * 50.0)).unwrap();
        run(&mut world, 20.0);
        assert_eq!(allocation_counter::measure(|| run(&mut world, 2.0)).count_total, 0);
    }
}
