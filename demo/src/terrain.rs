//! A scene's voxels: where they stand, how they are colored, and the `.vox` file that they came from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use picking::Layout;
use sdf4::{Aabb, Vec4};
use voxel::vox::{self, Document, Paint, VoxError};
use voxel::{BoundsN, Face, Face4, Grid, GridN, Maze4, Tint, Voxel};

use crate::Color;

/// The index of a [`Paint`] that has no place in a palette until it is exported.
const UNLISTED: u8 = 0;

/// 3D voxels, which are the same at every w.
pub type Terrain = TerrainN<3>;
/// 4D voxels.
pub type Terrain4 = TerrainN<4>;

/// A grid of colored voxels. Cell k of each axis spans k to k + 1 voxel sides from the world's origin.
#[derive(Clone, Debug, Default)]
pub struct TerrainN<const N: usize> {
    /// The voxels, and the view box. [`paint`](Self::paint) gives the value for a new one.
    pub grid: GridN<Paint, N>,
    /// The side of a voxel.
    pub layout: Layout<N>,
    /// Brightening by height.
    pub tint: Option<Tint>,
    /// Whether each face has the color of its direction, in place of its voxel's.
    pub by_direction: bool,
    /// The 4D maze that the grid began as.
    pub maze: Option<Arc<Maze4>>,
    /// The file whose first frame the grid began as. It is never edited, so that undoing every edit leaves no trace.
    document: Option<Arc<Document>>,
    /// The new colors that its palette has been found to have room for.
    admitted: BTreeSet<Color>,
}

/// An sRGB value with `factor` times the light, as the renderer tints it.
fn scale_light(channel: u8, factor: f32) -> u8 {
    (f32::from(channel) * factor.powf(1.0 / 2.2)).round() as u8
}

/// Without its w, or with a w of zero.
pub(crate) fn resized<T: Copy + Default, const N: usize, const M: usize>(vector: [T; N]) -> [T; M] {
    std::array::from_fn(|i| vector.get(i).copied().unwrap_or_default())
}

pub(crate) fn rgb(Paint { color: [r, g, b, _], .. }: Paint) -> Color {
    [r, g, b]
}

impl<const N: usize> TerrainN<N> {
    /// The value for a new voxel of this color. If the palette of the voxels' file has no room for it, it is the
    /// nearest color that is there, so that the voxels can always be exported.
    pub fn paint(&mut self, color @ [r, g, b]: Color) -> Paint {
        let unlisted = Paint { index: UNLISTED, color: [r, g, b, u8::MAX] };
        let Some(document) = self.document.as_deref().filter(|_| !self.admitted.contains(&color))
        else {
            return unlisted;
        };
        let mut trial = document.clone();
        if self.admitted.iter().chain([&color]).all(|&color| trial.paint_for(color).is_ok()) {
            self.admitted.insert(color);
            return unlisted;
        }
        let paints = (1..=u8::MAX).filter_map(|index| document.paint(index));
        let error = |paint: &Paint| {
            let squares = [0, 1, 2].map(|i| u32::from(paint.color[i].abs_diff(color[i])).pow(2));
            (!paint.is_opaque(), squares.iter().sum::<u32>())
        };
        paints.min_by_key(error).expect("a palette has 255 colors")
    }

    /// The paint at an index of the palette of the voxels' file.
    pub(crate) fn listed(&self, index: u8) -> Option<Paint> {
        self.document.as_ref()?.paint(index)
    }

    /// The color of one face of a voxel, before the tint.
    pub fn color(&self, voxel: Paint, face: impl Into<Face4>) -> Color {
        if let Some(face) = face.into().to_3d().filter(|_| self.by_direction) {
            voxel::maze_color(face).map(|share| scale_light(255, share))
        } else {
            rgb(voxel)
        }
    }

    /// The color of one face of a voxel at height `y`.
    pub fn tinted_color(&self, voxel: Paint, face: impl Into<Face4>, y: i32) -> Color {
        let color = self.color(voxel, face);
        self.tint.map_or(color, |tint| color.map(|channel| scale_light(channel, tint.at(y))))
    }

    /// The space that `cells` fill. In 3D it is at w = 0.
    pub fn aabb(&self, cells: BoundsN<N>) -> Aabb {
        let corner =
            |cell: [i32; N]| Vec4::from(resized(cell).map(|c| c as f32)) * self.layout.size();
        Aabb { min: corner(cells.min), max: corner(cells.max.map(|last| last + 1)) }
    }
}

impl Terrain {
    /// The first frame of a `.vox` file.
    pub(crate) fn from_vox(bytes: &[u8]) -> Result<Self, VoxError> {
        let document = Document::from_bytes(bytes)?;
        Ok(Self { grid: document.flatten(0)?, document: Some(document.into()), ..Self::default() })
    }

    /// All the voxels as a `.vox` file.
    ///
    /// If they came from one, it is that file with the edits in it, and with all else that it held. Otherwise each
    /// voxel has the color that its top face is drawn in, and a maze is moved into MagicaVoxel's world, or refused if
    /// it is too large for that.
    pub fn to_vox(&self) -> Result<Vec<u8>, VoxError> {
        if let Some(document) = &self.document {
            return self.edited(Document::clone(document))?.to_bytes();
        }
        let Some(Tint { lowest, highest }) = self.tint else {
            return vox::write(&self.grid, |voxel| self.color(voxel, Face::Top));
        };
        let offset = self.grid.bounds().map_or(Ok([0; 3]), vox::fit_world)?;
        // A maze has few colors and few heights, and millions of voxels.
        let mut colors = BTreeMap::new();
        let tinted = self.grid.iter().map(|(cell, voxel)| {
            let y = cell[1].clamp(lowest, highest);
            let color = || self.tinted_color(voxel, Face::Top, y);
            (cell, *colors.entry((voxel, y)).or_insert_with(color))
        });
        let tinted = Grid::from_voxels(tinted).expect("these cells are in a grid already");
        Document::from_grid(&tinted, offset, |[r, g, b]| [r, g, b, u8::MAX])?.to_bytes()
    }

    /// What whoever exports the voxels should know about their place in MagicaVoxel's world.
    pub fn export_notice(&self) -> Option<String> {
        let bounds = self.grid.bounds().filter(|_| self.document.is_none())?;
        match vox::fit_world(bounds) {
            Ok([0, 0, 0]) => None,
            Ok(offset) if self.tint.is_some() => {
                Some(format!("The maze is moved by {offset:?} to fit MagicaVoxel's world."))
            }
            _ => Some(
                "Some voxels lie past MagicaVoxel's world of ±1000, and it drops those.".into(),
            ),
        }
    }

    fn edited(&self, mut document: Document) -> Result<Document, VoxError> {
        let mut grid = self.grid.clone();
        let unlisted = || self.grid.iter().filter(|(_, paint)| paint.index == UNLISTED);
        // In the order in which `paint` tried them.
        let colors: BTreeSet<Color> = unlisted().map(|(_, paint)| rgb(paint)).collect();
        let listed = colors.into_iter().map(|color| Ok((color, document.paint_for(color)?)));
        let listed = listed.collect::<Result<BTreeMap<_, _>, VoxError>>()?;
        for (cell, paint) in unlisted() {
            grid.insert(cell, listed[&rgb(paint)]).expect("this cell is in a grid already");
        }
        document.update(0, &grid)?;
        Ok(document)
    }
}
