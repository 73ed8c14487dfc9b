//! The commands that need no GPU, through the real program.

mod export;
mod limits;
mod meshes;
mod render;
#[path = "../support/mod.rs"]
mod support;

use std::fs::File;
use std::process::Output;

use serde_json::{Value, json};
use support::{Folder, results};

/// A red ball straight ahead, whose slice has a radius of 1 at w = 0.
const BALL: &str = "
    camera = { position = [0, 0, 5], target = [0, 0, 0] }
    [[object]]
    name = 'la \"balle\" à moi'
    shape = { type = 'hypersphere', radius = 1 }
    color = '#f00'";

/// What a failed command says. It must print no result, and must not panic.
#[track_caller]
fn refusal(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
        "{}: {message}",
        output.status
    );
    message
}

fn pick(rays: &str, arguments: &str) -> Output {
    let scene = "[voxels]\nsize = 0.1875\ncells = [[39, 4, 21]]";
    let folder = Folder::new().with("a.toml", scene).with("rays", rays);
    let rays = File::open(folder.path("rays")).unwrap();
    folder.command(&format!("pick a.toml {arguments}")).stdin(rays).output().unwrap()
}

#[track_caller]
fn assert_near(numbers: &Value, expected: [f64; 4]) {
    let near = (0..4).all(|i| (numbers[i].as_f64().unwrap() - expected[i]).abs() < 0.02);
    assert!(near, "{numbers} is not {expected:?}");
}

#[test]
fn pick_answers_each_ray() {
    let rays = "\u{feff}8 0.8 4 -1 0 0\r\n\r\n7.4\t0.8  4 0 1e0 0\r\n0 0 0 0 1 0\r\n8.8125 0.96875 6.625 -3 -0.25 -5";
    let [exact, tolerant] = ["--exact", ""].map(|arguments| results(&pick(rays, arguments)));
    let face = json!({"hit": "face", "voxel": [39, 4, 21], "normal": [1, 0, 0], "t": 0.5});
    let inside = json!({"hit": "inside", "voxel": [39, 4, 21], "t": 0.0});
    assert_eq!(exact, [face, inside, json!({"hit": "miss"}), json!({"hit": "miss"})]);
    assert_eq!(tolerant[..3], exact[..3]);
    assert_eq!(
        (&tolerant[3]["hit"], &tolerant[3]["voxel"]),
        (&json!("grazed"), &json!([39, 4, 21]))
    );
}

#[test]
fn pick_names_the_line_of_a_bad_ray() {
    for (ray, cause) in [
        ("1 2 3", "six numbers"),
        ("0 0 0 1,5 0 0", "\"1,5\""),
        ("0 0 0 0 0 0", "direction"),
        ("nan 0 0 1 0 0", "NaN"),
    ] {
        let message = refusal(pick(&format!("\n{ray}"), ""));
        assert!(
            message.contains("standard input: line 2: ") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_pixel_picks_an_object_by_name() {
    let folder = Folder::new().with("a.toml", BALL);
    let hit = &folder.run("pick a.toml --pixel 50,50 --size 101x101 --w -0.6")[0];
    assert_eq!((&hit["hit"], &hit["name"]), (&json!("object"), &json!("la \"balle\" à moi")));
    assert_near(&hit["point"], [0.0, 0.0, 0.8, -0.6]);
    assert_eq!(folder.run("pick a.toml --pixel 0,0"), [json!({"hit": "miss"})]);
    assert!(
        refusal(folder.command("pick a.toml --pixel 1280,0").output().unwrap()).contains("outside")
    );
}

#[test]
fn simulate_prints_the_moving_bodies_at_each_interval() {
    let folder = Folder::new().with(
        "a.toml",
        "object = [
            { name = 'wall', shape.type = 'halfspace', position = [0, -99, 0] },
            { name = 'ball', shape = { type = 'hypersphere', radius = 1 }, mass = 1, velocity = [0, 0, 0, 2] },
            { name = 'fan', shape = { type = 'hypercube', size = [1, 1, 1, 1] }, position = [9, 0, 0], spin.xw = 90 },
        ]",
    );
    let states = folder.run("simulate a.toml --seconds 1 --every 0.1");
    let times: Vec<f64> = states.iter().map(|state| state["time"].as_f64().unwrap()).collect();
    assert_eq!(times, (0..=10).map(|tenths| f64::from(tenths) / 10.0).collect::<Vec<_>>());
    assert_eq!(folder.run("simulate a.toml --seconds 1"), states[10..]);

    let [ball, fan] = &states[10]["bodies"].as_array().unwrap()[..] else {
        panic!("{}", states[10])
    };
    assert_eq!(
        (&ball["name"], &ball["asleep"], &fan["name"]),
        (&json!("ball"), &json!(false), &json!("fan"))
    );
    assert_near(&ball["position"], [0.0, -4.915, 0.0, 2.0]);
    assert_near(&ball["velocity"], [0.0, -9.81, 0.0, 2.0]);
    assert_near(&fan["axes"][0], [0.0, 0.0, 0.0, 1.0]);
    assert_near(&fan["axes"][3], [-1.0, 0.0, 0.0, 0.0]);
    assert_eq!(
        fan["spin"],
        json!({"xy": 0.0, "xz": 0.0, "xw": 90.0, "yz": 0.0, "yw": 0.0, "zw": 0.0})
    );
}

#[test]
fn info_describes_models() {
    let voxels = [([-1, 0, 0], [255, 0, 0]), ([0, 0, 0], [255, 0, 0]), ([0, 2, -3], [0, 0, 16])];
    let vox = voxel::vox::write(&voxel::Grid::from_voxels(voxels).unwrap(), |color| color).unwrap();
    let folder = Folder::new()
        .with("château.VOX", vox)
        .with("a.off", include_str!("../support/simplex.off"));
    let colors = json!({"#ff0000": 2, "#000010": 1});
    assert_eq!(
        folder.run("info château.VOX"),
        [
            json!({"voxels": 3, "min": [-1, 0, -3], "max": [0, 2, 0], "visible_faces": 16, "colors": colors})
        ]
    );
    let info = &folder.run("info a.off")[0];
    assert_eq!([&info["vertices"], &info["cells"]], [5, 5]);
    assert!((info["hypervolume"].as_f64().unwrap() - 1.0 / 24.0).abs() < 1e-7);
}

#[test]
fn bad_input_gets_one_message_that_names_the_file() {
    let folder = Folder::new()
        .with("a.toml", "\ngravty = 1")
        .with("a.vox", "VOX ")
        .with("a.off", "OFF\n3 1 0");
    for (arguments, start) in [
        ("a.toml", "a.toml: line 2: unknown key \"gravty\""),
        ("simulate a.toml --seconds 1", "a.toml: line 2: "),
        ("pick a.vox", "a.vox: "),
        ("info a.off", "a.off: line 1: "),
        ("info a.toml", "a.toml: not a .vox or .off"),
        ("info gone.vox", "gone.vox: cannot be read"),
        ("galery", "galery: not a .toml, .vox or .off file, nor a built-in scene (gallery, "),
    ] {
        let message = refusal(folder.command(arguments).output().unwrap());
        assert!(
            message.starts_with(&format!("error: {start}")) && message.lines().count() == 1,
            "{message}"
        );
    }
}

#[test]
fn impossible_options_are_refused() {
    let folder = Folder::new();
    for arguments in [
        "render maze -o a.png --size 0x5",
        "render maze -o a.png --w nan",
        "render maze -o a.png --time -1",
        "simulate maze --seconds inf",
        "simulate maze --seconds 1 --every 0",
    ] {
        assert!(
            refusal(folder.command(arguments).output().unwrap()).contains("expected"),
            "{arguments}"
        );
    }
}

#[test]
fn the_help_names_every_built_in_scene() {
    let help = String::from_utf8(Folder::new().command("--help").output().unwrap().stdout).unwrap();
    assert!(demo::BUILT_IN.iter().all(|(name, _)| help.contains(name)), "{help}");
}

#[test]
fn rays_among_4d_voxels_have_eight_numbers() {
    let folder = Folder::new().with("a.toml", "[voxels]\ncells = [[1, 2, 3, 4]]");
    let pick = |rays: &str| {
        std::fs::write(folder.path("rays"), rays).unwrap();
        folder
            .command("pick a.toml")
            .stdin(File::open(folder.path("rays")).unwrap())
            .output()
            .unwrap()
    };
    let hit = json!({"hit": "face", "voxel": [1, 2, 3, 4], "normal": [0, 0, 0, -1], "t": 2.0});
    assert_eq!(
        results(&pick("1.5 2.5 3.5 0  0 0 0 2\n1.5 9 3.5 0 0 -1 0 0")),
        [hit, json!({"hit": "miss"})]
    );
    assert!(refusal(pick("0 0 0 1 1 1")).contains("eight numbers"));
    assert!(refusal(folder.command("export a.toml -o a.vox").output().unwrap()).contains("4D"));

    // A slice on a wall shows the higher voxel.
    let pixel = |w| folder.run(&format!("pick a.toml --pixel 640,360 --w {w}")).remove(0);
    assert_eq!([&pixel(4)["voxel"], &pixel(5)["hit"]], [&json!([1, 2, 3, 4]), &json!("miss")]);
}
