//! The command line.

mod info;
mod pick;
mod render;
mod simulate;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{Args, Parser, Subcommand};
use serde::Serialize;
use winit::event_loop::EventLoop;
use winit::window::Window;

use crate::read::limits::MAX_NUMBER;
use crate::window::{App, Source};
use crate::{BUILT_IN, Scene};

const SCENE_HELP: &str =
    "A .toml, .vox or .off file, or gallery, tesseract, sandbox, maze, big-maze or marbles";

/// Slices of 4D worlds, and voxel mazes. With no command, opens a scene in a window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(help = SCENE_HELP, default_value = BUILT_IN[0].0)]
    scene: PathBuf,
    /// The size of the window, before the display's scaling
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to a PNG, still or animated, with no window
    Render(render::Render),
    /// Pick voxels with rays from standard input, or whatever one pixel shows
    Pick(pick::Pick),
    /// Step a scene at 60 Hz with no window, and print its moving bodies
    Simulate(simulate::Simulate),
    /// Describe a .vox or .off file
    Info(info::Info),
}

/// A scene at one moment, as a picture shows it.
#[derive(Args)]
struct Shot {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The camera's w, in place of the scene's
    #[arg(long, allow_hyphen_values = true, value_parser = coordinate)]
    w: Option<f32>,
    /// Simulate this long first
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_hyphen_values = true, value_parser = seconds)]
    time: f64,
}

impl Shot {
    fn open(&self) -> Result<Scene> {
        let mut scene = Scene::open(&self.scene)?;
        scene.view.orbit.target.w = self.w.unwrap_or(scene.view.orbit.target.w);
        scene.run_until(self.time);
        Ok(scene)
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height of at least 1, as in 1280x720")
}

fn coordinate(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|w: &f32| w.abs() <= MAX_NUMBER)
        .ok_or("expected a finite number within ±1e9")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=86_400.0).contains(seconds))
        .ok_or("expected seconds from 0 to 86400")
}

fn duration(text: &str) -> Result<f64, &'static str> {
    seconds(text)
        .ok()
        .filter(|&seconds| seconds > 0.0)
        .ok_or("expected seconds above 0, up to 86400")
}

/// Prints one result, as a line of JSON.
fn print(result: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(result)?)?)
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    env_logger::init_from_env(env_logger::Env::default().default_filter_or("off,demo=warn"));
    let cli = Cli::parse();
    let result = match cli.command {
        None => open_window(cli.scene, cli.size),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Pick(command)) => command.run(),
        Some(Command::Simulate(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output, such as `head`, has had enough.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn open_window(name: PathBuf, [width, height]: [u32; 2]) -> Result<()> {
    let mut source = Source::new(&name);
    let scene = source.load()?;
    let failure = match EventLoop::with_user_event().build() {
        Ok(event_loop) => {
            let attributes = Window::default_attributes()
                .with_inner_size(winit::dpi::LogicalSize::new(width, height));
            let mut app = App::new(&event_loop, attributes, source, scene.clone());
            event_loop.run_app(&mut app)?;
            app.failure
        }
        Err(_) => Some(anyhow!("there is no display")),
    };
    let Some(failure) = failure else { return Ok(()) };
    eprintln!("Cannot open a window: {failure:#}. Rendering a picture instead.");
    render::to_temporary_file(name, scene, [width, height])
}
