//! `demo simulate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use physics4::BodyKind;
use serde::{Serialize, Serializer};

use super::arguments::{SCENE_HELP, duration, print, seconds};
use crate::{PLANE_NAMES, Scene};

#[derive(Args)]
pub(super) struct Simulate {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = seconds)]
    seconds: f64,
    /// Print at time 0 and at each such interval, not only at the end
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = duration)]
    every: Option<f64>,
}

#[derive(Serialize)]
struct State<'a> {
    time: f64,
    bodies: Vec<BodyState<'a>>,
}

#[derive(Serialize)]
struct BodyState<'a> {
    name: &'a str,
    position: [f32; 4],
    velocity: [f32; 4],
    axes: [[f32; 4]; 4],
    #[serde(serialize_with = "by_plane")]
    spin: [f32; 6],
    asleep: bool,
}

fn by_plane<S: Serializer>(values: &[f32; 6], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(PLANE_NAMES.iter().zip(values))
}

impl Simulate {
    pub(super) fn run(self) -> Result<()> {
        let mut scene = Scene::open(&self.scene)?;
        let Some(every) = self.every else {
            scene.run_until(self.seconds);
            return print_state(&scene);
        };
        let rate = f64::from(Scene::STEPS_PER_SECOND);
        // Each time is rounded to a step, and no step is printed twice.
        let times = (0u32..).map(|count| f64::from(count) * every.max(1.0 / rate));
        for time in times.take_while(|time| (time * rate).round() <= (self.seconds * rate).round())
        {
            scene.run_until(time);
            print_state(&scene)?;
        }
        Ok(())
    }
}

fn print_state(scene: &Scene) -> Result<()> {
    let bodies = scene.objects().iter().filter_map(|object| {
        let body = scene.body(object);
        (body.kind() != BodyKind::Fixed).then(|| BodyState {
            name: &object.name,
            position: body.position().into(),
            velocity: scene.velocity(object).into(),
            axes: body.rotation().to_matrix().to_cols_array_2d(),
            spin: body.spin().to_array().map(f32::to_degrees),
            asleep: if object.walker.is_some() { scene.rests(object) } else { body.is_asleep() },
        })
    });
    print(&State { time: scene.time(), bodies: bodies.collect() })
}
