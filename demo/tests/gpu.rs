//! `demo render` on an adapter, against reference images and against the CPU.

mod support;
#[path = "support/trials.rs"]
mod trials;

use std::fs;
use std::path::Path;

use support::{Folder, Image};

fn main() {
    let tests = trials::named![
        scenes_match_their_reference_images,
        the_cpu_draws_what_the_gpu_draws,
        a_surface_that_nothing_shades_is_lit_alike,
        a_turned_model_of_voxels_is_drawn_alike_in_its_own_colors,
        turned_slices_of_voxels_are_drawn_alike_even_through_their_corners,
        the_glass_of_a_model_is_seen_through_alike,
        a_model_keeps_its_colors_when_it_is_cut_joined_or_modified,
        the_floor_keeps_its_pattern_after_a_quarter_turn,
        the_cpu_takes_over_what_the_gpu_refuses,
        a_picture_of_several_tiles_is_whole,
    ];
    trials::run(trials::missing_adapter(), tests)
}

const SCENES: [&str; 3] = ["gallery", "maze", "marbles"];

fn scenes_match_their_reference_images() {
    for name in SCENES {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/references/{name}.png"));
        let arguments = format!("{name} --size 192x108");
        let remedy =
            format!("if this is intended, run `demo render {arguments} -o {}`", path.display());
        let reference = fs::read(&path).unwrap_or_else(|error| panic!("{error}; {remedy}"));
        let difference =
            Folder::new().render(&arguments).difference(&Image::frames(&reference)[0], 12);
        assert!(difference < 0.01, "{:.1}% of {name} has changed; {remedy}", 100.0 * difference);
    }
}

/// Half a level each for the GPU's canvas, its overlay, its average of four samples, and the CPU's one rounding.
const ROUNDING: u8 = 2;

fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|i| a[i].abs_diff(b[i])).max().unwrap()
}

/// The pixels of pictures of `size` that have no edge within `reach` pixels in any of them.
fn smooth_pixels(images: &[&Image], size: [usize; 2], reach: usize) -> Vec<[usize; 2]> {
    let area =
        |[width, height]: [usize; 2]| (0..width * height).map(move |n| [n % width, n / width]);
    let is_smooth = |image: &Image, [x, y]: [usize; 2]| {
        area([2 * reach; 2]).all(|[i, j]| {
            let step_to =
                |[u, v]: [usize; 2]| gap(image.at([x + i, y + j]), image.at([x + u, y + v]));
            step_to([i + 1, j]).max(step_to([i, j + 1])) <= ROUNDING
        })
    };
    let corners = area(size.map(|side| side - 2 * reach));
    let smooth = corners.filter(|&corner| images.iter().all(|image| is_smooth(image, corner)));
    smooth.map(|corner| corner.map(|c| c + reach)).collect()
}

fn the_cpu_draws_what_the_gpu_draws() {
    /// A shadow's soft border is at most 0.009 of the shadow map's width, which is about that of the picture.
    const SOFTNESS: usize = 3;
    let folder = Folder::new();
    for name in SCENES {
        let [[gpu, cpu], normals] = ["lit", "normals"].map(|shading| {
            let arguments = format!("{name} --size 320x180 --w 0.1 --shading {shading}");
            ["", "--cpu"].map(|flag| folder.render(&format!("{arguments} {flag}")))
        });
        let difference = normals[0].difference(&normals[1], 3);
        assert!(difference < 0.005, "{:.2}% of the normals of {name} differ", 100.0 * difference);

        // Besides softening edges, the GPU only takes light away: in hollows, and at the borders of voxels.
        let smooth = smooth_pixels(&[&cpu], [320, 180], SOFTNESS);
        let mut alike = 0;
        for &pixel in &smooth {
            let [gpu, cpu] = [gpu.at(pixel), cpu.at(pixel)];
            let is_brighter = (0..3).any(|i| gpu[i].saturating_sub(cpu[i]) > ROUNDING);
            assert!(!is_brighter, "{gpu:?} and {cpu:?} at {pixel:?} of {name}");
            alike += usize::from(gap(gpu, cpu) <= ROUNDING);
        }
        assert!(2 * alike > smooth.len(), "{alike} of {} pixels of {name} agree", smooth.len());
        // A shadow or a ghost that only the GPU drew would take more.
        let misplaced = gpu.difference(&cpu, 32);
        assert!(misplaced < 0.02, "{:.2}% of {name} is out of place", 100.0 * misplaced);
    }
}

/// Draws `a.toml` both ways, and holds every pixel that is not near an edge to rounding. Returns the CPU's picture.
///
/// The scene must be convex, so that there is neither a shadow to soften nor a hollow to darken.
#[track_caller]
fn assert_lit_alike(folder: &Folder) -> Image {
    const SIDE: usize = 256;
    let [gpu, cpu] =
        ["", "--cpu"].map(|flag| folder.render(&format!("a.toml --size {SIDE}x{SIDE} {flag}")));
    // The two smooth edges in their own ways. Only the GPU draws the borders of voxels, so its edges count too.
    let smooth = smooth_pixels(&[&cpu, &gpu], [SIDE; 2], 2);
    let mut in_the_middle = 0;
    for pixel in smooth {
        let [gpu, cpu] = [gpu.at(pixel), cpu.at(pixel)];
        assert!(gap(gpu, cpu) <= ROUNDING, "{gpu:?} and {cpu:?} at {pixel:?}");
        in_the_middle += usize::from(pixel.iter().all(|c| c.abs_diff(SIDE / 2) < SIDE / 8));
    }
    assert!(in_the_middle > 400, "the middle of the picture is all edges");
    cpu
}

fn a_surface_that_nothing_shades_is_lit_alike() {
    let ball = "shape = { type = 'hypersphere', radius = 1.5 }";
    let cube =
        "shape = { type = 'hypercube', size = [2, 2, 2, 2] }, rotation = [['xw', 30], ['yz', 20]]";
    let objects = [
        format!("{ball}, color = '#d9534f'"),
        format!("{ball}, color = '#fff'"),
        format!("{ball}, position = [0, 0, 0, 2]"),
        format!("{ball}, position = [0, 0, 0, -2]"),
        format!("{cube}, tint_cells = true"),
        "shape.type = 'halfspace'".to_owned(),
    ];
    // They look down, as toward the horizon the floor's pattern fades by the size of the pixels that are drawn.
    for camera in ["position = [1, 3, 1.5, 0.3]", "position = [-1, 3, -1], slice = [['xw', 25]]"] {
        for object in &objects {
            println!("{object} from {camera}");
            let scene =
                format!("camera = {{ {camera}, target = [0, 0, 0] }}\nobject = [{{ {object} }}]");
            assert_lit_alike(&Folder::new().with("a.toml", scene));
        }
    }
}

fn a_turned_model_of_voxels_is_drawn_alike_in_its_own_colors() {
    let cells = voxel::Bounds::new([3, 4, 5], [8, 6, 8]);
    let halves = |[x, _, _]: [i32; 3]| Some(if x < 6 { [255, 0, 0] } else { [0, 0, 255] });
    let model = voxel::vox::write(&voxel::Grid::from_fn(cells, halves).unwrap(), |color| color);
    let scene = "camera = { position = [1, 0, 4], target = [1, 0, 0] }
        [[object]]
        shape = { type = 'voxels', file = 'a.vox', size = 0.3 }
        position = [1, 0, 0]
        rotation = [['xy', 90]]";
    let folder = Folder::new().with("a.toml", scene).with("a.vox", model.unwrap());
    let image = assert_lit_alike(&folder);
    let (above, below) = (image.at([128, 112]), image.at([128, 144]));
    assert!(above[2] > 2 * above[0].min(127) && below[0] > 2 * below[2].min(127));
}

fn the_floor_keeps_its_pattern_after_a_quarter_turn() {
    let scene = "camera = { position = [0, 4, 0], target = [0, 0, 0], slice = [['xw', 90]] }
        object = [{ shape.type = 'halfspace' }]";
    let image = Folder::new().with("a.toml", scene).render("a.toml --size 64x64");
    let [before, after] = [25, 39].map(|y| image.at([32, y])[1]);
    assert!(before.abs_diff(after) > 6, "{before} and {after}");
}

fn the_cpu_takes_over_what_the_gpu_refuses() {
    let parts = "{ shape = { type = 'hypersphere', radius = 1 } },".repeat(1200);
    let scene =
        format!("[[object]]\nshape = {{ type = 'union', blend = 0.01, parts = [{parts}] }}");
    let folder = Folder::new().with("a.toml", scene);
    assert!(folder.render("a.toml --size 8x8") == folder.render("a.toml --size 8x8 --cpu"));
    let steps = folder.command("render a.toml --shading steps -o b.png").output().unwrap();
    let message = String::from_utf8(steps.stderr).unwrap();
    assert!(
        message.contains("\"object 1\" is too complex") && !folder.path("b.png").exists(),
        "{message}"
    );
}

fn a_picture_of_several_tiles_is_whole() {
    let (folder, arguments) = (Folder::new(), "tesseract --size 4100x60 --shading normals");
    let difference =
        folder.render(arguments).difference(&folder.render(&format!("{arguments} --cpu")), 3);
    assert!(difference < 0.001, "{:.2}% differs", 100.0 * difference);
}

fn turned_slices_of_voxels_are_drawn_alike_even_through_their_corners() {
    let turns = ["", "['xw', 45]", "['xw', 90]", "['xw', 20], ['zw', -50], ['yw', 10]"];
    for voxels in
        ["hills = { seed = 2, size = [24, 10, 24, 24] }", "maze = { seed = 2, size = [25, 25] }"]
    {
        for turn in turns {
            let camera =
                format!("position = [22, 25, 30, 12], target = [12, 4, 12], slice = [{turn}]");
            let folder = Folder::new()
                .with("a.toml", format!("camera = {{ {camera} }}\n[voxels]\n{voxels}"));
            let [gpu, cpu] = ["", "--cpu"].map(|flag| {
                folder.render(&format!("a.toml --size 160x120 --shading normals {flag}"))
            });
            let difference = gpu.difference(&cpu, 3);
            assert!(
                gpu.at([80, 60]) != [0; 3] && difference < 0.01,
                "{difference} of {voxels} at {turn}"
            );
        }
    }
}

fn the_glass_of_a_model_is_seen_through_alike() {
    let cells = voxel::Bounds::new([0; 3], [3, 3, 1]);
    let halves =
        |[_, _, z]: [i32; 3]| Some(if z == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 120] });
    let model = voxel::vox::Document::from_grid(
        &voxel::Grid::from_fn(cells, halves).unwrap(),
        [0; 3],
        |color| color,
    );
    let scene = "camera = { position = [0, 0, 6], target = [0, 0, 0] }
        [[object]]
        shape = { type = 'voxels', file = 'a.vox' }
        rotation = [['xz', 20]]";
    let folder =
        Folder::new().with("a.vox", model.unwrap().to_bytes().unwrap()).with("a.toml", scene);
    let [red, _, blue] = assert_lit_alike(&folder).at([118, 106]);
    assert!(red > 60 && blue > 60, "{red}, {blue}");
}

fn a_model_keeps_its_colors_when_it_is_cut_joined_or_modified() {
    let cells = voxel::Bounds::new([0; 3], [5, 3, 1]);
    let halves = |[x, _, _]: [i32; 3]| Some(if x < 3 { [255, 0, 0] } else { [0, 0, 255] });
    let file =
        voxel::vox::write(&voxel::Grid::from_fn(cells, halves).unwrap(), |color| color).unwrap();
    let model = "type = 'voxels', file = 'a.vox', size = 0.5";
    let ball = "{ shape = { type = 'sphere', radius = 0.4 }, position = [0, 0, 0.5] }";
    let shapes = [
        (format!("{model}, extrude = 1, round = 0.1"), false),
        (format!("type = 'subtract', parts = [{{ shape = {{ {model} }} }}, {ball}]"), false),
        (
            format!(
                "type = 'intersect', parts = [{{ shape = {{ type = 'sphere', radius = 1.3 }} }}, {{ shape = {{ {model} }} }}]"
            ),
            false,
        ),
        (
            format!("type = 'union', scale = 1.1, parts = [{ball}, {{ shape = {{ {model} }} }}]"),
            true,
        ),
    ];
    for (shape, has_ball) in shapes {
        let scene = format!(
            "camera = {{ position = [0, 0, 4], target = [0, 0, 0] }}\n[[object]]\nshape = {{ {shape} }}\ncolor = '#0f0'"
        );
        let folder = Folder::new().with("a.vox", &file).with("a.toml", scene);
        for flag in ["", "--cpu"] {
            let image = folder.render(&format!("a.toml --size 96x96 {flag}"));
            let hue = |x| (0..3).max_by_key(|&i| image.at([x, 48])[i]).unwrap();
            assert_eq!((hue(28), hue(68), hue(45) == 1), (0, 2, has_ball), "{shape} {flag}");
        }
    }
}
