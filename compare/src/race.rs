//! Timing two implementations of the same work, in turns.

use std::hint::black_box;
use std::time::Instant;

/// One line of the table.
pub struct Row {
    pub name: &'static str,
    pub unit: Unit,
    /// The speedup that the project aims at.
    pub goal: f64,
    /// Builds the work, fails if the two sides disagree, and times them.
    pub run: fn() -> anyhow::Result<Times>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Nanos,
    Micros,
    Millis,
}

impl Unit {
    pub fn per_second(self) -> f64 {
        match self {
            Self::Nanos => 1e9,
            Self::Micros => 1e6,
            Self::Millis => 1e3,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Nanos => "ns",
            Self::Micros => "µs",
            Self::Millis => "ms",
        }
    }
}

/// Seconds that each side takes.
pub struct Times {
    pub ours: f64,
    pub peer: f64,
}

impl Times {
    /// The times for one of `count` items, such as a ray.
    pub fn per(self, count: usize) -> Self {
        Self { ours: self.ours / count as f64, peer: self.peer / count as f64 }
    }
}

/// Runs the two sides alternately, `turns` times each, and returns each one's median.
pub fn race<A, B>(turns: usize, mut ours: impl FnMut() -> A, mut peer: impl FnMut() -> B) -> Times {
    let (ours, peer) = (0..turns).map(|_| (seconds(&mut ours), seconds(&mut peer))).unzip();
    Times { ours: median(ours), peer: median(peer) }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
