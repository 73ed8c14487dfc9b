//! Chooses how many pixels to draw, so that input stays live on a slow adapter.

/// Frames that take longer than this, in seconds, lower the resolution. A 30 Hz display is not slow.
const SLOW: f32 = 0.045;
/// Frames that take less raise it at once.
const QUICK: f32 = 0.022;
/// Nothing is known of the adapter or the scene at first, so the resolution starts here.
const FIRST: f32 = 0.5;
const LOWEST: f32 = 0.375;
/// The resolution moves in steps, so that the renderer seldom needs new textures.
const STEP: f32 = 0.125;
/// Frames in a row that must agree before it moves, so that one hiccup changes nothing.
const PATIENCE: u32 = 3;
/// Frames between quick and slow may only be waiting for the display. After this many, a step up is tried.
const TRIAL: u32 = 15;

#[derive(Debug)]
pub(super) struct Pace {
    /// Pixels drawn for each pixel shown, along one side, while things move.
    pub(super) resolution: f32,
    /// Smoothed seconds from one frame to the next.
    pub(super) frame_time: f32,
    /// Frames in a row that were quick, not slow, and slow.
    streaks: [u32; 3],
    /// The frames until the next trial. A step down adds more than a step up takes off, so failing trials grow rare.
    trial: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { resolution: FIRST, frame_time: 0.0, streaks: [0; 3], trial: TRIAL }
    }
}

impl Pace {
    /// Takes the time between two frames that were drawn back to back.
    pub(super) fn record(&mut self, seconds: f32) {
        // Smoothed over time and not over frames, so that a long first frame is soon forgotten.
        let weight = if self.frame_time > 0.0 { (seconds / 0.25).min(1.0) } else { 1.0 };
        self.frame_time += (seconds - self.frame_time) * weight;
        let holds = [seconds < QUICK, seconds < SLOW, seconds >= SLOW];
        self.streaks = [0, 1, 2].map(|i| if holds[i] { self.streaks[i] + 1 } else { 0 });
        let step = match self.streaks {
            [_, _, PATIENCE] => {
                self.trial = (2 * self.trial).min(32 * TRIAL);
                -STEP
            }
            [quick, fair, _] if quick == PATIENCE || fair == self.trial => {
                self.trial = (self.trial * 3 / 4).max(TRIAL);
                STEP
            }
            _ => return,
        };
        self.resolution = (self.resolution + step).clamp(LOWEST, 1.0);
        self.streaks = [0; 3];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The usual resolution over many frames, on an adapter that takes `cost` seconds for a full one.
    fn settle(pace: &mut Pace, cost: f32, hertz: f32) -> f32 {
        let frame = |_| {
            pace.record((cost * pace.resolution.powi(2)).max(1.0 / hertz));
            pace.resolution
        };
        let mut last: Vec<f32> = (0..2000).map(frame).skip(1500).collect();
        last.sort_by(f32::total_cmp);
        assert_eq!(last[10], last[489], "it keeps changing");
        last[250]
    }

    #[test]
    fn the_resolution_follows_the_cost_of_a_frame_on_any_display() {
        for hertz in [30.0, 60.0, 144.0] {
            let mut pace = Pace::default();
            assert_eq!(settle(&mut pace, 1.0 / 30.0, hertz), 1.0);
            assert_eq!(settle(&mut pace, 0.16, hertz), 0.5);
            assert_eq!(settle(&mut pace, 5.0, hertz), LOWEST);
            assert_eq!(settle(&mut pace, 0.002, hertz), 1.0, "at {hertz} Hz");
        }
    }

    #[test]
    fn one_slow_frame_changes_nothing() {
        let mut pace = Pace::default();
        pace.record(2.0);
        pace.record(0.03);
        assert_eq!(pace.resolution, FIRST);
    }
}
