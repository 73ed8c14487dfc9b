//! `demo export`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;

use super::arguments::{Moment, print};
use crate::output;
use crate::read::files::Format;

#[derive(Args)]
pub(super) struct Export {
    #[command(flatten)]
    moment: Moment,
    /// A .toml for the whole scene, or a .vox for its voxels. One that is there already is replaced
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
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
            _ => bail!("{file}: the output's name must end in .toml or .vox"),
        }
        print(&Written { file })
    }

    fn voxels(&self) -> Result<Vec<u8>> {
        let (scene, name) = (self.moment.open()?, self.moment.scene.display());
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
