//! Chooses how many pixels to draw, so that input stays live on a slow adapter.

/// Frames that take longer than this, in seconds, lower the resolution. A 30 Hz display is not slow.
const SLOW: f32 = 0.045;
/// Frames that take less raise it again.
const QUICK: f32 = 0.022;
const LOWEST: f32 = 0.375;
/// The resolution moves in steps, so that the renderer seldom needs new textures.
const STEP: f32 = 0.125;
/// Frames in a row that must agree before it moves, so that one hiccup changes nothing.
const PATIENCE: i32 = 3;

#[derive(Debug)]
pub(super) struct Pace {
    /// Pixels drawn for each pixel shown, along one side, while things move.
    pub(super) resolution: f32,
    /// Smoothed seconds from one frame to the next.
    pub(super) frame_time: f32,
    /// Quick frames in a row, or slow ones counted downward.
    streak: i32,
}

impl Pace {
    pub(super) fn new(adapter: wgpu::DeviceType) -> Self {
        let resolution = if adapter == wgpu::DeviceType::Cpu { 0.5 } else { 1.0 };
        Self { resolution, frame_time: 0.0, streak: 0 }
    }

    /// Takes the time between two frames that were drawn back to back.
    pub(super) fn record(&mut self, seconds: f32) {
        // Smoothed over time and not over frames, so that a long first frame is soon forgotten.
        let weight = if self.frame_time > 0.0 { (seconds / 0.25).min(1.0) } else { 1.0 };
        self.frame_time += (seconds - self.frame_time) * weight;
        self.streak = match seconds {
            SLOW.. => self.streak.min(0) - 1,
            ..QUICK => self.streak.max(0) + 1,
            _ => 0,
        };
        if self.streak.abs() == PATIENCE {
            self.resolution =
                (self.resolution + STEP * self.streak.signum() as f32).clamp(LOWEST, 1.0);
            self.streak = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The resolution after many frames on an adapter that takes `cost` seconds for a full one.
    fn settle(pace: &mut Pace, cost: f32) -> f32 {
        for _ in 0..100 {
            pace.record((cost * pace.resolution.powi(2)).max(1.0 / 60.0));
        }
        pace.resolution
    }

    #[test]
    fn the_resolution_follows_the_cost_of_a_frame() {
        let mut pace = Pace::new(wgpu::DeviceType::IntegratedGpu);
        assert_eq!(settle(&mut pace, 1.0 / 30.0), 1.0);
        assert_eq!(settle(&mut pace, 0.16), 0.5);
        assert_eq!(settle(&mut pace, 5.0), LOWEST);
        assert_eq!(settle(&mut pace, 0.002), 1.0);
    }

    #[test]
    fn one_slow_frame_changes_nothing() {
        let mut pace = Pace::new(wgpu::DeviceType::DiscreteGpu);
        pace.record(2.0);
        pace.record(0.03);
        assert_eq!(pace.resolution, 1.0);
    }
}
