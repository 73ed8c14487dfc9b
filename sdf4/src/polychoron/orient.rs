//! Proves that the cells are closed, and makes them all face one way if they can.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;
use hashbrown::HashMap;

use super::{Polychoron, normal, sides};
use crate::hash::scramble;
use crate::precise::DVec4;
use crate::{Polytope, PolytopeError};

/// Merges faces that have the same sides, drops those with no area, and renumbers the cells' lists.
pub(super) fn distinct_faces(faces: Vec<Vec<u32>>, cells: &mut [Vec<u32>]) -> Vec<Vec<u32>> {
    let (mut known, mut distinct) = (HashMap::new(), Vec::new());
    let number = |mut ring: Vec<u32>| {
        ring.dedup();
        if ring.first() == ring.last() {
            ring.pop();
        }
        let mut key: Vec<_> = sides(&ring).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        key.sort_unstable();
        (ring.len() > 2).then(|| {
            *known.entry(key).or_insert_with(|| {
                distinct.push(ring);
                distinct.len() as u32 - 1
            })
        })
    };
    let numbers: Vec<Option<u32>> = faces.into_iter().map(number).collect();
    for cell in cells {
        *cell = cell.iter().filter_map(|&face| numbers[face as usize]).collect();
    }
    distinct
}

pub(super) struct Orientation {
    /// Each cell's faces with their signs.
    pub(super) cells: Vec<Vec<(u32, i32)>>,
    /// For each cell, a number that it shares with those that it is joined to.
    pub(super) shells: Vec<usize>,
    /// Whether there are no signs that make every face and edge cancel.
    pub(super) is_odd: bool,
}

/// A face in a cell, or an edge in a cell's face: what must cancel, its use, and the sign that it has there.
type Incidence = ((usize, [u32; 2]), usize, i32);

/// Each use of a face by a cell gets a sign. A face's two uses must cancel, and so must an edge's two within a cell.
pub(super) fn orient(faces: &[Vec<u32>], cells: &[Vec<u32>]) -> Result<Orientation, PolytopeError> {
    let uses = cells
        .iter()
        .enumerate()
        .flat_map(|(cell, list)| list.iter().map(move |&face| (cell, face)));
    let uses: Vec<(usize, u32)> = uses.collect();
    let mut incidences: Vec<Incidence> = Vec::new();
    for (index, &(cell, face)) in uses.iter().enumerate() {
        incidences.push(((usize::MAX, [face; 2]), index, 1));
        let edge =
            |[a, b]: [u32; 2]| ((cell, [a.min(b), a.max(b)]), index, if a < b { 1 } else { -1 });
        incidences.extend(sides(&faces[face as usize]).map(edge));
    }
    incidences.sort_unstable();
    let groups = || incidences.chunk_by(|a, b| a.0 == b.0);
    let mut signs = Signs((0..uses.len()).map(|index| (index, 1)).collect());
    for group in groups() {
        match *group {
            [(_, a, first), (_, b, second)] => signs.join(a, b, -first * second),
            // Where four meet, the solid touches itself, and the neighbors decide.
            _ if group.len() % 2 == 0 => {}
            _ => return Err(PolytopeError::NotClosed(uses[group[0].1].0)),
        }
    }
    let mut sum = |group: &[Incidence]| {
        group.iter().map(|&(_, index, sign)| signs.find(index).1 * sign).sum::<i32>()
    };
    let is_odd = groups().any(|group| sum(group) != 0);
    let (mut signed, mut shells) = (vec![Vec::new(); cells.len()], vec![0; cells.len()]);
    for (index, &(cell, face)) in uses.iter().enumerate() {
        let sign;
        (shells[cell], sign) = signs.find(index);
        signed[cell].push((face, sign));
    }
    Ok(Orientation { cells: signed, shells, is_odd })
}

/// Union–find, where each item has a parent and its sign relative to that.
struct Signs(Vec<(usize, i32)>);

impl Signs {
    fn find(&mut self, mut item: usize) -> (usize, i32) {
        let mut sign = 1;
        while self.0[item].0 != item {
            let (parent, own) = self.0[item];
            let (grandparent, theirs) = self.0[parent];
            self.0[item] = (grandparent, own * theirs);
            (item, sign) = (grandparent, sign * own * theirs);
        }
        (item, sign)
    }

    fn join(&mut self, a: usize, b: usize, relative: i32) {
        let ((a, first), (b, second)) = (self.find(a), self.find(b));
        if a != b {
            self.0[a.max(b)] = (a.min(b), first * second * relative);
        }
    }
}

impl Polychoron {
    /// Turns each shell outward, or inward if it is the wall of a hollow, and each cell's normal with it.
    /// Returns the volume of all the cells.
    pub(super) fn face_outward(&mut self, shells: &[usize]) -> Result<f64, PolytopeError> {
        let center = DVec4::from(self.aabb.center());
        let areas: Vec<DVec4> = (self.cells.iter())
            .map(|cell| {
                let mut area = DVec4::ZERO;
                self.for_each_tetrahedron(cell, |corners| area = area + normal(corners));
                area
            })
            .collect();
        let mut order: Vec<usize> = (0..shells.len()).collect();
        // The shells are shuffled, so that the first sixteenth of the work tells whether all of it is too much.
        order.sort_by_key(|&cell| scramble(shells[cell] as u64));
        let (tests, mut done) = (Cell::new(0), 0);
        for shell in order.chunk_by(|&a, &b| shells[a] == shells[b]) {
            let volume: f64 =
                shell.iter().map(|&cell| areas[cell].dot(self.cells[cell].middle - center)).sum();
            let faces = shell.iter().flat_map(|&cell| &self.cells[cell].faces);
            let mut vertices: Vec<u32> =
                faces.flat_map(|face| &self.faces[face.0 as usize]).copied().collect();
            vertices.sort_unstable();
            vertices.dedup();
            let is_other = |cell: usize| {
                tests.set(tests.get() + 1);
                shells[cell] != shells[shell[0]]
            };
            done += shell.len();
            let share = (done as f64 / shells.len() as f64).max(1.0 / 16.0);
            let has_budget =
                || f64::from(tests.get()) <= share * f64::from(Polytope::MAX_CELL_TESTS);
            let is_within_others =
                |&vertex: &u32| has_budget() && self.winding(self.at(vertex), is_other) % 2 != 0;
            let is_hollow = shell.len() < shells.len() && vertices.iter().all(is_within_others);
            if !has_budget() {
                return Err(PolytopeError::TooTangled);
            }
            let sign = if (volume < 0.0) == is_hollow { 1 } else { -1 };
            for &index in shell {
                let cell = &mut self.cells[index];
                cell.faces.iter_mut().for_each(|face| face.1 *= sign);
                if areas[index].dot(cell.normal.into()) * f64::from(sign) < 0.0 {
                    (cell.normal, cell.offset) = (crate::Vec4::ZERO - cell.normal, -cell.offset);
                }
            }
        }
        Ok(areas.iter().map(|area| area.length() / 6.0).sum())
    }
}
