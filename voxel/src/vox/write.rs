//! From a document to bytes.

use alloc::vec::Vec;

use super::bytes::Writer;
use super::document::Part;
use super::{Document, MAX_BYTES, VoxError};

impl Document {
    /// The `.vox` file. Chunks keep their order, and those that no edit has touched their bytes.
    ///
    /// # Errors
    /// If it would be past [`MAX_BYTES`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, VoxError> {
        check_length(self.models.iter().map(|model| 4 * model.voxels().len() as u64).sum())?;
        let mut out = Writer(b"VOX ".into());
        out.numbers(&[self.version]);
        out.chunk(*b"MAIN", 0, |out| out.0.extend(&self.margins[0]));
        let start = out.0.len();
        for chunk in &self.chunks {
            let (content, children) = chunk.rest.split_at(chunk.rest.len() - chunk.children);
            out.chunk(self.kind(chunk.part), children.len(), |out| {
                self.write_part(chunk.part, out);
                out.0.extend(content);
            });
            out.0.extend(children);
        }
        let length = out.0.len() - start;
        let stated = self.strays.filter(|&(read, _)| read == length);
        out.patch(16, stated.map_or(length, |(_, stated)| stated as usize));
        out.0.extend(&self.margins[1]);
        check_length(out.0.len() as u64)?;
        Ok(out.0)
    }

    fn kind(&self, part: Part) -> [u8; 4] {
        match part {
            Part::Size(_) => *b"SIZE",
            Part::Voxels(_) => *b"XYZI",
            Part::Node(id) => self.nodes[&id].chunk_kind(),
            Part::Palette => *b"RGBA",
            Part::Pack => *b"PACK",
            Part::Kept(kind) => kind,
        }
    }

    fn write_part(&self, part: Part, out: &mut Writer) {
        match part {
            Part::Size(model) => out.numbers(&self.models[model].size()),
            Part::Voxels(model) => {
                let voxels = self.models[model].voxels();
                out.numbers(&[voxels.len() as u32]);
                out.0.extend(voxels.as_flattened());
            }
            Part::Node(id) => {
                out.numbers(&[id]);
                self.nodes[&id].write(out);
            }
            Part::Palette => out.0.extend(self.palette.as_flattened()),
            Part::Pack => out.numbers(&[self.models.len() as u32]),
            Part::Kept(_) => {}
        }
    }
}

pub(super) fn check_length(bytes: u64) -> Result<(), VoxError> {
    if bytes <= MAX_BYTES as u64 { Ok(()) } else { Err(VoxError::TooLarge(bytes)) }
}
