//! `demo info`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use serde::Serialize;

use super::arguments::print;
use crate::ReadError;
use crate::read::files::{self, Format, Lists, read_file};

#[derive(Args)]
pub(super) struct Info {
    /// A .vox or .off file
    file: PathBuf,
}

#[derive(Serialize)]
struct VoxInfo {
    voxels: u64,
    min: Option<[i32; 3]>,
    max: Option<[i32; 3]>,
    visible_faces: u64,
    colors: BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct OffInfo {
    vertices: usize,
    cells: usize,
    hypervolume: f32,
}

impl Info {
    pub(super) fn run(self) -> Result<()> {
        let bytes = || files::bytes(&self.file, &mut read_file);
        match Format::of(&self.file) {
            Some(Format::Vox) => {
                let grid = voxel::vox::read(&bytes()?)
                    .map_err(|error| ReadError::new(&self.file, error))?;
                let mut colors = BTreeMap::new();
                grid.iter().for_each(|(_, color)| *colors.entry(color).or_default() += 1);
                print(&VoxInfo {
                    voxels: grid.len(),
                    min: grid.bounds().map(|bounds| bounds.min),
                    max: grid.bounds().map(|bounds| bounds.max),
                    visible_faces: grid
                        .visible_faces()
                        .map(|(_, _, faces)| faces.len() as u64)
                        .sum(),
                    colors: colors
                        .into_iter()
                        .map(|([r, g, b], count)| (format!("#{r:02x}{g:02x}{b:02x}"), count))
                        .collect(),
                })
            }
            Some(Format::Off) => {
                let lists = Lists::of_off(&self.file, &bytes()?)?;
                print(&OffInfo {
                    vertices: lists.vertices.len(),
                    cells: lists.cells.len(),
                    hypervolume: lists.moments.volume,
                })
            }
            _ => bail!("{}: not a .vox or .off file", self.file.display()),
        }
    }
}
