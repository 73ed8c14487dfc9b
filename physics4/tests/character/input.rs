//! What a character refuses, and what is stored of it.

use crate::*;
use physics4::PhysicsError;

#[test]
fn bad_settings_are_refused_by_name_and_change_nothing() {
    let mut player = Game::new(capsule()).player;
    let usual = player.settings();
    for (settings, name) in [
        (CharacterSettings { up: Vec4::ZERO, ..usual }, "up must not be zero"),
        (CharacterSettings { max_slope: 45.0, ..usual }, "slope"),
        (CharacterSettings { step: f32::NAN, ..usual }, "step"),
        (CharacterSettings { skin: 0.0, ..usual }, "skin"),
        (CharacterSettings { slice: Some(Vec4::ONE), ..usual }, "slice"),
    ] {
        assert!(player.set_settings(settings).unwrap_err().to_string().contains(name));
        assert_eq!(player.settings(), usual);
    }
}

#[test]
fn only_a_bounded_kinematic_body_walks_and_only_by_finite_numbers() {
    let mut game = Game::new(capsule());
    let bodies = [
        BodyBuilder::dynamic(capsule()),
        BodyBuilder::fixed(capsule()),
        BodyBuilder::kinematic(floor()),
    ];
    for body in bodies {
        let body = game.world.insert(body).unwrap();
        assert_eq!(
            Character::new(body).walk(&mut game.world, Vec4::X, STEP),
            Err(PhysicsError::NotACharacter)
        );
        game.world.remove(body);
        assert_eq!(
            Character::new(body).move_by(&mut game.world, Vec4::X),
            Err(PhysicsError::NotACharacter)
        );
    }
    let before = game.player.clone();
    assert!(game.player.walk(&mut game.world, Vec4::splat(f32::NAN), STEP).is_err());
    assert!(game.player.walk(&mut game.world, Vec4::X, 0.0).is_err());
    assert!(game.player.jump(f32::INFINITY).is_err());
    assert_eq!(game.player, before);
    game.assert_at(Vec4::ZERO, 0.0);
}
