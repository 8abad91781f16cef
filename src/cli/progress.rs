//! The progress bar. It appears after a second, and only on a terminal.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);

pub struct Progress {
    start: Instant,
    total: u64,
    done: u64,
    is_wanted: bool,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64) -> Self {
        Self {
            start: Instant::now(),
            total,
            done: 0,
            is_wanted: stderr().is_terminal(),
            bar: None,
        }
    }

    /// Counts `jobs` more as done, and redraws.
    pub fn advance(&mut self, jobs: u64) {
        self.done += jobs;
        if self.is_wanted && self.bar.is_none() && self.start.elapsed() >= DELAY {
            self.bar = Some(self.new_bar());
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
            bar.tick();
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let template = match self.total {
            0 | 1 => "{spinner} {elapsed}",
            _ => "{wide_bar} {human_pos}/{human_len} {elapsed}",
        };
        let style = ProgressStyle::with_template(template);
        ProgressBar::new(self.total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_elapsed(self.start.elapsed())
            .with_finish(ProgressFinish::AndClear)
    }

    /// Removes the bar for good.
    pub fn hide(&mut self) {
        (self.is_wanted, self.bar) = (false, None);
    }
}
