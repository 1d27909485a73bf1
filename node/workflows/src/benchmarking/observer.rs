//! Reports the progress of a measurement, and saves its checkpoints.

use crate::{
    context::{Context, REPORT_DELAY},
    events::Event,
};
use std::time::{Duration, Instant};
use weighbridge_model::{Checkpoint, Observer, Progress};

const REPORT_INTERVAL: Duration = Duration::from_millis(200);
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// The save interval as a multiple of the last save's duration. Limits saving to 1% of a run.
const SAVE_INTERVAL_FACTOR: u32 = 100;

pub struct ProgressObserver<'a, 'save> {
    context: &'a Context,
    start_time: Instant,
    next_report_time: Instant,
    save_checkpoints: Option<&'save mut dyn FnMut(Vec<Checkpoint>)>,
    next_save_time: Instant,
}

impl<'a, 'save> ProgressObserver<'a, 'save> {
    pub fn new(
        save_checkpoints: Option<&'save mut dyn FnMut(Vec<Checkpoint>)>,
        context: &'a Context,
    ) -> Self {
        let now = Instant::now();
        let next_report_time = now + REPORT_DELAY;
        Self { context, start_time: now, next_report_time, save_checkpoints, next_save_time: now }
    }
}

impl Observer for ProgressObserver<'_, '_> {
    fn on_progress(&mut self, progress: &Progress) {
        let now = Instant::now();
        if now < self.next_report_time {
            return;
        }
        self.next_report_time = now + REPORT_INTERVAL;
        let fraction =
            (progress.done.0 as f64 / progress.expected.0.max(1) as f64).clamp(0.001, 1.0);
        self.context.notify(Event::Progress {
            completed_fraction: fraction,
            remaining_time: (now - self.start_time).mul_f64((1.0 - fraction) / fraction),
            benchmark: progress.benchmark.clone(),
        });
    }

    fn should_checkpoint(&mut self) -> bool {
        let now = Instant::now();
        let is_due = self.save_checkpoints.is_some() && now >= self.next_save_time;
        if is_due {
            // `checkpoint` measures the duration of the save from this time.
            self.next_save_time = now;
        }
        is_due
    }

    fn on_checkpoint(&mut self, checkpoints: Vec<Checkpoint>) {
        if let Some(save_checkpoints) = &mut self.save_checkpoints {
            save_checkpoints(checkpoints);
        }
        let interval = MIN_SAVE_INTERVAL.max(self.next_save_time.elapsed() * SAVE_INTERVAL_FACTOR);
        self.next_save_time = Instant::now() + interval;
    }
}

impl Drop for ProgressObserver<'_, '_> {
    fn drop(&mut self) {
        self.context.notify(Event::ProgressFinished);
    }
}
