//! The patch between a polytope and a half-space, a box or another polytope.

use super::clip::Cell;
use super::placed::Kind;
use super::{Contact, Manifold, Placed};
use sdf4::{Polytope, PolytopeCell, Vec4};

/// The most faces and vertices of a cell that is clipped. Richer cells are nearly round, and are treated as such.
const FACES: usize = 32;
const VERTICES: usize = 32;

/// The cosine under which a cell is too steep to carry a patch.
const STEEP: f32 = 0.05;

/// How far a corner may overhang and stay whole, as a part of the smaller shape's radius.
const SLOP: f32 = 5e-5;

/// Adds the corners of the overlap of the cells that face each other at `deepest`, if it is such a pair.
pub(super) fn clip(
    a: &Placed<'_>,
    b: &Placed<'_>,
    deepest: Contact,
    margin: f32,
    out: &mut Manifold,
) {
    let Some(polytope) = b.polytope() else { return };
    let Some((index, facing)) = facing_cell(polytope, b.local_vector(-deepest.normal)) else {
        return;
    };
    let mut cell = Cell::<64>::new();
    for vertex in &facing.vertices {
        let faces = facing.faces.iter().map(|&face| &polytope.faces()[face as usize]).enumerate();
        let planes =
            faces.map(|(bit, face)| u64::from(face.vertices.contains(vertex)) << bit).sum();
        cell.push(a.to_local(b.to_world(polytope.vertices()[*vertex as usize])).to_array(), planes);
    }

    // The rest is in the frame of `a`. Its cell's plane is `top`·p = `level`.
    let normal = a.local_vector(deepest.normal);
    let slop = SLOP * a.radius().min(b.radius());
    let height = |point: Vec4, top: Vec4, level: f32| (top.dot(point) - level) / top.dot(normal);
    let mut cut = |bit: usize, (top, level), side: Vec4, offset: f32| {
        cell.cut(1 << (FACES + bit), slop, |&point| {
            let point = Vec4::from(point);
            side.dot(point - normal * height(point, top, level)) - offset
        });
    };
    let (other, (top, level)) = match (a.kind(), a.polytope()) {
        (Kind::HalfSpace(top), _) => (0, (top, 0.0)),
        (Kind::Box(half), _) => {
            let up = normal.abs().max_position();
            let plane = (Vec4::AXES[up] * 1.0_f32.copysign(normal[up]), half[up]);
            for side in (0..4).filter(|&side| side != up && half[side] > 0.0) {
                cut(side, plane, Vec4::AXES[side], half[side]);
                cut(side + 4, plane, -Vec4::AXES[side], half[side]);
            }
            (up, plane)
        }
        (_, Some(polytope)) => {
            let Some((index, cell)) = facing_cell(polytope, normal) else { return };
            for (bit, &face) in cell.faces.iter().enumerate() {
                let [first, second] = polytope.faces()[face as usize].cells.map(|i| i as usize);
                let side = &polytope.cells()[if first == index { second } else { first }];
                // A neighbor in the same plane continues the cell.
                if side.normal.dot(cell.normal) < 1.0 - 1e-6 {
                    cut(bit, (cell.normal, cell.offset), side.normal, side.offset);
                }
            }
            (index, (cell.normal, cell.offset))
        }
        _ => return,
    };
    for (point, planes) in cell.corners() {
        let point = Vec4::from(point);
        let distance = height(point, top, level).max(deepest.distance);
        let name =
            [index as u64, other as u64].iter().fold(planes, |name, part| scramble(name) ^ part);
        let contact = Contact::from_b(a.to_world(point), deepest.normal, distance);
        out.merge(contact, (scramble(name) >> 32) as u32, margin, 4.0 * slop);
    }
}

/// Of the cells at the farthest vertex along `direction`, the one that faces it best, if it can be clipped.
fn facing_cell(polytope: &Polytope, direction: Vec4) -> Option<(usize, &PolytopeCell)> {
    let tip = polytope.support(direction);
    let mut best = (STEEP, None);
    for (index, cell) in polytope.cells().iter().enumerate() {
        let facing = cell.normal.dot(direction);
        if facing > best.0 && cell.vertices.iter().any(|&v| polytope.vertices()[v as usize] == tip)
        {
            best = (facing, Some((index, cell)));
        }
    }
    best.1.filter(|(_, cell)| cell.faces.len() <= FACES && cell.vertices.len() <= VERTICES)
}

/// Spreads every bit over the high half, by Fibonacci hashing.
fn scramble(bits: u64) -> u64 {
    (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
