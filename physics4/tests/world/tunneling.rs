use crate::*;
use sdf4::{Csg, Cube, IntoShape};

fn bullet() -> BodyBuilder {
    BodyBuilder::dynamic(hypersphere(0.05))
}

#[test]
fn a_fast_body_never_passes_a_thin_wall() {
    let walls =
        [hypercube([0.02, 40.0, 40.0, 40.0]), Cube::new([0.02, 40.0, 40.0]).unwrap().into()];
    let mut noise = Noise(2);
    for trial in 0..200 {
        let mut world = space();
        add(&mut world, BodyBuilder::fixed(walls[trial % 2].clone()));
        let body = if trial % 4 < 2 {
            bullet()
        } else {
            BodyBuilder::dynamic(hypercube([0.1; 4])).rotation(noise.rotor())
        };
        let velocity = (Vec4::X + noise.vector() * 0.2).normalize() * 200.0;
        let body = body
            .position(Vec4::X * (2.0 * noise.next() - 2.2))
            .velocity(velocity)
            .restitution(noise.next().max(0.0));
        let body = add(&mut world, body);
        watch(&mut world, 0.15, |world| assert!(world[body].position().x < -0.02, "trial {trial}"));
    }
}

#[test]
fn two_fast_bodies_head_on_along_w_never_pass() {
    let mut noise = Noise(3);
    for trial in 0..100 {
        let mut world = space();
        let body =
            if trial % 2 == 0 { bullet() } else { BodyBuilder::dynamic(hypercube([0.1; 4])) };
        let [a, b] = [-1.0, 1.0].map(|side| {
            add(
                &mut world,
                body.clone()
                    .position(Vec4::W * side * (5.0 + 4.0 * noise.next()))
                    .velocity(Vec4::W * side * -200.0),
            )
        });
        watch(&mut world, 0.2, |world| {
            assert!(world[b].position().w - world[a].position().w > 0.05, "trial {trial}")
        });
    }
}

#[test]
fn a_ball_that_is_struck_within_a_step_is_not_driven_through_a_wall() {
    for start in (0..20).map(|i| -1.0 - 0.17 * i as f32) {
        let mut world = space();
        add(&mut world, BodyBuilder::fixed(hypercube([0.02, 40.0, 40.0, 40.0])));
        let struck = add(&mut world, bullet().position(Vec4::X * -0.3));
        let striker = add(&mut world, bullet().position(Vec4::X * start).velocity(Vec4::X * 200.0));
        watch(&mut world, 0.3, |world| {
            assert!(
                world[striker].position().x < world[struck].position().x
                    && world[struck].position().x < 0.0,
                "from {start}"
            );
        });
    }
}

#[test]
fn a_fast_ball_stays_inside_a_thin_hollow_sphere() {
    let hollow =
        Hypersphere::new(1.02).unwrap().subtract(Hypersphere::new(1.0).unwrap()).build().unwrap();
    let mut noise = Noise(4);
    for restitution in [0.0, 0.5, 1.0] {
        let mut world = wakeful();
        add(&mut world, BodyBuilder::fixed(hollow.clone()));
        let velocity = noise.vector().normalize() * 200.0;
        let ball = add(
            &mut world,
            bullet()
                .position(noise.vector() * 0.4)
                .velocity(velocity)
                .restitution(restitution)
                .friction(0.0),
        );
        watch(&mut world, 2.0, |world| assert!(world[ball].position().length() < 1.0));
    }
}

#[test]
fn a_huge_force_does_not_push_a_ball_through_a_wall() {
    let mut world = space();
    add(&mut world, BodyBuilder::fixed(hypercube([0.02, 40.0, 40.0, 40.0])));
    let ball = add(&mut world, bullet().position(-Vec4::X).mass(1.0));
    world[ball].add_force(Vec4::X * 1e4).unwrap();
    watch(&mut world, 0.5, |world| assert!(world[ball].position().x < -0.01));
}

#[test]
fn a_fast_thin_paddle_does_not_pass_a_ball() {
    let mut world = space();
    let paddle = add(
        &mut world,
        BodyBuilder::kinematic(hypercube([2.0, 2.0, 2.0, 0.02])).velocity(Vec4::W * 200.0),
    );
    let ball = add(&mut world, bullet().position(Vec4::W * 5.0));
    watch(&mut world, 0.2, |world| assert!(world[ball].position().w > world[paddle].position().w));
}

#[test]
fn thin_spinning_bodies_do_not_pass_a_thin_floor() {
    let mut noise = Noise(21);
    for trial in 0..60 {
        let mut world = wakeful();
        add(&mut world, BodyBuilder::fixed(hypercube([900.0, 0.02, 900.0, 900.0])));
        let size = [[0.02, 1.0, 1.0, 1.0], [0.05, 0.05, 0.05, 2.0], [0.3; 4]][trial % 3];
        let body = BodyBuilder::dynamic(hypercube(size))
            .position(Vec4::Y * (3.0 + noise.next()))
            .rotation(noise.rotor());
        let body = add(
            &mut world,
            body.velocity(Vec4::Y * [-20.0, -200.0][trial % 2]).spin(noise.bivector() * 20.0),
        );
        watch(&mut world, 1.0, |world| assert!(world[body].position().y > 0.0, "trial {trial}"));
    }
}

#[test]
fn a_heavy_box_does_not_press_a_light_ball_through_a_thin_floor() {
    for (height, mass) in [(0.62, 1000.0), (5.0, 100.0), (5.0, 1000.0)] {
        let mut world = wakeful();
        add(&mut world, BodyBuilder::fixed(hypercube([400.0, 0.02, 400.0, 400.0])));
        let ball = add(&mut world, bullet().position(Vec4::Y * 0.06).mass(1.0));
        add(&mut world, block().position(Vec4::Y * height).mass(mass));
        watch(&mut world, 3.0, |world| {
            assert!(world[ball].position().y > 0.0, "{mass} kg from {height} m")
        });
    }
}

#[test]
fn a_spinning_bat_hits_a_ball() {
    for rate in [5.0, 30.0] {
        let mut world = space();
        let spin = sdf4::Bivector::from(sdf4::Plane::XW) * rate;
        add(&mut world, BodyBuilder::kinematic(hypercube([4.0, 0.1, 0.1, 0.1])).spin(spin));
        let ball = add(&mut world, bullet().position([0.9, 0.0, 0.0, 1.2]));
        run(&mut world, 1.5 / rate + STEP);
        assert!(
            world[ball].velocity().length() > 1.2 * rate,
            "at {rate}: {}",
            world[ball].velocity()
        );
    }
}
