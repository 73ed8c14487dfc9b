//! What each crate does with no allocator.

use core::f32::consts::FRAC_PI_2;
use core::hint::black_box;

use sdf4::{Camera, Csg, Hypercube, Hypersphere, March, Plane, Pose, Rotor, Vec4};

const SIDE: usize = 33;

/// A hypercube with a hypersphere cut out is a frame: the middle ray goes through it, and those near the rim hit.
pub fn marches_a_posed_csg_shape() -> Option<bool> {
    let pose = Pose::new([0.0, 0.0, -4.0, 0.0], Rotor::from_plane_angle(Plane::XW, FRAC_PI_2));
    let hole = Hypersphere::new(black_box(1.2)).ok()?;
    let frame = Hypercube::new([2.0; 4]).ok()?.subtract(hole).posed(pose).ok()?;
    let camera = Camera::orthographic(3.0).ok()?;

    let mut depths = [[None; SIDE]; SIDE];
    for (y, row) in depths.iter_mut().enumerate() {
        for (x, depth) in row.iter_mut().enumerate() {
            let ray = camera.ray([x, y].map(|i| (i as f32 + 0.5) / SIDE as f32), 1.0);
            *depth = March::default().trace(&frame, ray).hit().map(|hit| hit.distance);
        }
    }
    let [outside, rim, middle] = [0, 7, 16].map(|x| depths[SIDE / 2][x]);
    Some(outside.is_none() && (rim? - 3.0).abs() < 2e-3 && middle.is_none())
}

pub fn finds_a_contact() -> Option<bool> {
    let (cube, ball) = (Hypercube::new([2.0; 4]).ok()?, Hypersphere::new(black_box(1.0)).ok()?);
    let contact =
        physics4::contact(&cube, Pose::IDENTITY, &ball, Pose::from_position(Vec4::W * 1.5))?;
    Some(contact.distance == -0.5 && physics4::reflect(-Vec4::W, contact.normal) == Vec4::W)
}

pub fn masks_an_array() -> Option<bool> {
    let mut blocks = [0_u8; 4 * 3 * 3];
    blocks[17..19].fill(black_box(1));
    let chunk =
        voxel::Padded::new([4, 3, 3], &blocks, |block| (block != 0).then_some(block)).ok()?;
    Some(chunk.faces([0, 0, 0]).len() == 5)
}

pub fn casts_through_a_closure() -> Option<bool> {
    let seam = |cell: [i32; 2]| matches!(cell, [1, 0] | [0, 1]).then_some(());
    let ray = picking::Ray::segment(black_box([0.5, 0.5]), [4.5, 4.5]).ok()?;
    Some(picking::Layout::UNIT.cast(ray, &seam)?.cell == [1, 0])
}
