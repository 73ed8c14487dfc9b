//! Steps a scene at its fixed rate, whatever the frame rate.

use std::time::Duration;

use web_time::Instant;

use crate::Scene;

/// The most computing that one frame spends on steps. A scene too heavy for it runs in slow motion.
const BUDGET: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(super) struct Clock {
    pub(super) paused: bool,
    /// Smoothed seconds of computing for a step.
    pub(super) step_time: f32,
    /// How much of the next step is due already, from 0 to 1.
    due: f32,
}

impl Clock {
    /// Takes the steps that fall within the next `seconds`.
    pub(super) fn advance(&mut self, scene: &mut Scene, seconds: f32) {
        if self.paused {
            return;
        }
        self.due += seconds * Scene::STEPS_PER_SECOND as f32;
        let start = Instant::now();
        while self.due >= 1.0 && start.elapsed() < BUDGET {
            self.step(scene);
            self.due -= 1.0;
        }
        self.due = self.due.fract();
    }

    pub(super) fn step(&mut self, scene: &mut Scene) {
        let start = Instant::now();
        scene.step();
        self.step_time += (start.elapsed().as_secs_f32() - self.step_time) * 0.1;
    }

    /// How far from the last step but one to the last things are drawn, so that they move on every frame of a
    /// display that is faster than the steps.
    pub(super) fn blend(&self) -> f32 {
        if self.paused { 1.0 } else { self.due }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_has_sixty_steps_at_any_frame_rate() {
        for rate in [7, 30, 60, 144] {
            let (mut clock, mut scene) = (Clock::default(), Scene::default());
            clock.advance(&mut scene, 0.001);
            for _ in 0..rate {
                clock.advance(&mut scene, 1.0 / rate as f32);
            }
            assert_eq!(scene.time(), 1.0, "at {rate} frames a second");
        }
    }
}
