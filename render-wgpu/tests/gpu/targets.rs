//! Drawing into the caller's textures, and what is refused.

use render_wgpu::{Depth, Frame, Line, Object, RenderError, Shading, Target};
use sdf4::{Camera, HalfSpace, Hypersphere, Pose, Projection, Shape, Vec4};
use wgpu::TextureFormat::{
    Bgra8Unorm, Depth32Float, Rgba8Uint, Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float,
};

use crate::Outcome;
use crate::rig::{Rig, SIZE, looking};

crate::tests![
    srgb_and_plain_targets_get_the_same_bytes,
    two_frames_share_a_depth_buffer_in_either_order,
    the_callers_matrix_lines_up_with_the_camera,
    any_size_and_resolution_is_drawn,
    bad_input_is_refused_and_leaves_the_target_alone,
];

fn srgb_and_plain_targets_get_the_same_bytes(rig: &mut Rig) -> Outcome {
    let shapes = [Shape::from(HalfSpace::FLOOR), Hypersphere::new(1.0)?.into()];
    let objects = shapes
        .each_ref()
        .map(|shape| Object { color: [200, 90, 30], ..Object::new(shape, Pose::IDENTITY) });
    for shading in [Shading::Lit, Shading::Normals] {
        let frame =
            Frame { objects: &objects, shading, ..Frame::new(looking([0.0, 1.0, 4.0], [0.0; 3])) };
        let expected = rig.draw(&frame)?;
        for format in [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm] {
            let view = rig.texture(SIZE, format, 1);
            rig.renderer.render(&frame, Target::new(&view))?;
            let mut picture = rig.read(&view);
            if format == Bgra8Unorm {
                picture.0.iter_mut().for_each(|pixel| pixel.reverse());
            }
            assert_eq!(picture.changes(&expected, 1), 0, "{format:?}");
        }
    }
    Ok(())
}

fn two_frames_share_a_depth_buffer_in_either_order(rig: &mut Rig) -> Outcome {
    let ball = Shape::from(Hypersphere::new(1.0)?);
    let balls = [[-0.4, 0.0, 0.2, 0.0], [0.5, 0.1, 0.0, 0.0]]
        .map(|place| Object::new(&ball, Pose::from_position(place)));
    let (color, depth) = (rig.texture(SIZE, Rgba8Unorm, 1), rig.texture(SIZE, Depth32Float, 1));
    let perspective = looking([0.0, 0.0, 4.0], [0.0; 3]);
    for camera in
        [perspective, Camera::new(perspective.pose, Projection::Orthographic { height: 3.0 })?]
    {
        let frame = Frame { objects: &balls, shading: Shading::Normals, ..Frame::new(camera) };
        let together = rig.draw(&frame)?;
        for (reversed, first) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
            let target = Target {
                depth: Some(Depth { reversed, ..Depth::new(&depth) }),
                ..Target::new(&color)
            };
            rig.renderer.render(&Frame { objects: &[balls[first]], ..frame }, target)?;
            rig.renderer.render(
                &Frame { objects: &[balls[1 - first]], ..frame },
                Target { clear: false, ..target },
            )?;
            assert_eq!(rig.read(&color).changes(&together, 1), 0);
        }
    }
    Ok(())
}

fn the_callers_matrix_lines_up_with_the_camera(rig: &mut Rig) -> Outcome {
    let view = rig.texture(SIZE, Depth32Float, 1);
    let perspective = looking([1.0, 2.0, 4.0], [0.0; 3]);
    for camera in
        [perspective, Camera::new(perspective.pose, Projection::Orthographic { height: 3.0 })?]
    {
        for reversed in [false, true] {
            let depth = Depth { near: 0.5, far: 20.0, reversed, view: &view };
            let matrix =
                glam::Mat4::from_cols_array_2d(&depth.view_projection(&camera).ok_or("no matrix")?);
            for (distance, z) in [(0.5, f32::from(reversed)), (20.0, f32::from(!reversed))] {
                let point = camera.pose.transform_point(Vec4::new(0.1, -0.2, -distance, 0.0));
                let [x, y] = camera.project(point, 4.0 / 3.0).ok_or("behind")?.screen;
                let clip = matrix.project_point3(point.truncate().into());
                assert!(
                    clip.abs_diff_eq([2.0 * x - 1.0, 1.0 - 2.0 * y, z].into(), 1e-4),
                    "{clip} at {distance}"
                );
            }
        }
    }
    Ok(())
}

fn any_size_and_resolution_is_drawn(rig: &mut Rig) -> Outcome {
    let ball = Shape::from(Hypersphere::new(1.0)?);
    let objects = [Object { color: [255, 0, 0], ..Object::new(&ball, Pose::IDENTITY) }];
    let frame = Frame { objects: &objects, ..Frame::new(looking([0.0, 0.0, 3.0], [0.0; 3])) };
    for ([width, height], resolution) in
        [([1, 1], 1.0), ([3, 41], 0.01), ([67, 33], 0.4), ([2047, 9], 2.0)]
    {
        let pixels = rig.renderer.read_pixels(&Frame { resolution, ..frame }, [width, height])?;
        let middle = &pixels[4 * (height / 2 * width + width / 2) as usize..][..4];
        assert_eq!(pixels.len() as u32, 4 * width * height);
        assert!(
            matches!(middle, [150..=255, 0..110, 0..110, 255]),
            "{middle:?} in {width}x{height}"
        );
    }
    let (color, depth) = (rig.texture(SIZE, Rgba8Unorm, 4), rig.texture(SIZE, Depth32Float, 4));
    let target = Target { depth: Some(Depth::new(&depth)), ..Target::new(&color) };
    assert_eq!(rig.renderer.render(&frame, target)?.objects, 1);
    Ok(())
}

fn bad_input_is_refused_and_leaves_the_target_alone(rig: &mut Rig) -> Outcome {
    let (ball, view) = (Shape::from(Hypersphere::new(1.0)?), rig.texture(SIZE, Rgba8Unorm, 1));
    let (frame, target) = (Frame::new(looking([0.0, 0.0, 3.0], [0.0; 3])), Target::new(&view));
    rig.renderer.render(&frame, target)?;
    let before = rig.read(&view);

    let lost = Pose::from_position([0.0, f32::NAN, 0.0, 0.0]);
    let (objects, lines) =
        ([Object::new(&ball, lost)], [Line::new(Vec4::ZERO, Vec4::splat(f32::INFINITY), [0; 3])]);
    let (small, integers) = (rig.texture([4, 4], Depth32Float, 1), rig.texture(SIZE, Rgba8Uint, 1));

    for (frame, target, expected) in [
        (frame, Target { clear: false, format: Rgba32Float, ..target }, "cannot be blended"),
        (Frame { objects: &objects, ..frame }, target, "an object's pose must be finite, not NaN"),
        (Frame { lines: &lines, ..frame }, target, "a line's numbers must be finite, not inf"),
        (Frame::new(Camera::new(lost, frame.camera.projection())?), target, "the camera's pose"),
        (Frame { resolution: 0.0, ..frame }, target, "resolution"),
        (Frame { range: -1.0, ..frame }, target, "range"),
        (frame, Target { depth: Some(Depth::new(&small)), ..target }, "(4, 4, 1)"),
        (frame, Target { depth: Some(Depth::new(&view)), ..target }, "not a format for depth"),
        (frame, Target::new(&integers), "not a format for colors"),
    ] {
        let message = rig.renderer.render(&frame, target).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(rig.read(&view) == before);
    for size in [[0, 10], [2049, 10], [u32::MAX; 2]] {
        assert_eq!(
            rig.renderer.read_pixels(&frame, size),
            Err(RenderError::ImageSize { size, limit: 2048 })
        );
    }
    Ok(())
}
