//! Scenes with 4D voxels.

use demo::Scene;
use sdf4::Vec4;

use crate::{body, read};

#[test]
fn a_ball_rests_on_4d_voxels_only_at_their_w() {
    let ball = |name, w| {
        format!(
            "[[object]]\nname = '{name}'\nshape = {{ type = 'hypersphere', radius = 0.2 }}\nmass = 1\nposition = [0.25, 1, 0.25, {w}]\n"
        )
    };
    let mut scene = read(&format!(
        "{}{}[voxels]\nsize = 0.5\ncells = [[0, 0, 0, 2]]",
        ball("on", 1.25),
        ball("off", 0.25)
    ))
    .unwrap();
    assert!(scene.terrain().is_none() && scene.view.orbit.target.w == 1.25);
    scene.run_until(1.5);
    assert!(
        (body(&scene, "on").position().y - 0.7).abs() < 2e-3
            && body(&scene, "off").position().y < -5.0
    );
    scene.terrain4_mut().unwrap().grid.remove([0, 0, 0, 2]);
    scene.run_until(3.0);
    assert!(body(&scene, "on").position().y < -5.0);
}

#[test]
fn edits_to_4d_voxels_are_saved() {
    for recipe in [
        "hills = { seed = 3, size = [9, 8, 9, 20] }",
        "maze = { size = [5, 9, 9] }",
        "placed = [{ cells = [[0, 0, 0, 1]] }]",
    ] {
        let mut scene = read(&format!("[voxels]\n{recipe}")).unwrap();
        let terrain = scene.terrain4_mut().unwrap();
        let paint = terrain.paint([1, 2, 3]);
        assert!(terrain.grid.remove([0, 0, 0, 1]).is_some());
        terrain.grid.insert([-4, 30, 2, 17], paint).unwrap();
        let saved = read(&scene.to_toml().unwrap()).unwrap();
        assert_eq!(saved.terrain4().unwrap().grid, scene.terrain4().unwrap().grid, "{recipe}");
    }
}

#[test]
fn the_player_of_maze4_walks_its_route_to_the_goal_and_that_leads_along_w() {
    let mut scene = Scene::open("maze4".as_ref()).unwrap();
    let terrain = scene.terrain4().unwrap();
    let (maze, side) = (terrain.maze.clone().unwrap(), terrain.layout.size());
    let route: Vec<_> = maze.route(maze.start()).collect();
    assert!(route.len() > 8 && route.windows(2).any(|leg| leg[0][3] != leg[1][3]));
    for cell in route {
        let height = body(&scene, "player").position().y;
        let mut goal = Vec4::from(cell.map(|c| (c as f32 + 0.5) * side));
        goal.y = height;
        // A leg is two meters, at three a second.
        for _ in 0..45 {
            let way = goal - body(&scene, "player").position();
            scene.player_mut().unwrap().walk =
                way.normalize_or_zero() * (60.0 * way.length()).min(3.0);
            scene.step();
        }
        assert!(body(&scene, "player").position().distance(goal) < 0.02, "{cell:?}");
    }
}

#[test]
fn the_balls_of_hills_roll_out_of_the_slice() {
    let mut scene = Scene::open("hills".as_ref()).unwrap();
    scene.run_until(3.0);
    let off =
        |n| (body(&scene, &format!("ball {n}")).position().w - scene.view.orbit.target.w).abs();
    assert!((1..=5).any(|n| off(n) > 0.55) && (1..=5).any(|n| off(n) < 0.55));
}
