//! Pictures of objects against the CPU's rays.

use render_wgpu::{Frame, Object, Shading};
use sdf4::{
    Aabb, Camera, Csg, Extent, HalfSpace, Hypercube, Hypersphere, IntoShape, March, Orbit, Plane,
    Pose, Projection, Regular, Rotor, Scene, Sdf, Shape, Vec4,
};

use crate::rig::{Pixel, Rig, SIZE, brightness, difference, looking, normal_color};
use crate::{Outcome, scenes};

crate::tests![
    every_primitive_matches_the_cpus_rays,
    every_operator_matches_the_cpus_rays,
    every_regular_polytope_matches_the_cpus_rays,
    the_largest_polytopes_match_inside_csg,
    a_scene_matches_in_any_slice_projection_and_scale,
    a_callers_function_matches_the_cpus_rays,
    an_object_just_off_the_slice_is_not_drawn,
    a_cell_that_lies_in_the_slice_has_normals,
    a_hollow_cut_flush_has_no_skin,
    a_ray_along_a_floor_gives_the_wall_its_own_normal,
    an_object_around_the_eye_hides_nothing,
    only_what_is_in_view_and_in_the_slice_is_drawn,
    the_steps_view_is_brighter_where_rays_march,
];

fn shade(scene: &Scene, camera: &Camera, march: March, ray: sdf4::Ray) -> Pixel {
    scene
        .cast(ray, march)
        .hit()
        .map_or([0; 3], |hit| normal_color(camera.slice_normal(hit.normal).truncate()))
}

#[track_caller]
pub(crate) fn assert_matches(
    rig: &mut Rig,
    camera: Camera,
    scale: f32,
    placed: &[(Shape, Pose)],
) -> Outcome {
    let mut scene = Scene::new();
    for (shape, pose) in placed {
        scene.insert(shape.clone(), *pose)?;
    }
    let objects: Vec<_> = placed.iter().map(|(shape, pose)| Object::new(shape, *pose)).collect();
    let march = March::default().scaled(scale);
    let picture =
        rig.normals(&Frame { objects: &objects, range: march.range, ..Frame::new(camera) })?;
    let what: String = format!("{placed:?}").chars().take(1000).collect();
    assert!(picture.covered() > 50, "{what} is hardly seen");
    picture.assert_matches(&what, &camera, 0.5, |ray| shade(&scene, &camera, march, ray));
    Ok(())
}

fn close_up() -> Camera {
    looking([1.2, 1.5, 2.6], [0.0; 3])
}

/// Each shape square to the slice, and then turned as far as it may be.
fn assert_each_matches(rig: &mut Rig, shapes: impl IntoIterator<Item = Shape>) -> Outcome {
    for shape in shapes {
        let turn = match shape.extent() {
            Extent::Bounded(_) => scenes::tumble(),
            _ => Rotor::from_plane_angle(Plane::XY, 0.3),
        };
        for pose in
            [Pose::from_position([0.0, 0.0, 0.0, 0.1]), Pose::new([0.1, 0.0, 0.0, -0.15], turn)]
        {
            assert_matches(rig, close_up(), 1.0, &[(shape.clone(), pose)])?;
        }
    }
    Ok(())
}

fn every_primitive_matches_the_cpus_rays(rig: &mut Rig) -> Outcome {
    assert_each_matches(rig, scenes::primitives()?)
}

fn every_operator_matches_the_cpus_rays(rig: &mut Rig) -> Outcome {
    assert_each_matches(rig, scenes::composites()?)
}

fn every_regular_polytope_matches_the_cpus_rays(rig: &mut Rig) -> Outcome {
    assert_each_matches(rig, Regular::ALL.map(|kind| scenes::polytope(kind, 1.3)))
}

fn the_largest_polytopes_match_inside_csg(rig: &mut Rig) -> Outcome {
    let bite = Hypersphere::new(0.4)?.translated([0.3, 0.3, 0.5, 0.0])?;
    for kind in [Regular::Cell120, Regular::Cell600] {
        let shape = scenes::polytope(kind, 0.6).subtract(bite).build()?;
        assert_matches(
            rig,
            close_up(),
            1.0,
            &[(shape, Pose::from_position([0.0, 0.0, 0.0, 0.1]))],
        )?;
    }
    Ok(())
}

fn a_scene_matches_in_any_slice_projection_and_scale(rig: &mut Rig) -> Outcome {
    let (primitives, composites) = (scenes::primitives()?, scenes::composites()?);
    let tumbled = |position: [f32; 4]| Pose::new(position, scenes::tumble());
    let placed = [
        (HalfSpace::FLOOR.into(), Pose::from_position([0.0, -0.6, 0.0, 0.0])),
        (primitives[0].clone(), Pose::from_position([-1.6, 0.0, -1.0, 7.0])),
        (primitives[4].clone(), tumbled([0.0, 0.2, 0.0, 0.2])),
        (primitives[5].clone(), tumbled([0.7, 0.3, -0.6, -0.3])),
        (primitives[12].clone(), tumbled([-1.5, 0.0, 1.2, -0.2])),
        (composites[4].clone(), tumbled([1.8, 0.3, 0.9, 0.3])),
        (scenes::polytope(Regular::Cell24, 1.0), tumbled([0.0, 1.4, -1.5, 0.0])),
    ];
    for (scale, slice) in [(1.0, 0.0), (1.0, 0.35), (1e-3, 0.2), (1e3, 0.2)] {
        let resize = |(shape, pose): &(Shape, Pose)| {
            Ok((
                shape.clone().scaled(scale)?.build()?,
                Pose { position: pose.position * scale, ..*pose },
            ))
        };
        let placed = placed.iter().map(resize).collect::<Result<Vec<_>, sdf4::ShapeError>>()?;
        let mut orbit = Orbit::looking_from(Vec4::new(1.0, 3.5, 5.0, 0.0) * scale, Vec4::ZERO);
        orbit.turn_slice(Plane::XW, slice);
        orbit.turn_slice(Plane::ZW, -0.5 * slice);
        for projection in
            [Projection::Perspective { fov: 0.9 }, Projection::Orthographic { height: 5.0 * scale }]
        {
            assert_matches(rig, Camera::new(orbit.pose(), projection)?, scale, &placed)?;
        }
    }
    Ok(())
}

fn a_callers_function_matches_the_cpus_rays(rig: &mut Rig) -> Outcome {
    let source = "fn shape_distance(p: vec4f, k: vec4f) -> f32 { return 0.5 * (dot(abs(p), vec4f(1.0)) - 1.0); }";
    let shape = rig
        .renderer
        .wgsl_shape(source, Extent::Bounded(Aabb::from_center(Vec4::ZERO, Vec4::ONE)))?;
    let (camera, pose) = (close_up(), Pose::new([0.1; 4], scenes::tumble()));
    let picture =
        rig.normals(&Frame { objects: &[Object::new(&shape, pose)], ..Frame::new(camera) })?;
    let mut scene = Scene::new();
    scene.insert(scenes::polytope(Regular::Cell16, 1.0), pose)?;
    picture.assert_matches("the 16-cell", &camera, 0.5, |ray| {
        shade(&scene, &camera, March::default(), ray)
    });
    Ok(())
}

/// The same tesseract for each tracer: as a primitive, as a polytope, and as a program.
fn tesseracts() -> Result<[Shape; 3], sdf4::ShapeError> {
    let cube = Hypercube::new([1.0; 4])?;
    Ok([
        cube.into(),
        scenes::polytope(Regular::Cell8, 1.0),
        cube.intersect(Hypersphere::new(5.0)?).build()?,
    ])
}

fn an_object_just_off_the_slice_is_not_drawn(rig: &mut Rig) -> Outcome {
    let cube = Hypercube::new([1.0; 4])?;
    // The bound of this one does cross the slice.
    let pair = cube.union(cube.translated([0.0, 0.0, 0.0, -3.0])?).build()?;
    for shape in tesseracts()?.iter().chain([&pair]) {
        for (w, is_seen) in [(0.5002, false), (0.4998, true)] {
            let objects = [Object::new(shape, Pose::from_position([0.0, 0.0, 0.0, w]))];
            let covered =
                rig.normals(&Frame { objects: &objects, ..Frame::new(close_up()) })?.covered();
            assert_eq!(covered > 0, is_seen, "{covered} pixels at w = {w} of {shape:?}");
        }
    }
    Ok(())
}

fn a_cell_that_lies_in_the_slice_has_normals(rig: &mut Rig) -> Outcome {
    let (camera, turn) = (
        close_up(),
        Rotor::from_plane_angle(Plane::XZ, 0.4) * Rotor::from_plane_angle(Plane::XY, 0.2),
    );
    let mut scene = Scene::new();
    scene.insert(Hypercube::new([1.0; 4])?, Pose::from_rotation(turn))?;
    for shape in &tesseracts()? {
        for w in [-0.5, 0.4999, 0.5] {
            let objects = [Object::new(shape, Pose::new([0.0, 0.0, 0.0, w], turn))];
            let picture = rig.normals(&Frame { objects: &objects, ..Frame::new(camera) })?;
            let what = format!("{shape:?} at w = {w}");
            picture.assert_matches(&what, &camera, 0.5, |ray| {
                shade(&scene, &camera, March::default(), ray)
            });
        }
    }
    Ok(())
}

fn a_hollow_cut_flush_has_no_skin(rig: &mut Rig) -> Outcome {
    let tube = Hypercube::new([2.0, 2.0, 1.0, 1.0])?.subtract(Hypercube::new([1.0; 4])?);
    // The ball widens the bound, so that the first step ends exactly on the mouth.
    let shape = tube.union(Hypersphere::new(0.1)?.translated([1.0, 1.0, 0.8, 0.0])?).build()?;
    let ahead = looking([0.0, 0.0, 3.0], [0.0; 3]);
    for camera in
        [close_up(), ahead, Camera::new(ahead.pose, Projection::Orthographic { height: 2.9 })?]
    {
        assert_matches(rig, camera, 1.0, &[(shape.clone(), Pose::IDENTITY)])?;
    }
    Ok(())
}

fn a_ray_along_a_floor_gives_the_wall_its_own_normal(rig: &mut Rig) -> Outcome {
    // The wall is askew, so that the last step ends at another depth in each column.
    let turn = Rotor::from_plane_angle(Plane::XZ, 0.3);
    let floor = Hypercube::new([6.0, 1.0, 3.0, 1.0])?.translated([0.0, -0.5, 0.0, 0.0])?;
    let wall = Hypercube::new([6.0, 2.0, 0.5, 1.0])?.posed(Pose::from_rotation(turn))?;
    // The blend keeps the two in one field.
    let shape = floor.union(wall).blend(1e-6)?.build()?;
    let objects = [Object::new(&shape, Pose::IDENTITY)];
    let expected = normal_color((turn * Vec4::Z).truncate());
    let height = 3.0;
    for pixels in [0.1, 0.2, 0.4, 0.8] {
        // The row above the middle runs this many pixels over the floor.
        let y = (pixels - 0.5) * height / SIZE[1] as f32;
        let pose = Pose::from_position([0.0, y, 3.0, 0.0]);
        let camera = Camera::new(pose, Projection::Orthographic { height })?;
        let picture = rig.normals(&Frame { objects: &objects, ..Frame::new(camera) })?;
        let row = picture.0.chunks(SIZE[0] as usize).nth(SIZE[1] as usize / 2 - 1).unwrap();
        let wrong = row.iter().filter(|&&pixel| difference(pixel, expected) > 3).count();
        assert_eq!(wrong, 0, "{pixels} of a pixel above the floor");
    }
    Ok(())
}

fn an_object_around_the_eye_hides_nothing(rig: &mut Rig) -> Outcome {
    let (camera, ball) = (close_up(), Shape::from(Hypersphere::new(0.5)?));
    let ahead = Object::new(&ball, Pose::IDENTITY);
    let alone = rig.normals(&Frame { objects: &[ahead], ..Frame::new(camera) })?;
    for shape in &tesseracts()? {
        let objects = [ahead, Object::new(shape, Pose::from_position(camera.pose.position))];
        assert!(
            rig.normals(&Frame { objects: &objects, ..Frame::new(camera) })? == alone,
            "{shape:?}"
        );
    }
    Ok(())
}

fn only_what_is_in_view_and_in_the_slice_is_drawn(rig: &mut Rig) -> Outcome {
    let ball = Shape::from(Hypersphere::new(0.5)?);
    let places = [
        [0.0; 4],
        [1.0, 0.0, 0.0, 0.2],
        [0.0, 0.0, 0.0, 2.0],
        [0.0, 0.0, 9.0, 0.0],
        [30.0, 0.0, 0.0, 0.0],
    ];
    let objects = places.map(|place| Object::new(&ball, Pose::from_position(place)));
    let frame = Frame { objects: &objects, ..Frame::new(looking([0.0, 0.0, 5.0], [0.0; 3])) };
    let stats = rig.stats(&frame)?;
    // Solids, their shadows, and ghosts.
    assert_eq!((stats.objects, stats.ghosts, stats.draw_calls), (2, 1, 3));
    assert_eq!(rig.stats(&Frame { range: 4.0, ..frame })?.objects, 0);
    Ok(())
}

fn the_steps_view_is_brighter_where_rays_march(rig: &mut Rig) -> Outcome {
    let (camera, ball) = (close_up(), Hypersphere::new(1.0)?);
    let mut middle = |shape: Shape| {
        let objects = [Object::new(&shape, Pose::IDENTITY)];
        let picture =
            rig.draw(&Frame { objects: &objects, shading: Shading::Steps, ..Frame::new(camera) })?;
        assert_eq!(picture.0[0], [0; 3]);
        Ok::<_, render_wgpu::RenderError>(brightness(picture.at(&camera, Vec4::Y * 0.8)))
    };
    assert!(middle(ball.rounded(0.01)?.build()?)? > middle(ball.into())? + 30);
    Ok(())
}
