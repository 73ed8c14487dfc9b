//! The real window on an X server of its own, with a mouse and a keyboard.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Folder, Image};

/// The window's size in pixels. It fills the screen.
pub(crate) const SIZE: [usize; 2] = [640, 360];
/// How long a condition may take to come true. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) struct Desktop {
    demo: Process,
    _server: Process,
    pub(crate) folder: Folder,
    display: String,
    pub(crate) window: String,
    /// How much of the log has been waited for.
    log_read: usize,
}

impl Desktop {
    /// Opens `scene` at a display `scale`, and waits for its first frame.
    pub(crate) fn open(folder: Folder, scene: &str, scale: usize) -> Self {
        let [width, height] = SIZE;
        let mut server = Command::new("Xvfb");
        server.args(
            format!(
                "-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {width}x{height}x24 -fbdir"
            )
            .split(' '),
        );
        let mut server = Process(
            server
                .arg(folder.path(""))
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .expect("Xvfb starts")
            .unwrap();
        let display = format!(":{number}");

        let demo = launch(&folder, &display, scene, scale);
        let mut desktop =
            Self { demo, _server: server, folder, display, window: String::new(), log_read: 0 };
        desktop.focus();
        desktop
    }

    /// Kills the demo, and starts it again.
    pub(crate) fn reopen(&mut self, scene: &str) {
        self.demo.0.kill().unwrap();
        self.demo.0.wait().unwrap();
        (self.demo, self.log_read) = (launch(&self.folder, &self.display, scene, 1), 0);
        self.focus();
    }

    fn focus(&mut self) {
        self.wait_for_log("] frame");
        self.window = self.run("xdotool search --name Anakata").trim().to_owned();
        self.send(&format!("windowfocus --sync {} mousemove {} 0", self.window, SIZE[0] - 1));
    }

    /// Runs a program on this display, and returns what it prints.
    #[track_caller]
    pub(crate) fn run(&self, command: &str) -> String {
        let mut words = command.split(' ');
        let output = Command::new(words.next().unwrap())
            .args(words)
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Sends input, in the words of `xdotool`.
    #[track_caller]
    pub(crate) fn send(&self, input: &str) {
        self.run(&format!("xdotool {input}"));
    }

    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path("log")).unwrap()).into_owned()
    }

    /// What the screen shows now.
    pub(crate) fn screen(&self) -> Image {
        // The server keeps the screen in a file, which ends with four bytes for each pixel.
        let bytes = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = bytes[bytes.len() - 4 * SIZE[0] * SIZE[1]..].as_chunks().0;
        Image {
            width: SIZE[0],
            pixels: pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        }
    }

    #[track_caller]
    pub(crate) fn wait<T>(
        &mut self,
        what: &str,
        mut condition: impl FnMut(&Self) -> Option<T>,
    ) -> T {
        let start = Instant::now();
        loop {
            if let Some(result) = condition(self) {
                return result;
            }
            let exit = self.demo.0.try_wait().unwrap();
            if exit.is_some() || start.elapsed() > PATIENCE {
                let log = self.log();
                let events: Vec<_> =
                    log.lines().filter(|line| !line.ends_with("] frame")).collect();
                panic!("waited in vain for {what}; exit: {exit:?}; log:\n{}", events.join("\n"));
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits for `text` later in the log than what was last waited for, and returns the rest of its line.
    #[track_caller]
    pub(crate) fn wait_for_log(&mut self, text: &str) -> String {
        let (rest, end) = self.wait(text, |desktop| {
            let log = desktop.log();
            let start = desktop.log_read + log[desktop.log_read..].find(text)? + text.len();
            let end = start + log[start..].find('\n')?;
            Some((log[start..end].to_owned(), end))
        });
        self.log_read = end;
        rest
    }

    #[track_caller]
    pub(crate) fn wait_for_screen(
        &mut self,
        what: &str,
        condition: impl Fn(&Image) -> bool,
    ) -> Image {
        self.wait(what, |desktop| Some(desktop.screen()).filter(&condition))
    }

    /// Waits until the screen shows what `demo render` draws with these arguments.
    #[track_caller]
    pub(crate) fn wait_for_picture(&mut self, arguments: &str) -> Image {
        let picture = self.folder.render(&format!("{arguments} --size {}x{}", SIZE[0], SIZE[1]));
        // The window smooths edges in a cheaper way, so the two agree in the mean of a few pixels.
        let picture = shrink(&picture);
        self.wait_for_screen(arguments, |screen| {
            let screen = shrink(screen);
            screen.difference(&picture, 2) < 0.25 && screen.difference(&picture, 24) < 0.001
        })
    }
}

fn launch(folder: &Folder, display: &str, scene: &str, scale: usize) -> Process {
    let mut demo =
        folder.command(&format!("{scene} --size {}x{}", SIZE[0] / scale, SIZE[1] / scale));
    // With no portal to ask, the file dialog is whatever `zenity` the folder has.
    demo.env("DISPLAY", display)
        .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=no-bus")
        .env("PATH", folder.path(""))
        .env("RUST_LOG", "demo=trace")
        .env("WINIT_X11_SCALE_FACTOR", scale.to_string());
    Process(demo.stderr(File::create(folder.path("log")).unwrap()).spawn().unwrap())
}

/// The means of blocks of 4 × 4 pixels.
fn shrink(image: &Image) -> Image {
    let width = image.width / 4;
    let mean = |block: usize| {
        let pixels =
            (0..16).map(|i| image.at([block % width * 4 + i % 4, block / width * 4 + i / 4]));
        [0, 1, 2].map(|channel| {
            (pixels.clone().map(|pixel| u32::from(pixel[channel])).sum::<u32>() / 16) as u8
        })
    };
    Image { width, pixels: (0..image.pixels.len() / 16).map(mean).collect() }
}
