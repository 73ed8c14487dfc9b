//! Exported meshes, as readers that we did not write open them.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::fs;

use approx::assert_relative_eq;
use glam::Vec3;

use crate::support::{Folder, results};
use crate::{BALL, refusal};

const SCENE: &str = "
    camera = { position = [0, 0, 9], target = [0, 0, 0] }
    voxels = { size = 0.5, cells = [[20, 0, 0], [21, 0, 0]] }
    [[object]]
    name = 'floor'
    shape.type = 'halfspace'
    [[object]]
    name = 'la balle à moi'
    shape = { type = 'hypersphere', radius = 1 }
    position = [1, 2, 3, 0]
    color = '#ff8000'
    [[object]]
    name = 'hidden'
    shape = { type = 'hypersphere', radius = 1 }
    visible = false
    [[object]]
    name = 'pyramid'
    shape = { type = 'hull', points = [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.2]] }
    [[object]]
    name = 'ground'
    shape = { type = 'heightfield', counts = [2, 2, 2], spacing = 2, heights = [0, 1, 0, 1, 0, 1, 0, 1] }
    [[object]]
    name = 'L'
    shape = { type = 'product', xy = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]], zw = [[0, 0], [1, 0], [1, 1], [0, 1]] }";

/// What `SCENE` shows at w = 0.6. The ball's error is at most its area times 0.002, which is 0.75% of it.
const SHOWN: [(&str, f32); 5] = [
    ("la balle à moi", 4.0 / 3.0 * PI * 0.512),
    ("pyramid", 1.0 / 48.0),
    ("ground", 10.0),
    ("L", 3.0),
    ("voxels", 0.25),
];

/// Panics unless the triangles are closed.
fn volume(triangles: &[[[f32; 3]; 3]]) -> f32 {
    let mut edges = HashMap::new();
    for [a, b, c] in
        triangles.iter().map(|triangle| triangle.map(|corner| corner.map(f32::to_bits)))
    {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    assert!(edges.values().all(|&sum| sum == 0));
    let cone = |triangle: &[[f32; 3]; 3]| {
        let [a, b, c] = triangle.map(|corner| Vec3::from(corner).as_dvec3());
        a.cross(b).dot(c) / 6.0
    };
    triangles.iter().map(cone).sum::<f64>() as f32
}

fn indexed(positions: &[[f32; 3]], indices: &[u32]) -> f32 {
    let triangles = indices
        .as_chunks()
        .0
        .iter()
        .map(|triangle| triangle.map(|vertex| positions[vertex as usize]));
    volume(&triangles.collect::<Vec<_>>())
}

fn assert_shown(models: &[(String, f32)]) {
    assert_eq!(models.len(), SHOWN.len());
    for ((name, volume), expected) in models.iter().zip(SHOWN) {
        assert_eq!(name, expected.0);
        assert_relative_eq!(
            *volume,
            expected.1,
            max_relative = if name.contains("balle") { 0.0075 } else { 1e-5 }
        );
    }
}

fn export(scene: &str, arguments: &str, file: &str) -> (Vec<u8>, String) {
    let folder = Folder::new().with("a.toml", scene);
    let output = folder.command(&format!("export a.toml {arguments} -o {file}")).output().unwrap();
    assert_eq!(results(&output)[0]["file"], file);
    (fs::read(folder.path(file)).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn read_obj(bytes: &[u8]) -> Vec<tobj::Model> {
    tobj::load_obj_buf(&mut &*bytes, &tobj::LoadOptions::default(), |_| unreachable!()).unwrap().0
}

#[test]
fn an_obj_has_each_object_that_the_slice_shows_in_its_place_and_color() {
    let (bytes, notice) = export(SCENE, "--w 0.6", "a.obj");
    assert!(notice.contains("\"floor\" is endless"), "{notice}");
    let models = read_obj(&bytes);
    let weigh = |model: &tobj::Model| {
        (model.name.clone(), indexed(model.mesh.positions.as_chunks().0, &model.mesh.indices))
    };
    assert_shown(&models.iter().map(weigh).collect::<Vec<_>>());
    assert_eq!(models[0].mesh.vertex_color[..3], [1.0, 0.502, 0.0]);
    for &position in models[0].mesh.positions.as_chunks::<3>().0 {
        assert_relative_eq!(
            Vec3::from(position).distance(Vec3::new(1.0, 2.0, 3.0)),
            0.8,
            epsilon = 1e-5
        );
    }
}

#[test]
fn an_stl_has_the_volume_of_them_all() {
    let mesh =
        nom_stl::parse_stl(&mut std::io::Cursor::new(export(SCENE, "--w 0.6", "a.STL").0)).unwrap();
    let triangles: Vec<_> = mesh.triangles().iter().map(nom_stl::Triangle::vertices).collect();
    assert_relative_eq!(
        volume(&triangles),
        SHOWN.iter().map(|shown| shown.1).sum(),
        epsilon = 0.0075 * SHOWN[0].1
    );
}

#[test]
fn a_glb_is_valid_and_has_names_and_colors() {
    let file = gltf::Gltf::from_slice(&export(SCENE, "--w 0.6", "a.glb").0).unwrap();
    let weigh = |node: gltf::Node| {
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
        assert!(reader.read_normals().unwrap().all(|normal| Vec3::from(normal).is_normalized()));
        (
            node.name().unwrap().to_owned(),
            indexed(&reader.read_positions().unwrap().collect::<Vec<_>>(), &indices),
        )
    };
    assert_shown(&file.default_scene().unwrap().nodes().map(weigh).collect::<Vec<_>>());
    let color = file.materials().next().unwrap().pbr_metallic_roughness().base_color_factor();
    assert_relative_eq!(color[..], [1.0, 0.215_86, 0.0, 1.0], epsilon = 1e-5);

    let (empty, notice) = export(BALL, "--w 5", "a.glb");
    assert!(
        gltf::Gltf::from_slice(&empty).unwrap().meshes().next().is_none()
            && notice.contains("nothing")
    );
}

#[test]
fn a_turned_slice_stretches_a_3d_object() {
    let scene = "camera = { position = [0, 0, 9], target = [0, 0, 0], slice = [['xw', 120]] }
        object = [{ name = \"two\\nlines\", shape = { type = 'cube', size = [1, 1, 1] }, position = [0.5, 0.5, 0.5] }]";
    let models = read_obj(&export(scene, "", "a.obj").0);
    assert_eq!(models.iter().map(|model| &*model.name).collect::<Vec<_>>(), ["two_lines"]);
    for model in models {
        assert_relative_eq!(
            indexed(model.mesh.positions.as_chunks().0, &model.mesh.indices),
            2.0,
            epsilon = 1e-5
        );
    }
}

#[test]
fn the_tolerance_sets_the_number_of_triangles() {
    let [coarse, fine] = ["0.04", "0.0025"]
        .map(|error| export(BALL, &format!("--tolerance {error}"), "a.stl").0.len());
    assert!((4 * coarse..64 * coarse).contains(&fine), "{coarse}, {fine}");
    let folder = Folder::new().with("a.toml", BALL);
    for (tolerance, cause) in [("0", "above 0"), ("1e-8", "give a larger one")] {
        let message = refusal(
            folder
                .command(&format!("export a.toml --tolerance {tolerance} -o a.obj"))
                .output()
                .unwrap(),
        );
        assert!(message.contains(cause) && !folder.path("a.obj").exists(), "{message}");
    }
}

#[test]
fn a_4off_that_is_not_convex_is_described_shown_and_saved() {
    let off = [b"# c\xf4t\xe9\n", include_str!("../support/dented.off").as_bytes()].concat();
    let folder = Folder::new().with("a.off", off);
    let info = &folder.run("info a.off")[0];
    assert_eq!((&info["vertices"], &info["cells"]), (&6.into(), &8.into()));
    assert_relative_eq!(info["hypervolume"].as_f64().unwrap(), 1.0 / 48.0, epsilon = 1e-7);
    folder.run("export a.off -o a.toml");
    let [first, saved] =
        ["a.off", "a.toml"].map(|scene| folder.render(&format!("{scene} --cpu --size 48x27")));
    assert!(first.difference(&saved, 8) < 0.002);
}

#[test]
fn the_cut_through_4d_voxels_is_closed_and_stretched_by_the_turn() {
    let cells =
        "[0, 0, 0, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, -1], [-1, 0, 0, -1], [0, 1, 0, -1]";
    for (degrees, expected) in [(0, 3.0), (30, 2.0 * 3_f32.sqrt())] {
        let camera =
            format!("position = [0, 0, 9, 0], target = [0, 0, 0], slice = [['xw', {degrees}]]");
        let scene = format!("camera = {{ {camera} }}\n[voxels]\nsize = 0.5\ncells = [{cells}]");
        let mesh = read_obj(&export(&scene, "", "a.obj").0).remove(0).mesh;
        let volume = indexed(mesh.positions.as_chunks().0, &mesh.indices);
        // The slice is moved by 1/1024 of a voxel.
        assert!((8.0 * volume - expected).abs() < 2e-3, "{volume} at {degrees}°");
    }
}
