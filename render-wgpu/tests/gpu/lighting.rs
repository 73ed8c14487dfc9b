//! What the lit picture adds: shadows, ghosts, lines, patterns and smooth edges.

use render_wgpu::{Frame, GHOST_COLORS, Light, Line, Object, Surface, VoxelMesh, Voxels};
use sdf4::{
    Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, Plane, Pose, Regular, Rotor, Shape, Vec4,
};
use voxel::{Bounds, Grid};

use crate::rig::{Rig, brightness, difference, looking};
use crate::{Outcome, scenes};

crate::tests![
    objects_and_voxels_cast_shadows_on_each_other,
    nothing_shadows_its_own_lit_side,
    a_ghost_has_the_color_of_its_side_and_casts_no_shadow,
    a_ghost_that_fades_in_leaves_its_solid_alone,
    the_floors_pattern_changes_along_w,
    a_hypercubes_eight_cells_have_eight_colors,
    lines_are_hidden_only_by_what_is_in_front,
    projected_edges_have_the_color_of_their_side,
    a_selected_object_is_outlined,
    smoothing_changes_edges_alone,
];

fn without_shadows<'a>(frame: Frame<'a>) -> Frame<'a> {
    Frame { light: Light { shadows: false, ..frame.light }, ..frame }
}

/// One shape for each way of drawing.
fn solids() -> Result<[Shape; 4], sdf4::ShapeError> {
    let (ball, capsule) = (Hypersphere::new(0.9)?, sdf4::Capsule::new(0.8, 0.3)?);
    let rounded = Hypercube::new([1.0; 4])?.rounded(0.2)?.build()?;
    Ok([ball.into(), capsule.into(), rounded, scenes::polytope(Regular::Cell120, 1.0)])
}

fn objects_and_voxels_cast_shadows_on_each_other(rig: &mut Rig) -> Outcome {
    let camera = looking([0.0, 5.0, 8.0], [0.0, 1.0, 0.0]);
    let light = Light { sun: Vec4::new(1.0, 1.0, 0.0, 0.0), ..Light::default() };
    let floor = Shape::from(HalfSpace::FLOOR);
    let mut meshes = [Bounds::new([-6, -1, -6], [6, -1, 6]), Bounds::new([-1, 2, -1], [0, 2, 0])]
        .map(|bounds| {
            let mut mesh = VoxelMesh::new(&rig.renderer);
            mesh.update(&Grid::from_fn(bounds, |_| Some(())).unwrap(), |_, _| [200; 3])
                .map(|_| mesh)
        })
        .into_iter();
    let (ground, block) = (meshes.next().unwrap()?, meshes.next().unwrap()?);
    let mut check = |objects: &[Object], voxels: &[Voxels]| -> Outcome {
        let frame = Frame { objects, voxels, light, ..Frame::new(camera) };
        let (with, without) = (rig.draw(&frame)?, rig.draw(&without_shadows(frame))?);
        let loss = |x| {
            brightness(without.at(&camera, Vec4::X * x)) - brightness(with.at(&camera, Vec4::X * x))
        };
        assert!(
            loss(-2.5) > 80 && loss(2.5) == 0,
            "{} and {} for {objects:?}",
            loss(-2.5),
            loss(2.5)
        );
        Ok(())
    };
    check(&[Object::new(&floor, Pose::IDENTITY)], &[Voxels::new(&block)])?;
    for shape in &solids()? {
        check(&[Object::new(shape, Pose::from_position(Vec4::Y * 2.5))], &[Voxels::new(&ground)])?;
    }
    Ok(())
}

fn nothing_shadows_its_own_lit_side(rig: &mut Rig) -> Outcome {
    for shape in &solids()? {
        let objects = [Object::new(shape, Pose::from_rotation(scenes::tumble()))];
        let frame = Frame { objects: &objects, ..Frame::new(looking([1.0, 1.0, 2.5], [0.0; 3])) };
        assert_eq!(
            rig.draw(&frame)?.changes(&rig.draw(&without_shadows(frame))?, 6),
            0,
            "{shape:?}"
        );
    }
    Ok(())
}

fn a_ghost_has_the_color_of_its_side_and_casts_no_shadow(rig: &mut Rig) -> Outcome {
    let (camera, floor) =
        (looking([0.0, 3.0, 4.0], [0.0, 1.0, 0.0]), Shape::from(HalfSpace::FLOOR));
    let floor = Object::new(&floor, Pose::IDENTITY);
    let empty = rig.draw(&Frame { objects: &[floor], ..Frame::new(camera) })?;
    for shape in &solids()? {
        for (w, tint) in [(-2.0, GHOST_COLORS[0]), (2.0, GHOST_COLORS[1])] {
            let objects = [floor, Object::new(shape, Pose::from_position([0.0, 1.0, 0.0, w]))];
            let ghost = objects[1].ghost(&camera).ok_or("no ghost")?;
            assert!(ghost.color == tint && ghost.pose.position.distance(Vec4::Y) < 1e-5);
            let frame = Frame { objects: &objects, ..Frame::new(camera) };
            let picture = rig.draw(&frame)?;
            let [red, _, blue] = picture.at(&camera, Vec4::Y).map(i32::from);
            assert!((red - blue) * w as i32 > 30, "{red} and {blue} at w = {w}");
            assert!(picture == rig.draw(&without_shadows(frame))?);
            assert!(rig.draw(&Frame { ghosts: false, ..frame })? == empty);
        }
        assert_eq!(Object::new(shape, Pose::IDENTITY).ghost(&camera), None);
    }
    Ok(())
}

fn a_ghost_that_fades_in_leaves_its_solid_alone(rig: &mut Rig) -> Outcome {
    let (camera, cube) =
        (looking([1.0, 1.0, 2.0], [0.0; 3]), Shape::from(Hypercube::new([1.0; 4])?));
    let objects = [Object::new(
        &cube,
        Pose::new([0.0, 0.0, 0.0, 0.49], Rotor::from_plane_angle(Plane::XW, 1e-4)),
    )];
    let frame = Frame { objects: &objects, ..Frame::new(camera) };
    assert_eq!(rig.stats(&frame)?.ghosts, 1);
    assert!(rig.draw(&frame)?.changes(&rig.draw(&Frame { ghosts: false, ..frame })?, 2) <= 4);
    Ok(())
}

fn the_floors_pattern_changes_along_w(rig: &mut Rig) -> Outcome {
    let floor = Shape::from(HalfSpace::FLOOR);
    let mut changes = |surface, w| {
        let objects = [Object { surface, ..Object::new(&floor, Pose::IDENTITY) }];
        let mut frame =
            Frame { objects: &objects, ..Frame::new(looking([0.0, 3.0, 2.0], [0.0; 3])) };
        let before = rig.draw(&frame)?;
        frame.camera.pose.position.w = w;
        rig.draw(&frame).map(|after| after.changes(&before, 4))
    };
    assert!(changes(Surface::Floor, 0.3)? > 500 && changes(Surface::Floor, -2.0)? > 500);
    assert_eq!(changes(Surface::Plain, 0.3)?, 0);
    Ok(())
}

fn a_hypercubes_eight_cells_have_eight_colors(rig: &mut Rig) -> Outcome {
    let camera = looking([0.0, 0.0, 3.0], [0.0; 3]);
    let mut colors = |shape: Shape| -> Result<Vec<_>, render_wgpu::RenderError> {
        let front = |cell| {
            let pose = Pose::from_rotation(Rotor::from_rotation_arc(cell, Vec4::Z));
            let objects = [Object { surface: Surface::Cells, ..Object::new(&shape, pose) }];
            Ok(rig
                .draw(&Frame { objects: &objects, ..Frame::new(camera) })?
                .at(&camera, Vec4::ZERO))
        };
        Vec4::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(front).collect()
    };
    let (cube, polytope) =
        (colors(Hypercube::new([1.0; 4])?.into())?, colors(scenes::polytope(Regular::Cell8, 1.0))?);
    for (i, &color) in cube.iter().enumerate() {
        assert!(cube[..i].iter().all(|&other| difference(color, other) > 25), "{cube:?}");
        assert!(difference(color, polytope[i]) <= 1, "{cube:?} and {polytope:?}");
    }
    Ok(())
}

fn lines_are_hidden_only_by_what_is_in_front(rig: &mut Rig) -> Outcome {
    let (camera, cube) =
        (looking([0.0, 0.0, 5.0], [0.0; 3]), Shape::from(Hypercube::new([2.0; 4])?));
    let objects = [Object::new(&cube, Pose::IDENTITY)];
    let color = [255, 0, 255];
    let mut shows = |from: [f32; 4], to: [f32; 4], point: [f32; 4]| {
        let lines = [Line { width: 5.0, ..Line::new(from, to, color) }];
        let picture = rig.draw(&Frame { objects: &objects, lines: &lines, ..Frame::new(camera) });
        picture.map(|picture| difference(picture.at(&camera, point), color) < 8)
    };
    for (z, is_seen) in [(2.0, true), (1.0, true), (0.5, false), (-2.0, false)] {
        assert_eq!(
            shows([-3.0, 0.0, z, 0.0], [3.0, 0.0, z, 5.0], [0.0, 0.0, z, 0.0])?,
            is_seen,
            "at z = {z}"
        );
    }
    assert!(shows([-3.0, 0.0, -2.0, 0.0], [3.0, 0.0, -2.0, 0.0], [2.5, 0.0, -2.0, 0.0])?);
    // From far behind the eye.
    assert!(shows([0.5, -0.5, 900.0, 0.0], [0.5, -0.5, 1.0, 0.0], [0.5, -0.5, 3.0, 0.0])?);
    Ok(())
}

fn projected_edges_have_the_color_of_their_side(rig: &mut Rig) -> Outcome {
    let camera = looking([0.0, 0.0, 4.0], [0.0; 3]);
    let turn = Pose::from_rotation(Rotor::from_plane_angle(Plane::XW, 0.5));
    for shape in [Hypercube::new([1.0; 4])?.into(), scenes::polytope(Regular::Cell8, 1.0)] {
        let plain = Object::new(&shape, turn);
        let object = Object { edges: true, ..plain };
        // The eight edges along w cross the slice.
        let lines = object.edge_lines(&camera, 96);
        assert_eq!(lines.len(), 32 + 8);
        assert!(
            lines
                .iter()
                .all(|line| line.color == GHOST_COLORS[usize::from(line.from.w + line.to.w > 0.0)])
        );
        let drawn = rig.draw(&Frame { objects: &[object], ..Frame::new(camera) })?;
        assert!(
            drawn.changes(&rig.draw(&Frame { objects: &[plain], ..Frame::new(camera) })?, 20) > 100
        );
        assert!(
            drawn == rig.draw(&Frame { objects: &[plain], lines: &lines, ..Frame::new(camera) })?
        );
    }
    Ok(())
}

fn a_selected_object_is_outlined(rig: &mut Rig) -> Outcome {
    let (camera, ball) = (looking([0.0, 0.0, 4.0], [0.0; 3]), Shape::from(Hypersphere::new(1.0)?));
    let objects = [Object { selected: true, ..Object::new(&ball, Pose::IDENTITY) }];
    let picture = rig.draw(&Frame { objects: &objects, ..Frame::new(camera) })?;
    let is_yellow = |x| matches!(picture.at(&camera, Vec4::X * x), [220..=255, _, 0..120]);
    assert_eq!([0.0, 1.07, -1.07, 1.4].map(is_yellow), [false, true, true, false]);
    Ok(())
}

fn smoothing_changes_edges_alone(rig: &mut Rig) -> Outcome {
    let cube = Shape::from(Hypercube::new([1.5; 4])?);
    let objects =
        [Object { color: [40; 3], ..Object::new(&cube, Pose::from_rotation(scenes::tumble())) }];
    let frame = Frame { objects: &objects, ..Frame::new(looking([1.0, 1.0, 3.0], [0.0; 3])) };
    let (jagged, smooth) = (rig.draw(&Frame { antialias: false, ..frame })?, rig.draw(&frame)?);
    let truth = rig.draw(&Frame { resolution: 2.0, ..frame })?;
    assert!((50..1000).contains(&smooth.changes(&jagged, 2)));
    assert!(2 * smooth.changes(&truth, 40) < jagged.changes(&truth, 40));
    Ok(())
}
