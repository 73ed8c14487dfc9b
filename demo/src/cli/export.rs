//! `demo export`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;

use super::arguments::{Moment, print, tolerance};
use crate::export::{self, MeshFormat};
use crate::output;
use crate::read::files::Format;

#[derive(Args)]
pub(super) struct Export {
    #[command(flatten)]
    moment: Moment,
    /// A .toml for the whole scene, a .vox for its voxels, or an .obj, .stl or .glb for what the slice shows. One that is there already is replaced
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The error allowed on curved surfaces of a mesh [default: 1/1000 of each object's size]
    #[arg(long, value_name = "METERS", allow_hyphen_values = true, value_parser = tolerance)]
    tolerance: Option<f32>,
}

#[derive(Serialize)]
struct Written {
    file: String,
}

impl Export {
    pub(super) fn run(self) -> Result<()> {
        let file = self.output.display().to_string();
        match Format::of(&self.output) {
            Some(Format::Toml) => {
                output::replace(&self.output, || Ok(self.moment.open()?.to_toml()?.into()))?;
            }
            Some(Format::Vox) => output::replace(&self.output, || self.voxels())?,
            _ if let Some(format) = MeshFormat::of(&self.output) => {
                output::replace(&self.output, || self.meshes(format))?
            }
            _ => bail!("{file}: the output's name must end in .toml, .vox, .obj, .stl or .glb"),
        }
        print(&Written { file })
    }

    fn meshes(&self, format: MeshFormat) -> Result<Vec<u8>> {
        let (models, endless) = export::models(&self.moment.open()?, self.tolerance)?;
        endless.iter().for_each(|name| eprintln!("{name:?} is endless, and is left out."));
        if models.is_empty() {
            eprintln!("The slice shows nothing to export.");
        }
        format.write(&models)
    }

    fn voxels(&self) -> Result<Vec<u8>> {
        let (scene, name) = (self.moment.open()?, self.moment.scene.display());
        if scene.terrain4().is_some() {
            bail!("{name}: its voxels are 4D, and a .vox holds only 3D ones");
        }
        let terrain =
            scene.terrain().with_context(|| format!("{name}: the scene has no voxels"))?;
        let bytes =
            terrain.to_vox().with_context(|| format!("{name}: cannot export the voxels"))?;
        if let Some(notice) = terrain.export_notice() {
            eprintln!("{notice}");
        }
        Ok(bytes)
    }
}
