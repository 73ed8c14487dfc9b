//! What real devices need: short submissions, bounded memory, depth from the rasterizer, and errors that do not panic.

use render_wgpu::{Frame, Line, Object, RenderError, Shading, Target, VoxelMesh, Voxels};
use sdf4::{
    Camera, Csg, HalfSpace, Hypersphere, IntoShape, Operation, Pose, Projection, Regular, Shape,
};
use voxel::{Bounds, Grid};

use crate::rig::{Rig, SIZE, looking};
use crate::{Outcome, scenes};

crate::tests![
    tiles_meet_with_no_seam,
    a_heavy_frame_is_submitted_in_parts_and_looks_the_same,
    triangles_and_traced_shapes_hide_each_other_near_and_far,
    what_the_device_refuses_is_an_error,
];

fn tiles_meet_with_no_seam(rig: &mut Rig) -> Outcome {
    let (floor, polytope) = (HalfSpace::FLOOR.into(), scenes::polytope(Regular::Cell24, 1.0));
    let cage = &scenes::composites()?[4];
    let objects = [
        Object::new(&floor as &Shape, Pose::IDENTITY),
        Object {
            edges: true,
            ..Object::new(&polytope, Pose::new([1.2, 0.8, 0.0, 0.0], scenes::tumble()))
        },
        Object { selected: true, ..Object::new(cage, Pose::from_position([-1.0, 0.7, 0.5, 0.0])) },
        Object::new(&polytope, Pose::from_position([0.0, 1.0, -2.0, 3.0])),
    ];
    let mut mesh = VoxelMesh::new(&rig.renderer);
    let grid = Grid::from_fn(Bounds::new([-3, 0, -3], [-2, 2, -2]), |_| Some([200_u8, 90, 40]))?;
    mesh.update(&grid, |color, _| color)?;
    let (voxels, lines) =
        ([Voxels::new(&mesh)], [Line::new([-3.0, 0.1, 2.0, 0.0], [3.0, 2.0, 0.0, 0.0], [0; 3])]);
    let perspective = looking([1.0, 2.5, 5.0], [0.0, 0.7, 0.0]);
    let orthographic = Camera::new(perspective.pose, Projection::Orthographic { height: 5.0 })?;
    for (camera, resolution) in [(perspective, 1.0), (orthographic, 2.0)] {
        let frame = Frame {
            objects: &objects,
            voxels: &voxels,
            lines: &lines,
            resolution,
            ..Frame::new(camera)
        };
        let whole = rig.renderer.read_pixels(&frame, [320, 200])?;
        let tiled = rig.renderer.read_pixels_tiled(&frame, [320, 200], 110.try_into()?)?;
        // Rays round differently, which can put a pixel on the other side of an edge. One seam would be 600 values.
        let changed = whole.iter().zip(&tiled).filter(|(a, b)| a.abs_diff(**b) > 3).count();
        assert!(changed < 200, "{changed} values differ at a resolution of {resolution}");
    }
    Ok(())
}

fn a_heavy_frame_is_submitted_in_parts_and_looks_the_same(rig: &mut Rig) -> Outcome {
    // Rays could take all their steps through all the parts, though these take few.
    let ball = Shape::from(Hypersphere::new(1.0)?);
    let heavy = Shape::combine(Operation::Intersect, 0.0, vec![ball.clone(); 130])?;
    let light = ball.clone().intersect(ball).build()?;
    let camera = looking([0.0, 0.0, 2.5], [0.0; 3]);
    let [heavy, light] = [&heavy, &light].map(|shape| [Object::new(shape, Pose::IDENTITY)]);
    let [heavy, light] = [&heavy, &light].map(|objects| Frame {
        objects,
        shading: Shading::Normals,
        resolution: 1.5,
        ..Frame::new(camera)
    });
    assert_eq!(rig.stats(&light)?.submissions, 1);
    assert!(rig.stats(&heavy)?.submissions > 1);
    assert_eq!(rig.draw(&heavy)?.changes(&rig.draw(&light)?, 3), 0);
    Ok(())
}

fn triangles_and_traced_shapes_hide_each_other_near_and_far(rig: &mut Rig) -> Outcome {
    // A wall that leans a little, just behind or just before the front of a cube, whose normal is +z.
    let wall = Shape::from(HalfSpace::new([0.3, 0.0, 1.0, 0.0])?);
    for distance in [0.01, 1.0, 90.0] {
        let cube = scenes::polytope(Regular::Cell8, distance);
        let camera = looking([0.0, 0.0, 1.5 * distance], [0.0; 3]);
        for (offset, shows_cube) in [(-0.01, true), (0.01, false)] {
            let pose = Pose::from_position([0.0, 0.0, (0.5 + offset) * distance, 0.0]);
            let objects = [Object::new(&cube, Pose::IDENTITY), Object::new(&wall, pose)];
            let picture = rig.normals(&Frame { objects: &objects, ..Frame::new(camera) })?;
            let [red, ..] = picture.at(&camera, [0.0; 4]);
            assert_eq!(red < 140, shows_cube, "at {distance}, with the wall {offset} before it");
        }
    }
    Ok(())
}

fn what_the_device_refuses_is_an_error(rig: &mut Rig) -> Outcome {
    let frame = Frame::new(looking([0.0, 0.0, 3.0], [0.0; 3]));
    let view = rig.texture(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1);
    view.texture().destroy();
    let refusal = rig.renderer.render(&frame, Target::new(&view));
    assert!(matches!(refusal, Err(RenderError::Device(_))), "{refusal:?}");
    assert!(rig.draw(&frame)?.covered() > 0);
    Ok(())
}
