//! The command line.

mod arguments;
mod export;
mod info;
mod pick;
mod render;
mod simulate;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};
use winit::event_loop::EventLoop;
use winit::window::Window;

use self::arguments::{SCENE_HELP, size};
use crate::window::{App, Ending, Source};
use crate::{BUILT_IN, Scene};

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
    /// Save a scene as it stands at some time, its voxels, or its slice as meshes
    Export(export::Export),
    /// Describe a .vox or .off file
    Info(info::Info),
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
        Some(Command::Export(command)) => command.run(),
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
    let ending = match EventLoop::with_user_event().build() {
        Ok(event_loop) => {
            let attributes = Window::default_attributes()
                .with_inner_size(winit::dpi::LogicalSize::new(width, height));
            let mut app = App::new(&event_loop, attributes, source, scene);
            event_loop.run_app(&mut app)?;
            app.ending
        }
        Err(_) => Ending::NeverOpened(anyhow!("there is no display")),
    };
    match ending {
        Ending::Closed => Ok(()),
        Ending::Failed(error) => Err(error),
        Ending::NeverOpened(error) => {
            eprintln!("Cannot open a window: {error:#}. Rendering a picture instead.");
            render::to_temporary_file(Scene::open(&name)?, [width, height])
        }
    }
}
