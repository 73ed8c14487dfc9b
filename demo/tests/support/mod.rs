//! Runs the real program in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("démo ").tempdir().unwrap())
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `demo` with these arguments, and no display.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_demo"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("TMPDIR", self.0.path())
            .env("XDG_STATE_HOME", self.path("state"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG"] {
            command.env_remove(variable);
        }
        command
    }

    /// The lines that a successful command prints.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> Vec<Value> {
        results(&self.command(arguments).output().unwrap())
    }

    /// The picture that `demo render` draws.
    #[track_caller]
    pub(crate) fn render(&self, arguments: &str) -> Image {
        self.run(&format!("render {arguments} -o rendered.png"));
        Image::frames(&fs::read(self.path("rendered.png")).unwrap()).remove(0)
    }
}

#[track_caller]
pub(crate) fn results(output: &Output) -> Vec<Value> {
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    str::from_utf8(&output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[derive(Clone, PartialEq)]
pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    /// Each frame of a PNG.
    pub(crate) fn frames(png: &[u8]) -> Vec<Self> {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let count = reader.info().animation_control.map_or(1, |animation| animation.num_frames);
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let (width, channels) = (reader.info().width as usize, reader.info().color_type.samples());
        let mut pixels = vec![[0; 3]; bytes.len() / channels];
        let frame = |_| {
            reader.next_frame(&mut bytes).unwrap();
            let is_drawn_over = reader
                .info()
                .frame_control
                .is_some_and(|frame| frame.blend_op == png::BlendOp::Over);
            for (pixel, new) in pixels.iter_mut().zip(bytes.chunks(channels)) {
                if !is_drawn_over || new[3] != 0 {
                    pixel.copy_from_slice(&new[..3]);
                }
            }
            Self { width, pixels: pixels.clone() }
        };
        (0..count).map(frame).collect()
    }

    pub(crate) fn at(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The share of pixels in which a channel is off by more than `tolerance`.
    pub(crate) fn difference(&self, other: &Self, tolerance: u8) -> f64 {
        assert_eq!((self.width, self.pixels.len()), (other.width, other.pixels.len()));
        let differs =
            |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|i| a[i].abs_diff(b[i]) > tolerance);
        self.pixels.iter().zip(&other.pixels).filter(differs).count() as f64
            / self.pixels.len() as f64
    }
}
