//! Whole pictures against the files in `images/`. To accept a change, copy the file that the failure names.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use render_wgpu::{Frame, LooseVoxel, Object, Surface, VoxelMesh, Voxels};
use sdf4::{Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, Pose, Regular, Shape};
use voxel::{Bounds, Face, Grid};

use crate::rig::{Rig, looking};
use crate::{Outcome, scenes};

crate::tests![objects_look_as_before, voxels_look_as_before];

const SIZE: [u32; 2] = [320, 180];

/// Adapters round differently, and may put a pixel on the other side of an edge.
const TOLERANCE: u8 = 10;
const MAX_SHARE_CHANGED: f32 = 0.003;

fn assert_looks_like(rig: &mut Rig, name: &str, frame: &Frame) -> Outcome {
    let rgba = rig.renderer.read_pixels(frame, SIZE)?;
    let actual: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut encoder = png::Encoder::new(File::create(&drawn)?, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&actual)?;

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gpu/images").join(name);
    let failure =
        |cause: String| format!("{}: {cause}; this run drew {}", path.display(), drawn.display());
    let file = File::open(&path).map_err(|error| failure(error.to_string()))?;
    let mut expected = vec![0; actual.len()];
    png::Decoder::new(BufReader::new(file)).read_info()?.next_frame(&mut expected)?;
    let changed = actual.iter().zip(expected).filter(|(a, b)| a.abs_diff(*b) > TOLERANCE).count();
    let share = changed as f32 / actual.len() as f32;
    if share > MAX_SHARE_CHANGED {
        return Err(failure(format!("{:.1}% of its values differ", 100.0 * share)).into());
    }
    Ok(())
}

fn objects_look_as_before(rig: &mut Rig) -> Outcome {
    let (floor, ball) = (Shape::from(HalfSpace::FLOOR), Shape::from(Hypersphere::new(0.6)?));
    let cube = Shape::from(Hypercube::new([1.3; 4])?);
    let cage = Hypercube::new([1.2; 4])?.subtract(Hypersphere::new(0.76)?).blend(0.05)?.build()?;
    let (polytope, tiger) = (scenes::polytope(Regular::Cell120, 0.9), &scenes::primitives()?[14]);
    let at = |shape, color, position: [f32; 4]| Object {
        color,
        ..Object::new(shape, Pose::from_position(position))
    };
    let tumbled =
        |shape, position: [f32; 4]| Object::new(shape, Pose::new(position, scenes::tumble()));
    let objects = [
        Object::new(&floor, Pose::IDENTITY),
        Object { surface: Surface::Cells, edges: true, ..tumbled(&cube, [0.0, 1.35, 0.0, 0.1]) },
        Object { surface: Surface::Cells, ..tumbled(&polytope, [2.4, 0.85, -0.3, 0.2]) },
        Object { color: [60, 175, 160], ..tumbled(tiger, [-2.0, 1.1, -2.2, 0.0]) },
        at(&cage, [240, 180, 60], [-2.3, 0.6, 0.8, 0.0]),
        at(&ball, [217, 83, 79], [-0.6, 0.6, 2.0, 0.0]),
        at(&ball, [0; 3], [1.3, 0.6, 2.0, -1.5]),
        at(&cube, [0; 3], [2.0, 0.65, -3.0, 2.0]),
    ];
    let camera = looking([0.8, 2.6, 5.6], [0.0, 0.8, 0.0]);
    assert_looks_like(rig, "objects.png", &Frame { objects: &objects, ..Frame::new(camera) })
}

fn voxels_look_as_before(rig: &mut Rig) -> Outcome {
    let island = |[x, y, z]: [i32; 3]| {
        let height = 2.0 + 1.6 * (0.35 * x as f32).sin() + 1.6 * (0.3 * z as f32 + 2.5).cos();
        let is_gate = (-8..-1).contains(&x) && z == -3 && (y >= 8 || x == -8 || x == -2);
        match y as f32 - height {
            ..-1.0 => Some([150_u8, 111, 74, 255]),
            ..=0.0 => Some([112, 172, 78, 255]),
            _ if is_gate => Some([205, 200, 190, 255]),
            _ => (y <= 1).then_some([70, 150, 230, 120]),
        }
    };
    let mut mesh = VoxelMesh::new(&rig.renderer);
    mesh.update(
        &Grid::from_fn(Bounds::new([-10, -2, -10], [9, 9, 9]), island)?,
        |[r, g, b, _], _| [r, g, b],
    )?;
    let model = Mat4::from_scale(Vec3::splat(0.25)).to_cols_array_2d();
    let voxels =
        [Voxels { model, highlight: Some(([-4, 9, -3], Face::Front)), ..Voxels::new(&mesh) }];
    let flying = Mat4::from_scale_rotation_translation(
        Vec3::splat(0.3),
        Quat::from_rotation_x(0.7),
        Vec3::new(0.0, 2.0, 1.0),
    );
    let loose_voxels =
        [LooseVoxel { model: flying.to_cols_array_2d(), colors: [[230, 120, 60]; 6] }];
    let (floor, ball) = (Shape::from(HalfSpace::FLOOR), Shape::from(Hypersphere::new(0.45)?));
    let objects = [
        Object::new(&floor, Pose::from_position([0.0, -0.5, 0.0, 0.0])),
        Object {
            color: [217, 83, 79],
            ..Object::new(&ball, Pose::from_position([1.3, 1.6, 1.0, 0.0]))
        },
    ];
    let camera = looking([3.6, 4.2, 5.6], [0.0, 0.3, 0.0]);
    let frame = Frame {
        objects: &objects,
        voxels: &voxels,
        loose_voxels: &loose_voxels,
        ..Frame::new(camera)
    };
    assert_looks_like(rig, "voxels.png", &frame)
}
