//! The open scene as its file has it.

use std::cell::OnceCell;

use anyhow::Result;
use voxel::Bounds;

use super::source::Source;
use crate::{Object, Scene, View};

/// A second world would double the memory of a large scene, so there is none until a restart asks for it.
#[derive(Debug)]
pub(super) struct Start {
    pub(super) view: View,
    /// The `previous` pose of each is where it starts.
    pub(super) objects: Vec<Object>,
    pub(super) has_voxels: bool,
    pub(super) view_box: Option<Bounds>,
    source: Source,
    scene: OnceCell<Scene>,
}

impl Start {
    /// `source` has just loaded `scene`.
    pub(super) fn new(source: &Source, scene: &Scene) -> Self {
        Self {
            view: scene.view,
            objects: scene.objects.clone(),
            has_voxels: scene.terrain.is_some(),
            view_box: scene.terrain().and_then(|terrain| terrain.grid.view()),
            source: source.clone(),
            scene: OnceCell::new(),
        }
    }

    pub(super) fn scene(&self) -> Result<Scene> {
        if let Some(scene) = self.scene.get() {
            return Ok(scene.clone());
        }
        let scene = self.source.load_again()?;
        Ok(self.scene.get_or_init(|| scene).clone())
    }
}
