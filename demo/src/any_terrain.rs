//! A scene's voxels, for code that does not care whether they are 3D or 4D.

use std::fmt;

use anyhow::{Result, ensure};
use picking::{HitKind, Solids};
use sdf4::{Camera, Ray, Vec4};
use serde::{Deserialize, Serialize};
use voxel::vox::Paint;
use voxel::{Face4, GridN, Voxel};

use crate::terrain::resized;
use crate::trace::Precision;
use crate::{Color, Scene, TerrainN};

/// The share of a voxel by which a turned slice is moved off the walls between voxels.
const HAIR: f32 = 1.0 / 1024.0;

/// It is shown and stored as its three or four coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    Three([i32; 3]),
    Four([i32; 4]),
}

impl Cell {
    pub(crate) fn coordinates<const N: usize>(self) -> [i32; N] {
        match self {
            Self::Three(cell) => resized(cell),
            Self::Four(cell) => resized(cell),
        }
    }

    /// Another cell with as many coordinates.
    pub(crate) fn like(self, cell: [i32; 4]) -> Self {
        if let Self::Three(_) = self { Self::Three(resized(cell)) } else { Self::Four(cell) }
    }

    pub(crate) fn beside(self, face: Face4) -> Self {
        self.like(face.neighbor(self.coordinates()))
    }
}

impl<const N: usize> From<[i32; N]> for Cell {
    fn from(cell: [i32; N]) -> Self {
        if N == 3 { Self::Three(resized(cell)) } else { Self::Four(resized(cell)) }
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Three(cell) => cell.fmt(f),
            Self::Four(cell) => cell.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct VoxelHit {
    pub(crate) cell: Cell,
    pub(crate) paint: Paint,
    /// `None` for a ray that starts inside.
    pub(crate) face: Option<Face4>,
    pub(crate) is_grazed: bool,
    pub(crate) t: f64,
    pub(crate) point: Vec4,
}

pub(crate) fn face4<const N: usize>(face: picking::Face<N>) -> Face4 {
    Face4::ALL[2 * face.axis() + usize::from(face.sign() == picking::Sign::Plus)]
}

impl<const N: usize> From<picking::Hit<Paint, N>> for VoxelHit {
    fn from(hit: picking::Hit<Paint, N>) -> Self {
        Self {
            cell: hit.cell.into(),
            paint: hit.value,
            face: hit.face().map(face4),
            is_grazed: matches!(hit.kind, HitKind::Grazed(_)),
            t: hit.t,
            point: resized(hit.point).into(),
        }
    }
}

/// A 3D voxel is the same at every w, so to it a ray has none.
pub(crate) fn voxel_ray<const N: usize>(ray: Ray, range: f32) -> Option<picking::Ray<N>> {
    let [origin, direction] = [ray.origin(), ray.direction()].map(|v| resized(v.to_array()));
    picking::Ray::new(origin, direction).ok()?.with_max_t(range.into()).ok()
}

pub(crate) trait AnyTerrain: Sync {
    fn side(&self) -> f32;
    fn cell_at(&self, point: Vec4) -> Option<Cell>;
    fn is_in_view(&self, cell: Cell) -> bool;
    fn get(&self, cell: Cell) -> Option<Paint>;
    /// Returns what the cell held.
    fn set(&mut self, cell: Cell, paint: Option<Paint>) -> Result<Option<Paint>>;
    fn paint(&mut self, color: Color) -> Paint;
    fn listed(&self, index: u8) -> Option<Paint>;
    fn is_by_direction(&self) -> bool;
    fn tinted_color(&self, voxel: Paint, face: Face4, cell: Cell) -> Color;
    fn cast(&self, ray: Ray, range: f32, precision: Precision) -> Option<VoxelHit>;
    /// The first voxel that is not glass, and the glass in front of it. As on the GPU, a pane is where the ray enters glass
    /// from the air or from another kind.
    fn cast_through_glass(&self, ray: Ray, range: f32) -> (Option<VoxelHit>, Vec<VoxelHit>);
}

impl<const N: usize> AnyTerrain for TerrainN<N>
where
    GridN<Paint, N>: Solids<N, Value = Paint>,
{
    fn side(&self) -> f32 {
        self.layout.size()
    }

    fn cell_at(&self, point: Vec4) -> Option<Cell> {
        self.layout.cell_at(resized(point.to_array())).map(Cell::from)
    }

    fn is_in_view(&self, cell: Cell) -> bool {
        self.grid.view().is_none_or(|view| view.contains(cell.coordinates()))
    }

    fn get(&self, cell: Cell) -> Option<Paint> {
        self.grid.get(cell.coordinates())
    }

    fn set(&mut self, cell: Cell, paint: Option<Paint>) -> Result<Option<Paint>> {
        ensure!(
            Cell::from(cell.coordinates::<N>()) == cell,
            "the voxels are {N}D now, and have no cell {cell:?}"
        );
        Ok(self.grid.set(cell.coordinates(), paint)?)
    }

    fn paint(&mut self, color: Color) -> Paint {
        self.paint(color)
    }

    fn listed(&self, index: u8) -> Option<Paint> {
        self.listed(index)
    }

    fn is_by_direction(&self) -> bool {
        self.by_direction
    }

    fn tinted_color(&self, voxel: Paint, face: Face4, cell: Cell) -> Color {
        self.tinted_color(voxel, face, cell.coordinates::<3>()[1])
    }

    fn cast(&self, ray: Ray, range: f32, precision: Precision) -> Option<VoxelHit> {
        precision.cast(self, voxel_ray(ray, range)?)
    }

    fn cast_through_glass(&self, ray: Ray, range: f32) -> (Option<VoxelHit>, Vec<VoxelHit>) {
        voxel_ray(ray, range)
            .map_or_else(Default::default, |ray| through_glass(self.layout, &self.grid, ray))
    }
}

/// See [`AnyTerrain::cast_through_glass`].
pub(crate) fn through_glass<const N: usize>(
    layout: picking::Layout<N>,
    grid: &impl Solids<N, Value = Paint>,
    ray: picking::Ray<N>,
) -> (Option<VoxelHit>, Vec<VoxelHit>) {
    let first = layout.cast(ray, grid);
    let Some(bounds) = grid.bounds().filter(|_| first.is_some_and(|hit| !hit.value.is_opaque()))
    else {
        return (first.map(VoxelHit::from), Vec::new());
    };
    let solid = layout.cast(ray, &picking::Filter::new(grid, |paint| paint.is_opaque()));
    let (mut panes, mut before) = (Vec::new(), None);
    for step in layout
        .cells_within(ray, bounds)
        .take_while(|step| solid.is_none_or(|hit| hit.cell != step.cell))
    {
        let voxel = grid.get(step.cell);
        if let Some((value, face)) = voxel.zip(step.face).filter(|_| voxel != before) {
            let kind = HitKind::Entered(face);
            panes.push(
                picking::Hit { cell: step.cell, value, kind, t: step.t, point: ray.at(step.t) }
                    .into(),
            );
        }
        before = voxel;
    }
    (solid.map(VoxelHit::from), panes)
}

impl Scene {
    pub(crate) fn any_terrain(&self) -> Option<&dyn AnyTerrain> {
        self.terrain().map(|terrain| terrain as _).or(self.terrain4().map(|terrain| terrain as _))
    }

    pub(crate) fn any_terrain_mut(&mut self) -> Option<&mut dyn AnyTerrain> {
        if self.terrain.is_some() { Some(self.terrain_mut()?) } else { Some(self.terrain4_mut()?) }
    }

    /// `camera`, moved a hair to the higher side of its slice if that may lie on walls between voxels. Round numbers put it
    /// there, and then the rounding of each ray would choose a side for itself.
    pub(crate) fn clear_of_walls(&self, mut camera: Camera) -> Camera {
        let hidden = camera.off_slice();
        let axis = hidden.abs().max_position();
        if let Some(terrain) = self.any_terrain().filter(|_| self.terrain4.is_some() || axis != 3) {
            camera.pose.position += hidden * (HAIR * terrain.side()).copysign(hidden[axis]);
        }
        camera
    }
}
