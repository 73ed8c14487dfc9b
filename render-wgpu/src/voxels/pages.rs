//! Quads on the device.
//!
//! They lie in pages of a table, and a frame draws one instance for each page that it wants. So an edit sends only its
//! own chunk, and any choice of chunks and directions is a single call.

use crate::RenderError;
use crate::draw_list::MAX_QUADS;
use crate::gpu::Gpu;
use crate::table::{Table, Texel};

/// The alpha of glass that is given none: 45%.
pub(super) const GLASS_ALPHA: u8 = 115;

/// Up to [`MAX_QUADS`] quads of one chunk.
#[derive(Clone, Copy)]
pub(super) struct Page {
    /// Where they are in the table.
    pub start: usize,
    pub quads: usize,
    pub is_opaque: bool,
}

/// A table of quads, each of `N` texels.
pub(super) struct Pages<const N: usize> {
    pub gpu: Gpu,
    pub table: Table,
    /// The starts of pages that no chunk uses.
    free: Vec<usize>,
    /// Where the last page ends.
    end: usize,
}

impl<const N: usize> Pages<N> {
    pub(super) fn new(gpu: Gpu) -> Self {
        Self { table: Table::new(&gpu), free: Vec::new(), end: 0, gpu }
    }

    pub(super) fn store(
        &mut self,
        quads: &[[Texel; N]],
        is_opaque: bool,
    ) -> Result<Vec<Page>, RenderError> {
        let page = |quads: &[[Texel; N]]| {
            let start = self.free.pop().unwrap_or(self.end);
            self.end = self.end.max(start + N * MAX_QUADS);
            Table::check(
                &self.gpu,
                if N == 1 { "voxel quads" } else { "corners of 4D voxels" },
                self.end,
            )?;
            // The rest of a page is quads of no size.
            let mut page = [[[0; 4]; N]; MAX_QUADS];
            page[..quads.len()].copy_from_slice(quads);
            self.table.write(start, page.as_flattened());
            Ok(Page { start, quads: quads.len(), is_opaque })
        };
        quads.chunks(MAX_QUADS).map(page).collect()
    }

    pub(super) fn release(&mut self, pages: impl DoubleEndedIterator<Item = Page>) {
        self.free.extend(pages.rev().map(|page| page.start));
    }

    pub(super) fn upload(&mut self) -> Result<(), RenderError> {
        self.gpu.guarded(|| {
            self.table.upload(&self.gpu);
            Ok(())
        })
    }
}

/// The shaders tell glass by an alpha below 255.
pub(super) fn pack_paint([r, g, b, alpha]: [u8; 4], is_opaque: bool) -> u32 {
    u32::from_le_bytes([r, g, b, if is_opaque { u8::MAX } else { alpha.min(254) }])
}
