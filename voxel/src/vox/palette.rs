//! Colors and materials.

use alloc::format;

use super::VoxError;
use super::bytes::{Attributes, Reader};
use super::document::{Document, Part};
use crate::Voxel;

/// What a cell of a [flattened](Document::flatten) document holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Paint {
    /// Its place in the palette, from 1 to 255. Two indices may share a color, and games use them as materials.
    pub index: u8,
    /// sRGB, and an alpha that is below 255 if its [material](Material::transparency) lets light through.
    pub color: [u8; 4],
}

impl Voxel for Paint {
    #[inline]
    fn is_opaque(self) -> bool {
        self.color.is_opaque()
    }
}

/// The least alpha of a [`Paint`]. The clearest glass shows in MagicaVoxel by its reflections, and must not vanish.
const FAINTEST: u8 = 48;

/// How the voxels of one palette index take light.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material {
    /// `_type` is `_diffuse`, `_metal`, `_glass`, `_emit`, `_blend` or `_media`. The rest are numbers, such as `_rough`.
    pub attributes: Attributes,
}

impl Material {
    /// One of its attributes, if that is a finite number.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.attributes.get(key)?.trim().parse().ok().filter(|number: &f32| number.is_finite())
    }

    /// The share of light that passes, from 0 to 1. Glass and clouds that give no number let half through.
    pub fn transparency(&self) -> f32 {
        // Each version of MagicaVoxel has its own name for it.
        let given = ["_trans", "_alpha", "_weight"].into_iter().find_map(|key| self.number(key));
        match self.attributes.get("_type").as_deref() {
            Some("_glass" | "_media") => given.unwrap_or(0.5).clamp(0.0, 1.0),
            Some("_blend") => given.unwrap_or(0.0).clamp(0.0, 1.0),
            _ => 0.0,
        }
    }

    pub(super) fn glass(alpha: u8) -> Self {
        let share = format!("{:.4}", 1.0 - f32::from(alpha) / 255.0);
        let entries =
            [("_type", "_glass"), ("_alpha", &share), ("_trans", &share), ("_ior", "0.3")];
        Self { attributes: Attributes::new(entries) }
    }

    /// A `MATL` chunk or the older `MATT`, with its palette index.
    pub(super) fn read(chunk: [u8; 4], mut content: Reader) -> Option<(u8, Self)> {
        let index = content.number().ok()?.try_into().ok()?;
        if &chunk == b"MATL" {
            return Some((index, Self { attributes: content.attributes().ok()? }));
        }
        let kind = ["_diffuse", "_metal", "_glass", "_emit"].get(content.number().ok()? as usize)?;
        let weight = format!("{}", f32::from_bits(content.number().ok()?));
        Some((index, Self { attributes: Attributes::new([("_type", kind), ("_weight", &weight)]) }))
    }
}

/// The colors of a file with no `RGBA` chunk: a cube of six levels without black, and ramps of red, green, blue and gray.
pub(super) fn default_palette() -> [[u8; 4]; 255] {
    const RAMP: [u8; 10] = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
    core::array::from_fn(|n| {
        let [r, g, b] = match n.checked_sub(215) {
            None => [n / 36, n / 6 % 6, n % 6].map(|level| 255 - 51 * level as u8),
            Some(n) => [0, 1, 2].map(|i| if n / 10 == i || n / 10 == 3 { RAMP[n % 10] } else { 0 }),
        };
        [r, g, b, u8::MAX]
    })
}

impl Document {
    /// The material of a palette index, if the file gives one.
    pub fn material(&self, index: u8) -> Option<&Material> {
        self.materials.get(&index)
    }

    /// The color of a palette index. `None` for 0, which stands for an empty cell.
    pub fn paint(&self, index: u8) -> Option<Paint> {
        let [r, g, b, _] = self.palette[usize::from(index.checked_sub(1)?)];
        let transparency = self.material(index).map_or(0.0, Material::transparency);
        let alpha = (255.0 * (1.0 - transparency)).round() as u8;
        Some(Paint { index, color: [r, g, b, alpha.max(FAINTEST)] })
    }

    /// A plain paint of this sRGB color to edit with. Ask when the user edits, so that a full palette is refused then.
    ///
    /// If the palette has none, the color takes an index that no model uses, that has no special material and that
    /// has not been handed out before.
    ///
    /// # Errors
    /// If there is no such index.
    pub fn paint_for(&mut self, [r, g, b]: [u8; 3]) -> Result<Paint, VoxError> {
        let is_plain = |index: &u8| {
            let kind = self.material(*index).and_then(|material| material.attributes.get("_type"));
            kind.is_none_or(|kind| kind == "_diffuse")
        };
        let color = [r, g, b, u8::MAX];
        let has_color = |&index: &u8| self.paint(index).is_some_and(|paint| paint.color == color);
        let is_free = |index: &u8| !self.taken[usize::from(*index)] && is_plain(index);
        let found = (1..=255).filter(has_color).find(is_plain);
        let index = found.or_else(|| (1..=255).rfind(is_free)).ok_or(VoxError::PaletteFull)?;
        self.taken[usize::from(index)] = true;
        if found.is_none() {
            self.palette[usize::from(index) - 1] = color;
            if !self.chunks.iter().any(|chunk| chunk.part == Part::Palette) {
                self.add_palette();
            }
        }
        Ok(Paint { index, color })
    }
}
