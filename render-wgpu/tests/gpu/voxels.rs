//! Pictures of voxels against the picker's rays.

use glam::{Mat4, Vec3};
use picking::Layout;
use render_wgpu::{Frame, Light, LooseVoxel, VoxelMesh, Voxels};
use sdf4::{Camera, Orbit, Plane, Projection, Rotor, Vec4};
use voxel::{Bounds, Face, Grid, Tint};

use crate::Outcome;
use crate::rig::{Rig, brightness, difference, looking, normal_color, ray};

crate::tests![
    faces_match_the_pickers_rays,
    faces_match_after_edits_and_moves_of_the_view_box,
    faces_left_out_by_direction_change_no_pixel,
    merged_faces_have_no_cracks,
    the_highlight_is_on_the_picked_face_alone,
    a_grid_and_any_number_of_loose_voxels_take_one_call_each,
    a_voxel_shows_its_color_times_its_tint,
    corners_are_darker_than_open_faces,
    glass_shows_what_is_behind_it,
    a_turned_slice_cuts_voxels_as_prisms,
    a_selected_grid_is_ringed,
];

const SIDE: f32 = 0.1875;

/// Hills with holes in them, across the corner where eight chunks meet.
fn hills() -> Grid<u8> {
    let solid = |[x, y, z]: [i32; 3]| {
        let height = 2.5 * (0.5 * x as f32).sin() + 2.0 * (0.4 * z as f32).cos();
        (y as f32 <= height && (7 * x + 13 * y + 5 * z).rem_euclid(23) != 0)
            .then_some((x / 5).rem_euclid(3) as u8)
    };
    Grid::from_fn(Bounds::new([-9, -5, -9], [8, 5, 8]), solid).unwrap()
}

fn mesh_of(rig: &Rig, grid: &Grid<u8>) -> Result<VoxelMesh, render_wgpu::RenderError> {
    let mut mesh = VoxelMesh::new(&rig.renderer);
    mesh.update(grid, |_, _| [120, 160, 90])?;
    Ok(mesh)
}

fn placed(mesh: &VoxelMesh, model: Mat4) -> [Voxels<'_>; 1] {
    [Voxels { model: model.to_cols_array_2d(), ..Voxels::new(mesh) }]
}

fn pick(grid: &Grid<u8>, model: Mat4, ray: sdf4::Ray) -> Option<([i32; 3], Face)> {
    let to_grid = model.inverse();
    let origin = to_grid.transform_point3(ray.origin().truncate().into());
    let direction = to_grid.transform_vector3(ray.direction().truncate().into());
    let hit = Layout::UNIT.cast(picking::Ray::new(origin, direction).unwrap(), grid)?;
    Some((hit.cell, hit.face()?.into()))
}

fn assert_matches(
    rig: &mut Rig,
    grid: &Grid<u8>,
    mesh: &VoxelMesh,
    model: Mat4,
    camera: Camera,
) -> Outcome {
    let picture = rig.normals(&Frame { voxels: &placed(mesh, model), ..Frame::new(camera) })?;
    assert!(picture.covered() > 500);
    let normal = |face: Face| {
        model.transform_vector3(face.normal().map(|n| n as f32).into()).normalize().into()
    };
    let shade = |ray| pick(grid, model, ray).map_or([0; 3], |(_, face)| normal_color(normal(face)));
    picture.assert_matches(&format!("{model} from {camera:?}"), &camera, 0.25, shade);
    Ok(())
}

fn cameras() -> [Camera; 4] {
    let isometric = looking([3.0, 3.0 * 2f32.sqrt(), 3.0], [0.0; 3]);
    let parallel = Camera::new(
        looking([3.0, 4.0, 3.0], [0.0; 3]).pose,
        Projection::Orthographic { height: 4.1 },
    );
    [
        isometric,
        parallel.unwrap(),
        looking([-2.0, -3.0, -3.5], [0.0; 3]),
        looking([0.1, 1.1, 0.3], [-1.0, 0.0, -1.0]),
    ]
}

fn faces_match_the_pickers_rays(rig: &mut Rig) -> Outcome {
    let (grid, scale) = (hills(), Mat4::from_scale(Vec3::splat(SIDE)));
    let mesh = mesh_of(rig, &grid)?;
    let turned =
        Mat4::from_translation(Vec3::new(0.2, -0.1, 0.0)) * Mat4::from_rotation_y(0.6) * scale;
    let mirrored = turned * Mat4::from_scale(Vec3::new(-1.0, 0.7, 1.2));
    for mut camera in cameras() {
        camera.pose.position.w = 3.0;
        for model in [scale, turned, mirrored] {
            assert_matches(rig, &grid, &mesh, model, camera)?;
        }
    }
    Ok(())
}

fn faces_match_after_edits_and_moves_of_the_view_box(rig: &mut Rig) -> Outcome {
    let (mut grid, model, camera) = (hills(), Mat4::from_scale(Vec3::splat(SIDE)), cameras()[0]);
    let mut mesh = mesh_of(rig, &grid)?;
    assert_eq!(mesh.update(&grid, |_, _| [0; 3])?, 0);
    grid.insert([4, 8, 4], 1)?;
    assert_eq!(mesh.update(&grid, |_, _| [0; 3])?, 1);
    grid.fill(Bounds::new([-2, -3, -2], [3, 5, 8]), None)?;
    for view in [
        None,
        Some(Bounds::new([-9, -5, -9], [3, 5, 3])),
        Some(Bounds::new([-3, -5, -3], [8, 0, 8])),
    ] {
        grid.set_view(view);
        mesh.update(&grid, |_, _| [0; 3])?;
        assert_matches(rig, &grid, &mesh, model, camera)?;
    }
    Ok(())
}

fn faces_left_out_by_direction_change_no_pixel(rig: &mut Rig) -> Outcome {
    // No two voxels touch, so each has six quads, as it does when it is loose.
    let apart = |cell: [i32; 3]| {
        (cell.iter().all(|c| c % 2 == 0) && cell.iter().sum::<i32>() % 3 != 0).then_some(1)
    };
    let grid = Grid::from_fn(Bounds::new([-8, -2, -8], [8, 2, 8]), apart)?;
    let mesh = mesh_of(rig, &grid)?;
    // The two ways round their corners differently, which may move a pixel or two on an edge.
    for sway in [-0.6, 0.0, 0.6] {
        let model = Mat4::from_rotation_y(sway) * Mat4::from_scale(Vec3::splat(SIDE));
        let loose = |(cell, _): ([i32; 3], u8)| LooseVoxel {
            model: (model * Mat4::from_translation(cell.map(|c| c as f32 + 0.5).into()))
                .to_cols_array_2d(),
            colors: [[0; 3]; 6],
        };
        let loose: Vec<_> = grid.iter().map(loose).collect();
        for camera in &cameras()[..2] {
            let voxels = placed(&mesh, model);
            let culled = Frame { voxels: &voxels, ..Frame::new(*camera) };
            let all_six = rig.normals(&Frame { loose_voxels: &loose, ..Frame::new(*camera) })?;
            assert!(all_six.covered() > 1000);
            assert!(rig.normals(&culled)?.changes(&all_six, 1) <= 2);
            let quads = rig.stats(&culled)?.quads;
            let is_parallel = matches!(camera.projection(), Projection::Orthographic { .. });
            assert!(
                if is_parallel { quads == 3 * loose.len() } else { quads < 5 * loose.len() },
                "{quads} quads"
            );
        }
    }
    Ok(())
}

fn merged_faces_have_no_cracks(rig: &mut Rig) -> Outcome {
    // One flat top that fills the view, in patches whose corners lie on each other's sides.
    let patch =
        |[x, _, z]: [i32; 3]| Some(((x * x / 7 + z * z / 11 + x * z / 13).rem_euclid(3)) as u8);
    let mesh = mesh_of(rig, &Grid::from_fn(Bounds::new([-80, -1, -80], [80, -1, 80]), patch)?)?;
    for turn in 0..24 {
        // Every other view is at a slant of 6°, with a narrow lens.
        let (away, height, fov) =
            if turn % 2 == 0 { (9.0, 30.0, 0.9) } else { (150.0, 15.0, 0.04) };
        let pose =
            looking([away * (turn as f32).sin(), height, away * (turn as f32).cos()], [0.0; 3])
                .pose;
        let camera = Camera::new(pose, Projection::Perspective { fov })?;
        let picture = rig.normals(&Frame {
            voxels: &[Voxels::new(&mesh)],
            range: 1000.0,
            ..Frame::new(camera)
        })?;
        assert!(
            picture.0.iter().all(|&pixel| difference(pixel, normal_color([0.0, 1.0, 0.0])) <= 1)
        );
    }
    Ok(())
}

fn the_highlight_is_on_the_picked_face_alone(rig: &mut Rig) -> Outcome {
    let (grid, model) = (hills(), Mat4::from_scale(Vec3::splat(SIDE)));
    let (mesh, camera) = (mesh_of(rig, &grid)?, looking([1.0, 1.7, 1.2], [0.0; 3]));
    let frame = Frame { antialias: false, ..Frame::new(camera) };
    let [voxels] = placed(&mesh, model);
    let plain = rig.draw(&Frame { voxels: &[voxels], ..frame })?;
    for cursor in [4000, 6200, 7010, 9050] {
        let highlight = pick(&grid, model, ray(&camera, cursor, [0.0; 2]));
        assert!(highlight.is_some());
        let mut changed =
            rig.draw(&Frame { voxels: &[Voxels { highlight, ..voxels }], ..frame })?;
        for (pixel, &before) in changed.0.iter_mut().zip(&plain.0) {
            *pixel = [255 * u8::from(*pixel != before); 3];
        }
        assert!(changed.covered() > 0);
        changed.assert_matches("highlight", &camera, 0.25, |ray| {
            [255 * u8::from(pick(&grid, model, ray) == highlight); 3]
        });
    }
    Ok(())
}

fn a_grid_and_any_number_of_loose_voxels_take_one_call_each(rig: &mut Rig) -> Outcome {
    let mesh = mesh_of(rig, &hills())?;
    let [voxels] = placed(&mesh, Mat4::from_scale(Vec3::splat(SIDE)));
    let loose = [LooseVoxel { model: voxels.model, colors: [[9; 3]; 6] }; 500];
    let light = Light { shadows: false, ..Light::default() };
    let frame =
        Frame { voxels: &[voxels], loose_voxels: &loose, light, ..Frame::new(cameras()[0]) };
    assert_eq!(rig.stats(&frame)?.draw_calls, 2);
    let hidden =
        Frame { voxels: &[Voxels { visible: false, ..voxels }], loose_voxels: &[], ..frame };
    assert_eq!((rig.stats(&hidden)?.draw_calls, rig.normals(&hidden)?.covered()), (0, 0));
    Ok(())
}

/// With no sun, in which a face that looks up shows its own color.
fn overcast(camera: Camera) -> Frame<'static> {
    Frame {
        light: Light { sun_color: [0; 3], ambient: [255; 3], ..Light::default() },
        ..Frame::new(camera)
    }
}

fn a_voxel_shows_its_color_times_its_tint(rig: &mut Rig) -> Outcome {
    let mesh = mesh_of(rig, &Grid::from_voxels([([0, 0, 0], 1)])?)?;
    let camera = looking([0.5, 3.0, 0.6], [0.5, 1.0, 0.5]);
    for (tint, expected) in [
        (None, [120, 160, 90]),
        (Some(Tint { lowest: 0, highest: 0 }), [120, 160, 90]),
        (Some(Tint { lowest: 0, highest: 4 }), [87, 116, 65]),
        (Some(Tint { lowest: -3, highest: 1 }), [133, 177, 100]),
    ] {
        let picture = rig.draw(&Frame {
            voxels: &[Voxels { tint, ..Voxels::new(&mesh) }],
            ..overcast(camera)
        })?;
        let top = picture.at(&camera, [0.5, 1.0, 0.5, 0.0]);
        assert!(difference(top, expected) <= 1, "{top:?} with {tint:?}");
    }
    Ok(())
}

fn corners_are_darker_than_open_faces(rig: &mut Rig) -> Outcome {
    let room = |[x, y, z]: [i32; 3]| (y < 0 || x < 0 || z < 0).then_some(1);
    let mesh = mesh_of(rig, &Grid::from_fn(Bounds::new([-1; 3], [6, 2, 6]), room)?)?;
    let camera = looking([5.0, 6.0, 5.0], [1.5, 0.0, 1.5]);
    let picture = rig.draw(&Frame { voxels: &[Voxels::new(&mesh)], ..overcast(camera) })?;
    let [corner, wall, open] = [[0.2, 0.2], [0.2, 3.5], [3.5, 3.5]]
        .map(|[x, z]| brightness(picture.at(&camera, [x, 0.0, z, 0.0])));
    assert!(corner + 10 < wall && wall + 20 < open, "{corner}, {wall}, {open}");
    Ok(())
}

fn glass_shows_what_is_behind_it(rig: &mut Rig) -> Outcome {
    let camera = looking([0.5, 5.0, 0.6], [0.5, 1.0, 0.5]);
    let grid =
        Grid::from_voxels([([0, 0, 0], [255_u8, 0, 0, 255]), ([0, 1, 0], [0, 0, 255, 100])])?;
    let mut mesh = VoxelMesh::new(&rig.renderer);
    mesh.update(&grid, |[r, g, b, _], _| [r, g, b])?;
    let picture = rig.draw(&Frame { voxels: &[Voxels::new(&mesh)], ..overcast(camera) })?;
    let [red, green, blue] = picture.at(&camera, Vec4::new(0.5, 1.0, 0.5, 0.0));
    assert!(red > 80 && blue > 80 && green < 20, "{:?}", [red, green, blue]);

    // Its own alpha decides how much.
    let mut seen = |alpha| -> Result<_, Box<dyn std::error::Error>> {
        let mut mesh = VoxelMesh::new(&rig.renderer);
        mesh.update_rgba(&grid, |[r, g, b, _], _| [r, g, b, alpha])?;
        let picture = rig.draw(&Frame { voxels: &[Voxels::new(&mesh)], ..overcast(camera) })?;
        Ok(picture.at(&camera, Vec4::new(0.5, 1.0, 0.5, 0.0)))
    };
    let (clear, dense) = (seen(20)?, seen(235)?);
    assert!(
        clear[0] > red && red > dense[0] && clear[2] < blue && blue < dense[2],
        "{clear:?}, {dense:?}"
    );
    Ok(())
}

fn a_turned_slice_cuts_voxels_as_prisms(rig: &mut Rig) -> Outcome {
    let (grid, model) = (hills(), Mat4::from_scale(Vec3::splat(SIDE)));
    let mesh = mesh_of(rig, &grid)?;
    let turn = |plane, degrees: f32| Rotor::from_plane_angle(plane, degrees.to_radians());
    let slices =
        [30.0, 80.0, 89.9, 89.99, 90.0, -90.0, 135.0].map(|degrees| turn(Plane::XW, degrees));
    let others = [
        turn(Plane::YW, 90.0),
        turn(Plane::XY, 20.0) * turn(Plane::XZ, 40.0) * turn(Plane::ZW, 90.0),
    ];
    for slice in slices.into_iter().chain(others) {
        let mut camera = cameras()[0];
        camera.pose = Orbit {
            target: Vec4::new(0.1, 0.05, 0.1, 2.0),
            distance: 5.0,
            yaw: 0.6,
            pitch: 0.7,
            slice,
        }
        .pose();
        let frame = Frame { voxels: &placed(&mesh, model), ..Frame::new(camera) };
        let picture = rig.normals(&frame)?;
        assert!(picture.covered() > 500, "{slice:?}");
        let normal = |face: Face| {
            let [x, y, z] = face.normal().map(|n| n as f32);
            camera.slice_normal(Vec4::new(x, y, z, 0.0)).truncate()
        };
        let shade =
            |ray| pick(&grid, model, ray).map_or([0; 3], |(_, face)| normal_color(normal(face)));
        picture.assert_matches(&format!("{slice:?}"), &camera, 0.25, shade);
    }
    Ok(())
}

fn a_selected_grid_is_ringed(rig: &mut Rig) -> Outcome {
    let (grid, camera) = (Grid::from_voxels([([0; 3], 1)])?, cameras()[0]);
    let mesh = mesh_of(rig, &grid)?;
    let mut ring = |selected| -> Result<_, render_wgpu::RenderError> {
        let picture = rig.draw(&Frame {
            voxels: &[Voxels { selected, ..Voxels::new(&mesh) }],
            ..Frame::new(camera)
        })?;
        Ok(picture.0.iter().filter(|&&pixel| difference(pixel, [255, 204, 38]) < 30).count())
    };
    assert!(ring(false)? == 0 && ring(true)? > 60);
    Ok(())
}
