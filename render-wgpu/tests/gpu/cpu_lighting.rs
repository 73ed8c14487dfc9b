//! [`Lighting`] against the shaders.

use render_wgpu::{Finish, Frame, Light, Lighting, Object, Surface, SurfacePoint};
use sdf4::{Camera, HalfSpace, Hypersphere, March, Pose, Projection, Scene, Shape};

use crate::Outcome;
use crate::rig::{Rig, SIZE, difference, looking, ray};

crate::tests![the_cpu_shades_a_floor_a_ball_a_ghost_and_the_sky_as_the_shaders_do];

fn the_cpu_shades_a_floor_a_ball_a_ghost_and_the_sky_as_the_shaders_do(rig: &mut Rig) -> Outcome {
    let (floor, ball) = (Shape::from(HalfSpace::FLOOR), Shape::from(Hypersphere::new(1.0)?));
    let mut perspective = looking([1.0, 2.0, 4.0], [0.0, 0.5, 0.0]);
    perspective.pose.position.w = 0.3;
    let orthographic = Camera::new(perspective.pose, Projection::Orthographic { height: 3.0 })?;
    // Each is alone and convex, so nothing occludes it.
    for (shape, w) in [(&floor, 0.0), (&ball, 0.0), (&ball, 3.0)] {
        for camera in [perspective, orthographic] {
            let object = Object {
                color: [200, 120, 60],
                ..Object::new(shape, Pose::from_position([0.0, 0.0, 0.0, w]))
            };
            let light = Light { shadows: false, ..Light::default() };
            let frame = Frame { objects: &[object], light, antialias: false, ..Frame::new(camera) };
            let (lighting, ghost, mut scene) =
                (Lighting::new(&frame, SIZE), object.ghost(&camera), Scene::<Shape>::new());
            scene.insert(shape.clone(), ghost.map_or(object.pose, |ghost| ghost.pose))?;
            let shade = |index: u32| {
                let pixel = [index % SIZE[0], index / SIZE[0]].map(|x| x as f32 + 0.5);
                let sky = lighting.backdrop(pixel);
                let Some(hit) = scene.cast(ray(&camera, index, [0.0; 2]), March::default()).hit()
                else {
                    return sky;
                };
                let finish =
                    if object.surface == Surface::Floor { Finish::Floor } else { Finish::Glossy };
                let (normal, color) = (
                    camera.slice_normal(hit.normal),
                    object.color.map(|byte| f32::from(byte) / 255.0),
                );
                let point =
                    SurfacePoint { distance: hit.distance, normal, color, openness: 1.0, finish };
                ghost.map_or(lighting.solid(pixel, &point, 1.0), |ghost| {
                    lighting.ghost(pixel, ghost, normal, sky)
                })
            };
            let differs = |&(index, actual): &(u32, [u8; 3])| {
                difference(actual, shade(index).map(|x| (255.0 * x).round() as u8)) > 2
            };
            // The GPU keeps normals in ten bits, which shows in the glint, and may differ on the outline.
            let count = (0..).zip(rig.draw(&frame)?.0).filter(differs).count();
            assert!(count <= 12, "{count} pixels differ at w = {w}, in {:?}", camera.projection());
        }
    }
    Ok(())
}
