//! Walking the scene graph to where each model is shown.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;
use core::cell::Cell;

use super::parse::{File, Model};
use super::{MAX_INSTANCES, MAX_NODES, MAX_VOXELS, VoxError};
use crate::Bounds;

/// A turn or mirror that keeps to the axes, then a shift: p ↦ R·p + t, in the file's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// For each row of R, the column that is not zero and the ±1 there.
    rows: [(u8, i8); 3],
    /// No sum of [`MAX_NODES`] 32-bit shifts overflows it.
    translation: [i64; 3],
}

impl Default for Placement {
    fn default() -> Self {
        Self { rows: [(0, 1), (1, 1), (2, 1)], translation: [0; 3] }
    }
}

impl Placement {
    /// Bits 0–1 and 2–3 of `rotation` are the columns of the first two rows, and bits 4–6 are set for negative rows.
    pub(super) fn new(rotation: i32, translation: [i32; 3]) -> Option<Self> {
        let code = u8::try_from(rotation).ok()?;
        let (first, second) = (code & 3, code >> 2 & 3);
        (first != second && first < 3 && second < 3).then(|| {
            let columns = [first, second, 3 - first - second];
            let rows = from_fn(|i| (columns[i], if code >> (4 + i) & 1 == 0 { 1 } else { -1 }));
            Self { rows, translation: translation.map(i64::from) }
        })
    }

    #[inline]
    fn turn(&self, vector: [i64; 3]) -> [i64; 3] {
        from_fn(|i| vector[usize::from(self.rows[i].0)] * i64::from(self.rows[i].1))
    }

    /// `child` first, then this.
    fn after(&self, child: &Self) -> Self {
        let shift = self.turn(child.translation);
        let rows = self.rows.map(|(column, sign)| {
            let (column, child_sign) = child.rows[usize::from(column)];
            (column, sign * child_sign)
        });
        Self { rows, translation: from_fn(|i| shift[i] + self.translation[i]) }
    }

    /// The grid's cell for a voxel of `model`: ⌊R·(v + ½ − ⌊size / 2⌋) + t⌋, turned y up.
    #[inline]
    pub(super) fn cell(&self, model: &Model, voxel: [u8; 3]) -> [i64; 3] {
        // It is the voxel's center that turns, here in half cells. Turning its corner is one off on each negated axis.
        let center =
            self.turn(from_fn(|i| 2 * (i64::from(voxel[i]) - i64::from(model.size[i] / 2)) + 1));
        let [x, y, z] = from_fn(|i| center[i].div_euclid(2) + self.translation[i]);
        [x, z, -1 - y]
    }
}

type Instance<'a> = (&'a Model<'a>, Placement);

/// Each model that is shown, with its place. All are within the limits.
pub(super) fn instances<'a>(file: &'a File) -> Result<Vec<Instance<'a>>, VoxError> {
    let instances = if file.nodes.is_empty() {
        vec![(&file.models[0], Placement::default())]
    } else {
        walk(file)?
    };
    let voxels = instances.iter().map(|(model, _)| model.voxels.len() as u64).sum();
    if voxels > MAX_VOXELS {
        return Err(VoxError::TooManyVoxels(voxels));
    }
    for (model, placement) in &instances {
        for cell in model.corners.into_iter().flatten().map(|corner| placement.cell(model, corner))
        {
            if cell.iter().any(|c| c.abs() > Bounds::LIMIT.max[0].into()) {
                return Err(VoxError::Range(cell));
            }
        }
    }
    Ok(instances)
}

/// Depth first from node 0, with a stack of its own, since a file may nest deeper than the thread's allows.
fn walk<'a>(file: &'a File) -> Result<Vec<Instance<'a>>, VoxError> {
    struct Ancestor<'a> {
        on_path: &'a Cell<bool>,
        hidden: bool,
        placement: Placement,
        children: &'a [[u8; 4]],
    }
    let mut instances = Vec::new();
    let mut path = Vec::<Ancestor>::new();
    let mut id = 0;
    for _ in 0..MAX_NODES {
        let node = file.nodes.get(&id).ok_or(VoxError::MissingNode(id))?;
        if node.on_path.replace(true) {
            return Err(VoxError::Cycle(id));
        }
        let hidden = node.hidden
            || node.layer.is_some_and(|layer| file.hidden_layers.contains(&layer))
            || path.last().is_some_and(|parent| parent.hidden);
        let placement =
            path.last().map_or(node.placement, |parent| parent.placement.after(&node.placement));
        if let Some(index) = node.model.filter(|_| !hidden) {
            instances.push((
                file.models.get(index as usize).ok_or(VoxError::MissingModel(index))?,
                placement,
            ));
            if instances.len() > MAX_INSTANCES {
                return Err(VoxError::TooManyInstances);
            }
        }
        path.push(Ancestor { on_path: &node.on_path, hidden, placement, children: node.children });
        while let Some(done) = path.pop_if(|last| last.children.is_empty()) {
            done.on_path.set(false);
        }
        let Some(&next) = path.last_mut().and_then(|last| last.children.split_off_first()) else {
            return Ok(instances);
        };
        id = u32::from_le_bytes(next);
    }
    Err(VoxError::TooManyNodes)
}
