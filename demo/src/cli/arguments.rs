//! What the commands share: their common arguments, and how they print a result.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::Scene;
use crate::read::limits::MAX_NUMBER;

pub(super) const SCENE_HELP: &str = "A .toml, .vox or .off file, or gallery, tesseract, sandbox, maze, big-maze, marbles, hill, maze4, hills or playground";

/// A scene at one moment.
#[derive(Args)]
pub(super) struct Moment {
    #[arg(help = SCENE_HELP)]
    pub(super) scene: PathBuf,
    /// The camera's w, in place of the scene's
    #[arg(long, allow_hyphen_values = true, value_parser = coordinate)]
    pub(super) w: Option<f32>,
    /// Simulate this long first
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_hyphen_values = true, value_parser = seconds)]
    pub(super) time: f64,
}

impl Moment {
    pub(super) fn open(&self) -> Result<Scene> {
        let mut scene = Scene::open(&self.scene)?;
        scene.run_until(self.time);
        scene.view.orbit.target.w = self.w.unwrap_or(scene.view.orbit.target.w);
        Ok(scene)
    }
}

/// A scene at one moment, as a picture shows it.
#[derive(Args)]
pub(super) struct Shot {
    #[command(flatten)]
    pub(super) moment: Moment,
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub(super) size: [u32; 2],
}

pub(super) fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height of at least 1, as in 1280x720")
}

pub(super) fn coordinate(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|w: &f32| w.abs() <= MAX_NUMBER)
        .ok_or("expected a finite number within ±1e9")
}

pub(super) fn tolerance(text: &str) -> Result<f32, &'static str> {
    coordinate(text).ok().filter(|&meters| meters > 0.0).ok_or("expected meters above 0, up to 1e9")
}

pub(super) fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=86_400.0).contains(seconds))
        .ok_or("expected seconds from 0 to 86400")
}

pub(super) fn duration(text: &str) -> Result<f64, &'static str> {
    seconds(text)
        .ok()
        .filter(|&seconds| seconds > 0.0)
        .ok_or("expected seconds above 0, up to 86400")
}

/// Prints one result, as a line of JSON.
pub(super) fn print(result: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(result)?)?)
}
