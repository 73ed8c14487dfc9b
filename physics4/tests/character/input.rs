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
            Err(PhysicsError::NoSuchBody)
        );
    }
    let before = game.player.clone();
    assert!(game.player.walk(&mut game.world, Vec4::splat(f32::NAN), STEP).is_err());
    assert!(game.player.walk(&mut game.world, Vec4::X, 0.0).is_err());
    assert!(game.player.jump(f32::INFINITY).is_err());
    assert_eq!(game.player, before);
    game.assert_at(Vec4::ZERO, 0.0);
}

#[cfg(feature = "serde")]
#[test]
fn stored_with_its_world_it_goes_on_with_the_same_bits() {
    for mut game in games().step_by(3) {
        let deck = BodyBuilder::kinematic(slab([-9.0, 9.0], [-1.0, 0.0])).pose(game.frame);
        game.world.insert(deck.velocity(Vec4::W)).unwrap();
        let slice = Some(game.frame.rotation * Vec4::W);
        game.set(|settings| settings.slice = slice);
        game.walk(Vec4::X, 0.5);
        game.player.jump(3.0).unwrap();
        let text = serde_json::to_string(&(&game.world, &game.player)).unwrap();
        let (world, player) = serde_json::from_str(&text).unwrap();
        let mut copy = Game { world, player, ..game };
        game.walk(Vec4::Z, 1.0);
        copy.walk(Vec4::Z, 1.0);
        assert_eq!((copy.feet(), copy.player), (game.feet(), game.player));
    }
}

#[cfg(feature = "serde")]
#[test]
fn the_first_stored_form_opens_and_a_damaged_one_is_refused() {
    let body = serde_json::to_string(&Game::new(capsule()).player.body()).unwrap();
    let text = r#"{"version":1,"body":BODY,
        "settings":{"up":[0,1,0,0],"slice":[0,0,0,1],"max_slope":0.5,"step":0.25,"snap":0.35,"skin":0.01,
            "gravity_scale":1,"strength":500,"mass":70},
        "flight":[0,3,0,0],"velocity":[1,0,0,0],"foothold":null,"vehicle":BODY,
        "hits":[{"body":BODY,"part":2,"point":[1,0,0,0],"normal":[-1,0,0,0]}],
        "pushed":[BODY],"is_stuck":false}"#
        .replace("BODY", &body);
    let player: Character = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (player.flight(), player.settings().step, player.hits()[0].part),
        (Vec4::Y * 3.0, 0.25, 2)
    );
    for (good, bad, word) in [
        ("\"version\":1", "\"version\":2", "version"),
        ("0.25", "-1", "step"),
        ("0,3,0", "0,3e30,0", "velocity"),
        ("velocity\":[1,", "velocity\":[1e39,", "velocity"),
        ("[-1,0,0,0]", "[-1e30,0,0,0]", "hit"),
    ] {
        let error = serde_json::from_str::<Character>(&text.replace(good, bad)).unwrap_err();
        assert!(error.to_string().contains(word), "{error}");
    }
}
